"""Judging one program on one test: the only way from a run to a test's result."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import Literal

from msgspec import Struct

from hardcase._blob import Blob
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import ACCEPTED, Evaluation
from hardcase._judging.evidence import Transcript, abridged, both_ends
from hardcase._judging.near_limit import OVERRUN_FACTOR, settle
from hardcase._judging.parallel import in_order, stays_in_thread
from hardcase._judging.results import AppliedLimits, CaseResult, Evidence, Verdict
from hardcase._judging.tasks import runner_for
from hardcase._judging.tasks.base import Execution
from hardcase._judging.verdict import thread_failure
from hardcase._problem.model import Case, Problem
from hardcase._programs.program import Program
from hardcase._sandbox.facts import RunLimits

# "public" is for failures and all public tests, with the answer, spelt for the program's author.
# "whole" is for all, with as much of the output as a page can show.
EvidenceFor = Literal["failures", "public", "all", "whole", "none"]

_FEWEST_QUEUED, _MOST_QUEUED = 4, 64
_QUICK_S = 0.02


class Attempt(Struct, frozen=True):
    """A test's result together with the run behind it, for those who need the whole output."""

    execution: Execution
    result: CaseResult

    @property
    def case(self) -> Case:
        return self.execution.case

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict

    @property
    def loses_points(self) -> bool:
        fraction = self.result.score_fraction
        return self.verdict is not Verdict.AC or (fraction is not None and fraction < 1)


