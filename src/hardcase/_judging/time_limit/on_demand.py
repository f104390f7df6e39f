"""Inferring only as much of a time limit as one verdict needs.

Timing every reference can take many minutes. But a run that fits the least limit still possible
fits the real one too, so references are timed only when a submission times out.
"""

from __future__ import annotations

from hardcase._judging.engine import Engine
from hardcase._judging.time_limit.inference import (
    CPYTHON,
    InferredLimit,
    ReferenceTimer,
    with_pypy,
)
from hardcase._judging.time_limit.stored import StoredLimit, announcement
from hardcase._problem.model import Case, Problem, Reference
from hardcase._programs.languages import language_named


class LimitOnDemand:
    """A lower bound of the time limit for one language, which rises until it is the limit."""

    def __init__(self, engine: Engine, problem: Problem, language: str) -> None:
        self._problem, self._language = problem, language
        self._timer = ReferenceTimer(engine, problem)
        self._stored = StoredLimit(engine, problem, language)
        self._least_s = self._timer.limit_for([])
        self._inferred = self._stored.find()
        if not self._inferred and not any(map(_time_factor, self._timer.references)):
            self._inferred = self._stored.obtain(self._timer)  # there is nothing to run

    @property
    def is_open(self) -> bool:
        """Whether the limit may yet prove higher."""
        return self._inferred is None

    @property
    def problem(self) -> Problem:
        return (self._inferred or InferredLimit(self._least_s, "")).applied_to(self._problem)

    @property
    def warning(self) -> str:
        if self._inferred:
            return announcement(self._problem, self._inferred)
        return (
            f"{self._problem.id}: the time limit is at least {self._least_s:g} s, which is all that"
            " this verdict needs (`judge check` infers it in full)"
        )

    def learn_from_timeout(self, case: Case) -> None:
        """A test that is slow for the submission is the likeliest to be slow for a reference."""
        before_s = self._least_s
        for reference in sorted(self._timer.references, key=_time_factor, reverse=True):
            if self._least_s >= 2 * before_s:  # small steps would rerun the submission too often
                break
            if any(each.name == case.name for each in self._timer.bounding_cases(reference)):
                self._least_s = max(self._least_s, self._limit_set_by(reference, case))
        if self._least_s == before_s:
            self._inferred = self._stored.obtain(self._timer)

    def _limit_set_by(self, reference: Reference, case: Case) -> float:
        # Python counts by its faster runtime, except towards CPython's own limit.
        both = reference.language == CPYTHON != self._language
        limits_s = []
        for runtime in (with_pypy(reference), reference) if both else (reference,):
            if (seconds := self._timer.time_s(runtime, [case], 1)) is not None:
                limits_s.append(self._timer.limit_for([seconds]))
                if limits_s[-1] <= self._least_s:
                    break
        return min(limits_s, default=0.0)


def _time_factor(reference: Reference) -> float:
    """How slow its language usually is; 0 if the language is unknown."""
    language = language_named(reference.language or "")
    return language.time_factor if language else 0.0
