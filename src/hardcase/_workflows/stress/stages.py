"""Which of the inferred formats each input of a search is drawn from.

A search starts with the format that keeps closest to the examples, and loosens it in steps, so
that the first failure to be found is the one likeliest to be on a valid input.
"""

from __future__ import annotations

from typing import NamedTuple

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.infer.model import LIKELIEST, STEPS, Step


class Stage(NamedTuple):
    step: Step
    needs_probing: bool
    opening_inputs: int  # how many in a row it gets when it is first reached
    percent: int  # of the inputs after those
    changes_one_value: bool = False  # its inputs are tests with one value changed


# The less a test is changed, the likelier it is to keep rules that the format does not state.
_ONE_VALUE_CHANGED = Stage(STEPS[0], False, 40, 0, changes_one_value=True)
STRICT_STAGES = (Stage(STEPS[0], False, 80, 30), Stage(STEPS[1], False, 50, 20))
_LOOSE_STAGES = (
    Stage(STEPS[2], True, 90, 30),
    Stage(STEPS[3], True, 40, 10),
    Stage(STEPS[4], True, 50, 10),
)
_VALIDATED_STAGES = (
    Stage(STEPS[0], False, 30, 8),
    Stage(STEPS[2], False, 50, 12),
    Stage(LIKELIEST, True, 100, 75),
    Stage(STEPS[4], False, 0, 5),
)


def stages(has_validators: bool, is_cautious: bool) -> tuple[Stage, ...]:
    """The stages of a search. A cautious one with no validator keeps to the strict ones."""
    if has_validators:
        return _VALIDATED_STAGES
    return (_ONE_VALUE_CHANGED, *STRICT_STAGES, *(() if is_cautious else _LOOSE_STAGES))


def stage_of(number: int, among: tuple[Stage, ...], rng: RandomSource) -> Stage:
    for stage in among:
        if (number := number - stage.opening_inputs) < 0:
            return stage
    point = rng.below(sum(stage.percent for stage in among))
    return next(stage for stage in among if (point := point - stage.percent) < 0)
