"""The references of the three problems agree with brute force, and are what they claim."""

import pytest
from support import REPO

from hardcase._blob import MemoryBlob
from hardcase._formats.load import load_problem
from hardcase._judging.case import CaseJudge
from hardcase._judging.limits import applied_limits
from hardcase._problem.model import Case
from hardcase._programs.references import reference_source

# Few letters and many free days give journeys of several hand-overs, even in a small club.
SMALL_INPUTS = {
    "blood-donation": [
        {"N": "1..6", "Q": 20},
        {"N": "3..8", "Q": 20, "chart": "0..4"},
        {"N": "3..8", "Q": 20, "chart": "extremes"},
    ],
    "grand-line": [{"n": "3..9"}, {"n": "3..9", "sail": "1..3"}, {"n": "3..9", "sail": "high"}],
    "book-delivery": [
        {"P": "2..6", "timetable": "[-AB]"},
        {"P": "8..14"},
        {"P": "20..30", "timetable": "[-A-Z]"},
    ],
}


@pytest.mark.parametrize("problem_id", SMALL_INPUTS)
def test_accepted_references_agree_with_brute_force(engine, problem_id):
    problem = load_problem(problem_id, root=REPO, with_data=False)
    inputs = [
        MemoryBlob(problem.authoring.input_format.draw(request, seed))
        for request in SMALL_INPUTS[problem_id]
        for seed in range(20)
    ]

    def outputs(reference):
        program = engine.build(reference_source(reference))
        cases = [Case("drawn", given, given) for given in inputs]
        judge = CaseJudge(engine, problem, program, applied_limits(problem, program.language))
        return [answer.read().split() for answer in engine.in_order(judge.answer, cases)]

    (brute_force,) = (
        each for each in problem.authoring.references if each.path.stem == "brute_force"
    )
    others = [
        each
        for each in problem.authoring.references
        if each.name.startswith("accepted/") and each is not brute_force
    ]
    expected = outputs(brute_force)
    assert len({token for tokens in expected for token in tokens}) > 10
    assert len(others) >= 2
    for reference in others:
        assert outputs(reference) == expected, reference.name


@pytest.mark.parametrize("problem_id", SMALL_INPUTS)
@pytest.mark.slow
def test_every_reference_is_what_its_folder_says(judge, problem_id):
    run = judge("check", problem_id, "--root", REPO, "--runs", "1", "--json")
    (report,) = run.json["problems"]
    assert [each for each in report["references"] if each["status"] != "ok"] == []
    assert run.returncode == 0
