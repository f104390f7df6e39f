"""Each reference's time on each test, plotted against the limit."""

from __future__ import annotations

import math
from collections.abc import Sequence

from hardcase._report.html.pages import template
from hardcase._report.limit_advice import limit_advice
from hardcase._workflows.check.results import CheckReport

_LEAST_SHARE = 0.001
_EDGE_PERCENT = 2.0


class _Axis:
    """Time as a share of the reference's own limit, so that languages compare; logarithmic."""

    def __init__(self, report: CheckReport) -> None:
        shares = [
            case.cpu_s / (reference.time_limit_s or report.time_limit_s)
            for reference in report.references
            for case in reference.cases
        ]
        self._most = 1.3 * max(2.0, report.too_slow_margin, *shares)
        self.ticks = {0.01: "1%", 0.1: "10%", 1.0: "limit"}

    def __call__(self, share: float) -> str:
        along = math.log(max(share / _LEAST_SHARE, 1)) / math.log(self._most / _LEAST_SHARE)
        return f"{_EDGE_PERCENT + along * (100 - 2 * _EDGE_PERCENT):.2f}%"

    def span(self, low: float, high: float) -> str:
        return f"{float(self(high)[:-1]) - float(self(low)[:-1]):.2f}%"


def check_page(reports: Sequence[CheckReport]) -> str:
    return template("check.html").render(
        plots=[(report, _Axis(report)) for report in reports], limit_advice=limit_advice
    )
