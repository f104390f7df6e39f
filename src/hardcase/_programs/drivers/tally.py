"""Counting a test's checks, putting its first failure into words, and reporting to the judge.

The report is a file of JSON lines, written as things happen, since a limit may end this process at
any moment. A later line's keys replace an earlier one's.
"""

from __future__ import annotations

import ast
import json
import os
import sys

from hardcase._problem import plain_data
from hardcase._programs.drivers.assertion_code import FILE
from hardcase._programs.drivers.link import LinkBroken

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from hardcase._programs.drivers.assertion_code import AssertionCode

REPORT = ".report"
_SHOWN_CHARS = 300


class Tally:
    """`with tally:` goes round one check."""

    def __init__(self, runs_all: bool) -> None:
        self._file = os.open(REPORT, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._runs_all = runs_all
        self.link: Any = None  # None where the reference is in this process
        self.code: AssertionCode | None = None
        self.checks = self.checks_passed = 0
        self.running = ""  # the name of a test function
        self.has_failed = self.has_reached = False

    def report(self, **facts: object) -> None:
        os.write(self._file, json.dumps(facts).encode() + b"\n")

    def reach(self) -> None:
        """Note that the test has used the submission."""
        if not self.has_reached:
            self.has_reached = True
            self.report(reached=True)

    def expect(self, more: int) -> None:
        self.checks += more
        self.report(checks=self.checks)

    def rounds(self, cases: Any) -> Any:
        """Count a loop, which has been expected as one check, as one for each of its cases."""
        cases = cases if hasattr(cases, "__len__") else list(cases)
        self.expect(len(cases) - 1)
        return cases

    def passed(self) -> None:
        self.checks_passed += 1
        if self._runs_all:
            self.report(checks_passed=self.checks_passed)

    def __enter__(self) -> None:
        if self.link:
            self.link.last_call, self.link.withheld = None, ""

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if error is None:
            self.passed()
        elif type(error).__name__ == "SkipTest" and not self._is_the_submissions(error):
            self.expect(-1)
        elif not self.failed(error):
            self.end()
        return True

    def failed(self, error: BaseException) -> bool:
        """Note a failure, and return whether to go on with the other checks."""
        if not self.has_failed:
            self.has_failed = True
            verdict, message = self._explained(error)
            named = f"{self.running}: {message}" if self.running else message
            is_a_check = isinstance(error, AssertionError) or self._is_the_submissions(error)
            gone = isinstance(error, LinkBroken)
            self.report(verdict=verdict, message=named, gone=gone, is_a_check=is_a_check)
        return self._runs_all and not (self.link and self.link.broken)

    def end(self) -> NoReturn:
        link = self.link
        if link and link.broken and not self.has_failed:  # the test caught it
            self.failed(LinkBroken(link.broken))
        elif not (self.has_failed or self.has_reached):
            hint = "; import a function by name if a built-in has the same one"
            is_starred = self.code is not None and "import *" in self.code.text
            said = "it never uses the submission, so any would pass" + hint * is_starred
            self.report(verdict="JE", message=said)
        elif not self.has_failed:
            self.report(verdict="AC")
        self.report(checks_passed=self.checks_passed)
        if link:
            sources = sorted(link.object_sources)
            work = link.table.work
            self.report(messages=link.messages, bytes=link.bytes, work=work, object_sources=sources)
            self.report(calls=link.calls, most_bytes=link.most_bytes)
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
        os._exit(0)

    def _is_the_submissions(self, error: BaseException) -> bool:
        if self.link:
            return any(error is each for each in self.link.errors)
        return any(
            name not in (FILE, __file__) and "/.driver/" not in name
            for name, _ in _frames(error)[-1:]
        )

    def _explained(self, error: BaseException) -> tuple[str, str]:
        link = self.link
        show = link.shown if link else lambda how, *values: how(*values)
        call = link and link.shown_last_call()
        is_in_call = call and not link.last_value
        if isinstance(error, LinkBroken):
            return "RTE", f"it {error} " + (
                f"during {call}" if is_in_call else "before its tests were over"
            )
        raised = f"{type(error).__name__}: {_text_of(error)}".removesuffix(": ")[:_SHOWN_CHARS]
        if self._is_the_submissions(error):
            if link and not link.broken:
                try:  # noqa: SIM105 (importing contextlib would slow every run)
                    link.arrange("show", error)
                except BaseException:
                    pass
            verdict = "MLE" if isinstance(error, MemoryError) else "RTE"
            return verdict, f"{call} raised {raised}" if is_in_call else raised
        if isinstance(error, ModuleNotFoundError) or not self.has_reached:
            hint = " (the submission's is `solution`)" * isinstance(error, ModuleNotFoundError)
            return "JE", f"the test itself fails: {raised}{hint}"
        if isinstance(error, ImportError) and link and link.errors:
            return "RTE", str(link.errors[-1])
        if isinstance(error, MemoryError):
            return "MLE", "the test ran out of memory on what the submission gave it"
        lines = [line for name, line in _frames(error) if name == FILE]
        node = self.code.statement_at(lines[-1]) if self.code and lines else None
        statement = ast.unparse(node).partition("\n")[0][:_SHOWN_CHARS] if node else ""
        is_plain_assert = isinstance(error, AssertionError) and isinstance(node, ast.Assert)
        cause = "" if is_plain_assert else f" ({raised.partition(chr(10))[0]})"
        cause += f"; {link.withheld}" if link and link.withheld else ""
        if not call or is_in_call:
            return "WA", f"this fails: {statement}{cause}"
        returned = f"{call} returned {show(plain_data.shown, link.last_value[0])}"
        if is_plain_assert and (expected := _expected_in(node)) is not None:
            return "WA", f"{returned}, expected {expected}{cause}"
        return "WA", f"{returned}, and then this fails: {statement}{cause}"


def _text_of(error: BaseException) -> str:
    try:
        return str(error)
    except BaseException:
        return ""


def _frames(error: BaseException) -> list[tuple[str, int]]:
    frames, traceback = [], error.__traceback__
    while traceback:
        frames.append((traceback.tb_frame.f_code.co_filename, traceback.tb_lineno))
        traceback = traceback.tb_next
    return frames


def _expected_in(node: Any) -> str | None:
    """The value with which an assertion compares a call, if it is written out."""
    match node.test:
        case ast.Compare(ast.Call(func, args), [ast.Eq() | ast.Is()], [expected]):
            is_direct = not any(isinstance(each, ast.Call) for each in args)
            if is_direct and getattr(func, "id", "") not in vars(sys.modules["builtins"]):
                try:
                    return plain_data.shown(ast.literal_eval(expected))
                except (ValueError, TypeError):
                    pass
    return None
