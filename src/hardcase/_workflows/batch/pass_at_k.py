"""pass@k: the chance that at least one of k samples of a task passes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import NormalDist, fmean, pvariance

from hardcase._errors import UsageError
from hardcase._judging.results import Verdict
from hardcase._workflows.batch.rows import BatchRow, PassRate, PassRates, passes_officially

USUAL_KS = (1, 10, 100)
_ALL, _STRICT = "all", "strict"
_Z = NormalDist().inv_cdf(0.975)


def pass_at_k(samples: int, passed: int, k: int) -> float:
    """The unbiased estimate for one task, of whose `samples` so many have `passed`."""
    if not (0 <= passed <= samples and 1 <= k <= samples):
        raise UsageError(f"there is no pass@{k} for {passed} passed of {samples} samples")
    return 1 - math.comb(samples - passed, k) / math.comb(samples, k)


def confidence_interval(estimates: Sequence[float]) -> tuple[float, float]:
    """Wilson's 95% interval for the mean over tasks, taken as a sample of all such tasks.

    Estimates between 0 and 1 vary less than outcomes do, and count as that many more tasks.
    """
    mean, variance = fmean(estimates), pvariance(estimates)
    count = len(estimates) * (mean * (1 - mean) / variance if variance > 1e-12 else 1)
    centre = (mean + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    half = _Z * math.sqrt(mean * (1 - mean) / count + _Z**2 / (4 * count**2)) / (1 + _Z**2 / count)
    return max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half))


def pass_rates(
    rows: Iterable[BatchRow], ks: Sequence[int], test_sets: Mapping[str, tuple[str, ...]]
) -> PassRates:
    """A sample that could not be judged counts for nothing, and one that cannot be read fails."""
    # By model, then by task. None stands for all the samples together.
    tallies: dict[str | None, dict[str, Counter[str]]] = {None: {}}
    lenient = harness_faults = 0
    for row in rows:
        if not row.total_cases or row.verdict is Verdict.JE:
            continue
        is_accepted = row.verdict is Verdict.AC
        lenient += row.is_lenient
        harness_faults += is_accepted and not row.passes_officially
        outcome = {"samples": 1, _STRICT: is_accepted, _ALL: row.passes_officially}
        outcome |= {name: _passes(row, tests) for name, tests in test_sets.items()}
        for model in (None, row.submission.model):
            tasks = tallies.setdefault(model, {})
            tasks.setdefault(row.submission.problem, Counter()).update(outcome)
    models = sorted(model for model in tallies if model is not None)
    sets = [*(test_sets or [_ALL]), *[_STRICT] * bool(lenient or harness_faults)]

    def rate(model: str | None, tests: str) -> PassRate:
        tasks = tallies[model].values()
        fewest = min((task["samples"] for task in tasks), default=0)
        by_k = {
            str(k): [pass_at_k(task["samples"], task[tests], k) for task in tasks]
            for k in ks
            if k <= fewest
        }
        return PassRate(
            model=model,
            tests=tests,
            tasks=len(tasks),
            samples=sum(task["samples"] for task in tasks),
            passed=sum(task[tests] for task in tasks),
            pass_at_k={k: fmean(estimates) for k, estimates in by_k.items()},
            confidence_intervals={k: confidence_interval(each) for k, each in by_k.items()},
        )

    shown = (None, *models) if any(models) else (None,)
    return PassRates(
        overall=rate(None, _ALL),
        parts=tuple(rate(model, tests) for model in shown for tests in sets),
        strict=rate(None, _STRICT),
        lenient=lenient,
        harness_faults=harness_faults,
    )


def _passes(row: BatchRow, tests: tuple[str, ...]) -> bool:
    """A task may lack one of the tests. Those of a set come first, so they have run."""
    cases = [case for case in row.cases if case.name in tests]
    return bool(cases) and all(map(passes_officially, cases))
