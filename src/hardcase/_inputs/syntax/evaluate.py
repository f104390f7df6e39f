"""Expressions as functions of the values read so far. Copied into exported validators."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from hardcase._inputs.syntax.nodes import Expr, Field, constant

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Values

    Function = Callable[[Values], Any]

LARGEST_BITS = 4096
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_FROM_REALS = (*COMPARISONS, "floor", "ceil")  # what gives a whole result from reals
AGGREGATES = ("sum", "least", "greatest", "len", "count")


def power(base: Any, exponent: int) -> Any:
    if exponent < 0:
        raise ArithmeticError("a negative power")
    largest = max(abs(base.numerator), base.denominator)
    if (largest.bit_length() - 1) * exponent > LARGEST_BITS:
        raise ArithmeticError("a number that is too large")
    return base**exponent


_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_PRODUCT = math.prod(_BASES)


def is_prime(number: int) -> bool:
    """Test a number by Miller-Rabin, which with these bases is exact below 3.3 * 10^24."""
    if number >= 3 * 10**24:
        raise ArithmeticError("prime() takes numbers below 3*10^24")
    if number < 2 or math.gcd(number, _PRODUCT) > 1:
        return number in _BASES
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for base in _BASES[: 4 if number < 3_215_031_751 else None]:
        residue = pow(base, (number - 1) >> twos, number)
        if residue != 1:
            for _ in range(twos):
                if residue == number - 1:
                    break
                residue = residue * residue % number
            else:
                return False
    return True


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "/": lambda left, right: Fraction(left) / right,
    "%": operator.mod,
    "^": power,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "not": operator.not_,
    "abs": abs,
    "prime": is_prime,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
}


def compile_expression(expr: Expr, fields: Mapping[int, Field]) -> Function:
    """Turn an expression into a function of the values, which may raise ArithmeticError."""
    if expr.op == "constant":
        value = expr.value
        return lambda values: value
    if expr.op == "name":
        node_id, field = expr.value, fields[expr.value]
        if field.kind == "int":
            return operator.itemgetter(node_id)
        return lambda values: field.value(values[node_id])
    if expr.op == "code":
        return operator.itemgetter(expr.value)
    if expr.op in AGGREGATES:
        return _aggregate(expr, fields)
    if expr.op in _FROM_REALS and any(
        fields[node_id].kind == "real" for node_id in expr.field_ids()
    ):
        whole = _in_integers(expr, fields)
        if whole:
            return compile_expression(whole[0], fields)
    first = compile_expression(expr.args[0], fields)
    if len(expr.args) == 1:
        unary = OPERATIONS[expr.op]
        return lambda values: unary(first(values))
    second = compile_expression(expr.args[1], fields)
    if expr.op == "and":
        return lambda values: first(values) and second(values)
    if expr.op == "or":
        return lambda values: first(values) or second(values)
    binary = OPERATIONS[expr.op]
    if expr.args[1].op == "constant":
        right = expr.args[1].value
        return lambda values: binary(first(values), right)
    return lambda values: binary(first(values), second(values))


def _in_integers(expr: Expr, fields: Mapping[int, Field]) -> tuple[Expr, int] | None:
    """The expression as a numerator over a fixed denominator, since Fractions are slow."""
    op = expr.op
    if op == "constant" and not isinstance(expr.value, str):
        return constant(expr.value.numerator), expr.value.denominator
    if op == "name" and not fields[expr.value].symbols:
        return Expr("code", value=expr.value), 10 ** fields[expr.value].digits
    if op not in (*_FROM_REALS, "+", "-", "*", "abs", "min", "max"):
        return None
    parts = [part for part in (_in_integers(arg, fields) for arg in expr.args) if part]
    if len(parts) != len(expr.args):
        return None
    (left, under_left), (right, under_right) = parts[0], parts[-1]
    if op in ("floor", "ceil"):
        rounded = Expr("+", (left, constant(under_left - 1))) if op == "ceil" else left
        return Expr("//", (rounded, constant(under_left))), 1
    if op == "*":
        return Expr(op, (left, right)), under_left * under_right
    common = under_left * under_right // math.gcd(under_left, under_right)
    args = [n if d == common else Expr("*", (n, constant(common // d))) for n, d in parts]
    return Expr(op, tuple(args)), common


def code_for(field: Field, value: Any) -> Any:
    """The code of a value; something equal to no code if the field cannot hold the value."""
    if field.symbols:
        return field.symbols.index(value) if value in field.symbols else None
    return value * 10**field.digits


def _aggregate(expr: Expr, fields: Mapping[int, Field]) -> Function:
    node_id = expr.args[0].value
    field = fields[node_id]
    if expr.op == "len":
        return lambda values: sum(map(len, values[node_id]))
    if expr.op == "count":
        sought = compile_expression(expr.args[1], fields)

        def count(values: Values) -> Any:
            code = code_for(field, sought(values))
            return sum(row.count(code) for row in values[node_id])

        return count
    folds: dict[str, Callable[..., int]] = {"sum": sum, "least": min, "greatest": max}
    fold = folds[expr.op]
    # A bound such as sum(a) can be asked for on every line. Tables are never changed in place.
    latest: list[tuple[Any, Any]] = [(None, None)]

    def folded(values: Values) -> Any:
        table, result = latest[0]
        if table is not values[node_id]:
            codes = [fold(row) for row in values[node_id] if row]
            if not codes and fold is not sum:
                raise ArithmeticError(f"{field.name} is empty")
            result = field.value(fold(codes))
            latest[0] = values[node_id], result
        return result

    return folded
