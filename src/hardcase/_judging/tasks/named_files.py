"""A solution that reads and writes files of given names in its working folder."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, FileBlob, MemoryBlob, SpooledBlob
from hardcase._cache import cache_root
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._problem.model import Case, Problem
from hardcase._problem.tasks import NamedFiles
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._sandbox.folders import left_behind
from hardcase._text import visible

_IN_MEMORY_BYTES = 1 << 20


class NamedFilesRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: NamedFiles) -> None:
        super().__init__(engine, problem, task)
        self._task = task

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        input_name, output_name = self._task.input_name, self._task.output_name
        files = {**case.files, **({input_name: case.input} if input_name else {})}
        stdin = EMPTY if input_name else case.input
        run, output, others = run_with_files(
            self.engine, program, replace(case, input=stdin, files=files), limits, output_name
        )
        settled = failed_run(program, run, replace(limits, count_files=bool(output_name)))
        if output_name and output is None and not settled:
            others = [*map(visible, others[:1]), *["to standard output"] * bool(run.stdout.read(1))]
            instead = f"; it wrote {' and '.join(others)}" if others else ""
            settled = Evaluation(Verdict.WA, f"wrote no file {output_name}{instead}")
        if transcript:
            transcript.exchange(case.input, output or run.stdout)
        printed = run.stdout if output else EMPTY
        return Execution(case, run, output or run.stdout, settled, feedback_files, printed)


def run_with_files(
    engine: Engine, program: Program, case: Case, limits: RunLimits, output_name: str | None
) -> tuple[Run, Blob | None, list[str]]:
    """Return the run, its output file if it wrote that, and the names of its other new files."""
    sizes: dict[str, int] = {}
    outputs: list[Blob] = []

    def collect(scratch: str) -> None:
        for name, path in left_behind(scratch):
            sizes[name] = os.path.getsize(path)
            if name == output_name and sizes[name] <= limits.output_bytes:
                outputs.append(_copy_of(path))

    limits = replace(limits, read_only=False, count_files=True) if output_name else limits
    program = program.with_test_files(case.files)
    run = engine.run(program, case.input, limits, case.args, case.files, collect)
    if sizes.pop(output_name or "", 0) > limits.output_bytes and run.stopped != "memory":
        run = replace(run, stopped="output")
    return run, outputs[-1] if outputs else None, [name for name in sizes if name not in case.files]


def _copy_of(path: str) -> Blob:
    """The working folder is emptied for the next run."""
    if os.path.getsize(path) <= _IN_MEMORY_BYTES:
        return MemoryBlob(FileBlob(path).read())
    copy = tempfile.TemporaryFile(dir=cache_root())  # noqa: SIM115 (the blob closes it)
    copy.writelines(FileBlob(path).chunks())
    copy.flush()
    return SpooledBlob(copy)
