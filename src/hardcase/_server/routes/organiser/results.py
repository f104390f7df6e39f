"""The end of a contest: the reveal, final results, marks, and the gradebook."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response, UploadFile

from hardcase._contest.gradebook import Cell, gradebook_csv
from hardcase._contest.roster_file import Roster, read_roster
from hardcase._contest.scoreboard import ScoreCell, first_solves, ranked, revealed
from hardcase._contest.upload import FilledWorksheet, filled_worksheet
from hardcase._errors import UsageError
from hardcase._server.db.submissions import WAITING, Selection
from hardcase._server.db.teams import Lineup
from hardcase._server.downloads import download
from hardcase._server.marks import AssignmentMarks, assignment_marks
from hardcase._server.refusals import RefusedError
from hardcase._server.scoreboard import Scoreboard
from hardcase._server.scoreboard_table import rows_html
from hardcase._server.visit import Done, FormFlag, FormText, Organiser, Organising, Visit, action

router = APIRouter(prefix="/organiser", include_in_schema=False)


@router.get("/contests/{slug}/results")
def results_page(visit: Organising) -> Response:
    contest = visit.access.contest
    marks = _marks(visit) if contest.is_assignment else None
    return visit.page(
        "organiser/results",
        has_open_rejudge=_has_open_rejudge(visit),
        last_end=visit.service.last_end(contest),
        marks=marks and marks.marks,
        by_member=marks.of_members() if marks else {},
        members=[member for team in _teams(visit) for member in team.members],
    )


@router.post("/contests/{slug}/thaw")
@action
def thaw(visit: Organising) -> Done:
    visit.service.thaw(visit.access.contest)
    return Done(
        f"{visit.access.organiser_address}/results", "Everyone now sees the whole scoreboard."
    )


@router.post("/contests/{slug}/final")
@action
def set_final(visit: Organising, final: FormFlag = False) -> Done:
    db, contest = visit.db, visit.access.contest
    if final:
        visit.service.check_over(contest)
        if _has_open_rejudge(visit):
            raise RefusedError(409, "a rejudge is still open; apply it or drop it")
        for verdict, what in ((WAITING, "waiting submissions"), ("JE", "judge errors")):
            which = Selection(contest_ids=[contest.id], verdict=verdict, without_ignored=True)
            if db.submissions.count(which):
                raise RefusedError(409, f"there are still {what}")
    with db.contests.editing(contest.id) as edited:
        edited.finalized = time.time() if final else None
    message = "The results are final." if final else "The results can be changed again."
    return Done(f"{visit.access.organiser_address}/results", message)


@router.get("/contests/{slug}/reveal")
def reveal_page(visit: Organising, step: Annotated[int, Query(ge=0)] = 0) -> Response:
    """It changes nothing: the scoreboard stays frozen for everyone else until it is thawed."""
    contest = visit.access.contest
    boards = [visit.service.scoreboards.of(contest, frozen=each) for each in (True, False)]
    teams = {team.id: team for team in _teams(visit)}
    frozen, final = ({team.id: row for _, team, row in board.rows} for board in boards)
    if not teams.keys() == frozen.keys() == final.keys():
        raise RefusedError(409, "the teams have just changed; load this page again")
    frozen = {number: frozen[number] for number in teams}
    shown, steps = revealed(contest.rules, contest.problem_names, frozen, final, step)
    rows = ranked((teams[number], row) for number, row in shown.items())
    step, board = min(step, len(steps)), Scoreboard(rows, first_solves(shown.values()))
    return visit.page(
        "organiser/reveal",
        rows=rows_html(contest, board, rows, marked=steps[step][0] if steps[step:] else None),
        step=step,
        steps=steps,
        teams=teams,
        has_open_rejudge=_has_open_rejudge(visit),
    )


@router.get("/gradebook.csv")
def main_gradebook(visit: Organiser) -> Response:
    visit.enter(visit.service.main_contest().slug)
    return gradebook(visit)


@router.get("/contests/{slug}/gradebook.csv")
def gradebook(visit: Organising) -> Response:
    """A row for each person, with their team's result."""
    contest, rows = visit.access.contest, list[list[Cell]]()
    names = contest.problem_names
    if contest.is_assignment:
        header, by_member = (
            ["username", "name", "total", *names, "remarks"],
            _marks(visit).of_members(),
        )
        for member in (member for team in _teams(visit) for member in team.members):
            own = by_member.get(member.id)
            marks = own.problems if own else {}
            rows.append([member.name, member.full_name, own.total if own else None])
            rows[-1] += [marks[name].points if name in marks else None for name in names]
            remarks = tuple(f"{name}: {text}" for name in marks for text in marks[name].remarks)
            rows[-1].append(remarks if own else "handed in nothing")
    else:
        board = visit.service.scoreboards.of(contest, frozen=False)
        has_teams = any(team.own_name for _, team, _ in board.rows)
        header = ["rank", "username", "name", "solved", "penalty", "points", *names]
        header += ["team"] * has_teams
        for rank, team, row in board.rows:
            rest: list[Cell] = [row.cells.get(name, ScoreCell()).points for name in names]
            rest += [team.own_name] * has_teams
            rows += (
                [rank, each.name, each.full_name, row.solved, row.penalty, row.points, *rest]
                for each in team.members
            )
    content = b"".join(gradebook_csv(header, rows))
    return download(f"{contest.slug}-gradebook.csv", "text/csv", [content])


