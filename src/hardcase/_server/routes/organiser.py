"""The organiser's page: the contest's rules, accounts, rejudging and the gradebook."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Depends, Form, Response, UploadFile

from hardcase._contest.contest_rules import ContestRules
from hardcase._contest.gradebook import Cell, gradebook_csv
from hardcase._server.accounts import NewAccount, accounts_in_csv
from hardcase._server.refusals import RefusedError
from hardcase._server.routes.learner import Number
from hardcase._server.visit import FormText, SignedIn, SignedInForm, organisers_only

router = APIRouter(
    prefix="/organiser", dependencies=[Depends(organisers_only)], include_in_schema=False
)

_Minutes = Annotated[int, Form(ge=0, le=10**6)]


@router.get("")
def organiser_page(visit: SignedIn) -> Response:
    service = visit.service
    return visit.page(
        "organiser",
        problem_set=service.problem_set.current(exact=True),
        accounts=service.accounts.all(),
        waiting=service.queue.size,
        zone=datetime.now().astimezone().tzname(),
    )


@router.post("/rules")
def save_rules(
    visit: SignedInForm,
    start: FormText = "",
    end: FormText = "",
    scoreboard: Annotated[Literal["icpc", "points"], Form()] = "icpc",
    penalty_minutes: _Minutes = 20,
    freeze_minutes: _Minutes = 0,
    counterexamples: Annotated[bool, Form()] = False,
) -> Response:
    try:
        first, last = (datetime.fromisoformat(t).timestamp() if t else None for t in (start, end))
    except (ValueError, OverflowError) as cause:
        raise RefusedError(422, f"a time is written as 2027-03-06 10:00 ({cause})") from cause
    if first is not None and last is not None and last <= first:
        raise RefusedError(422, "the end must come after the start")
    if freeze_minutes and last is None:
        raise RefusedError(422, "a freeze needs an end")
    rules = ContestRules(
        start=first,
        end=last,
        scoreboard=scoreboard,
        penalty_minutes=penalty_minutes,
        freeze_minutes=freeze_minutes,
        counterexamples=counterexamples,
    )
    visit.service.store.set("rules", msgspec.json.encode(rules))
    return visit.redirect("/organiser")


@router.post("/accounts")
def make_accounts(
    visit: SignedInForm,
    name: FormText = "",
    full_name: FormText = "",
    organiser: Annotated[bool, Form()] = False,
    file: UploadFile | None = None,
) -> Response:
    wanted = [NewAccount(name.strip(), full_name.strip(), organiser=organiser)]
    if file and file.filename:
        wanted = accounts_in_csv(file.file.read())
    return visit.page("passwords", accounts=visit.service.accounts.create(wanted))


@router.post("/password")
def reset_password(visit: SignedInForm, name: FormText = "") -> Response:
    if (user := visit.service.accounts.named(name)) is None:
        raise RefusedError(404, "there is no such account")
    password = visit.service.accounts.set_password(user)
    return visit.page("passwords", accounts=[NewAccount(user.name, user.full_name, password)])


@router.post("/rejudge")
def rejudge_problem(visit: SignedInForm, problem: FormText = "") -> Response:
    visit.service.problem_set.current(exact=True)
    visit.service.problem(problem, privileged=True)  # a broken problem would make them all JE
    visit.service.submissions.rejudge("problem", problem)
    return visit.redirect("/organiser")


@router.post("/rejudge/{number}")
def rejudge_one(visit: SignedInForm, number: Number) -> Response:
    visit.service.submissions.rejudge("id", number)
    return visit.redirect(f"/my/{number}")


@router.get("/gradebook.csv")
def gradebook(visit: SignedIn) -> Response:
    names = list(visit.service.problems(privileged=True))
    header = ["rank", "username", "name", "solved", "penalty", "points", *names]
    rows: list[list[Cell]] = []
    for rank, user, row in visit.service.scoreboard(frozen=False):
        rows.append([rank, user.name, user.full_name, row.solved, row.penalty, row.points])
        rows[-1] += [cell.points for cell in row.cells.values()]
    headers = {"content-disposition": 'attachment; filename="gradebook.csv"'}
    return Response(b"".join(gradebook_csv(header, rows)), media_type="text/csv", headers=headers)
