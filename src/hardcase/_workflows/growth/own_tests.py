"""Holding a prediction against the problem's tests, which may be slower than any drawn input."""

from __future__ import annotations

from hardcase._inputs.format import InputFormat
from hardcase._judging.results import CaseResult, Verdict
from hardcase._problem.model import Problem
from hardcase._workflows.growth.survey import Survey

_LEAST_TESTS, _MOST_TESTS = 4, 40
_NOISE_FACTOR, _NOISE_S = 1.25, 0.02


def slowest_beyond(
    survey: Survey, problem: Problem, format: InputFormat, most_s: float, limit_s: float
) -> CaseResult | None:
    """The worst run on a valid test that fails, or takes longer than the `most_s` predicted.

    The largest tests are tried first, and beyond the first few only until the end of the budget.
    """

    def is_beyond(result: CaseResult) -> bool:
        return result.verdict is not Verdict.AC or result.cpu_s > most_s * _NOISE_FACTOR + _NOISE_S

    stored = (c for c in problem.judging.cases if c.name not in problem.judging.inputs_pending)
    runs, worst = survey.runs, None
    for done, case in enumerate(sorted(stored, key=lambda c: -c.input.size())[:_MOST_TESTS]):
        if done >= _LEAST_TESTS and runs.clock_s() > survey.end:
            break
        if is_beyond(first := runs.run(case, limit_s)) and not format.fault(case.input.read()):
            result = min(first, runs.run(case, limit_s), key=lambda each: each.cpu_s)
            if result.verdict is not Verdict.AC:
                return result
            if is_beyond(result):
                worst, most_s = result, result.cpu_s
    return worst
