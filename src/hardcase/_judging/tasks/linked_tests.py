"""Running a test's code in one sandbox and the submission in another, joined by a link.

The reference goes first, once for each test. Its run shows where the test expects objects rather
than data, what the test costs, and whether it can cross the link at all. Where no reference shows
that, the test's own code decides (`link_limits.py`).
"""

from __future__ import annotations

import ast
import functools
import json
import re
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, FileBlob, MemoryBlob
from hardcase._cache import content_key
from hardcase._errors import UsageError
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import NO_RUN, TaskRunner, failed_run
from hardcase._judging.tasks.link_limits import why_in_doubt, why_never_carried, why_not_python
from hardcase._judging.tasks.python_calls import with_input_hint
from hardcase._judging.verdict import describe_failure
from hardcase._problem.function_tasks import Assertions
from hardcase._problem.model import Case
from hardcase._problem.programs import Helper, Source
from hardcase._programs import driver
from hardcase._programs.program import BuildError, Program
from hardcase._sandbox.conversation import Participant, converse
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._text import decode, visible

_TESTER, _SERVER, _REPORT = "run_assertions.py", "serve_objects.py", ".report"
# What the link costs the submission's process, at most, for each message, byte and item.
_MESSAGE_S, _BYTE_S, _ITEM_S = 45e-6, 30e-9, 0.15e-6
# With no reference to measure: the time that is not counted for the link, besides that of the
# test's own calls, and the test's own time.
_MOST_UNCOUNTED_S, _LEAST_TEST_S = 5.0, 10.0
_REFERENCE_FACTOR = 4  # so many times what the reference needed is allowed for both
_TEST_EXTRA_MIB = 256
_KEPT_TRIALS = 256
_APART = "it cannot be run apart from the submission"
_REFUSAL = "object of the test's"  # in the errors of `drivers/lending.py`


class _Report(Struct):
    """What `drivers/tally.py` wrote."""

    verdict: Verdict | None = None
    message: str = ""
    gone: bool = False  # the submission's process ended
    is_a_check: bool = False  # what failed is an assertion, or the submission's own code
    reached: bool = False
    checks: int = 1
    checks_passed: int = 0
    messages: int = 0
    bytes: int = 0
    work: int = 0
    calls: int = 0
    most_bytes: int = 0
    object_sources: list[str] = []

    @property
    def link_s(self) -> float:
        return self.messages * _MESSAGE_S + self.bytes * _BYTE_S + self.work * _ITEM_S

    @property
    def calls_s(self) -> float:
        """The most that the test's own calls can account for."""
        return min(self.calls * (_MESSAGE_S + self.most_bytes * _BYTE_S), self.link_s)


class _ReferenceTrial(Struct, frozen=True):
    """What a test's run with the reference has shown."""

    object_sources: list[str] | None = None  # None: there is no reference that passes
    uncounted_s: float = _MOST_UNCOUNTED_S
    test_s: float = _LEAST_TEST_S
    test_mib: int | None = None
    fault: str = ""  # why no submission can be judged on the test


_trials: dict[str, _ReferenceTrial] = {}
_trial_locks: dict[str, threading.Lock] = {}


