"""A group's `where`, the scores that references claim, and drawing again for a validator."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import write_tree

from hardcase import load_problem
from hardcase._errors import JudgeError, ProblemError
from hardcase._formats import load
from hardcase._workflows.generate import generate, grouping_warning, save_case

PROBLEM = """\
format: 1
input: "n: int 1..999"
tests: [{name: small-max, draw: {n: max}}, {name: large-max, draw: {n: max}}]
groups:
  - {name: small, points: 30, where: n <= 9}
  - {name: large, points: 70}
"""


def made(folder, engine, text, validator=""):
    files = {"problems/p.yaml": text, "problems/v.py": validator}
    files["reference/p/partially_accepted/digit.py"] = "print(input()[0])"
    write_tree(folder, files | {"reference/p/accepted/a.py": "print(input())"})
    generate(engine, load.load_problem("p", root=folder, with_data=False))
    return load_problem("p", root=folder)


def inputs(problem):
    return [case.input.read() for case in problem.judging.cases]


def test_tests_are_drawn_within_their_group_and_follow_a_change_of_it(tmp_path, engine):
    assert inputs(made(tmp_path, engine, PROBLEM)) == [b"9\n", b"999\n"]
    assert inputs(made(tmp_path, engine, PROBLEM.replace("<= 9", "< 9"))) == [b"8\n", b"999\n"]


def test_a_test_outside_its_group_is_refused(tmp_path, engine):
    text = PROBLEM.replace("small-max, draw: {n: max}", "small-max, input: 9")
    made(tmp_path, engine, text)
    with pytest.raises(ProblemError, match="outside group small: line 1: n < 9 does not hold"):
        made(tmp_path, engine, text.replace("<= 9", "< 9"))


def test_a_mistake_in_a_condition_names_its_line(tmp_path, engine):
    with pytest.raises(ProblemError, match=r"p\.yaml:5: the input format has no field called m"):
        made(tmp_path, engine, PROBLEM.replace("n <= 9", "m <= 9"))


def test_a_saved_input_joins_the_narrow_group_and_the_last(tmp_path, engine):
    problem = made(tmp_path, engine, PROBLEM)
    assert [save_case(engine, problem, "x", data) for data in (b"5", b"15")] == ["small-x", "x"]
    groups = load_problem("p", root=tmp_path).judging.scoring.members
    assert [{case.name for case in each.cases()} for each in groups] == [
        {"small-max", "small-x"},
        {"large-max", "small-x", "x"},
    ]
    assert grouping_warning(problem) is None


@pytest.mark.parametrize(
    ("written", "claimed"),
    [
        ("30", [("", (30, 30))]),
        ("{small: 30, large: 0..5}", [("small", (30, 30)), ("large", (0, 5))]),
    ],
)
def test_a_reference_claims_its_score(tmp_path, engine, written, claimed):
    reference = made(
        tmp_path, engine, PROBLEM + f"scores: {{digit.py: {written}}}"
    ).authoring.references[1]
    assert [(claim.scope, claim.score) for claim in reference.claims if claim.score] == claimed
    with pytest.raises(ProblemError, match=r"did you mean .*digit\.py"):
        made(tmp_path, engine, PROBLEM + "scores: {digits.py: 30}")


def test_an_input_that_a_validator_refuses_is_drawn_again(tmp_path, engine, monkeypatch):
    text = 'format: 1\ninput: "n: int 1..999"\nvalidators: v.py\n'
    text += "tests: [{name: a, draw: {}, count: 3}]"
    problem = made(tmp_path, engine, text, "exit(43 if int(input()) % 4 else 42)")
    assert [int(data) % 4 for data in inputs(problem)] == [0, 0, 0]
    monkeypatch.setattr("hardcase._workflows.generate.case_maker._MOST_DRAWS", 2)
    with pytest.raises(JudgeError, match="Further draws were refused too"):
        made(tmp_path, engine, text, "exit(43)")


def test_the_conditions_reach_audit_the_statement_and_the_export(tmp_path, engine):
    made(tmp_path, engine, PROBLEM + "scores: {digit.py: 30}")

    def judge(*args):
        command = [Path(sys.executable).with_name("judge"), *args]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, check=False
        ).stdout

    assert "in group small, n is never at its least, 1" in judge("audit", "p", "--budget", "1")
    judge("statement", "p", "--out", "p.html")
    assert "n ≤ 9" in (tmp_path / "p.html").read_text(encoding="utf-8")
    judge("export", "p", "--format", "2025-09", "--out", "out")
    assert "--group\n- small" in (tmp_path / "out/data/secret/1-small/test_group.yaml").read_text()
    assert "score: 30" in (tmp_path / "out/submissions/submissions.yaml").read_text()
