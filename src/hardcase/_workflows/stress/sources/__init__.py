"""Where the inputs of a search come from.

There are three sources: the input format, the problem's tests and its generators. `InputSources`
sets up those that a problem has, and a schedule says which of them makes the input of each number.
An input depends only on the seed and its number, so any thread can make it.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from hardcase._errors import ProblemError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style
from hardcase._judging.engine import Engine
from hardcase._judging.generators import InputGenerator
from hardcase._problem.call_format.problems import call_format_of
from hardcase._problem.model import Problem
from hardcase._statements.constraints import KnownFormat, known_format
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.oracle import StressOracle
from hardcase._workflows.stress.results import Origin
from hardcase._workflows.stress.sources.from_format import FormatSource
from hardcase._workflows.stress.sources.from_generators import GeneratorSource
from hardcase._workflows.stress.sources.from_tests import PinnedSource
from hardcase._workflows.stress.sources.inference import (
    InferenceSettings,
    InputInference,
    infer_models,
    small_examples,
)

_GENERATED_EXAMPLES = 16


class InputSources:
    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        oracle: StressOracle,
        seed: int,
        origins: Collection[Origin],
        command: GeneratorCommand | None,
        settings: InferenceSettings,
    ) -> None:
        self.seed, self._engine, self._oracle, self._settings = seed, engine, oracle, settings
        authoring = problem.authoring
        cases = (*problem.judging.cases, *authoring.unanswered)
        sizes = {case.name: case.input.size() for case in cases}
        self._examples = sorted(cases, key=lambda case: sizes[case.name])
        planned = authoring.plan.recipes if authoring.plan and "generators" in origins else ()
        self.generators = GeneratorSource(InputGenerator(engine, problem), planned, command, sizes)
        self.may_guess = problem.judging.task.input_is_free_text and not authoring.input_format
        self.may_guess &= oracle.can_answer or not settings.needs_answers
        known = (
            known_format(problem) if settings.reads_statement or authoring.input_format else None
        )
        if known and not known.is_declared and oracle.has_validators and not authoring.where:
            known = known if known.is_complete and self._is_accepted(known) else None
        self.format = FormatSource(
            known, self.infer_format() if self.may_guess and not known else None
        )
        usable = [c for c in self._examples if oracle.name or c not in authoring.unanswered]
        self.tests = PinnedSource(problem, usable if "tests" in origins else [], sizes, self.format)
        has_format = bool(known or self.format.inference)
        self.can_draw = has_format and "format" in origins
        self.edits_text = self.may_guess and not has_format and oracle.has_validators
        self.can_change_tests = self.tests.can_change and (has_format or self.edits_text)
        self.calls = call_format_of(problem) if oracle.can_answer and "format" in origins else None
        self.can_draw |= bool(self.calls)
        self.is_endless = bool(self.generators.recipes or self.can_draw or self.can_change_tests)
        if not (self.is_endless or self.tests.cases):
            raise ProblemError(f"{problem.id} has no {' or '.join(origins)} to take inputs from")

    def rng(self, number: int) -> RandomSource:
        return RandomSource(self.seed << 48 | number)

    def _is_accepted(self, known: KnownFormat) -> bool:
        """Whether the validators allow most of what a statement's format gives.

        If they do not, probing them gives a better format.
        """
        source, rng = FormatSource(known, None), RandomSource(0)
        inputs = (
            source.draw(random_style(known.format.spec, rng, scale), rng) for scale in range(2, 8)
        )
        return (
            sum(
                self._engine.in_order(
                    lambda each: bool(each and self._oracle.accepts(each.data)), list(inputs)
                )
            )
            > 4
        )

    def infer_format(self, *more_examples: bytes) -> InputInference | None:
        """Infer a format from the tests, the outputs of `--generator` and any more inputs."""
        examples = small_examples(case.input.read() for case in self._examples)
        if self.generators.is_command:
            generate = partial(self.generators.generate, self.generators.recipes[0])
            rngs = (self.rng(~number) for number in range(_GENERATED_EXAMPLES))
            outputs = (each.data for each in self._engine.in_order(generate, rngs))
            examples += small_examples(sorted(outputs, key=len))
        models = infer_models([*examples, *more_examples], self._examples, self._settings.bounds_s)
        return InputInference(models, self._oracle, self._settings) if models else None
