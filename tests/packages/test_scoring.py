import pytest
from packages.building import DOUBLE, MODERN, cases, checker, graded, package, unless

from hardcase._judging.engine import Engine

TESTS = cases(sample__a=0, secret__g1__a=1, secret__g1__b=2, secret__g2__a=3, secret__g2__b=4)
LEGACY = {
    "problem.yaml": "type: scoring",
    "data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    "data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted",
    "data/secret/g1/testdata.yaml": "on_reject: break\naccept_score: 30\ngrader_flags: min",
    "data/secret/g2/testdata.yaml": "accept_score: 70\ngrader_flags: always_accept avg",
    **TESTS,
}
GROUPS = {
    "problem.yaml": MODERN + "type: scoring",
    "data/secret/g1/test_group.yaml": "max_score: 30",
    "data/secret/g2/test_group.yaml": "max_score: 70\nscore_aggregation: sum",
    **TESTS,
}
DEPENDENT = GROUPS | {
    "data/secret/g2/test_group.yaml": "max_score: 70\nrequire_pass: [sample, secret/g1]"
}
DRAFT = {
    "problem.yaml": "problem_format_version: 2023-07-draft\ntype: scoring",
    "data/secret/g1/testdata.yaml": "scoring: {score: 30, aggregation: min}",
    "data/secret/g2/testdata.yaml": "scoring: {score: 70, aggregation: min}",
    **TESTS,
}


def wrong_on(*numbers):
    return unless(list(numbers), "n = -1")


@pytest.mark.parametrize(
    ("files", "wrong", "verdict", "score"),
    [
        (LEGACY, (), "AC", 100),
        (LEGACY, (0,), "AC", 100),
        (LEGACY, (2, 3), "AC", 35),
        (LEGACY | {"problem.yaml": DRAFT["problem.yaml"]}, (1,), "AC", 70),
        (LEGACY | {"data/secret/testdata.yaml": "grader_flags: no_errors"}, (1,), "WA", 0),
        (GROUPS, (), "AC", 100),
        (GROUPS, (0,), "WA", 100),
        (GROUPS, (2, 4), "WA", 35),
        (DEPENDENT, (4,), "WA", 30),
        (DEPENDENT, (2,), "WA", 0),
        (DEPENDENT, (0,), "WA", 30),
        (DRAFT, (4,), "WA", 30),
        ({"problem.yaml": GROUPS["problem.yaml"], **TESTS}, (3,), "WA", 75),
    ],
)
def test_verdict_and_score(tmp_path, engine, files, wrong, verdict, score):
    problem = package(tmp_path, files)
    for run_all in (False, True):
        result = graded(engine, problem, wrong_on(*wrong), run_all=run_all)
        assert (result.verdict, result.score, result.max_score) == (verdict, score, 100), result


def test_a_group_whose_requirement_fails_is_not_run(tmp_path, engine):
    result = graded(engine, package(tmp_path, DEPENDENT), wrong_on(1))
    assert [case.name for case in result.cases] == ["sample/a", "secret/g1/a"]
    assert {group.name: group.verdict for group in result.groups}["secret/g2"] is None


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("if n == 3: write('score_multiplier.txt', 0.2)", 72),
        ("if n == 3: write('score.txt', 5)", 70),
        ("if n == 0: write('score.txt', 1000)", 100),
        ("if n == 1: write('score.txt', 1)", None),
        ("if n == 3: write('score.txt', 36)", None),
        ("if n == 3: write('score.txt', 'nan')", None),
        ("if n == 3: write('score_multiplier.txt', 1.5)", None),
        ("if n == 3: write('score.txt', 1); write('score_multiplier.txt', 1)", None),
        ("if n == 3: write('score.txt', 0); sys.exit(43)", None),
    ],
)
def test_a_checkers_scores(tmp_path, engine, body, score):
    problem = package(tmp_path, GROUPS | {"output_validator/v.py": checker(body)})
    result = graded(engine, problem, DOUBLE)
    assert result.verdict == ("JE" if score is None else "AC"), result.message
    assert score is None or result.score == score


@pytest.mark.parametrize(("body", "verdict"), [("write('score.txt', n * 100)", "AC"), ("", "JE")])
@pytest.mark.parametrize(
    "files",
    [
        {"problem.yaml": "type: scoring\nvalidation: custom score\ngrading: {objective: min}"},
        {
            "problem.yaml": GROUPS["problem.yaml"],
            "data/secret/test_group.yaml": "max_score: unbounded",
        },
    ],
)
def test_unbounded_scores_must_be_given(tmp_path, engine, files, body, verdict):
    files = files | {"output_validator/v.py": checker(body)} | cases(secret__a=1, secret__b=2)
    result = graded(engine, package(tmp_path, files), DOUBLE)
    assert (result.verdict, result.max_score) == (verdict, None)
    assert verdict == "JE" or result.score == 300


@pytest.mark.parametrize(
    ("grader", "verdict", "score"),
    [
        ("print('AC', int(sys.argv[1]) * sys.stdin.read().count('WA 0'))", "AC", 14),
        ("print('great')", "JE", 0),
        ("sys.exit(1)", "JE", 0),
    ],
)
def test_a_custom_grader(tmp_path, engine, grader, verdict, score):
    files = {
        "problem.yaml": "type: scoring",
        "data/secret/testdata.yaml": "grading: custom\ngrader_flags: 7\non_reject: continue",
        "graders/grader.py": f"import sys\n{grader}",
        **cases(secret__a=1, secret__b=2, secret__c=3),
    }
    result = graded(engine, package(tmp_path, files), wrong_on(1, 3))
    assert (result.verdict, result.score) == (verdict, score)


def test_a_pass_fail_package_can_ask_for_the_worst_error(tmp_path, engine):
    files = {"data/testdata.yaml": "on_reject: continue", **cases(secret__a=1, secret__b=2)}
    result = graded(engine, package(tmp_path, files), "print(1 // (2 - int(input())))")
    assert (result.verdict, result.score) == ("RTE", None)


def test_warming_up_after_runs_that_may_not_write(tmp_path):
    with Engine(jobs=1) as fresh:
        problem = package(tmp_path, GROUPS)
        assert {graded(fresh, problem, f"{DOUBLE} # {n}").score for n in range(12)} == {100}
