"""A problem's checker or interactor: how it is called, and what its answer means."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from msgspec import Struct

from hardcase._blob import EMPTY, Blob, FileBlob, MemoryBlob
from hardcase._errors import JudgeError, ProblemError, ToolchainError, UsageError
from hardcase._judging.engine import Engine
from hardcase._judging.results import Verdict
from hardcase._judging.verdict import describe_failure
from hardcase._problem.model import Case, Helper, Limits
from hardcase._programs.program import BuildError, Program
from hardcase._sandbox.facts import Files, Run, RunLimits
from hardcase._sandbox.folders import left_behind
from hardcase._text import decode, visible

ICPC_ACCEPT, ICPC_REJECT = 42, 43
_TESTLIB_REJECT = (1, 2, 4, 8)  # wrong answer, and three kinds of malformed output
_TESTLIB_POINTS = 7
# _pc(n) means n per cent. It exits with n, so only its words tell it from the other outcomes.
_PARTLY = re.compile(r"partially correct \((\d+)\)")
_MESSAGE_CHARS = 2000
_NEXT_PASS = "feedback/nextpass.in"
_TESTLIB_OUTPUT = "feedback/output"


class Ruling(Struct, frozen=True):
    verdict: Verdict
    message: str = ""
    feedback: str = ""
    score: float | None = None
    score_fraction: float | None = None
    next_input: Blob | None = None
    kept: Mapping[str, Blob] = {}  # the feedback folder, for the next pass
    output: Blob = EMPTY  # what a testlib interactor wrote for the checker


def helper_limits(limits: Limits) -> RunLimits:
    return RunLimits(limits.helper_time_s, limits.helper_memory_mib, limits.helper_output_mib << 20)


def build_helper(engine: Engine, helper: Helper, limits: Limits, role: str) -> Program:
    try:
        return engine.build_helper(helper.source, limits)
    except BuildError as error:
        raise JudgeError(
            f"the {role} {helper.source.name} does not compile:\n{error.output}"
        ) from error
    except ToolchainError as error:
        raise ToolchainError(f"the {role} {helper.source.name} cannot run: {error}") from error
    except UsageError as error:
        raise ProblemError(f"the {role} cannot run: {error}") from error


class Call:
    """One call of a checker or an interactor."""

    def __init__(
        self,
        helper: Helper,
        role: str,
        limits: RunLimits,
        case: Case,
        given: Blob,
        kept: Mapping[str, Blob],
    ) -> None:
        self._helper, self._role, self._limits = helper, role, limits
        self._left: dict[str, bytes] = {}
        self._overflowed = False
        self.files: dict[str, Blob] = {"input": given, "answer": case.answer, "feedback/": EMPTY}
        self.files |= kept
        third = "{scratch}/feedback/"
        if helper.protocol == "icpc":
            self.args = ("{scratch}/input", "{scratch}/answer", third, *case.checker_args)
        else:
            output = _TESTLIB_OUTPUT if role == "interactor" else "output"
            self.args = ("{scratch}/input", f"{{scratch}}/{output}", "{scratch}/answer")

    def on(self, output: Blob) -> tuple[Blob, Files]:
        """The standard input and the files with which a checker is given `output`."""
        if self._helper.protocol == "icpc":
            return output, self.files
        return EMPTY, self.files | {"output": output}

    def collect(self, scratch: str) -> None:
        room = max(self._limits.output_bytes, 64 << 20)
        self._left.clear()
        for name, path in left_behind(scratch):
            if name.startswith("feedback/") and room >= 0:
                self._left[name] = FileBlob(path).read(room + 1)
                room -= len(self._left[name])
        self._overflowed = room < 0

    def accepts(self, run: Run) -> bool:
        good = (ICPC_ACCEPT,) if self._helper.protocol == "icpc" else (0, _TESTLIB_POINTS)
        partly = self._helper.protocol == "testlib" and _PARTLY.match(decode(run.stderr[:99]))
        return run.stopped is None and (run.exit_code in good or bool(partly))

    def ruling(self, run: Run) -> Ruling:
        try:
            if run.stopped or run.signal:
                raise JudgeError(f"failed: {describe_failure(run, self._limits)}")
            if self._overflowed:
                raise JudgeError("wrote too much feedback")
            return self._icpc(run) if self._helper.protocol == "icpc" else self._testlib(run)
        except JudgeError as error:
            said = self._text("judgeerror.txt") or self._text("judgemessage.txt")
            said = said or _shortened(run.stderr[-_MESSAGE_CHARS:])
            message = f"the {self._role} {self._helper.source.name} {error}"
            return Ruling(Verdict.JE, f"{message}\n{said}".strip())

    def _icpc(self, run: Run) -> Ruling:
        if run.exit_code not in (ICPC_ACCEPT, ICPC_REJECT):
            raise JudgeError(f"exited with status {run.exit_code}, not 42 (accept) or 43 (reject)")
        accepted = run.exit_code == ICPC_ACCEPT
        next_input = self._left.pop(_NEXT_PASS, None)
        if next_input is not None and not accepted:
            raise JudgeError("rejected the output, yet asked for another pass")
        said = self._text("judgemessage.txt") or self._text("teammessage.txt")
        if not accepted:
            said = said or _shortened(run.stderr or run.stdout.read(_MESSAGE_CHARS))
        return Ruling(
            Verdict.AC if accepted else Verdict.WA,
            said or ("" if accepted else f"the {self._role} rejected the output"),
            self._text("teammessage.txt"),
            self._number("score.txt"),
            self._number("score_multiplier.txt"),
            None if next_input is None else MemoryBlob(next_input),
            {name: MemoryBlob(content) for name, content in self._left.items()},
        )

    def _testlib(self, run: Run) -> Ruling:
        said = _shortened(run.stderr)
        output = MemoryBlob(self._left.get(_TESTLIB_OUTPUT, b""))
        if found := _PARTLY.match(said):
            if not int(found[1]):
                return Ruling(Verdict.WA, said)
            return Ruling(Verdict.AC, said, score_fraction=int(found[1]) / 100, output=output)
        # Python and Java also exit with 1 when they crash.
        crashed = re.search(
            r"(?m)^(Traceback \(most recent|Exception in thread |\w+Error\b.*:)", said
        )
        if run.exit_code in _TESTLIB_REJECT and not crashed:
            return Ruling(Verdict.WA, said or f"the {self._role} rejected the output")
        if run.exit_code == 0:
            return Ruling(Verdict.AC, said, output=output)
        if run.exit_code == _TESTLIB_POINTS and (found := re.search(r"points (\S+)", said)):
            return Ruling(Verdict.AC, said, score=_finite(found[1], "its points"), output=output)
        raise JudgeError(f"failed with exit status {run.exit_code}")

    def _text(self, name: str) -> str:
        return _shortened(self._left.get(f"feedback/{name}", b""))

    def _number(self, name: str) -> float | None:
        return _finite(self._text(name), name) if f"feedback/{name}" in self._left else None


def _finite(text: str, what: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise JudgeError(f"gave {text[:40]!r} as {what}, which is not a number")


def _shortened(content: bytes) -> str:
    text = decode(content[: 4 * _MESSAGE_CHARS]).replace("\r\n", "\n").strip()
    return visible(text[:_MESSAGE_CHARS]) + ("…" if len(text) > _MESSAGE_CHARS else "")
