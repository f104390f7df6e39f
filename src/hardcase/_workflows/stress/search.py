"""Searching for an input on which a program fails."""

from __future__ import annotations

import time
from collections.abc import Collection
from contextlib import closing
from itertools import count, takewhile
from math import inf

from msgspec.structs import replace

from hardcase._errors import JudgeError, UsageError
from hardcase._inputs.infer.ranges import Width
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.kept_inputs import where_kept
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import AppliedLimits, Verdict
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._statements.constraints import has_time_limit
from hardcase._text import counted
from hardcase._workflows.stress.candidate import LARGE_BYTES, CandidateInput
from hardcase._workflows.stress.claims import why_outputs_may_differ
from hardcase._workflows.stress.failure_predicate import Failure
from hardcase._workflows.stress.finding import judge_under_test
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.reduction import reduce_failure
from hardcase._workflows.stress.results import ORIGINS, Finding, OnInput, Origin, SearchResult
from hardcase._workflows.stress.sanitizer import SanitizerTrial
from hardcase._workflows.stress.schedule import Schedule
from hardcase._workflows.stress.sources import InputSources
from hardcase._workflows.stress.sources.inference import QUICK_INFERENCE, InferenceSettings
from hardcase._workflows.stress.stream import CaseStream

# After so many repeats and refusals in a row, the inputs have run out.
_MOST_FRUITLESS_INPUTS = 5000
# The search for a failure that is more like the examples than the first one found.
_STRICTER_INPUTS, _STRICTER_S, _STRICTER_SHARE = 400, 1.0, 0.2
_FEW_INPUTS = 20
_AFTER_A_SANITIZER_S = 5.0  # a failure of the ordinary build says more, so the search goes on
_PAST_A_LIMIT = Verdict.TLE, Verdict.MLE, Verdict.OLE


