"""An audit, for the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hardcase._report.terminal.style import Style
from hardcase._text import counted, visible
from hardcase._workflows.audit.results import (
    AuditReport,
    Hole,
    MutantResult,
    Mutation,
    WrongReference,
)

_NAMES_SHOWN = 3
_ITEMS_SHOWN = 10
_INPUT_LINES = 12
_LINE_WIDTH = 90
_CONTEXT = 6  # characters, and the rest of their words


def audit_text(report: AuditReport, style: Style, *, in_full: bool = False) -> str:
    """With `in_full`, lists are not cut short."""
    limit = None if in_full else _ITEMS_SHOWN
    tests = counted(len(report.cases), "test")
    sections = [
        [f"{style.bold(_line(report.problem))} · {tests} · {report.isolation}"],
        [*_bounds(report, style), *_duplicates(report, style, limit)],
        list(_wrong_references(report, style, in_full)),
        list(_mutants(report, style, limit)),
        *(list(_hole(report, hole, style, limit)) for hole in report.holes),
        list(_ending(report, style, limit)),
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)


def _bounds(report: AuditReport, style: Style) -> Iterator[str]:
    title = style.bold("Bounds")
    if report.bounds_checked is None:
        yield f"{title}: not measured, since no declared format or validator gives any"
        return
    reached = report.bounds_checked - len(report.unreached_bounds)
    yield f"{title}: the tests reach {reached} of {counted(report.bounds_checked, 'end')}"
    for bound in report.unreached_bounds:
        end = "least" if bound.side == "min" else "greatest"
        nearest = f"; the nearest is {bound.nearest}" if bound.nearest else ""
        proof = style.red(bound.hole) if bound.hole else style.dim("no input with it was found")
        name = f"in group {bound.group}, {bound.name}" if bound.group else bound.name
        yield f"  {_line(f'{name} is never at its {end}, {bound.bound}{nearest}')}: {proof}"


def _duplicates(report: AuditReport, style: Style, limit: int | None) -> Iterator[str]:
    count = sum(len(names) - 1 for names in report.duplicates)
    yield f"{style.bold('Duplicates')}: {counted(count, 'test') if count else 'none'}"
    yield from _some([f"  {_line(' = '.join(names))}" for names in report.duplicates], limit)


def _wrong_references(report: AuditReport, style: Style, in_full: bool) -> Iterator[str]:
    references = report.wrong_references
    title = style.bold("Wrong references")
    if not references:
        yield f"{title}: none"
        return
    caught = sum(reference.outcome == "caught" for reference in references)
    yield f"{title}: the tests catch {caught} of {len(references)}"
    width = max(len(_line(reference.name)) for reference in references)
    for reference in references:
        result = _catches(reference, len(report.cases), style, in_full)
        yield f"  {_line(reference.name).ljust(width)}  {result}"


def _catches(reference: WrongReference, total: int, style: Style, in_full: bool) -> str:
    if reference.outcome == "caught":
        names = [catch.case for catch in reference.caught_by]
        shown = names if in_full else names[:_NAMES_SHOWN]
        listed = ", ".join(shown) + (", …" if len(shown) < len(names) else "")
        tally = f"{len(names):>{len(str(total))}} of {reference.cases_run}"
        tally += " run" if reference.cases_run < total else ""
        return f"{style.yellow(tally) if len(names) == 1 else tally}  {style.dim(_line(listed))}"
    if reference.outcome == "hole":
        return style.red(f"passes every test: {reference.hole}")
    if reference.outcome == "not-told-apart":
        others = counted(reference.inputs_tried, "other input")
        return style.red("passes every test" + (f", and {others}" * bool(reference.inputs_tried)))
    if reference.outcome == "not-tried":
        return style.yellow(f"time ran out after {counted(reference.cases_run, 'test')}")
    return style.yellow(_line(reference.message or "the problem's own programs broke on it"))


def _mutants(report: AuditReport, style: Style, limit: int | None) -> Iterator[str]:
    score, title = report.score, style.bold("Mutants")
    if score.fraction is None:
        yield f"{title}: none were run"
    else:
        judged = score.caught + score.holes + score.not_told_apart
        percent = score.caught * 100 // judged  # down, so that 100% means all
        yield f"{title}: the tests catch {score.caught} of {judged} ({percent}%)"
    for mutation in report.mutations:
        yield f"  {_line(mutation.reference)}: {_tally(mutation)}"
        survivors = [mutant for mutant in mutation.mutants if mutant.outcome == "not-told-apart"]
        yield from _some(
            [style.dim(f"    {_survivor(mutant)}") for mutant in survivors], limit, "    "
        )


def _tally(mutation: Mutation) -> str:
    count = Counter(mutant.outcome for mutant in mutation.mutants)
    parts = [f"{count['caught']} caught"] if mutation.mutants else []
    for number, words in (
        (count["hole"], "proven wrong but not caught"),
        (count["not-built"], "did not compile"),
        (count["error"], "broke the problem's own programs"),
        (mutation.not_tried, "not tried for lack of time"),
        (count["not-told-apart"], "survived"),
    ):
        parts += [f"{number} {words}"] if number else []
    return ", ".join(parts) or "nothing to change"


def _change(mutant: MutantResult) -> str:
    """The change, with just enough of its line to show where it is."""
    before, after = mutant.before, mutant.after
    head = _common_start(before, after)
    tail = _common_start(before[len(head) :][::-1], after[len(head) :][::-1])
    skipped = head.rfind(" ", 0, max(0, len(head) - _CONTEXT)) + 1
    dropped = tail.rfind(" ", 0, max(0, len(tail) - _CONTEXT)) + 1
    old, new = (_line(code[skipped : len(code) - dropped], _LINE_WIDTH) for code in (before, after))
    return f"line {mutant.line}: {old}  →  {new}"


def _common_start(first: str, second: str) -> str:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return "".join(char for char, _ in pairs)


def _survivor(mutant: MutantResult) -> str:
    effort = counted(mutant.inputs_tried, "input") if mutant.inputs_tried else "not stress-tested"
    return f"{_change(mutant)}  ({mutant.message or effort})"


def _hole(report: AuditReport, hole: Hole, style: Style, limit: int | None) -> Iterator[str]:
    closed = style.green(f", added as test {_line(hole.saved_as)}") if hole.saved_as else ""
    title = "Hole" if hole.validated else "Possible hole"
    yield f"{style.bold(title)} {style.red(hole.id)}{closed}"
    exposed = [
        f"  reaches {_line(f'{bound.name} = {bound.bound}')}"
        for bound in report.unreached_bounds
        if bound.hole == hole.id
    ]
    exposed += [
        f"  exposes {_line(reference.name)}"
        for reference in report.wrong_references
        if reference.hole == hole.id
    ]
    exposed += [
        f"  exposes {_line(mutation.reference)} with {_change(mutant)}"
        for mutation in report.mutations
        for mutant in mutation.mutants
        if mutant.hole == hole.id
    ]
    yield from _some(exposed, limit)
    if hole.verdict:
        yield f"  {style.verdict(hole.verdict)} {_line(hole.message, 2 * _LINE_WIDTH)}".rstrip()
        lines = hole.input.splitlines()
        yield from (f"    {_line(line, _LINE_WIDTH)}" for line in lines[:_INPUT_LINES])
        if len(lines) > _INPUT_LINES:
            more = counted(len(lines) - _INPUT_LINES, "more line")
            yield style.dim(f"    and {more}, which --json gives")
    if not hole.validated:
        yield style.yellow("  not validated: no validator vouches for this input. It assumes that")
        yield from (
            style.yellow(f"    - {_line(each, 2 * _LINE_WIDTH)}") for each in hole.assumptions
        )


def _ending(report: AuditReport, style: Style, limit: int | None) -> Iterator[str]:
    yield from (f"{style.yellow('note')}  {_block(note)}" for note in report.notes)
    yield from _some([f"{style.red('FAIL')}  {_block(fault)}" for fault in report.faults], limit)
    yield from _some([f"{style.red('ERROR')} {_block(error)}" for error in report.errors], limit)
    proven = [hole for hole in report.holes if hole.validated]
    if unproven := len(report.holes) - len(proven):
        holes = counted(unproven, "possible hole")
        yield style.yellow(f"A validator or a declared format would settle {holes}.")
    still_open = sum(hole.saved_as is None for hole in proven)
    if still_open:
        advice = "; --fix adds a test for each" if report.can_fix else ""
        yield style.red(f"The tests have {counted(still_open, 'proven hole')}{advice}.")
    elif proven:
        yield style.green(f"Closed {counted(len(proven), 'hole')} with new tests.")
    elif report.status == "ok" and not unproven:
        yield style.green("No hole was found.")
    outcomes = {reference.outcome for reference in report.wrong_references}
    unproven_ids = {hole.id for hole in report.holes if not hole.validated}
    if "not-told-apart" in outcomes or unproven_ids & {
        each.hole for each in report.wrong_references
    }:
        yield style.red("A reference that is meant to fail passes every test.")
    if report.score.not_tried or "not-tried" in outcomes:
        yield style.yellow("Time ran out before everything was tried; --budget gives more.")


def _some(lines: Sequence[str], limit: int | None, indent: str = "  ") -> Iterator[str]:
    yield from lines[:limit]
    if limit is not None and len(lines) > limit:
        yield f"{indent}and {len(lines) - limit} more, which --all lists"


def _line(text: str, width: int | None = None) -> str:
    if width is not None and len(text) > width:
        text = text[: width - 1] + "…"
    return visible(text, keep="")


def _block(text: str) -> str:
    return visible(text).replace("\n", "\n      ")
