"""What a check says about the time limit to set, for every medium."""

from __future__ import annotations

import math
from collections.abc import Iterator

from hardcase._text import seconds
from hardcase._workflows.check.results import CheckReport


def limit_advice(report: CheckReport) -> Iterator[str]:
    least_s, most_s = report.least_time_limit_s, report.most_time_limit_s
    if least_s is None:
        return
    needs = f"fast references need {math.ceil(least_s * 100) / 100:g} s or more"
    if most_s is not None and report.most_time_limit_predicted:
        needs += f", and slow ones about {seconds(most_s)} or less, by prediction"
    elif most_s is not None:
        needs += f", and slow ones {math.floor(most_s * 100) / 100:g} s or less"
    if report.suggested_time_limit_s is None and most_s is not None and least_s <= most_s:
        yield f"The window of time limits is too narrow to rely on: {needs}."
    elif report.suggested_time_limit_s is None:
        yield f"No time limit keeps both margins: {needs}."
    else:
        yield f"Suggested time limit: {report.suggested_time_limit_s:g} s ({needs})."
    if report.confirmed_time_limit_s is not None:
        yield (
            f"Limits over {seconds(report.confirmed_time_limit_s)} are untried: a slow reference"
            " was stopped there, and its time could not be predicted."
        )
    if factors := [f"{name} {factor:g} times" for name, factor in report.time_factors.items()]:
        yield f"These are for the problem's own limit, which gives {', '.join(factors)} as long."
    if report.bounds_advice:
        yield report.bounds_advice
