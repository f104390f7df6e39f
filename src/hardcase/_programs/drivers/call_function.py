"""The Python driver of a function task: it reads calls.jsonl and writes returned.jsonl."""

from __future__ import annotations

import json
import os
import signal
import sys
import time

from hardcase._problem import plain_data
from hardcase._programs.drivers.load_solution import find, leave, load, print_error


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
        os.write(returned, plain_data.dumps(value) + took + b"\n")


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        print_error(error)
        leave(1)
    leave(0)
