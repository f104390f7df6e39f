"""Python values as lines of JSON, by which they pass between a submission and the judge.

Only data crosses, so a submission's own `__eq__` never takes part in a comparison. Lists, strings,
numbers, booleans and None are plain JSON; any other type is an object whose one key names it.

This file is also copied beside the Python drivers, so it uses only the standard library.
"""

from __future__ import annotations

import collections
import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # Gives the JSON object for a value that is not data. `data` is what it holds as a subclass.
    EncodeOther = Callable[[object, object], object]

_SCALARS = frozenset((type(None), bool, float, str))
_NUMBER_PARTS = (int, float, bool, type(None))
_LONG = 10**300  # Python reads longer decimal numbers slowly, or not at all
_SHOWN_CHARS = 200
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_SEQUENCES = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": collections.deque}
_MAPPINGS = {"Counter": collections.Counter, "OrderedDict": collections.OrderedDict, "dict": dict}
_VIEWS = ("dict_keys", "dict_items")
# These compare by value, and are made again from these attributes.
_RECORDS = {
    "builtins.complex": ("real", "imag"),
    "builtins.range": ("start", "stop", "step"),
    "builtins.slice": ("start", "stop", "step"),
    "fractions.Fraction": ("numerator", "denominator"),
    "datetime.date": ("year", "month", "day"),
    "datetime.timedelta": ("days", "seconds", "microseconds"),
    "datetime.datetime": ("year", "month", "day", "hour", "minute", "second", "microsecond"),
}


class Opaque:
    """An object that is not data, known only by its description. It equals nothing else."""

    def __init__(self, description: object) -> None:
        self._description = str(description)

    def __repr__(self) -> str:
        return self._description


def shown(value: object) -> str:
    try:
        text = repr(value)
    except (ValueError, RecursionError):
        return "a value too large to show"
    return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}…"


def shown_call(function: str, arguments: list[Any], keywords: dict[str, Any] | None = None) -> str:
    named = [f"{name}={shown(value)}" for name, value in (keywords or {}).items()]
    return f"{function}({', '.join([*map(shown, arguments), *named])})"


def as_opaque(value: object, data: object) -> object:
    return {"object": f"<{type(value).__name__} object>"} if data is None else data


def dumps(value: object, other: EncodeOther = as_opaque) -> bytes:
    """One line, with no line end."""
    return _to_json(_encoded(value, other)).encode("utf-8", "surrogatepass")


def loads(line: bytes, tags: dict[str, Callable[[Any], object]] | None = None) -> Any:
    """Raises ValueError if the line is not such a value. `tags` reads what `other` wrote."""
    readers = {**_READERS, **tags} if tags else _READERS

    def tagged(entries: dict[str, Any]) -> object:
        ((tag, content),) = entries.items()
        return readers[tag](content)

    try:
        return json.loads(line.decode("utf-8", "surrogatepass"), object_hook=tagged)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError) as error:
        raise ValueError(f"{type(error).__name__}: {error}") from error


def _encoded(value: Any, other: EncodeOther) -> object:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        return value if -_LONG < value < _LONG else {"int": hex(value)}
    if kind is list:
        kinds = set(map(type, value))
        if kinds <= _SCALARS or (kinds == {int} and min(value) > -_LONG and max(value) < _LONG):
            return value
        return [_encoded(item, other) for item in value]
    name = f"{kind.__module__}.{kind.__name__}"
    if name in _RECORDS:
        return {name: _encoded([getattr(value, part) for part in _RECORDS[name]], other)}
    if name == "decimal.Decimal":
        return {name: str(value)}
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == () and hasattr(kind, "item"):
        return _encoded(value.item(), other)
    if kind in (bytes, bytearray):
        return {kind.__name__: value.hex()}
    if kind.__module__ == "builtins" and kind.__name__ in _VIEWS:
        return {kind.__name__: _encoded(list(value), other)}
    data: object = None
    for tag, base in (*_SEQUENCES.items(), *_MAPPINGS.items()):
        if issubclass(kind, base):
            items = [list(pair) for pair in value.items()] if tag in _MAPPINGS else list(value)
            data = {tag: _encoded(items, other)}
            return data if kind is base else other(value, data)
    for scalar, plain in (
        (int, int.__int__),
        (float, float.__float__),
        (str, str.__str__),
        (list, list.copy),
    ):
        if issubclass(kind, scalar):
            data = _encoded(plain(value), other)
    return other(value, data)


def _standard_class(name: str) -> Callable[[Any], object]:
    module, _, attribute = name.partition(".")

    def read(content: Any) -> object:
        parts = content if name in _RECORDS else [content]
        if name in _RECORDS and not all(type(part) in _NUMBER_PARTS for part in parts):
            raise ValueError(f"a {attribute} is made of numbers")
        return getattr(__import__(module), attribute)(*parts)

    return read


_READERS: dict[str, Callable[[Any], object]] = {
    **_SEQUENCES,
    **{name: _standard_class(name) for name in (*_RECORDS, "decimal.Decimal")},
    "dict": dict,
    "OrderedDict": collections.OrderedDict,
    "Counter": lambda pairs: collections.Counter(dict(pairs)),
    "dict_keys": lambda keys: dict.fromkeys(keys).keys(),
    "dict_items": lambda pairs: dict(pairs).items(),
    "int": lambda digits: int(digits, 16),
    "bytes": bytes.fromhex,
    "bytearray": bytearray.fromhex,
    "object": Opaque,
}
