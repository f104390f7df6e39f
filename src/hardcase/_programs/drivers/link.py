"""One end of the conversation between a test's process and the submission's.

A message is a line of JSON: an operation, the names of its keyword operands, and what
`ObjectTable.pack` gives. The answer's operation is `return`, `same` (as an operand) or `raise`.
A side that waits for an answer serves the other's requests meanwhile.
"""

from __future__ import annotations

import _thread
import json
import operator
import os
import select
import time
import types

from hardcase._programs.drivers import object_table, proxies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_READ_BYTES = 1 << 16
_SCALARS, _LONG = object_table.SCALARS, object_table.LONG
_WITH_NO_NUMBER = frozenset((int, float, str, bytes))  # so only `same` keeps their identity
_RETURNS = b'["return",[],['
_AFTER_RETURNS = slice(len(_RETURNS), -len("]]\n"))
_SCALARS_AND_INT, _NO_LISTS = _SCALARS | {int}, ((), (), ())
_parse = json.JSONDecoder().scan_once  # type: ignore[attr-defined]
_write, _read, _clock = os.write, os.read, time.perf_counter  # which a test may patch
_AWAKE_S, _MOST_MISSES, _POLL_AGAIN_AFTER = 40e-6, 8, 200  # the last is in messages


def _json_writer() -> Any:
    make = getattr(json.encoder, "c_make_encoder", None)
    if make is None:
        return json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
    # JSONEncoder would make this anew for each message, which takes longer than writing one.
    pieces = make(
        None, None, json.encoder.encode_basestring_ascii, None, ":", ",", False, False, True
    )
    return lambda message: "".join(pieces(message, 0))


_to_json = _json_writer()


class LinkBroken(BaseException):
    """The other side ended or broke the protocol. A test's `except Exception` lets this through."""


def _member(owner: type, name: str, instance: object) -> Any:
    member = vars(owner)[name]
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
        self._input, self._output = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._readable = select.poll()
        self._readable.register(self._input, select.POLLIN)
        self._polls_from, self._misses = _POLL_AGAIN_AFTER, 0
        self.table = object_table.ObjectTable(is_test)
        self.operations = operations
        self.messages = self.bytes = 0
        self.broken = ""  # how, once it is
        self.folders: tuple[str, str] | None = None  # a path here, and what it is called there
        self.lock = _thread.RLock()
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
        with self.lock:
            return self.exchange(operation, operands, keywords, screen)

    def exchange(self, operation: str, operands: Sequence[Any], keywords: Any, screen: Any) -> Any:
        """As `ask`, for a caller that holds the lock."""
        if keywords:
            operands = (*operands, *keywords.values())
        self.send(operation, list(keywords) if keywords else (), operands)
        while True:
            answer, names, values = self.receive(screen)
            if answer == "return":
                return values[0]
            if answer == "same":
                return operands[values[0]]
            if answer == "raise":
                raise self.raised(operation, values.pop())
            self.send(*self.serve(answer, names, values))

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

    def send(self, operation: str, names: Any, values: Sequence[Any]) -> None:
        if self.broken:
            raise LinkBroken(self.broken)
        table, packed = self.table, []
        for each in values:  # most messages need nothing of the table but a number
            kind = type(each)
            if kind in _SCALARS or (kind is int and -_LONG < each < _LONG):
                packed.append(each)
            elif id(each) in table.numbers:
                packed.append([table.numbers[id(each)]])
            else:
                break
        if len(packed) == len(values) and not (table.shared or table.is_sweep_due):
            text = _to_json([operation, names, packed])
        else:
            text = _to_json([operation, names, *table.pack(values, not self.is_unpacking)])
        line = f"{text.replace(*self.folders) if self.folders else text}\n".encode()
        self.messages += 1
        self.bytes += len(line)
        try:
            written = _write(self._output, line)
            while written < len(line):
                written += _write(self._output, memoryview(line)[written:])
        except OSError:
            raise self.fail("exited") from None

    def receive(self, screen: Any = None) -> tuple[str, list[str], list[Any]]:
        if self.messages > self._polls_from:
            self._poll()
        line = _read(self._input, _READ_BYTES)
        if line[-1:] != b"\n":
            pieces = [line]
            while pieces[-1] and pieces[-1][-1:] != b"\n":
                pieces.append(_read(self._input, _READ_BYTES))
            if not pieces[-1]:
                raise self.fail("exited")
            line = b"".join(pieces)
        self.bytes += len(line)
        if line.startswith(_RETURNS) and line[_AFTER_RETURNS].isdigit() and len(line) < 99:
            return "return", [], [int(line[_AFTER_RETURNS])]  # the commonest message of all
        self.is_unpacking += 1
        try:
            text = line.decode()
            message = _parse(text.replace(*self.folders[::-1]) if self.folders else text, 0)[0]
            operation, names, values, *lists = message
            if len(values) != 1 and operation in ("return", "same", "raise"):
                raise ValueError(values)
            if screen and not lists and _SCALARS_AND_INT.issuperset(map(type, values)):
                return operation, names, values
            if lists or screen:
                screen = self.screen_for(operation, screen)
                return operation, names, self.table.unpack(values, *lists or _NO_LISTS, screen)  # type: ignore[call-arg]
            objects = self.table.objects
            return operation, names, [objects[x[0]] if type(x) is list else x for x in values]
        except MemoryError:
            raise
        except Exception as error:
            raise self.fail(f"sent something unreadable ({type(error).__name__})") from None
        finally:
            self.is_unpacking -= 1

    def _poll(self) -> None:
        """Stay awake for a moment, as being woken takes longer than a short call does."""
        is_ready, until = self._readable.poll, _clock() + _AWAKE_S
        while not is_ready(0):
            if _clock() > until:  # the call is long, or the other side has no core of its own
                self._misses += 1
                if self._misses > _MOST_MISSES:
                    self._misses, self._polls_from = 0, self.messages + _POLL_AGAIN_AFTER
                return
        self._misses = 0

    def screen_for(self, operation: str, screen: Any) -> Any:
        return None

    def fail(self, how: str) -> LinkBroken:
        self.broken = self.broken or how
        return LinkBroken(self.broken)
