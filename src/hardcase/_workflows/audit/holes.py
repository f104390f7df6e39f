"""Searching for inputs that expose the programs which passed every test."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError, UsageError
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import Verdict
from hardcase._problem.model import Case
from hardcase._text import decode
from hardcase._workflows.audit import extremes
from hardcase._workflows.audit.context import AuditContext, does_worse
from hardcase._workflows.audit.results import Hole
from hardcase._workflows.stress import (
    FailureSearch,
    Finding,
    judge_under_test,
)

if TYPE_CHECKING:
    from hardcase._programs.program import Program

_SEARCH_SHARE = 1 / 60  # of the budget, at most, for one mutant
_KNOWN_WRONG_WEIGHT = 5  # a wrong reference is sure to have a failing input, so it gets more
_CONFIRMING_RUNS = 3


class Survivor(Struct, frozen=True):
    """A program that passed every test, though it is wrong or may be."""

    reference: str
    program: Program
    original: Program | None = None  # None: a wrong reference, not a mutant
    may_overflow: bool = True

    @property
    def weight(self) -> int:
        return _KNOWN_WRONG_WEIGHT if self.original is None else 1


class HoleSearch(Struct, frozen=True):
    hole: str | None = None
    inputs_tried: int = 0
    message: str = ""


def search_for_holes(
    context: AuditContext,
    survivors: Sequence[Survivor],
    known: Sequence[Hole],
    trusted: Program | None,
    seed: int,
) -> tuple[list[HoleSearch], list[Hole]]:
    """Return the outcome for each survivor, and the holes besides those `known`."""
    searches: list[HoleSearch] = []
    finder = None
    try:
        if survivors:
            finder = _HoleFinder(context, known, trusted, seed)
            finder.prepare(climb=any(survivor.may_overflow for survivor in survivors))
            for index, survivor in enumerate(survivors):
                its_share_s = context.left_s() / sum(
                    waiting.weight for waiting in survivors[index:]
                )
                budget_s = min(context.budget_s * _SEARCH_SHARE, its_share_s) * survivor.weight
                searches.append(finder.search(survivor, budget_s))
                context.step()
            searches = list(map(finder.look_again, survivors, searches))
            context.notes += finder.searcher.warnings
    except (UsageError, ProblemError) as error:  # there is no way to make or to answer new inputs
        context.notes.append(f"programs that pass every test were not stress-tested: {error}")
    except JudgeError as error:
        context.errors.append(f"while stress-testing: {error}")
    return searches + [HoleSearch()] * (
        len(survivors) - len(searches)
    ), finder.holes if finder else []


class _HoleFinder:
    def __init__(
        self, context: AuditContext, known: Sequence[Hole], trusted: Program | None, seed: int
    ) -> None:
        self._context, self._seed = context, seed
        self.searcher = FailureSearch(
            context.engine,
            context.problem,
            seed=seed,
            trusted=trusted,
            inference=context.inference_settings,
        )
        if not self.searcher.oracle.can_answer:
            raise UsageError("there is no accepted solution to answer new inputs")
        if not self.searcher.sources.is_endless:
            raise UsageError(
                "no input format could be inferred, and the problem has neither a validator nor a"
                " generator with a seed; declare the format under `input:` in a problem file"
            )
        self._cases = [self._case(hole.id, hole.input.encode()) for hole in known]
        self._extremes: list[extremes.ExtremeInput] = []
        self._references_reported: set[str] = set()
        self._unproven_holes: set[str] = set()
        self.holes: list[Hole] = []

    def prepare(self, *, climb: bool) -> None:
        self._extremes = extremes.corners(self._context, self.searcher, self._seed)
        if climb and (
            largest := extremes.larger_answer(self._context, self.searcher, self._extremes)
        ):
            self._extremes.append(largest)

    def search(self, survivor: Survivor, budget_s: float) -> HoleSearch:
        if hole := self._known_hole(survivor):
            return HoleSearch(hole)
        if budget_s <= 0:
            return HoleSearch()
        # Small inputs first: what they find needs the least shrinking.
        search = self.searcher.search(
            survivor.program, budget_s=budget_s, shrink_s=budget_s, pinned=False
        )
        finding, tried = search.finding, search.tried
        for extreme in self._extremes:
            if finding is None and self._context.left_s() > -budget_s:
                finding, tried = self._fails_on(extreme, survivor, budget_s), tried + 1
        if finding is None:
            return HoleSearch(None, tried)
        case = self._case("hole-" + hashlib.sha256(finding.input).hexdigest()[:6], finding.input)
        # A generator of the problem's own is trusted as its tests are.
        is_proof = finding.validated or not finding.inferred
        self._unproven_holes |= set() if is_proof else {case.name}
        if not self._exposes(case, survivor):
            return HoleSearch(None, tried, "it failed on an input, but not reliably or not alone")
        self._cases.append(case)
        self.holes.append(
            Hole(
                id=case.name,
                input=decode(finding.input),
                expected=finding.expected or "",
                got=finding.got,
                verdict=finding.verdict,
                message=finding.message,
                validated=is_proof,
                assumptions=() if is_proof else finding.assumptions,
            )
        )
        return HoleSearch(case.name, tried)

    def look_again(self, survivor: Survivor, search: HoleSearch) -> HoleSearch:
        """Try a survivor on the holes that were found for later ones."""
        if search.hole or not self.holes:
            return search
        return replace(search, hole=self._known_hole(survivor))

    def _known_hole(self, survivor: Survivor) -> str | None:
        return next((case.name for case in self._cases if self._exposes(case, survivor)), None)

    def _fails_on(
        self, extreme: extremes.ExtremeInput, survivor: Survivor, shrink_s: float
    ) -> Finding | None:
        engine, problem, program = self._context.engine, self._context.problem, survivor.program
        judge = judge_under_test(
            engine, problem, program, applied_limits(problem, program.language)
        )
        attempt = judge.attempt(extreme.case)
        if attempt.verdict is Verdict.JE:
            if not self.searcher.oracle.vouches_for(extreme.candidate):
                return None
            raise JudgeError(attempt.result.message)
        if not self.searcher.oracle.confirms_failure(attempt):
            return None
        return self.searcher.shrink(judge, (extreme.candidate, attempt), shrink_s)[0]

    def _case(self, name: str, content: bytes) -> Case:
        return replace(self.searcher.case(content), name=name)

    def _exposes(self, case: Case, survivor: Survivor) -> bool:
        """Whether a test of this input would reject the survivor every time, for its change."""
        judge = self._context.judge_of(survivor.program)
        first = judge.judge(case)
        if first.verdict is Verdict.AC and first.score_fraction is None:
            return False
        original = (
            self._context.judge_of(survivor.original).judge(case) if survivor.original else None
        )
        if original and original.verdict is not Verdict.AC:
            if case.name not in self._unproven_holes:
                self._report_disagreement(survivor.reference, original.verdict)
            return False
        again = (judge.judge(case) for _ in range(_CONFIRMING_RUNS - 1))
        return all(does_worse(run, original) for run in itertools.chain([first], again))

    def _report_disagreement(self, reference: str, verdict: Verdict) -> None:
        if reference not in self._references_reported:
            self._references_reported.add(reference)
            self._context.faults.append(
                f"{reference} passes the tests, but gets {verdict} on another valid input;"
                " `judge stress` on it will show why"
            )
