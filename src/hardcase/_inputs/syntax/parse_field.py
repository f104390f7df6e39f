"""Parsing one field: its shape, the kind of its values and its options."""

from __future__ import annotations

import re
from dataclasses import replace

from hardcase._inputs.syntax.evaluate import code_for
from hardcase._inputs.syntax.names import Names
from hardcase._inputs.syntax.nodes import LONGEST_TOKEN, Expr, Field, constant, name_of
from hardcase._inputs.syntax.parse_expression import ExpressionParser, combine
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._text import did_you_mean

_KINDS = ["int", "real", "char", "word", "token"]
_SHAPES = ["string", "array", "permutation", "matrix", "grid", "polygon", "tree", "graph"]
_OTHER_NAMES = {"float": "real", "double": "real", "long": "int", "list": "array", "str": "string"}
_OPTIONS = {
    "sorted": ("array", "string"),
    "descending": ("array", "string"),
    "distinct": ("array", "string", "matrix", "grid"),
    "once": ("string", "grid"),
    "diagonal": ("matrix", "grid"),
    "symmetric": ("matrix", "grid"),
    "border": ("grid",),
    "number": ("string",),
    "positive": ("string",),
    "balanced": ("string",),
    "convex": ("polygon",),
    "clockwise": ("polygon",),
    "counterclockwise": ("polygon",),
}
_OPTIONS_THAT_COMBINE = (
    {"sorted", "distinct"},
    {"descending", "distinct"},
    {"diagonal", "symmetric"},
    {"border", "once"},
    {"convex", "clockwise"},
    {"convex", "counterclockwise"},
)
_MOST_DIGITS = 100


def alphabet(text: str) -> tuple[str, ...]:
    """The symbols of `[…]` in the order written. Raises ValueError with the reason."""
    symbols: list[str] = []
    for first, last in re.findall(r"(\\.|.)(?:-(\\.|.))?", text[1:-1]):
        for part in (first, last):
            if len(part) == 2 and part[1] not in "]\\-":
                raise ValueError(f"{part} means nothing in an alphabet; list the symbols")
        low, high = ord(first[-1]), ord((last or first)[-1])
        if low > high:
            raise ValueError(f"{first}-{last} runs backwards; for a '-', put it first or last")
        if low < 32 or high > 126:
            raise ValueError("an alphabet holds printable ASCII only")
        symbols += map(chr, range(low, high + 1))
    if not symbols:
        raise ValueError("the alphabet is empty")
    return tuple(dict.fromkeys(symbols))


