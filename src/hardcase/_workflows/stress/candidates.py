"""The inputs that a search tries: from the format, the generators and the pinned tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.mutate import mutated, with_one_value_changed
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style, scaled_down
from hardcase._inputs.infer import infer
from hardcase._inputs.infer.model import LIKELIEST, STEPS
from hardcase._inputs.syntax.nodes import Spec
from hardcase._inputs.text_edits import changed_text
from hardcase._inputs.validate.read import read
from hardcase._inputs.validate.read_field import InvalidInputError
from hardcase._inputs.write import write
from hardcase._judging.engine import Engine
from hardcase._judging.generators import InputGenerator
from hardcase._judging.kept_inputs import where_kept
from hardcase._problem.model import Case, Problem
from hardcase._problem.plan import MAX_SEED, Recipe
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.inference import (
    QUICK_INFERENCE,
    InferenceSettings,
    InputInference,
    explaining_all,
    small_examples,
)
from hardcase._workflows.stress.results import ORIGINS, Origin
from hardcase._workflows.stress.schedule import STRICT_STAGES, Stage, stage_of, stages

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record
    from hardcase._workflows.stress.oracle import StressOracle

# An input past this takes so long to draw that it would overrun a search's budget.
MOST_VALUES = 3_000_000
_SMALL_FIRST = 160  # so many inputs are drawn, in growing sizes, before anything else is tried
_SMALL = 8
_LARGE_BYTES = 10_000
# With an inferred format:
_FIRST_TESTS, _TESTS_FROM = 4, 400  # the other tests are mixed in from this input on
_MOST_GUESSED_VALUES = 300_000
_MOST_SLOW_INPUTS = 2
_GENERATED_EXAMPLES = 16


class CandidateInput(Struct, frozen=True):
    """An input to try, not yet known to be valid."""

    data: bytes
    origin: str
    like: Case | None = None  # the test whose settings it is judged under
    pinned: bool = False  # it is that test, unchanged
    recipe: Recipe | None = None  # if a generator made it
    is_guess: bool = False  # it was made with no declared format to go by
    stage: Stage | None = None  # if an inferred format made it

    def whereabouts(self) -> str:
        """For an error message: where the input came from, and the file that now holds it."""
        return f"\nThe input ({self.origin}) {where_kept(self.data)}"


def fingerprint(data: bytes) -> bytes:
    return blake2b(data, digest_size=12).digest()


class CandidateSource:
    """Makes candidate inputs, from any thread. Each depends only on the seed and its number."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        oracle: StressOracle,
        seed: int,
        origins: Collection[Origin] = ORIGINS,
        command: GeneratorCommand | None = None,
        settings: InferenceSettings = QUICK_INFERENCE,
    ) -> None:
        self.seed, self._engine, self._oracle = seed, engine, oracle
        self._origins, self._settings = origins, settings
        self._generator = InputGenerator(engine, problem)
        self._declared = (
            problem.authoring.input_format.spec if problem.authoring.input_format else None
        )
        self.is_declared = self._declared is not None
        sized = [
            (_bytes_of(case), case)
            for case in (*problem.judging.cases, *problem.authoring.unanswered)
        ]
        sized.sort(key=lambda pair: pair[0])
        self._bytes = {case.name: size for size, case in sized}
        self._examples = [case for _, case in sized]
        self._unanswered = {case.name for case in problem.authoring.unanswered}
        usable = [c for c in self._examples if oracle.name or c.name not in self._unanswered]
        self.tests = usable if "tests" in origins else []
        # Large tests are changed less often, so that each costs about the same time in all.
        self._weights = list(accumulate(1 / (self._bytes[c.name] + 200) for c in self.tests))
        recipes = (
            problem.authoring.plan.recipes
            if problem.authoring.plan and "generators" in origins
            else ()
        )
        self._recipes_by_name = {recipe.name: recipe for recipe in recipes if recipe.generator}
        kinds = {(r.generator, r.args): r for r in recipes if r.generator and r.is_seeded}
        self.recipes = sorted(kinds.values(), key=self.usual_bytes)
        self.warnings: tuple[str, ...] = ()
        self._has_command = command is not None
        if command:
            recipe, warning = command.recipe(self._generator)
            self.recipes, self.warnings = [recipe], (warning,) if warning else ()
        self._record_of = lru_cache(maxsize=256)(self._read_test)
        self.may_guess = may_guess = (
            problem.judging.task.input_is_free_text
            and not self.is_declared
            and (oracle.can_answer or not settings.needs_answers)
        )
        self.inference = self.inferred() if may_guess else None
        self._edits_text = may_guess and not self.inference and oracle.has_validators
        cautious = settings.cautious or self._has_command
        self._stages = stages(validated=oracle.has_validators, cautious=cautious)
        self._slow: Counter[Stage] = Counter()
        if not (self.drawing or self.recipes or self.tests):
            raise ProblemError(f"{problem.id} has no {' or '.join(origins)} to take inputs from")

    def inferred(self, also: bytes | None = None) -> InputInference | None:
        """Infer a format from the tests, the outputs of `--generator` and one more input."""
        examples = small_examples(case.input.read() for case in self._examples)
        if self._has_command:
            rngs = (self.rng(~number) for number in range(_GENERATED_EXAMPLES))
            made = self._engine.in_order(partial(self.generated, self.recipes[0]), rngs)
            examples += small_examples(sorted((each.data for each in made), key=len))
        examples += [also] if also else []
        seconds = self._settings.bounds_s
        models = explaining_all(examples, self._examples, seconds) if seconds else infer(examples)
        return InputInference(models, self._oracle, self._settings.probing) if models else None

    @property
    def spec(self) -> Spec | None:
        """The declared format, or else the best guess at one."""
        if self.inference is None:
            return self._declared
        if self._oracle.has_validators or self.inference.model.thorough:
            return self.inference.spec(LIKELIEST, probed=True)
        return self.inference.spec(STEPS[1 if self._settings.cautious else -1], probed=False)

    @property
    def inferred_from(self) -> int | None:
        return self.inference.model.table.examples if self.inference else None

    @property
    def drawing(self) -> bool:
        return (self.is_declared or self.inference is not None) and "format" in self._origins

    @property
    def endless(self) -> bool:
        changes_tests = self.is_declared or self.inference or self._edits_text
        return bool(self.recipes or self.drawing or (changes_tests and self.tests))

    def usual_bytes(self, recipe: Recipe) -> int:
        return self._bytes.get(recipe.name, 0)

    def rng(self, number: int) -> RandomSource:
        return RandomSource(self.seed << 48 | number)

    def numbered(self, number: int) -> CandidateInput | None:
        """Small inputs come first and stay the most common. None where one could not be made."""
        rng = self.rng(number)
        if self.inference and (self.drawing or self.tests):
            return self._inferred_input(self.inference, number, rng)
        if not self.drawing:
            return self._without_drawing(number, rng)
        if number < _SMALL_FIRST:
            return self.drawn(rng, (number + 12) * _SMALL // _SMALL_FIRST)
        turn, place = divmod(number - _SMALL_FIRST, 4)
        if place == 0 and turn < len(self.tests):
            return self.test(turn)
        if place == 0 and self.tests:
            return self._changed_test(rng)
        # Running a program is far slower than a draw.
        if place == 1 and self.recipes and turn % 40 == 39:
            return self.generated(self.recipes[turn // 40 % len(self.recipes)], rng)
        if place == 2 and turn % 200 == 99:
            assert self.spec
            return self.largest(random_style(self.spec, rng, None), rng)
        if rng.percent(75):
            return self.drawn(rng, rng.between(1, _SMALL))
        # Ten times the size is a tenth as likely, and so gets about the same share of the time.
        return self.drawn(rng, int(_SMALL / 2 / (rng.fraction() + 1e-9)))

    def _inferred_input(
        self, inference: InputInference, number: int, rng: RandomSource
    ) -> CandidateInput | None:
        """The smallest tests come first, as they show whether the trusted solution works."""
        first = sum(self._bytes[case.name] <= _LARGE_BYTES for case in self.tests[:_FIRST_TESTS])
        if number < first:
            return self.test(number)
        number -= first
        turn, place = divmod(number - _TESTS_FROM, 5)
        if place == 0 and 0 <= turn < len(self.tests) - first:
            return self.test(first + turn)
        # The user's own generator gets three turns in four, and a plan's one in four.
        if self.recipes and (number % 4 < 3) == self._has_command:
            return self.generated(self.recipes[rng.scaled(len(self.recipes) - 1)], rng)
        stage = stage_of(number, self._stages, rng)
        stage = STRICT_STAGES[0] if self._slow[stage] >= _MOST_SLOW_INPUTS else stage
        return self.at_stage(inference, stage, rng, is_early=number < _TESTS_FROM)

    def at_stage(
        self, inference: InputInference, stage: Stage, rng: RandomSource, *, is_early: bool
    ) -> CandidateInput | None:
        spec = inference.spec(stage.step, probed=stage.probed)
        # A small change to a valid input is the likeliest to keep to a rule that no format has.
        is_refused = stage.probed and inference.probed().is_often_refused
        if self.tests and stage.changes_one_value:
            made = self._test_with_one_value_changed(rng, spec)
        elif self.tests and self._oracle.has_validators and rng.percent(35 if is_refused else 5):
            made = self._changed_test(rng, small=True, as_text=True)
        elif self.tests and (rng.percent(70 if is_refused else 20) or not self.drawing):
            made = self._changed_test(rng, spec, small=is_early or rng.percent(90))
        else:
            scale = rng.between(1, _SMALL)
            if not is_early and rng.percent(15):
                scale = int(_SMALL / 2 / (rng.fraction() + 1e-9))
            made = self.styled(random_style(spec, rng, scale), rng, spec)
        return made and replace(made, stage=stage)

    def strictest(self, number: int) -> CandidateInput | None:
        """An input that keeps every property of the examples."""
        assert self.inference
        rng = self.rng(~number)
        return self.at_stage(self.inference, STRICT_STAGES[number % 2], rng, is_early=True)

    def note_slow(self, candidate: CandidateInput) -> None:
        """A stage whose inputs keep running out of time would use up the whole budget."""
        if candidate.stage:
            self._slow[candidate.stage] += 1

    def _without_drawing(self, number: int, rng: RandomSource) -> CandidateInput | None:
        if number < len(self.tests):
            return self.test(number)
        turn = number - len(self.tests)
        if (self.is_declared or self._edits_text) and self.tests:
            turn, place = divmod(turn, 4)
            if (place == 3 if self._has_command else place) or not self.recipes:
                return self._changed_test(rng)
        if not self.recipes:
            return None
        # Every other turn goes round all the generators; the rest favour those of small inputs.
        which = rng.scaled(len(self.recipes) - 1) if turn % 2 else turn // 2
        return self.generated(self.recipes[which % len(self.recipes)], rng)

    def drawn(self, rng: RandomSource, scale: int) -> CandidateInput | None:
        assert self.spec
        return self.styled(random_style(self.spec, rng, scale), rng)

    def largest(self, style: dict[int, Distribution], rng: RandomSource) -> CandidateInput | None:
        """An input of a style for the largest sizes, or as near to those as can be drawn."""
        assert self.spec
        smaller = (scaled_down(self.spec, style, width) for width in (None, 10**6, 10**5, 1500))
        return next(filter(None, (self.styled(each, rng) for each in smaller)), None)

    def styled(
        self, style: Mapping[int, Distribution], rng: RandomSource, spec: Spec | None = None
    ) -> CandidateInput | None:
        most_values = _MOST_GUESSED_VALUES if spec else MOST_VALUES
        spec = spec or self.spec
        assert spec
        try:
            record = draw(spec, style, rng, most_values=most_values)
        except DeadEndError:
            return None
        origin = f"drawn from the {'' if self.is_declared else 'inferred '}format"
        return CandidateInput(write(spec, record), origin, is_guess=not self.is_declared)

    def generated(self, recipe: Recipe, rng: RandomSource) -> CandidateInput:
        assert recipe.generator
        seeded = replace(recipe, seed=rng.between(0, MAX_SEED))
        command = " ".join([recipe.generator.name, *seeded.seeded_args])
        return CandidateInput(self._generator.input(seeded), f"made by `{command}`", recipe=recipe)

    def test(self, number: int) -> CandidateInput:
        return self.of_test(self.tests[number])

    def of_test(self, case: Case) -> CandidateInput:
        recipe, pinned = self._recipes_by_name.get(case.name), case.name not in self._unanswered
        return CandidateInput(case.input.read(), f"test {case.name}", case, pinned, recipe)

    def changed(
        self,
        parent: CandidateInput,
        record: Record,
        rng: RandomSource,
        resize: int = 20,
        spec: Spec | None = None,
    ) -> CandidateInput | None:
        """`record` holds the parent's values."""
        spec = spec or self.spec
        assert spec
        try:
            for _ in range(1 + rng.scaled(2 if len(parent.data) < _LARGE_BYTES else 0)):
                record = mutated(spec, record, rng, resize=resize, most_values=MOST_VALUES)
        except DeadEndError:
            return None
        origin = parent.origin.removesuffix(", changed") + ", changed"
        return CandidateInput(write(spec, record), origin, is_guess=not self.is_declared)

    def _test_with_one_value_changed(self, rng: RandomSource, spec: Spec) -> CandidateInput | None:
        number = rng.below(min(len(self.tests), _FIRST_TESTS))
        name = self.tests[number].name
        record = self._record_of(number, spec) if self._bytes[name] <= _LARGE_BYTES else None
        if record is None:
            return None
        try:
            data = write(spec, with_one_value_changed(spec, record, rng))
        except DeadEndError:
            return None
        return CandidateInput(data, f"test {name}, changed", is_guess=True) if data else None

    def _changed_test(
        self,
        rng: RandomSource,
        spec: Spec | None = None,
        *,
        small: bool = False,
        as_text: bool = False,
    ) -> CandidateInput | None:
        point = rng.fraction() * self._weights[-1]
        number = next(at for at, weight in enumerate(self._weights) if weight >= point)
        if small and self._bytes[self.tests[number].name] > _LARGE_BYTES:
            number = 0
        test = self.test(number)
        if as_text or self._edits_text:
            changed = changed_text(test.data, rng)
            return CandidateInput(changed, f"{test.origin}, changed", is_guess=True)
        record = self._record_of(number, spec)
        return None if record is None else self.changed(test, record, rng, spec=spec)

    def _read_test(self, number: int, spec: Spec | None) -> Record | None:
        return self.parsed(self.tests[number].input.read(), spec)

    def parsed(self, data: bytes, spec: Spec | None = None) -> Record | None:
        """None if there is no format, or the input does not follow it."""
        spec = spec or self.spec
        data = self.inference.model.tidied(data) if self.inference else data
        try:
            return read(spec, data) if spec else None
        except InvalidInputError:
            return None


def _bytes_of(case: Case) -> int:
    return sum(map(len, case.input.chunks()))