class LinkedTests:
    def __init__(self, runner: TaskRunner, task: Assertions) -> None:
        self._runner, self._task = runner, task
        self._engine, self._limits = runner.engine, runner.problem.judging.limits
        self._files = {name: MemoryBlob(each) for name, each in task.test_files.items()}

    def run(
        self, program: Program, case: Case, limits: RunLimits, *, may_refuse: bool
    ) -> tuple[Run, Evaluation]:
        if fault := why_not_python(own_code := decode(case.input.read())):
            return NO_RUN, Evaluation(Verdict.JE, fault)
        code = f"{self._task.helper_code}\n{own_code}"
        never = why_never_carried(code)
        trial = _ReferenceTrial(fault=f"{_APART}: {never}") if never else self._trial(case)
        is_vouched = trial.object_sources is not None
        if not (is_vouched or trial.fault) and (doubt := why_in_doubt(code, self._own_modules())):
            cure = "Only a reference that passes it can show that it runs apart from the submission"
            trial = _ReferenceTrial(fault=f"{doubt}. {cure}")
        if trial.fault and may_refuse:
            return NO_RUN, Evaluation(Verdict.JE, trial.fault)
        run, evaluation, _, report = self._judge(program, case, limits, trial)
        if report.verdict is Verdict.JE and is_vouched:  # so it is this submission's doing
            evaluation = replace(evaluation, verdict=Verdict.RTE)
        return run, evaluation

    def _own_modules(self) -> tuple[str, ...]:
        files = (*self._task.test_files, *self._task.shared_files)
        return ("solution", "submission", *(PurePosixPath(each).stem for each in files))

    def _trial(self, case: Case) -> _ReferenceTrial:
        try:
            reference = self._task.reference and self._runner.build(self._task.reference)
        except (BuildError, UsageError):  # `check` reports that
            reference = None
        if not reference:
            return _ReferenceTrial()
        files = (f"{name} {blob.sha256()}" for name, blob in {**case.files, **self._files}.items())
        key = content_key(reference.key, self._settings(case, None, False, False).read(), *files)
        with _trial_locks.setdefault(key, threading.Lock()):
            if (trial := _trials.get(key)) is None:
                if len(_trials) >= _KEPT_TRIALS:
                    _trials.clear()
                trial = _trials[key] = self._try_reference(reference, case)
        _trial_locks.pop(key, None)
        return trial

    def _try_reference(self, reference: Program, case: Case) -> _ReferenceTrial:
        most_s = min(
            max(10 * (self._limits.time_s or 1), _LEAST_TEST_S), self._limits.helper_time_s
        )
        most_mib = max(self._limits.memory_mib, self._limits.helper_memory_mib)
        limits = RunLimits(most_s, most_mib, self._limits.output_mib << 20)
        allowed = _ReferenceTrial(
            uncounted_s=self._limits.helper_time_s, test_s=self._limits.helper_time_s
        )
        for _ in range(2):  # what this finds holds for every submission, so chance must not decide
            _, linked, tester, report = self._judge(reference, case, limits, allowed, records=True)
            if linked.verdict is Verdict.AC:
                return _ReferenceTrial(
                    report.object_sources,
                    _REFERENCE_FACTOR * report.link_s + 0.1,
                    _REFERENCE_FACTOR * tester.cpu_s + 1,
                    _REFERENCE_FACTOR * (tester.memory_kib >> 10),
                )
        if linked.verdict is Verdict.JE:
            return _ReferenceTrial(fault=linked.message)
        plain = self._in_one_process(reference, case, limits)
        if plain.verdict is Verdict.AC:
            return _ReferenceTrial(
                fault=f"{_APART}: the reference passes it only in one process ({linked.message})"
            )
        if _REFUSAL in linked.message:  # so right programs would be refused the same
            return _ReferenceTrial(fault=f"{_APART}: with the reference, {linked.message}")
        if plain.verdict and not plain.is_a_check:
            return _ReferenceTrial(
                fault=f"it fails with the reference too: {visible(plain.message)}"
            )
        return _ReferenceTrial()  # the reference is wrong, which `check` reports

    def _in_one_process(self, reference: Program, case: Case, limits: RunLimits) -> _Report:
        source = self._task.reference
        assert source
        with_packages = replace(source, environment=self._environment(reference, case))
        program = driver.started_by(self._runner.build(with_packages), _TESTER, self._task.python)
        reports, files = (
            [_Report()],
            {**case.files, **self._files, ".test": self._settings(case, None, False, False)},
        )
        self._engine.run(program, EMPTY, limits, (), files, lambda at: reports.append(_report(at)))
        return reports[-1]

    def _judge(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        trial: _ReferenceTrial,
        records: bool = False,
    ) -> tuple[Run, Evaluation, Run, _Report]:
        """Also return the test's own run and its report."""
        served = driver.started_by(program, _SERVER, self._task.python).with_test_files(case.files)
        blank = self._engine.build_helper(_blank(self._environment(program, case)).source)
        tester = driver.driver_alone(blank, _TESTER)
        runs_all = self._runner.runs_all_checks and not records
        settings = self._settings(
            case, trial.object_sources, records, runs_all, _source_of(program)
        )
        # The test's limits stop it on a value such as range(10**9), which costs nothing to return.
        test_mib = trial.test_mib or self._limits.helper_memory_mib - _TEST_EXTRA_MIB
        test_limits = RunLimits(
            trial.test_s + limits.cpu_s,
            max(test_mib, limits.memory_mib) + _TEST_EXTRA_MIB,
            self._limits.helper_output_mib << 20,
            extra_wall_s=5 * (limits.wall_s + 2 * trial.uncounted_s),
            may_hang_up=True,
        )

        def attempt(allowed: RunLimits, test_limits: RunLimits) -> tuple[Run, Run, _Report]:
            reports: list[_Report] = []
            solution = served.command(allowed.memory_mib, case.args)
            runs = converse(
                self._engine.sandbox,
                Participant(solution, allowed, {**served.beside, **case.files}),
                Participant(
                    tester.command(test_limits.memory_mib),
                    test_limits,
                    {**case.files, **self._files, ".test": settings},
                ),
                settles=lambda _: True,
                collect=lambda scratch: reports.append(_report(scratch)),
            )
            return *runs, reports[-1]

        def uncounted(report: _Report) -> float:
            calls_s = report.calls_s if trial.object_sources is None else 0
            return min(report.link_s, trial.uncounted_s + min(calls_s, self._limits.helper_time_s))

        run, theirs, report = self._engine.sandbox.admit(lambda: attempt(limits, test_limits))
        was_slowed = (run.stopped == "cpu" and uncounted(report) > 0.05 * limits.cpu_s) or (
            run.stopped == "idle" and theirs.cpu_s > 0.25 * run.wall_s
        )
        if (was_slowed or run.stopped == "wall") and (report.gone or report.verdict is Verdict.AC):
            # How many calls are still to come is only known from a reference.
            is_open = trial.object_sources is None and report.calls_s > run.cpu_s / 2
            more_s = self._limits.helper_time_s if is_open else 0
            test_limits = replace(test_limits, cpu_s=test_limits.cpu_s + more_s)
            longer = replace(
                limits,
                cpu_s=limits.cpu_s + trial.uncounted_s + more_s,
                extra_wall_s=test_limits.wall_s,
                overrun_factor=1.0 if is_open else limits.overrun_factor,
            )
            alone = run.stopped == "wall" and run.cpu_s + theirs.cpu_s < run.wall_s / 2
            run, theirs, report = self._engine.sandbox.admit(
                lambda: attempt(longer, test_limits), alone=alone
            )
        uncounted_s = uncounted(report)
        if not (
            run.stopped == "cpu" and run.signal
        ):  # else it is not known how much more it needed
            run = replace(run, cpu_s=round(max(run.cpu_s - uncounted_s, 0.0), 6))
        if run.cpu_s > limits.cpu_s and run.stopped in (None, "cancelled"):
            run = replace(run, stopped="cpu")
        found = _evaluation(program, run, limits, theirs, test_limits, report)
        checks = max(report.checks, 1)
        passed = checks if found.verdict is Verdict.AC else min(report.checks_passed, checks - 1)
        return run, replace(found, checks=checks, checks_passed=passed), theirs, report

    def _environment(self, program: Program, case: Case) -> str | None:
        """Where the test's process finds its packages, and NumPy if the submission has it."""
        test = f"{self._task.setup}\n{self._task.helper_code}\n{decode(case.input.read())}"
        has_fixtures = "def test" in test and "unittest" not in test
        files = (blob.read() for blob in program.bundle.files.values() if isinstance(blob, Blob))
        wanted = "\nimport pytest" * (has_fixtures or "pytest." in test)
        wanted += "\nimport numpy" * (
            any(b"numpy" in x for x in files) and bool(find_spec("numpy"))
        )
        return driver.environment_for(test + wanted)

    def _settings(
        self,
        case: Case,
        object_sources: list[str] | None,
        records: bool,
        runs_all: bool,
        source: str = "",
    ) -> Blob:
        task = self._task
        files = task.reference.files if task.reference else {}
        defines, imports = _top_level_names(b"\n".join(files.values()))
        modules = (self._runner.problem.id, "main", *(PurePosixPath(name).stem for name in files))
        settings = {
            "test": decode(case.input.read()),
            "source": source,
            "setup": task.setup,
            "files": [*task.test_files, *task.shared_files],
            "private_files": list(task.test_files),
            "helper_words": sorted(set(re.findall(r"\w+", task.helper_code))),
            "names": task.names,
            "modules": [name.replace("-", "_") for name in modules],
            "reference_defines": defines,
            "reference_imports": imports,
            "object_sources": object_sources,
            "records": records,
            "runs_all": runs_all,
        }
        return MemoryBlob(json.dumps(settings).encode())


