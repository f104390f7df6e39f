"""The default output validator's arguments, to and from our comparison rule."""

from __future__ import annotations

import math
from collections.abc import Sequence

from hardcase._formats.icpc.settings import parse_number
from hardcase._problem.model import Comparison
from hardcase._text import did_you_mean

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_ABSOLUTE, _RELATIVE = "float_absolute_tolerance", "float_relative_tolerance"
_TOLERANCES = {
    _ABSOLUTE: (_ABSOLUTE,),
    _RELATIVE: (_RELATIVE,),
    "float_tolerance": (_ABSOLUTE, _RELATIVE),
}


def comparison_for(arguments: Sequence[str], *, repeats_allowed: bool) -> Comparison:
    """Raise ValueError for arguments that the default validator would refuse."""
    switches = set()
    tolerances: dict[str, float] = {}
    words = iter(arguments)
    for word in words:
        if word in _SWITCHES:
            switches.add(word)
            continue
        if word not in _TOLERANCES:
            hint = did_you_mean(word, [*_SWITCHES, *_TOLERANCES])
            raise ValueError(f"the default validator has no flag {word!r}{hint}")
        value = parse_number(next(words, ""))
        if value is None or not 0 <= value < math.inf:
            raise ValueError(f"{word} must be followed by a number, 0 or more")
        for kind in _TOLERANCES[word]:
            if kind in tolerances and not repeats_allowed:
                raise ValueError(f"{word} sets a tolerance that is already set")
            tolerances[kind] = value
    return Comparison(
        rule="exact" if "space_change_sensitive" in switches else "tokens",
        ignore_case="case_sensitive" not in switches,
        absolute_tolerance=tolerances.get(_ABSOLUTE),
        relative_tolerance=tolerances.get(_RELATIVE),
    )


def arguments_for(comparison: Comparison) -> tuple[str, ...] | None:
    """Return None for a rule that the default validator cannot follow."""
    tolerances = {
        _ABSOLUTE: comparison.absolute_tolerance,
        _RELATIVE: comparison.relative_tolerance,
    }
    given = {kind: value for kind, value in tolerances.items() if value is not None}
    if comparison.rule in ("line_tokens", "lines") or (comparison.exact_integers and given):
        return None
    arguments = [] if comparison.ignore_case else ["case_sensitive"]
    if comparison.rule == "exact":
        arguments.append("space_change_sensitive")
    for kind, value in given.items():
        arguments += [kind, repr(value)]
    return tuple(arguments)
