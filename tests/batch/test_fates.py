"""Which file answers which problem, what becomes of the others, and what waits for the teacher."""

import textwrap

import pytest
from batch import week
from batch.week import AVERAGE, BROKEN, LEAP, VOWELS, Marked, notebook, zipped
from support import needs

from hardcase._errors import UsageError

WORKSHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ada,,10.00\n"
FULL = {"average": 1, "leap": 1, "vowels": 100}


@pytest.fixture
def marked(tmp_path, engine):
    def marked(files, course="", **options):
        download = {f"Ada_1_assignsubmission_file/{name}": text for name, text in files.items()}
        return Marked(tmp_path, engine, download, course, WORKSHEET, **options)

    return marked


def test_what_a_file_does_counts_for_more_than_its_name(marked):
    done = marked({"average.py": VOWELS, "vowels.py": AVERAGE, "test_1.py": LEAP})
    assert done.points("Ada") == FULL
    assert done.fates() == {
        "average.py": ("answer", "vowels"),
        "test_1.py": ("answer", "leap"),
        "vowels.py": ("answer", "average"),
    }
    assert len(done.rows) == 3


def test_each_of_the_four_fates(marked):
    done = marked(
        {
            "average.py": week.ROUNDED_AVERAGE,
            "average (1).py": "from reading import number\nprint((number() + number()) / 2)\n",
            "reading.py": "def number():\n    return int(input())\n",
            "number.py": LEAP,  # named like a function of the others
            "vowels.py": VOWELS,
            "report.pdf": b"%PDF",
        }
    )
    assert done.fates() == {
        "average (1).py": ("answer", "average"),
        "average.py": ("other attempt", "average (1).py counted for average"),
        "reading.py": ("part", "average (1).py"),
        "number.py": ("answer", "leap"),
        "vowels.py": ("answer", "vowels"),
        "report.pdf": ("not graded", "not a source file"),
    }
    remarks = done.students["Ada"].problems["average"].remarks
    assert remarks == ("the best of 2 attempts counts: average (1).py",)
    assert (done.rows["Ada_1/average"].verdict, done.questions) == ("AC", [])
    assert done.rows["Ada_1/average/average.py"].verdict == "WA"


@pytest.mark.parametrize(
    "files",
    [
        {"week3.py": LEAP + AVERAGE, ".v.py": VOWELS},
        {"average.py": AVERAGE + LEAP, "v.py": VOWELS},
        {"leap.py": LEAP + VOWELS, "a.txt": AVERAGE},
        {"Untitled.ipynb": notebook(*AVERAGE.splitlines(), LEAP, "print(is_leap(4))", VOWELS)},
    ],
)
def test_one_file_answers_several_problems(marked, files):
    assert marked(files, "rules: {allow_prompts: true}").points("Ada") == FULL


def indented(code):
    return textwrap.indent(code, "    ")


@pytest.mark.parametrize(
    "script",
    [
        f'print("Ex 1")\n{AVERAGE}print("Ex 2")\n{VOWELS}{LEAP}input("Press Enter")\n',
        f"{LEAP}def main():\n{indented(VOWELS + AVERAGE)}main()\n".replace("\n", "\r\n"),
        f"{LEAP}def one():\n{indented(AVERAGE)}def two():\n{indented(VOWELS)}"
        "if __name__ == '__main__':\n    one()\n    two()\n",
    ],
)
@pytest.mark.parametrize("name", ["week.py", "average.py"])
def test_a_script_is_tried_one_exercise_at_a_time(marked, name, script):
    done = marked({name: script}, "rules: {allow_prompts: true}")
    assert (done.points("Ada"), done.questions) == (FULL, [])


def test_an_exercise_that_fails_only_secret_tests_is_an_attempt(marked):
    done = marked({"w.ipynb": notebook(week.ROUNDED_AVERAGE + VOWELS)})
    assert (done.points("Ada"), done.questions) == ({"average": 0, "vowels": 100}, [])


MENU = f"if input() == '1':\n{indented(AVERAGE)}else:\n{indented(VOWELS)}"


@pytest.mark.parametrize(
    ("files", "waits"),
    [
        ({"w.py": LEAP + MENU}, True),
        ({"vowels.py": MENU}, True),
        ({"w.py": AVERAGE + "print(len(input()))\n"}, True),
        ({"w.py": LEAP + "print(is_leap(int(input())))\n"}, False),
        ({"vowels.py": "print(len(input()))\n"}, False),
    ],
)
def test_a_graded_file_that_may_answer_more_holds_the_mark(marked, files, waits):
    rules = "rules: {allow_prompts: true}\n"
    done = marked(files, rules)
    assert (len(done.questions), bool(done.review.worksheet.written)) == (waits, not waits)
    for choice in (choice for question in done.questions for choice in question.settled_by):
        assert not marked(files, f"{rules}{choice.under}:\n  {choice.line}\n").questions


def test_a_course_s_folders_are_not_taken_for_sections_unasked(tmp_path, engine):
    def marked(*paths):
        files = {f"{path}.py": f"{AVERAGE}# {path}" for path in paths}
        return Marked(tmp_path, engine, files, problem="average")

    done = marked("ada/try1", "ada/try2", "bo/try1", "bo/try2")
    assert (list(done.students), done.questions) == (["ada", "bo"], [])
    (question,) = marked("ada/one", "ada/two", "bo/x", "bo/y").questions
    assert "--folders students" in question.reason


