"""Parsing expressions, checking their types and folding their constants."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from hardcase._inputs.syntax.evaluate import COMPARISONS, LARGEST_BITS, OPERATIONS
from hardcase._inputs.syntax.names import Names
from hardcase._inputs.syntax.nodes import Each, Element, Expr, Field, Where, constant, name_of
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._text import did_you_mean

_FUNCTIONS = ["abs", "min", "max", "sum", "len", "count", "prime", "previous"]
_NUMBERS = ("an integer", "a real")
_INTEGER, _REAL, _SYMBOL, _TRUTH = *_NUMBERS, "a symbol", "a condition"
_DEEPEST = 30


class _TypedExpr(NamedTuple):
    expr: Expr
    type: str


def combine(op: str, *args: Expr) -> Expr:
    """An operation on expressions, worked out now if they are constants."""
    if op in OPERATIONS and all(arg.op == "constant" for arg in args):
        return constant(OPERATIONS[op](*(arg.value for arg in args)))
    return Expr(op, args)


class ExpressionParser:
    def __init__(self, tokens: Tokens, names: Names) -> None:
        self._tokens = tokens
        self._names = names
        self._depth = 0
        self._in_condition = False
        self._bare_tables = False
        self._elements: dict[str, Element] = {}
        self._indices: dict[str, Field] = {}

    def integer(self) -> Expr:
        return self._of_type(self._sum(), _INTEGER)

    def number(self) -> Expr:
        return self._of_type(self._sum(), *_NUMBERS)

    def condition(self, *, bare_tables: bool = False) -> Where | Each:
        """Parse a condition. With `bare_tables`, an array's name stands for each value."""
        self._in_condition, self._bare_tables = True, bare_tables
        condition = self._of_type(self._disjunction(), _TRUTH)
        counter = self._names.round
        if counter and condition.field_ids() & {*self._names.previous.values()}:
            first = combine("<=", name_of(counter), constant(1))
            condition = Expr("or", (first, condition), text=condition.text)
        if not self._elements:
            return Where(condition)
        indices = tuple(index.id for index in self._indices.values())
        return Each(self._names.id_count - 1, condition, tuple(self._elements.values()), indices)

    def _of_type(self, typed: _TypedExpr, *types: str) -> Expr:
        if typed.type not in types:
            wanted = "a number" if types == _NUMBERS else types[0]
            self._tokens.fail(f"expected {wanted}, but {typed.expr.text} is {typed.type}")
        return typed.expr

    def _operation(self, start: int, type_: str, op: str, *args: Expr) -> _TypedExpr:
        text = self._tokens.since(start)
        try:
            expr = combine(op, *args)
        except ArithmeticError as error:
            reason = "division by zero" if isinstance(error, ZeroDivisionError) else error
            self._tokens.fail(f"{text} has no value: {reason}")
        if expr.op == "constant" and abs(expr.value) > 1 << LARGEST_BITS:
            self._tokens.fail(f"{text} is too large")
        return _TypedExpr(replace(expr, text=text), type_)

    def _disjunction(self) -> _TypedExpr:
        return self._logical("or", lambda: self._logical("and", self._negation))

    def _logical(self, op: str, operand: Callable[[], _TypedExpr]) -> _TypedExpr:
        start = self._tokens.at
        left = operand()
        while self._tokens.accept(op):
            sides = self._of_type(left, _TRUTH), self._of_type(operand(), _TRUTH)
            left = self._operation(start, _TRUTH, op, *sides)
        return left

    def _negation(self) -> _TypedExpr:
        start = self._tokens.at
        if self._tokens.accept("not"):
            return self._operation(start, _TRUTH, "not", self._of_type(self._comparison(), _TRUTH))
        return self._comparison()

    def _comparison(self) -> _TypedExpr:
        start = self._tokens.at
        left = self._sum()
        links: list[Expr] = []
        while op := self._tokens.accept(*COMPARISONS):
            right = self._sum()
            types = (_SYMBOL,) if left.type == _SYMBOL else _NUMBERS
            sides = self._of_type(left, *types), self._of_type(right, *types)
            self._check_symbol(*sides)
            self._check_symbol(*reversed(sides))
            links.append(self._operation(start, _TRUTH, op, *sides).expr)
            left = right
        if not links:
            return left
        chain = reduce(lambda first, second: Expr("and", (first, second)), links)
        return _TypedExpr(replace(chain, text=self._tokens.since(start)), _TRUTH)

    def _check_symbol(self, name: Expr, symbol: Expr) -> None:
        if name.op == "name" and symbol.op == "constant":
            field = self._names.fields[name.value]
            if field.symbols and symbol.value not in field.symbols:
                self._tokens.fail(f"{field.name} can never hold {symbol.text}")

    def _sum(self) -> _TypedExpr:
        start = self._tokens.at
        left = self._product()
        while op := self._tokens.accept("+", "-"):
            left = self._arithmetic(start, op, left, self._product())
        return left

    def _product(self) -> _TypedExpr:
        start = self._tokens.at
        left = self._signed()
        while op := self._tokens.accept("*", "/", "%"):
            if op == "*" and self._tokens.peek().text == "*":
                self._tokens.fail("write a power with ^, as in 10^9")
            left = self._arithmetic(start, op, left, self._signed())
        return left

    def _arithmetic(self, start: int, op: str, left: _TypedExpr, right: _TypedExpr) -> _TypedExpr:
        types = (_INTEGER,) if op == "%" else _NUMBERS
        sides = self._of_type(left, *types), self._of_type(right, *types)
        if left.type == right.type == _INTEGER:
            return self._operation(start, _INTEGER, "//" if op == "/" else op, *sides)
        return self._operation(start, _REAL, op, *sides)

    def _signed(self) -> _TypedExpr:
        self._depth += 1
        if self._depth > _DEEPEST:
            self._tokens.fail(f"an expression may be nested at most {_DEEPEST} deep")
        start = self._tokens.at
        if self._tokens.accept("-"):
            result = self._arithmetic(start, "-", _TypedExpr(constant(0), _INTEGER), self._signed())
        else:
            result = self._power()
        self._depth -= 1
        return result

    def _power(self) -> _TypedExpr:
        start = self._tokens.at
        base = self._atom()
        if not self._tokens.accept("^"):
            return base
        number, exponent = self._of_type(base, *_NUMBERS), self._of_type(self._signed(), _INTEGER)
        if exponent.op == "constant" and exponent.value < 0:
            divisor = self._operation(start, base.type, "^", number, constant(-exponent.value))
            return self._operation(start, _REAL, "/", constant(1), divisor.expr)
        return self._operation(start, base.type, "^", number, exponent)

    def _atom(self) -> _TypedExpr:
        tokens = self._tokens
        start, token = tokens.at, tokens.peek()
        if tokens.accept("("):
            inner = self._disjunction()
            tokens.expect(")")
            return _TypedExpr(replace(inner.expr, text=tokens.since(start)), inner.type)
        if token.kind == "number":
            return self._literal(tokens.take("number", ""))
        if token.kind == "text":
            return _TypedExpr(
                Expr("constant", (), tokens.take("text", "")[1:-1], token.text), _SYMBOL
            )
        name = tokens.take("name", "a number or a name")
        if tokens.accept("("):
            return self._call(start, name)
        if self._in_condition and not self._names.is_visible(name) and self._is_index(name):
            return _TypedExpr(name_of(self._index(name)), _INTEGER)
        field = self._names.find(name, tokens)
        if field.alphabets:
            tokens.fail(f"{name} is a token, which an expression cannot use; make it a string")
        if field.lengths:
            field = self._element(field)
            name = field.name
        return _TypedExpr(replace(name_of(field), text=name), _type_of(field))

    def _is_index(self, name: str) -> bool:
        return bool(re.search(rf"\[\s*{name}\s*([-+][^\]]*)?\]", self._tokens.line))

    def _index(self, name: str) -> Field:
        if name not in self._indices:
            self._indices[name] = self._names.imply(name, constant(1), constant(1 << 32), "term")
        return self._indices[name]

    def _element(self, table: Field) -> Field:
        tokens, start = self._tokens, self._tokens.at - 1
        texts = []
        while self._in_condition and tokens.peek().kind == "alphabet":
            texts.append(tokens.take("alphabet", "")[1:-1].strip())
        if not texts and not self._bare_tables:
            tokens.fail(
                f"{table.name} holds many values; use it in len, sum, min, max or count,"
                f" or as {table.name}[i] in a condition"
            )
        if texts and len(texts) != len(table.lengths):
            wanted = "[i][j]"[: 3 * len(table.lengths)]
            tokens.fail(f"an element of {table.name} is written {table.name}{wanted}")
        text = tokens.since(start)
        if text not in self._elements:
            axes = ("the row", "the position")[-len(table.lengths) :]
            subscripts = [self._subscript(each) for each in texts] or [
                (self._index(axis).id, constant(0)) for axis in axes
            ]
            field = self._names.term(self._names.new_id(), text, table)
            self._elements[text] = Element(field.id, table.id, tuple(subscripts))
        return self._names.fields[self._elements[text].id]

    def _subscript(self, text: str) -> tuple[int | None, Expr]:
        index = None
        found = re.fullmatch(r"([^\W\d]\w*)\s*([-+].*)?", text)
        if found and not self._names.is_visible(found[1]):
            index, text = self._index(found[1]).id, "0" + (found[2] or "")
        tokens = Tokens(text, self._tokens.place)
        offset = ExpressionParser(tokens, self._names).integer()
        tokens.finish()
        return index, offset

    def _previous(self) -> _TypedExpr:
        tokens, names = self._tokens, self._names
        field = names.find(tokens.take("name", "a name"), tokens)
        tokens.expect(")")
        node_id = names.previous.get(field.name)
        if not self._in_condition or node_id is None or field.id < node_id or field.is_derived:
            tokens.fail("previous(x) belongs in a `where` of the repeat block that reads x")
        if field.lengths or field.alphabets:
            tokens.fail(f"previous() takes a single number or symbol, unlike {field.name}")
        return _TypedExpr(
            name_of(names.term(node_id, f"previous({field.name})", field)), _type_of(field)
        )

    def _literal(self, text: str) -> _TypedExpr:
        digits, _, exponent = text.replace("_", "").lower().partition("e")
        if len(text) > 1000 or abs(int(exponent or 0)) > 1000:
            self._tokens.fail(f"{text[:20]} is too large")
        value = Fraction(digits) * Fraction(10) ** int(exponent or 0)
        if value.denominator == 1 and (exponent or "." not in digits):
            return _TypedExpr(Expr("constant", (), int(value), text), _INTEGER)
        return _TypedExpr(Expr("constant", (), value, text), _REAL)

    def _call(self, start: int, function: str) -> _TypedExpr:
        tokens = self._tokens
        if function not in _FUNCTIONS:
            tokens.fail(f"unknown function '{function}'{did_you_mean(function, _FUNCTIONS)}")
        if function == "previous":
            return self._previous()
        if function == "prime":
            number = self.integer()
            tokens.expect(")")
            return self._operation(start, _TRUTH, function, number)
        extreme = function in ("min", "max")
        if function != "abs" and (not extreme or tokens.peek(1).text == ")"):
            return self._aggregate(start, function)
        args = [self._sum()]
        while extreme and tokens.accept(","):
            args.append(self._sum())
        tokens.expect(")")
        type_ = _INTEGER if all(arg.type == _INTEGER for arg in args) else _REAL
        result, *others = (self._of_type(arg, *_NUMBERS) for arg in args)
        if function == "abs":
            return self._operation(start, type_, function, result)
        for other in others:
            result = self._operation(start, type_, function, result, other).expr
        return _TypedExpr(result, type_)

    def _aggregate(self, start: int, function: str) -> _TypedExpr:
        tokens = self._tokens
        field = self._names.find(tokens.take("name", "the name of an array"), tokens)
        if not field.lengths:
            tokens.fail(f"{function}() needs an array, and {field.name} is a single value")
        if field.alphabets and function != "len":
            tokens.fail(f"{function}() cannot be used on the tokens of {field.name}")
        args = [name_of(field)]
        if function == "count":
            tokens.expect(",")
            args.append(self._of_type(self._sum(), *((_SYMBOL,) if field.symbols else _NUMBERS)))
            self._check_symbol(*args)
        elif function != "len" and field.symbols:
            tokens.fail(f"{function}() needs numbers, and {field.name} holds symbols")
        tokens.expect(")")
        op = {"min": "least", "max": "greatest"}.get(function, function)
        type_ = _INTEGER if function in ("len", "count") else _type_of(field)
        return self._operation(start, type_, op, *args)


def _type_of(field: Field) -> str:
    return {"int": _INTEGER, "real": _REAL}.get(field.kind, _SYMBOL)
