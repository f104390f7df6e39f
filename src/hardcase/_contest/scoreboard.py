"""Ranking contestants by the ICPC rule, or by points."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from hardcase._contest.contest_rules import ContestRules
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem, same_score

Contestant = TypeVar("Contestant")

_PASS_POINTS = 100.0  # for a problem that gives none of its own
_NO_PENALTY = (Verdict.CE, Verdict.JE)


class ScoredSubmission(Struct, frozen=True):
    problem: str
    submitted: float  # seconds since the epoch
    verdict: str | None  # None: it is waiting
    solved: bool = False
    points: float = 0.0
    group_points: Mapping[str, float] = {}


class ScoreCell(Struct):
    """One contestant's attempts at one problem."""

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


def ranked(
    standings: Iterable[tuple[Contestant, Standing]],
) -> list[tuple[int, Contestant, Standing]]:
    """Give each its rank, the best first. Those who tie share one."""
    rows = sorted(standings, key=lambda row: row[1].order)
    orders = [standing.order for _, standing in rows]
    return [(bisect_left(orders, standing.order) + 1, who, standing) for who, standing in rows]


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


def standing_of(
    rules: ContestRules,
    problems: Sequence[str],
    submissions: Iterable[ScoredSubmission],
    frozen: bool,
) -> Standing:
    """One contestant's row, from their submissions in order."""
    cells = {name: ScoreCell() for name in problems}
    freeze, by_points = rules.freeze if frozen else None, rules.scoreboard == "points"
    for each in submissions:
        cell, submitted, verdict = cells.get(each.problem), each.submitted, each.verdict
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
                cell.solved_minute = minute if each.solved else None
            for name, value in each.group_points.items():
                cell.best_by_group[name] = max(value, cell.best_by_group.get(name, 0.0))
            cell.points = round(max(cell.points, each.points, sum(cell.best_by_group.values())), 6)
    done = [(c.solved_minute, c.tries) for c in cells.values() if c.solved_minute is not None]
    penalty = sum(minute + rules.penalty_minutes * (tries - 1) for minute, tries in done)
    total = round(sum(cell.points for cell in cells.values()), 6)
    last = max((minute for minute, _ in done), default=0)
    order = (-total,) if by_points else (-len(done), penalty, last)
    return Standing(cells, len(done), penalty, total, order)
