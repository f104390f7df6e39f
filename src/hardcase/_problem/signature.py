"""A function's typed signature, and holding values to its types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    import ast

INTEGER_BITS = {"int": 32, "long": 64, "bigint": None}
NODES = ("ListNode", "TreeNode")  # held as LeetCode writes them: in order, or level by level
_SCALARS = (*INTEGER_BITS, "float", "bool", "str", "char")
# With how many types each takes. `unordered` is a list whose order does not matter.
_CONTAINERS = {"list": 1, "unordered": 1, "set": 1, "dict": 2, "tuple": None}
_CAN_CHANGE = ("list", "set", "dict", *NODES)


class ValueType(Struct, frozen=True):
    name: str  # a scalar, a container, a kind of node, "optional" or "None"
    inner: tuple[ValueType, ...] = ()

    def __str__(self) -> str:
        inner = ", ".join(map(str, self.inner))
        if self.name == "optional":
            return f"{inner} | None"
        return f"{self.name}[{inner}]" if inner else self.name

    def walk(self) -> Iterator[ValueType]:
        yield self
        for each in self.inner:
            yield from each.walk()

    def as_list(self) -> list[Any]:
        """Its name and the types within it, for a driver."""
        return [self.name, *(each.as_list() for each in self.inner)]

    def held(self, value: Any, *, in_range: bool = True) -> Any:
        """The value as this type holds it. Raises ValueError if it is of another type.

        Languages differ in their containers, so any sequence serves as a list, tuple or set.
        """
        name, kind = self.name, type(value)
        if name in ("optional", "None") and value is None:
            return None
        if name == "optional":
            return self.inner[0].held(value, in_range=in_range)
        if name in INTEGER_BITS and (kind is int or (kind is float and value.is_integer())):
            bits = INTEGER_BITS[name]
            if in_range and bits and not -(1 << bits - 1) <= value < 1 << bits - 1:
                wider = "long" if abs(value) < 1 << 63 else "bigint"
                raise ValueError(f"it is beyond the {bits} bits of {name}; declare a {wider}")
            return int(value)
        if name == "float" and (kind is float or (kind is int and value.bit_length() < 1024)):
            return float(value)
        if name == kind.__name__ and not self.inner:
            return value
        if name == "char" and kind is str and len(value) == 1:
            return value
        if name in NODES and (value is None or kind is list):
            return _nodes(name, value or [], in_range)
        if name == "list" and kind in (list, tuple):
            return self.inner[0]._all_held(value, in_range)
        if name == "unordered" and kind in (list, tuple, set, frozenset):
            return _in_one_order(self.inner[0]._all_held(list(value), in_range))
        if name == "set" and kind in (list, tuple, set, frozenset):
            if len(distinct := set(self.inner[0]._all_held(list(value), in_range))) == len(value):
                return distinct
        elif name == "tuple" and kind in (list, tuple) and len(value) == len(self.inner):
            pairs = zip(self.inner, value, strict=True)
            return tuple(each.held(item, in_range=in_range) for each, item in pairs)
        elif name == "dict" and isinstance(value, dict):
            keys = self.inner[0]._all_held(list(map(self._key, value)), in_range)
            return dict(
                zip(keys, self.inner[1]._all_held([*value.values()], in_range), strict=True)
            )
        raise ValueError(f"it is not {'an' if name[0] in 'iu' else 'a'} {self}")

    def _all_held(self, values: Sequence[Any], in_range: bool) -> list[Any]:
        kinds = set(map(type, values))
        if self.name in INTEGER_BITS and kinds == {int}:
            for end in (min(values), max(values)) if in_range else ():
                self.held(end)
        elif self.inner or {each.__name__ for each in kinds} != {self.name}:
            return [self.held(each, in_range=in_range) for each in values]
        return list(values)

    def _key(self, key: object) -> object:
        """A key of JSON's or JavaScript's, which is always text, as its own type."""
        name = self.inner[0].name
        if not isinstance(key, str) or name in ("str", "char"):
            return key
        if name in INTEGER_BITS:
            return int(key)
        import json

        return json.loads(key)


def _in_one_order(items: list[Any]) -> list[Any]:
    try:
        return sorted(items, key=lambda item: sorted(item) if type(item) is set else item)
    except TypeError:  # None among numbers, or dicts
        return sorted(items, key=lambda x: repr(sorted(x.items()) if type(x) is dict else x))


def _nodes(name: str, values: list[Any], in_range: bool) -> list[Any]:
    item = ValueType("int")
    if name == "ListNode":
        return item._all_held(values, in_range)
    values, places = ValueType("optional", (item,))._all_held(values, in_range), 1
    while values and values[-1] is None:
        values.pop()
    for value in values:
        if not places:
            raise ValueError("it is not a TreeNode: a value has no parent")
        places += -1 if value is None else 1
    return values


NOTHING = ValueType("None")


class Signature(Struct, frozen=True):
    """A function's. With `methods` it is a class's, and the parameters are its constructor's."""

    name: str
    parameters: tuple[tuple[str, ValueType], ...]
    returns: ValueType
    changes: int | None = None  # the parameter whose value afterwards is the answer
    methods: tuple[Signature, ...] = ()

    def __str__(self) -> str:
        call = f"{self.name}({', '.join(f'{name}: {kind}' for name, kind in self.parameters)})"
        if self.methods:
            return f"class {call} with {', '.join(map(str, self.methods))}"
        return f"{call} -> {self.returns}"

    def types(self) -> Iterator[ValueType]:
        for each in (self, *self.methods):
            for kind in (*(kind for _, kind in each.parameters), each.returns):
                yield from kind.walk()

    def method(self, name: object) -> Signature:
        """For a name in a list of calls. The class's own means its constructor."""
        for each in (Signature(self.name, self.parameters, NOTHING), *self.methods):
            if each.name == name:
                return each
        raise ValueError(f"{self.name} has no method {name}")

    def answer_type(self, arguments: list[Any]) -> ValueType:
        """The type of a test's answer. A class's is what each of its calls returns."""
        if self.methods:
            return ValueType("tuple", tuple(self.method(name).returns for name in arguments[0]))
        return self.returns if self.changes is None else self.parameters[self.changes][1]

    def arguments(self, values: object) -> list[Any]:
        """Raises ValueError, which names the parameter, if these are not arguments for it."""
        if self.methods:
            match values:
                case [[self.name, *names], [*calls]] if len(calls) == len(names) + 1:
                    if self.name not in names:
                        pairs = zip([self.name, *names], calls, strict=True)
                        return [values[0], [self.method(a).arguments(b) for a, b in pairs]]
            raise ValueError(
                f"give two lists of one length: the calls' names, from {self.name} on,"
                " and the arguments of each"
            )
        if not isinstance(values, list) or len(values) != len(self.parameters):
            listed = ", ".join(name for name, _ in self.parameters)
            raise ValueError(f"{self.name} takes a list of its arguments: [{listed}]")
        held = []
        for (name, kind), value in zip(self.parameters, values, strict=True):
            try:
                held.append(kind.held(value))
            except ValueError as cause:
                raise ValueError(f"{name}: {cause}") from cause
        return held


