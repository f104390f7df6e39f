"""The inputs that a search tries: from the format, the generators and the pinned tests."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._formats.native.plan_section import MAX_SEED, is_seeded
from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.draw_field import DeadEndError
from hardcase._inputs.draw.mutate import mutated
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style, scaled_down
from hardcase._inputs.validate.read import read
from hardcase._inputs.validate.read_field import InvalidInputError
from hardcase._inputs.write import write
from hardcase._judging.engine import Engine
from hardcase._judging.generators import InputGenerator
from hardcase._judging.kept_inputs import where_kept
from hardcase._problem.model import Case, Problem, Recipe
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.results import ORIGINS, Origin

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

# An input past this takes so long to draw that it would overrun a search's budget.
MOST_VALUES = 3_000_000
_SMALL_FIRST = 160  # so many inputs are drawn, in growing sizes, before anything else is tried
_SMALL = 8
_LARGE_BYTES = 10_000


class CandidateInput(Struct, frozen=True):
    """An input to try, not yet known to be valid."""

    data: bytes
    origin: str
    like: Case | None = None  # the test whose settings it is judged under
    pinned: bool = False  # it is that test, unchanged
    recipe: Recipe | None = None  # if a generator made it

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
        seed: int,
        origins: Collection[Origin] = ORIGINS,
        command: GeneratorCommand | None = None,
    ) -> None:
        self.seed = seed
        self._generator = InputGenerator(engine, problem)
        self.spec = problem.input_format.spec if problem.input_format else None
        self.drawing = self.spec is not None and "format" in origins
        sized = [(sum(map(len, case.input.chunks())), case) for case in problem.cases]
        sized.sort(key=lambda pair: pair[0])
        self._bytes = {case.name: size for size, case in sized}
        self.tests = [case for _, case in sized] if "tests" in origins else []
        # Large tests are changed less often, so that each costs about the same time in all.
        self._weights = list(accumulate(1 / (size + 200) for size, _ in sized))
        recipes = problem.plan.recipes if problem.plan and "generators" in origins else ()
        self._recipes_by_name = {recipe.name: recipe for recipe in recipes if recipe.generator}
        kinds = {(r.generator, r.args): r for r in recipes if r.generator and is_seeded(r)}
        self.recipes = sorted(kinds.values(), key=self.usual_bytes)
        self.warnings: tuple[str, ...] = ()
        if command:
            recipe, warning = command.recipe(self._generator)
            self.recipes, self.warnings = [recipe], (warning,) if warning else ()
        self._record_of = lru_cache(maxsize=64)(self._read_test)
        if not (self.drawing or self.recipes or self.tests):
            raise ProblemError(f"{problem.id} has no {' or '.join(origins)} to take inputs from")

    @property
    def endless(self) -> bool:
        return bool(self.recipes or (self.spec and (self.drawing or self.tests)))

    def usual_bytes(self, recipe: Recipe) -> int:
        return self._bytes.get(recipe.name, 0)

    def rng(self, number: int) -> RandomSource:
        return RandomSource(self.seed << 48 | number)

    def numbered(self, number: int) -> CandidateInput | None:
        """Small inputs come first and stay the most common. None where one could not be made."""
        rng = self.rng(number)
        if not self.drawing:
            return self._without_drawing(number, rng)
        if number < _SMALL_FIRST:
            return self.drawn(rng, (number + 12) * _SMALL // _SMALL_FIRST)
        turn, place = divmod(number - _SMALL_FIRST, 4)
        if place == 0 and turn < len(self.tests):
            return self.test(turn)
        if place == 0 and self.tests:
            return self._changed_test(rng)
        if (
            place == 1 and self.recipes and turn % 40 == 39
        ):  # running a program is far slower than a draw
            return self.generated(self.recipes[turn // 40 % len(self.recipes)], rng)
        if place == 2 and turn % 200 == 99:
            assert self.spec
            return self.largest(random_style(self.spec, rng, None), rng)
        if rng.percent(75):
            return self.drawn(rng, rng.between(1, _SMALL))
        # Ten times the size is a tenth as likely, and so gets about the same share of the time.
        return self.drawn(rng, int(_SMALL / 2 / (rng.fraction() + 1e-9)))

    def _without_drawing(self, number: int, rng: RandomSource) -> CandidateInput | None:
        if number < len(self.tests):
            return self.test(number)
        turn = number - len(self.tests)
        if self.spec and self.tests:
            turn, place = divmod(turn, 4)
            if place or not self.recipes:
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

    def styled(self, style: Mapping[int, Distribution], rng: RandomSource) -> CandidateInput | None:
        assert self.spec
        try:
            record = draw(self.spec, style, rng, most_values=MOST_VALUES)
        except DeadEndError:
            return None
        return CandidateInput(write(self.spec, record), "drawn from the format")

    def generated(self, recipe: Recipe, rng: RandomSource) -> CandidateInput:
        assert recipe.generator
        seeded = replace(recipe, seed=rng.between(0, MAX_SEED))
        command = " ".join([recipe.generator.name, *seeded.seeded_args])
        return CandidateInput(self._generator.input(seeded), f"made by `{command}`", recipe=recipe)

    def test(self, number: int) -> CandidateInput:
        return self.of_test(self.tests[number])

    def of_test(self, case: Case) -> CandidateInput:
        recipe = self._recipes_by_name.get(case.name)
        return CandidateInput(
            case.input.read(), f"test {case.name}", case, pinned=True, recipe=recipe
        )

    def changed(
        self, parent: CandidateInput, record: Record, rng: RandomSource, resize: int = 20
    ) -> CandidateInput | None:
        """`record` holds the parent's values."""
        assert self.spec
        try:
            for _ in range(1 + rng.scaled(2 if len(parent.data) < _LARGE_BYTES else 0)):
                record = mutated(self.spec, record, rng, resize=resize, most_values=MOST_VALUES)
        except DeadEndError:
            return None
        return CandidateInput(
            write(self.spec, record), parent.origin.removesuffix(", changed") + ", changed"
        )

    def _changed_test(self, rng: RandomSource) -> CandidateInput | None:
        point = rng.fraction() * self._weights[-1]
        number = next(at for at, weight in enumerate(self._weights) if weight >= point)
        record = self._record_of(number)
        return None if record is None else self.changed(self.test(number), record, rng)

    def _read_test(self, number: int) -> Record | None:
        return self.parsed(self.tests[number].input.read())

    def parsed(self, data: bytes) -> Record | None:
        """None if there is no format, or the input does not follow it."""
        try:
            return read(self.spec, data) if self.spec else None
        except InvalidInputError:
            return None
