"""Making a recipe's input: from its text, from the input format, or by running a generator."""

from __future__ import annotations

import re
import threading
from pathlib import Path

from hardcase._blob import EMPTY
from hardcase._errors import JudgeError, ProblemError
from hardcase._judging.engine import Engine
from hardcase._judging.helpers import helper_limits
from hardcase._judging.verdict import describe_failure
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Problem
from hardcase._problem.plan import BOUND, Recipe
from hardcase._problem.programs import Source
from hardcase._programs.imports import read_program
from hardcase._programs.program import BuildError, Program
from hardcase._text import decode, shown_path, visible

_STDERR_LINES = 12


class InputGenerator:
    """Makes inputs from any thread, and builds each generator when it is first needed."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        engine.hide(problem.storage.secret_paths)
        self._engine, self._problem = engine, problem
        self._lock = threading.Lock()
        self._programs: dict[Path, Program] = {}

    def input(self, recipe: Recipe) -> bytes:
        """The input is not yet validated."""
        if recipe.generator:
            return self._run(recipe, recipe.generator)
        if recipe.draw is not None and self._problem.authoring.input_format:
            try:
                return self._problem.authoring.input_format.narrowed(recipe.conditions).draw(
                    recipe.draw, recipe.seed
                )
            except ProblemError as cause:
                raise ProblemError(f"cannot draw {recipe.label}: {cause}") from cause
        return recipe.text or b""

    def build(self, path: Path, source: Source | None = None) -> Program:
        """With `source`, that is what recipes which name `path` will run."""
        with self._lock:
            if path not in self._programs:
                source = source or generator_source(self._problem, path)
                try:
                    self._programs[path] = self._engine.build_helper(
                        source, self._problem.judging.limits
                    )
                except BuildError as cause:
                    said = visible(cause.output)
                    raise JudgeError(f"{source.name} does not build:\n{said}") from cause
            return self._programs[path]

    def _arguments(self, recipe: Recipe) -> tuple[str, ...]:
        """The bounds are those of the test's groups, where they narrow the format."""
        if not (recipe.follows_the_format and self._problem.authoring.input_format):
            return recipe.seeded_args
        from hardcase._inputs.analysis.describe import bound_value

        spec = self._problem.authoring.input_format.narrowed(recipe.conditions).spec
        return tuple(
            re.sub(BOUND, lambda found: bound_value(spec, found[0][1:-1], recipe.origin), arg)
            for arg in recipe.seeded_args
        )

    def _run(self, recipe: Recipe, path: Path) -> bytes:
        limits = helper_limits(self._problem.judging.limits)
        args = self._arguments(recipe)
        run = self._engine.run(self.build(path), EMPTY, limits, args)
        if content := run.stdout.read() if run.ok else b"":
            return clean_bytes(content)
        reason = "it printed nothing" if run.ok else describe_failure(run, limits)
        command = " ".join([shown_path(path), *args])
        stderr = visible(decode(run.stderr)).splitlines()[-_STDERR_LINES:]
        raise JudgeError(
            f"the generator `{command}` failed on {recipe.label}: {reason}"
            + "".join(f"\n  {line[:200]}" for line in stderr)
        )


def generator_source(problem: Problem, path: Path) -> Source:
    return read_program(
        path, within=problem.authoring.plan.root if problem.authoring.plan else None
    )
