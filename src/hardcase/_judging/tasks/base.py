"""The interface that every kind of task implements, and what most kinds do alike."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._errors import JudgeError, ToolchainError
from hardcase._judging.checkers import OutputChecker
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.evidence import Transcript, abridged, both_ends
from hardcase._judging.parallel import Outcome
from hardcase._judging.results import Verdict
from hardcase._judging.verdict import failure
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._problem.tasks import Task
from hardcase._programs.arrange import with_included
from hardcase._programs.graders import named_for_a_grader
from hardcase._programs.languages import Language, language_of
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits

NO_RUN = Run(0, None, None, 0.0, 0.0, 0.0, 0, 0, EMPTY, b"")  # where no program was started


class Execution(Struct, frozen=True, gc=False):
    """What running a solution on one test gave."""

    case: Case
    run: Run
    output: Blob
    settled: Evaluation | None = None  # if the run failed, or was evaluated while it ran
    feedback_files: Mapping[str, Blob] = {}  # what the checker wrote in earlier passes
    printed: Blob = EMPTY  # standard output, where that is not what is judged


class TaskRunner(ABC):
    """Builds solutions for one problem, runs them on its tests and evaluates what they give."""

    runs_all_checks = False  # whether a test of several checks goes on after one has failed

    def __init__(self, engine: Engine, problem: Problem, task: Task) -> None:
        engine.hide(problem.storage.secret_paths)
        self.engine, self.problem = engine, problem

    def runner_of(self, inner: Task) -> TaskRunner:
        """For a kind that is built on another."""
        return runner_for(self.engine, self.problem, inner)

    @cached_property
    def checker(self) -> OutputChecker:
        return OutputChecker(self.engine, self.problem)

    def prepare(self) -> None:
        """Build the problem's own programs. Raises JudgeError if one does not compile."""
        _ = self.checker

    def build(self, source: Source, *, debug: bool = False, jury: bool = False) -> Program:
        """Raises BuildError. With `jury`, a missing standard header is forgiven."""
        engine, problem, language = self.engine, self.problem, language_of(source)
        if problem.judging.defines:
            source = replace(source, defines=(*problem.judging.defines, *source.defines))
        is_called = problem.judging.task.function_name and ".py" in language.extensions
        if problem.judging.allows_prompts and is_called:
            from hardcase._programs.python_statements import without_reading_input

            source = without_reading_input(source)
        names = (language.id, *language.aliases, "*")
        includes = problem.judging.includes
        included = next((includes[name] for name in names if name in includes), {})
        sources = {**source.files, **included}
        if included:
            if problem.judging.submission_stem:
                source = named_for_a_grader(source, language, problem.judging.submission_stem)
            source = with_included(source, language, included)
        if debug and not jury and language.debug_build:
            toolchain = engine.toolchain(language)
            if fault := engine.toolchains.fault(toolchain, debug=True):
                raise ToolchainError(f"--debug needs the sanitizers of {toolchain.tool}: {fault}")
        if jury:
            program = engine.build_for_a_jury(source, problem.judging.limits)
        else:
            program = engine.build(source, problem.judging.limits, debug=debug)
        if not problem.judging.shares_sources:
            return program
        return replace(program, beside={name: MemoryBlob(sources[name]) for name in sources})

    def checker_files(self, program: Program, feedback: Mapping[str, Blob]) -> Mapping[str, Blob]:
        """What a checker or interactor finds in its working folder, beside the test."""
        if not self.problem.judging.shares_sources:
            return feedback
        return {
            name: content
            for name, content in program.beside.items()
            if isinstance(content, Blob) and name.partition("/")[0].lower() != "feedback"
        } | dict(feedback)

    @abstractmethod
    def run(
        self,
        program: Program,
        case: Case,
        limits: RunLimits,
        transcript: Transcript | None = None,
        feedback_files: Mapping[str, Blob] = {},
    ) -> Execution:
        """Run a solution on one test."""

    def run_brief(
        self,
        program: Program,
        cases: Sequence[Case],
        limits: RunLimits,
        on_execution: Callable[[Execution], Outcome],
    ) -> list[Outcome]:
        """Run on as many of the first tests as can be done at less cost than `run`, if any."""
        return []

    def evaluate(self, execution: Execution) -> Evaluation:
        """Decide the test's verdict and score."""
        return execution.settled or self.check_output(
            execution.case, execution.output, execution.feedback_files
        )

    def check_output(
        self, case: Case, output: Blob, feedback_files: Mapping[str, Blob] = {}
    ) -> Evaluation:
        """Judge an output, whether a run gave it or the problem's author wrote it."""
        evaluation = self.checker.check(case, output, feedback_files)
        judging = self.problem.judging
        if evaluation.verdict is Verdict.WA and (
            judging.allows_prompts or judging.allows_sentences
        ):
            from hardcase._judging.prompts.text import judged_again

            def check(reading: Blob) -> Evaluation:
                return self.checker.check(case, reading, feedback_files)

            return judged_again(judging, case, output, evaluation, check)
        return evaluation

    def side_by_side(self, execution: Execution, language: Language) -> tuple[str, str, str]:
        """A test's input, its answer and the run's output, as the solution's author knows them."""
        case = execution.case
        return abridged(case.input), abridged(case.answer), abridged(execution.output)

    def answer(self, program: Program, case: Case, limits: RunLimits) -> Blob:
        """The answer that a trusted solution gives a test that has none yet."""
        execution = self.run(program, case, limits)
        if execution.settled:
            said = program.as_given(both_ends(execution.run.stderr))
            raise JudgeError(f"{program.name} failed: {execution.settled.message}\n{said}".strip())
        return execution.output


def runner_for(engine: Engine, problem: Problem, task: Task | None = None) -> TaskRunner:
    """The only place that asks which kind a task is.

    The class `NamedFiles` has `NamedFilesRunner`, in `named_files.py`. A grade imports only its own
    kind, as start-up is part of it.
    """
    task = task or problem.judging.task
    kind = type(task).__name__
    file = "".join(f"_{char.lower()}" if char.isupper() else char for char in kind)[1:]
    runner: TaskRunner = getattr(import_module(f"{__package__}.{file}"), f"{kind}Runner")(
        engine, problem, task
    )
    return runner


def failed_run(program: Program, run: Run, limits: RunLimits) -> Evaluation | None:
    """None if the run ended well, so that its output decides."""
    found = failure(run, limits, program.language)
    return Evaluation(*found) if found else None
