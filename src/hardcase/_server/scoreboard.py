"""Ranking users by the ICPC rule, or by points."""

from __future__ import annotations

import threading
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem, same_score
from hardcase._server.accounts import User
from hardcase._server.contest_rules import ContestRules
from hardcase._server.store import Store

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
    cells: dict[str, ScoreCell]
    solved: int
    penalty: int
    points: float
    order: tuple[float, ...]  # the least ranks first
    cells_html: str = ""  # kept by the page, as most rows do not change between two visits


class Scoreboard:
    """Works out again only the users whose submissions have changed."""

    def __init__(self, store: Store, revisions: Mapping[int | None, int]) -> None:
        self._store, self._revisions = store, revisions
        self._lock = threading.Lock()
        self._known: dict[tuple[int, bool], tuple[object, Standing]] = {}

    def ranked(
        self, rules: ContestRules, users: Sequence[User], problems: Sequence[str], *, frozen: bool
    ) -> list[tuple[int, User, Standing]]:
        first = self._store.row("SELECT submitted FROM submissions WHERE user ORDER BY id LIMIT 1")
        if rules.start is None and first:  # then the first submission starts the clock
            rules = replace(rules, start=first[0])
        with self._lock:
            rows = [(u, self._of(u, rules, problems, frozen)) for u in users if not u.organiser]
        rows.sort(key=lambda row: row[1].order)
        orders = [standing.order for _, standing in rows]
        return [(bisect_left(orders, standing.order) + 1, u, standing) for u, standing in rows]

    def _of(
        self, user: User, rules: ContestRules, problems: Sequence[str], frozen: bool
    ) -> Standing:
        key = (self._revisions.get(user.id), rules, problems)
        if self._known.get((user.id, frozen), (None,))[0] != key:
            rows = self._store.rows(
                "SELECT problem, submitted, verdict, solved, points, group_points"
                " FROM submissions WHERE user = ? ORDER BY id",
                user.id,
            )
            self._known[user.id, frozen] = key, _standing(rules, problems, rows, frozen)
        return self._known[user.id, frozen][1]


def earned(problem: Problem, result: Result) -> tuple[bool, float, dict[str, float]]:
    """Whether it solves the problem, its points, and the groups' if they add up to those."""
    accepted = result.verdict is Verdict.AC
    if result.score is None or problem.judging.scoring is None:
        return accepted, _PASS_POINTS * accepted, {}
    innermost = {
        each.name for each in problem.judging.scoring.groups() if len(list(each.groups())) == 1
    }
    groups = {each.name: each.score for each in result.groups if each.name in innermost}
    full = result.max_score is None or same_score(result.score, result.max_score)
    return (
        accepted and full,
        result.score,
        groups if same_score(sum(groups.values()), result.score) else {},
    )


def _standing(
    rules: ContestRules, problems: Sequence[str], submissions: Iterable[Any], frozen: bool
) -> Standing:
    cells = {name: ScoreCell() for name in problems}
    freeze, by_points = rules.freeze if frozen else None, rules.scoreboard == "points"
    for problem, submitted, verdict, solved, points, group_points in submissions:
        cell = cells.get(problem)
        if cell is None or not rules.counts(submitted):
            continue
        if cell.solved_minute is not None and not by_points:
            continue
        if verdict is None or (freeze is not None and submitted >= freeze):
            cell.pending += 1
        elif verdict not in _NO_PENALTY:
            if cell.solved_minute is None:
                cell.tries += 1
                minute = int(submitted - (rules.start or submitted)) // 60
                cell.solved_minute = minute if solved else None
            for name, value in msgspec.json.decode(group_points).items() if group_points else ():
                cell.best_by_group[name] = max(value, cell.best_by_group.get(name, 0.0))
            cell.points = round(max(cell.points, points, sum(cell.best_by_group.values())), 6)
    done = [(c.solved_minute, c.tries) for c in cells.values() if c.solved_minute is not None]
    penalty = sum(minute + rules.penalty_minutes * (tries - 1) for minute, tries in done)
    total = round(sum(cell.points for cell in cells.values()), 6)
    last = max((minute for minute, _ in done), default=0)
    order = (-total,) if by_points else (-len(done), penalty, last)
    return Standing(cells, len(done), penalty, total, order)
