"""The submission's process, where the tests are code: it does what the test's process asks."""

from __future__ import annotations

import sys

from hardcase._programs.drivers import link, load_solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_namespace: dict[str, Any] = {}
_replaced: dict[str, Any] = {}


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


def main() -> None:
    end = link.LinkEnd(False, _OPERATIONS)
    try:
        end.lock.acquire()
        while True:
            request = end.receive()
            end.lock.release()  # the submission's threads may call the test's functions meanwhile
            answer = end.serve(*request)
            end.lock.acquire()
            end.send(*answer)
            del answer
    except link.LinkBroken:
        load_solution.leave(0 if _namespace else 1)