class FieldParser:
    def __init__(self, tokens: Tokens, names: Names) -> None:
        self._tokens = tokens
        self._names = names
        self._expression = ExpressionParser(tokens, names)

    def field(self, name: str) -> Field:
        """Parse what follows `name:`."""
        shape = self._tokens.accept("array", "string", "permutation", "matrix", "grid", "polygon")
        if shape is None:
            field = self._element(name, _KINDS + _SHAPES)
        elif shape == "permutation":
            self._tokens.expect("of")
            low, high = self.integer_range()
            field = Field(0, name, low, high, shape=shape, distinct=True)
            field = replace(field, lengths=(size_of_range(low, high),))
        elif shape == "polygon":
            count = self._count()
            self._tokens.expect("of")
            field = self._element(name, _KINDS[:2])
            if field.kind not in _KINDS[:2]:
                self._tokens.fail("a polygon's coordinates are int or real")
            field = replace(field, shape=shape, lengths=(count, constant(2)), polygon="simple")
        elif shape in ("array", "string"):
            field = self._sequence(name, shape)
        else:
            field = self._table(name, shape)
        field = self._with_options(field)
        if " " in field.symbols and not field.joined:
            self._tokens.fail("only a string or grid may have a space in its alphabet")
        return self._names.declare(replace(field, id=self._names.new_id()), self._tokens)

    def integer_range(self) -> tuple[Expr, Expr]:
        low = self._expression.integer()
        self._tokens.expect("..")
        return self._check_range(low, self._expression.integer())

    def length(self, name: str) -> tuple[Expr, int | None]:
        """Parse a length. For a range, also return the id of the field that stands for it."""
        length = self._count()
        if not self._tokens.accept(".."):
            return length, None
        low, high = self._check_range(length, self._expression.integer())
        field = self._names.imply(name, low, high, "length")
        return name_of(field), field.id

    def counter(self, count: Expr) -> int | None:
        if not self._tokens.accept("as"):
            return None
        name = self._tokens.take("name", "a name for the counter")
        field = Field(self._names.new_id(), name, constant(1), count, implied="counter")
        return self._names.declare(field, self._tokens).id

    def _count(self) -> Expr:
        if self._tokens.peek().text == "of":
            self._tokens.fail_expecting("a length")
        count = self._expression.integer()
        if count.op == "constant" and count.value < 0:
            self._tokens.fail(f"a length cannot be {count.text}")
        return count

    def _check_range(self, low: Expr, high: Expr) -> tuple[Expr, Expr]:
        if low.op == high.op == "constant" and low.value > high.value:
            self._tokens.fail(f"the range {low.text}..{high.text} is empty")
        return low, high

    def _sequence(self, name: str, shape: str) -> Field:
        length, free_length = self.length(f"{name}.length")
        with self._names.block():
            counter = self.counter(length) if shape == "array" else None
            self._tokens.expect("of")
            field = self._element(name, _KINDS) if shape == "array" else self._characters(name)
        return replace(
            field, shape=shape, lengths=(length,), free_length=free_length, counter=counter
        )

    def _table(self, name: str, shape: str) -> Field:
        lengths = []
        for word in ("by", "of"):
            lengths.append(self._count())
            if self._tokens.accept(".."):
                self._tokens.fail(f"the size of a {shape} cannot be a range; use a repeat block")
            self._tokens.expect(word)
        field = self._element(name, _KINDS) if shape == "matrix" else self._characters(name)
        return replace(field, shape=shape, lengths=tuple(lengths))

    def _element(self, name: str, choices: list[str]) -> Field:
        tokens = self._tokens
        kind = tokens.accept(*_KINDS)
        if kind == "int":
            return Field(0, name, *self.integer_range())
        if kind == "real":
            return self._real(name)
        if kind == "char":
            return self._characters(name)
        if kind == "token":
            return self._token(name)
        if kind is None:
            word = tokens.peek().text
            hint = did_you_mean(_OTHER_NAMES.get(word, word), choices)
            tokens.fail_expecting(f"one of {', '.join(choices)}", hint)
        words = [tokens.take("text", "a word in quotes")[1:-1]]
        while tokens.peek().kind == "text":
            words.append(tokens.take("text", "")[1:-1])
        if not all(re.fullmatch("[!-~]+", word) for word in words):
            tokens.fail("a word is one or more printable ASCII symbols, with no spaces")
        return _symbol_field(name, "word", tuple(dict.fromkeys(words)))

    def _real(self, name: str) -> Field:
        low = self._expression.number()
        self._tokens.expect("..")
        high = self._expression.number()
        if not self._tokens.accept("digits"):
            self._tokens.fail_expecting("'digits' and how many may follow the point")
        digits = self._expression.integer()
        if digits.op != "constant" or not 0 <= digits.value <= _MOST_DIGITS:
            self._tokens.fail(f"digits must be a number from 0 to {_MOST_DIGITS}")
        unit = constant(10**digits.value)
        low, high = self._check_range(
            replace(combine("ceil", combine("*", low, unit)), text=low.text),
            replace(combine("floor", combine("*", high, unit)), text=high.text),
        )
        padded = self._tokens.accept("padded") is not None
        field = Field(0, name, low, high, kind="real", digits=digits.value, padded=padded)
        return replace(field, minus_zero=self._tokens.accept("minuszero") is not None)

    def _token(self, name: str) -> Field:
        tokens = self._tokens
        shortest = self._expression.integer()
        longest = self._expression.integer() if tokens.accept("..") else shortest
        if not all(
            end.op == "constant" and 1 <= end.value <= LONGEST_TOKEN for end in (shortest, longest)
        ):
            tokens.fail(f"a token's length is given in numbers from 1 to {LONGEST_TOKEN}")
        self._check_range(shortest, longest)
        tokens.expect("of")
        alphabets = ["".join(self._alphabet())]
        while tokens.peek().kind == "alphabet":
            alphabets.append("".join(self._alphabet()))
        if " " in "".join(alphabets):
            tokens.fail("only a string or grid may have a space in its alphabet")
        field = Field(0, name, shortest, longest, kind="token", alphabets=tuple(alphabets))
        low = field.tokens_shorter_than(shortest.value)
        high = field.tokens_shorter_than(longest.value + 1) - 1
        return replace(field, low=constant(low), high=constant(high))

    def _alphabet(self) -> tuple[str, ...]:
        try:
            return alphabet(self._tokens.take("alphabet", "an alphabet such as [a-z]"))
        except ValueError as error:
            self._tokens.fail(str(error))

    def _characters(self, name: str) -> Field:
        return _symbol_field(name, "char", self._alphabet())

    def _with_options(self, field: Field) -> Field:
        tokens = self._tokens
        chosen: set[str] = set()
        added = list(self._names.added_options.get(field.name, ()))
        while (written := tokens.peek().kind == "name") or added:
            if written and tokens.peek(1).text == ":":
                tokens.fail(f"put a comma before {tokens.peek().text}")
            option = tokens.take("name", "") if written else added.pop()
            if not written and option in chosen:
                continue
            if option not in _OPTIONS:
                tokens.fail(f"unknown option '{option}'{did_you_mean(option, list(_OPTIONS))}")
            if field.shape not in _OPTIONS[option]:
                tokens.fail(f"'{option}' is an option of {' and '.join(_OPTIONS[option])} only")
            if field.alphabets and option == "diagonal":
                tokens.fail("a matrix of tokens cannot have a diagonal")
            if field.counter is not None:
                tokens.fail(f"an array with a counter cannot be {option}")
            if option in chosen:
                tokens.fail(f"'{option}' is given twice")
            chosen.add(option)
            if len(chosen) > 1 and chosen not in _OPTIONS_THAT_COMBINE:
                tokens.fail(f"{' and '.join(sorted(chosen))} do not go together")
            field = self._with_option(field, option)
        return field

    def _with_option(self, field: Field, option: str) -> Field:
        if option in ("sorted", "descending"):
            return replace(field, order=option)
        if option == "distinct":
            return replace(field, distinct=True)
        if option == "convex":
            return replace(field, polygon=option)
        if option.endswith("clockwise"):
            return replace(field, turning=-1 if option == "clockwise" else 1)
        if option in ("number", "positive", "balanced"):
            if option == "balanced" and len(field.symbols) % 2:
                self._tokens.fail("the alphabet of a balanced string lists pairs, as in [(){}]")
            if option != "balanced" and (field.symbols[0] != "0" or len(field.symbols) < 2):
                self._tokens.fail(f"the alphabet of a {option} string starts with 0, as in [0-9]")
            return replace(field, pattern=option)
        if option == "border":
            symbol = self._tokens.take("text", "a symbol in quotes")[1:-1]
            if symbol not in field.symbols[: field.high.value + 1]:
                self._tokens.fail(f"the border's symbol '{symbol}' is not in the alphabet")
            return replace(field, border=code_for(field, symbol))
        if option == "once":
            extra = self._alphabet()
            if set(extra) & set(field.symbols):
                self._tokens.fail("the symbols of 'once' must not be in the alphabet as well")
            codes = range(len(field.symbols), len(field.symbols) + len(extra))
            return replace(field, symbols=field.symbols + extra, once=tuple(codes))
        rows, columns = ("".join(length.text.split()) for length in field.lengths)
        if rows != columns:
            self._tokens.fail(f"'{option}' needs as many rows as columns")
        if option == "symmetric":
            return replace(field, symmetric=True)
        return self._with_diagonal(field)

    def _with_diagonal(self, field: Field) -> Field:
        tokens = self._tokens
        if field.symbols:
            if tokens.peek().kind == "number":
                symbol = tokens.take("number", "")
            else:
                symbol = tokens.take("text", "a symbol in quotes")[1:-1]
            if not re.fullmatch("[!-~]" if field.kind == "char" else "[!-~]+", symbol):
                tokens.fail(f"the diagonal cannot hold '{symbol}'")
            field = replace(field, symbols=tuple(dict.fromkeys((*field.symbols, symbol))))
            return replace(field, diagonal=code_for(field, symbol))
        value = self._expression.number()
        if value.op != "constant" or code_for(field, value.value).denominator != 1:
            tokens.fail(f"the diagonal cannot hold {value.text}")
        return replace(field, diagonal=int(code_for(field, value.value)))


def size_of_range(low: Expr, high: Expr) -> Expr:
    if low.op == "constant" and low.value == 1:
        return high
    size = combine("+", combine("-", high, low), constant(1))
    return replace(size, text=f"the size of {low.text}..{high.text}")


def _symbol_field(name: str, kind: str, symbols: tuple[str, ...]) -> Field:
    return Field(0, name, constant(0), constant(len(symbols) - 1), kind=kind, symbols=symbols)
