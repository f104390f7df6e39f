"""A failing input that a learner may see: never a secret test, nor made from one."""

from __future__ import annotations

from msgspec import Struct

from hardcase._errors import HardcaseError
from hardcase._judging.engine import Engine
from hardcase._judging.pending_data import with_test_data
from hardcase._judging.results import Verdict
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._text import decode
from hardcase._workflows.stress.run import StressOptions, stress

_MOST_SHOWN_BYTES = 4000


class Counterexample(Struct, frozen=True, kw_only=True):
    input: str | None = None  # None: none was found, and `message` says so
    expected: str = ""
    got: str = ""
    verdict: Verdict | None = None
    message: str = ""
    validated: bool = True  # False: nothing confirms that the problem allows this input


def public_counterexample(
    engine: Engine, problem: Problem, source: Source, budget_s: float
) -> Counterexample:
    """Search from the public tests alone, and skip any input that equals a secret one."""
    problem = with_test_data(engine, problem)
    public = tuple(case for case in problem.judging.cases if case.public)
    secret = {case.input.sha256() for case in problem.judging.cases} - {
        c.input.sha256() for c in public
    }
    # A generator's recipe is the recipe of a secret test, so the plan goes too.
    known = problem.with_judging(cases=public, scoring=None).with_authoring(
        unanswered=(), plan=None, withheld_inputs=frozenset(secret)
    )
    try:
        finding = stress(engine, known, source, StressOptions(budget_s=budget_s / 2)).search.finding
    except HardcaseError:  # its words may quote the problem's own programs
        return Counterexample(message="This problem has no way to make and answer new inputs.")
    if finding is None or len(finding.input) > _MOST_SHOWN_BYTES:
        return Counterexample(message="No small input was found on which the program fails.")
    return Counterexample(
        input=decode(finding.input),
        expected=(finding.expected or "")[:_MOST_SHOWN_BYTES],
        got=(finding.transcript or finding.got)[:_MOST_SHOWN_BYTES],
        verdict=finding.verdict,
        message=finding.message,
        validated=finding.validated,
    )
