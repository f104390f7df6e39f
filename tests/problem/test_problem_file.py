import re

import pytest
import yaml
from support import write_tree

from hardcase._errors import ProblemError, UsageError
from hardcase._formats.load import load_problem, problem_ids
from hardcase._problem.in_memory import problem_from_tests
from hardcase._problem.model import Allowance, Comparison

SAMPLE = "samples: [{input: 1, output: 2}]\n"
PROGRAMS = {
    "reference/p/accepted/main.py": "print(2)",
    "generators/make.py": "print(1)",
    "checkers/icpc.py": "exit(42)",
    "checkers/lib.cpp": '#include "testlib.h"',
    "checkers/testlib.h": "//",
    "lonely/lib.cpp": '#include "testlib.h"',
}


@pytest.fixture
def load(tmp_path):
    def load(text, files=PROGRAMS):
        write_tree(tmp_path, {"problems/p.yaml": "format: 1\n" + text, **files})
        return load_problem("p", root=tmp_path, with_data=False)

    return load


def test_values_are_what_the_author_meant(load):
    problem = load(
        "title: no\n"
        "limits: {time: 5e-1, memory: 064, output: 128}\n"
        "languages: {python: {time_factor: 2.5}}\n"
        "margins: {too_slow: 3}\n"
        "compare: {rule: lines, tolerance: 1e-6, ignore_case: yes, exact_integers: no}\n"
        "samples: [{input: 007, output: no}]\n"
    )
    limits = problem.judging.limits
    assert (problem.title, limits.time_s, limits.memory_mib) == ("no", 0.5, 64)
    assert (limits.output_mib, limits.allowances) == (128, {"python": Allowance(2.5, None)})
    assert (problem.authoring.margins.accepted, problem.authoring.margins.too_slow) == (2, 3)
    assert problem.authoring.comparison == Comparison(
        rule="lines", ignore_case=True, absolute_tolerance=1e-6, relative_tolerance=1e-6
    )
    assert (problem.presentation.samples[0].input, problem.presentation.samples[0].output) == (
        "007\n",
        "no\n",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("titel: x", "unknown key 'titel' (did you mean title?)"),
        ("limits: {time_limit: 1}", "(did you mean time?)"),
        ("limits: {time:1}", "space after the colon"),
        ("limits: {time: 1,5}", "comma"),
        ("limits: {time: 1000}", "at most 600 seconds"),
        ("limits: {memory: 256MB}", "whole number of MiB"),
        ("compare: token", "(did you mean tokens?)"),
        ("compare: float", "{tolerance: 1e-6}"),
        ("compare: {tolerance: 1, relative_tolerance: 1}", "sets both kinds"),
        ("compare: exact\nchecker: checkers/icpc.py", "no effect beside a `checker`"),
        ("checker: checkers/icpx.py", "(did you mean icpc.py?)"),
        ("checker: ../../x.py", "lies outside"),
        ("checker: lonely/lib.cpp", "put your copy"),
        ("passes: 2", "need a checker or interactor"),
        ("input: {n: int 1..5}", "write `input: |`"),
        ("solution: accepted/mian.py", "(did you mean accepted/main.py?)"),
        ("tests: [{name: a}]", "exactly one of"),
        ("tests: [{input: 1}]", "`name:` is missing"),
        ("tests: [{name: ../a, input: 1}]", "letters, digits"),
        ("tests: [{name: a, input: 1}, {name: A, input: 2}]", "already a test named a"),
        ("tests: [{name: a, generator: maek.py}]", "(did you mean make.py?)"),
        ("tests: [{name: a, generator: python3 make.py}]", "name only the generator's file"),
        ("tests: [{name: a, generator: 'make.py {sede}'}]", "(did you mean {seed}?)"),
        ("tests: [{name: a, generator: make.py, count: 2}]", "pass {seed} to the generator"),
        ("tests: [{name: a, draw: {n: 1}}]", "needs an `input:` format"),
        ("groups: [{name: a, points: 1}]", "group a has no tests"),
        ("groups: [{name: a, points: 1, requires: b}]", "no earlier group"),
        ("groups: [{name: a, points: 1, tests: x*}]", "no test matches x*"),
        (
            "groups: [{name: a, points: 1}]\ntests: [{name: a, input: 1}, {name: b, input: 2}]",
            "test b is in no group",
        ),
    ],
)
def test_mistakes_give_file_line_and_fix(load, text, message):
    with pytest.raises(ProblemError, match=rf"p\.yaml:2: .*{re.escape(message)}"):
        load(f"{text}\n{SAMPLE}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 2\nnew_key: 1\n", "upgrade hardcase"),
        ("title: x\n", "`format: 1` is missing"),
        ("fromat: 1\n", "did you mean format"),
        ("", "must be a mapping"),
        ("format: 1\n", "has no tests"),
    ],
)
def test_format_version(tmp_path, text, message):
    write_tree(tmp_path, {"p.yaml": text})
    with pytest.raises(ProblemError, match=message):
        load_problem(tmp_path / "p.yaml")


