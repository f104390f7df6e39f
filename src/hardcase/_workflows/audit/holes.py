"""Searching for inputs that expose the programs which passed every test."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, ProblemError, UsageError
from hardcase._judging.results import Verdict
from hardcase._problem.model import Case
from hardcase._text import decode
from hardcase._workflows.audit.bench import Bench
from hardcase._workflows.audit.results import Hole
from hardcase._workflows.stress.hunt import Finding, Hunter

if TYPE_CHECKING:
    from hardcase._programs.program import Program

_LONGEST_SEARCH = 1 / 60  # of the budget, for one program
_CONFIRMING_RUNS = 3


class Suspect(Struct, frozen=True):
    """A program that passed every test, though it is wrong or may be."""

    reference: str
    program: Program
    original: Program | None = None  # of a mutant


class Search(Struct, frozen=True):
    hole: str | None = None
    inputs_tried: int = 0
    message: str = ""


def search_for_holes(
    bench: Bench, suspects: Sequence[Suspect], trusted: Program | None, seed: int
) -> tuple[list[Search], list[Hole]]:
    """Return the outcome for each suspect, and the inputs found. One input may expose many."""
    if not suspects:
        return [], []
    searches = []
    finder = _Finder(bench)
    try:
        finder.start(trusted, seed)
        for waiting, suspect in zip(range(len(suspects), 0, -1), suspects, strict=True):
            budget_s = min(bench.budget_s * _LONGEST_SEARCH, bench.left_s() / waiting)
            searches.append(finder.search(suspect, budget_s))
            bench.step()
    except (UsageError, ProblemError) as error:  # there is no way to make or to answer new inputs
        bench.notes.append(f"programs that pass every test were not stress-tested: {error}")
    except JudgeError as error:
        bench.errors.append(f"while stress-testing: {error}")
    searches += [Search()] * (len(suspects) - len(searches))
    # What was found for a later suspect may expose an earlier one.
    return [
        search if search.hole else replace(search, hole=finder.known_hole(suspect))
        for suspect, search in zip(suspects, searches, strict=True)
    ], finder.holes


class _Finder:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._cases: list[Case] = []
        self._disagreeing: set[str] = set()
        self.holes: list[Hole] = []

    def start(self, trusted: Program | None, seed: int) -> None:
        self._hunter = Hunter(self._bench.engine, self._bench.problem, seed=seed, trusted=trusted)

    def known_hole(self, suspect: Suspect) -> str | None:
        return next((case.name for case in self._cases if self._exposes(case, suspect)), None)

    def search(self, suspect: Suspect, budget_s: float) -> Search:
        if hole := self.known_hole(suspect):
            return Search(hole)
        if budget_s <= 0:
            return Search()
        hunt = self._hunter.hunt(
            suspect.program, budget_s=budget_s, shrink_s=budget_s, pinned=False
        )
        if hunt.finding is None:
            return Search(None, hunt.tried)
        case = self._case(hunt.finding)
        if not self._exposes(case, suspect):
            return Search(None, hunt.tried, "it failed on an input, but not reliably or not alone")
        self._cases.append(case)
        self.holes.append(
            Hole(
                id=case.name,
                input=decode(hunt.finding.input),
                expected=hunt.finding.expected or "",
                got=hunt.finding.got,
                verdict=hunt.finding.verdict,
                message=hunt.finding.message,
            )
        )
        return Search(case.name, hunt.tried)

    def _case(self, finding: Finding) -> Case:
        name = "hole-" + hashlib.sha256(finding.input).hexdigest()[:6]
        return replace(self._hunter.case(finding.input), name=name)

    def _exposes(self, case: Case, suspect: Suspect) -> bool:
        """Whether a test made of this input would reject the suspect every time, for its change."""
        judge = self._bench.judge_of(suspect.program)
        runs = (judge.judge(case) for _ in range(_CONFIRMING_RUNS))
        if any(run.verdict in (Verdict.AC, Verdict.JE) for run in runs):
            return False
        if suspect.original is None:
            return True
        run = self._bench.judge_of(suspect.original).judge(case)
        if run.verdict is not Verdict.AC and suspect.reference not in self._disagreeing:
            self._disagreeing.add(suspect.reference)
            self._bench.faults.append(
                f"{suspect.reference} passes the tests, but gets {run.verdict} on another valid"
                " input; `judge stress` on it will show why"
            )
        return run.verdict is Verdict.AC
