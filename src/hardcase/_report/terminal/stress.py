"""What `stress` and `grade --shrink` found, as terminal text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import asdict

from hardcase._judging.results import Verdict
from hardcase._report.terminal.style import Style
from hardcase._report.verdict_names import VERDICT_NAMES
from hardcase._text import counted, decode, visible
from hardcase._workflows.stress.results import Finding, StressResult

_LINES = 40
_LINE_CHARS = 160


def finding_document(finding: Finding | None) -> dict[str, object]:
    """The same keys whether or not anything was found."""
    if finding is None:
        return dict.fromkeys(Finding.__struct_fields__)
    return asdict(finding) | {"input": decode(finding.input)}


def stress_document(result: StressResult) -> dict[str, object]:
    return {
        "problem": result.problem,
        "submission": result.submission,
        "against": result.against,
        **finding_document(result.search.finding),
        "verdict": result.verdict,
        "compiler_output": result.compiler_output,
        "slowest": result.measure,
        "seed": result.seed,
        **{key: value for key, value in asdict(result.search).items() if key != "finding"},
        "search_s": round(result.search.search_s, 3),
        "elapsed_s": round(result.elapsed_s, 3),
        "saved_as": result.saved_as,
        "limits": result.limits,
        "isolation": result.isolation,
        "warnings": result.warnings,
    }


def stress_text(result: StressResult, style: Style) -> str:
    search = result.search
    if result.compiler_output is not None:
        headline = f"{style.verdict(Verdict.CE)}  {style.bold(VERDICT_NAMES[Verdict.CE])}"
        return "\n".join([*_abridged(result.compiler_output), "", headline])
    effort = f"{counted(search.tried, 'input')} in {search.search_s:.1f} s"
    if search.finding is None:
        lines = [f"{style.bold('Nothing found')}: no failure on {effort}."]
        if search.advice:
            lines.append(style.yellow(search.advice))
        elif search.exhausted:
            lines.append("There were no other inputs to try.")
        else:
            lines.append("That is no proof. Another --seed or a longer --budget tries others.")
        if search.inferred_from:
            examples = counted(search.inferred_from, "example")
            lines.append(
                style.dim(f"The format was inferred from {examples}; `judge infer` shows it.")
            )
    elif result.measure:
        lines = [*_worst_case(result, search.finding, style), style.dim(f"tried {effort}")]
    else:
        effort = f"tried {effort}"
        if search.shrink_runs:
            shrink_s = result.elapsed_s - search.search_s
            effort += f", then {search.shrink_runs:,} smaller ones in {shrink_s:.1f} s"
        lines = [finding_text(search.finding, style), style.dim(effort)]
    if result.saved_as:
        lines.append(f"saved as test {style.bold(visible(result.saved_as))}")
    against = f" · against {result.against}" if result.against and not result.measure else ""
    lines.append(style.dim(visible(f"{result.problem}{against} · seed {result.seed}", keep="")))
    return "\n".join(lines)


def finding_text(finding: Finding, style: Style) -> str:
    lines = list(_section("input", decode(finding.input), style))
    is_sure = finding.conclusion == "wrong"
    if finding.expected is not None:
        lines += _section(
            "expected" if is_sure else "the trusted program prints", finding.expected, style
        )
    if finding.transcript:
        lines += _section("transcript (< to the program, > from it)", finding.transcript, style)
    elif finding.got or finding.verdict is Verdict.WA:
        lines += _section("got" if is_sure else "this program prints", finding.got, style)
    if finding.stderr:
        lines += _section("stderr", finding.stderr, style)
    return "\n".join([*lines, "", _headline(finding, style), *_provenance(finding, style)])


def _worst_case(result: StressResult, finding: Finding, style: Style) -> Iterator[str]:
    yield from _section("input", decode(finding.input), style)
    yield ""
    if finding.verdict is Verdict.AC:
        most = "CPU time" if result.measure == "cpu" else "memory"
        if unknown := ", ".join(result.search.unknown_bounds):
            yield (
                f"{style.bold(f'The most {most} found')} is no guide, as there is no known bound"
                f" for: {visible(unknown)}"
            )
            yield style.yellow('Give --statement FILE, or --where "n <= 2·10^5" and --time-limit.')
        else:
            yield f"{style.bold(f'The most {most} found')} is within the limit"
    else:
        yield _headline(finding, style)
    limits, memory_mib = result.limits, finding.memory_kib / 1024
    time_bar = style.bar(finding.cpu_s / limits.time_s)
    yield f"time    {time_bar}  {finding.cpu_s:.3f} s of {limits.time_s:g} s"
    memory_bar = style.bar(memory_mib / limits.memory_mib)
    yield f"memory  {memory_bar}  {memory_mib:.1f} MiB of {limits.memory_mib} MiB"
    yield from _provenance(finding, style)


def _headline(finding: Finding, style: Style) -> str:
    if finding.conclusion == "differs" and finding.expected is not None:
        how = VERDICT_NAMES[finding.verdict] if finding.verdict is not Verdict.WA else ""
        details = visible(": ".join(filter(None, [how, finding.message])))
        return (
            f"{style.yellow('DIFFERENT')}  {style.bold('the two programs differ on this input')}:"
            f" {details}"
        )
    headline = f"{style.verdict(finding.verdict)}  {style.bold(VERDICT_NAMES[finding.verdict])}"
    if finding.verdict is Verdict.AC and finding.score_fraction is not None:
        headline += f", but for only {finding.score_fraction * 100:g}% of the points"
    return f"{headline}: {visible(finding.message)}" if finding.message else headline


def _provenance(finding: Finding, style: Style) -> Iterator[str]:
    sizes = ", ".join(f"{name} = {size}" for name, size in finding.sizes.items())
    parts = [sizes, counted(len(finding.input), "byte")]
    if len(finding.input) < finding.found_bytes:
        parts.append(f"shrunk from {finding.found_bytes:,}")
    yield visible(f"{', '.join(filter(None, parts))} ({finding.origin})", keep="")
    if finding.likely_cause:
        yield f"{style.bold('likely cause')}: {finding.likely_cause}"
    if finding.assumptions:
        yield style.yellow(
            "This program is at fault only if"
            if finding.validated
            else "Nothing vouches for this input. It is valid only if"
        )
        yield from (style.yellow(f"  - {visible(each, keep='')}") for each in finding.assumptions)
    if finding.unread:
        yield style.yellow(
            "Check the input against these sentences of the statement, which were not understood:"
        )
        yield from (style.yellow("  - " + visible(each, keep="")) for each in finding.unread)
    for note in finding.notes:
        yield style.yellow(visible(note))
    if finding.path:
        yield style.dim(visible(f"the input is in {finding.path}", keep=""))


def _section(title: str, text: str, style: Style) -> Iterator[str]:
    yield style.dim(title if text else f"{title}: nothing")
    yield from (f"  {line}" for line in _abridged(text))


def _abridged(text: str) -> Iterator[str]:
    lines = text.removesuffix("\n").split("\n") if text else []
    for line in lines[:_LINES]:
        more = f"… ({len(line):,} characters in this line)" if len(line) > _LINE_CHARS else ""
        yield visible(line[:_LINE_CHARS]) + more
    if len(lines) > _LINES:
        yield f"… {counted(len(lines) - _LINES, 'more line')}"