def test_a_course_s_rules_hold_for_assertions_as_far_as_they_can(marked):
    leap = 'format: 1\nfunction: is_leap\nsamples: [{code: "assert is_leap(2024)"}]\n'
    rules = "rules: {allow_prompts: true, tolerance: 0.1}"
    done = marked({"week.py": LEAP + AVERAGE}, rules, **{"problems/leap.yaml": leap})
    assert done.points("Ada") == {"average": 1, "leap": 1}


def test_a_file_that_could_raise_a_mark_keeps_it_from_the_upload_until_a_line_settles_it(marked):
    files = {"average.py": AVERAGE, "vowels.py": VOWELS, "q2.py": "def leap(y):\n    return 1\n"}
    done = marked(files)
    (question,) = done.questions
    assert (question.student, question.file, question.problems) == ("Ada", "q2.py", ("leap",))
    assert "does not define is_leap" in question.samples["leap"]
    assert question.source == files["q2.py"]
    assert done.review.worksheet.content.decode() == WORKSHEET
    assert done.review.worksheet.left_alone == [("Ada", "needs you: q2.py")]
    fates = []
    for choice in question.settled_by:
        settled = marked(files, f"{choice.under}:\n  {choice.line}\n")
        assert (settled.questions, list(settled.review.worksheet.written.values())) == ([], [9.9])
        fates.append(settled.fates()["q2.py"])
    assert fates[:2] == [("answer", "leap"), ("not graded", "left out by the teacher")]


@pytest.mark.parametrize(
    ("extra", "asked_when_wrong"),
    [
        ({"more.rar": b"Rar!"}, True),
        ({"leap.scala": "object A"}, True),
        ({"scratch.py": "print('hi')"}, False),  # it ran, and earned nothing
        ({"report.docx": b"PK"}, False),
    ],
)
def test_only_a_mark_that_could_rise_waits(marked, extra, asked_when_wrong):
    others = {"average.py": AVERAGE, "vowels.py": VOWELS} | extra
    assert not marked(others | {"leap.py": LEAP}).questions
    assert bool(marked(others | {"leap.py": week.NAIVE_LEAP}).questions) == asked_when_wrong
    assert [question.file for question in marked(others).questions] == list(extra)


def test_points_on_secret_tests_are_evidence_too(marked):
    done = marked({"x.py": "print(4 if input() == 'queue' else 0)"})
    assert done.points("Ada") == {"vowels": 50}


def test_a_careless_name_and_a_syntax_error_give_the_error_and_its_line(marked):
    done = marked({"hw.py": BROKEN})
    assert done.fates()["hw.py"][1].startswith("it does not compile: line 2: SyntaxError")
    assert "print(total" in done.questions[0].compiler_output


@pytest.mark.parametrize("listed", ["", "problems: {average: {weight: 1}, vowels: {weight: 1}}"])
def test_no_mark_rests_on_a_problem_that_did_not_load(marked, listed):
    done = marked({"average.py": AVERAGE}, listed, **{"problems/vowels.yaml": "tests: ["})
    assert (done.students["Ada"].total, done.review.worksheet.written) == (None, {})
    assert "vowels did not load, which holds back 1 mark" in done.questions[0].reason


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{student: Ada, file: q.py, problem: leap}", r"Ada handed in no 'q.py' \(did you mean q2"),
        ("{student: Ada, file: q2.py, problem: lep}", "did you mean leap"),
        ("{student: Ada, file: a.pdf, problem: leap}", "give its points under `overrides:`"),
    ],
)
def test_a_wrong_assignment_is_refused(marked, line, message):
    with pytest.raises(UsageError, match=message):
        marked({"q2.py": LEAP, "a.pdf": b"%PDF"}, f"files: [{line}]")


@pytest.mark.parametrize(("rule", "average"), [("best", 1), ("first", 1), ("last", 0)])
def test_canvas_s_numbers_make_an_attempt_only_at_the_same_problem(tmp_path, engine, rule, average):
    download = {
        "ada_1_9001_lab3.py": AVERAGE,
        "ada_1_9002_lab3-1.py": LEAP,
        "ada_1_9003_lab3-2.py": week.ROUNDED_AVERAGE,
        "ada_1_9004_lab3-1.zip": zipped({"lab3.py": VOWELS}),
    }
    done = Marked(tmp_path, engine, download, f"attempt: {rule}")
    assert done.points("ada") == FULL | {"average": average}


def test_with_one_problem_every_program_is_an_attempt(marked):
    files = {"main.py": BROKEN, "mine.py": AVERAGE, "utils.py": "def f():\n    pass\n"}
    done = marked(files, problem="average")
    assert {name: row.verdict for name, row in done.rows.items()} == {
        "Ada_1": "AC",
        "Ada_1/main.py": "CE",
    }
    assert done.fates()["utils.py"] == ("not graded", "it passes no sample")


def test_a_broken_file_beside_a_c_program_is_linked_only_if_it_is_needed(marked):
    needs("c")
    main = (
        '#include <stdio.h>\ndouble half(int);\nint main(void) { int a, b; scanf("%d%d", &a, &b);'
    )
    done = marked(
        {
            "one.c": main + ' printf("%.1f", half(a + b)); }',
            "sums.c": "double half(int n) { return n / 2.0; }",
            "a.c": "int b;\nint count(int a) { return a +; }",
        },
        problem="average",
    )
    assert (done.rows["Ada_1"].verdict, done.fates()["sums.c"]) == ("AC", ("part", "one.c"))
    assert done.fates()["a.c"][1].startswith("it does not compile: a.c:2:")
