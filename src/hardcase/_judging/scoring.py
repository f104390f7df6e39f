"""From tests' results to a score: groups, dependencies and partial points."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing

from msgspec import Struct

from hardcase._errors import JudgeError
from hardcase._judging.legacy_scorer import CustomScorer, Grade, grade_members
from hardcase._judging.results import CaseResult, GroupResult, Verdict
from hardcase._problem.model import Case, Group, LegacyGrading, same_score

RunCases = Callable[[Sequence[Case]], Generator[CaseResult, None, None]]


class Scored(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    score: float | None  # None: the groups settle only the verdict
    max_score: float | None  # None: unbounded, or the aim is a low score
    groups: tuple[GroupResult, ...]  # all but the root, each after the groups inside it
    cases: tuple[CaseResult, ...]  # those that ran, each once
    message: str = ""  # for JE


def score(root: Group, run: RunCases, *, run_all: bool, custom_scorer: CustomScorer) -> Scored:
    """Judge as many tests as the score depends on. `run_all` runs more, to the same score."""
    scorer = _GroupScoring(run, custom_scorer, root.partly_scored_cases())
    message = ""
    try:
        if run_all:
            list(scorer.results(list(root.cases())))
        grade = scorer.grade(root)
    except JudgeError as error:
        grade, message = Grade(Verdict.JE, 0.0), str(error)
    cases = tuple(scorer.known.values())
    if not root.gives_points:
        return Scored(
            verdict=grade.verdict,
            score=None,
            max_score=None,
            groups=(),
            cases=cases,
            message=message,
        )
    # The legacy format gives a rejected submission no score, whatever its scorer says.
    forfeited = root.legacy is not None and grade.verdict is not Verdict.AC
    return Scored(
        verdict=grade.verdict,
        score=0.0 if forfeited else grade.score,
        max_score=root.max_score,
        groups=tuple(group for group in scorer.groups if group.name != root.name),
        cases=cases,
        message=message,
    )


class _GroupScoring:
    def __init__(self, run: RunCases, custom_scorer: CustomScorer, partly_scored: set[str]) -> None:
        self._partly_scored = partly_scored
        self._run = run
        self._custom_scorer = custom_scorer
        self.known: dict[str, CaseResult] = {}
        self.groups: list[GroupResult] = []

    def results(self, cases: Sequence[Case]) -> Generator[CaseResult, None, None]:
        """Yield each test's result, running those that have not run yet."""
        fresh = {case.name: case for case in cases if case.name not in self.known}
        with closing(self._run(list(fresh.values()))) as running:
            for case in cases:
                if case.name not in self.known:
                    self.known[case.name] = next(running)
                result = self.known[case.name]
                if result.verdict is Verdict.JE:
                    raise JudgeError(f"test {case.name}: {result.message}")
                yield result

    def grade(self, group: Group) -> Grade:
        if unmet := self._unmet_requirement(group):
            self._skip(group, f"needs {unmet.name}")
            return Grade(unmet.verdict or Verdict.WA, 0.0)
        grade = self._grade_legacy(group, group.legacy) if group.legacy else self._aggregate(group)
        # Thirds of 100 points must add up to 100, not to 99.99999999999999.
        points = round(grade.score, 9)
        self.groups.append(
            GroupResult(
                name=group.name, verdict=grade.verdict, score=points, max_score=group.max_score
            )
        )
        return Grade(grade.verdict, points)

    def _unmet_requirement(self, group: Group) -> GroupResult | None:
        for earlier in self.groups:
            if earlier.name in group.requires and earlier.verdict is not Verdict.AC:
                return earlier
        return None

    def _skip(self, group: Group, reason: str) -> None:
        for member in group.members:
            if isinstance(member, Group):
                self._skip(member, reason)
        self.groups.append(
            GroupResult(
                name=group.name, verdict=None, score=0.0, max_score=group.max_score, message=reason
            )
        )

    def _member_grades(
        self, group: Group, points: Callable[[CaseResult], float]
    ) -> Generator[Grade, None, None]:
        with closing(self.results([m for m in group.members if isinstance(m, Case)])) as results:
            for member in group.members:
                if isinstance(member, Group):
                    yield self.grade(member)
                else:
                    result = next(results)
                    yield Grade(result.verdict, points(result))

    def _collect(
        self, group: Group, points: Callable[[CaseResult], float], *, stop_at_rejection: bool
    ) -> list[Grade]:
        with closing(self._member_grades(group, points)) as members:
            grades = list(_until_rejection(members) if stop_at_rejection else members)
        for member in group.members[len(grades) :]:
            if isinstance(member, Group):
                self._skip(member, "not reached")
        return grades

    def _aggregate(self, group: Group) -> Grade:
        # A failed inner group may still hold points, so only a failed test settles a minimum.
        settled_by_rejection = group.aggregation == "pass-fail" or (
            group.aggregation == "min" and all(isinstance(m, Case) for m in group.members)
        )
        grades = self._collect(
            group,
            lambda result: _case_points(group, result),
            stop_at_rejection=settled_by_rejection,
        )
        verdict = next((g.verdict for g in grades if g.verdict is not Verdict.AC), Verdict.AC)
        scores = [grade.score for grade in grades]
        if group.aggregation == "pass-fail":
            # A test that another group scores in part is accepted, yet has not passed here.
            shared = self._partly_scored & self.known.keys() & {case.name for case in group.cases()}
            fractions = (self.known[name].score_fraction for name in shared)
            passed = verdict is Verdict.AC and all(each is None or each >= 1 for each in fractions)
            return Grade(verdict, (group.max_score or 0.0) if passed else 0.0)
        total = math.fsum(scores) if group.aggregation == "sum" else min(scores, default=0.0)
        if _exceeds(total, group.max_score):
            raise JudgeError(
                f"group {group.name} scored {total:g}, above its maximum of {group.max_score:g}"
            )
        return Grade(verdict, total)

    def _grade_legacy(self, group: Group, rules: LegacyGrading) -> Grade:
        grades = self._collect(
            group,
            lambda result: _legacy_case_points(rules, result),
            stop_at_rejection=rules.stop_at_rejection,
        )
        return grade_members(group.name, rules, grades, self._custom_scorer)


