"""One end of the conversation between a test's process and the submission's.

A message is a pickle of built-in data alone. It is a list of an operation, the names of its keyword
operands, and what `ObjectTable.pack` gives, unless it is a tuple of `plain_calls.py`. The answer's
operation is `return`, `same` (as an operand) or `raise`.
A side that waits for an answer serves the other's requests meanwhile.
"""

from __future__ import annotations

import _thread
import operator
import os
import select
import sys
import time
import types
from io import BytesIO, FileIO

from hardcase._programs.drivers import object_table, proxies
from hardcase._programs.drivers.plain_calls import SCALARS, are_scalars

try:
    import _pickle as pickle
except ImportError:  # PyPy
    import pickle  # type: ignore[no-redef]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

dumps, loads, PROTOCOL = pickle.dumps, pickle.loads, 4
# A pipe passes so many bytes in one piece. A longer message has a mark and its size before it.
_WHOLE_BYTES, _LONG_MARK, _START_BYTES = select.PIPE_BUF, b"L", 9
_READ_BYTES = 1 << 16
_ANSWERS, _NO_LISTS = ("return", "same", "raise"), ((), (), ())
_WITH_NO_NUMBER = frozenset((int, float, str, bytes))  # so only `same` keeps their identity
# For each call within a call, the link's frames are added to Python's limit on recursion.
FRAMES_A_CALL = 16
_write, _clock = os.write, time.perf_counter  # which a test may patch
_recursion_limit, _set_recursion_limit = sys.getrecursionlimit, sys.setrecursionlimit
_AWAKE_S, _MOST_MISSES, _POLL_AGAIN_AFTER = 40e-6, 8, 200  # the last is in messages


class _DataUnpickler(pickle.Unpickler):
    """With no class or function within reach, a pickle can only make built-in data."""

    def find_class(self, module: str, name: str) -> Any:
        raise ValueError(name)


def _with_replaced(data: Any, old: str, new: str) -> Any:
    if type(data) is dict:
        return {key: _with_replaced(each, old, new) for key, each in data.items()}
    if type(data) in (list, tuple):
        return type(data)(_with_replaced(each, old, new) for each in data)
    return data.replace(old, new) if type(data) is str else data


class LinkBroken(BaseException):
    """The other side ended or broke the protocol. A test's `except Exception` lets this through."""


def _member(owner: type, name: str, instance: object) -> Any:
    member = next(vars(each)[name] for each in owner.__mro__ if name in vars(each))
    bind = getattr(type(member), "__get__", None)
    return bind(member, instance, type(instance)) if bind else member


def _poll(awaitable: object, cancel: bool) -> Any:
    from hardcase._programs.drivers.awaiting import poll

    return poll(awaitable, cancel)


def _subclass(name: str, bases: Any, members: Any, wrappers: Any) -> type:
    kinds = {each.__name__: each for each in (property, staticmethod, classmethod)}
    members.update({key: kinds[kind](*parts) for key, (kind, *parts) in wrappers.items()})
    return types.new_class(name, bases, exec_body=lambda body: body.update(members))


OPERATIONS: dict[str, Any] = {
    **{each.__name__: each for each in (getattr, setattr, delattr, dir, list, repr)},
    "call": lambda function, /, *arguments, **keywords: function(*arguments, **keywords),
    "method": lambda target, name, /, *given, **keywords: getattr(target, name)(*given, **keywords),
    "special": lambda owner, name, target, /, *operands, **keywords: _member(owner, name, target)(
        *operands, **keywords
    ),
    "member": _member,
    "store": object.__setattr__,
    "getitem": operator.getitem,
    "vars": lambda kind: dict(vars(kind)),
    "copy": lambda value: __import__("copy").copy(value),
    "deepcopy": lambda value: __import__("copy").deepcopy(value),
    "pickle": lambda value, protocol: __import__("pickle").dumps(value, protocol),
    "unpickle": lambda _, data: __import__("pickle").loads(data),
    "poll": _poll,
    "subclass": _subclass,
}


