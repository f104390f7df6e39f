"""The schedule of a search: which source makes each input. Small inputs come first and most."""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style
from hardcase._inputs.syntax.nodes import Spec
from hardcase._problem.call_format.format import CallFormat
from hardcase._problem.call_format.search import call_at
from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.extreme_styles import boundary_style, largest_period, largest_style
from hardcase._workflows.stress.sources import InputSources
from hardcase._workflows.stress.stages import STRICT_STAGES, Stage, stage_of, stages

_OPENING_DRAWS = 160  # before any test or generator is tried
_GROWING_DRAWS, _CAUTIOUS_DRAWS, _FIRST_LARGEST_TURN = 80, 120, 20
_SMALL_SCALE = 8
_LADDER = (30, 300, 60, 1000, 12, 20, 40, 100)  # overflows and wrong moduli need some size
# With an inferred format:
_FIRST_TESTS, _TESTS_FROM = 4, 400  # the other tests are mixed in from this input on
_MOST_SLOW_INPUTS = 2


class Schedule:
    """Each method gives None where its input could not be made."""

    def __init__(self, sources: InputSources, *, has_validators: bool, is_cautious: bool) -> None:
        self._sources, self._has_validators = sources, has_validators
        self._format, self._tests, self._generators = (
            sources.format,
            sources.tests,
            sources.generators,
        )
        self._stages = stages(has_validators, is_cautious or sources.generators.is_command)
        self._time_outs: Counter[Stage] = Counter()

    def input_at(self, number: int) -> CandidateInput | None:
        sources, rng = self._sources, self._sources.rng(number)
        if sources.calls:
            return self._by_call_format(sources.calls, number, rng)
        if (
            not self._format.known
            and self._format.inference
            and (sources.can_draw or sources.can_change_tests)
        ):
            return self._by_inferred_format(number, rng)
        if sources.can_draw:
            return self._by_known_format(number, rng)
        return self._without_drawing(number, rng)

    def strict_input_at(self, number: int) -> CandidateInput | None:
        """An input of a second series, in which each keeps every property of the examples."""
        if calls := self._sources.calls:
            return _drawn_call(call_at(calls, number % 200, self._sources.rng(~number)))
        return self._at_stage(STRICT_STAGES[number % 2], self._sources.rng(~number), is_early=True)

    def note_time_out(self, candidate: CandidateInput) -> None:
        """Drop a stage whose inputs keep running out of time, as it would use up the budget."""
        if candidate.stage:
            self._time_outs[candidate.stage] += 1

    def _by_call_format(
        self, calls: CallFormat, number: int, rng: RandomSource
    ) -> CandidateInput | None:
        turn, place = divmod(number, 4)
        if place == 0 and turn < len(self._tests.cases):
            return self._tests.at(turn)
        if (recipes := self._generators.recipes) and (place != 3) == self._generators.is_command:
            return self._generators.generate(rng.choice(recipes), rng)
        return _drawn_call(call_at(calls, number, rng))

    def _by_known_format(self, number: int, rng: RandomSource) -> CandidateInput | None:
        source, tests, recipes = self._format, self._tests, self._generators.recipes
        # With no reference, the samples show first whether the trusted solution works.
        first = 0 if source.is_declared else min(tests.small_count, _FIRST_TESTS)
        if number < first:
            return tests.at(number)
        number -= first
        if self._generators.is_command and number % 4 < 3:
            return self._generators.generate(recipes[0], rng)
        spec = self._spec_at(number, rng)
        turn, place = divmod(number, 4)
        if (
            number >= _OPENING_DRAWS
            and place == 0
            and turn - _OPENING_DRAWS // 4 < len(tests.cases) - first
        ):
            return tests.at(first + turn - _OPENING_DRAWS // 4)
        if (
            place == 0
            and tests.can_change
            and (number >= _OPENING_DRAWS or spec is not source.spec)
        ):
            return tests.mutate(rng, spec)
        # Running a program is far slower than a draw.
        if place == 1 and recipes and turn % 40 == 39:
            return self._generators.generate(recipes[turn // 40 % len(recipes)], rng)
        if place == 2 and turn >= _FIRST_LARGEST_TURN:
            count, is_due = divmod(turn - _FIRST_LARGEST_TURN, largest_period(spec))
            if not is_due:
                made = source.draw_largest(largest_style(spec, count, rng), rng, spec)
                return made and replace(made, is_largest=True)
        if place == 3 and turn > 1 and (style := boundary_style(spec, turn - 2, rng)):
            return source.draw(style, rng, spec)
        if place == 1 and turn > 3 and (turn < _OPENING_DRAWS // 4 or turn % 2):
            scale = _LADDER[turn % len(_LADDER)]
        elif number < _GROWING_DRAWS:
            scale = (number + 12) * _SMALL_SCALE // _GROWING_DRAWS
        else:
            scale = rng.between(1, _SMALL_SCALE) if rng.percent(70) else _any_scale(rng)
        return source.draw(random_style(spec, rng, scale), rng, spec)

    def _spec_at(self, number: int, rng: RandomSource) -> Spec:
        """The cautious formats come first, so that the first failure is likeliest to be valid."""
        specs = [*self._format.cautious_specs, self._format.spec]
        turn = number // _CAUTIOUS_DRAWS
        spec = (
            specs[turn]
            if turn < len(specs) - 1 or len(specs) == 1 > turn
            else specs[-1]
            if len(specs) == 1
            else rng.choice(specs)
        )
        assert spec
        return spec

    def _by_inferred_format(self, number: int, rng: RandomSource) -> CandidateInput | None:
        # The smallest tests come first, as they show whether the trusted solution works.
        first = min(self._tests.small_count, _FIRST_TESTS)
        if number < first:
            return self._tests.at(number)
        number -= first
        turn, place = divmod(number - _TESTS_FROM, 5)
        if place == 0 and 0 <= turn < len(self._tests.cases) - first:
            return self._tests.at(first + turn)
        # The user's own generator gets three turns in four, and a plan's one in four.
        if (recipes := self._generators.recipes) and (
            number % 4 < 3
        ) == self._generators.is_command:
            return self._generators.generate(recipes[rng.scaled(len(recipes) - 1)], rng)
        stage = stage_of(number, self._stages, rng)
        stage = STRICT_STAGES[0] if self._time_outs[stage] >= _MOST_SLOW_INPUTS else stage
        return self._at_stage(stage, rng, is_early=number < _TESTS_FROM)

    def _at_stage(
        self, stage: Stage, rng: RandomSource, *, is_early: bool
    ) -> CandidateInput | None:
        inference, tests, can_draw = self._format.inference, self._tests, self._sources.can_draw
        assert inference
        spec = inference.spec(stage.step, after_probing=stage.needs_probing)
        # A small change to a valid input is the likeliest to keep to a rule that no format has.
        is_refused = stage.needs_probing and inference.probe().is_often_refused
        if tests.small_count and stage.changes_one_value:
            made = tests.change_one_value(
                rng.below(min(tests.small_count, _FIRST_TESTS)), rng, spec
            )
        elif tests.small_count and self._has_validators and rng.percent(35 if is_refused else 5):
            made = tests.edit_text(rng, only_small=True)
        elif (tests.small_count and rng.percent(70 if is_refused else 20)) or not can_draw:
            made = tests.mutate(rng, spec, only_small=is_early or rng.percent(90))
        else:
            scale = rng.between(1, _SMALL_SCALE)
            scale = _any_scale(rng) if not is_early and rng.percent(15) else scale
            made = self._format.draw(random_style(spec, rng, scale), rng, spec)
        return made and replace(made, stage=stage)

    def _without_drawing(self, number: int, rng: RandomSource) -> CandidateInput | None:
        tests, recipes = self._tests, self._generators.recipes
        if number < len(tests.cases):
            return tests.at(number)
        turn = number - len(tests.cases)
        if self._sources.can_change_tests:
            turn, place = divmod(turn, 4)
            if (place == 3 if self._generators.is_command else place) or not recipes:
                return tests.edit_text(rng) if self._sources.edits_text else tests.mutate(rng)
        if not recipes:
            return None
        # Every other turn goes round all the generators; the rest favour those of small inputs.
        which = rng.scaled(len(recipes) - 1) if turn % 2 else turn // 2
        return self._generators.generate(recipes[which % len(recipes)], rng)


def _drawn_call(data: bytes | None) -> CandidateInput | None:
    return CandidateInput(data, "drawn from the inferred format", is_guess=True) if data else None


def _any_scale(rng: RandomSource) -> int:
    """Ten times the size is a tenth as likely, and so gets about the same share of the time."""
    return int(_SMALL_SCALE / 2 / (rng.fraction() + 1e-9))
