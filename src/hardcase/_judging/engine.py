"""The sandbox, the toolchains and the threads that every workflow runs programs with."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Self

from hardcase._blob import Blob
from hardcase._errors import UsageError
from hardcase._judging import parallel
from hardcase._judging.cores import default_jobs
from hardcase._judging.machine_speed import MachineSpeed
from hardcase._judging.parallel import Item, Outcome
from hardcase._problem.model import Limits
from hardcase._problem.programs import Source
from hardcase._programs import build
from hardcase._programs.languages import Language, language_of
from hardcase._programs.program import Program
from hardcase._programs.toolchain import Toolchain, stack_ceiling_mib
from hardcase._programs.toolchains import Toolchains
from hardcase._sandbox.facts import Files, Run, RunLimits
from hardcase._sandbox.sandbox import Collect, Sandbox

_DEFAULT_LIMITS = Limits()
_USUAL_MEMORY_MIB = _DEFAULT_LIMITS.memory_mib


class Engine:
    """Builds and runs programs for any number of threads, at most `jobs` of them at once."""

    def __init__(self, jobs: int | None = None, sandbox: str = "auto") -> None:
        if jobs is not None and jobs < 1:
            raise UsageError(f"jobs must be at least 1, not {jobs}")
        self.jobs = jobs or default_jobs()
        self.sandbox = Sandbox(sandbox, self.jobs)
        self.isolation = self.sandbox.isolation
        self.toolchains = Toolchains(self.sandbox)
        self.machine_speed = MachineSpeed()
        self.warnings: tuple[str, ...] = ()
        if self.isolation == "none":
            reason = "it is switched off" if sandbox == "off" else "see `judge doctor`"
            self.warnings = (f"no sandbox ({reason}): programs can do whatever you can",)
        if sys.platform == "linux" and (stack_mib := stack_ceiling_mib()) < _USUAL_MEMORY_MIB:
            self.warnings += (
                f"`ulimit -s` or the machine's memory holds every stack to {stack_mib} MiB,"
                " so deep recursion may crash",
            )
        self._helpers: dict[int, tuple[Source, Program]] = {}
        self._helpers_lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.sandbox.close()

    def hide(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        """Keep these from every later run, even where they lie inside a toolchain's folder."""
        self.sandbox.pool.hide(paths)

    def toolchain(self, language: Language) -> Toolchain:
        return self.toolchains.get(language)

    def fingerprint(self, language_id: str) -> str:
        return self.toolchain(language_of(Source(language_id, {}, language_id))).fingerprint

    def build(
        self, source: Source, limits: Limits = _DEFAULT_LIMITS, *, debug: bool = False
    ) -> Program:
        """An interpreted program is not looked at until `check_syntax`."""
        toolchain = self.toolchains.get(language_of(source), source.environment)
        return build.build(self.sandbox, toolchain, source, limits, debug=debug)

    def build_for_a_jury(self, source: Source, limits: Limits = _DEFAULT_LIMITS) -> Program:
        toolchain = self.toolchains.get(language_of(source), source.environment)
        return build.build_for_a_jury(self.sandbox, toolchain, source, limits)

    def check_syntax(self, program: Program, limits: Limits = _DEFAULT_LIMITS) -> None:
        build.check_syntax(self.sandbox, program, limits)

    def build_helper(self, source: Source, limits: Limits = _DEFAULT_LIMITS) -> Program:
        """For a problem's own programs, which may bring scripts and serve many submissions."""
        if known := self._helpers.get(id(source)):
            return known[1]
        from hardcase._programs import scripted

        if scripted.has_scripts(source):
            program = scripted.build_scripted(self.sandbox, self.toolchains, source, limits)
        else:
            program = self.build_for_a_jury(source, limits)
        with self._helpers_lock:
            if len(self._helpers) >= 64:
                del self._helpers[next(iter(self._helpers))]
            self._helpers[id(source)] = source, program
        return program

    def run(
        self,
        program: Program,
        stdin: Blob,
        limits: RunLimits,
        args: Sequence[str] = (),
        files: Files | None = None,
        collect: Collect | None = None,
    ) -> Run:
        if program.beside:
            files = {**program.beside, **(files or {})}
        command = program.command(limits.memory_mib, args)
        return self.sandbox.run(command, stdin, limits, files, collect)

    def in_order(
        self, work: Callable[[Item], Outcome], items: Iterable[Item]
    ) -> Generator[Outcome, None, None]:
        return parallel.in_order(work, items, self.jobs)
