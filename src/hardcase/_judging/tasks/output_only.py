"""A submission that is an output file for each test."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, MemoryBlob, tidied
from hardcase._errors import UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import NO_RUN, Execution, TaskRunner
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._problem.tasks import OutputOnly
from hardcase._programs.languages import language_of
from hardcase._programs.outputs import OUTPUTS
from hardcase._programs.program import BuildError, Program
from hardcase._sandbox.facts import Bundle, RunLimits
from hardcase._text import visible


class OutputOnlyRunner(TaskRunner):
    def __init__(self, engine: Engine, problem: Problem, task: OutputOnly) -> None:
        super().__init__(engine, problem, task)
        self._for_programs = self.runner_of(task.each)

    def build(self, source: Source, *, debug: bool = False, jury: bool = False) -> Program:
        if language_of(source).id != OUTPUTS:
            return self._for_programs.build(source, debug=debug, jury=jury)
        by_test: dict[str, str] = {}
        unused = []
        for file in sorted(source.files):
            if (test := self._test_of(file, lone=len(source.files) == 1)) is None:
                unused.append(visible(f"{file} is not named after one test, and is not used"))
            elif by_test.setdefault(test, file) != file:
                raise BuildError(visible(f"{by_test[test]} and {file} both answer test {test}"))
        if not by_test:
            raise BuildError("no file is named after a test", "\n".join(unused))
        outputs = {
            test: MemoryBlob(b"".join(tidied([source.files[file]])))
            for test, file in by_test.items()
        }
        program = self.engine.build(Source(source.name, {"main": b"\n"}, OUTPUTS))
        return replace(program, bundle=Bundle("", outputs), compiler_output="\n".join(unused))

    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        if program.language.id != OUTPUTS:
            return self._for_programs.run(program, case, limits, transcript, feedback_files)
        if isinstance(output := program.bundle.files.get(case.name), Blob):
            return Execution(case, NO_RUN, output)
        if not any(each.name == case.name for each in self.problem.judging.cases):
            raise UsageError(f"{program.name} holds outputs, so it cannot answer a new input")
        return Execution(case, NO_RUN, EMPTY, Evaluation(Verdict.WA, "no output was handed in"))

    def _test_of(self, file: str, *, lone: bool) -> str | None:
        """The one test that has the file's path, or else its name, or else its number."""
        names, stem = (
            [case.name for case in self.problem.judging.cases],
            posixpath.splitext(file)[0],
        )
        if lone and len(names) == 1:
            return names[0]
        if re.match(r"input|.*\.in$", posixpath.basename(file)):
            return None
        for key in (str, posixpath.basename, _number):
            if key(stem) and len(found := [n for n in names if key(n) == key(stem)]) == 1:
                return found[0]
        return None


def _number(name: str) -> str:
    numbers = re.findall(r"[0-9]+", posixpath.basename(name))
    return numbers[0].lstrip("0") or "0" if len(numbers) == 1 else ""
