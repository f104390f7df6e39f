"""Inputs from the plan's generators, or from the one that `--generator` names."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._judging.generators import InputGenerator
from hardcase._problem.plan import MAX_SEED, Recipe
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.generator_command import GeneratorCommand


class GeneratorSource:
    def __init__(
        self,
        generator: InputGenerator,
        planned: tuple[Recipe, ...],
        command: GeneratorCommand | None,
        test_bytes: Mapping[str, int],
    ) -> None:
        self._generator, self._test_bytes = generator, test_bytes
        kinds = {(r.generator, r.args): r for r in planned if r.generator and r.is_seeded}
        self.recipes = sorted(kinds.values(), key=self.usual_bytes)
        self.is_command, self.warning = command is not None, None
        if command:
            recipe, self.warning = command.recipe(generator)
            self.recipes = [recipe]

    def usual_bytes(self, recipe: Recipe) -> int:
        return self._test_bytes.get(recipe.name, 0)

    def generate(self, recipe: Recipe, rng: RandomSource) -> CandidateInput:
        assert recipe.generator
        seeded = replace(recipe, seed=rng.between(0, MAX_SEED))
        command = " ".join([recipe.generator.name, *seeded.seeded_args])
        return CandidateInput(self._generator.input(seeded), f"made by `{command}`", recipe=recipe)
