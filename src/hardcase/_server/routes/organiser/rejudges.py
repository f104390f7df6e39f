"""Judging submissions again, with a look at what would change, and ignoring one."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Form, Response

from hardcase._report.html.pages import VERDICT_WORDS
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import Rejudge
from hardcase._server.refusals import RefusedError
from hardcase._server.routes.organiser.settings import check_not_final
from hardcase._server.visit import Done, FormFlag, FormText, Number, Organising, Visit, action
from hardcase._text import counted

router = APIRouter(prefix="/organiser/contests/{slug}", include_in_schema=False)


@router.get("/rejudges")
def rejudges_page(visit: Organising) -> Response:
    rejudges = visit.db.rejudges.of_contest(visit.access.contest.id)
    return visit.page("organiser/rejudges", rejudges=rejudges)


@router.post("/rejudges")
@action
def start_rejudge(
    visit: Organising,
    problem: FormText = "",
    verdict: FormText = "",
    submission: Annotated[int, Form(ge=0, lt=2**62)] = 0,
) -> Done:
    contest, service = visit.access.contest, visit.service
    ids = [submission] if submission else None
    which = Selection(contest_ids=[contest.id], problem=problem, verdict=verdict, ids=ids)
    if not (count := visit.db.submissions.count(which)):
        raise RefusedError(422, "there are no such submissions")
    title = service.problem(visit.access, problem)[0].title if problem else "every problem"
    words = next((text for key, text in VERDICT_WORDS.items() if key == verdict), "All")
    description = f"Submission {submission}" if submission else f"{words}, on {title}"
    number = service.grading.rejudge(contest.id, description, which)
    return Done(
        f"{visit.access.organiser_address}/rejudges/{number}",
        f"Judging {counted(count, 'submission')} again. Nothing changes until you apply it.",
    )


@router.get("/rejudges/{number}")
def rejudge_page(visit: Organising, number: Number) -> Response:
    rejudge, store = _rejudge(visit, number), visit.db.rejudges
    done, total = store.progress(number)  # first, so that what is said to be done is listed
    revisions = store.revisions(rejudge)
    failed = [each for each in revisions if each.new.verdict == "JE"]
    first_failure = visit.db.submissions.result(failed[0].new.id) if failed else None
    return visit.page(
        "organiser/rejudge",
        rejudge=rejudge,
        done=done,
        total=total,
        changes=[each for each in revisions if each.new.verdict != "JE"],
        failed=failed,
        cause=first_failure.message if first_failure else "",
    )


@router.post("/rejudges/{number}")
@action
def settle_rejudge(visit: Organising, number: Number, apply: FormFlag = False) -> Done:
    rejudge, store = _rejudge(visit, number), visit.db.rejudges
    back = f"{visit.access.organiser_address}/rejudges/{number}"
    if rejudge.state != "open":
        raise RefusedError(409, f"this rejudge has been {rejudge.state} already")
    if not apply:
        store.drop(number)
        return Done(back, "Dropped. Every verdict stays as it was.")
    check_not_final(visit.access.contest)
    done, total = store.progress(number)
    if done < total:
        raise RefusedError(409, f"{counted(total - done, 'submission')} yet to be judged")
    changes = sum(each.new.verdict != "JE" for each in store.revisions(rejudge))
    store.apply(number)
    return Done(back, f"Applied: {counted(changes, 'result')} changed.")


@router.post("/submissions/{number}")
@action
def set_ignored(visit: Organising, number: Number, ignored: FormFlag = False) -> Done:
    contest = visit.access.contest
    if not visit.db.submissions.count(Selection(contest_ids=[contest.id], ids=[number])):
        raise RefusedError(404, "there is no such submission")
    check_not_final(contest)
    visit.db.submissions.set_ignored(number, ignored)
    message = "is ignored: it counts for nothing" if ignored else "counts again"
    return Done(f"/my/{number}", f"Submission {number} {message}.")


def _rejudge(visit: Visit, number: int) -> Rejudge:
    rejudge = visit.db.rejudges.get(number)
    if rejudge is None or rejudge.contest_id != visit.access.contest.id:
        raise RefusedError(404, "there is no such rejudge")
    return rejudge
