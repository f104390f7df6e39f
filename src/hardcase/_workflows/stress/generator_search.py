"""Asking the generators for a smaller failure, where the input itself cannot be cut down."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from hardcase._errors import JudgeError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._judging.engine import Engine
from hardcase._problem.plan import Recipe
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.failure_predicate import FailurePredicate
from hardcase._workflows.stress.results import OnInput
from hardcase._workflows.stress.sources import InputSources

_Make = Callable[[CandidateInput, RandomSource], CandidateInput | None]

_GENERATIONS_A_ROUND = 8
_FRUITLESS_ROUNDS = 10
_LOWERING_SHARE = 0.15  # of the budget
_NUMBER_ARGUMENT = re.compile(r"(|[^=]*=)([1-9][0-9]{0,17})")


class GeneratorSearch:
    def __init__(
        self, engine: Engine, sources: InputSources, predicate: FailurePredicate, on_input: OnInput
    ) -> None:
        self._engine, self._sources, self._predicate = engine, sources, predicate
        self._on_input = on_input

    def with_lower_arguments(self, found: CandidateInput) -> bytes | None:
        """Rerun its generator with lower numbers: that shortens a chain, which no cut could."""
        if not (found.recipe and any(map(_NUMBER_ARGUMENT.fullmatch, found.recipe.args))):
            return None
        smallest = self._smallest(found, self._generate_smaller, _LOWERING_SHARE)
        return None if smallest is found else smallest.data

    def with_any_recipe(self, found: CandidateInput, *, validated: bool) -> CandidateInput:
        sources = self._sources

        def make(best: CandidateInput, rng: RandomSource) -> CandidateInput | None:
            # Arguments that the author never gave may make nonsense, which a validator tells.
            if best.recipe and validated and rng.percent(75):
                return self._generate_smaller(best, rng)
            recipes = [
                r
                for r in sources.generators.recipes
                if sources.generators.usual_bytes(r) <= 2 * len(best.data)
            ]
            recipes += [best.recipe] if best.recipe else []
            return sources.generators.generate(rng.choice(recipes), rng) if recipes else None

        return self._smallest(found, make)

    def _smallest(self, best: CandidateInput, make: _Make, share: float = 1.0) -> CandidateInput:
        """Go on until the generators have long given no smaller failure."""
        deadline = self._predicate.deadline(share)
        number = fruitless = 0
        while fruitless < _FRUITLESS_ROUNDS and time.monotonic() < deadline:
            numbers = range(number, number + _GENERATIONS_A_ROUND)
            number = numbers.stop
            wanted = takewhile(lambda _: time.monotonic() <= deadline, numbers)
            fruitless += 1
            for made in self._engine.in_order(partial(self._smaller_failure, make, best), wanted):
                if made and len(made.data) < len(best.data):
                    best, fruitless = made, 0
                self._on_input(f"looking for a failure under {len(best.data):,} bytes")
        return best

    def _smaller_failure(
        self, make: _Make, best: CandidateInput, number: int
    ) -> CandidateInput | None:
        made = make(best, self._sources.rng(~number))
        if made is None or len(made.data) >= len(best.data):
            return None
        return made if self._predicate.failure_on(made.data, made.origin) else None

    def _generate_smaller(self, best: CandidateInput, rng: RandomSource) -> CandidateInput | None:
        assert best.recipe
        try:
            return self._sources.generators.generate(_with_a_lower_number(best.recipe, rng), rng)
        except JudgeError:  # the generator need not take arguments that its author never gave
            return None


def _with_a_lower_number(recipe: Recipe, rng: RandomSource) -> Recipe:
    args = list(recipe.args)
    numbers = [(at, m) for at, arg in enumerate(args) if (m := _NUMBER_ARGUMENT.fullmatch(arg))]
    if numbers:
        at, match = rng.choice(numbers)
        value = int(match[2])
        lower = rng.scaled(value - 1) if rng.percent(50) else rng.between(value // 2, value - 1)
        args[at] = f"{match[1]}{lower}"
    return replace(recipe, args=tuple(args))
