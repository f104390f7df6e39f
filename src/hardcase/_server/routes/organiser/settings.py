"""Making a contest or an assignment, changing its settings, and deleting it."""

from __future__ import annotations

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, ValidationError

from hardcase._server.accounts import checked_name
from hardcase._server.contest_setup import reserve_problems
from hardcase._server.db.contests import set_problems
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import Audience, ContestKind, SiteContest
from hardcase._server.refusals import RefusedError
from hardcase._server.times import time_in_field, zone_names
from hardcase._server.visit import Done, Organiser, Organising, Visit, action

router = APIRouter(include_in_schema=False)

_Minutes = Annotated[int, Field(ge=0, le=10**6)]
_Percent = Annotated[float, Field(ge=0, le=100)]


class ContestForm(BaseModel):
    version: int = 0
    title: str = ""
    kind: ContestKind = "icpc"
    zone: str = ""
    starts: str = ""
    ends: str = ""
    problems: list[str] = []
    takes_every_problem: bool = False
    own_minutes: _Minutes = 0
    penalty_minutes: _Minutes = 20
    freeze_minutes: _Minutes = 0
    counterexamples: bool = False
    for_everyone: bool = False
    audience: Audience = "participants"
    late_days: Annotated[int, Field(ge=0, le=1000)] = 0
    late_percent: _Percent = 0
    late_percent_per_day: _Percent = 0
    late_at_most: _Percent = 100
    attempt: Literal["best", "last", "first"] = "best"


_COPIED = set(ContestForm.model_fields) - {"version", "title", "starts", "ends", "problems"}


@router.get("/organiser/contests/new")
def new_contest_page(visit: Organiser, kind: ContestKind = "icpc") -> Response:
    usual = ContestForm(kind=kind, late_days=3, late_percent_per_day=10, for_everyone=True)
    return _page(visit, SiteContest(title="", **usual.model_dump(include=_COPIED | {"version"})))


@router.post("/organiser/contests/new")
@action
def make_contest(visit: Organiser) -> Done:
    if not (sent := _sent_settings(visit)).starts:
        raise RefusedError(422, "give it a start: its problems are hidden until then")
    return _save(visit, visit.db.contests.add(checked_name(sent.title)), sent, "is made")


@router.get("/organiser/contests/{slug}/settings")
def settings_page(visit: Organising) -> Response:
    return _page(visit, visit.access.contest)


@router.post("/organiser/contests/{slug}/settings")
@action
def save_settings(visit: Organising) -> Done:
    return _save(visit, visit.access.contest.id, _sent_settings(visit), "is saved")


@router.post("/organiser/contests/{slug}/delete")
@action
def delete_contest(visit: Organising) -> Done:
    contest = visit.access.contest
    if visit.db.submissions.count(Selection(contest_ids=[contest.id])):
        raise RefusedError(409, "it has submissions, so it stays")
    if contest.from_file or len(visit.db.contests.all()) == 1:
        why = "contest.yaml describes it" if contest.from_file else "it is the only contest"
        raise RefusedError(409, f"{why}, so it stays")
    visit.db.contests.remove(contest.id)
    return Done("/organiser", f"{contest.title} is deleted.")


def _page(visit: Visit, contest: SiteContest) -> Response:
    problem_set, chosen = visit.service.problem_set, contest.problem_names
    names = dict.fromkeys([*chosen, *problem_set.paths])
    return visit.page(
        "organiser/settings",
        contest=contest,
        problems=[problem_set.get(name) for name in names],
        weights={each.problem: each.weight for each in contest.problems},
        from_file=(contest.from_file or "").split(),
        zones=zone_names(),
        is_alone=bool(contest.id) and len(visit.db.contests.all()) == 1,
    )


def _sent_settings(visit: Visit) -> ContestForm:
    """An empty field is one that is not given."""
    fields = {name: value for name, value in visit.sent.items() if value}
    try:
        return ContestForm.model_validate({**fields, "problems": visit.sent.getlist("problems")})
    except ValidationError as cause:
        fault = cause.errors()[0]
        name = str(fault["loc"][0]).replace("_", " ")
        raise RefusedError(422, fault["msg"].replace("Input", f"the {name}")) from cause


def _save(visit: Visit, contest_id: int, sent: ContestForm, outcome: str) -> Done:
    """What contest.yaml gives is left as it is."""
    if sent.zone not in ("", *zone_names()):
        raise RefusedError(422, "there is no such time zone")
    with visit.db.contests.editing(contest_id) as contest:
        if contest.version != sent.version:
            raise RefusedError(
                409, "the settings have been changed since this page was opened; open them again"
            )
        check_not_final(contest)
        from_file, shown_zone = (contest.from_file or "").split(), contest.zone
        took_every = contest.takes_every_problem
        for name, value in sent.model_dump(include=_COPIED).items():
            setattr(contest, name, value)
        if "title" not in from_file:
            contest.title = checked_name(sent.title)
        for name in {"starts", "ends"} - {*from_file}:
            present = getattr(contest, name) if sent.zone == shown_zone else None
            setattr(contest, name, time_in_field(getattr(sent, name), sent.zone, present))
        if "problems" in from_file:
            contest.takes_every_problem, names = False, contest.problem_names
        else:
            every = visit.service.problem_set.paths
            names = _in_order(visit, sent.problems)
            if len(visit.db.contests.all()) > 1:  # then the form has no such box
                contest.takes_every_problem = took_every and names == contest.problem_names
            elif sent.takes_every_problem:
                names = list(every)
            if unknown := {*names} - {*every, *contest.problem_names}:
                raise RefusedError(422, f"the problem set has no problem {min(unknown)[:100]}")
        set_problems(contest, {name: _number(visit, "weight", name) for name in names})
        if contest.is_assignment:  # marks are nobody else's business
            contest.audience, contest.freeze_minutes = "organisers", 0
        contest.own_minutes = sent.own_minutes or None
        contest.version, contest.is_configured = contest.version + 1, True
        _check(contest)
    notes = [f"{contest.title} {outcome}."]
    if titles := reserve_problems(visit.db, contest_id, names):
        notes.append(
            f"Its problems are taken out of {', '.join(titles)}, so that none opens early."
        )
    return Done(f"/organiser/contests/{contest.slug}", " ".join(notes))


def check_not_final(contest: SiteContest) -> None:
    if contest.finalized:
        raise RefusedError(409, "the results are final; reopen them first, under Results")


def _check(contest: SiteContest) -> None:
    faults = {
        "give it a title": not contest.title,
        "choose at least one problem": not (contest.problems or contest.takes_every_problem),
        "the end must come after the start": contest.ends and contest.ends <= contest.rules.start,
        "an assignment needs a deadline": contest.is_assignment and not contest.ends,
        "a freeze needs an end": contest.freeze_minutes and not contest.ends,
        "clocks of their own need an end": contest.own_minutes and not contest.ends,
    }
    for reason in (reason for reason, is_so in faults.items() if is_so):
        raise RefusedError(422, reason)


def _in_order(visit: Visit, names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: _number(visit, "order", name) or float("inf"))


def _number(visit: Visit, what: str, problem: str) -> float | None:
    text = str(visit.sent.get(f"{what}:{problem}", "")).strip().replace(",", ".")
    try:
        if text and not 0 <= float(text) <= 10**6:
            raise ValueError
    except ValueError:
        raise RefusedError(422, f"the {what} of {problem} must be a number, 0 or more") from None
    return float(text) if text else None