class FailureSearch:
    """One stream of inputs, on which any number of programs can be tried, from any thread.

    With `remember`, inputs and their answers are kept, so that each further program costs only its
    own runs.
    """

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        *,
        seed: int = 0,
        trusted: Program | None = None,
        origins: Collection[Origin] = ORIGINS,
        generator: GeneratorCommand | None = None,
        remember: bool = True,
        inference: InferenceSettings = QUICK_INFERENCE,
    ) -> None:
        self._engine, self._problem = engine, problem
        self._several_outputs = why_outputs_may_differ(problem) if inference.reads_statement else ""
        self._differing: list[CandidateInput] = []  # inputs on which that excused a difference
        self.oracle = StressOracle(engine, problem, trusted)
        self.sources = InputSources(
            engine, problem, self.oracle, seed, origins, generator, inference
        )
        self.schedule = Schedule(
            self.sources, has_validators=self.oracle.has_validators, is_cautious=inference.cautious
        )
        self._stream = CaseStream(self.sources, self.schedule, self.oracle, remember=remember)

    @property
    def warnings(self) -> tuple[str, ...]:
        own = filter(None, [self.sources.generators.warning])
        return (*own, *self.oracle.warnings, *self._stream.warnings)

    def search(
        self,
        program: Program,
        *,
        budget_s: float,
        shrink_s: float,
        max_inputs: int | None = None,
        pinned: bool = True,
        limits: AppliedLimits | None = None,
        on_input: OnInput = lambda _: None,
        sanitizer: SanitizerTrial | None = None,
    ) -> SearchResult:
        """Find and shrink a failure. Without `pinned`, tests are tried only in changed forms."""
        if self.sources.is_endless and not self.oracle.can_answer:
            raise UsageError(
                f"{self._problem.id} has no reference solution to answer new inputs;"
                " name a trusted one with --against FILE"
            )
        limits = limits or applied_limits(self._problem, program.language)
        judge = judge_under_test(self._engine, self._problem, program, limits)

        def tried_on(number: int) -> Failure | None:
            test = self._stream.at(number) if has_time(number) else None  # it may have been queued
            if (
                test is None
                or (test[0].is_pinned and not pinned)
                or not (has_time(number) or test[0].answer_s < 1)
            ):
                return None
            attempt = judge.attempt(test[1], check=test[0].has_answer)
            self._stream.time_share.note(test[0].data, test[0].answer_s + attempt.result.wall_s)
            if sanitizer and not attempt.loses_points:
                sanitizer.offer(number, *test)
            is_valid = not attempt.loses_points or self.oracle.is_valid_after_all(test[0], attempt)
            return (test[0], attempt) if is_valid else None

        def has_time(_: int) -> bool:
            found_at = sanitizer.found_at if sanitizer else inf
            return time.monotonic() <= min(started + budget_s, found_at + _AFTER_A_SANITIZER_S)

        started = time.monotonic()
        numbers = count() if self.sources.is_endless else range(len(self.sources.tests.cases))
        wanted = takewhile(has_time, numbers)
        tried = new = idle = taken = 0
        found = broken = None
        with closing(self._engine.in_order(tried_on, wanted)) as attempts:
            for attempted in attempts:
                taken += 1
                idle = 0 if attempted else idle + 1
                if attempted:
                    tried, new = tried + 1, new + (not attempted[0].is_pinned)
                    on_input("searching")
                    found = attempted if self._is_failure(*attempted, limits) else None
                    if attempted[1].verdict is Verdict.JE and self.oracle.vouches_for(attempted[0]):
                        broken = broken or attempted
                if found or tried == max_inputs or idle == _MOST_FRUITLESS_INPUTS:
                    break
        search_s = time.monotonic() - started
        notes: tuple[str, ...] = ()
        hidden = sanitizer.failure if sanitizer and not found else None
        if sanitizer and sanitizer.judge and hidden and self.oracle.is_valid_after_all(*hidden):
            found, judge = hidden, sanitizer.judge
            notes = ("only a build with sanitizers shows this; --debug makes one",)
        if broken and not found:
            raise JudgeError(broken[1].result.message + broken[0].whereabouts())
        result = SearchResult(
            tried=tried,
            finding=None,
            search_s=search_s,
            inferred_from=self.sources.format.inferred_from,
        )
        if found is None:
            ran_out = not self.sources.is_endless and taken == len(self.sources.tests.cases)
            exhausted = ran_out or idle == _MOST_FRUITLESS_INPUTS
            advice = self._excused_differences() or (
                self._advice(new) if new < _FEW_INPUTS else None
            )
            return replace(result, exhausted=exhausted, advice=advice)
        finding, runs = self.shrink(judge, found, shrink_s, on_input)
        if self._is_far_from_the_examples(finding):
            seconds = min(_STRICTER_S, _STRICTER_SHARE * budget_s)
            on_input("looking for a failure that is more like the examples")
            if stricter := self._stricter_failure(judge, limits, seconds):
                finding, more_runs = self.shrink(judge, stricter, shrink_s, on_input)
                runs += more_runs
        if finding.verdict in _PAST_A_LIMIT and not has_time_limit(self._problem):
            limit = (
                f"the limits are {limits.time_s:g} s and {limits.memory_mib} MiB, which nothing"
                " states"
            )
            finding = replace(
                finding, conclusion="differs", assumptions=(*finding.assumptions, limit)
            )
        finding = replace(finding, notes=(*notes, *finding.notes))
        return replace(result, finding=finding, shrink_runs=runs)

    def _excused_differences(self) -> str | None:
        if not self._several_outputs:
            return None
        count, advice = len(self._differing), f'The statement says "{self._several_outputs}"'
        advice += (
            (
                " So outputs were not held against the program, though they differed on"
                f" {counted(count, 'input')}."
            )
            if count
            else " No outputs differed."
        )
        if count:
            smallest = min((each.data for each in self._differing), key=len)
            advice += (
                " To judge them, give --checker FILE or --tolerance E. The smallest"
                f" {where_kept(smallest)}"
            )
        return advice

    def _is_far_from_the_examples(self, finding: Finding) -> bool:
        inference = self.sources.format.inference
        if self.sources.calls and not finding.validated:
            return bool(self.sources.calls.departures(finding.input))
        if finding.validated or not (finding.inferred and inference):
            return False
        return any(each.is_serious for each in inference.model.departures(finding.input))

    def _stricter_failure(
        self, judge: CaseJudge, limits: AppliedLimits, seconds: float
    ) -> Failure | None:
        """Look a little longer among the inputs that keep every property of the examples."""

        def tried_on(number: int) -> Failure | None:
            test = self._stream.strict_at(number)
            return test and (test[0], judge.attempt(test[1]))

        deadline = time.monotonic() + seconds
        wanted = takewhile(lambda _: time.monotonic() <= deadline, range(_STRICTER_INPUTS))
        with closing(self._engine.in_order(tried_on, wanted)) as attempts:
            return next(
                (each for each in attempts if each and self._is_failure(*each, limits)), None
            )

    def _advice(self, new: int) -> str | None:
        """Why a search tried few inputs besides the tests, unless that is all that was asked."""
        sources = self.sources
        tried = f"Only {counted(new, 'new input')}" if new else "No new input"
        declare = "the statement with --statement FILE"
        if not self.oracle.can_answer:
            cause, remedy = "there is no solution to answer any", "give one with --against FILE"
        elif sources.format.known:
            return None
        elif not sources.is_endless:
            cause = "no format could be inferred from the tests"
            remedy = (
                "give --generator COMMAND, or declare the format under `input:` in a problem file"
            )
        elif self.oracle.refuses_most:
            cause, remedy = "the validators refuse most", f"give --generator COMMAND, or {declare}"
        else:
            cause = "the others were repeats, got no answer or took too long"
            remedy = f"give a longer --budget, more samples or --generator COMMAND, or {declare}"
        return f"{tried} could be tried: {cause}. To get further, {remedy}."

    def case(self, data: bytes) -> Case:
        """An input that a search found, as a test with its answer."""
        case = self.oracle.case(CandidateInput(data, "found by a search"))
        if case is None:
            raise JudgeError("the input validators refuse an input that they accepted before")
        return case

    def shrink(
        self, judge: CaseJudge, found: Failure, budget_s: float, on_input: OnInput = lambda _: None
    ) -> tuple[Finding, int]:
        """Shrink a failure. Also return how many inputs that took."""
        return reduce_failure(
            self._engine, self.sources, self.oracle, judge, found, budget_s, on_input
        )

    def _is_failure(
        self, candidate: CandidateInput, attempt: Attempt, limits: AppliedLimits
    ) -> bool:
        if attempt.verdict is Verdict.WA and self._several_outputs:
            self._differing += [candidate] * (
                len(candidate.data) < LARGE_BYTES or not self._differing
            )
            return False
        # Under a default limit, a program is slow only if the trusted one is much quicker.
        is_hard = not candidate.has_answer or candidate.answer_s > limits.time_s / 4
        if attempt.verdict in _PAST_A_LIMIT and is_hard and not has_time_limit(self._problem):
            return False
        if not candidate.has_answer:
            return attempt.verdict not in (Verdict.AC, Verdict.JE)
        # Far past the examples, a right solution may well be slow.
        is_wide = candidate.stage and candidate.stage.step.width > Width.LIKELY
        if is_wide and attempt.verdict in _PAST_A_LIMIT and not self.oracle.vouches_for(candidate):
            self.schedule.note_time_out(candidate)
            return False
        if attempt.verdict is Verdict.JE:
            if not candidate.is_guess:
                raise JudgeError(attempt.result.message + candidate.whereabouts())
            # A plain failure further on is of more use than this; `search` raises it otherwise.
            return False
        try:
            return self.oracle.confirms_failure(attempt)
        except TrustedFailedError as error:
            self._stream.note_trusted_failure(candidate, error, was_slow=False)
            return False
