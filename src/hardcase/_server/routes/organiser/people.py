"""Who takes part in a contest: adding people, teams, extra time and the code to join by."""

from __future__ import annotations

import re
from typing import Annotated

from fastapi import APIRouter, Form, Response

from hardcase._server.accounts import checked_name, made_up_code
from hardcase._server.db.submissions import Selection
from hardcase._server.db.teams import Lineup
from hardcase._server.db.users import folded
from hardcase._server.refusals import RefusedError
from hardcase._server.routes.organiser.settings import check_not_final
from hardcase._server.visit import Done, FormFlag, FormText, Number, Organising, Visit, action
from hardcase._text import counted

router = APIRouter(prefix="/organiser/contests/{slug}", include_in_schema=False)


@router.get("/people")
def people_page(visit: Organising) -> Response:
    return visit.page(
        "organiser/people",
        teams=visit.service.scoreboards.teams(visit.access.contest),
        site=str(visit.request.base_url),
    )


@router.post("/people")
@action
def add_people(visit: Organising, names: FormText = "", team: FormText = "") -> Done:
    contest, team, user_ids = visit.access.contest, checked_name(team), _user_ids(visit, names)
    check_not_final(contest)
    if team:
        visit.db.teams.put_together(contest.id, team, user_ids)
        moved = visit.db.submissions.count(Selection(contest_ids=[contest.id], user_ids=user_ids))
        note = f" Their {counted(moved, 'submission')} now count for it; Take out undoes that."
        done = f"{counted(len(user_ids), 'account')} put into the team {team}."
        return _back(visit, done + note * bool(moved))
    added = visit.db.teams.enrol(contest.id, user_ids)
    known = f" {len(user_ids) - added} took part already." * (added < len(user_ids))
    return _back(visit, f"{counted(added, 'account')} added.{known}")


@router.post("/code")
@action
def set_join_code(visit: Organising, on: FormFlag = False) -> Done:
    with visit.db.contests.editing(visit.access.contest.id) as contest:
        contest.join_code = made_up_code(2) if on else None
    return _back(visit, f"The code is {contest.join_code}." if on else "The code no longer works.")


@router.get("/teams/{number}")
def team_page(visit: Organising, number: Number) -> Response:
    return visit.page("organiser/team", team=_team(visit, number))


@router.post("/teams/{number}")
@action
def save_team(
    visit: Organising,
    number: Number,
    name: FormText = "",
    extra_minutes: Annotated[int, Form(ge=0, le=10**6)] = 0,
    hidden: FormFlag = False,
) -> Done:
    lineup, name = _team(visit, number), checked_name(name)
    check_not_final(visit.access.contest)
    if not name and len(lineup.members) > 1:
        raise RefusedError(422, "a team of several needs a name")
    others = visit.db.teams.lineups(visit.access.contest.id)
    if name and any(each.own_name == name and each.id != number for each in others):
        raise RefusedError(422, f"there is already a team called {name}")
    with visit.db.teams.editing(number) as team:
        team.name, team.extra_minutes, team.hidden = name, extra_minutes, hidden
    return _back(visit, f"{name or lineup.name} is saved.")


@router.post("/teams/{number}/leave")
@action
def take_out(visit: Organising, number: Number, name: FormText = "") -> Done:
    """Out of a team of several into one of their own, and from there out of the contest."""
    contest, team = visit.access.contest, _team(visit, number)
    check_not_final(contest)
    if (member := next((each for each in team.members if each.name == name), None)) is None:
        raise RefusedError(409, "they are no longer in this team")
    if len(team.members) > 1:
        visit.db.teams.put_together(contest.id, "", [member.id])
        return _back(visit, f"{name} now takes part alone.")
    if visit.db.submissions.count(Selection(contest_ids=[contest.id], user_ids=[member.id])):
        raise RefusedError(409, f"{name} has submissions here; hide them instead")
    if contest.for_everyone:
        raise RefusedError(409, "every account takes part in this contest; hide them instead")
    visit.db.teams.withdraw(contest.id, member.id)
    return _back(visit, f"{name} no longer takes part.")


def _user_ids(visit: Visit, names: str) -> list[int]:
    known = {user.folded: user.id for user in visit.db.users.all()}
    given = {folded(name): name for name in re.findall(r"[^\s,;]+", names)}
    if not given:
        raise RefusedError(422, "give at least one username")
    if unknown := [name for key, name in given.items() if key not in known]:
        raise RefusedError(422, f"there is no account called {', '.join(unknown)[:300]}")
    return [known[key] for key in given]


def _team(visit: Visit, number: int) -> Lineup:
    if not (found := number and visit.db.teams.lineups(visit.access.contest.id, number)):
        raise RefusedError(404, "there is no such team")
    return found[0]


def _back(visit: Visit, message: str) -> Done:
    return Done(f"{visit.access.organiser_address}/people", message)
