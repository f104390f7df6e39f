"""The list of contests, and a contest's problems, clock, scoreboard and clarifications."""

from __future__ import annotations

import time
from typing import Annotated

from fastapi import APIRouter, Query, Response

from hardcase._server.access import ContestAccess
from hardcase._server.clarifications import ask, tell, threads_of, visible_to
from hardcase._server.marks import assignment_marks
from hardcase._server.polls import poll_tag
from hardcase._server.refusals import RefusedError
from hardcase._server.scoreboard_table import rows_html
from hardcase._server.visit import (
    Anyone,
    Done,
    FormFlag,
    FormText,
    InContest,
    Number,
    Organising,
    SignedIn,
    Visit,
    action,
)

router = APIRouter(include_in_schema=False)

_PAGE_ROWS, _PROJECTED_ROWS = 100, 500


@router.get("/")
def home_page(visit: SignedIn) -> Response:
    """Someone who has only one contest is shown that."""
    accesses = visit.service.accesses(visit.user)
    if len(accesses) == 1 and accesses[0].may_enter:
        visit.access = accesses[0]
        return contest_page(visit)
    return _contests_page(visit, accesses)


@router.get("/contests")
def contests_page(visit: SignedIn) -> Response:
    return _contests_page(visit, visit.service.accesses(visit.user))


def _contests_page(visit: Visit, accesses: list[ContestAccess]) -> Response:
    progress = visit.db.submissions.progress_of(visit.user.id)
    accesses.sort(key=lambda each: -each.rules.start)
    solved = {
        each.contest.id: sum(progress.get((each.contest.id, n), 0) for n in each.problem_names)
        for each in accesses
    }
    return visit.page("contests", accesses=accesses, solved=solved)


@router.get("/contests/{slug}")
def contest_page(visit: InContest) -> Response:
    access, contest, service = visit.access, visit.access.contest, visit.service
    teams = visit.db.teams.lineups(contest.id, access.team_id) if access.team_id else []
    marks = None
    if contest.is_assignment and teams and access.sees_problems:
        marks = assignment_marks(service, contest, teams)
    return visit.page(
        "contest",
        problems=[service.problem_set.get(name) for name in access.problem_names],
        progress=visit.db.submissions.progress_of(visit.user.id),
        team=teams[0] if teams else None,
        marks=marks and marks.marks,
        own_marks=marks and marks.of_members().get(visit.user.id),
    )


@router.post("/contests/{slug}/start")
@action
def start_own_clock(visit: InContest) -> Done:
    access = visit.service.access(visit.access.contest, visit.user)  # a teammate may have just
    if access.team is None or access.phase == "before":
        raise RefusedError(403, "you cannot start a clock in this contest now")
    if access.phase != "unstarted":
        return Done(access.address)
    with visit.db.teams.editing(access.team.id) as team:
        team.started = time.time()
    return Done(access.address, "Your clock is running.")


@router.get("/contests/{slug}/news")
def news_part(visit: InContest) -> Response:
    """What every open page of a contest keeps asking for: the clock, and unread messages."""
    mark = visit.request.cookies.get(_read_cookie(visit), "")
    read = int(mark) if mark.isascii() and mark.isdigit() and len(mark) < 18 else 0
    messages = visible_to(visit.db, visit.access, after=read)
    unread = [each for each in messages if each.is_question == visit.user.organiser]
    if visit.user.organiser:
        answered = {each.reply_to_id for each in messages}
        unread = [each for each in unread if each.id not in answered]
    response = visit.page("news", unread=unread, cookie=_read_cookie(visit))
    clock = visit.access.clock
    response.headers["etag"] = poll_tag(visit.request.scope, (clock.opens, clock.end, clock.closes))
    return response


@router.get("/scoreboard")
def main_scoreboard_page(visit: Anyone) -> Response:
    return scoreboard_page(visit, visit.service.main_contest().slug)


@router.get("/contests/{slug}/scoreboard")
def scoreboard_page(
    visit: Anyone, slug: str, page: Annotated[int, Query(ge=1)] = 1, projector: bool = False
) -> Response:
    """On a projector it is what the public would see, even if an organiser has signed in there."""
    access = visit.enter(slug)
    if not access.sees_scoreboard:
        raise RefusedError(403, "only organisers see this scoreboard")
    contest = access.contest
    frozen = bool(contest.freeze_minutes) and not contest.thawed if projector else access.is_frozen
    board = visit.service.scoreboards.of(contest, frozen=frozen)
    size = _PROJECTED_ROWS if projector else _PAGE_ROWS
    rows = board.rows[(page - 1) * size : page * size]
    if not any(team.id == access.team_id for _, team, _ in rows):
        rows = sorted(
            rows + [r for r in board.rows if r[1].id == access.team_id], key=lambda r: r[0]
        )
    has_begun = access.phase != "before" or (access.is_organiser and not projector)
    return visit.page(
        "scoreboard",
        rows=rows_html(contest, board, rows, marked=access.team_id) if has_begun else "",
        frozen=frozen,
        projector=projector,
        page=page,
        pages=-(-len(board.rows) // size),
    )


@router.get("/contests/{slug}/clarifications")
def clarifications_page(visit: InContest, reply: int = 0) -> Response:
    messages = visible_to(visit.db, visit.access)
    teams = visit.service.scoreboards.teams(visit.access.contest) if visit.user.organiser else []
    response = visit.page(
        "clarifications",
        threads=threads_of(messages),
        team_names={member.id: team.name for team in teams for member in team.members},
        question=next((each for each in messages if each.id == reply and each.is_question), None),
    )
    if messages:
        response.set_cookie(
            _read_cookie(visit), str(messages[-1].id), 365 * 86400, path=visit.access.address
        )
    return response


@router.post("/contests/{slug}/clarifications")
@action
def send_clarification(visit: InContest, problem: FormText = "", text: FormText = "") -> Done:
    """An organiser's is an announcement."""
    back = f"{visit.access.address}/clarifications"
    if visit.user.organiser:
        tell(visit.db, visit.access, text, problem or None)
        return Done(back, "Announced. Open pages show it within seconds.")
    ask(visit.service, visit.access, visit.user.id, text, problem or None)
    return Done(back, "Your question is sent. The answer will appear on any page of the contest.")


@router.post("/organiser/contests/{slug}/clarifications/{number}")
@action
def answer_question(
    visit: Organising, number: Number, text: FormText = "", to_all: FormFlag = False
) -> Done:
    tell(visit.db, visit.access, text, None, reply_to_id=number, to_all=to_all)
    message = "Answered, to everyone." if to_all else "Answered."
    return Done(f"{visit.access.address}/clarifications", message)


def _read_cookie(visit: Visit) -> str:
    return f"read-{visit.user.id}"
