"""Reading the outcome of a CMS checker or manager: a score on stdout and a message on stderr."""

from __future__ import annotations

from hardcase._errors import JudgeError
from hardcase._judging.evaluation import Evaluation, finite_number
from hardcase._judging.results import Verdict
from hardcase._sandbox.facts import Run
from hardcase._text import decode, visible

_STOCK_MESSAGES = {
    "translate:success": "",
    "translate:wrong": "the output is not correct",
    "translate:partial": "the output is partly correct",
}


def cms_outcome(run: Run) -> Evaluation:
    """Raises JudgeError if the program itself failed."""
    if run.exit_code != 0:
        raise JudgeError(f"failed with exit status {run.exit_code}")
    score = finite_number(_first_line(run.stdout.read(200)), "its score")
    if not 0 <= score <= 1:
        raise JudgeError(f"gave the score {score:g}, which is not from 0 to 1")
    said = visible(_first_line(run.stderr[:2000]))
    return Evaluation(
        Verdict.AC if score else Verdict.WA,
        _STOCK_MESSAGES.get(said, said),
        score_fraction=score if 0 < score < 1 else None,
    )


def _first_line(content: bytes) -> str:
    return decode(content).partition("\n")[0].strip()
