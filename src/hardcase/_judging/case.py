"""Judging one program on one test."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from msgspec import structs

from hardcase._blob import EMPTY, Blob
from hardcase._errors import JudgeError, ProblemError
from hardcase._judging.checkers import Call, Ruling, build_helper, helper_limits
from hardcase._judging.compare import compare
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import Transcript, abridged, both_ends
from hardcase._judging.results import AppliedLimits, CaseResult, Difference, Evidence, Verdict
from hardcase._judging.verdict import describe_failure, failure
from hardcase._problem.model import Allowance, Case, Problem
from hardcase._programs.languages import Language, language_named, unknown_language
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits

EvidenceFor = Literal["failures", "all", "none"]

_ACCEPTED = Ruling(Verdict.AC)
_NO_RUN = Run(0, None, None, 0.0, 0.0, 0.0, 0, 0, EMPTY, b"")


def applied_limits(
    problem: Problem, language: Language, time_s: float | None = None, memory_mib: int | None = None
) -> AppliedLimits:
    """A limit that is given here is exact. The problem's own gets the language's allowance."""
    limits = problem.limits
    allowance = _allowance(problem, language)
    factor, extra_mib = 1.0, 0
    if time_s is None:
        if limits.time_s is None:
            raise JudgeError(f"{problem.id} has no time limit yet")
        factor = language.time_factor if allowance.time_factor is None else allowance.time_factor
        time_s = round(limits.time_s * factor, 6)
    if memory_mib is None:
        given = allowance.extra_memory_mib
        extra_mib = language.extra_memory if given is None else given
        memory_mib = limits.memory_mib + extra_mib
    return AppliedLimits(
        time_s=time_s,
        memory_mib=memory_mib,
        output_mib=limits.output_mib,
        time_factor=factor,
        extra_memory_mib=extra_mib,
    )


def _allowance(problem: Problem, language: Language) -> Allowance:
    allowances = problem.limits.allowances
    found = allowances.get("*", Allowance())
    for name in allowances.keys() - {"*"}:
        named = language_named(name)
        if named is None:
            where = problem.location or problem.id
            raise ProblemError(f"{where}: under `languages`: {unknown_language(name)}")
        if named and named.id == language.id:
            found = allowances[name]
    return found


class CaseJudge:
    """Safe to share between threads. Raises JudgeError if a checker does not compile."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        program: Program | None,
        limits: AppliedLimits,
        *,
        evidence: EvidenceFor = "failures",
        transcript: bool = False,
    ) -> None:
        engine.hide(problem.secret_paths)
        self._engine, self._problem, self._program = engine, problem, program
        self._evidence, self._wants_transcript = evidence, transcript
        self.run_limits = RunLimits(
            limits.time_s,
            limits.memory_mib,
            limits.output_mib << 20,
            problem.limits.output_counts_stderr,
            read_only=not problem.limits.file_writing,
        )
        self._helper_limits = helper_limits(problem.limits)
        self._checkers = [
            (helper, build_helper(engine, helper, problem.limits, "checker"))
            for helper in problem.checkers
        ]
        self._interactor = problem.task.interactor and build_helper(
            engine, problem.task.interactor, problem.limits, "interactor"
        )

    def judge(self, case: Case) -> CaseResult:
        transcript = Transcript() if self._wants_transcript else None
        run, ruling, difference = self._one_pass(case, case.input, {}, transcript)
        passes = 1
        while (given := ruling.next_input) is not None:
            if passes == self._problem.task.passes:
                ruling = Ruling(
                    Verdict.JE, f"the checker asked for pass {passes + 1}, but {passes} is the most"
                )
                break
            if transcript:
                transcript.next_pass()
            earlier, passes = run, passes + 1
            run, ruling, difference = self._one_pass(case, given, ruling.kept, transcript)
            run = structs.replace(  # the limits hold for each pass, so report the dearest
                run,
                cpu_s=max(run.cpu_s, earlier.cpu_s),
                wall_s=max(run.wall_s, earlier.wall_s),
                memory_kib=max(run.memory_kib, earlier.memory_kib),
            )
        if self._problem.task.passes > 1 and ruling.verdict is not Verdict.AC:
            ruling = structs.replace(ruling, message=f"pass {passes}: {ruling.message}")
        return self._result(case, run, ruling, difference, transcript)

    def check(self, case: Case, output: Blob) -> CaseResult:
        ruling, difference = self._rule_on(case, case.input, output, {})
        return self._result(case, structs.replace(_NO_RUN, stdout=output), ruling, difference, None)

    def answer(self, given: Blob) -> Blob:
        """The output of the program's last pass, trusting it. With an interactor there is none."""
        if self._interactor:
            return EMPTY
        output, ruling = self._trusted_output(given), _ACCEPTED
        for _ in range(self._problem.task.passes - 1):
            case = Case("answer", given, output)
            ruling = self._rule_on(case, given, output, ruling.kept)[0]
            if ruling.next_input is None:
                break
            given = ruling.next_input
            output = self._trusted_output(given)
        return output

    def _trusted_output(self, given: Blob) -> Blob:
        assert self._program
        run = self._engine.run(self._program, given, self.run_limits)
        if not run.ok:
            said = both_ends(run.stderr)
            cause = describe_failure(run, self.run_limits)
            raise JudgeError(f"{self._program.name} failed: {cause}\n{said}".strip())
        return run.stdout

    def _one_pass(
        self, case: Case, given: Blob, kept: Mapping[str, Blob], transcript: Transcript | None
    ) -> tuple[Run, Ruling, Difference | None]:
        assert self._program
        if self._interactor:
            return self._interact(case, given, kept, transcript)
        run = self._engine.run(self._program, given, self.run_limits, case.args, case.files)
        if transcript:
            transcript(False, given.read(1 << 20))
            transcript(True, run.stdout.read(1 << 20))
        if found := failure(run, self.run_limits, self._program.language.out_of_memory):
            return run, Ruling(*found), None
        return run, *self._rule_on(case, given, run.stdout, kept)

    def _interact(
        self, case: Case, given: Blob, kept: Mapping[str, Blob], transcript: Transcript | None
    ) -> tuple[Run, Ruling, Difference | None]:
        from hardcase._judging.interaction import interact

        helper = self._problem.task.interactor
        assert self._program and helper and self._interactor
        run, ruling = interact(
            self._engine,
            self._program,
            self.run_limits,
            case,
            self._interactor,
            Call(helper, "interactor", self._helper_limits, case, given, kept),
            self._problem.limits,
            transcript,
        )
        if ruling.verdict is Verdict.AC and self._checkers and helper.protocol == "testlib":
            return run, *self._rule_on(case, given, ruling.output, {})
        return run, ruling, None

    def _rule_on(
        self, case: Case, given: Blob, output: Blob, kept: Mapping[str, Blob]
    ) -> tuple[Ruling, Difference | None]:
        if not self._checkers:
            if difference := compare(case.answer, output, case.comparison):
                return Ruling(Verdict.WA, difference.message), difference
            return _ACCEPTED, None
        ruling = _ACCEPTED
        for helper, checker in self._checkers:
            call = Call(helper, "checker", self._helper_limits, case, given, kept)
            stdin, files = call.on(output)
            run = self._engine.run(
                checker, stdin, self._helper_limits, call.args, files, call.collect
            )
            latest = call.ruling(run)
            if latest.verdict is not Verdict.AC:
                return latest, None
            if (ruling.score, ruling.score_fraction, ruling.next_input) == (None, None, None):
                ruling = latest
        return ruling, None

    def _result(
        self,
        case: Case,
        run: Run,
        ruling: Ruling,
        difference: Difference | None,
        transcript: Transcript | None,
    ) -> CaseResult:
        failed = ruling.verdict is not Verdict.AC
        as_given = self._program.as_given if self._program else str
        evidence = None
        if transcript or self._evidence == "all" or (failed and self._evidence == "failures"):
            evidence = Evidence(
                input=abridged(case.input),
                output=abridged(run.stdout),
                stderr=as_given(both_ends(run.stderr)),
                difference=difference,
                transcript=transcript.text() if transcript else "",
            )
        return CaseResult(
            name=case.name,
            verdict=ruling.verdict,
            cpu_s=run.cpu_s,
            wall_s=run.wall_s,
            memory_kib=run.memory_kib,
            message=as_given(ruling.message) if ruling.verdict is Verdict.RTE else ruling.message,
            feedback=f"{ruling.feedback}\n{case.hint}".strip() if failed else ruling.feedback,
            public=case.public,
            score=ruling.score,
            score_fraction=ruling.score_fraction,
            evidence=evidence,
        )
