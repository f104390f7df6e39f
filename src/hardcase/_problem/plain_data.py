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

_SCALARS = frozenset((type(None), bool, float, str))
_NUMBER_PARTS = (int, float, bool, type(None))
_LONG = 10**300  # Python reads longer decimal numbers slowly, or not at all
_SHOWN_CHARS = 200
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_SEQUENCES = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": collections.deque}
_MAPPINGS = {"Counter": collections.Counter, "OrderedDict": collections.OrderedDict, "dict": dict}
_COLLECTIONS: dict[str, Any] = {**_SEQUENCES, **_MAPPINGS}
_SUBCLASSED: Any = (
    (int, int.__int__),
    (float, float.__float__),
    (str, str.__str__),
    (list, list.copy),
)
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


def dumps(value: object, *, exact: bool = False) -> bytes:
    """One line, with no line end. An object of a subclass gives its data, unless `exact`."""
    try:
        return _to_json(_encoded(value, exact)).encode("utf-8", "surrogatepass")
    except RecursionError:
        return b'{"object": "a value that is nested too deeply"}'


def loads(line: bytes, *, exact: bool = False) -> Any:
    """Raises ValueError if the line is not such a value.

    With `exact`, it must also be of the types that cost no more to use than to read.
    """
    try:
        return _DECODERS[exact](line.decode("utf-8", "surrogatepass"))
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError) as error:
        raise ValueError(f"{type(error).__name__}: {error}") from error


def _encoded(value: Any, exact: bool) -> object:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        return value if -_LONG < value < _LONG else {"int": hex(value)}
    if kind is list:
        kinds = set(map(type, value))
        if kinds <= _SCALARS or (kinds == {int} and min(value) > -_LONG and max(value) < _LONG):
            return value
        return [_encoded(item, exact) for item in value]
    for tag, base in _COLLECTIONS.items():
        if kind is base or (not exact and issubclass(kind, base)):
            items = [list(pair) for pair in value.items()] if tag in _MAPPINGS else list(value)
            return {tag: _encoded(items, exact)}
    if kind in (bytes, bytearray):
        return {kind.__name__: value.hex()}
    name = f"{kind.__module__}.{kind.__name__}"
    if name in _RECORDS and getattr(value, "tzinfo", None) is None:
        return {name: _encoded([getattr(value, part) for part in _RECORDS[name]], exact)}
    if name == "decimal.Decimal":
        return {name: str(value)}
    if kind.__module__ == "builtins" and kind.__name__ in _VIEWS:
        return {kind.__name__: _encoded(list(value), exact)}
    if not exact:
        if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
            return _encoded(value.item(), exact)
        for base, plain in _SUBCLASSED:
            if issubclass(kind, base):
                return _encoded(plain(value), exact)
    return {"object": f"<{kind.__name__} object>"}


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
_CHEAP = (*_COLLECTIONS, "int", "bytes", "builtins.complex")


def _decoder(readers: dict[str, Callable[[Any], object]]) -> Callable[[str], Any]:
    def tagged(entries: dict[str, Any]) -> object:
        ((tag, content),) = entries.items()
        return readers[tag](content)

    return json.JSONDecoder(object_hook=tagged).decode


_DECODERS = _decoder(_READERS), _decoder({tag: _READERS[tag] for tag in _CHEAP if tag != "deque"})
