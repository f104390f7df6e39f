"""Lists of submissions, one submission's verdict, and asking why it fails."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec.structs import replace

from hardcase._files.decoding import decode_text
from hardcase._problem.programs import Source
from hardcase._programs.outputs import OUTPUTS
from hardcase._report.html.feedback import learners_view
from hardcase._report.html.grade import result_values
from hardcase._server.access import ContestAccess
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import SiteSubmission
from hardcase._server.refusals import RefusedError
from hardcase._server.sources import LONE_FILE, language_name, named_files, stored_source
from hardcase._server.trials import Explanations, error_line
from hardcase._server.visit import Done, InContest, Number, SignedIn, Visit

router = APIRouter(include_in_schema=False)

_PAGE_ROWS = 50
_OUTPUT_BYTES_SHOWN = 1000
_Before = Annotated[int | None, Query(ge=0, lt=2**62)]


@router.get("/my")
def history_page(
    visit: SignedIn, before: _Before = None, problem: str = "", name: str = "", verdict: str = ""
) -> Response:
    """Of every contest. An organiser sees everyone's."""
    accesses = visit.service.accesses(visit.user)
    which = Selection(
        contest_ids=None
        if visit.user.organiser
        else [each.contest.id for each in accesses if each.may_enter and each.sees_problems],
        user_ids=[visit.user.id],
    )
    return _list_page(visit, replace(which, before=before, problem=problem, verdict=verdict), name)


@router.get("/contests/{slug}/submissions")
def contest_history_page(
    visit: InContest, before: _Before = None, problem: str = "", name: str = "", verdict: str = ""
) -> Response:
    contests = [visit.access.contest.id] if visit.access.sees_problems else []
    which = Selection(contest_ids=contests, user_ids=visit.teammate_ids, before=before)
    return _list_page(visit, replace(which, problem=problem, verdict=verdict), name)


def _list_page(visit: Visit, which: Selection, name: str) -> Response:
    if visit.user.organiser:
        named = visit.db.users.named(name) if name else None
        which = replace(which, user_ids=[named.id] if named else [] if name else None)
    rows = visit.db.submissions.latest(which, _PAGE_ROWS + 1)
    return visit.page(
        "history",
        submissions=rows[:_PAGE_ROWS],
        older=rows[_PAGE_ROWS - 1].id if len(rows) > _PAGE_ROWS else None,
        contests={each.id: each for each in visit.db.contests.all()},
        filters={"problem": which.problem, "verdict": which.verdict, "name": name},
        with_names=which.user_ids != [visit.user.id],
    )


@router.get("/my/{number}")
@router.get("/team/submission/{number}")  # where DOMjudge's client says that the result is
def submission_page(visit: SignedIn, number: Number) -> Response:
    service, user = visit.service, visit.user
    searching = number in service.explanations.due.values()  # first, lest it end in between
    submission, visit.access = readable_submission(visit, number)
    judgement, source = submission.judgement, stored_source(visit.db, submission)
    served = service.problem_set.get(submission.problem)
    author = (
        service.access(visit.access.contest, submission.user) if user.organiser else visit.access
    )
    may_ask = visit.access.may_ask_why and Explanations.exist_for(submission)
    values: dict[str, object] = {
        "submission": submission,
        "counts": author.team and author.clock.counts(submission.submitted),
        "sources": _listings(source),
        "is_editable": LONE_FILE in source.files
        and submission.problem in visit.access.problem_names,
        "searching": searching,
        "may_ask": may_ask,
        "explanation": visit.db.submissions.explanation(judgement.id) if may_ask else None,
        "judgements": visit.db.submissions.judgements(number) if user.organiser else (),
        "progress": service.grading.progress.get(judgement.id),
        "total": len(served.problem.judging.cases) if served.problem else 0,
    }
    if not (result := judgement.verdict and visit.db.submissions.result(judgement.id)):
        return visit.page("submission", **values, error_line=None)
    result = replace(result, language=language_name(result.language))
    deciding = next((case for case in result.cases if case.verdict is result.verdict), None)
    cause = result.likely_cause if user.organiser or not deciding or deciding.public else ""
    view, fault = (result, "") if user.organiser else learners_view(result)
    secret = [case.verdict for case in result.cases if not case.public]
    values |= result_values(
        name=f"Submission {number}",
        problem=served.title,
        verdict=result.verdict,
        result=view,
        files={},
        fault=fault,
        notes=[f"likely cause: {cause}"] * bool(cause),
        secret_verdicts=secret if view and view is not result else (),
    )
    return visit.page("submission", **values, error_line=error_line(view))


@router.post("/my/{number}/counterexample")
def ask_why(visit: SignedIn, number: Number) -> Response:
    submission, access = readable_submission(visit, number)
    if not (access.may_ask_why and Explanations.exist_for(submission)):
        raise RefusedError(403, "the organiser does not allow that here")
    visit.service.limit_rate("5 per minute", "searches", visit.user.id)
    visit.service.explanations.ask(visit.user.id, submission)
    return Done(f"/my/{number}")


def readable_submission(visit: Visit, number: int) -> tuple[SiteSubmission, ContestAccess]:
    """Another team's submission looks like none at all. So does one of a problem that is hidden."""
    submission = visit.db.submissions.get(number)
    if submission and (contest := visit.db.contests.get(submission.contest_id)):
        access = visit.service.access(contest, visit.user)
        is_own = submission.user_id == visit.user.id or (
            access.team and submission.user_id in visit.db.teams.member_ids(access.team.id)
        )
        if access.is_organiser or (is_own and access.may_enter and access.sees_problems):
            return submission, access
    raise RefusedError(404, "there is no such submission")


def _listings(source: Source) -> dict[str, str]:
    most = _OUTPUT_BYTES_SHOWN if source.language == OUTPUTS else 1 << 30
    return {
        name + " (its beginning)" * (len(content) > most): decode_text(content[:most]).text
        for name, content in named_files(source).items()
    }
