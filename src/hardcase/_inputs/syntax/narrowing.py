"""The conditions that a group adds to a format, while they wait for their place in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hardcase._inputs.syntax.names import Names
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._text import did_you_mean

if TYPE_CHECKING:
    from hardcase._inputs.syntax.group_condition import GroupCondition

_OPTION = re.compile(r"\s*([^\W\d]\w*)\s+is\s+(?:an?\s+)?(\w+)\s*")
_WORDS = {"and", "or", "not", "total", "distinct", "sorted", "descending", "strictly"}


class Narrowing:
    """Places a group's conditions, each after the line that reads the last of its names."""

    def __init__(self, conditions: Sequence[GroupCondition], names: Names, text: str) -> None:
        fields = set(re.findall(r"(\w+)\s*:[ \t]*\w", text))
        self._names = names
        self._conditions: list[tuple[GroupCondition, set[str]]] = []
        self._options: list[tuple[GroupCondition, str]] = []
        self._placed: set[GroupCondition] = set()
        for condition in conditions:
            if found := _OPTION.fullmatch(condition.text):
                names.added_options.setdefault(found[1], []).append(found[2])
                self._options.append((condition, found[1]))
                continue
            subscripts = set(re.findall(r"\w+", " ".join(re.findall(r"\[(.*?)\]", condition.text))))
            used = Tokens(condition.text, condition.place).names() - _WORDS
            self._conditions.append((condition, (used - subscripts) | (subscripts & fields)))

    def due(self, declared: set[str]) -> Iterator[Tokens]:
        """The conditions that can be checked now that these names have been read."""
        for condition, used in self._conditions:
            if used & declared and all(map(self._names.is_visible, used)):
                self._placed.add(condition)
                yield Tokens(condition.text, condition.place)

    def finish(self, known: set[str]) -> None:
        """Raise for a condition that found no place."""
        waiting = [each for each in self._conditions if each[0] not in self._placed]
        waiting += [(condition, {name}) for condition, name in self._options if name not in known]
        for condition, used in waiting:
            tokens = Tokens(condition.text, condition.place)
            for name in sorted(used - known):
                hint = did_you_mean(name, sorted(known))
                tokens.fail(f"the input format has no field called {name}{hint}")
            tokens.fail(f"no block of the input format has all the names of {condition.text}")
