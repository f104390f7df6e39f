"""A solution that reads standard input and writes standard output."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from hardcase._blob import Blob, MemoryBlob
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript
from hardcase._judging.parallel import Outcome
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution, TaskRunner, failed_run
from hardcase._problem.model import Case
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._sandbox.run_queue import run_queue

_MOST_INPUT_BYTES, _MOST_ANSWER_BYTES = 1 << 16, 1024  # for a test to be queued


class StandardStreamsRunner(TaskRunner):
    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        program = program.with_test_files(case.files)
        run = self.engine.run(program, case.input, limits, case.args, case.files)
        if transcript:
            transcript.exchange(case.input, run.stdout)
        files = self.checker_files(program, feedback_files)
        done = Execution(case, run, run.stdout, failed_run(program, run, limits), files)
        if self.problem.judging.allows_prompts:
            from hardcase._judging.prompts.reruns import under_prompt_rule

            return under_prompt_rule(self.engine, program, done, limits)
        return done

    def evaluate(self, execution: Execution) -> Evaluation:
        evaluation = super().evaluate(execution)
        if self.problem.judging.allows_prompts and evaluation.verdict is Verdict.WA:
            from hardcase._judging.prompts.reruns import PromptedExecution

            if isinstance(execution, PromptedExecution):
                return execution.judged_again(
                    evaluation, partial(self.check_output, execution.case)
                )
        return evaluation

    def run_brief(
        self,
        program: Program,
        cases: Sequence[Case],
        limits: RunLimits,
        on_execution: Callable[[Execution], Outcome],
    ) -> list[Outcome]:
        if self.problem.judging.checkers or self.problem.judging.allows_prompts or program.beside:
            return []

        queued: list[Case] = []  # with their answers in memory, so that none is read twice

        def tests() -> Iterator[tuple[Blob, bytes]]:
            for case in cases:
                answer = _if_small(case.answer, _MOST_ANSWER_BYTES)
                if case.args or case.files or answer is None or b"\0" in answer:
                    return
                if (given := _if_small(case.input, _MOST_INPUT_BYTES)) is None:
                    return
                queued.append(replace(case, answer=MemoryBlob(answer)))
                yield MemoryBlob(given), answer

        def on_run(index: int, run: Run) -> Outcome:
            failed = failed_run(program, run, limits)
            return on_execution(Execution(queued[index], run, run.stdout, failed))

        command = program.command(limits.memory_mib)
        return run_queue(self.engine.sandbox, command, limits, tests, on_run)


def _if_small(blob: Blob, most_bytes: int) -> bytes | None:
    content = blob.read(most_bytes + 1)
    return content if len(content) <= most_bytes else None
