"""A grade as a learner reads it in a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from hardcase._judging.near_limit import OVERRUN_FACTOR
from hardcase._judging.results import (
    AppliedLimits,
    CaseResult,
    Difference,
    Result,
    RunResult,
    Verdict,
)
from hardcase._report.terminal.style import Style
from hardcase._report.verdict_names import VERDICT_NAMES
from hardcase._text import counted, visible

_COMPILER_LINES = 40


def grade_text(
    result: Result, style: Style, *, replay: Callable[[str], str], list_cases: bool, detail: bool
) -> str:
    """With `detail`, every test that has evidence is explained, and not just the first failure."""
    failed = [case for case in result.cases if case.verdict is not Verdict.AC]
    deciding = [case for case in failed if case.verdict is result.verdict][:1]
    explained = [case for case in result.cases if case.evidence] if detail else deciding
    blocks = [
        _case_table(result.cases, style) if list_cases else (),
        *(_explanation(case, style) for case in explained),
        *(_unjudged(case, style) for case in result.unjudged),
        _compiler_messages(result, style),
        _group_table(result, style),
        _summary(result, deciding, style),
        [f"{style.dim('replay')}  {visible(replay(case.name))}" for case in deciding if not detail],
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def _summary(result: Result, deciding: list[CaseResult], style: Style) -> Iterator[str]:
    headline = f"{style.verdict(result.verdict)}  {style.bold(VERDICT_NAMES[result.verdict])}"
    if result.unjudged and not result.cases and result.verdict is Verdict.AC:
        headline = f"{style.bold('Ran to its end')}; with no answer to compare, nothing was judged"
    passed = sum(case.verdict is Verdict.AC for case in result.cases)
    if deciding:
        headline += f" on test {visible(deciding[0].name, keep='')}"
    if result.cases:
        headline += f" ({passed:,} of {counted(result.total_cases, 'test')} passed)"
    if result.score is not None:
        out_of = "" if result.max_score is None else f" of {result.max_score:.10g}"
        headline += f", score {style.bold(f'{result.score:.10g}')}{out_of}"
    yield headline
    if result.verdict is Verdict.JE:
        if not deciding:
            yield visible(result.message)
        yield "The fault is the problem's or the judge's, not the submission's."
    if result.likely_cause:
        yield f"{style.bold('likely cause')}: {result.likely_cause}"
    if ran := result.cases + result.unjudged:
        yield from _usage(ran, result.limits, style)
    yield style.dim(visible(f"{result.problem} · {result.language} · sandbox: {result.isolation}"))


def _usage(
    cases: Sequence[CaseResult | RunResult], limits: AppliedLimits, style: Style
) -> Iterator[str]:
    cpu_s = max(case.cpu_s for case in cases)
    memory_mib = max(case.memory_kib for case in cases) / 1024
    was_stopped = cpu_s >= limits.time_s * OVERRUN_FACTOR
    time = f"{'>' * was_stopped}{cpu_s:.3f} s of {limits.time_s:g} s"
    if limits.time_factor != 1:
        time += f" ({limits.time_factor:g} times the problem's limit)"
    memory = f"{memory_mib:.1f} MiB of {limits.memory_mib} MiB"
    if limits.extra_memory_mib:
        memory += f" (the problem's limit and {limits.extra_memory_mib} more)"
    yield f"time    {style.bar(cpu_s / limits.time_s, 20)}  {time}"
    yield f"memory  {style.bar(memory_mib / limits.memory_mib, 20)}  {memory}"


def _case_table(cases: Sequence[CaseResult], style: Style) -> Iterator[str]:
    names = [visible(case.name, keep="") for case in cases]
    width = min(max(map(len, names), default=0), 40)
    for name, case in zip(names, cases, strict=True):
        figures = f"{case.cpu_s:6.3f} s {case.memory_kib / 1024:7.1f} MiB"
        note = visible(case.message.partition("\n")[0][:100])
        yield f"{style.verdict(case.verdict, 3)}  {name:{width}} {figures}  {note}".rstrip()


def _group_table(result: Result, style: Style) -> Iterator[str]:
    names = [visible(group.name, keep="") for group in result.groups]
    width = max(map(len, names), default=0)
    for name, group in zip(names, result.groups if result.score is not None else (), strict=False):
        points = f"{group.score:.10g}"
        points += "" if group.max_score is None else f" of {group.max_score:.10g}"
        verdict = style.verdict(group.verdict, 3) if group.verdict else style.dim("-  ")
        yield f"{verdict}  {name:{width}}  {points}  {style.dim(visible(group.message))}".rstrip()


def _compiler_messages(result: Result | RunResult, style: Style) -> Iterator[str]:
    if result.verdict is Verdict.AC or not result.compiler_output:
        return
    lines = visible(result.compiler_output).split("\n")
    if result.verdict is not Verdict.CE:
        yield style.dim("the compiler warned")
    yield from (line[:300] for line in lines[:_COMPILER_LINES])
    if len(lines) > _COMPILER_LINES:
        yield style.dim(f"… {counted(len(lines) - _COMPILER_LINES, 'more line')}; --json has them")


def _explanation(case: CaseResult, style: Style) -> Iterator[str]:
    title = style.bold(f"test {visible(case.name, keep='')}")
    yield f"{title}: {visible(case.message) or VERDICT_NAMES[case.verdict]}"
    if case.feedback and case.feedback != case.message:
        yield from _section("hint", case.feedback, style)
    if evidence := case.evidence:
        yield from _section("input", evidence.input, style)
        if evidence.difference:
            yield from _difference(evidence.difference, style)
        else:
            yield from _section("output", evidence.output, style)
        yield from _section("printed (not judged)", evidence.printed, style)
        yield from _section("transcript (< to the program, > from it)", evidence.transcript, style)
        yield from _section("stderr", evidence.stderr, style)


def _unjudged(case: CaseResult, style: Style) -> Iterator[str]:
    ended = "it has no answer" if case.verdict is Verdict.AC else f"{case.verdict}, {case.message}"
    yield style.bold(f"input {visible(case.name, keep='')}") + f": {visible(ended)}"
    if evidence := case.evidence:
        yield from _section("input", evidence.input, style)
        yield from _section("output", evidence.output or "(nothing)", style)
        yield from _section("stderr", evidence.stderr, style)


def _section(title: str, text: str, style: Style) -> Iterator[str]:
    if text:
        yield style.dim(title)
        yield from (f"  {line}" for line in visible(text).split("\n"))


def _difference(found: Difference, style: Style) -> Iterator[str]:
    sides = (
        (
            "expected",
            found.expected,
            found.expected_from,
            found.expected_line,
            found.expected_lines,
        ),
        ("got", found.got, found.got_from, found.got_line, found.got_lines),
    )
    width = len(
        str(max(found.expected_line, found.got_line) + max(map(len, (found.expected, found.got))))
    )
    for (title, lines, first, marked, total), paint in zip(
        sides, (style.green, style.red), strict=True
    ):
        if len(lines) < total:
            title += f" (lines {first:,} to {first + len(lines) - 1:,} of {total:,})"
        yield style.dim(title if total else f"{title} nothing")
        for number, line in enumerate(map(visible, lines), first):
            row = f"{number:>{width}} │ {line}"
            yield paint(f"> {row}") if number == marked else f"  {row}"


def run_text(result: RunResult, style: Style) -> str:
    """The figures of `judge run`, without the program's own output."""
    if result.verdict is Verdict.AC:
        lines = []
    else:
        headline = f"{style.verdict(result.verdict)}  {style.bold(VERDICT_NAMES[result.verdict])}"
        lines = [f"{headline}: {visible(result.message)}"]
    if result.likely_cause:
        lines.append(f"{style.bold('likely cause')}: {result.likely_cause}")
    if result.verdict is Verdict.CE:
        return "\n".join([*_compiler_messages(result, style), "", *lines])
    lines += _usage([result], result.limits, style)
    return "\n".join([*lines, style.dim(f"{result.language} · sandbox: {result.isolation}")])
