"""Searching for inputs that expose the programs which passed every test."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError, UsageError
from hardcase._judging.case import applied_limits
from hardcase._judging.results import Verdict
from hardcase._problem.model import Case
from hardcase._text import decode
from hardcase._workflows.audit import extremes
from hardcase._workflows.audit.bench import Bench, does_worse
from hardcase._workflows.audit.results import Hole
from hardcase._workflows.stress.hunt import Finding, Hunter
from hardcase._workflows.stress.suspect import Suspect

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


class Search(Struct, frozen=True):
    hole: str | None = None
    inputs_tried: int = 0
    message: str = ""


def search_for_holes(
    bench: Bench,
    survivors: Sequence[Survivor],
    known: Sequence[Hole],
    trusted: Program | None,
    seed: int,
) -> tuple[list[Search], list[Hole]]:
    """Return the outcome for each survivor, and the holes besides those `known`."""
    searches: list[Search] = []
    finder = None
    try:
        if survivors:
            finder = _Finder(bench, known, trusted, seed)
            finder.prepare(climb=any(survivor.may_overflow for survivor in survivors))
            for index, survivor in enumerate(survivors):
                fair_s = bench.left_s() / sum(waiting.weight for waiting in survivors[index:])
                budget_s = min(bench.budget_s * _SEARCH_SHARE, fair_s) * survivor.weight
                searches.append(finder.search(survivor, budget_s))
                bench.step()
            searches = list(map(finder.look_again, survivors, searches))
            bench.notes += finder.hunter.warnings
    except (UsageError, ProblemError) as error:  # there is no way to make or to answer new inputs
        bench.notes.append(f"programs that pass every test were not stress-tested: {error}")
    except JudgeError as error:
        bench.errors.append(f"while stress-testing: {error}")
    return searches + [Search()] * (len(survivors) - len(searches)), finder.holes if finder else []


class _Finder:
    def __init__(
        self, bench: Bench, known: Sequence[Hole], trusted: Program | None, seed: int
    ) -> None:
        self._bench, self._seed = bench, seed
        self.hunter = Hunter(bench.engine, bench.problem, seed=seed, trusted=trusted)
        if not self.hunter.offers.endless:
            raise UsageError("the problem has neither an input format nor a generator with a seed")
        if not self.hunter.referee.can_answer:
            raise UsageError("there is no accepted solution to answer new inputs")
        self._cases = [self._case(hole.id, hole.input.encode()) for hole in known]
        self._probes: list[extremes.Probe] = []
        self._disagreeing: set[str] = set()
        self.holes: list[Hole] = []

    def prepare(self, *, climb: bool) -> None:
        self._probes = extremes.corners(self._bench, self.hunter, self._seed)
        if climb and (summit := extremes.larger_answer(self._bench, self.hunter, self._probes)):
            self._probes.append(summit)

    def search(self, survivor: Survivor, budget_s: float) -> Search:
        if hole := self._known_hole(survivor):
            return Search(hole)
        if budget_s <= 0:
            return Search()
        # Small inputs first: what they find needs the least shrinking.
        hunt = self.hunter.hunt(
            survivor.program, budget_s=budget_s, shrink_s=budget_s, pinned=False
        )
        finding, tried = hunt.finding, hunt.tried
        for probe in self._probes:
            if finding is None and self._bench.left_s() > -budget_s:
                finding, tried = self._fails_on(probe, survivor, budget_s), tried + 1
        if finding is None:
            return Search(None, tried)
        case = self._case("hole-" + hashlib.sha256(finding.input).hexdigest()[:6], finding.input)
        if not self._exposes(case, survivor):
            return Search(None, tried, "it failed on an input, but not reliably or not alone")
        self._cases.append(case)
        self.holes.append(
            Hole(
                id=case.name,
                input=decode(finding.input),
                expected=finding.expected or "",
                got=finding.got,
                verdict=finding.verdict,
                message=finding.message,
            )
        )
        return Search(case.name, tried)

    def look_again(self, survivor: Survivor, search: Search) -> Search:
        """What was found for a later survivor may expose an earlier one."""
        if search.hole or not self.holes:
            return search
        return replace(search, hole=self._known_hole(survivor))

    def _known_hole(self, survivor: Survivor) -> str | None:
        return next((case.name for case in self._cases if self._exposes(case, survivor)), None)

    def _fails_on(
        self, probe: extremes.Probe, survivor: Survivor, shrink_s: float
    ) -> Finding | None:
        engine, problem, program = self._bench.engine, self._bench.problem, survivor.program
        suspect = Suspect(engine, problem, program, applied_limits(problem, program.language))
        outcome = suspect.outcome(probe.case)
        if outcome.verdict is Verdict.JE:
            raise JudgeError(outcome.message)
        if not self.hunter.referee.blames(outcome):
            return None
        return self.hunter.reduced(suspect, (probe.offer, outcome), shrink_s)[0]

    def _case(self, name: str, content: bytes) -> Case:
        return replace(self.hunter.case(content), name=name)

    def _exposes(self, case: Case, survivor: Survivor) -> bool:
        """Whether a test of this input would reject the survivor every time, for its change."""
        judge = self._bench.judge_of(survivor.program)
        first = judge.judge(case)
        if first.verdict is Verdict.AC and first.score_fraction is None:
            return False
        original = (
            self._bench.judge_of(survivor.original).judge(case) if survivor.original else None
        )
        if original and original.verdict is not Verdict.AC:
            self._report_disagreement(survivor.reference, original.verdict)
            return False
        again = (judge.judge(case) for _ in range(_CONFIRMING_RUNS - 1))
        return all(does_worse(run, original) for run in itertools.chain([first], again))

    def _report_disagreement(self, reference: str, verdict: Verdict) -> None:
        if reference not in self._disagreeing:
            self._disagreeing.add(reference)
            self._bench.faults.append(
                f"{reference} passes the tests, but gets {verdict} on another valid input;"
                " `judge stress` on it will show why"
            )
