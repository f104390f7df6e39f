"""Making, by a problem's own programs, the inputs and answers that it was stored without."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from hardcase import _cache
from hardcase._blob import EMPTY, FileBlob
from hardcase._errors import JudgeError
from hardcase._judging.build import build_trusted
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import both_ends
from hardcase._judging.helpers import build_helper, helper_limits
from hardcase._judging.oracle import ReferenceOracle
from hardcase._judging.results import Verdict
from hardcase._judging.validation import InputValidator
from hardcase._judging.verdict import describe_failure
from hardcase._problem.digest import Digester
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Helper
from hardcase._problem.rules import with_each_case
from hardcase._sandbox.folders import left_behind
from hardcase._version import __version__

# The latest problems by identity, so that grading many submissions hashes the inputs once.
_RECENT_KEPT = 8
_recent: dict[int, tuple[Problem, Problem]] = {}
_recent_lock = threading.Lock()


def with_test_data(
    engine: Engine, problem: Problem, on_test: Callable[[], object] = lambda: None
) -> Problem:
    """Return the problem with all its data, made once into the cache. Raises JudgeError."""
    if not problem.judging.data_pending:
        return problem
    if known := _recent.get(id(problem)):
        return known[1]
    makers = replace(problem.judging, cases=(), scoring=None, limits=None)
    inputs = [
        (c.input, c.args, c.files, problem.judging.inputs_pending.get(c.name))
        for c in problem.judging.cases
    ]
    entry = _cache.obtain(
        "test-data",
        Digester().key((__version__, makers, inputs)),
        lambda folder: _DataMaker(engine, problem, folder).make_all(on_test),
    )
    made = {
        c.name: _as_made(problem, c, entry.path / str(n))
        for n, c in enumerate(problem.judging.cases)
    }
    whole = (
        with_each_case(problem, lambda case: made[case.name])
        .with_judging(answering_solution=None, inputs_pending={})
        .with_storage(lease=(problem.storage.lease, entry))
    )
    with _recent_lock:
        if len(_recent) >= _RECENT_KEPT:
            del _recent[next(iter(_recent))]
        _recent[id(problem)] = problem, whole
    return whole


def _as_made(problem: Problem, case: Case, stem: Path) -> Case:
    if case.name in problem.judging.inputs_pending:
        case = replace(case, input=FileBlob(f"{stem}.in"))
    return (
        replace(case, answer=FileBlob(f"{stem}.ans"))
        if problem.judging.answering_solution
        else case
    )


class _DataMaker:
    def __init__(self, engine: Engine, problem: Problem, folder: Path) -> None:
        engine.hide(problem.storage.secret_paths)
        self._engine, self._problem, self._folder = engine, problem, folder
        self._limits = helper_limits(problem.judging.limits)
        sources = {
            each.generator.name: each.generator for each in problem.judging.inputs_pending.values()
        }
        self._generators = {
            name: build_helper(engine, Helper(source), problem.judging.limits, "generator")
            for name, source in sources.items()
        }
        # A generator may draw other numbers here than where it was written.
        self._validator = InputValidator(engine, problem) if sources else None
        self._oracle = None
        if problem.judging.answering_solution:
            program = build_trusted(engine, problem, problem.judging.answering_solution)
            self._oracle = ReferenceOracle(engine, problem, program)

    def make_all(self, on_test: Callable[[], object]) -> None:
        room = limit = _cache.limit_bytes()
        cases = self._problem.judging.cases
        with closing(self._engine.in_order(self._make, enumerate(cases))) as sizes:
            for size in sizes:
                if (room := room - size) < 0:
                    raise JudgeError(
                        f"the tests that {self._problem.id} generates take more than the cache's"
                        f" {limit >> 20:,} MiB; HARDCASE_CACHE_MIB sets its size"
                    )
                on_test()

    def _make(self, test: tuple[int, Case]) -> int:
        """Return the bytes that were written."""
        problem, stem = self._problem, self._folder / str(test[0])
        case = _as_made(problem, test[1], stem)
        try:
            if self._validator and case.name in problem.judging.inputs_pending:
                self._generate(case.name, Path(f"{stem}.in"))
                if fault := self._validator.fault(case):
                    raise JudgeError(fault)
            if self._oracle:
                self._oracle.answer(replace(case, answer=EMPTY)).save(f"{stem}.ans")
            if self._oracle and problem.judging.checkers and problem.judging.task.has_one_output:
                own = self._oracle.own_evaluation(case)
                if own.verdict is not Verdict.AC:
                    raise JudgeError(f"the checker does not accept its answer: {own.message}")
        except JudgeError as cause:
            raise JudgeError(f"cannot make test {case.name} of {problem.id}: {cause}") from cause
        files = (stem.with_suffix(".in"), stem.with_suffix(".ans"))
        return sum(file.stat().st_size for file in files if file.exists())

    def _generate(self, name: str, path: Path) -> None:
        wanted = self._problem.judging.inputs_pending[name]

        def collect(scratch: str) -> None:
            for written, file in left_behind(scratch):
                if written in wanted.file_names:
                    FileBlob(file).save(path)

        program = self._generators[wanted.generator.name]
        command = program.command(self._limits.memory_mib, wanted.args)
        files = {**program.beside, **wanted.files}
        if folder := re.sub(r"[^\w.-]|^[.-]", "_", wanted.folder_name)[:50]:
            files = {f"{folder}/": EMPTY} | {f"{folder}/{name}": files[name] for name in files}
            argv = ("/bin/sh", "-c", f'cd {folder} && exec "$@"', "sh", *command.argv)
            view = replace(command.view, shown=(*command.view.shown, "/bin/sh"))
            command = replace(command, argv=argv, view=view, warm=None)
        run = self._engine.sandbox.run(command, EMPTY, self._limits, files, collect)
        if not run.ok:
            reason = describe_failure(run, self._limits)
            raise JudgeError(f"`{wanted.command}`: {reason}\n{both_ends(run.stderr)}".strip())
        if not wanted.file_names:
            run.stdout.save(path)
        elif not path.exists():
            raise JudgeError(f"`{wanted.command}` wrote no file {wanted.file_names[0]}")