def test_seeds_follow_names_not_order(load):
    tests = ["{name: a, generator: 'make.py {seed}', count: 2}", "{name: b, generator: make.py}"]

    def seeds(order):
        return {r.name: r.seed for r in load(f"tests: [{', '.join(order)}]").authoring.plan.recipes}

    assert seeds(tests) == seeds(tests[::-1])
    assert list(seeds(tests)) == ["a-1", "a-2", "b"] and len(set(seeds(tests).values())) == 3


def test_protocol_is_told_from_the_source(load):
    problem = load(
        f"{SAMPLE}checker: checkers/lib.cpp\n"
        "validators: [checkers/icpc.py, {source: checkers/icpc.py, protocol: testlib}]\n"
    )
    assert sorted(problem.judging.checkers[0].source.files) == ["lib.cpp", "testlib.h"]
    protocols = [
        helper.protocol for helper in (*problem.judging.checkers, *problem.authoring.validators)
    ]
    assert protocols == ["testlib", "icpc", "testlib"]


def test_groups(load):
    problem = load(
        f"{SAMPLE}tests:\n"
        "  - {name: small, generator: 'make.py {seed}', count: 2}\n"
        "  - {name: smaller, input: 0}\n"
        "groups:\n"
        "  - {name: small, points: 30, validator_args: --max 9}\n"
        "  - {name: all, points: 70, tests: '*r', scoring: sum, requires: [samples, small]}\n",
        PROGRAMS | {"problems/p.saved/found.in": "5"},
    )
    assert problem.judging.scoring.max_score == 100
    assert [
        (group.name, group.max_score, group.aggregation, [case.name for case in group.members])
        for group in problem.judging.scoring.members
    ] == [
        ("samples", 0, "pass-fail", ["sample-1"]),
        ("small", 30, "pass-fail", ["small-1", "small-2"]),
        ("all", 70, "sum", ["smaller", "found"]),
    ]
    assert problem.authoring.plan.recipes[1].validator_args == ("--max", "9")


def test_references_come_from_folders(load):
    names = ["wrong_answer/b.cpp", "wrong_answer/b.h", "accepted/_shared.py", "wrong-answer/c.py"]
    problem = load(SAMPLE, PROGRAMS | {f"reference/p/{name}": "x" for name in names})
    assert [each.name for each in problem.authoring.references] == [
        "accepted/main.py",
        "wrong_answer/b.cpp",
    ]
    assert problem.authoring.main_reference is problem.authoring.references[0]
    assert "WA" in problem.authoring.references[1].claims[0].required
    assert "did you mean wrong_answer?" in problem.warnings[0]


def test_a_file_that_holds_all_its_tests_needs_no_generating(load):
    problem = load(f"{SAMPLE}tests: [{{name: t, input: 3, output: 4, hint: odd}}]", {})
    assert problem.authoring.plan is None
    assert [(c.name, c.answer.read(), c.public, c.hint) for c in problem.judging.cases] == [
        ("sample-1", b"2\n", True, ""),
        ("t", b"4\n", False, "odd"),
    ]


