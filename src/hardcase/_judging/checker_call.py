"""One call of a checker or an interactor: its arguments, its files, and what its answer means."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, FileBlob, MemoryBlob
from hardcase._errors import JudgeError
from hardcase._judging.cms import cms_outcome
from hardcase._judging.evaluation import Evaluation, finite_number
from hardcase._judging.helpers import ICPC_ACCEPT, ICPC_REJECT
from hardcase._judging.results import Verdict
from hardcase._judging.verdict import describe_failure
from hardcase._problem.model import Case
from hardcase._problem.programs import Helper
from hardcase._problem.testlib_outcome import testlib_outcome
from hardcase._sandbox.facts import Files, Run, RunLimits
from hardcase._sandbox.folders import left_behind
from hardcase._text import decode, visible

_MESSAGE_CHARS = 2000
_NEXT_PASS = "feedback/nextpass.in"
_TESTLIB_OUTPUT = "feedback/output"


class CheckerCall:
    def __init__(
        self,
        helper: Helper,
        role: str,
        limits: RunLimits,
        case: Case,
        feedback_files: Mapping[str, Blob],
        own_files: Collection[str] = (),
    ) -> None:
        self._helper, self._role, self._limits = helper, role, limits
        self._written: dict[str, bytes] = {}
        self._wrote_too_much = False
        self.files = {"input": case.input, "answer": case.answer, "feedback/": EMPTY}
        # The submission's files may be among these, and must not replace the program's own.
        taken = {
            name.partition("/")[0].lower() for name in (*own_files, "input", "answer", "output")
        }
        for name, content in feedback_files.items():
            if name.partition("/")[0].lower() not in taken - {"feedback"}:
                self.files[name] = content
        if helper.protocol == "icpc":
            paths = ("input", "answer", "feedback/")
        elif helper.protocol == "cms":
            paths = ("input", "answer", "output")
        else:
            paths = ("input", _TESTLIB_OUTPUT if role == "interactor" else "output", "answer")
        self.args = tuple(f"{{scratch}}/{path}" for path in paths)
        self.args += case.checker_args if helper.protocol == "icpc" else ()

    def given(self, output: Blob) -> tuple[Blob, Files]:
        """The standard input and the files with which a checker is given `output`."""
        if self._helper.protocol == "icpc":
            return output, self.files
        return EMPTY, self.files | {"output": output}

    def collect(self, scratch: str) -> None:
        """Keep what the program left in its feedback folder."""
        room = max(self._limits.output_bytes, 64 << 20)
        self._written.clear()
        for name, path in left_behind(scratch):
            if name.startswith("feedback/") and room >= 0:
                self._written[name] = FileBlob(path).read(room + 1)
                room -= len(self._written[name])
        self._wrote_too_much = room < 0

    def evaluation(self, run: Run) -> Evaluation:
        try:
            if run.stopped or run.exit_code is None:
                raise JudgeError(f"failed: {describe_failure(run, self._limits)}")
            if self._wrote_too_much:
                raise JudgeError("wrote too much feedback")
            if self._helper.protocol == "icpc":
                found = self._icpc(run)
            elif self._helper.protocol == "cms":
                found = cms_outcome(run)
            else:
                found = self._testlib(run.exit_code, run.stderr)
        except JudgeError as error:
            said = self._text("judgeerror.txt") or self._text("judgemessage.txt")
            said = said or _shortened(run.stderr[-_MESSAGE_CHARS:])
            message = f"the {self._role} {self._helper.source.name} {error}"
            return Evaluation(Verdict.JE, f"{message}\n{said}".strip())
        if self._helper.points_are_percent and found.score is not None:
            verdict = Verdict.AC if found.score else Verdict.WA
            found = replace(found, verdict=verdict, score=None, score_fraction=found.score / 100)
        if found.verdict is Verdict.WA and not found.message:
            return replace(found, message=f"the {self._role} rejected the output")
        return found

    def _testlib(self, exit_code: int, stderr: bytes) -> Evaluation:
        try:
            outcome = testlib_outcome(exit_code, decode(stderr))
        except ValueError as cause:
            raise JudgeError(str(cause)) from cause
        return Evaluation(
            Verdict.AC if outcome.accepted else Verdict.WA,
            message=_shortened(stderr),
            score=outcome.points,
            score_fraction=outcome.fraction,
            interactor_output=MemoryBlob(self._written.get(_TESTLIB_OUTPUT, b"")),
        )

    def _icpc(self, run: Run) -> Evaluation:
        if run.exit_code not in (ICPC_ACCEPT, ICPC_REJECT):
            raise JudgeError(f"exited with status {run.exit_code}, not 42 (accept) or 43 (reject)")
        accepted = run.exit_code == ICPC_ACCEPT
        files = {name: MemoryBlob(content) for name, content in self._written.items()}
        next_input = files.pop(_NEXT_PASS, None)
        if next_input and not accepted:
            raise JudgeError("rejected the output, yet asked for another pass")
        said = self._text("judgemessage.txt") or self._text("teammessage.txt")
        if not accepted:
            said = said or _shortened(run.stderr or run.stdout.read(_MESSAGE_CHARS))
        return Evaluation(
            Verdict.AC if accepted else Verdict.WA,
            message=said,
            feedback=self._text("teammessage.txt"),
            score=self._number("score.txt"),
            score_fraction=self._number("score_multiplier.txt"),
            next_input=next_input,
            feedback_files=files,
        )

    def _text(self, name: str) -> str:
        return _shortened(self._written.get(f"feedback/{name}", b""))

    def _number(self, name: str) -> float | None:
        written = f"feedback/{name}" in self._written
        return finite_number(self._text(name), name) if written else None


def _shortened(content: bytes) -> str:
    text = decode(content[: 4 * _MESSAGE_CHARS]).replace("\r\n", "\n").strip()
    return visible(text[:_MESSAGE_CHARS]) + ("…" if len(text) > _MESSAGE_CHARS else "")
