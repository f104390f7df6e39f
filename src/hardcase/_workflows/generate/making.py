"""Making one test: its input, the checks on it, and its answer. Each failure names its culprit."""

from __future__ import annotations

import threading
from pathlib import Path

from msgspec.structs import replace

from hardcase import _cache
from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import HardcaseError, JudgeError, ProblemError
from hardcase._formats.native.manifest import generator_args
from hardcase._formats.native.pinned_data import case_of
from hardcase._judging.case import CaseJudge, applied_limits
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.validation import Validation
from hardcase._judging.verdict import describe_failure
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Problem, Recipe, Source
from hardcase._programs.build import BuildError
from hardcase._programs.imports import read_program
from hardcase._programs.program import Program
from hardcase._programs.references import reference_source
from hardcase._sandbox.facts import RunLimits
from hardcase._text import decode, shown_path, visible

# A slow solution is for `check` to complain of. Here it is stopped only when it seems stuck.
_PATIENCE = 10
_STDERR_LINES = 12


def make_input(engine: Engine, problem: Problem, recipe: Recipe) -> bytes:
    """Return the recipe's input, not yet validated."""
    return Maker(engine, problem).input(recipe)


class Maker:
    """Builds each program when it is first needed. Safe from threads."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        engine.hide(problem.secret_paths)
        self._engine = engine
        self._problem = problem
        self._lock = threading.Lock()
        self._generators: dict[Path, Program] = {}
        self._validation: Validation | None = None
        self._judge: CaseJudge | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._validation.warnings) if self._validation else ()

    def input(self, recipe: Recipe) -> bytes:
        if recipe.generator:
            return self._run_generator(recipe, recipe.generator)
        if recipe.draw is not None and self._problem.input_format:
            try:
                return self._problem.input_format.draw(recipe.draw, recipe.seed)
            except ProblemError as cause:
                raise ProblemError(f"cannot draw {_about(recipe)}: {cause}") from cause
        return recipe.text or b""

    def validate(self, recipe: Recipe, content: bytes) -> None:
        with self._lock:
            self._validation = self._validation or Validation(self._engine, self._problem)
        fault = self._validation.fault(case_of(self._problem, recipe, MemoryBlob(content), EMPTY))
        if fault is None:
            return
        if recipe.text is not None:
            raise ProblemError(f"the input of {_about(recipe)} is invalid: {fault}")
        maker = shown_path(recipe.generator) if recipe.generator else "the input format"
        message = f"{maker} made an invalid input for {_about(recipe)}: {fault}"
        raise _with_input_kept(message, recipe, content)

    def answer(self, recipe: Recipe, content: bytes) -> bytes:
        problem = self._problem
        # Over several passes a solution has no one output that could overrule the written one.
        as_written = problem.task.passes > 1 or not problem.main_reference
        if problem.task.interactor or (recipe.output is not None and as_written):
            return recipe.output or b""
        judge = self._solution(recipe)
        try:
            return clean_bytes(judge.answer(MemoryBlob(content)).read())
        except JudgeError as cause:
            message = f"the reference is at fault on {_about(recipe)}: {cause}"
            raise _with_input_kept(message, recipe, content) from cause

    def confirm(self, recipe: Recipe, content: bytes, answer: bytes) -> None:
        """Hold the answer to the problem's checker, and to the output that the author wrote."""
        problem = self._problem
        if not problem.main_reference:
            return
        case = case_of(problem, recipe, MemoryBlob(content), MemoryBlob(answer))
        converses = problem.task.interactor is not None or problem.task.passes > 1
        if converses or problem.checkers:
            judge = self._solution(recipe)
            result = judge.judge(case) if converses else judge.check(case, case.answer)
            if result.verdict is not Verdict.AC:
                message = (
                    f"{self._solution_name()} gets {result.verdict} on {_about(recipe)}:"
                    f" {result.message}"
                )
                raise _with_input_kept(message, recipe, content)
        if recipe.output is not None and not converses:
            result = self._solution(recipe).check(case, MemoryBlob(recipe.output))
            if result.verdict is not Verdict.AC:
                raise JudgeError(
                    f"{self._solution_name()} disagrees with the output written for"
                    f" {_about(recipe)}. Judged against the solution's answer, the written"
                    f" output gets {result.verdict}: {result.message}"
                )

    def _run_generator(self, recipe: Recipe, path: Path) -> bytes:
        with self._lock:
            if path not in self._generators:
                self._generators[path] = self._build(generator_source(self._problem, path))
        limits = self._problem.limits
        run_limits = RunLimits(
            limits.helper_time_s, limits.helper_memory_mib, limits.helper_output_mib << 20
        )
        run = self._engine.run(self._generators[path], EMPTY, run_limits, generator_args(recipe))
        content = run.stdout.read() if run.ok else b""
        if content:
            return clean_bytes(content)
        reason = "it printed nothing" if run.ok else describe_failure(run, run_limits)
        command = " ".join([shown_path(path), *generator_args(recipe)])
        stderr = visible(decode(run.stderr)).splitlines()[-_STDERR_LINES:]
        raise JudgeError(
            f"the generator `{command}` failed on {_about(recipe)}: {reason}"
            + "".join(f"\n  {line[:200]}" for line in stderr)
        )

    def _solution(self, recipe: Recipe) -> CaseJudge:
        problem = self._problem
        if problem.main_reference is None:
            raise ProblemError(
                f"{_about(recipe)} needs an answer: put a solution in"
                f" reference/{problem.id}/accepted/, or give the test an `output`"
            )
        with self._lock:
            if self._judge is None:
                program = self._build(reference_source(problem.main_reference))
                limits = applied_limits(problem, program.language)
                limits = replace(
                    limits,
                    time_s=max(limits.time_s, 1.0) * _PATIENCE,
                    memory_mib=max(limits.memory_mib, problem.limits.helper_memory_mib),
                )
                self._judge = CaseJudge(self._engine, problem, program, limits, evidence="none")
        return self._judge

    def _solution_name(self) -> str:
        main = self._problem.main_reference
        return f"the reference {shown_path(main.path)}" if main else "the reference"

    def _build(self, source: Source) -> Program:
        try:
            return self._engine.build(source, self._problem.limits)
        except BuildError as cause:
            raise JudgeError(f"{source.name} does not build:\n{visible(cause.output)}") from cause


def generator_source(problem: Problem, path: Path) -> Source:
    return read_program(path, within=problem.plan.root if problem.plan else None)


def _about(recipe: Recipe) -> str:
    return f"test {recipe.name}" + (f" ({recipe.origin})" if recipe.origin else "")


def _with_input_kept(message: str, recipe: Recipe, content: bytes) -> JudgeError:
    """The input goes to the cache, since a failed run leaves the problem's own folders alone."""
    name = f"{recipe.name}.in"
    try:
        key = _cache.content_key(name, content)
        entry = _cache.obtain("kept", key, lambda folder: MemoryBlob(content).save(folder / name))
    except HardcaseError as cause:
        return JudgeError(f"{message}\nThe input could not be kept: {cause}")
    return JudgeError(f"{message}\nThe input is kept in {entry.path / name}")
