"""Inputs from the problem's own tests: as they are, and with small changes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate

from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.mutate import with_one_value_changed
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Spec
from hardcase._inputs.text_edits import mutate_text
from hardcase._inputs.write import write
from hardcase._problem.model import Case, Problem
from hardcase._workflows.stress.candidate import LARGE_BYTES, CandidateInput
from hardcase._workflows.stress.sources.from_format import FormatSource

_MOST_CHANGED_BYTES = 2 << 20  # a change to a larger test takes seconds


class PinnedSource:
    """`cases` come smallest first, and are known by their place in that order."""

    def __init__(
        self, problem: Problem, cases: list[Case], sizes: Mapping[str, int], formats: FormatSource
    ) -> None:
        self.cases, self._formats = cases, formats
        self._unanswered = {case.name for case in problem.authoring.unanswered}
        plan = problem.authoring.plan
        self._recipes = {r.name: r for r in (plan.recipes if plan else ()) if r.generator}
        own = [sizes[case.name] for case in cases if sizes[case.name] <= _MOST_CHANGED_BYTES]
        self.can_change, self.small_count = bool(own), sum(size <= LARGE_BYTES for size in own)
        # Large tests are changed less often, so that each costs about the same time in all.
        self._weights = list(accumulate(1 / (size + 200) for size in own))
        self._record = lru_cache(256)(lambda at, spec: formats.read(cases[at].input.read(), spec))

    def of_case(self, case: Case) -> CandidateInput:
        recipe, is_pinned = self._recipes.get(case.name), case.name not in self._unanswered
        return CandidateInput(case.input.read(), f"test {case.name}", case, is_pinned, recipe)

    def at(self, number: int) -> CandidateInput:
        return self.of_case(self.cases[number])

    def mutate(
        self, rng: RandomSource, spec: Spec | None = None, *, only_small: bool = False
    ) -> CandidateInput | None:
        """A random test, changed in a way that keeps to the format."""
        number = self._choose(rng, only_small)
        record = self._record(number, spec)
        return self._formats.mutate(self.at(number), record, rng, spec=spec) if record else None

    def edit_text(self, rng: RandomSource, *, only_small: bool = False) -> CandidateInput:
        """A random test with lines or tokens changed, which only a validator can vouch for."""
        test = self.at(self._choose(rng, only_small))
        return CandidateInput(mutate_text(test.data, rng), f"{test.origin}, changed", is_guess=True)

    def change_one_value(self, number: int, rng: RandomSource, spec: Spec) -> CandidateInput | None:
        record, origin = self._record(number, spec), f"test {self.cases[number].name}, changed"
        try:
            data = record and write(spec, with_one_value_changed(spec, record, rng))
        except DeadEndError:
            return None
        return CandidateInput(data, origin, is_guess=True) if data else None

    def _choose(self, rng: RandomSource, only_small: bool) -> int:
        point = rng.fraction() * self._weights[-1]
        number = next(at for at, weight in enumerate(self._weights) if weight >= point)
        return 0 if only_small and number >= self.small_count else number