class LinkEnd:
    def __init__(self, is_test: bool, operations: dict[str, Any]) -> None:
        """Takes over standard input and output. What is printed then goes to standard error."""
        self._input, self._output = FileIO(os.dup(0), closefd=False), os.dup(1)
        os.set_blocking(self._input.fileno(), False)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._readable = select.poll()
        self._readable.register(self._input, select.POLLIN)
        self._polls_from, self._misses = _POLL_AGAIN_AFTER, 0
        self.table = object_table.ObjectTable(is_test)
        self.is_test = is_test
        self.loan: Any = None  # during a plain call, what `ObjectTable.adopt` would take
        self.operations = operations
        self.messages = self.bytes = 0
        self.most_bytes = 0  # in one request that is made while none is being served
        self.broken = ""  # how, once it is
        self.folders: tuple[str, str] | None = None  # a path here, and what it is called there
        self.lock = _thread.RLock()
        self.is_serving = 0
        self.is_unpacking = 0  # a key's hash may be asked for while containers are half filled
        proxies.link = self

    def call(self, function: object, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return self.ask("call", (function, *arguments), keywords)

    def special(self, owner: type, name: str, target: object, operands: Any, keywords: Any) -> Any:
        return self.ask("special", (owner, name, target, *operands), keywords)

    def attribute(self, target: object, name: str) -> Any:
        return self.ask("getattr", (target, name))

    def describe(self, target: object) -> Any:
        return self.ask("repr", (target,))

    def ask(
        self, operation: str, operands: Sequence[Any], keywords: Any = None, screen: Any = None
    ) -> Any:
        """Have the other side do something, and return or raise as it did."""
        names: Any = ()
        if keywords:
            names, operands = [*keywords], (*operands, *keywords.values())
        with self.lock:
            self.send(operation, names, operands)
            return self.outcome(operation, operands, screen, [self.read()])

    def outcome(self, operation: str, operands: Sequence[Any], screen: Any, read: list[Any]) -> Any:
        """Wait for the answer to what was just sent. The first message is taken out of `read`."""
        while True:
            answer, names, values = self.unpack(read.pop() if read else self.read(), screen)
            if answer == "return":
                return values[0]
            if answer == "same":
                return self.operand(operands, values[0])
            if answer == "raise":
                raise self.raised(operation, values.pop())
            self._serve_within_a_call(answer, names, values)

    def _serve_within_a_call(self, operation: str, names: list[str], values: list[Any]) -> None:
        self.is_serving += 1
        _set_recursion_limit(_recursion_limit() + FRAMES_A_CALL)
        try:
            # In one process, each such round would take two levels.
            if 2 * self.is_serving > _recursion_limit() - FRAMES_A_CALL * self.is_serving:
                self.send("raise", (), (RecursionError("maximum recursion depth exceeded"),))
            else:
                self.send(*self.serve(operation, names, values))
        finally:
            self.is_serving -= 1
            try:  # noqa: SIM105 (importing contextlib would slow every run)
                _set_recursion_limit(_recursion_limit() - FRAMES_A_CALL)
            except (RecursionError, ValueError):  # the program has set a lower one meanwhile
                pass

    def operand(self, operands: Sequence[Any], place: Any) -> Any:
        """The one that an answer is the same as. That is never a proxy, which must be screened."""
        if (
            type(place) is not int
            or not 0 <= place < len(operands)
            or proxies.is_proxy(operands[place])
        ):
            raise self.fail("sent something unreadable")
        return operands[place]

    def raised(self, operation: str, error: Any) -> Any:
        return error

    def serve(self, operation: str, names: list[str], values: list[Any]) -> tuple[str, Any, Any]:
        """Do what the other side asks, and return the answer to send. Empties `values`."""
        try:
            if names:
                keywords = dict(zip(names, values[-len(names) :]))  # noqa: B905 (PyPy is older)
                value = self.operations[operation](*values[: -len(names)], **keywords)
            else:
                value = self.operations[operation](*values)
            if len(values) > 1 and type(type(values[1])) is proxies.ProxyClass:
                proxies.send_stored(values[1])  # as the `self` of a method of this side's
            if type(value) in _WITH_NO_NUMBER:
                for at, each in enumerate(values):
                    if each is value:
                        return "same", (), (at,)
            return "return", (), (value,)
        except LinkBroken:
            raise
        except BaseException as error:
            return "raise", (), (error,)
        finally:
            values.clear()  # so that the table sees which of them are still in use

    def is_settled(self) -> bool:
        """Whether the other side knows all that the table does."""
        table = self.table
        return not (table.is_sweep_due or (table.shared and not table.is_quiet()))

    def send(self, operation: str, names: Any, values: Sequence[Any]) -> None:
        table, packed = self.table, []
        if self.loan:
            table.adopt(*self.loan)
            self.loan = None
        for each in values:  # many messages need nothing of the table but a number
            if type(each) in SCALARS and each == each:
                packed.append(each)
            elif id(each) in table.numbers:
                packed.append([table.numbers[id(each)]])
            else:
                break
        if len(packed) == len(values) and not (table.shared or table.is_sweep_due):
            message = [operation, names, packed]
        else:
            message = [operation, names, *table.pack(values, not self.is_unpacking)]
        self.write(
            dumps(_with_replaced(message, *self.folders) if self.folders else message, PROTOCOL)
        )

    def write(self, data: bytes) -> None:
        if self.broken:
            raise LinkBroken(self.broken)
        if len(data) > _WHOLE_BYTES:
            data = _LONG_MARK + len(data).to_bytes(_START_BYTES - 1, "little") + data
        try:
            written = _write(self._output, data)
            while written < len(data):
                written += _write(self._output, memoryview(data)[written:])
        except OSError:
            raise self.fail("exited") from None
        self.messages += 1
        self.bytes += written
        if written > self.most_bytes and not self.is_serving:
            self.most_bytes = written

    def read(self) -> Any:
        """The next message. What can be made ready is made while the other side still works."""
        if self.is_test:
            load = _DataUnpickler(stream := BytesIO()).load
        data, read = None, self._input.read
        if self.messages > self._polls_from:
            # Stay awake for a moment, as being woken takes longer than a short call does.
            until = _clock() + _AWAKE_S
            while (data := read(_WHOLE_BYTES)) is None and _clock() < until:
                pass
            # A miss means that the call is long, or that the other side has no core of its own.
            self._misses = 0 if data else self._misses + 1
            if self._misses > _MOST_MISSES:
                self._misses, self._polls_from = 0, self.messages + _POLL_AGAIN_AFTER
        data = data or self._next_piece(_WHOLE_BYTES)
        if data[:1] == _LONG_MARK:
            data = self._whole(data)
        self.bytes += len(data)
        try:
            if not self.is_test:
                return loads(data)
            stream.__init__(data)  # type: ignore[misc]
            return load()
        except MemoryError:
            raise
        except Exception as error:
            raise self.unreadable(error) from None

    def _next_piece(self, most_bytes: int) -> bytes:
        self._readable.poll()
        if not (data := self._input.read(most_bytes)):
            raise self.fail("exited")
        return data

    def _whole(self, start: bytes) -> bytes:
        pieces = [start[_START_BYTES:]]
        missing = int.from_bytes(start[1:_START_BYTES], "little") - len(pieces[0])
        while missing > 0:
            pieces.append(self._next_piece(_READ_BYTES))
            missing -= len(pieces[-1])
        return b"".join(pieces)

    def unpack(self, message: Any, screen: Any = None) -> tuple[str, list[str], list[Any]]:
        self.is_unpacking += 1
        try:
            if self.folders:
                message = _with_replaced(message, *self.folders[::-1])
            operation, names, values, *lists = message
            if len(values) != 1 and operation in _ANSWERS:
                raise ValueError(operation)
            if self.loan:
                self.table.adopt(*self.loan)
                self.loan = None
            if not lists and are_scalars(map(type, values)):
                return operation, names, [*values]
            if lists or screen:
                screen = self.screen_for(operation, screen)
                return operation, names, self.table.unpack(values, *lists or _NO_LISTS, screen)  # type: ignore[call-arg]
            objects = self.table.objects
            return operation, names, [objects[x[0]] if type(x) is list else x for x in values]
        except MemoryError:
            raise
        except Exception as error:
            raise self.unreadable(error) from None
        finally:
            self.is_unpacking -= 1

    def unreadable(self, error: Exception) -> LinkBroken:
        return self.fail(f"sent something unreadable ({type(error).__name__})")

    def screen_for(self, operation: str, screen: Any) -> Any:
        return None

    def fail(self, how: str) -> LinkBroken:
        self.broken = self.broken or how
        return LinkBroken(self.broken)
