"""Ranking users by the ICPC rule, or by points."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem, same_score
from hardcase._server.accounts import User
from hardcase._server.contest_rules import ContestRules

_PASS_POINTS = 100.0  # for a problem that gives none of its own
_NO_PENALTY = (Verdict.CE, Verdict.JE)


class ScoreCell(Struct):
    """One user's attempts at one problem."""

    tries: int = 0  # those that count, up to the first that solves it
    pending: int = 0  # waiting, or hidden by the freeze
    solved_minute: int | None = None
    points: float = 0.0
    best_by_group: dict[str, float] = {}


class Standing(Struct):
    user: User
    cells: dict[str, ScoreCell]
    rank: int = 0
    solved: int = 0
    penalty: int = 0
    points: float = 0.0


def earned(problem: Problem, result: Result) -> tuple[bool, float, dict[str, float]]:
    """Whether it solves the problem, its points, and the groups' if they add up to those."""
    accepted = result.verdict is Verdict.AC
    if result.score is None or problem.scoring is None:
        return accepted, _PASS_POINTS * accepted, {}
    innermost = {each.name for each in problem.scoring.groups() if len(list(each.groups())) == 1}
    groups = {each.name: each.score for each in result.groups if each.name in innermost}
    full = result.max_score is None or same_score(result.score, result.max_score)
    return (
        accepted and full,
        result.score,
        groups if same_score(sum(groups.values()), result.score) else {},
    )


def standings(
    rules: ContestRules,
    users: Sequence[User],
    problems: Sequence[str],
    submissions: Iterable[Any],
    *,
    frozen: bool,
) -> list[Standing]:
    """`submissions` are rows of the store, oldest first."""
    rows = {
        u.id: Standing(u, {name: ScoreCell() for name in problems})
        for u in users
        if not u.organiser
    }
    freeze, start, by_points = (
        rules.freeze if frozen else None,
        rules.start,
        rules.scoreboard == "points",
    )
    for user, problem, submitted, verdict, solved, points, group_points in submissions:
        cell = rows[user].cells.get(problem) if user in rows else None
        if cell is None or not rules.counts(submitted):
            continue
        start = start or submitted  # with no start, the first submission starts the clock
        if cell.solved_minute is not None and not by_points:
            continue
        if verdict is None or (freeze is not None and submitted >= freeze):
            cell.pending += 1
        elif verdict not in _NO_PENALTY:
            if cell.solved_minute is None:
                cell.tries += 1
                cell.solved_minute = int(submitted - start) // 60 if solved else None
            for name, value in msgspec.json.decode(group_points).items() if group_points else ():
                cell.best_by_group[name] = max(value, cell.best_by_group.get(name, 0.0))
            cell.points = round(max(cell.points, points, sum(cell.best_by_group.values())), 6)
    return _ranked(rules, list(rows.values()))


def _ranked(rules: ContestRules, rows: list[Standing]) -> list[Standing]:
    keys = {}
    for row in rows:
        solved = [
            (c.solved_minute, c.tries) for c in row.cells.values() if c.solved_minute is not None
        ]
        row.solved = len(solved)
        row.penalty = sum(minute + rules.penalty_minutes * (tries - 1) for minute, tries in solved)
        row.points = round(sum(cell.points for cell in row.cells.values()), 6)
        last = max((minute for minute, _ in solved), default=0)
        by_icpc = (-row.solved, row.penalty, last)
        keys[row.user.id] = (-row.points, 0, 0) if rules.scoreboard == "points" else by_icpc
    rows.sort(key=lambda row: keys[row.user.id])
    for at, row in enumerate(rows):
        tied = at and keys[row.user.id] == keys[rows[at - 1].user.id]
        row.rank = rows[at - 1].rank if tied else at + 1
    return rows
