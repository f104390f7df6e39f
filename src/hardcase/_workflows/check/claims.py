"""Holding a reference's results to its claims."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from hardcase._judging.results import CaseResult, GroupResult, Verdict
from hardcase._problem.claims import ACCEPTED, ANY, REJECTED, verdicts
from hardcase._problem.model import Claim, Group, same_score


class ReferenceOutcome(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    score: float | None = None
    groups: tuple[GroupResult, ...] = ()
    cases: tuple[CaseResult, ...] = ()  # those that ran, in test order
    message: str = ""  # for CE and JE


def expectation(claims: Sequence[Claim]) -> str:
    """Say in a few words what a reference claims."""
    whole = [claim for claim in claims if not claim.scope]
    for claim in whole:
        if claim.full_score is False:
            return "part of the score"
        if claim.overall:
            return _names(claim.overall)
        if claim.required != ANY:
            return "a rejection" if claim.required == REJECTED else _names(claim.required)
        if claim.permitted != ANY:
            return _names(claim.permitted)
    return f"as in {claims[0].stated_in}"


def examine(
    claim: Claim, outcome: ReferenceOutcome, scoring: Group | None
) -> tuple[list[str], list[str]]:
    """Return how a claim is broken, and what is worth noting although it holds."""
    results = [result for result in outcome.cases if claim.covers(result.name)]
    faults = list(_score_faults(claim, outcome, scoring))
    if claim.message and not any(claim.message in result.message for result in results):
        faults.append(f"the checker never says {claim.message!r}{_within(claim)}")
    unpermitted = list(_unpermitted(claim, results))
    if outcome.verdict in claim.overall:
        accepted = outcome.verdict is Verdict.AC
        excuse = "but AC overall" if accepted else "after the test that settles the verdict"
        return faults, [f"{fault}, {excuse}" for fault in unpermitted]
    if not claim.required:
        return [f"expected {_names(claim.overall)}, got {_summary(outcome)}", *faults], []
    if not unpermitted and not any(result.verdict in claim.required for result in results):
        got = _names(result.verdict for result in results)
        unpermitted = [f"expected {_names(claim.required)}{_within(claim)}, got only {got}"]
    return unpermitted + faults, []


def range_faults(outcome: ReferenceOutcome, scoring: Group | None) -> Iterator[str]:
    """A legacy group states the range of its scores."""
    if scoring is None or outcome.score is None:
        return
    scores = {each.name: each.score for each in outcome.groups if each.verdict is Verdict.AC}
    if outcome.verdict is Verdict.AC:
        scores[scoring.name] = outcome.score
    for group in scoring.groups():
        if group.legacy and group.name in scores:
            low, high = group.legacy.lowest_score, group.legacy.highest_score
            if not _between(scores[group.name], low, high):
                yield (
                    f"scores {scores[group.name]:g} in {group.name or 'all'},"
                    f" outside the range of {low:g} to {high:g}"
                )


def best_score(scoring: Group) -> float | None:
    minimized = scoring.legacy and scoring.legacy.minimize
    return scoring.legacy.lowest_score if scoring.legacy and minimized else scoring.max_score


def _unpermitted(claim: Claim, results: list[CaseResult]) -> Iterator[str]:
    failing = [result for result in results if result.verdict not in claim.permitted]
    if failing and claim.permitted:
        first = failing[0]
        more = f" and {len(failing) - 1} more" if len(failing) > 1 else ""
        cause = first.message.strip().partition("\n")[0]
        rule = (
            "" if claim.permitted == ACCEPTED else f", where only {_names(claim.permitted)} may be"
        )
        yield f"{first.verdict} on {first.name}{more}{rule}" + (f" ({cause})" if cause else "")


def _score_faults(claim: Claim, outcome: ReferenceOutcome, scoring: Group | None) -> Iterator[str]:
    if scoring is None or outcome.score is None:
        if claim.score or claim.full_score is False:
            yield "it claims a score, but the problem gives none"
        return
    best = best_score(scoring)
    is_best = best is not None and same_score(outcome.score, best)
    if claim.full_score is False and is_best:
        yield f"expected part of the score, got all {outcome.score:g}"
    elif claim.full_score is False and not claim.overall and outcome.score == 0:
        yield "expected part of the score, got 0"
    elif claim.full_score and best is not None and not is_best and outcome.verdict is Verdict.AC:
        yield f"expected the full score of {best:g}, got {outcome.score:g}"
    if claim.score:
        low, high = claim.score
        scores = {"": outcome.score} | {group.name: group.score for group in outcome.groups}
        if claim.scope not in scores:
            yield f"it claims a score for {claim.scope}, which is not a group"
        elif not _between(scores[claim.scope], low, high):
            wanted = f"{low:g}" if low == high else f"{low:g} to {high:g}"
            yield f"expected a score of {wanted}{_within(claim)}, got {scores[claim.scope]:g}"


def _between(score: float, low: float, high: float) -> bool:
    return low <= score <= high or same_score(score, low) or same_score(score, high)


def _within(claim: Claim) -> str:
    return f" on {claim.scope}" if claim.scope else ""


def _summary(outcome: ReferenceOutcome) -> str:
    first = next((case for case in outcome.cases if case.verdict is outcome.verdict), None)
    failed = first and outcome.verdict is not Verdict.AC
    return f"{outcome.verdict} on {first.name}" if first and failed else outcome.verdict


def _names(found: Iterable[str]) -> str:
    """Name a set of verdicts, leaving out those that a wider one stands for."""
    present = set(found)
    implied = {
        narrow
        for name in present
        if verdicts([name]) <= present
        for narrow in verdicts([name]) - {name}
    }
    return " or ".join(verdict for verdict in Verdict if verdict in present - implied) or "nothing"


class ClaimProgress:
    """Follows results to tell whether more of them could matter to a claim."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self._verdicts: set[str] = set()
        self._too_slow = False
        self._message_seen = not claim.message

    def see(self, result: CaseResult, *, too_slow: bool) -> None:
        if self.claim.covers(result.name):
            self._verdicts.add(result.verdict)
            self._too_slow |= too_slow
            self._message_seen |= self.claim.message in result.message

    def is_open(self) -> bool:
        claim = self.claim
        if not claim.required:
            return False  # it is about the overall verdict alone
        timed_out = Verdict.TLE in self._verdicts
        if timed_out and Verdict.TLE not in claim.permitted:
            return False
        if not self._verdicts & claim.required or not self._message_seen:
            return True
        if claim.time_bound == "upper" and not self._too_slow:
            return True
        return claim.permitted != ANY and (claim.exhaustive or not timed_out)
