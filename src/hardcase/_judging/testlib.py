"""Reading the outcome of a testlib checker or interactor from its exit status and stderr.

`_pc(n)` exits with n, which may be any other outcome's status too, so the words decide. They need
not come first: a checker may print remarks before it quits, and may quote the submission after.
"""

from __future__ import annotations

import re

from hardcase._errors import JudgeError
from hardcase._judging.evaluation import Evaluation, finite_number
from hardcase._judging.results import Verdict

_REJECTIONS = (1, 2, 4, 8)  # wrong answer, and three kinds of malformed output
_POINTS = 7
_TESTSYS_PARTIAL_BASE = 50  # a TESTSYS build exits with 50 + n
_OUTCOME_WORDS = ("ok ", "wrong answer ", "wrong output format ", "points ", "FAIL ", "unexpected ")
# Python and Java also exit with 1 when they crash.
_CRASH = r"(?m)^(Traceback \(most recent|Exception in thread |\w+Error\b.*:)"


def testlib_outcome(exit_code: int, stderr: str) -> Evaluation:
    """The verdict and score, with no message. Raises JudgeError if the program itself failed."""
    if (percent := _percent(exit_code, stderr)) is not None:
        if percent == 0:
            return Evaluation(Verdict.WA)
        return Evaluation(Verdict.AC, score_fraction=percent / 100)
    if exit_code in _REJECTIONS and not re.search(_CRASH, stderr):
        return Evaluation(Verdict.WA)
    if exit_code == 0:
        return Evaluation(Verdict.AC)
    points = re.findall(r"(?m)^points (\S+)", stderr) or re.findall(r"points (\S+)", stderr)
    if exit_code == _POINTS and points:
        # quitpi gives a text for a scorer to read, and no points of its own.
        text = "0" if points[-1].startswith("points_info=") else points[-1]
        return Evaluation(Verdict.AC, score=finite_number(text, "its points"))
    raise JudgeError(f"failed with exit status {exit_code}")


def _percent(exit_code: int, stderr: str) -> int | None:
    for number, line in enumerate(stderr.split("\n")):
        found = re.search(r"partially correct \((\d{1,9})\)", line)
        if found and not line.startswith(_OUTCOME_WORDS):
            percent = int(found[1])
            statuses = (percent % 256, (percent + _TESTSYS_PARTIAL_BASE) % 256)
            if exit_code in statuses or (number, found.start()) == (0, 0):
                return percent
    return None
