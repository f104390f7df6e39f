"""The scoreboard as the Contest API has it."""

from __future__ import annotations

import time

from hardcase._contest.scoreboard import ScoreCell, Standing
from hardcase._server.contest_api.objects import ApiObject, ContestView
from hardcase._server.contest_api.spelling import absolute_time, identifier, relative_time


def scoreboard_object(view: ContestView) -> ApiObject:
    access, now, by_points = view.access, time.time(), view.rules.by_points
    board = view.service.scoreboards.of(view.contest, frozen=access.is_frozen)
    return {
        "time": absolute_time(now),
        "contest_time": relative_time(now - view.rules.start),
        "state": view.state(),
        "rows": [
            {
                "rank": rank,
                "team_id": str(team.id),
                "score": _score(row, by_points),
                "problems": [
                    _cell(name, row.cells.get(name, ScoreCell()), by_points)
                    for name in access.problem_names
                ],
            }
            for rank, team, row in (board.rows if access.sees_scoreboard else ())
        ],
    }


def _score(row: Standing, by_points: bool) -> ApiObject:
    moments = [at for cell in row.cells.values() if (at := _minute(cell, by_points)) is not None]
    latest = relative_time(60 * max(moments)) if moments else None
    if by_points:
        return {"score": row.points, "time": latest}
    return {"num_solved": row.solved, "total_time": relative_time(60 * row.penalty), "time": latest}


def _cell(name: str, cell: ScoreCell, by_points: bool) -> ApiObject:
    minute = _minute(cell, by_points)
    return {
        "problem_id": identifier(name),
        "num_judged": cell.tries,
        "num_pending": cell.pending,
        **({"score": cell.points} if by_points else {"solved": minute is not None}),
        **({} if minute is None else {"time": relative_time(60 * minute)}),
    }


def _minute(cell: ScoreCell, by_points: bool) -> int | None:
    if by_points:
        return int(cell.improved_s // 60) if cell.points else None
    return cell.solved_minute