class CaseJudge:
    """Judges one program on any tests, from any thread.

    With `settles`, a run near a limit is repeated, which a grade needs and a search does not.
    Raises JudgeError when it is made, if a checker or an interactor does not compile.
    """

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        program: Program,
        limits: AppliedLimits,
        *,
        evidence: EvidenceFor = "failures",
        transcript: bool = False,
        settles: bool = False,
        run_all: bool = False,
    ) -> None:
        self._runner = runner_for(engine, problem)
        self._runner.runs_all_checks = run_all
        self._runner.prepare()
        self.program = program
        self._engine, self._settles = engine, settles
        self._evidence, self._wants_transcript = evidence, transcript
        self._limits = RunLimits(
            limits.time_s,
            limits.memory_mib,
            limits.output_mib << 20,
            problem.judging.limits.output_counts_stderr,
            read_only=not problem.judging.limits.file_writing,
            count_files=problem.judging.limits.output_counts_stderr
            and problem.judging.limits.file_writing,
            overrun_factor=OVERRUN_FACTOR if settles else 1.0,
        )

    def judge(self, case: Case) -> CaseResult:
        return self.attempt(case).result

    def attempt(self, case: Case, *, check: bool = True) -> Attempt:
        """Without `check`, the test needs no answer: a run that ends well is accepted."""
        return self._settled(self._attempt_once(case, check), check)

    def _settled(self, first: Attempt, check: bool = True) -> Attempt:
        if not self._settles:
            return first
        again = partial(self._attempt_once, first.case, check)
        return settle(self._engine, self._limits, first, again, lambda each: each.execution.run)

    def _attempt_once(self, case: Case, check: bool) -> Attempt:
        transcript = Transcript() if self._wants_transcript else None
        execution = self._runner.run(self.program, case, self._limits, transcript)
        evaluation = self._evaluate(execution) if check else execution.settled or ACCEPTED
        return Attempt(execution, self._result(execution, evaluation, transcript))

    def results(
        self, cases: Sequence[Case], jobs: int, result_of: Callable[[Attempt], CaseResult]
    ) -> Generator[CaseResult, None, None]:
        """As `attempt` on each, in order. While tests pass quickly, each job queues several."""
        jobs = 1 if stays_in_thread(min(jobs, len(cases))) else jobs
        # Tests in a row that passed quickly, which is how many to queue next. It goes below zero
        # when a queue ends early, so that more must pass singly before the next one.
        quick_passes = _FEWEST_QUEUED if jobs == 1 else 0
        cut_short = 0  # queues that ended before their last test

        def batches() -> Iterator[Sequence[Case]]:
            done = 0
            while done < len(cases):
                count = min(quick_passes, _MOST_QUEUED, -(-(len(cases) - done) // jobs))
                if quick_passes < _FEWEST_QUEUED or self._wants_transcript:
                    count = 1
                yield cases[done : done + count]
                done += count

        def alone(case: Case) -> CaseResult:
            return result_of(self.attempt(case))

        def queued(batch: Sequence[Case]) -> tuple[list[CaseResult], Sequence[Case]]:
            """The results of its first tests, and the tests that are left."""
            if len(batch) == 1:
                return [alone(batch[0])], ()
            made = self._runner.run_brief(self.program, batch, self._limits, self.checked)
            return [result_of(self._settled(each)) for each in made], batch[len(made) :]

        with closing(in_order(queued, batches(), jobs)) as started:
            for made, left in started:
                with closing(in_order(alone, left, jobs)) as others:
                    for result in chain(made, others):
                        is_quick = result.verdict is Verdict.AC and result.wall_s < _QUICK_S
                        quick_passes = quick_passes + 1 if is_quick else min(quick_passes, 0)
                        yield result
                if left:  # queueing costs a little, so it backs off where it gains nothing
                    cut_short += 1
                    quick_passes = -_FEWEST_QUEUED * cut_short

    def checked(self, execution: Execution) -> Attempt:
        """Evaluate an earlier run, whose test has since been given its answer."""
        return Attempt(execution, self._result(execution, self._evaluate(execution), None))

    def answer(self, case: Case) -> Blob:
        """Trust the program to answer a test. Raises JudgeError if it fails."""
        return self._runner.answer(self.program, case, self._limits)

    def _evaluate(self, execution: Execution) -> Evaluation:
        evaluation = self._runner.evaluate(execution)
        if evaluation.next_input is not None:
            most = self._runner.problem.judging.task.passes
            return Evaluation(
                Verdict.JE, f"the checker asked for pass {most + 1}, but {most} is the most"
            )
        if evaluation.verdict is Verdict.WA and execution.run.ok:
            crash = thread_failure(execution.run, self._limits, self.program.language)
            return Evaluation(*crash) if crash else evaluation
        return evaluation

    def _result(
        self, execution: Execution, evaluation: Evaluation, transcript: Transcript | None
    ) -> CaseResult:
        case, run, as_given = execution.case, execution.run, self.program.as_given
        failed = evaluation.verdict is not Verdict.AC
        evidence = None
        is_wanted = {
            "failures": failed,
            "public": failed or case.public,
            "all": True,
            "whole": True,
            "none": False,
        }
        if transcript or is_wanted[self._evidence]:
            given, answer, output = (
                self._runner.side_by_side(execution, self.program.language)
                if self._evidence == "public"
                else (abridged(case.input), "", abridged(execution.output))
            )
            if self._evidence == "whole":
                output = abridged(execution.output, most_lines=2000, width=2000)
            evidence = Evidence(
                input=given,
                answer=answer,
                output=output,
                stderr=as_given(both_ends(run.stderr)),
                difference=evaluation.difference,
                transcript=transcript.text() if transcript else "",
                printed=abridged(execution.printed),
            )
        message, feedback = evaluation.message, evaluation.feedback
        return CaseResult(
            name=case.name,
            verdict=evaluation.verdict,
            cpu_s=run.cpu_s,
            wall_s=run.wall_s,
            memory_kib=run.memory_kib,
            message=as_given(message) if evaluation.verdict is Verdict.RTE else message,
            feedback=f"{feedback}\n{case.hint}".strip() if failed else feedback,
            public=case.public,
            score=evaluation.score,
            score_fraction=evaluation.score_fraction,
            evidence=evidence,
            lenient=evaluation.lenient,
            harness_fault=evaluation.harness_fault,
            checks=evaluation.checks,
            checks_passed=evaluation.checks_passed,
        )
