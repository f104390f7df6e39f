"""The Python driver of a task with assertions: it does what the test's process asks of it.

A request is one line, `[operation, operands, keywords]`, and so is a reply: `["value", value,
changed]`, `["same", index, changed]` or `["raise", [class, text], changed]`. `changed` has the
operands and keywords that the operation altered. While it works, this side may send
`["call", callback, arguments]`.
"""

from __future__ import annotations

import builtins
import operator
import os
import sys
from collections import Counter, OrderedDict, deque

from hardcase._problem import plain_data
from hardcase._programs.drivers.load_solution import find, leave, load, print_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_COPIED_BACK = (list, dict, set, bytearray, deque, Counter, OrderedDict)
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
    "copy": lambda value: __import__("copy").copy(value),
    "deepcopy": lambda value: __import__("copy").deepcopy(value),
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
        passed = (*enumerate(operands), *keywords.items())
        mutable = {at: each for at, each in passed if type(each) in _COPIED_BACK}
        before = {at: plain_data.dumps(each, _handle) for at, each in mutable.items()}
        try:
            value = _OPERATIONS[operation](*operands, **keywords)
            same = [at for at, each in mutable.items() if each is value]
            reply = ["same", same[0]] if same else ["value", value]
        except Exception as error:
            _raised[:] = [error]
            reply = ["raise", [type(error), str(error)]]
        changed = {at: x for at, x in mutable.items() if plain_data.dumps(x, _handle) != before[at]}
        _send([*reply, changed])
    return leave(0)


if __name__ == "__main__":
    # What the submission prints must not get among the replies.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve()
