"""Building a solution for a problem, whether it is a submission or one that is trusted."""

from __future__ import annotations

from hardcase._errors import JudgeError, UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.tasks import runner_for
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._programs.languages import language_of
from hardcase._programs.program import BuildError, Program
from hardcase._text import visible


def build_solution(
    engine: Engine,
    problem: Problem,
    source: Source,
    *,
    debug: bool = False,
    jury: bool = False,
    check_syntax: bool = True,
) -> Program:
    """Raises BuildError if the source is at fault, and UsageError if its language is."""
    language = language_of(source)
    allowed = problem.judging.languages
    if allowed is not None and allowed.isdisjoint((language.id, *language.aliases)):
        names = ", ".join(sorted(allowed))
        raise UsageError(f"{problem.id} does not take {language.name}, only {names}")
    program = runner_for(engine, problem).build(source, debug=debug, jury=jury)
    if check_syntax:
        engine.check_syntax(program, problem.judging.limits)
    return program


def build_trusted(engine: Engine, problem: Problem, source: Source) -> Program:
    """Build a solution that answers tests. It may be in any language, and must compile."""
    try:
        return build_solution(
            engine,
            problem.with_judging(languages=None),
            source,
            jury=problem.judging.foreign_toolchains,
        )
    except BuildError as cause:
        raise JudgeError(f"{source.name} does not build:\n{visible(cause.output)}") from cause
