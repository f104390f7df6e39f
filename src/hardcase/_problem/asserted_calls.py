"""Reading the calls out of test code, where assertions only compare results with written values.

Most benchmarks' tests are of this form: `assert f([3, 1]) == 1`. Such calls need no process for the
test, and they are the examples from which new inputs are made. No code of the test's is run here:
only literals, arithmetic on numbers and a few pure built-ins are understood.
"""

from __future__ import annotations

import ast
import builtins
import functools
import math
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from hardcase._problem import plain_data

_Expression = Callable[[Any], Any]  # of what the call returned
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Div: operator.truediv,
}
_ON_NUMBERS: dict[type, Callable[..., Any]] = {ast.Mult: operator.mul, ast.Pow: operator.pow}
_IDENTITY: dict[type, Callable[..., Any]] = {ast.Is: operator.is_, ast.IsNot: operator.is_not}
_LARGEST_OPERAND, _LARGEST_EXPONENT = 10**30, 1000


class NeedsRunningError(Exception):
    """Only running the test's code can tell."""


def _in_order(kind: type) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if isinstance(value, set | frozenset):  # its order is the process's own
            raise NeedsRunningError
        return kind(value)

    return convert


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (abs, set, frozenset, sorted, len, bool, round)},
    **{each.__name__: _in_order(each) for each in (list, tuple)},
    **{f"math.{each.__name__}": each for each in (math.isclose, math.fabs)},
}


class AssertedCall(Struct, frozen=True):
    function: str
    arguments: bytes  # a line of plain data
    holds: _Expression  # whether the assertion holds for a returned value
    statement: ast.Assert
    call: ast.Call  # within the statement

    @property
    def expected(self) -> tuple[Any, ...]:
        """The value that the call must equal, in a tuple. Empty if the assertion is otherwise."""
        match self.statement.test:
            case ast.Compare(left, [ast.Eq() | ast.Is()], [right]) if left is self.call:
                return (constant(right),)
        return ()


class AssertedCalls(Struct, frozen=True):
    calls: tuple[AssertedCall, ...]
    is_whole: bool  # the test does nothing else
    imports: tuple[tuple[str, str], ...]  # each name that it imports, with the statement


@functools.lru_cache(maxsize=32)  # every sample of a task has the same test
def asserted_calls(test: str, names: tuple[str, ...], setup: str) -> AssertedCalls:
    """`names` are the submission's for sure. What `setup` defines, or Python has, is not."""
    try:
        return _CallFinder(names, setup).read(ast.parse(test))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return AssertedCalls((), False, ())


def constant(node: ast.expr) -> Any:
    """The value of an expression with no call of the submission's. Raises NeedsRunningError."""
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items):
            return list(map(constant, items))
    try:
        match node:
            case ast.Tuple(items) | ast.Set(items):
                return (tuple if isinstance(node, ast.Tuple) else set)(map(constant, items))
            case ast.Dict(keys, values) if None not in keys:
                return dict(
                    zip(map(constant, filter(None, keys)), map(constant, values), strict=True)
                )
            case ast.BinOp(left, op, right) if type(op) in _ON_NUMBERS:
                a, b = constant(left), constant(right)
                most = _LARGEST_EXPONENT if isinstance(op, ast.Pow) else _LARGEST_OPERAND
                if abs(a) <= _LARGEST_OPERAND and abs(b) <= most:
                    return _ON_NUMBERS[type(op)](a, b)
        function, operands = _operation(node)
        return function(*map(constant, operands))
    except (TypeError, ValueError, ArithmeticError):
        raise NeedsRunningError from None


def _operation(node: ast.expr) -> tuple[Callable[..., Any], list[ast.expr]]:
    match node:
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)], [operand]
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
            type(op) in _OPERATORS
        ):
            return _OPERATORS[type(op)], [left, right]
        case ast.Compare(left, [op], [ast.Constant(None | bool()) as right]) if (
            type(op) in _IDENTITY
        ):
            return _IDENTITY[type(op)], [left, right]
        case ast.Call(callee, operands, keywords) if _name(callee) in _FUNCTIONS:
            named = {str(each.arg): constant(each.value) for each in keywords}
            # Rounding an integer to very many places takes very long.
            if _name(callee) != "round" or not (
                named or any(not 0 <= constant(x) < 99 for x in operands[1:])
            ):
                return functools.partial(_FUNCTIONS[_name(callee)], **named), operands
    raise NeedsRunningError


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(module), name):
            return f"{module}.{name}"
    return ""


