"""The Python driver of a function task: it reads calls.jsonl and writes returned.jsonl."""

from __future__ import annotations

import json
import os
import signal
import sys
import time

from hardcase._problem import plain_data
from hardcase._programs.drivers.load_solution import find, leave, load, print_error

_LARGE_TABLE_ITEMS, _ROWS_AT_ONCE = 2_000_000, 1000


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


def main() -> None:
    with open("calls.jsonl", "rb") as file:
        header, *calls = file.read().splitlines()
    settings = json.loads(header)
    limits_s = settings["limits_s"]
    returned = os.open("returned.jsonl", os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def out_of_time(*_: object) -> None:
        os.write(returned, b"timeout\n")
        leave(0)

    function = find(load(sys.argv[1]), settings["function"])
    if limits_s:
        signal.signal(signal.SIGPROF, out_of_time)
    for number, line in enumerate(calls):
        arguments = plain_data.loads(line)
        if limits_s:
            signal.setitimer(signal.ITIMER_PROF, limits_s[number])
        started = time.process_time()
        value = function(*arguments)
        took = b"\t%.3f" % (time.process_time() - started) if settings["timed"] else b""
        if limits_s:
            signal.setitimer(signal.ITIMER_PROF, 0)
        hashed = _hashed_if_large(value) if settings["hashes"] else None
        os.write(returned, (hashed or plain_data.dumps(value)) + took + b"\n")


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print_error(error)
        leave(1)
    leave(0)
