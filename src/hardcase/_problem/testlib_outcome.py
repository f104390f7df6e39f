"""What a testlib checker or interactor means by its exit status and stderr.

`_pc(n)` exits with n, which may be any other outcome's status too, so the words decide. They need
not come first: a checker may print remarks before it quits, and may quote the submission after.

This file is also copied into exported packages, so it uses only the standard library.
"""

from __future__ import annotations

import math
import re
from typing import NamedTuple

_REJECTIONS = (1, 2, 4, 8)  # wrong answer, and three kinds of malformed output
_POINTS = 7
_TESTSYS_PARTIAL_BASE = 50  # a TESTSYS build exits with 50 + n
_OUTCOME_WORDS = ("ok ", "wrong answer ", "wrong output format ", "points ", "FAIL ", "unexpected ")
# Python and Java also exit with 1 when they crash.
_CRASH = r"(?m)^(Traceback \(most recent|Exception in thread |\w+Error\b.*:)"


class Outcome(NamedTuple):
    accepted: bool
    points: float | None = None
    fraction: float | None = None  # of the test's points


def testlib_outcome(exit_code: int, stderr: str) -> Outcome:
    """Raises ValueError if the program itself failed."""
    if (percent := _percent(exit_code, stderr)) is not None:
        return Outcome(True, fraction=percent / 100) if percent else Outcome(False)
    if exit_code == 0 or (exit_code in _REJECTIONS and not re.search(_CRASH, stderr)):
        return Outcome(exit_code == 0)
    points = re.findall(r"(?m)^points (\S+)", stderr) or re.findall(r"points (\S+)", stderr)
    if exit_code != _POINTS or not points:
        raise ValueError(f"failed with exit status {exit_code}")
    # quitpi gives a text for a scorer to read, and no points of its own.
    text = "0" if points[-1].startswith("points_info=") else points[-1]
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) or math.isinf(float(text)):
        raise ValueError(f"gave {text[:40]!r} as its points, which is not a number")
    return Outcome(True, float(text))


def _percent(exit_code: int, stderr: str) -> int | None:
    for number, line in enumerate(stderr.split("\n")):
        found = re.search(r"partially correct \((\d{1,9})\)", line)
        if found and not line.startswith(_OUTCOME_WORDS):
            percent = int(found[1])
            statuses = (percent % 256, (percent + _TESTSYS_PARTIAL_BASE) % 256)
            if exit_code in statuses or (number, found.start()) == (0, 0):
                return percent
    return None


def are_full_points(points: float, of_the_answer: Outcome | None) -> bool | None:
    """testlib's points have no stated maximum, so they are held against what the answer earns.

    None if nothing tells.
    """
    if of_the_answer and of_the_answer.accepted:
        most = math.inf if of_the_answer.points is None else of_the_answer.points
        return points > most or math.isclose(points, most, rel_tol=1e-9, abs_tol=1e-6)
    return points >= 1 if points < 1 or points in (1, 100) else None


def lesser(first: Outcome, second: Outcome) -> Outcome:
    """Combine an interactor's and a checker's: one cannot give back what the other took away."""
    both = (first, second)
    points = min((each.points for each in both if each.points is not None), default=None)
    fraction = min((each.fraction for each in both if each.fraction is not None), default=None)
    if points is not None and fraction is not None:
        points, fraction = points * fraction, None
    return Outcome(first.accepted and second.accepted, points, fraction)
