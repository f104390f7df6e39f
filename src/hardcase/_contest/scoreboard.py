"""Ranking teams by the ICPC rule or by points, and revealing a frozen ranking step by step."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from hardcase._contest.contest_rules import ContestRules, TeamClock
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Problem, same_score

Contestant = TypeVar("Contestant")

_PASS_POINTS = 100.0  # for a problem that gives none of its own
NO_PENALTY = (Verdict.CE, Verdict.JE)


class ScoredSubmission(Struct, frozen=True, gc=False):
    problem: str
    submitted: float  # seconds since the epoch
    verdict: str | None  # None: it is waiting
    solved: bool = False
    points: float = 0.0
    group_points: Mapping[str, float] | None = None


class ScoreCell(Struct, gc=False):
    """One team's attempts at one problem. Times are seconds on the team's clock."""

    tries: int = 0  # those that count, up to the first that solves it
    pending: int = 0  # waiting, or hidden by the freeze
    first_pending_s: float | None = None
    solved_s: float | None = None
    points: float = 0.0
    improved_s: float = 0.0  # when it got those points

    @property
    def solved_minute(self) -> int | None:
        return None if self.solved_s is None else int(self.solved_s // 60)


class Standing(Struct, frozen=True):
    cells: Mapping[str, ScoreCell]  # of the problems that the team has tried
    solved: int
    penalty: int
    points: float
    order: tuple[float, ...]  # the least ranks first


def ranked(
    standings: Iterable[tuple[Contestant, Standing]],
) -> list[tuple[int, Contestant, Standing]]:
    """Give each its rank, the best first. Those who tie share one."""
    rows = sorted(standings, key=lambda row: row[1].order)
    orders = [standing.order for _, standing in rows]
    return [(bisect_left(orders, standing.order) + 1, who, standing) for who, standing in rows]


def full_points(problem: Problem) -> float | None:
    """None where there is no most that the problem can give."""
    scoring = problem.judging.scoring
    return scoring.max_score if scoring and scoring.gives_points else _PASS_POINTS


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
    clock: TeamClock,
    problems: Collection[str],
    submissions: Iterable[ScoredSubmission],
    frozen: bool,
) -> Standing:
    """One team's row, from its submissions in order."""
    cells: dict[str, ScoreCell] = {}
    best_by_group: dict[str, dict[str, float]] = {}
    for each in submissions:
        if each.problem not in problems or not clock.counts(each.submitted):
            continue
        cell = cells.setdefault(each.problem, ScoreCell())
        elapsed_s = each.submitted - (clock.start or 0.0)
        if cell.solved_s is not None and not rules.by_points:
            continue
        if each.verdict is None or (frozen and clock.is_frozen_at(each.submitted)):
            cell.first_pending_s = cell.first_pending_s if cell.pending else elapsed_s
            cell.pending += 1
        elif each.verdict not in NO_PENALTY:
            if cell.solved_s is None:
                cell.tries += 1
                cell.solved_s = elapsed_s if each.solved else None
            best = best_by_group.setdefault(each.problem, {})
            for name, value in (each.group_points or {}).items():
                best[name] = max(value, best.get(name, 0.0))
            if (points := round(max(each.points, sum(best.values())), 6)) > cell.points:
                cell.points, cell.improved_s = points, elapsed_s
    return _totalled(rules, cells)


def _totalled(rules: ContestRules, cells: Mapping[str, ScoreCell]) -> Standing:
    done = [(minute, c.tries) for c in cells.values() if (minute := c.solved_minute) is not None]
    penalty = sum(minute + rules.penalty_minutes * (tries - 1) for minute, tries in done)
    total = round(sum(cell.points for cell in cells.values()), 6)
    last = max((minute for minute, _ in done), default=0)
    order = (-total,) if rules.by_points else (-len(done), penalty, last)
    return Standing(cells, len(done), penalty, total, order)


def first_solves(standings: Iterable[Standing]) -> dict[str, float]:
    """By problem, when it was first solved. An earlier try with no known result leaves it open."""
    solved: dict[str, float] = {}
    pending: dict[str, float] = {}
    for standing in standings:
        for name, cell in standing.cells.items():
            for earliest, moment in ((solved, cell.solved_s), (pending, cell.first_pending_s)):
                if moment is not None and moment < earliest.get(name, float("inf")):
                    earliest[name] = moment
    return {name: at for name, at in solved.items() if at <= pending.get(name, at)}


def revealed(
    rules: ContestRules,
    problems: Sequence[str],
    frozen: Mapping[int, Standing],
    final: Mapping[int, Standing],
    steps: int,
) -> tuple[dict[int, Standing], list[tuple[int, str]]]:
    """The standings after so many steps, and the team and problem of every step to the end.

    Each step reveals the leftmost hidden result of the lowest team that has one.
    """
    standings, shown = dict(frozen), dict(frozen)
    hidden = {
        team: [name for name in problems if name in row.cells and row.cells[name].pending]
        for team, row in frozen.items()
    }
    places = {team: place for place, team in enumerate(frozen)}  # the order among equals
    waiting = sorted((frozen[team].order, places[team], team) for team in frozen if hidden[team])
    sequence: list[tuple[int, str]] = []
    while waiting:
        *_, team = waiting.pop()
        name = hidden[team].pop(0)
        cells = {**standings[team].cells, name: final[team].cells.get(name, ScoreCell())}
        standings[team] = _totalled(rules, cells)
        sequence.append((team, name))
        if len(sequence) <= steps:
            shown[team] = standings[team]
        if hidden[team]:
            insort(waiting, (standings[team].order, places[team], team))
    return shown, sequence