@router.post("/contests/{slug}/worksheets")
def fill_worksheet(
    visit: Organising, file: UploadFile | None = None, column: FormText = ""
) -> Done:
    """Put the marks into Moodle's or Canvas's own file."""
    if not visit.access.contest.is_assignment:
        raise RefusedError(422, "only an assignment has marks")
    if file is None or not file.filename:
        raise RefusedError(422, "choose a file")
    key, contest = visit.action_key, visit.access.contest
    needs_times = bool(contest.late_percent or contest.late_percent_per_day)  # for its extensions
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "worksheet.csv")
        path.write_bytes(file.file.read())
        try:
            roster = read_roster(path, column.strip() or None, needs_times=needs_times)
            marks = _marks(visit, roster)
        except UsageError as cause:
            reason = (
                str(cause)
                .replace(str(path), f"\u201c{file.filename}\u201d")
                .replace("--column", "the column")
            )
            raise RefusedError(422, reason) from cause
    if not roster.system:
        raise RefusedError(422, "this is neither Moodle's grading worksheet nor Canvas's export")
    filled = filled_worksheet(roster, marks.marks, marks.course)
    strangers = [(each.name, "") for each in marks.marks.students if each.unmatched]
    visit.service.hold(key, (filled, strangers))
    return Done(f"{visit.access.organiser_address}/worksheets/{key}")


@router.get("/contests/{slug}/worksheets/{key}")
def worksheet_page(visit: Organising, key: str, save: bool = False) -> Response:
    match visit.service.held(key):
        case (FilledWorksheet() as filled, _) if save:
            name = f"{visit.access.contest.slug}-{filled.system.lower()}.csv"
            return download(name, "text/csv", [filled.content])
        case (FilledWorksheet() as filled, strangers):
            return visit.page("organiser/worksheet", filled=filled, strangers=strangers)
    raise RefusedError(410, "this worksheet is over an hour old; upload the file again")


def _has_open_rejudge(visit: Visit) -> bool:
    return any(r.state == "open" for r in visit.db.rejudges.of_contest(visit.access.contest.id))


def _teams(visit: Visit) -> list[Lineup]:
    return [t for t in visit.service.scoreboards.teams(visit.access.contest) if not t.is_hidden]


def _marks(visit: Visit, roster: Roster | None = None) -> AssignmentMarks:
    return assignment_marks(visit.service, visit.access.contest, _teams(visit), roster)
