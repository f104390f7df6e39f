"""The submission's process, where the tests are code: it does what the test's process asks."""

from __future__ import annotations

import sys

from hardcase._programs.drivers import link, load_solution, plain_calls
from hardcase._programs.drivers.plain_calls import SCALARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_namespace: dict[str, Any] = {}
_replaced: dict[str, Any] = {}
_NO_KEYWORDS: dict[str, Any] = {}


def _load(imports: list[list[str]]) -> None:
    _namespace["module"] = load_solution.load(sys.argv[1], imports)


def _define(name: str, value: object) -> None:
    if name in _namespace["module"]:
        _replaced.setdefault(name, _namespace["module"][name])
    _namespace["module"][name] = value


def _undefine(name: str) -> None:
    """End a patch. Its maker cannot see that the name was the module's own, and so deletes it."""
    del _namespace["module"][name]
    if name in _replaced:
        _namespace["module"][name] = _replaced.pop(name)


def _as_data(value: Any) -> tuple[Any, ...]:
    """The plain data that an object stands for, in a tuple, which is empty if there is none."""
    import collections
    import numbers
    from collections import abc

    if isinstance(value, (collections.UserList, collections.UserString)):
        return (value.data,)
    kinds: Any = (abc.Mapping, dict), (abc.Set, set), (numbers.Integral, int)
    return next(((plain(value),) for kind, plain in kinds if isinstance(value, kind)), ())


def _share(what: str, *parts: Any) -> Any:
    from hardcase._programs.drivers.surroundings import TAKE

    return TAKE[what](*parts)


_OPERATIONS = {
    **link.OPERATIONS,
    "load": _load,
    "find": lambda name: load_solution.find(_namespace["module"], name),
    "names": lambda: list(_namespace["module"]),
    "define": _define,
    "offer": lambda name, value: _namespace["module"].setdefault(name, value) and None,
    "undefine": _undefine,
    "data": _as_data,
    "share": _share,
    "show": load_solution.print_error,
}


def _answer_call(end: link.LinkEnd, request: list[Any]) -> None:
    """Answer a message of `plain_calls.py`, which is taken out of `request`."""
    number, method, arguments, loan, *more = request.pop()
    by_position, by_name = arguments, _NO_KEYWORDS
    if more:
        by_position, by_name = plain_calls.split_arguments(
            arguments, more[0], more[1], end.table.objects
        )
    if loan:
        items, counts = plain_calls.borrow(loan[1])
        end.loan = *loan, items
    messages = end.messages
    end.lock.release()
    try:
        target = end.table.objects[number]
        result = [(getattr(target, method) if method else target)(*by_position, **by_name)]
        operation = "return"
    except link.LinkBroken:
        raise
    except BaseException as error:
        operation, result = "raise", [error]
    end.lock.acquire()
    place = None
    for at, each in enumerate(arguments if operation == "return" else ()):
        if each is result[0] and not (more and at in more[1]):
            operation, place, result[0] = "same", at, None
            break
    each, containers = None, 0
    if type(result[0]) not in SCALARS:
        containers = plain_calls.containers_to_give(result, end.table.numbers)
    has_called_back = end.messages != messages
    if (containers or type(result[0]) in SCALARS) and not has_called_back and end.is_settled():
        changes = plain_calls.changes_in(loan[1], items, counts) if loan else ()
        if changes is not None:
            is_bare = not (changes or containers) and place is None
            answer = (result[0],) if is_bare else (result[0], place, changes, containers)
            message = link.dumps(answer, link.PROTOCOL)
            if not plain_calls.may_hold_nan(message):
                end.write(message)
                end.loan = None
                return
            del answer
    del arguments, by_position, by_name  # so that the table sees which are still in use
    loan = items = changes = None  # type: ignore[assignment]
    end.send(operation, (), result if place is None else [place])


def main() -> None:
    end = link.LinkEnd(False, _OPERATIONS)
    try:
        end.lock.acquire()
        while True:
            read = [end.read()]
            if type(read[0]) is tuple:
                _answer_call(end, read)
                continue
            request = end.unpack(read.pop())
            end.lock.release()  # the submission's threads may call the test's functions meanwhile
            answer = end.serve(*request)
            end.lock.acquire()
            end.send(*answer)
            del answer
    except link.LinkBroken:
        load_solution.leave(0 if _namespace else 1)
