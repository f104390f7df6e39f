"""Making one test: its input, the checks on it, and its answer. Each failure names its cause."""

from __future__ import annotations

import threading

from msgspec.structs import replace

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import JudgeError, ProblemError
from hardcase._judging.build import build_trusted
from hardcase._judging.engine import Engine
from hardcase._judging.generators import InputGenerator
from hardcase._judging.kept_inputs import where_kept
from hardcase._judging.oracle import ReferenceOracle
from hardcase._judging.results import Verdict
from hardcase._judging.validation import InputValidator
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Problem
from hardcase._problem.plan import Recipe
from hardcase._programs.references import reference_source
from hardcase._text import shown_path

_MOST_DRAWS = 100
_MOST_REDRAWN_BYTES = 50_000_000


class CaseMaker:
    """Makes tests from any thread, and builds each program when it is first needed."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem
        self._generator = InputGenerator(engine, problem)
        self._lock = threading.Lock()
        self._validator: InputValidator | None = None
        self._oracle: ReferenceOracle | None = None

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._validator.warnings if self._validator else ()

    def input(self, recipe: Recipe) -> bytes:
        """A drawn input that a validator program refuses is drawn again, from further seeds.

        If all are refused it is the first, for `validate` to report.
        """
        content = first = self._generator.input(recipe)
        if recipe.draw is None or not self._problem.authoring.validators:
            return first
        room = _MOST_REDRAWN_BYTES
        for attempt in range(1, _MOST_DRAWS + 1):
            if self._fault(recipe, content) is None:
                return content
            if (room := room - len(content)) < 0:
                break
            content = self._generator.input(replace(recipe, seed=recipe.seed + (attempt << 64)))
        return first

    def _fault(self, recipe: Recipe, content: bytes) -> str | None:
        with self._lock:
            self._validator = self._validator or InputValidator(self._engine, self._problem)
        return self._validator.fault(self._problem.case_of(recipe, MemoryBlob(content), EMPTY))

    def validate(self, recipe: Recipe, content: bytes) -> None:
        fault = self._fault(recipe, content)
        if fault is None:
            return
        if recipe.text is not None:
            raise ProblemError(f"the input of {recipe.label} is invalid: {fault}")
        maker = shown_path(recipe.generator) if recipe.generator else "the input format"
        message = f"{maker} made an invalid input for {recipe.label}: {fault}"
        if recipe.draw is not None:
            message += "\nFurther draws were refused too: narrow the request, or use a generator."
        raise _with_input_kept(message, recipe, content)

    def answer(self, recipe: Recipe, content: bytes) -> bytes:
        problem = self._problem
        # Without one output of the solution's, nothing could overrule the written one.
        as_written = not (problem.judging.task.has_one_output and problem.authoring.main_reference)
        if not problem.judging.task.needs_answers or (recipe.output is not None and as_written):
            return recipe.output or b""
        oracle, case = self._reference(recipe), problem.case_of(recipe, MemoryBlob(content), EMPTY)
        try:
            return clean_bytes(oracle.answer(case).read())
        except JudgeError as cause:
            message = f"the reference is at fault on {recipe.label}: {cause}"
            raise _with_input_kept(message, recipe, content) from cause

    def confirm(self, recipe: Recipe, content: bytes, answer: bytes) -> None:
        """Hold the answer to the problem's checker, and to the output that the author wrote."""
        problem = self._problem
        written = recipe.output if problem.judging.task.has_one_output else None
        if not problem.authoring.main_reference or (
            problem.judging.accepts_its_answers and written is None
        ):
            return
        name = f"the reference {shown_path(problem.authoring.main_reference.path)}"
        oracle = self._reference(recipe)
        case = problem.case_of(recipe, MemoryBlob(content), MemoryBlob(answer))
        own = oracle.own_evaluation(case)
        if own.verdict is not Verdict.AC:
            message = f"{name} gets {own.verdict} on {recipe.label}: {own.message}"
            raise _with_input_kept(message, recipe, content)
        given = own if written is None else oracle.check_output(case, MemoryBlob(written))
        if given.verdict is not Verdict.AC:
            raise JudgeError(
                f"{name} disagrees with the output written for {recipe.label}. Judged against the"
                f" solution's answer, the written output gets {given.verdict}: {given.message}"
            )

    def _reference(self, recipe: Recipe) -> ReferenceOracle:
        engine, problem = self._engine, self._problem
        if problem.authoring.main_reference is None:
            raise ProblemError(
                f"{recipe.label} needs an answer: put a solution in"
                f" reference/{problem.id}/accepted/, or give the test an `output`"
            )
        with self._lock:
            if self._oracle is None:
                program = build_trusted(
                    engine, problem, reference_source(problem.authoring.main_reference)
                )
                self._oracle = ReferenceOracle(engine, problem, program)
        return self._oracle


def _with_input_kept(message: str, recipe: Recipe, content: bytes) -> JudgeError:
    """The input goes to the cache, since a failed run leaves the problem's own folders alone."""
    return JudgeError(f"{message}\nThe input {where_kept(content, f'{recipe.name}.in')}")
