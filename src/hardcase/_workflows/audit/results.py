"""What `audit` reports. The field names are also the keys of the JSON output."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from hardcase._judging.results import Verdict

# caught: a test rejects it. hole: no test does, but a valid input was found that would.
# not-told-apart: it survived. No such input was found, and the change may be harmless.
# not-built: it does not compile. error: the problem's own programs broke on it.
Outcome = Literal["caught", "hole", "not-told-apart", "not-built", "error"]


class Hole(Struct, frozen=True, kw_only=True):
    """An input that the tests lack. The report's other parts name it by its id."""

    id: str
    input: str
    expected: str = ""  # abridged, as is the next; both are empty for an input at a bound
    got: str = ""
    verdict: Verdict | None = None  # of the first program that it exposed
    message: str = ""
    saved_as: str | None = None  # the test that --fix made of it
    validated: bool = True  # False: nothing vouches for the input, so the hole is not proven
    assumptions: tuple[str, ...] = ()  # what its validity then rests on


class UnreachedBound(Struct, frozen=True, kw_only=True):
    name: str
    side: Literal["min", "max"]
    bound: str
    nearest: str  # the closest that a test comes
    hole: str | None = None  # None: no valid input at this bound was found either
    group: str | None = None  # if it is a bound within a group that narrows the format


class Catch(Struct, frozen=True):
    case: str
    verdict: Verdict


class WrongReference(Struct, frozen=True, kw_only=True):
    name: str
    outcome: Outcome | Literal["not-tried"]
    caught_by: tuple[Catch, ...] = ()  # in test order
    cases_run: int = 0  # fewer than all when time ran short
    hole: str | None = None
    inputs_tried: int = 0
    message: str = ""


class MutantResult(Struct, frozen=True, kw_only=True):
    kind: str
    file: str
    line: int
    before: str
    after: str
    outcome: Outcome
    caught_by: Catch | None = None  # the smallest test that rejects it
    hole: str | None = None
    inputs_tried: int = 0  # in the search for a hole
    message: str = ""


class Mutation(Struct, frozen=True, kw_only=True):
    """What became of one accepted reference's mutants."""

    reference: str
    mutants: tuple[MutantResult, ...] = ()  # in the order of the text
    not_tried: int = 0  # time ran out first


class Score(Struct, frozen=True, kw_only=True):
    """Over the mutants of all references."""

    caught: int
    holes: int
    not_told_apart: int
    not_built: int
    not_tried: int
    fraction: float | None  # caught, of the first three; None if there are none


class AuditReport(Struct, frozen=True, kw_only=True):
    problem: str
    status: Literal["ok", "failed", "error"]
    isolation: str
    seed: int
    cases: tuple[str, ...]  # the names of the tests, before any were added
    bounds_checked: int | None  # ends of bounds; None: no format or validator gives any
    unreached_bounds: tuple[UnreachedBound, ...]
    duplicates: tuple[tuple[str, ...], ...]
    wrong_references: tuple[WrongReference, ...]
    mutations: tuple[Mutation, ...]
    score: Score
    holes: tuple[Hole, ...]
    can_fix: bool  # whether the problem is of a kind that --fix can add tests to
    faults: tuple[str, ...]  # what `check` would object to, met on the way
    errors: tuple[str, ...]  # the problem's own programs broke
    notes: tuple[str, ...]  # what could not be measured, and why
