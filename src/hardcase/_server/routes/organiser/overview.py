"""How things stand: the queue, judge errors, open questions and problems that do not load."""

from __future__ import annotations

from fastapi import APIRouter, Response
from msgspec import Struct

from hardcase._server.contest_setup import opened_early
from hardcase._server.db.submissions import WAITING, Selection
from hardcase._server.db.tables import SiteContest
from hardcase._server.visit import Organiser, Organising, Visit

router = APIRouter(include_in_schema=False)


class ContestStatus(Struct, frozen=True):
    waiting: int
    judge_errors: int
    open_questions: int
    open_rejudges: int
    opened_early: list[tuple[SiteContest, str]]


@router.get("/organiser")
def site_overview_page(visit: Organiser) -> Response:
    service = visit.service
    accesses = sorted(service.accesses(visit.user), key=lambda each: -each.rules.start)
    listed = {name for each in accesses for name in each.problem_names}
    served = (service.problem_set.get(name, exact=not visit.wants_part) for name in sorted(listed))
    return visit.page(
        "organiser/overview",
        accesses=accesses,
        statuses=_statuses(visit, [each.contest for each in accesses]),
        broken=[each for each in served if each.error],
        queue=service.queue,
        file_error=service.contest_file_error,
    )


@router.get("/organiser/contests/{slug}")
def contest_overview_page(visit: Organising) -> Response:
    service, contest = visit.service, visit.access.contest
    board = service.scoreboards.of(contest, frozen=False)
    cells = {
        name: [row.cells[name] for _, _, row in board.rows if name in row.cells]
        for name in contest.problem_names
    }
    return visit.page(
        "organiser/contest",
        status=_statuses(visit, [contest])[contest.id],
        teams=len(board.rows),
        problems=[service.problem_set.get(name, exact=not visit.wants_part) for name in cells],
        tried={name: len(own) for name, own in cells.items()},
        solved={name: sum(c.solved_s is not None for c in own) for name, own in cells.items()},
        queue=service.queue,
        file_error=service.contest_file_error if contest.from_file is not None else "",
    )


def _statuses(visit: Visit, contests: list[SiteContest]) -> dict[int, ContestStatus]:
    db = visit.db
    waiting, errors = (
        db.submissions.count_by_contest(Selection(verdict=verdict, without_ignored=True))
        for verdict in (WAITING, "JE")
    )
    found = {}
    for contest in contests:
        messages = db.clarifications.all(contest.id)
        answered = {each.reply_to_id for each in messages}
        found[contest.id] = ContestStatus(
            waiting.get(contest.id, 0),
            errors.get(contest.id, 0),
            sum(each.is_question and each.id not in answered for each in messages),
            sum(each.state == "open" for each in db.rejudges.of_contest(contest.id)),
            opened_early(contest, db.contests.all()),
        )
    return found
