"""The test's side of serve_objects.py: the submission's objects as the test code sees them.

Nothing that a test compares with is sent across. So a handle equals no plain value, takes part in
arithmetic only with other handles, and is searched by going through it on this side.
"""

from __future__ import annotations

import builtins
import operator
import sys

from hardcase._problem import plain_data

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MOST_REPLY_BYTES = 64 << 20
_UNARY = ("len", "iter", "next", "bool", "str", "int", "float", "abs", "neg", "pos", "reversed")
_BINARY = (
    *("eq", "ne", "lt", "le", "gt", "ge"),
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor"),
)
# These run in the test's process, on a fresh copy of a proxy's data, so no operand is revealed.
_LOCAL_OPERATIONS: dict[str, Any] = {
    **{name: getattr(operator, f"__{name}__") for name in (*_BINARY, "contains")},
    "radd": lambda data, other: other + data,
    "rsub": lambda data, other: other - data,
    "rand": lambda data, other: other & data,
    "ror": lambda data, other: other | data,
    "rxor": lambda data, other: other ^ data,
    "rmul": lambda data, other: other * data,
    "iter": iter,
    "reversed": reversed,
}


class SubmissionGone(BaseException):
    """It ended, or broke the protocol. A test's `except Exception` does not catch this."""


class UnfitTest(BaseException):
    """The test passes something that cannot cross."""


class Handle:
    """An object that stays in the submission's process."""

    _number: int
    _shown: str

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        call = plain_data.shown_call(self._shown, list(arguments), keywords)
        last_call[:] = [call]
        value = ask("call", self, *arguments, **keywords)
        last_call[:] = [call, value]
        return value

    def __getattr__(self, name: str) -> Any:
        return ask("getattr", self, name)

    def __setattr__(self, name: str, value: object) -> None:
        ask("setattr", self, name, value)

    def __getitem__(self, key: object) -> Any:
        return ask("getitem", self, key)

    def __setitem__(self, key: object, value: object) -> None:
        ask("setitem", self, key, value)

    def __delitem__(self, key: object) -> None:
        ask("delitem", self, key)

    def __instancecheck__(self, value: object) -> bool:
        value = _handle_of(value)
        return isinstance(value, Handle) and ask("isinstance", value, self) is True

    def __copy__(self) -> Any:
        return ask("copy", self)

    def __deepcopy__(self, _: object) -> Any:
        return ask("deepcopy", self)

    def __hash__(self) -> int:
        return 0  # the submission's own classes say which of their objects are equal

    def __repr__(self) -> str:
        # The judge's own messages must not run the submission's code.
        ours = sys._getframe(1).f_globals is vars(plain_data)
        return self._shown if ours else str(ask("repr", self))


def _unary(name: str) -> Callable[[Handle], Any]:
    return lambda self: ask(name, self)


def _binary(name: str) -> Callable[[Handle, object], Any]:
    def operate(self: Handle, other: object) -> Any:
        return ask(f"__{name}__", self, other) if isinstance(other, Handle) else NotImplemented

    return operate


for _name in _UNARY:
    setattr(Handle, f"__{_name}__", _unary(_name))
for _name in _BINARY:
    setattr(Handle, f"__{_name}__", _binary(_name))

last_call: list[Any] = []  # the latest call as text, then what it returned
last_raised: list[Exception] = []
_handles: dict[int, Any] = {}
_proxies: dict[int, Any] = {}  # one for each original, so that `is` holds
_callbacks: list[Any] = []


def _handle(content: list[Any]) -> object:
    number, shown, data = content
    if number not in _handles:
        _handles[number] = object.__new__(Handle)
        vars(_handles[number]).update(_number=number, _shown=str(shown))
    return _handles[number] if data is None else _with_data(_handles[number], data)


def _with_data(handle: Handle, data: Any) -> Any:
    """Return the proxy for an object of a subclass of plain data, such as a named tuple."""
    if handle._number not in _proxies:
        _proxies[handle._number] = _proxy(handle, data)
    value = _proxies[handle._number]
    type(value)._data = data
    return value