def _expression(node: ast.expr, call: ast.Call) -> _Expression:
    if node is call:
        return lambda returned: returned
    if not (_start(node) <= _start(call) < (node.end_lineno or 0, node.end_col_offset or 0)):
        value = constant(node)
        return lambda _: value
    function, operands = _operation(node)
    parts = [_expression(each, call) for each in operands]
    return lambda returned: function(*[part(returned) for part in parts])


def _start(node: ast.expr) -> tuple[int, int]:
    return node.lineno, node.col_offset


class _CallFinder:
    def __init__(self, names: tuple[str, ...], setup: str) -> None:
        self._theirs = {name: name for name in names}
        self._setup_words = set(re.findall(r"\w+", setup))
        self._is_whole = _FUNCTIONS.keys().isdisjoint(
            (*names, *re.findall(r"(?m)^(?:def|class) (\w+)", setup))
        )
        self._imports: list[tuple[str, str]] = []
        self._own: set[str] = set()  # the names that the test defines

    def read(self, module: ast.Module) -> AssertedCalls:
        calls = tuple(self._calls(module.body, None))
        return AssertedCalls(calls, self._is_whole and bool(calls), tuple(self._imports))

    def _calls(self, statements: list[ast.stmt], check: Any) -> Iterator[AssertedCall]:
        for node in statements:
            match node:
                case ast.Assert():
                    try:
                        yield from self._call_in(node)
                    except NeedsRunningError:
                        self._is_whole = False
                case ast.FunctionDef("check", ast.arguments([], [_]), _, []):
                    check = node
                case ast.Expr(ast.Call(ast.Name("check"), [ast.Name(name)], [])) if check:
                    self._theirs[check.args.args[0].arg] = name
                    yield from self._calls(check.body, None)
                case ast.Import([ast.alias("math", None)]):
                    self._imports.append(("math", "import math"))
                case ast.Assign([ast.Name("METADATA")], ast.Dict()) | ast.Pass():
                    pass
                case ast.Expr(ast.Constant() | ast.Name("print")):
                    pass
                case _:
                    self._is_whole = False
                    self._own.add(getattr(node, "name", ""))
                    is_test = isinstance(
                        node, ast.FunctionDef | ast.ClassDef
                    ) and node.name.lower().startswith("test")
                    if is_test or isinstance(node, ast.If):
                        yield from self._calls(getattr(node, "body", []), check)
                    elif equality := _as_assertion(node):
                        yield from self._calls([equality], check)

    def _call_in(self, node: ast.Assert) -> Iterator[AssertedCall]:
        call = self._first_call(node.test)
        if call is None:
            if not constant(node.test):
                raise NeedsRunningError
            return
        if call.keywords:
            raise NeedsRunningError
        arguments = plain_data.dumps(list(map(constant, call.args)), exact=True)
        if b'{"object"' in arguments:
            raise NeedsRunningError
        # A set's order depends on how it was made.
        self._is_whole &= b'set": ' not in arguments
        name = self._theirs.get(_name(call.func), _name(call.func))
        yield AssertedCall(name, arguments, _expression(node.test, call), node, call)

    def _first_call(self, node: ast.expr) -> ast.Call | None:
        """The outermost call of the submission's."""
        match node:
            case ast.Call(ast.Name(name)) if name in self._theirs or not (
                hasattr(builtins, name) or name in self._setup_words or name in self._own
            ):
                return node
            case ast.Call() | ast.Compare() | ast.BinOp() | ast.UnaryOp():
                inner = (x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))
                return next(filter(None, map(self._first_call, inner)), None)
        return None


def _as_assertion(node: ast.stmt) -> ast.Assert | None:
    """`self.assertEqual(a, b)` as `assert a == b`."""
    match node:
        case ast.Expr(
            ast.Call(ast.Attribute(_, "assertEqual" | "assertIs"), [left, right, *_]) as call
        ):
            return ast.Assert(ast.copy_location(ast.Compare(left, [ast.Eq()], [right]), call))
    return None
