"""The limits that one language gets on one problem."""

from __future__ import annotations

from hardcase._errors import JudgeError, ProblemError
from hardcase._judging.results import AppliedLimits
from hardcase._problem.model import Allowance, Problem
from hardcase._programs.languages import Language, language_named, unknown_language

# Sanitizers are slow and large, and --debug is about their finding rather than the limits.
_DEBUG_TIME_FACTOR = 5
_DEBUG_MEMORY_FACTOR, _DEBUG_EXTRA_MIB = 3, 256


def applied_limits(
    problem: Problem,
    language: Language,
    time_s: float | None = None,
    memory_mib: int | None = None,
    *,
    debug: bool = False,
) -> AppliedLimits:
    """A limit that is given here is exact. The problem's own gets the language's allowance."""
    limits = problem.judging.limits
    allowance = _allowance(problem, language)
    factor, extra_mib = 1.0, 0
    if time_s is None:
        if limits.time_s is None:
            raise JudgeError(f"{problem.id} has no time limit yet")
        factor = language.time_factor if allowance.time_factor is None else allowance.time_factor
        factor *= _DEBUG_TIME_FACTOR if debug else 1
        time_s = round(limits.time_s * factor, 6)
    if memory_mib is None:
        given = allowance.extra_memory_mib
        extra_mib = language.extra_memory if given is None else given
        if debug:
            extra_mib += (limits.memory_mib + extra_mib) * (
                _DEBUG_MEMORY_FACTOR - 1
            ) + _DEBUG_EXTRA_MIB
        memory_mib = limits.memory_mib + extra_mib
    return AppliedLimits(
        time_s=time_s,
        memory_mib=memory_mib,
        output_mib=limits.output_mib,
        time_factor=factor,
        extra_memory_mib=extra_mib,
    )


def _allowance(problem: Problem, language: Language) -> Allowance:
    allowances = problem.judging.limits.allowances
    found = allowances.get("*", Allowance())
    for name in allowances.keys() - {"*"}:
        named = language_named(name)
        if named is None:
            where = problem.storage.location or problem.id
            raise ProblemError(f"{where}: under `languages`: {unknown_language(name)}")
        if named and named.id == language.id:
            found = allowances[name]
    return found