def _proxy(handle: Handle, data: Any) -> Any:
    """An object that compares as its data, and has the attributes of the submission's object."""
    base, can_change = type(data), hasattr(data, "clear")
    # Python reads a real set's own storage, whatever its class says, and that would go stale.
    bases = () if base is set else (base,)
    kind: Any = type(base.__name__, bases, {"_handle": handle, "__class__": base})
    value = kind(data) if bases else kind()

    def attribute(self: object, name: str) -> Any:
        if name[:2] == "__" and hasattr(kind, name):
            return object.__getattribute__(self, name)
        found = ask("getattr", handle, name)
        # A built-in method such as `startswith` runs here, or its argument would reveal what is
        # expected. A field that has such a name, as `count` may, is still the original's.
        is_built_in_method = not can_change and callable(found) and hasattr(base, name)
        return getattr(data, name) if is_built_in_method else found

    def represent(_: object) -> str:
        ours = sys._getframe(1).f_globals is vars(plain_data)
        return repr(kind._data) if ours else repr(handle)

    kind.__getattribute__, kind.__repr__ = attribute, represent
    kind.__copy__ = lambda _: handle.__copy__()
    for name in ("__str__", "__deepcopy__"):
        setattr(kind, name, staticmethod(getattr(handle, name)))
    if can_change:  # so every use goes back to the original
        for name in ("__getitem__", "__setitem__", "__delitem__", "__setattr__", "__len__"):
            setattr(kind, name, staticmethod(getattr(handle, name)))
        for name, operation in _LOCAL_OPERATIONS.items():
            setattr(kind, f"__{name}__", _on_current_data(operation))
        for name in ("iadd", "isub", "imul", "iand", "ior", "ixor"):
            setattr(kind, f"__{name}__", lambda self, other, name=name: ask(name, self, other))
    return value


def _on_current_data(operation: Callable[..., Any]) -> Callable[..., Any]:
    def current(value: object) -> object:
        return value if _handle_of(value) is value else type(ask("itself", value))._data

    return lambda *operands: operation(*map(current, operands))


def _handle_of(value: Any) -> Any:
    """Return a proxy's handle, or any other value unchanged."""
    handle = vars(type(value)).get("_handle")
    return handle if type(handle) is Handle else value


def _exception_class(content: list[Any]) -> object:
    number, name, bases = content
    if number not in _handles:
        found = type(name, tuple(bases), {}) if bases else getattr(builtins, name)
        if not issubclass(found, Exception):
            raise TypeError(name)
        _handles[number] = found
    return _handles[number]


def _exception(kind: Any, text: str) -> Any:
    if not issubclass(kind, Exception):
        raise TypeError(kind)
    return kind.__new__(kind, text)


def _outgoing(value: object, data: object) -> object:
    if isinstance(handle := _handle_of(value), Handle):
        return {"handle": handle._number}
    if data is not None:
        return data
    if isinstance(value, type) and value.__module__ == "builtins":
        return {"class": value.__name__}  # such as int, for the submission's isinstance
    if not callable(value):
        raise UnfitTest(f"a test cannot pass its own {type(value).__name__} to the submission")
    _callbacks.append(value)  # it can be called, and nothing more
    return {"callback": len(_callbacks) - 1}


def _exchange(message: list[Any]) -> Any:
    # Not looked up any earlier, as a warm process imports this before a run has its streams.
    replies: Any = sys.__stdin__
    requests: Any = sys.__stdout__
    requests.buffer.write(plain_data.dumps(message, _outgoing) + b"\n")
    requests.buffer.flush()
    line = replies.buffer.readline(_MOST_REPLY_BYTES)
    if not line:
        raise SubmissionGone("exited")
    return plain_data.loads(line, {"handle": _handle, "exception": _exception_class})


def ask(operation: str, /, *operands: Any, **keywords: object) -> Any:
    """Have the submission's process do something, and return or raise as it did."""
    message = [operation, list(map(_handle_of, operands)), keywords]
    while True:
        try:
            kind, first, second = _exchange(message)
            if kind == "call":
                callback, arguments = _callbacks[first], list(second)
            else:
                passed: dict[Any, Any] = {**dict(enumerate(operands)), **keywords}
                for at, value in second.items():
                    target = passed[at]
                    target.clear()
                    (target.extend if hasattr(target, "extend") else target.update)(value)
                if kind != "raise":
                    return passed[first] if kind == "same" else first
                last_raised[:] = [_exception(*first)]
                break
        except Exception:
            raise SubmissionGone("sent something unreadable") from None
        message = ["return", [callback(*arguments)], {}]
    raise last_raised[0]
