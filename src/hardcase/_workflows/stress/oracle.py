"""The test oracle of a search: is an input valid, what is its answer, and is a failure real?"""

from __future__ import annotations

import threading
import time
from contextlib import suppress

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._errors import JudgeError
from hardcase._judging.build import build_trusted
from hardcase._judging.case import Attempt
from hardcase._judging.engine import Engine
from hardcase._judging.oracle import ReferenceOracle
from hardcase._judging.results import Verdict
from hardcase._judging.validation import InputValidator
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._programs.references import reference_source
from hardcase._text import counted
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.deferred_validation import DeferredValidation

_SMALL_BYTES, _MOST_GROUPS = 20_000, 8
_SHORT_LIMIT_S, _QUICK_S = 0.3, 0.05
_OWN_ANSWERS = (
    "\nIf this problem's answer files are not simply what that solution prints, new inputs cannot"
    " be judged."
)


class TrustedFailedError(JudgeError):
    """The trusted solution has no good answer to a valid input."""


class StressOracle:
    """Turns candidate inputs into tests, from any thread. `against` replaces the main reference."""

    def __init__(self, engine: Engine, problem: Problem, against: Program | None = None) -> None:
        self._problem = problem
        self._validator = InputValidator(engine, problem)
        self.has_validators = bool(problem.authoring.validators) and not self._validator.warnings
        self.may_be_brute_force = against is not None
        # Whether a program can be run first, and its output checked once there is an answer.
        self.checks_afterwards = problem.judging.task.has_one_output
        self._trusted = self._with_short_limit = None
        program = against
        if against:  # inputs that are too large for it are passed over, so it gets no extra time
            self._trusted = ReferenceOracle(engine, problem, against, time_factor=1)
        elif reference := problem.authoring.main_reference:
            program = build_trusted(engine, problem, reference_source(reference))
            self._trusted = ReferenceOracle(engine, problem, program)
        if program:  # for inputs that may be invalid, and so make it hang
            factor = _SHORT_LIMIT_S / max(problem.judging.limits.time_s or 1, 1)
            self._with_short_limit = ReferenceOracle(engine, problem, program, time_factor=factor)
        self._quick_bytes = 0  # the largest input that the trusted solution answered at once
        self._deferral = DeferredValidation()
        self.name = self._trusted.name if self._trusted else None
        self.can_answer = self._trusted is not None or not problem.judging.task.needs_answers
        self._lock = threading.Lock()
        self._valid = self._refused = 0
        self._first_refusal = ""
        self._settings = self._widest_settings()

    def _widest_settings(self) -> Case:
        """A test with no input, whose arguments, files and comparison new inputs are given.

        Groups have their own bounds. The widest is the one that allows the other groups' tests.
        """
        problem = self._problem
        if problem.authoring.plan or not problem.judging.cases:
            return Case("", EMPTY, EMPTY, comparison=problem.authoring.comparison)
        groups: dict[str, Case] = {}
        for case in problem.judging.cases:
            key = repr(sorted(case.validator_args.items()))
            if key not in groups or len(groups[key].input.read(_SMALL_BYTES)) == _SMALL_BYTES:
                groups[key] = case
        choices = list(groups.values())
        small = [c for c in choices if len(c.input.read(_SMALL_BYTES)) < _SMALL_BYTES]
        best, fewest = choices[0], len(choices)
        for choice in [choices[0], *choices[:0:-1]][:_MOST_GROUPS] if len(choices) > 1 else ():
            others = (replace(choice, input=other.input) for other in small[:_MOST_GROUPS])
            refusals = sum(self._validator.fault(other) is not None for other in others)
            if refusals < fewest:
                best, fewest = choice, refusals
            if not refusals:
                break
        return replace(best, name="", input=EMPTY, answer=EMPTY, hint="", public=False)

    def accepts(self, data: bytes) -> bool:
        """Whether the validators allow an input. One that stops a validator is refused."""
        try:
            return self._validator.fault(replace(self._settings, input=MemoryBlob(data))) is None
        except JudgeError:
            return False

    def answers(self, data: bytes) -> bool:
        """Whether the trusted solution gets through an input."""
        try:
            self._answer(replace(self._settings, input=MemoryBlob(data)), len(data), vouched=False)
        except JudgeError:
            return False
        return True

    def _answer(self, case: Case, size_bytes: int, *, vouched: bool) -> Blob:
        """Answer an input. One that is as small as the quick ones, yet slow, is likely invalid."""
        is_doubtful = not vouched and size_bytes <= 2 * self._quick_bytes
        oracle, started = self._with_short_limit if is_doubtful else self._trusted, time.monotonic()
        assert oracle
        answer = oracle.answer(case)
        if time.monotonic() - started < _QUICK_S:
            self._quick_bytes = max(self._quick_bytes, size_bytes)
        return answer

    def vouches_for(self, candidate: CandidateInput) -> bool:
        """Whether an input that has passed `case` is known to be valid, not only supposed to be."""
        return self.has_validators or not candidate.is_guess

    @property
    def refuses_most(self) -> bool:
        # Deferred validation sees only failures, most of which are on invalid inputs.
        return self._refused > 3 * self._valid and not self._deferral.is_worthwhile

    @property
    def warnings(self) -> tuple[str, ...]:
        if not self.refuses_most:
            return self._validator.warnings
        kind = "tighter" if self._problem.authoring.input_format else "declared"
        return (
            *self._validator.warnings,
            f"the validators refused {self._refused:,} of"
            f" {counted(self._valid + self._refused, 'input')}, so a {kind} format would search"
            f" faster; for example, {self._first_refusal}",
        )

    def case(
        self, candidate: CandidateInput, *, answered: bool = True, may_defer: bool = False
    ) -> Case | None:
        """The input as a test with its answer, or None if it is invalid. Raises TrustedFailedError.

        With `may_defer`, a guessed input may be left for `is_valid_after_all` to validate.
        """
        withheld = self._problem.authoring.withheld_inputs
        if withheld and MemoryBlob(candidate.data).sha256() in withheld:
            return None
        if candidate.is_pinned and candidate.test and not self.may_be_brute_force:
            return candidate.test
        settings = candidate.test or self._settings
        case = replace(settings, input=MemoryBlob(candidate.data), answer=EMPTY, hint="")
        is_small_guess = candidate.is_guess and len(candidate.data) < _SMALL_BYTES
        if may_defer and is_small_guess and self._with_short_limit and self._deferral.is_worthwhile:
            started = time.monotonic()
            with suppress(JudgeError):
                return replace(case, answer=self._with_short_limit.answer(case))
            if time.monotonic() - started > _SHORT_LIMIT_S:
                self._deferral.stop()
        if not (candidate.is_pinned or self._is_valid(case, candidate)):
            return None
        if not (answered and self._trusted):
            return case
        started = time.monotonic()
        try:
            answer = self._answer(case, len(candidate.data), vouched=self.vouches_for(candidate))
            return replace(case, answer=answer)
        except JudgeError as cause:
            raise TrustedFailedError(str(cause)) from cause
        finally:
            self._deferral.note_answer(time.monotonic() - started)

    def is_valid_after_all(self, candidate: CandidateInput, attempt: Attempt) -> bool:
        """Validate an input that a program has failed on, if that was deferred."""
        if not (candidate.is_guess and self.has_validators):
            return True
        valid = self._is_valid(attempt.case, candidate)
        if not valid and attempt.verdict is Verdict.TLE:
            self._deferral.stop()
        return valid

    def _is_valid(self, case: Case, candidate: CandidateInput) -> bool:
        started = time.monotonic()
        try:
            fault = self._validator.fault(replace(case, name="stress"))
        except JudgeError as error:
            if not candidate.is_guess:
                raise
            fault = str(error)
        self._deferral.note_validation(time.monotonic() - started, valid=fault is None)
        with self._lock:
            self._valid += fault is None
            self._refused += fault is not None
            self._first_refusal = self._first_refusal or fault or ""
        return fault is None

    def confirms_failure(self, attempt: Attempt) -> bool:
        """Whether the trusted solution does better. Raises if the problem does not accept it."""
        if not attempt.loses_points or self._trusted is None:
            return attempt.loses_points
        own = self._trusted.own_evaluation(attempt.case)
        if own.verdict is not Verdict.AC:
            hint = "" if self._problem.authoring.plan else _OWN_ANSWERS
            raise TrustedFailedError(f"{self.name} gets {own.verdict}: {own.message}{hint}")
        if attempt.verdict is not Verdict.AC or own.score_fraction is None:
            return True
        return (attempt.result.score_fraction or 0) < own.score_fraction
