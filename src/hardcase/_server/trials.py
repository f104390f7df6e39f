"""What helps a learner and counts for nothing: trial runs, and why a submission fails.

No secret test is in reach of either.
"""

from __future__ import annotations

import re
from functools import partial

from hardcase._blob import EMPTY
from hardcase._errors import HardcaseError
from hardcase._jobs.job import result_of
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions
from hardcase._judging.results import Result, Verdict
from hardcase._problem.in_memory import input_blob
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs.outputs import OUTPUTS
from hardcase._server.db import Database
from hardcase._server.db.tables import Explanation, SiteSubmission
from hardcase._server.problem_set import LiveProblemSet
from hardcase._server.refusals import RefusedError
from hardcase._server.sources import stored_source
from hardcase._server.work_queue import WorkQueue
from hardcase._workflows.growth import GrowthOptions, measure_growth
from hardcase._workflows.stress import public_counterexample

_BUDGET_S = 10.0
_EXPLAINED = (Verdict.WA, Verdict.RTE, Verdict.TLE)
# Where compilers and runtimes name a line of a file that we called `main` or `submission`.
_OWN_FILE = r"\b(?:main|submission|the code)(?:\.\w+)?"
_PYTHON_PLACE = re.compile(rf'File "[^"\n]*{_OWN_FILE}", line (\d+)')
_PLACE = re.compile(
    rf"(?im)(?:{_OWN_FILE}|\w+\.java)(?::| line |\(|:line )(\d+)(?![\d:, )]*(?:warning|note))"
)


def trial_run(engine: Engine, problem: Problem, source: Source, own_input: str | None) -> Result:
    """Run on the samples, or on the learner's own input."""
    samples = tuple(case for case in problem.judging.cases if case.public)
    if own_input is None and not samples:
        raise RefusedError(422, "this problem has no samples to run")
    own = () if own_input is None else (Case("your input", input_blob(own_input), EMPTY, True),)
    public = (
        problem.with_judging(cases=() if own else samples, scoring=None)
        .with_limits(time_s=problem.judging.limits.time_s or 10.0)
        .with_authoring(unanswered=own)
    )
    options = GradeOptions(
        run_all=True, unanswered=True, evidence="whole" if own else "public", diagnose=True
    )
    engine.toolchains.forget_missing()
    result = result_of(engine, public, source, options)
    if result.verdict is Verdict.JE:  # its message may quote the problem's own programs
        raise RefusedError(
            422, "the judge could not run this; if the input is yours, write it as the samples are"
        )
    return result


def error_line(result: Result | None) -> tuple[int, str] | None:
    """The line of a lone source file that a failure points to, and what is said of it."""
    if result is None:
        return None
    crashes = (c for c in (*result.cases, *result.unjudged) if c.verdict is Verdict.RTE)
    said = [(case.evidence.stderr, case.message) for case in crashes if case.evidence]
    if result.verdict is Verdict.CE:
        lines = result.compiler_output.splitlines()
        said = [(result.compiler_output, next((t for t in lines if "error" in t.lower()), ""))]
    for text, message in said:
        # Python names the innermost call last, and others first.
        if places := _PYTHON_PLACE.findall(text)[-1:] or _PLACE.findall(text):
            return int(places[0][:9]), message.strip()
    return None


class Explanations:
    """Searches for why submissions fail, while no grading waits."""

    def __init__(
        self, db: Database, engine: Engine, problem_set: LiveProblemSet, queue: WorkQueue
    ) -> None:
        self._db, self._engine, self._problem_set, self._queue = db, engine, problem_set, queue
        self.due: dict[int, int] = {}  # by the user who asked, the submission

    @staticmethod
    def exist_for(submission: SiteSubmission) -> bool:
        return submission.language != OUTPUTS and submission.judgement.verdict in _EXPLAINED

    def ask(self, user_id: int, submission: SiteSubmission) -> None:
        if self.due.get(user_id) == submission.id:
            return
        if self.due.setdefault(user_id, submission.id) != submission.id:
            raise RefusedError(429, "one search of yours is waiting already")
        self._queue.add_to_background(partial(self._search, user_id, submission))

    def _search(self, user_id: int, submission: SiteSubmission) -> None:
        store, judgement = self._db.submissions, submission.judgement
        try:
            problem = self._problem_set.get(submission.problem, exact=True).problem
            if problem and not store.explanation(judgement.id):
                found = self._explanation(problem, submission)
                found.judgement_id = judgement.id
                self._queue.once_there_is_room(partial(store.keep_explanation, found))
        finally:
            self.due.pop(user_id, None)

    def _explanation(self, problem: Problem, submission: SiteSubmission) -> Explanation:
        source = stored_source(self._db, submission)
        if submission.judgement.verdict == Verdict.TLE:
            try:
                growth = measure_growth(
                    self._engine, problem, source, GrowthOptions(budget_s=_BUDGET_S)
                )
            except HardcaseError:  # its words may quote the problem's own programs
                return Explanation(message="Its time cannot be measured on new inputs here.")
            return Explanation(message=growth.summary)
        found = public_counterexample(self._engine, problem, source, _BUDGET_S)
        return Explanation(
            message=found.message,
            verdict=found.verdict,
            input=found.input,
            expected=found.expected,
            got=found.got,
            validated=found.validated,
        )
