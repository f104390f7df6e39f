"""The Python driver that calls a function on given arguments, and writes down what it returns.

It reads a line of settings, then a line for each call. These come from calls.jsonl and go to
returned.jsonl, as in every language, or else use the standard streams, which costs less.
A call's line is a value, or `raised` or `timeout` with what happened.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import sys
import time

from hardcase._problem import plain_data
from hardcase._programs.drivers import load_solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LARGE_TABLE_ITEMS, _ROWS_AT_ONCE = 2_000_000, 1000
_AGAIN_S = 0.01  # in case the submission catches the first alarm
_alarms: list[bool] = []


class _OutOfTime(BaseException):
    pass


def _raise_out_of_time(_: int, frame: Any) -> None:
    _alarms.append(True)
    if frame.f_code.co_filename != __file__:
        raise _OutOfTime


def _hashed_if_large(value: object) -> bytes | None:
    """The line for a table that is too large to send. Equal tables of the same types share it."""
    if type(value) is not list or not value or type(value[0]) not in (list, tuple):
        return None
    if len(value) * len(value[0]) < _LARGE_TABLE_ITEMS:
        return None
    import hashlib
    import marshal

    digest = hashlib.sha256()
    try:
        for start in range(0, len(value), _ROWS_AT_ONCE):
            # Version 2 writes no references, so it does not matter which items are one object.
            digest.update(marshal.dumps(value[start : start + _ROWS_AT_ONCE], 2))
    except ValueError:  # it holds an object that is not of a built-in type
        return None
    return b'{"object": "<%d rows, SHA-256 %b>"}' % (len(value), digest.hexdigest().encode())


def _streams() -> tuple[bytes, int]:
    """What there is to read, and where to write."""
    if given := load_solution.read_all(0):
        returned = os.dup(1)
        os.dup2(2, 1)
        return given, returned
    with open("calls.jsonl", "rb") as file:
        return file.read(), os.open("returned.jsonl", os.O_WRONLY | os.O_CREAT | os.O_APPEND)


def _call(function: Any, arguments: list[Any], limit_s: float, settings: Any) -> bytes:
    started = time.process_time() if settings["timed"] else 0.0
    if limit_s:
        _alarms.clear()
        _signal.setitimer(_signal.ITIMER_PROF, limit_s, _AGAIN_S)
    try:
        value = function(*arguments)
    finally:
        if limit_s:
            _signal.setitimer(_signal.ITIMER_PROF, 0)
    if _alarms:  # the submission caught it, or was in code that cannot be interrupted
        raise _OutOfTime
    took = b"\t%.3f" % (time.process_time() - started) if settings["timed"] else b""
    hashed = _hashed_if_large(value) if settings["hashes"] else None
    return (hashed or plain_data.dumps(value, exact=settings["exact"])) + took


def _make_calls() -> None:
    given, returned = _streams()
    header, *calls = given.splitlines()
    settings = dict(plain_data.loads(header))
    names, limits_s, failures = settings["functions"], settings["limits_s"], 0
    if settings["signature"]:
        from hardcase._programs.drivers.typed_calls import load

        functions = {names[0]: load(sys.argv[1], names[0], settings["signature"])}
    else:
        namespace = load_solution.load(sys.argv[1], settings["imports"])
        functions = {name: load_solution.find(namespace, name) for name in dict.fromkeys(names)}
    if limits_s:
        _signal.signal(_signal.SIGPROF, _raise_out_of_time)
    for number, call in enumerate(calls):
        function = functions[names[number % len(names)]]
        try:
            line = _call(function, plain_data.loads(call), limits_s and limits_s[number], settings)
        except _OutOfTime:
            line, failures = b"timeout", failures + 1
            settings["most_timeouts"] -= 1
        except BaseException as error:
            if not failures and settings["traceback"]:
                load_solution.print_error(error)
            said = f"{type(error).__name__}: {error}".removesuffix(": ")[:300]
            line, failures = b"raised " + plain_data.dumps(said), failures + 1
        os.write(returned, line + b"\n")
        if (failures and not settings["goes_on"]) or settings["most_timeouts"] < 0:
            break


def main() -> None:
    try:
        _make_calls()
    except Exception as error:
        load_solution.print_error(error)
        load_solution.leave(1)
    load_solution.leave(0)
