"""A function's typed signature, and holding values to its types."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    import ast

_INTEGER_BITS = {"int": 32, "long": 64, "bigint": None}
_SCALARS = (*_INTEGER_BITS, "float", "bool", "str")
_CONTAINERS = {"list": 1, "set": 1, "dict": 2, "tuple": None}  # with how many types each takes


class ValueType(Struct, frozen=True):
    name: str  # a scalar, a container, or "optional"
    inner: tuple[ValueType, ...] = ()

    def __str__(self) -> str:
        inner = ", ".join(map(str, self.inner))
        if self.name == "optional":
            return f"{inner} | None"
        return f"{self.name}[{inner}]" if inner else self.name

    def held(self, value: Any, *, in_range: bool = True) -> Any:
        """The value as this type holds it. Raises ValueError if it is of another type.

        Languages differ in their containers, so any sequence serves as a list, tuple or set.
        """

        def each(types: tuple[ValueType, ...], values: Any) -> list[Any]:
            pairs = zip(types, values, strict=True)
            return [kind.held(item, in_range=in_range) for kind, item in pairs]

        name, kind = self.name, type(value)
        if name == "optional":
            return None if value is None else each(self.inner, [value])[0]
        if name in _INTEGER_BITS and (kind is int or (kind is float and value.is_integer())):
            bits = _INTEGER_BITS[name]
            if in_range and bits and not -(1 << bits - 1) <= value < 1 << bits - 1:
                wider = "long" if abs(value) < 1 << 63 else "bigint"
                raise ValueError(f"it is beyond the {bits} bits of {name}; declare a {wider}")
            return int(value)
        if name == "float" and (kind is float or (kind is int and value.bit_length() < 1024)):
            return float(value)
        if name == kind.__name__ and not self.inner:
            return value
        if name == "list" and kind in (list, tuple):
            return each(self.inner * len(value), value)
        if name == "set" and kind in (list, tuple, set, frozenset):
            if len(items := set(each(self.inner * len(value), value))) == len(value):
                return items
        elif name == "tuple" and kind in (list, tuple) and len(value) == len(self.inner):
            return tuple(each(self.inner, value))
        elif name == "dict" and isinstance(value, dict):
            return dict(each(self.inner, (self._key(key), item)) for key, item in value.items())
        raise ValueError(f"it is not {'an' if name == 'int' else 'a'} {self}")

    def _key(self, key: object) -> object:
        """The keys of JSON and of JavaScript are text."""
        return int(key) if isinstance(key, str) and self.inner[0].name in _INTEGER_BITS else key


class Signature(Struct, frozen=True):
    name: str
    parameters: tuple[tuple[str, ValueType], ...]
    returns: ValueType

    def __str__(self) -> str:
        parameters = ", ".join(f"{name}: {kind}" for name, kind in self.parameters)
        return f"{self.name}({parameters}) -> {self.returns}"

    def arguments(self, values: object) -> list[Any]:
        """Raises ValueError, which names the parameter, if these are not arguments for it."""
        if not isinstance(values, list) or len(values) != len(self.parameters):
            names = ", ".join(name for name, _ in self.parameters)
            raise ValueError(f"{self.name} takes a list of its arguments: [{names}]")
        held = []
        for (name, kind), value in zip(self.parameters, values, strict=True):
            try:
                held.append(kind.held(value))
            except ValueError as cause:
                raise ValueError(f"{name}: {cause}") from cause
        return held


def parse_signature(text: str) -> Signature:
    """Read `name(parameter: type, ...) -> type`. Raises ValueError."""
    import ast

    try:
        (function,) = ast.parse(f"def {text.strip().removeprefix('def ').rstrip(':')}: pass").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError("write it as name(parameter: type, ...) -> type") from None
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    if given.defaults or given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
        raise ValueError("parameters are plain names with types: no defaults, * or /")
    names = [function.name, *(each.arg for each in given.args)]
    if not all(map(str.isascii, names)) or len(set(names[1:])) < len(given.args):
        raise ValueError("its names must differ, and be ASCII so that every language takes them")
    parameters = tuple((each.arg, _type_of(each.annotation, each.arg)) for each in given.args)
    return Signature(function.name, parameters, _type_of(function.returns, "the returned value"))


def _type_of(node: ast.expr | None, what: str) -> ValueType:
    import ast

    match node:
        case ast.Name(id=name) if name in _SCALARS:
            return ValueType(name)
        case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)) | ast.Subscript(
            ast.Name(id="Optional"), inner
        ):
            return ValueType("optional", (_type_of(inner, what),))
        case ast.Subscript(ast.Name(id=name), inner) if name.lower() in _CONTAINERS:
            parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            found = ValueType(name.lower(), tuple(_type_of(part, what) for part in parts))
            keyed = found.name not in ("set", "dict") or _is_hashable(found.inner[0])
            if parts and _CONTAINERS[found.name] in (None, len(parts)) and keyed:
                return found
    given = f", not {ast.unparse(node)}" if node else ""
    raise ValueError(
        f"{what} needs a type{given}: {', '.join(_SCALARS)}, list[T], set[T], dict[K, V],"
        " tuple[A, B] or T | None"
    )


def _is_hashable(kind: ValueType) -> bool:
    return kind.name not in ("list", "set", "dict") and all(map(_is_hashable, kind.inner))
