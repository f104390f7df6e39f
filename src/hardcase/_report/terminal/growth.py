"""How a program's time grows, for the terminal."""

from __future__ import annotations

from collections.abc import Iterator

from hardcase._judging.results import Verdict
from hardcase._report.terminal.style import Style, table
from hardcase._text import seconds, visible
from hardcase._workflows.growth.results import Growth, GrowthPoint

_WIDTH = 20


def growth_text(growth: Growth, style: Style) -> str:
    names = [visible(size.name) for size in growth.sizes]
    rows = [(*names, "CPU time", "", "memory", "", "")]
    rows += [_row(growth, point, style) for point in _shown(growth)]
    heading, *lines = table(rows, right=(*range(len(names) + 1), len(names) + 2))
    about = (
        f"limit {seconds(growth.limits.time_s)} · start-up {seconds(growth.start_up_s)}"
        f" · slowest shape tried: {growth.shape}"
    )
    summary = style.bold(visible(growth.summary))
    return "\n".join([style.dim(heading), *lines, "", summary, style.dim(visible(about))])


def _shown(growth: Growth) -> Iterator[GrowthPoint]:
    """The runs, less all but the last of those that show only start-up."""
    rising = [point for point in growth.points if not point.varied]
    quick_s = 1.3 * growth.start_up_s + 0.001
    for point, following in zip(rising, [*rising[1:], None], strict=True):
        if following is None or following.cpu_s > quick_s:
            yield point
    for size in growth.sizes:
        varied = (point for point in growth.points if point.varied == size.name)
        yield from sorted(varied, key=lambda point: point.sizes[size.name])


def _row(growth: Growth, point: GrowthPoint, style: Style) -> tuple[str, ...]:
    stopped = point.verdict is Verdict.TLE
    note = point.verdict if not stopped and point.verdict is not Verdict.AC else ""
    return (
        *(f"{value:,}" for value in point.sizes.values()),
        f"{'>' * stopped}{point.cpu_s:.3f} s",
        style.bar(point.cpu_s / growth.limits.time_s, _WIDTH),
        f"{point.memory_kib / 1024:.1f} MiB",
        style.bar(point.memory_kib / 1024 / growth.limits.memory_mib, _WIDTH // 2),
        style.dim(note or (f"only {visible(point.varied)} changed" if point.varied else "")),
    )
