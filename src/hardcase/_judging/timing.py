"""One reference's runs: each test is run under a generous limit, and read against a lower one."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec.structs import replace

from hardcase._blob import Blob, FileBlob
from hardcase._judging.case import CaseJudge
from hardcase._judging.results import AppliedLimits, CaseResult, Timing, Verdict
from hardcase._problem.model import Case, Problem

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine
    from hardcase._programs.program import Program

_MOST_TESTS_REPEATED = 4


class TimedRuns:
    """The runs of one program so far. A test runs once, unless its time is to be confirmed."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        program: Program,
        limits: AppliedLimits,
        *,
        output_limit_as_timeout: bool = False,
    ) -> None:
        self._engine = engine
        self._output_limit_as_timeout = output_limit_as_timeout
        self.over_output_limit: set[str] = set()  # tests whose OLE was read as TLE
        self._judge = CaseJudge(engine, problem, program, limits, evidence="none")
        self._cap_s = limits.time_s
        # Groups often share tests through links. Equal tests share their runs.
        first: dict[object, Case] = {}
        self._first_equal = {
            case.name: first.setdefault(_sameness_key(case), case) for case in problem.judging.cases
        }
        self._runs: dict[str, list[CaseResult]] = {}

    def is_complete(self) -> bool:
        return all(each.name in self._runs for each in self._first_equal.values())

    def runs(self, case: Case) -> list[CaseResult]:
        return self._runs.get(self._first_equal[case.name].name, [])

    def result(self, case: Case, limit_s: float) -> CaseResult:
        """Return the result of a test that has run, as it would have been under `limit_s`."""
        runs = self.runs(case)
        typical = _median(runs)
        # A timeout is a matter of degree, which the median settles. Any other failure counts.
        failed = (run for run in runs if run.verdict not in (Verdict.AC, Verdict.TLE))
        result = typical if typical.verdict is not Verdict.AC else next(failed, typical)
        if typical.cpu_s > limit_s and result.verdict not in (Verdict.TLE, Verdict.JE):
            result = replace(
                typical, verdict=Verdict.TLE, message="", score=None, score_fraction=None
            )
        return replace(result, name=case.name)

    def results(self, cases: Sequence[Case], limit_s: float) -> Generator[CaseResult, None, None]:
        """Yield the tests' results in order, running those that have not run."""
        distinct = [self._first_equal[case.name] for case in cases if not self.runs(case)]
        fresh = list({each.name: each for each in distinct}.values())
        with closing(self._engine.in_order(self._run, fresh)) as running:
            for case in cases:
                while not self.runs(case):
                    result = next(running)
                    self._runs.setdefault(result.name, [result])
                yield self.result(case, limit_s)

    def needs_s(self, case: Case) -> float:
        """Return how long a test takes: infinity if it was cut off, 0 if it has not run."""
        runs = self.runs(case)
        return _needs_s(_median(runs)) if runs else 0.0

    def slowest(self, cases: Iterable[Case], runs: int) -> Timing | None:
        """Run what looks like the slowest test `runs` times, until one still looks so."""
        ran = [case for case in cases if self.runs(case)]
        repeated: list[Case] = []
        while ran and len(repeated) < _MOST_TESTS_REPEATED:
            case = max(ran, key=self.needs_s)
            if any(self.runs(case) is self.runs(other) for other in repeated):
                break
            self.repeat(case, runs)
            repeated.append(case)
        if not repeated:
            return None
        case = max(repeated, key=self.needs_s)
        return Timing(
            case=case.name,
            cpu_s=_median(self.runs(case)).cpu_s,
            runs_s=tuple(run.cpu_s for run in self.runs(case)),
            cut_off=self.needs_s(case) == math.inf,
        )

    def repeat(self, case: Case, runs: int) -> None:
        done = self.runs(case)
        if done[0].verdict is Verdict.TLE:
            if done[0].cpu_s < self._cap_s:
                return  # it waits, and would wait again
            # These runs are the slow ones, and a majority of them settles the median.
            self._extend(case, runs // 2 + 1)
            if all(run.verdict is Verdict.TLE for run in done):
                return
        self._extend(case, runs)

    def _extend(self, case: Case, runs: int) -> None:
        done = self.runs(case)
        done += list(self._engine.in_order(self._run, [case] * (runs - len(done))))

    def _run(self, case: Case) -> CaseResult:
        result = self._judge.judge(case)
        if result.verdict is Verdict.OLE and self._output_limit_as_timeout:
            self.over_output_limit.add(case.name)
            return replace(result, verdict=Verdict.TLE)
        return result


def _needs_s(run: CaseResult) -> float:
    return math.inf if run.verdict is Verdict.TLE else run.cpu_s


def _median(runs: list[CaseResult]) -> CaseResult:
    return sorted(runs, key=_needs_s)[len(runs) // 2]


def _sameness_key(case: Case) -> object:
    if case.files:
        return case.name
    return _origin(case.input), _origin(case.answer), case.args, case.checker_args, case.comparison


def _origin(blob: Blob) -> object:
    return blob.path if isinstance(blob, FileBlob) else blob
