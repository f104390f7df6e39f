"""Each kind of problem under examples/, as it is and once exported."""

import pytest
from packages.building import graded
from support import REPO

from hardcase._formats.load import load_problem
from hardcase._workflows.check.run import CheckOptions, check
from hardcase._workflows.export import export

EXPECTED = {
    "icpc-checker": {"largest_first": "AC", "trial_division": "AC", "misses_squares": "WA"},
    "testlib-checker": {"remember_positions": "AC", "same_position_twice": "WA"},
    "interactive": {"halving": "AC", "floor_by_floor": "WA", "never_flushes": "TLE"},
    "multi-pass": {"one_card_a_bit": "AC", "sends_digits": "WA"},
    "subtasks": {"few_small_coins": 100, "greedy": 72.5, "never_uses_fours": 10},
}


def outcomes(report):
    return {
        each.name.partition("/")[2].partition(".")[0]: each.score or each.verdict
        for each in report.references
    }


@pytest.mark.parametrize(
    ("name", "version"),
    [
        *((name, None) for name in EXPECTED),
        *((name, "legacy") for name in ("icpc-checker", "multi-pass", "subtasks")),
        *((name, "2025-09") for name in ("testlib-checker", "interactive", "subtasks")),
    ],
)
@pytest.mark.slow
def test_example(tmp_path, engine, name, version):
    problem = load_problem(REPO / "examples" / name)
    if version:
        export(engine, problem, tmp_path / "example.zip", version)
        problem = load_problem(tmp_path / "example.zip")
    report = check(engine, problem, CheckOptions(runs=1))
    assert outcomes(report) == EXPECTED[name]
    assert (report.status, report.validated, problem.warnings) == ("ok", True, ())


def test_a_transcript_shows_both_sides(engine):
    problem = load_problem(REPO / "examples/interactive")
    text = "print('drop 700', flush=True); input(); print('floor 3')"
    case = graded(engine, problem, text, transcript=True).cases[0]
    assert "the floor is 1000, not 3" in case.message
    said = case.evidence.transcript
    assert said.index("drop 700") < said.index("holds") < said.index("floor 3")
