"""Turning an input into a test: is it valid, and what does the trusted solution answer?"""

from __future__ import annotations

import threading

from msgspec.structs import replace

from hardcase import _cache
from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import HardcaseError, JudgeError
from hardcase._judging.case import CaseJudge, applied_limits
from hardcase._judging.engine import Engine
from hardcase._judging.grade import build_submission
from hardcase._judging.results import Verdict
from hardcase._judging.validation import Validation
from hardcase._problem.model import Case, Limits, Problem, Source
from hardcase._programs.program import BuildError, Program
from hardcase._programs.references import reference_source
from hardcase._text import counted, visible
from hardcase._workflows.stress.offers import Offer
from hardcase._workflows.stress.suspect import Outcome

# The reference is stopped only when it seems stuck: how fast it is, is for `check` to say.
_PATIENCE = 10
_OWN_ANSWERS = (
    "\nIf this problem's answer files are not simply what that solution prints, new inputs cannot"
    " be judged."
)


class TrustedFailedError(JudgeError):
    """The trusted solution has no good answer to a valid input."""


def kept(data: bytes) -> str | None:
    """Put an input in the cache, where the user can pick it up, and return its path."""
    try:
        key = _cache.content_key("input.in", data)
        entry = _cache.obtain(
            "kept", key, lambda folder: MemoryBlob(data).save(folder / "input.in")
        )
    except HardcaseError:
        return None
    return str(entry.path / "input.in")


def about(offer: Offer) -> str:
    """Where an input that broke one of the problem's programs came from, and is now."""
    path = kept(offer.data)
    return f"\nThe input ({offer.origin})" + (
        f" is kept in {path}" if path else " could not be kept"
    )


def build_trusted(engine: Engine, problem: Problem, source: Source) -> Program:
    try:
        program = build_submission(engine, replace(problem, languages=None), source)
        engine.check_syntax(program, problem.limits)
    except BuildError as cause:
        raise JudgeError(f"{source.name} does not build:\n{visible(cause.output)}") from cause
    return program


class Referee:
    """`trusted` stands in for the main reference. Safe to share between threads."""

    def __init__(self, engine: Engine, problem: Problem, trusted: Program | None = None) -> None:
        self._problem = problem
        self._validation = Validation(engine, problem)
        self.has_validators = bool(problem.validators) and not self._validation.warnings
        self.stand_in = trusted is not None
        if trusted is None and problem.main_reference:
            trusted = build_trusted(engine, problem, reference_source(problem.main_reference))
        self.name = trusted and trusted.name
        self._judge = None
        if trusted:
            limits = applied_limits(replace(problem, limits=_timed(problem)), trusted.language)
            limits = replace(
                limits,
                # A stand-in is often a brute force, and inputs too large for it are passed over.
                time_s=max(limits.time_s, 1.0) * (1 if self.stand_in else _PATIENCE),
                memory_mib=max(limits.memory_mib, problem.limits.helper_memory_mib),
            )
            self._judge = CaseJudge(engine, problem, trusted, limits, evidence="none")
        self._lock = threading.Lock()
        self._valid = self._refused = 0
        self._first_refusal = ""

    @property
    def can_answer(self) -> bool:
        return self._judge is not None or self._problem.task.interactor is not None

    @property
    def warnings(self) -> tuple[str, ...]:
        if self._refused <= 3 * self._valid:
            return self._validation.warnings
        return (
            *self._validation.warnings,
            f"the validators refused {self._refused:,} of"
            f" {counted(self._valid + self._refused, 'input')}, so a tighter format would search"
            f" faster; for example, {self._first_refusal}",
        )

    def case(self, offer: Offer, *, answered: bool = True) -> Case | None:
        """None if the input is not valid. Raises TrustedFailedError."""
        if offer.pinned and offer.like and not self.stand_in:
            return offer.like
        like = offer.like or Case("", EMPTY, EMPTY, comparison=self._problem.comparison)
        case = replace(like, name="stress", input=MemoryBlob(offer.data), answer=EMPTY, hint="")
        fault = None if offer.pinned else self._validation.fault(case)
        with self._lock:
            self._valid += fault is None
            self._refused += fault is not None
            self._first_refusal = self._first_refusal or fault or ""
        if fault is not None:
            return None
        if not (answered and self._judge):
            return case
        try:
            return replace(case, answer=self._judge.answer(case.input))
        except JudgeError as cause:
            raise TrustedFailedError(str(cause)) from cause

    def blames(self, outcome: Outcome) -> bool:
        """Whether the trusted solution does better. Raises if the problem does not accept it."""
        problem, case = self._problem, outcome.case
        converses = problem.task.interactor is not None or problem.task.passes > 1
        if not outcome.falls_short or self._judge is None or not (converses or problem.checkers):
            return outcome.falls_short
        result = self._judge.judge(case) if converses else self._judge.check(case, case.answer)
        if result.verdict is not Verdict.AC:
            hint = "" if problem.plan else _OWN_ANSWERS
            raise TrustedFailedError(f"{self.name} gets {result.verdict}: {result.message}{hint}")
        if outcome.verdict is not Verdict.AC or result.score_fraction is None:
            return True
        return (outcome.score_fraction or 0) < result.score_fraction


def _timed(problem: Problem) -> Limits:
    return replace(problem.limits, time_s=problem.limits.time_s or 1.0)
