"""Runs one test's code in a process of its own, as an ICPC interactor.

Its input file is the test, and its answer file the settings. It writes the verdict of a failed test
to feedback/verdict.
"""

from __future__ import annotations

import builtins
import json
import os
import sys

from hardcase._problem import plain_data
from hardcase._programs.drivers.remote_objects import SubmissionGone, ask, last_call, last_raised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_ACCEPT, _REJECT = 42, 43
_TEST = "<test>"


class _Names(dict):  # type: ignore[type-arg]
    """The test's globals. What neither it nor Python has, the submission is asked for."""

    def __missing__(self, name: str) -> Any:
        if hasattr(builtins, name):
            return getattr(builtins, name)
        # A test may lean on a solution's imports, but must not use the submission's own `math`.
        if name in ("math", "cmath", "re", "sys", "collections", "itertools", "heapq", "datetime"):
            return __import__(name)
        return ask("find", name)


def _end(verdict: str, message: str = "") -> NoReturn:
    for name, text in (("verdict", verdict), ("judgemessage.txt", message)) if message else ():
        with open(os.path.join(sys.argv[3], name), "w", errors="backslashreplace") as file:
            file.write(text)
    sys.stderr.flush()
    os._exit(_REJECT if message else _ACCEPT)


def _failed_statement(test: str, error: BaseException) -> tuple[str, str | None]:
    """The statement of the test that failed, and the value that it compares a call with."""
    import ast
    import traceback

    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == _TEST]
    within = [
        node
        for node in ast.walk(ast.parse(test))
        if isinstance(node, ast.stmt)
        and lines
        and node.lineno <= lines[-1] <= (node.end_lineno or 0)
    ]
    if not within:
        return "", None
    node = within[-1]
    check = node.test if isinstance(node, ast.Assert) else None
    if isinstance(check, ast.Compare) and isinstance(check.ops[0], (ast.Eq, ast.Is)):
        try:
            if isinstance(check.left, ast.Call) and len(check.ops) == 1:
                direct = all(not isinstance(each, ast.Call) for each in check.left.args)
                expected = plain_data.shown(ast.literal_eval(check.comparators[0]))
                return ast.unparse(node), expected if direct else None
        except ValueError:
            pass
    return ast.unparse(node), None


def _why_wrong(test: str, error: BaseException) -> str:
    statement, expected = _failed_statement(test, error)
    failed_assertion = isinstance(error, AssertionError)
    if len(last_call) == 2:
        returned = f"{last_call[0]} returned {plain_data.shown(last_call[1])}"
        if failed_assertion and expected is not None:
            return f"{returned}, expected {expected}"
        start = f"{returned}, and then this fails"
    else:
        start = "this fails"
    cause = "" if failed_assertion else f" ({type(error).__name__}: {error})"
    return f"{start}: {statement.partition(chr(10))[0][:300]}{cause}"


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        test = file.read()
    with open(sys.argv[2], encoding="utf-8") as file:
        settings = json.load(file)
    sys.stdout = sys.stderr  # a test's prints must not get among the requests
    names = _Names(__name__="test")
    exec(settings["setup"], names)
    code = compile(test, _TEST, "exec", dont_inherit=True)
    try:
        ask("load")
        names.update({name: ask("find", name) for name in settings["names"]})
        exec(code, names)
    except SubmissionGone as gone:
        during = f" during {last_call[0]}" if len(last_call) == 1 else " before its tests were over"
        _end("RTE", f"it {gone}{during}")
    except Exception as error:
        if not (last_raised and error is last_raised[0]):
            _end("WA", _why_wrong(test, error))
        raised = f"{type(error).__name__}: {error.args[0]}".removesuffix(": ")[:300]
        message = f"{last_call[0]} raised {raised}" if len(last_call) == 1 else raised
        try:  # noqa: SIM105 (importing contextlib would slow every run)
            ask("show")
        except (SubmissionGone, Exception):
            pass
        _end("MLE" if isinstance(error, MemoryError) else "RTE", message)
    _end("AC")


if __name__ == "__main__":
    main()
