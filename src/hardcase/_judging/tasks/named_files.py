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
from hardcase._problem.model import Case, NamedFiles, Problem
from hardcase._programs.program import Program
from hardcase._sandbox.facts import RunLimits
from hardcase._sandbox.folders import left_behind
from hardcase._text import visible

_IN_MEMORY_BYTES = 1 << 20


class NamedFilesRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: NamedFiles) -> None:
        super().__init__(engine, problem)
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
        sizes: dict[str, int] = {}
        outputs: list[Blob] = []

        def collect(scratch: str) -> None:
            for name, path in left_behind(scratch):
                sizes[name] = os.path.getsize(path)
                if name == output_name and sizes[name] <= limits.output_bytes:
                    outputs.append(_copy_of(path))

        program = program.with_test_files(case.files)
        stdin = EMPTY if input_name else case.input
        limits = replace(limits, read_only=False, count_files=True) if output_name else limits
        run = self.engine.run(program, stdin, limits, case.args, files, collect)
        if sizes.get(output_name or "", 0) > limits.output_bytes and run.stopped != "memory":
            run = replace(run, stopped="output")
        settled = failed_run(program, run, limits)
        if output_name and not outputs and not settled:
            others = [visible(name) for name in sizes if name not in files][:1]
            others += ["to standard output"] if run.stdout.read(1) else []
            instead = f"; it wrote {' and '.join(others)}" if others else ""
            settled = Evaluation(Verdict.WA, f"wrote no file {output_name}{instead}")
        output = outputs[-1] if outputs else run.stdout
        if transcript:
            transcript.exchange(case.input, output)
        return Execution(case, run, output, settled, feedback_files)


def _copy_of(path: str) -> Blob:
    """The working folder is emptied for the next run."""
    if os.path.getsize(path) <= _IN_MEMORY_BYTES:
        return MemoryBlob(FileBlob(path).read())
    copy = tempfile.TemporaryFile(dir=cache_root())  # noqa: SIM115 (the blob closes it)
    copy.writelines(FileBlob(path).chunks())
    copy.flush()
    return SpooledBlob(copy)
