"""CPU time and memory plotted against each size, on logarithmic scales."""

from __future__ import annotations

import math
from collections.abc import Iterable

from hardcase._report.html.pages import template
from hardcase._text import seconds
from hardcase._workflows.growth.results import Growth

_MOST_TICKS = 6


class _LogScale:
    """Places values between two coordinates, from one power of ten to another."""

    def __init__(self, values: Iterable[float], start: int, end: int) -> None:
        logs = [math.log10(max(value, 0.001)) for value in values]
        self._low, self._start, self._length = math.floor(min(logs)), start, end - start
        self._high = max(math.ceil(max(logs)), self._low + 1)
        step = math.ceil((self._high - self._low) / _MOST_TICKS)
        self.ticks = [10.0**power for power in range(self._low, self._high + 1, step)]

    def __call__(self, value: float) -> float:
        along = (math.log10(max(value, 0.001)) - self._low) / (self._high - self._low)
        return round(self._start + min(along, 1) * self._length, 1)


def growth_page(growth: Growth) -> str:
    points, limits = growth.points, growth.limits
    # A prediction of years would squeeze the runs into one line.
    predicted = [min(growth.predicted_cpu_s or limits.time_s, 1e4 * limits.time_s)]
    # The fit is drawn along one line of runs. Later ones may start again, towards other bounds.
    first_climb = list(points[:1])
    for point in points[1:]:
        if point.varied or any(
            map(int.__lt__, point.sizes.values(), first_climb[-1].sizes.values())
        ):
            break
        first_climb.append(point)
    return template("growth.html").render(
        growth=growth,
        duration=seconds,
        first_climb=first_climb,
        across={
            size.name: _LogScale([*(p.sizes[size.name] for p in points), size.bound or 1], 60, 440)
            for size in growth.sizes
        },
        time=_LogScale([*(p.cpu_s for p in points), limits.time_s, *predicted], 230, 10),
        memory=_LogScale([*(p.memory_kib / 1024 for p in points), limits.memory_mib], 230, 10),
    )