def _evaluation(
    program: Program,
    run: Run,
    limits: RunLimits,
    theirs: Run,
    its_limits: RunLimits,
    report: _Report,
) -> Evaluation:
    """The test's own account is the fuller one, unless a limit or a signal ended a process."""
    message = visible(with_input_hint(report.message))
    if report.verdict not in (None, Verdict.AC) and not report.gone:
        return Evaluation(report.verdict or Verdict.JE, message)
    is_waiting = run.stopped == "cancelled" or (report.verdict is None and run.stopped == "idle")
    if (
        not is_waiting
        and (run.stopped or run.signal)
        and (failed := failed_run(program, run, limits))
    ):
        during = message.partition(" during ")[2]
        return replace(failed, message=f"{during}: {failed.message}" if during else failed.message)
    if report.verdict:
        return Evaluation(report.verdict, message)
    cause = describe_failure(theirs, its_limits)
    if not report.reached or theirs.stopped == "wall":
        return Evaluation(Verdict.JE, f"the test itself fails: {cause}")
    verdicts = {
        "cpu": Verdict.TLE,
        "idle": Verdict.TLE,
        "memory": Verdict.MLE,
        "output": Verdict.OLE,
    }
    verdict = verdicts.get(theirs.stopped or "", Verdict.RTE)
    return Evaluation(verdict, f"on what the submission gave it, the test {cause}")


def _source_of(program: Program) -> str:
    blob = program.bundle.files.get(program.entry)
    return decode(blob.read()) if isinstance(blob, Blob) else ""


def _report(scratch: str) -> _Report:
    facts: dict[str, Any] = {}
    with suppress(OSError, ValueError):  # it may have been ended before or within a line
        for line in FileBlob(f"{scratch}/{_REPORT}").read().splitlines():
            facts |= json.loads(line)
    return convert(facts, _Report)


@functools.lru_cache(maxsize=8)
def _top_level_names(code: bytes) -> tuple[list[str], list[tuple[str, str]]]:
    """What a program defines, and what it imports, each with the statement that does so."""
    defines, imports = [], []
    with suppress(SyntaxError, ValueError):  # a completion is no program
        for node in ast.parse(code).body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                defines.append(node.name)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                names = (each.asname or each.name.partition(".")[0] for each in node.names)
                imports += [(name, ast.unparse(node)) for name in names]
    return defines, [each for each in imports if each[0] not in defines]


@functools.cache
def _blank(environment: str | None) -> Helper:
    return Helper(Source("of the tests", {"main.py": b""}, "python", environment=environment))
