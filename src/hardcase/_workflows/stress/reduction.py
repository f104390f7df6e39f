"""From a failing input to the smallest one that can be found."""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._inputs.shrink import shrink
from hardcase._inputs.shrink.text import shrink_text
from hardcase._inputs.syntax.nodes import Spec
from hardcase._inputs.validate.read import fault
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._problem.call_format.search import shrink_call
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.failure_predicate import Failure, FailurePredicate
from hardcase._workflows.stress.finding import describe_finding
from hardcase._workflows.stress.generator_search import GeneratorSearch
from hardcase._workflows.stress.inferred_shrinking import shrink_by_model
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Finding, OnInput
from hardcase._workflows.stress.sources import InputSources

_SHRINKABLE = (Verdict.WA, Verdict.RTE, Verdict.AC)  # AC: with only part of the points
_TINY_BYTES = 60
_MOST_TESTS, _SMALL_TEST_BYTES = 100, 4096  # of those that shrinking may start again from


def reduce_failure(
    engine: Engine,
    sources: InputSources,
    oracle: StressOracle,
    judge: CaseJudge,
    failure: Failure,
    budget_s: float,
    on_input: OnInput,
) -> tuple[Finding, int]:
    """Shrink a failure. Return the finding, and how many inputs were tried for it."""
    found, attempt = failure
    if attempt.verdict not in _SHRINKABLE or budget_s <= 0:
        return describe_finding(judge.program, sources, oracle, found, attempt), 0
    is_guess = not sources.format.is_declared
    predicate = FailurePredicate(
        engine, oracle, judge, failure, budget_s, on_input, is_guess=is_guess
    )
    generators = GeneratorSearch(engine, sources, predicate, on_input)
    notes, data = predicate.notes, None
    if not oracle.can_answer:
        notes.append("not shrunk: there is no reference solution to answer other inputs")
    elif sources.calls:
        data = shrink_call(sources.calls, found.data, predicate)
    elif spec := _closest_spec(sources, found.data):
        data = shrink(
            spec,
            sources.format.tidy(found.data),
            predicate,
            sources.seed,
            others=[each for each in _small_tests(sources, found.data) if not fault(spec, each)],
            remake=lambda: _fitting(spec, generators.with_lower_arguments(failure[0])),
        )
    elif not is_guess:
        notes.append("not shrunk: this test does not follow the declared input format")
    elif (data := _without_a_format(sources, oracle, found, predicate, generators)) is None:
        notes.append(
            "the smallest failure that was found: no format could be inferred, so shrinking it"
            " needs a declared input format or a validator"
        )
        found = generators.with_any_recipe(found, validated=False)
    attempt = predicate.failure_on(found.data if data is None else data) or attempt
    if not _fails_again(judge, attempt, found.has_answer or data not in (None, found.data)):
        notes.append(
            "the program does not always fail on this input: it may use uninitialised memory,"
            " the clock or random numbers"
        )
    shrunk = data is not None
    finding = describe_finding(judge.program, sources, oracle, found, attempt, shrunk=shrunk)
    return replace(finding, notes=tuple(notes)), predicate.runs


def _closest_spec(sources: InputSources, data: bytes) -> Spec | None:
    """The most cautious of the known formats that an input follows. Shrinking keeps to that."""
    known, data = sources.format.known, sources.format.tidy(data)
    specs = [*sources.format.cautious_specs, known.format.spec] if known else []
    return next((spec for spec in specs if not fault(spec, data)), None)


def _fitting(spec: Spec, data: bytes | None) -> bytes | None:
    return None if data is None or fault(spec, data) else data


def _without_a_format(
    sources: InputSources,
    oracle: StressOracle,
    found: CandidateInput,
    predicate: FailurePredicate,
    generators: GeneratorSearch,
) -> bytes | None:
    """Shrink by an inferred format, and then by line and token if a validator allows that."""
    if not sources.may_guess:
        return None
    inference, validated, data = sources.format.inference, oracle.has_validators, None
    if inference and not inference.model.allows(inference.model.tidy(found.data)):
        # It was not among the examples, and shows something that they do not.
        inference = sources.infer_format(found.data)
        sources.format.inference = inference or sources.format.inference
    if inference and predicate.failure_on(tidy := inference.model.tidy(found.data)):
        data = shrink_by_model(
            inference.model,
            tidy,
            predicate,
            sources.seed,
            validated=validated,
            others=_small_tests(sources, found.data),
            # Arguments that the author never gave may make nonsense, which a validator tells.
            remake=lambda: generators.with_lower_arguments(found) if validated else None,
        )
    if not validated or predicate.is_out_of_time or (data and len(data) <= _TINY_BYTES):
        return data
    return shrink_text(data or generators.with_any_recipe(found, validated=True).data, predicate)


def _small_tests(sources: InputSources, other_than: bytes) -> list[bytes]:
    heads = (test.input.read(_SMALL_TEST_BYTES) for test in sources.tests.cases[:_MOST_TESTS])
    return [head for head in heads if len(head) < _SMALL_TEST_BYTES and head != other_than]


def _fails_again(judge: CaseJudge, attempt: Attempt, has_answer: bool) -> bool:
    again = (judge.attempt(attempt.case, check=has_answer) for _ in range(2))
    return all(each.loses_points and each.verdict is attempt.verdict for each in again)
