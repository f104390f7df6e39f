"""A later run grades exactly what a change touches."""

import contextlib

import pytest
from batch.classroom import RIGHT, RIGHT_IN_C, SUM_YAML, WRONG, make_problem
from support import write_tree

from hardcase._jobs.local import LocalExecutor
from hardcase._judging.case import CaseJudge
from hardcase._workflows.batch.class_inputs import ClassInputs
from hardcase._workflows.batch.request import Request
from hardcase._workflows.batch.results_folder import open_store
from hardcase._workflows.batch.run import Batch

CHECKER = "import sys\nsys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n"


class Course:
    def __init__(self, folder, engine, monkeypatch):
        self.folder, self.engine = folder, engine
        self.problem = make_problem(folder)
        write_tree(folder / "class", {"ada.py": RIGHT, "bob.py": WRONG, "cy.c": RIGHT_IN_C})
        self._ran = ran = []
        evaluate = CaseJudge._evaluate

        def counting(case_judge, execution):
            ran.append(execution.case.name)
            return evaluate(case_judge, execution)

        monkeypatch.setattr(CaseJudge, "_evaluate", counting)

    def grade(self, submissions="class", run_all=True, **options):
        """Return the names of the tests that ran."""
        self._ran.clear()
        request = Request(
            problem=str(self.problem),
            submissions=self.folder / submissions,
            out=self.folder / "out",
            **options,
            run_all=run_all,
        )
        with open_store(request.out, on_wait=pytest.fail) as store:
            batch = Batch(ClassInputs(request, print), LocalExecutor(self.engine), warn=print)
            self.summary = batch.run(store, lambda *_: contextlib.nullcontext(int))
            self.rows = {row.submission.id: row for row in store.rows(self.summary.problems)}
        return sorted(self._ran)

    @property
    def verdicts(self):
        return {name: row.verdict for name, row in self.rows.items()}


@pytest.fixture
def course(tmp_path, engine, monkeypatch):
    course = Course(tmp_path, engine, monkeypatch)
    assert len(course.grade()) == 9
    assert course.verdicts == {"ada": "AC", "bob": "WA", "cy": "AC"}
    return course


def test_what_has_no_say_in_a_verdict_runs_nothing(course):
    (course.folder / "class/ada.py").touch()
    make_problem(course.folder, SUM_YAML.replace("Sum", "Addition") + "statement: Add.\n")
    assert course.grade() == []
    assert (course.summary.graded, course.summary.reused) == (0, 3)


def test_changed_added_and_removed_submissions(course):
    write_tree(course.folder / "class", {"bob.py": RIGHT, "di.py": WRONG})
    (course.folder / "class/cy.c").unlink()
    assert len(course.grade()) == 6
    assert course.verdicts == {"ada": "AC", "bob": "AC", "di": "WA"}


def test_a_changed_test_runs_alone(course):
    make_problem(course.folder, SUM_YAML.replace("-81818", "81818"))
    assert course.grade() == ["negative"] * 3
    assert course.verdicts == {"ada": "WA", "bob": "AC", "cy": "WA"}


def test_an_added_test_runs_alone(course):
    make_problem(course.folder, SUM_YAML + '  - {name: zero, input: "0 0", output: "0"}\n')
    assert course.grade() == ["zero"] * 3
    assert course.rows["bob"].passed == 3


def test_removing_or_renaming_a_test_changes_the_rows_without_a_run(course):
    kept = [line for line in SUM_YAML.splitlines(True) if "negative" not in line]
    make_problem(course.folder, "".join(kept).replace("large", "big"))
    assert course.grade() == []
    assert course.verdicts["bob"] == "AC"
    assert [case.name for case in course.rows["bob"].cases] == ["sample-1", "big"]


def test_new_points_need_no_run(course):
    groups = "groups: [{name: negative, points: 30}, {name: large, points: 70}]\n"
    make_problem(course.folder, SUM_YAML + groups)
    assert course.grade() == []
    assert course.rows["bob"].score == 70


def test_limits_touch_the_languages_that_they_apply_to(course):
    make_problem(course.folder, SUM_YAML + "languages: {python: {time_factor: 7}}\n")
    assert (len(course.grade()), course.summary.reused) == (6, 1)
    assert len(course.grade(time_limit=9.0)) == 9
    assert len(course.grade(memory_limit=300)) == 9


def test_a_comparison_rule_or_checker_touches_everything(course):
    make_problem(course.folder, SUM_YAML + "compare: exact\n")
    assert len(course.grade()) == 9
    make_problem(course.folder, SUM_YAML + "checker: check.py\n")
    write_tree(course.folder, {"check.py": CHECKER})
    assert len(course.grade()) == 9
    write_tree(course.folder, {"check.py": "raise SystemExit(42)\n"})
    assert len(course.grade()) == 9
    assert course.verdicts["bob"] == "AC"


def test_a_new_toolchain_touches_its_language(course, monkeypatch):
    fingerprint = course.engine.fingerprint
    monkeypatch.setattr(
        course.engine, "fingerprint", lambda name: fingerprint(name) + "newer" * (name == "c")
    )
    assert (len(course.grade()), course.summary.reused) == (3, 2)


def test_running_all_tests_later_runs_only_the_rest(course):
    write_tree(course.folder / "class", {"bob.py": f"# again\n{WRONG}"})
    course.grade(run_all=False)
    assert [case.name for case in course.rows["bob"].cases] == ["sample-1", "negative"]
    assert course.grade() == ["large"]


def test_copies_are_graded_once_and_naming_other_submissions_loses_nothing(course):
    write_tree(course.folder / "other", {f"{name}/main.py": WRONG for name in "xyz"})
    assert len(course.grade("other")) == 3
    assert course.verdicts == dict.fromkeys("xyz", "WA")
    assert course.grade() == []


def test_a_fault_in_the_judge_costs_one_row_and_is_not_kept(course, monkeypatch):
    write_tree(course.folder / "class", {"di.py": RIGHT, "ed.py": RIGHT})
    build = course.engine.build

    def failing(source, *args, **options):
        if "di.py" in source.files:
            raise RuntimeError("out of order")
        return build(source, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(course.engine, "build", failing)
        course.grade()
    assert (course.verdicts["di"], course.verdicts["ed"]) == ("JE", "AC")
    assert "out of order" in course.rows["di"].message
    assert (len(course.grade()), course.verdicts["di"]) == (3, "AC")
