"""Running a program again, to learn what it printed before it had read its input."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from msgspec.structs import replace

from hardcase._blob import Blob, MemoryBlob
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.prompts.text import MOST_BYTES
from hardcase._judging.results import Verdict
from hardcase._judging.tasks.base import Execution
from hardcase._programs.program import Program
from hardcase._sandbox.facts import RunLimits
from hardcase._sandbox.terminal import printed_between_reads

_LINES_TYPED_SINGLY = 100


class PromptedExecution(Execution, frozen=True, kw_only=True):
    """A run under the prompt rule, with the means to look at it more closely."""

    readings: Callable[[], Iterator[bytes]]

    def judged_again(self, first: Evaluation, check: Callable[[Blob], Evaluation]) -> Evaluation:
        """A failure is told by the first reading, which is the one without any prompt."""
        failures = []
        for reading in self.readings():
            if (evaluation := check(MemoryBlob(reading))).verdict is not Verdict.WA:
                return evaluation
            failures.append(evaluation)
        return failures[0] if failures else first


def under_prompt_rule(
    engine: Engine, program: Program, execution: Execution, limits: RunLimits
) -> Execution:
    case = execution.case
    given = case.input.read(MOST_BYTES + 1)
    if len(given) > MOST_BYTES:
        return execution
    lines = (given if given.endswith(b"\n") or not given else given + b"\n").splitlines(True)
    waits = False
    if execution.settled and execution.settled.verdict is Verdict.RTE:
        with_enter = MemoryBlob(b"".join(lines) + b"\n")
        run = engine.run(program, with_enter, limits, case.args, case.files)
        if not run.ok:
            return execution
        execution, waits = replace(execution, run=run, output=run.stdout, settled=None), True

    def readings() -> Iterator[bytes]:
        printed = execution.output.read(MOST_BYTES + 1)
        if len(printed) > MOST_BYTES or not (re.search(rb"[^\d\s.+-]", printed) and lines):
            return  # it holds no words, so no prompt
        typed = [
            *lines[:-1][:_LINES_TYPED_SINGLY],
            b"".join(lines[_LINES_TYPED_SINGLY:-1]),
            lines[-1],
        ]
        typed = [*filter(None, typed)]
        command = program.command(limits.memory_mib, case.args)
        files = {**program.beside, **case.files}
        # One that waits for input unseen, as by polling, is not waited for as long as the limit.
        brief = replace(limits, cpu_s=min(limits.cpu_s, 2 + 4 * execution.run.cpu_s))
        keys = typed + [b"\n"] * waits
        pieces = printed_between_reads(engine.sandbox, command, brief, files, keys)
        # What it printed after the last line of input that it read, but for a farewell.
        count = min(len(typed), len(pieces) - 1)
        before, after = pieces[:count], b"".join(pieces[count : count + 1 if waits else None])
        if not any(before):  # the language may hold its output back until the end
            short = engine.run(
                program, MemoryBlob(b"".join(lines[:-1])), limits, case.args, case.files
            )
            start = _shared_start(printed, short.stdout.read(MOST_BYTES), is_cut=not short.ok)
            if start or not pieces:
                before, after = [start], printed[len(start) :]
        if waits:
            after = _without_last_words(after)
        found = [after]
        # A program may answer each line before it asks for the next.
        found.append(b"".join(piece[: piece.rfind(b"\n") + 1] for piece in before) + after)
        found.append(
            b"".join(piece[: piece.rstrip(b"\n").rfind(b"\n") + 1] for piece in before) + after
        )
        yield from (reading for reading in dict.fromkeys(found) if reading != printed)

    return PromptedExecution(
        case,
        execution.run,
        execution.output,
        execution.settled,
        execution.feedback_files,
        readings=readings,
    )


def _shared_start(whole: bytes, short: bytes, *, is_cut: bool) -> bytes:
    """What a run that lacked its last line of input printed as the whole run did.

    One that the missing line cut off printed it all before reading. Of one that went on, only
    whole lines are taken, and never the last.
    """
    if is_cut and whole.startswith(short):
        return short
    pairs = zip(whole.rstrip().splitlines(True)[:-1], short.splitlines(True), strict=False)
    return b"".join(line for line, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _without_last_words(printed: bytes) -> bytes:
    """Drop the line that asks for Enter, in any tongue: it has no line end, or trails off."""
    answer, _, last = printed.rstrip(b"\n").rpartition(b"\n")
    asks = not printed.endswith(b"\n") or last.rstrip().endswith((b"..", b"?", b":"))
    return (
        answer + b"\n" if answer.strip() and asks and re.search(rb"[^\d\s.+-]", last) else printed
    )
