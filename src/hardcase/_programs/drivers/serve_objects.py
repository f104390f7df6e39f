"""The Python driver of a task with assertions: it does what the test's process asks of it.

A request is one line, `[operation, operands, keywords]`, and so is a reply: `["value", value,
changed]`, `["same", index, changed]` or `["raise", class, text]`. `changed` has the operands that
the operation altered. While it works, this side may send `["call", callback, arguments]`.
"""

from __future__ import annotations

import builtins
import operator
import os
import sys

from hardcase._problem import plain_data
from hardcase._programs.drivers.load_solution import find, leave, load, print_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_requests = open(os.dup(0), "rb")  # noqa: SIM115 (open until the process ends)
_replies = open(os.dup(1), "wb")  # noqa: SIM115
_objects: dict[int, Any] = {}
_namespace: dict[str, Any] = {}
_raised: list[Exception] = []


def _handle(value: Any, data: object) -> object:
    _objects[id(value)] = value
    if isinstance(value, type) and issubclass(value, Exception):
        bases = [base for base in value.__bases__ if issubclass(base, Exception)]
        own = value.__module__ != "builtins"
        return {"exception": [id(value), value.__name__, [_handle(b, None) for b in bases if own]]}
    name = getattr(value, "__name__", None) if callable(value) else None
    shown = name if isinstance(name, str) else f"<{type(value).__name__} object>"
    return {"handle": [id(value), shown, data]}


def _callback(number: int) -> Any:
    def call(*arguments: object) -> object:
        _send(["call", number, list(arguments)])
        return serve()

    return call


_TAGS: dict[str, Any] = {
    "handle": _objects.__getitem__,
    "callback": _callback,
    "class": lambda name: type(None) if name == "NoneType" else getattr(builtins, name),
}
_OPERATIONS: dict[str, Any] = {
    **vars(operator),
    **{each.__name__: each for each in (getattr, setattr, len, iter, next, bool, isinstance)},
    **{each.__name__: each for each in (str, repr, int, float, round, reversed)},
    "itself": lambda value: value,
    "load": lambda: _namespace.update(module=load(sys.argv[1])),
    "find": lambda name: find(_namespace["module"], name),
    "call": lambda function, /, *arguments, **keywords: function(*arguments, **keywords),
}


def _send(message: list[Any]) -> None:
    _replies.write(plain_data.dumps(message, _handle) + b"\n")
    _replies.flush()


def serve() -> Any:
    """Answer requests, until one brings what a callback returned."""
    for line in _requests:
        operation, operands, keywords = plain_data.loads(line, _TAGS)
        if operation == "return":
            return operands[0]
        if operation == "show":  # the test did not catch the last exception
            print_error(_raised[-1])
            leave(1)
        mutable = {at: each for at, each in enumerate(operands) if type(each) in (list, dict, set)}
        before = {at: plain_data.dumps(each, _handle) for at, each in mutable.items()}
        try:
            value = _OPERATIONS[operation](*operands, **keywords)
        except Exception as error:
            _raised[:] = [error]
            _send(["raise", type(error), str(error)])
            continue
        changed = {at: x for at, x in mutable.items() if plain_data.dumps(x, _handle) != before[at]}
        same = [at for at, each in mutable.items() if each is value]
        _send(["same", same[0], changed] if same else ["value", value, changed])
    return leave(0)


if __name__ == "__main__":
    # What the submission prints must not get among the replies.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve()
