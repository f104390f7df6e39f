"""What testlib's outcomes are worth. The programs here print and exit as testlib.h does."""

import pytest
from support import graded

from hardcase import problem_from_tests
from hardcase._problem.model import Group
from hardcase._problem.programs import Helper, Source
from hardcase._problem.tasks import Interactive
from hardcase._problem.testlib_outcome import testlib_outcome as outcome


@pytest.mark.parametrize(
    ("status", "stderr", "verdict", "points", "fraction"),
    [
        (0, "ok right", "AC", None, None),
        (0, "jury 77, team 100\npartially correct (0) no", "WA", None, None),
        (50, "jury 77, team 150\npartially correct (50) half", "AC", None, 0.5),
        (3, "no line endpartially correct (3) x", "AC", None, 0.03),
        (80, "remark\npartially correct (30) built for TESTSYS", "AC", None, 0.3),
        (1, "wrong answer found 'partially correct (1) '", "WA", None, None),
        (1, "wrong answer found\npartially correct (100) ", "WA", None, None),
        (7, "has points 9 so far\npoints 2.5 fine", "AC", 2.5, None),
        (7, "points points_info=x info", "AC", 0, None),
    ],
)
def test_the_outcome_is_read_wherever_it_stands(status, stderr, verdict, points, fraction):
    assert outcome(status, stderr) == (verdict == "AC", points, fraction)


def helper(code):
    return Helper(Source("a.py", {"a.py": f"import os, sys\n{code}".encode()}), "testlib")


def quits(words, status):
    return f"os.write(2, f{words!r}.encode()); exit({status})"


def problem_with(checker=None, interactor=None, groups=()):
    problem = problem_from_tests([("1 2", "10")], time_limit_s=5)
    members = tuple(
        Group(name=how, members=problem.judging.cases, max_score=100, aggregation=how)
        for how in groups
    )
    return problem.with_judging(
        checkers=(helper(checker),) if checker else (),
        task=Interactive(helper(interactor)) if interactor else problem.judging.task,
        scoring=Group(name="all", members=members, aggregation="sum", max_score=200)
        if groups
        else None,
    )


POINTS = "n = int(open(sys.argv[2]).read())\n" + quits("points {n}", 7)
OK_OR_POINTS = POINTS.replace("\n", "\nif n == 10: exit(0)\n")
HALF = quits("partially correct (50) x", 50)


@pytest.mark.parametrize(
    ("checker", "printed", "verdict"),
    [
        (POINTS, 0, "WA"),
        (POINTS, 9, "WA"),
        (POINTS, 10, "AC"),
        (OK_OR_POINTS, 30, "WA"),
        (HALF, 10, "WA"),
    ],
)
def test_part_of_the_points_fails_a_pass_fail_problem(engine, checker, printed, verdict):
    problem = problem_with(checker)
    assert graded(engine, "python", f"print({printed})", problem=problem).verdict == verdict


@pytest.mark.parametrize(
    ("groups", "score"), [(["sum"], 50), (["pass-fail"], 0), (["sum", "pass-fail"], 50)]
)
def test_part_of_the_points_earns_nothing_in_a_pass_fail_group(engine, groups, score):
    problem = problem_with(HALF, groups=groups)
    assert graded(engine, "python", "print(1)", problem=problem).score == score


@pytest.mark.parametrize(("checker", "score"), [("exit(0)", 30), (HALF, 30), ("exit(1)", 0)])
def test_a_checker_keeps_the_interactors_partial_score(engine, checker, score):
    problem = problem_with(checker, quits("partially correct (30) x", 30), ["sum"])
    assert graded(engine, "python", "pass", problem=problem).score == score