def test_tests_from_a_plain_folder(load):
    problem = load("compare: exact\ntests: data", {"data/1.in": "1", "data/1.out": "2"})
    assert [(case.name, case.comparison.rule) for case in problem.judging.cases] == [("1", "exact")]


def test_the_set_is_the_root_then_the_nearest_then_the_bundled(tmp_path, monkeypatch):
    text = f"format: 1\n{SAMPLE}"
    write_tree(tmp_path, {"a/problems/near.yaml": text, "b/problems/far.yml": text, "a/x/y/z": ""})
    monkeypatch.chdir(tmp_path)
    assert "grand-line" in problem_ids()
    with pytest.raises(UsageError, match="did you mean grand-line"):
        load_problem("grandline")
    monkeypatch.chdir(tmp_path / "a/x/y")
    assert (problem_ids(), problem_ids(tmp_path / "b")) == (["near"], ["far"])
    with pytest.raises(UsageError, match="give the folder above"):
        problem_ids(tmp_path / "b/problems")


def test_an_id_wins_over_a_folder_of_that_name(tmp_path, monkeypatch):
    write_tree(tmp_path, {"problems/p.yaml": f"format: 1\n{SAMPLE}", "p/1.in": "", "p/1.ans": ""})
    monkeypatch.chdir(tmp_path)
    assert [load_problem(spec).judging.cases[0].name for spec in ("p", "./p")] == ["sample-1", "1"]


def test_in_memory():
    problem = problem_from_tests([("1\r\n2", b"\r")], time_limit_s=2, absolute_tolerance=0.5)
    (case,) = problem.judging.cases
    assert (case.name, case.input.read(), case.answer.read()) == ("1", b"1\n2\n", b"\r")
    assert (problem.judging.limits.time_s, case.comparison.absolute_tolerance) == (2, 0.5)
    assert problem_from_tests({"mine": ["", ""]}).judging.cases[0].name == "mine"


@pytest.mark.parametrize(
    "arguments",
    [
        {"tests": []},
        {"tests": ["ab"]},
        {"tests": [(1, 2)]},
        {"time_limit_s": float("nan")},
        {"memory_limit_mib": 0},
        {"compare": "float"},
        {"relative_tolerance": float("inf")},
    ],
)
def test_in_memory_refusals(arguments):
    with pytest.raises(UsageError):
        problem_from_tests(**{"tests": [("", "")], **arguments})


@pytest.mark.parametrize("options", [{}, {"default_flow_style": True}, {"allow_unicode": True}])
def test_a_file_written_by_pyyaml(tmp_path, options):
    row = " ".join(map(str, range(70)))
    inputs = ["2\n1 2\n", "a\n\nb", row, f"70\n{row}\n", f"é\t{row}", "it's \n", "007"]
    tests = [{"name": f"t{n}", "input": text, "output": 1} for n, text in enumerate(inputs)]
    problem = {"format": 1, "solution": None, "compare": {"tolerance": 1e-6}, "tests": tests}
    (tmp_path / "problem.yaml").write_text(yaml.safe_dump(problem, **options), encoding="utf-8")
    cases = load_problem(tmp_path).judging.cases
    assert [case.input.read().decode() for case in cases] == [
        text.removesuffix("\n") + "\n" for text in inputs
    ]


def test_validator_args_that_nothing_takes(tmp_path):
    (tmp_path / "p.yaml").write_text(
        "format: 1\ntests: [{name: a, input: 1, output: 1}]\n"
        "groups: [{name: a, points: 1, validator_args: n<=10}]"
    )
    (warning,) = load_problem(tmp_path / "p.yaml").warnings
    assert "p.yaml:3: group a has validator_args, but there are no `validators`" in warning


def test_an_input_format_is_enough(tmp_path):
    (tmp_path / "p.yaml").write_text("format: 1\ninput: 'n: int 1..9'")
    problem = load_problem(tmp_path / "p.yaml")
    assert (problem.judging.cases, problem.authoring.input_format.fault(b"3\n")) == ((), None)
