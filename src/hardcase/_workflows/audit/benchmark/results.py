"""What the audit of a benchmark reports. The field names are also the keys of the JSON output."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from hardcase._problem.new_tests import NewTest


class AddedTest(Struct, frozen=True, kw_only=True):
    test: NewTest
    exposes: tuple[str, ...] = ()  # the solutions that pass the task's own tests, and fail this
    mutants: int = 0  # how many such mutants it catches


class Split(Struct, frozen=True, kw_only=True):
    """A valid input on which the solutions do not agree, for a person to settle."""

    input: str
    answers: dict[str, tuple[str, ...]]  # each answer or failure, with the solutions that give it


class TaskReport(Struct, frozen=True, kw_only=True):
    task: str
    # "unchanged": nothing was found to add. "skipped": `note` says why it could not be audited.
    status: Literal["stronger", "split", "unchanged", "skipped", "error"]
    solutions: int = 0  # the different programs that pass its tests
    inputs_tried: int = 0
    mutants: int = 0  # that pass its tests
    added: tuple[AddedTest, ...] = ()
    splits: tuple[Split, ...] = ()
    note: str = ""

    @property
    def exposed(self) -> list[str]:
        return sorted({name for each in self.added for name in each.exposes})
