"""Turning a test plan's `draw:` request into a distribution for each field."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NoReturn

from hardcase._errors import ProblemError
from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.arrangements import ARRANGEMENTS, STRUCTURES
from hardcase._inputs.draw.distribution import SPREADS, Distribution
from hardcase._inputs.draw.graph import TREE_SHAPES
from hardcase._inputs.syntax.names import Names
from hardcase._inputs.syntax.nodes import Field, Repeat, Spec, all_nodes
from hardcase._inputs.syntax.parse_expression import ExpressionParser
from hardcase._inputs.syntax.parse_field import alphabet
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._text import did_you_mean, visible

_CLASSES = ("all", "sizes", "indices", "values")
_WORDS = {
    **dict.fromkeys(SPREADS, "spread"),
    **dict.fromkeys(ARRANGEMENTS, "arrangement"),
    **dict.fromkeys(STRUCTURES + TREE_SHAPES, "structure"),
}
_PART = re.compile(r"\[(?:\\.|[^\]\\])*\]|\S+")


def parse_request(spec: Spec, request: Mapping[str, object]) -> dict[int, Distribution]:
    """Turn a request into a style: a distribution for each field or graph, by its id."""
    fields = [field for field in spec.fields.values() if field.implied in ("", "length")]
    graphs = {n.id: n.graph for n in all_nodes(spec.body) if isinstance(n, Repeat) and n.graph}
    names = [field.name for field in fields] + [graph.name for graph in graphs.values()]
    asked = {}
    for key, value in request.items():
        asked[key] = _RequestEntry(spec, str(key), value, by_name=key in names)
        if key not in names and key not in _CLASSES:
            hint = did_you_mean(str(key), [*names, *_CLASSES])
            asked[key].fail(f"the input format has no field of that name{hint}")
    style = {}
    for field in fields:
        for key in (field.name, roles_of(spec).of(field), "all"):
            if key in asked and (key == field.name or key not in names):
                style[field.id] = asked[key].for_field(field)
                break
    for node_id, graph in graphs.items():
        if wanted := asked.get(graph.name) or asked.get("all"):
            style[node_id] = wanted.for_graph()
    return style


class _RequestEntry:
    """One key of a request. A key for a class of fields skips words that do not suit a member."""

    def __init__(self, spec: Spec, key: str, value: object, *, by_name: bool) -> None:
        self._spec = spec
        self._place = f"{spec.origin}: draw {{{visible(f'{key}: {value}')}}}"
        self._by_name = by_name
        self._words: dict[str, Any] = {}
        self._range: tuple[Any, Any] | None = None
        self._symbols: tuple[str, ...] = ()
        if isinstance(value, list):
            self.fail('put an alphabet in quotes, as in "[ab]"')
        if not isinstance(value, (str, int, float)) or isinstance(value, bool) or value == "":
            self.fail("expected a number, a range or words such as max")
        own_words = {w for f in spec.fields.values() if f.name == key for w in f.symbols}
        for part in _PART.findall(str(value)):
            if part in _WORDS:
                earlier = self._words.setdefault(_WORDS[part], part)
                if earlier != part:
                    self.fail(f"{earlier} and {part} do not go together")
            elif part in own_words:
                self._symbols += (part,)
            elif part.startswith("[") and part.endswith("]"):
                try:
                    self._symbols += alphabet(part)
                except ValueError as error:
                    self.fail(str(error))
            elif part[0].isalpha():
                self.fail(f"unknown word '{part}'{did_you_mean(part, [*_WORDS, *own_words])}")
            elif self._range:
                self.fail("give one number or one range, written without spaces")
            else:
                self._range = self._parse_range(part)

    def fail(self, reason: str) -> NoReturn:
        raise ProblemError(f"{self._place}: {visible(reason)}")

    def _parse_range(self, text: str) -> tuple[Any, Any]:
        tokens = Tokens(text, self._place)
        parser = ExpressionParser(tokens, Names())
        low = parser.number().value
        high = parser.number().value if tokens.accept("..") else low
        tokens.finish()
        if low > high:
            self.fail("the range is empty")
        return low, high

    def _unsuited(self, reason: str) -> None:
        if self._by_name:
            self.fail(reason)

    def for_graph(self) -> Distribution:
        shape = self._words.get("structure", "")
        others = {*self._words.values()} - {shape, "random"}
        if others or self._range or self._symbols or shape in STRUCTURES:
            self._unsuited(f"a tree or graph takes one of {', '.join(TREE_SHAPES)}")
        return Distribution(structure=shape if shape in TREE_SHAPES else "")

    def for_field(self, field: Field) -> Distribution:
        words = dict(self._words)
        structure = words.get("structure")
        is_parents = self._by_name and field.counter is not None and structure in TREE_SHAPES
        if not is_parents and (structure in TREE_SHAPES or (structure and len(field.lengths) != 2)):
            self._unsuited(
                f"'{structure}' is for a {'matrix' if structure in STRUCTURES else 'tree'}"
            )
            del words["structure"]
        if field.symbols:
            if self._range:
                self._unsuited(f'{field.name} holds symbols; name them as in "[ab]"')
            return Distribution(symbols=self._codes_of_symbols(field), **words)
        if field.alphabets:
            if self._range or self._symbols:
                self._unsuited(f"{field.name} holds tokens, which take only words such as max")
            return Distribution(**words)
        if self._symbols:
            self._unsuited(f"{field.name} holds numbers, not symbols")
        return Distribution(only=self._codes_of_range(field), **words)

    def _codes_of_symbols(self, field: Field) -> tuple[int, ...]:
        allowed = field.symbols[: field.high.value + 1]
        for symbol in self._symbols:
            if symbol not in allowed:
                self.fail(f"{field.name} cannot be drawn with '{symbol}'")
        return tuple(code for code, symbol in enumerate(allowed) if symbol in self._symbols)

    def _codes_of_range(self, field: Field) -> tuple[int, int] | None:
        if self._range is None:
            return None
        unit = 10**field.digits
        low, high = -(-self._range[0] * unit // 1), self._range[1] * unit // 1
        least, most = guards_of(self._spec).limits.get(field.id, (low, high))
        if max(low, least) > min(high, most):
            kind = f"{field.digits} digits after the point" if field.digits else "integers"
            self.fail(f"{field.name} holds {kind} from {field.token(least)} to {field.token(most)}")
        return low, high
