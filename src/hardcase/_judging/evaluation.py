"""What a comparison, a checker or an interactor decided about one run."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from hardcase._blob import EMPTY, Blob
from hardcase._errors import JudgeError
from hardcase._judging.results import Difference, Verdict


class Evaluation(Struct, frozen=True):
    verdict: Verdict
    message: str = ""
    feedback: str = ""  # for the submitter
    score: float | None = None
    score_fraction: float | None = None
    difference: Difference | None = None
    lenient: bool = False  # it fails here, and a benchmark's own harness accepts it
    harness_fault: str = ""  # it passes here, and this is why that harness would fail it
    checks: int = 1  # a function's test may hold several calls or assertions
    checks_passed: int | None = None  # None: all or none, as the verdict says
    next_input: Blob | None = None  # asks for another pass
    feedback_files: Mapping[str, Blob] = {}  # kept for that pass
    interactor_output: Blob = EMPTY  # what a testlib interactor wrote for the checker


ACCEPTED = Evaluation(Verdict.AC)


def finite_number(text: str, what: str) -> float:
    """A score as a checker wrote it."""
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise JudgeError(f"gave {text[:40]!r} as {what}, which is not a number")
