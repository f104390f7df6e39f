"""Writing terms and conditions on fields in the input language."""

from __future__ import annotations

from collections.abc import Sequence

from hardcase._inputs.infer.symbols import quoted_text
from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.rules.clauses import Relation, Rule
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    plus,
    split_offset,
    text_of,
)

POSITION = "at"  # the counter of an array
FORMAT_SIGNS = {"≤": "<=", "<": "<", "=": "==", "≠": "!=", "≥": ">=", ">": ">"}


def shift_of(subscript: Term, fields: InputFields) -> tuple[str, int] | None:
    """`i + 1` as i and 1. None for a subscript such as 1 or n, which means one place."""
    base, offset = split_offset(subscript)
    sizes = [f.name for f in fields.called(base) if not f.is_repeated] if base.op == "name" else []
    is_counter = base.text in "ijk" or (base.text in "qt" and base.text not in sizes)  # of Q, of T
    is_free = base.op == "name" and (is_counter or not sizes)
    return (base.text, offset) if is_free else None


def is_usable(term: Term, field: InputField, fields: InputFields) -> bool:
    """Whether the term can be an end of the field's range."""
    if term.op == "position":
        return field.is_array or field.is_repeated
    if term.op in ("length", "count", "sum") and term.args[0].op == "field":
        other = fields[term.args[0]]
        return field.sees(other) and other.is_array == (term.op != "length")
    if term.op == "field":
        other, shifts = fields[term], [shift_of(arg, fields) for arg in term.args]
        is_current = all(shift and shift[0] != "j" and not shift[1] for shift in shifts)
        return field.sees(other) and other.is_number and not other.is_array and is_current
    return term.op not in ("literal", "sum", "rows") and all(
        is_usable(a, field, fields) for a in term.args
    )


def limit_text(term: Term, field: InputField, fields: InputFields) -> str:
    """A term that `is_usable`, in the input language."""
    return TermPrinter(fields, [term], field).text(term).removesuffix("+1-1").removesuffix("-1+1")


def condition(alternatives: Sequence[Sequence[Relation]], fields: InputFields) -> Rule:
    """A `where` line: all the comparisons of at least one alternative hold."""
    terms = [term for group in alternatives for each in group for term in (each.left, each.right)]
    last = max((f for term in terms for f in fields.within(term)), key=lambda f: f.id, default=None)
    if last is None:
        raise InexpressibleError
    printer = TermPrinter(fields, terms, last)
    texts = [
        " and ".join(
            f"{printer.text(left, right)} {FORMAT_SIGNS[sign]} {printer.text(right, left)}"
            for left, sign, right in group
        )
        for group in alternatives
    ]
    return Rule("line", last.id, f"where {' or '.join([*printer.guards, *texts])}")


class TermPrinter:
    """Writes the terms of one rule, which comes after `field` in the format."""

    def __init__(self, fields: InputFields, terms: Sequence[Term], field: InputField) -> None:
        self._fields, self._field = fields, field
        parts = [part for term in terms for part in term.walk() if part.op == "field"]
        rounds = [p.args[0] for p in parts if p.args and fields[p].is_repeated]
        self._rounds = {shift for each in rounds if (shift := shift_of(each, fields))}
        self._is_condition = len(terms) > 1
        self.guards: list[str] = []

    def text(self, term: Term, compared_with: Term | None = None) -> str:
        others = (
            self._fields.within(compared_with)
            if compared_with
            else [self._field] * (not self._is_condition)
        )
        is_symbol = (
            bool(others)
            and not others[0].is_number
            and (not compared_with or compared_with.op == "field")
        )
        if term.op == "literal" or (term.op == "number" and compared_with and is_symbol):
            return quoted_text(term.text) if is_symbol else term.text
        return text_of(term, self._name)

    def _name(self, term: Term) -> str:
        own = self._field
        if term.op == "position" and (own.is_array or own.is_repeated) and self._fields.table:
            counter = self._fields.table.names.get(own.scopes[0], "")
            name = ("place" if self._is_condition else POSITION) if own.is_array else counter
            return name + (f"{own.item.first_index - 1:+}" if own.item.first_index != 1 else "")
        if term.op == "rows":
            return f"rows({self._fields[term.args[0]].name})"
        if term.op in ("length", "count", "sum") and term.args[0].op == "field":
            return f"{'sum' if term.op == 'sum' else 'len'}({self._fields[term.args[0]].name})"
        if term.op != "field":
            raise InexpressibleError
        field, subscripts = self._fields[term], list(term.args)
        is_list = field.is_array or (not field.is_number and len(subscripts) > field.is_repeated)
        if is_list and field.is_repeated and len(subscripts) == 2:
            row, column = (
                self._place(each, field, name)
                for each, name in zip(subscripts, ("row", "place"), strict=True)
            )
            return f"{field.name}[{row}][{column}]"
        if is_list:
            place = self._place(subscripts[-1], field, "place") if subscripts else "place"
            return f"{field.name}[{place}]"
        if not (subscripts and field.is_repeated):
            return field.name
        shift = shift_of(subscripts[0], self._fields)
        if shift is None and self._fields.table and not self.guards:
            counter = self._fields.table.names.get(field.scopes[0], "")
            self.guards.append(f"{counter} != {self._place(subscripts[0], field, '')}")
            return field.name
        if shift is None or len({letter for letter, _ in self._rounds}) > 1:
            raise InexpressibleError
        behind = max(offset for _, offset in self._rounds) - shift[1]
        if behind > 1:
            raise InexpressibleError
        return f"previous({field.name})" if behind else field.name

    def _place(self, subscript: Term, field: InputField, running: str) -> str:
        if shift := shift_of(subscript, self._fields):
            running = (
                running
                if shift[0] != "j" or (running == "place" and field.is_repeated)
                else "other"
            )
            return f"{running}{shift[1]:+}" if shift[1] else running

        def name(term: Term) -> str:
            if found := term.op == "name" and self._fields.called(term):
                return found[0].name
            raise InexpressibleError

        return text_of(plus(subscript, 1 - field.item.first_index), name)
