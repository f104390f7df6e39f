"""The terms of a statement's formulas: their values, and their text in the input language."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from hardcase._inputs.infer.render import number_text

_MOST_BITS = 4000
_OPERATIONS: dict[str, Callable[..., Fraction | int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": min,
    "max": max,
}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2, "neg": 2, "^": 3}


class InexpressibleError(Exception):
    """The input language cannot say this, or it is about something other than the input."""


class Term(NamedTuple):
    """`op` is an operator, a function, or one of these:

    number, literal  `text` is it
    name             `text` is it, and `args` are its subscripts
    series           `a_1, …, a_n`: `args` are its first names and its last, `text` is between them
    tuple, set       of its `args`
    range            from one of its `args` to the other
    sum              of its one argument, over all that there are
    """

    op: str
    text: str = ""
    args: tuple[Term, ...] = ()

    def walk(self) -> Iterator[Term]:
        """Itself and its parts, but no subscripts."""
        yield self
        for arg in () if self.op in ("name", "field") else self.args:
            yield from arg.walk()

    @property
    def is_constant(self) -> bool:
        return all(part.op in _OPERATIONS or part.op in ("number", "^") for part in self.walk())


def number(value: Fraction | int) -> Term:
    return Term("number", str(value))


def plus(term: Term, offset: int) -> Term:
    """The term with a number added, which joins any that it ends with."""
    if term.is_constant:
        return number(value_of(term) + offset)
    base, own = split_offset(term)
    offset += own
    return Term("+" if offset > 0 else "-", "", (base, number(abs(offset)))) if offset else base


def split_offset(term: Term) -> tuple[Term, int]:
    """`n - 1` as n and -1."""
    if term.op in ("+", "-") and term.args[1].op == "number" and term.args[1].text.isdigit():
        return term.args[0], int(term.op + term.args[1].text)
    return term, 0


def has_value(term: Term) -> bool:
    """False where there is a name in it, and for constants such as 1/0 and 10^10^9."""
    try:
        value_of(term)
    except InexpressibleError:
        return False
    return True


def value_of(term: Term, name_value: Callable[[Term], Fraction] | None = None) -> Fraction:
    if term.op == "number":
        return Fraction(term.text)
    if term.op != "^" and term.op not in _OPERATIONS:
        if name_value is None:
            raise InexpressibleError
        return name_value(term)
    args = [value_of(arg, name_value) for arg in term.args]
    try:
        if term.op != "^":
            return Fraction(_OPERATIONS[term.op](*args))
        bits = max(args[0].numerator.bit_length() - 1, args[0].denominator.bit_length())
        if args[1].denominator == 1 and bits * abs(args[1]) <= _MOST_BITS:
            return args[0] ** int(args[1])
    except (ZeroDivisionError, TypeError):
        pass
    raise InexpressibleError


def text_of(term: Term, name_text: Callable[[Term], str]) -> str:
    """`name_text` writes whatever is neither a number nor arithmetic."""
    if term.is_constant:
        value = value_of(term)
        if value.denominator == 1:
            return number_text(value.numerator)
        return f"{Decimal(value.numerator) / value.denominator:f}"
    args = term.args

    def operand(arg: Term, least: float) -> str:
        text = text_of(arg, name_text)
        own = 3.5 if text.isdigit() else 2 if arg.is_constant else _BINDING.get(arg.op, 4)
        own = _BINDING.get(arg.args[0].op, 4) if arg.op in ("floor", "ceil") else own
        return f"({text})" if own < least else text

    if term.op == "neg":
        return f"-{operand(args[0], 2)}"
    if term.op in _BINDING:
        own = _BINDING[term.op]
        return f"{operand(args[0], own + (own == 3) / 2)}{term.op}{operand(args[1], own + 0.5)}"
    if term.op == "ceil" and args[0].op == "/" and args[0].args[1].is_constant:
        above, below = args[0].args
        return text_of(Term("/", "", (plus(above, int(value_of(below)) - 1), below)), name_text)
    if term.op == "floor":  # the language's division rounds down
        return text_of(args[0], name_text)
    if term.op in ("abs", "min", "max"):
        return f"{term.op}({', '.join(text_of(arg, name_text) for arg in args)})"
    return name_text(term)


def general_term(last: Term) -> Term:
    """Any term of a series, from its last: `|s_i|` from `|s_n|`."""
    if last.op == "name" and last.args:
        return last._replace(args=(*last.args[:-1], Term("name", "i")))
    return last._replace(args=tuple(map(general_term, last.args)))


def series_length(series: Term) -> tuple[Term | None, int]:
    """How many values a series has of each name, if it says; and the subscript of its first."""
    last = series.args[-1]
    first = next((each for each in series.args[:-1] if each.text == last.text), series.args[0])
    for start, end in reversed(list(zip(first.args, last.args, strict=False))):
        if start != end and start.op == "number" and start.text.isdigit():
            return plus(end, 1 - int(start.text)), int(start.text)
        if start != end:
            return plus(Term("-", "", (end, start)), 1), 1
    return None, 1
