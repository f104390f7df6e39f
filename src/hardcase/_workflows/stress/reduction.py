"""From a failing input to the smallest one that can be found."""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._inputs.shrink import shrink
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._workflows.stress.candidates import CandidateSource
from hardcase._workflows.stress.failure_predicate import Failure, FailurePredicate
from hardcase._workflows.stress.finding import describe_finding
from hardcase._workflows.stress.generator_search import GeneratorSearch
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Finding, OnInput

_SHRINKABLE = (Verdict.WA, Verdict.RTE, Verdict.AC)  # AC: with only part of the points
_MOST_TESTS, _SMALL_TEST_BYTES = 100, 4096  # of those that shrinking may start again from


def reduce_failure(
    engine: Engine,
    candidates: CandidateSource,
    oracle: StressOracle,
    judge: CaseJudge,
    failure: Failure,
    budget_s: float,
    on_input: OnInput,
) -> tuple[Finding, int]:
    """Return the finding, and how many inputs were tried for it."""
    found, attempt = failure
    if attempt.verdict not in _SHRINKABLE or budget_s <= 0:
        return describe_finding(judge.program, candidates, found, attempt), 0
    predicate = FailurePredicate(engine, oracle, judge, failure, budget_s, on_input)
    generators = GeneratorSearch(engine, candidates, predicate, on_input)
    notes, data, shrunk = predicate.notes, found.data, False
    if not oracle.can_answer:
        notes.append("not shrunk: there is no reference solution to answer other inputs")
    elif candidates.spec is None:
        notes.append(
            "the smallest failure that was found: shrinking it needs a declared input format"
        )
        found = generators.with_any_recipe(found, validated=oracle.has_validators)
        data = found.data
    elif candidates.parsed(data) is None:
        notes.append("not shrunk: this test does not follow the declared input format")
    else:
        shrunk = True
        data = shrink(
            candidates.spec,
            data,
            predicate,
            candidates.seed,
            others=_small_tests(candidates, data),
            remake=lambda: generators.with_lower_arguments(failure[0]),
        )
    attempt = predicate.failure_on(data) or attempt
    if not _fails_again(judge, attempt):
        notes.append(
            "the program does not always fail on this input: it may use uninitialised memory,"
            " the clock or random numbers"
        )
    finding = describe_finding(judge.program, candidates, found, attempt)
    return replace(finding, shrunk=shrunk, notes=tuple(notes)), predicate.runs


def _small_tests(candidates: CandidateSource, other_than: bytes) -> list[bytes]:
    heads = (test.input.read(_SMALL_TEST_BYTES) for test in candidates.tests[:_MOST_TESTS])
    return [head for head in heads if len(head) < _SMALL_TEST_BYTES and head != other_than]


def _fails_again(judge: CaseJudge, attempt: Attempt) -> bool:
    again = (judge.attempt(attempt.case) for _ in range(2))
    return all(each.loses_points and each.verdict is attempt.verdict for each in again)