def parse_signature(text: str, *methods: str) -> Signature:
    """Read `name(a: type, ...) -> type`, or a constructor and methods. Raises ValueError."""
    name, parameters, returns = _parts(text)
    if methods:
        if returns:
            raise ValueError("a list of signatures is a class's: its constructor first, with no ->")
        parts = [
            (name, given, _type_of(kind, name, True)) for name, given, kind in map(_parts, methods)
        ]
        if len({name, *(each[0] for each in parts)}) <= len(parts):
            raise ValueError("each method needs a name of its own")
        return Signature(name, parameters, NOTHING, None, tuple(Signature(*x) for x in parts))
    names = [each for each, _ in parameters]
    if getattr(returns, "id", None) in names and getattr(returns, "id", "") not in (
        *_SCALARS,
        *NODES,
    ):
        candidates = [names.index(getattr(returns, "id", ""))]
    elif (kind := _type_of(returns, "the returned value", True)) == NOTHING:
        candidates = list(range(len(names)))
    else:
        return Signature(name, parameters, kind)
    for at in candidates:
        if parameters[at][1].name in _CAN_CHANGE:
            return Signature(name, parameters, NOTHING, at)
    raise ValueError("it returns nothing, so it needs a list, set, dict or node to change")


def _parts(text: str) -> tuple[str, tuple[tuple[str, ValueType], ...], ast.expr | None]:
    import ast

    try:
        (function,) = ast.parse(f"def {text.strip().removeprefix('def ').rstrip(':')}: pass").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError("write it as name(parameter: type, ...) -> type") from None
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    if given.defaults or given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        raise ValueError("parameters are plain names with types: no defaults, * or /")
    own = [each for each in given.args if each.annotation or each.arg != "self"]
    names = [function.name, *(each.arg for each in own)]
    if not all(map(str.isascii, names)) or len(set(names[1:])) < len(own):
        raise ValueError("its names must differ, and be ASCII so that every language takes them")
    parameters = tuple((each.arg, _type_of(each.annotation, each.arg, False)) for each in own)
    return function.name, parameters, function.returns


def _type_of(node: ast.expr | None, what: str, is_returned: bool) -> ValueType:
    import ast

    match node:
        case ast.Name(name) | ast.Constant(name) if name in (*_SCALARS, *NODES):
            return ValueType(str(name))
        case ast.Constant(None) if is_returned:
            return NOTHING
        case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)) | ast.Subscript(
            ast.Name(id="Optional"), inner
        ):
            kind = _type_of(inner, what, is_returned)
            return kind if kind.name in NODES else ValueType("optional", (kind,))
        case ast.Subscript(ast.Name(id=name), inner) if name.lower() in _CONTAINERS:
            parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            found = ValueType(name.lower(), tuple(_type_of(x, what, is_returned) for x in parts))
            if found.name == "unordered" and not is_returned:
                raise ValueError(f"{what} has an order: only a returned list can be unordered")
            keyed = found.name not in ("set", "dict") or _is_hashable(found.inner[0])
            keyed &= found.name != "dict" or not found.inner[0].inner
            if parts and _CONTAINERS[found.name] in (None, len(parts)) and keyed:
                return found
    given = f", not {ast.unparse(node)}" if node else ""
    raise ValueError(
        f"{what} needs a type{given}: {', '.join((*_SCALARS, *NODES))}, list[T], set[T],"
        " dict[K, V] with a plain K, tuple[A, B] or T | None"
    )


def _is_hashable(kind: ValueType) -> bool:
    return all(each.name not in (*_CAN_CHANGE, "unordered") for each in kind.walk())
