"""The ends of each field's range, from all the rules that bound it."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction

from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.rules.clauses import Rule
from hardcase._statements.constraints.rules.conditions import is_usable, limit_text
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    number,
    plus,
    value_of,
)

LOWER_ENDS = ("low", "shortest", "shortest_count", "shortest_rows")


class StatedRanges:
    def __init__(self, fields: InputFields, rules: Sequence[Rule], digits: dict[int, int]) -> None:
        self._fields, self._digits = fields, digits
        self._rules: dict[tuple[int, str], list[Rule]] = {}
        for rule in rules:
            if rule.term:
                self._rules.setdefault((rule.field, rule.kind), []).append(rule)
        self._open: set[tuple[int, str]] = set()

    def terms(self, field: InputField, end: str) -> list[Term]:
        """The terms that bound one end, each of which the field may equal."""
        rules = self._rules.get((field.id, end), [])
        return [self._inclusive(rule, field, end in LOWER_ENDS) for rule in rules]

    def _inclusive(self, rule: Rule, field: InputField, is_lower: bool) -> Term:
        term, is_strict = rule.term, rule.text == "<"
        assert term
        sign = 1 if is_lower else -1
        if field.kind == "real" and rule.kind.endswith(("low", "high")):
            step = number(Fraction(1, 10 ** self._digits.get(field.id, 0)))
            return Term("+" if is_lower else "-", "", (term, step)) if is_strict else term
        if term.is_constant:
            return number(
                (math.ceil if is_lower != is_strict else math.floor)(value_of(term))
                + sign * is_strict
            )
        term = Term("ceil", "", (term,)) if term.op == "/" and is_lower != is_strict else term
        return plus(term, sign * is_strict)

    def extreme(self, field: InputField, end: str) -> Fraction | None:
        """The furthest that one end can be in any input. None if no rule says."""
        if (field.id, end) in self._open:
            return None
        self._open.add((field.id, end))
        is_lower = end in LOWER_ENDS
        values = [
            v for t in self.terms(field, end) if (v := self._furthest(t, is_lower)) is not None
        ]
        implied = (
            [self._furthest(t, is_lower) for t in self.terms(field, f"implied {end}")]
            if not values
            else []
        )
        self._open.discard((field.id, end))
        if values:
            return max(values) if is_lower else min(values)
        known = [value for value in implied if value is not None]
        return (min(known) if is_lower else max(known)) if known else None

    def _furthest(self, term: Term, is_lower: bool) -> Fraction | None:
        """A term is taken to be furthest where each of its names is at one of its own ends."""
        leaves = list(dict.fromkeys(_leaves(term)))
        choices = []
        for leaf in leaves:
            if leaf.op not in ("field", "length", "count", "rows") or len(leaves) > 5:
                return None
            field = self._fields[leaf if leaf.op == "field" else leaf.args[0]]
            ends = ("low", "high") if leaf.op == "field" else ("shortest", "longest")
            suffix = (
                "_rows"
                if leaf.op == "rows"
                else "_count" * (leaf.op == "count" and not field.is_number)
            )
            ends = ends[0] + suffix, ends[1] + suffix
            is_rising = all(
                part.op in ("+", "*", "field", "length", "count", "rows", "number")
                for part in split(term).walk()
            )
            own = [
                self.extreme(field, each) for each in ([ends[not is_lower]] if is_rising else ends)
            ]
            choices.append([value for value in own if value is not None])
            if None in own:
                return None
        try:
            values = [
                value_of(term, dict(zip(leaves, corner, strict=True)).__getitem__)
                for corner in itertools.product(*choices)
            ]
        except InexpressibleError:
            return None
        return min(values) if is_lower else max(values)

    def text(self, field: InputField, end: str, hidden: Sequence[int] = ()) -> str | None:
        """One end in the input language, with no use of the `hidden` fields."""
        is_lower, fields = end in LOWER_ENDS, self._fields
        moving = [
            term
            for term in dict.fromkeys(self.terms(field, end))
            if not term.is_constant and is_usable(term, field, fields)
            if not any(other.id in hidden for other in fields.within(term))
        ]
        extreme = self.extreme(field, end)
        if extreme is not None and field.kind != "real":
            extreme = Fraction(math.ceil(extreme) if is_lower else math.floor(extreme))
        is_idle = any(self._furthest(term, is_lower) == extreme for term in moving)
        is_idle |= any(t.op == "position" or split(t).op == "position" for t in moving) and not any(
            t.is_constant for t in self.terms(field, end)
        )
        terms = [*moving, *([] if extreme is None or is_idle else [number(extreme)])]
        texts = list(dict.fromkeys(limit_text(term, field, fields) for term in terms))
        if len(texts) < 2:
            return texts[0] if texts else None
        return f"{'max' if is_lower else 'min'}({', '.join(texts)})"


def split(term: Term) -> Term:
    return term.args[0] if term.op in ("+", "-") and term.args[1].is_constant else term


def _leaves(term: Term) -> list[Term]:
    if term.op in ("field", "length", "count", "rows", "sum", "position", "literal"):
        return [term]
    return [leaf for arg in term.args for leaf in _leaves(arg)]
