"""A typed function's test as files hold it: its arguments, and what it returns, in JSON."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING, Any

from hardcase._problem.model import Comparison
from hardcase._problem.signature import Signature, ValueType

if TYPE_CHECKING:
    from hardcase._inputs.format import InputFormat

_DEFAULT_TOLERANCE = 1e-6


def json_line(value: object) -> bytes:
    """Sets and tuples are lists. The signature says which is which."""
    text = json.dumps(value, ensure_ascii=False, default=lambda items: sorted(items, key=repr))
    return text.encode("utf-8", "backslashreplace") + b"\n"


def arguments_of(signature: Signature, input_format: InputFormat | None, data: bytes) -> list[Any]:
    """A test's input is in the input format, or else a JSON list. Raises ValueError."""
    if input_format is None:
        return signature.arguments(json.loads(data))
    from hardcase._inputs.arguments import values_of

    if fault := input_format.fault(data):
        raise ValueError(fault)
    values = values_of(input_format.spec, data)
    return signature.arguments([_as(kind, values[name]) for name, kind in signature.parameters])


def input_of(signature: Signature, input_format: InputFormat | None, arguments: list[Any]) -> bytes:
    if input_format is None:
        return json_line(arguments)
    from hardcase._inputs.arguments import text_of

    names = (name for name, _ in signature.parameters)
    return text_of(input_format.spec, dict(zip(names, arguments, strict=True)))


def same_value(expected: Any, got: Any, rule: Comparison) -> bool:
    """Both are held by one type. Floats get the rule's tolerance, or 1e-6."""
    if expected == got:
        return True
    if isinstance(expected, float) and isinstance(got, float):
        absolute, relative = rule.absolute_tolerance, rule.relative_tolerance
        if absolute is None and relative is None:
            absolute = relative = _DEFAULT_TOLERANCE
        if not math.isfinite(expected):
            return repr(expected) == repr(got)
        return abs(got - expected) <= max(absolute or 0.0, (relative or 0.0) * abs(expected))
    if isinstance(expected, str) and isinstance(got, str) and rule.ignore_case:
        return expected.lower() == got.lower()
    if isinstance(expected, dict) and isinstance(got, dict) and expected.keys() == got.keys():
        return all(same_value(expected[key], got[key], rule) for key in expected)
    if isinstance(expected, list | tuple) and type(got) is type(expected):
        pairs = zip(expected, got, strict=False)
        return len(expected) == len(got) and all(same_value(a, b, rule) for a, b in pairs)
    return False


def _as(kind: ValueType, value: Any) -> Any:
    """A format has no booleans, and its strings serve as lists of characters too."""
    if kind.name == "bool" and value in (0, 1):
        return bool(value)
    if kind.name == "optional" and value is not None:
        return _as(kind.inner[0], value)
    if kind.name in ("list", "set") and isinstance(value, list | str):
        return [_as(kind.inner[0], item) for item in value]
    return value
