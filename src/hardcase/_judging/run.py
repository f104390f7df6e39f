"""Running a program once, on an input that has no answer."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob
from hardcase._judging.build import build_solution
from hardcase._judging.case import CaseJudge
from hardcase._judging.diagnosis import likely_cause
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import RunResult, Verdict
from hardcase._problem.model import Allowance, Case, Judging, Limits, Problem
from hardcase._problem.programs import Source
from hardcase._problem.tasks import NamedFiles, task_with
from hardcase._programs.advice import setup_warnings
from hardcase._programs.languages import language_of
from hardcase._programs.program import BuildError

_LIMITS = Limits(time_s=10.0, memory_mib=1024, allowances={"*": Allowance(1.0, 0)})


class RunOptions(Struct, frozen=True, kw_only=True):
    args: tuple[str, ...] = ()
    time_limit_s: float | None = None
    memory_limit_mib: int | None = None
    files: NamedFiles | None = None
    debug: bool = False


def run_once(
    engine: Engine, source: Source, read_input: Callable[[], Blob], options: RunOptions
) -> RunResult:
    """The input is asked for once the program is built, so that nobody types it in vain."""
    problem = Problem(
        id="run", judging=Judging(limits=_LIMITS, task=task_with(None, 1, options.files))
    )
    language, exact = language_of(source), (options.time_limit_s, options.memory_limit_mib)
    limits = applied_limits(problem, language, *exact, debug=options.debug)
    result = RunResult(
        verdict=Verdict.CE, isolation=engine.isolation, language=language.id, limits=limits
    )
    try:
        program = build_solution(engine, problem, source, debug=options.debug)
    except BuildError as error:
        cause = likely_cause(source, Verdict.CE, error.output, None, None)
        return replace(
            result,
            message=str(error),
            compiler_output=error.output,
            likely_cause=cause,
            warnings=setup_warnings(source, language, error.output),
        )
    judge = CaseJudge(engine, problem, program, limits, evidence="none", settles=True)
    attempt = judge.attempt(Case("run", read_input(), EMPTY, args=options.args), check=False)
    run, message = attempt.execution.run, attempt.result.message
    output = attempt.execution.output.read()
    stderr = program.as_given(run.stderr.decode(errors="surrogateescape"))
    return replace(
        result,
        verdict=attempt.verdict,
        output=output,
        stderr=stderr.encode(errors="surrogateescape"),
        exit_code=run.exit_code,
        cpu_s=run.cpu_s,
        wall_s=run.wall_s,
        memory_kib=run.memory_kib,
        message=message,
        likely_cause=likely_cause(source, attempt.verdict, message, "…" * bool(output), None),
        compiler_output=program.compiler_output,
        warnings=() if run.ok else setup_warnings(source, language, stderr),
    )