def _until_rejection(grades: Iterator[Grade]) -> Iterator[Grade]:
    for grade in grades:
        yield grade
        if grade.verdict is not Verdict.AC:
            return


def _exceeds(points: float, maximum: float | None) -> bool:
    return maximum is not None and points > maximum and not same_score(points, maximum)


def _legacy_case_points(rules: LegacyGrading, result: CaseResult) -> float:
    accepted = result.verdict is Verdict.AC
    if result.score is not None:
        return result.score
    if accepted and result.score_fraction is not None:
        return rules.accept_score * result.score_fraction
    if accepted and rules.score_required:
        raise JudgeError(f"test {result.name}: the checker accepted but wrote no score.txt")
    return rules.accept_score if accepted else rules.reject_score


def _case_points(group: Group, result: CaseResult) -> float:
    if group.max_score == 0:
        return 0.0
    maximum = group.max_score
    if maximum is not None and group.aggregation == "sum":
        maximum /= len(group.members)
    if fault := _scoring_fault(group, result, maximum):
        raise JudgeError(f"test {result.name}: the checker {fault}")
    if result.verdict is not Verdict.AC:
        return 0.0
    if result.score is not None:
        return result.score
    return (maximum or 0.0) * (1.0 if result.score_fraction is None else result.score_fraction)


def _scoring_fault(group: Group, result: CaseResult, maximum: float | None) -> str | None:
    points, fraction = result.score, result.score_fraction
    scored = points is not None or fraction is not None
    if result.verdict is not Verdict.AC:
        return "scored output that it rejected" if scored and group.strict else None
    if group.aggregation == "pass-fail":
        return f"gave a score in pass-fail group {group.name}" if scored and group.strict else None
    if points is not None and fraction is not None:
        return "gave both a score and a score multiplier"
    if maximum is None and points is None:
        return f"gave no score, which the unbounded group {group.name} needs"
    if fraction is not None and not 0 <= fraction <= 1:
        return f"gave the score multiplier {fraction:g}, which is not between 0 and 1"
    if points is not None and not 0 <= points < math.inf:
        return f"gave the score {points:g}, which is negative or not finite"
    if points is not None and _exceeds(points, maximum):
        return f"gave the score {points:g}, above the test's maximum of {maximum:g}"
    return None
