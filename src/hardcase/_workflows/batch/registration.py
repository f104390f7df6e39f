"""Entering hand-ins into the store, and queueing those that have no grade that still holds."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from hardcase._errors import HardcaseError, UsageError
from hardcase._formats.sources import ProblemSource
from hardcase._intake.hand_in import HandIn
from hardcase._jobs.job import Executor
from hardcase._problem.source import source_from_text
from hardcase._workflows.batch.assignments import Assignment, Assignments
from hardcase._workflows.batch.rows import BatchSubmission
from hardcase._workflows.batch.store import BatchStore


class Registration:
    """Adds each hand-in to the store, and counts what became of them."""

    def __init__(
        self,
        store: BatchStore,
        executor: Executor,
        assignments: Assignments,
        default: Assignment | None,
        carried: ProblemSource,
        on_fault: Callable[[str, int], None],
    ) -> None:
        self._on_fault = on_fault
        self._store = store
        self._executor = executor
        self._assignments = assignments
        self._default = default
        self._carried = carried  # the problems whose tests came in the records
        self.has_models = False
        self._repeats: dict[tuple[str, str], int] = {}
        self.submissions = self.queued = self.reused = self.unreadable = 0

    def add(self, hand_in: HandIn) -> None:
        assignment = self._assignment(hand_in)
        submission = self._submission(hand_in, assignment)
        self.submissions += 1
        self.has_models |= bool(hand_in.model)
        if submission.fault:
            if submission.fault_is_ours:
                self._on_fault(submission.fault, 1)
            else:
                self.unreadable += 1
            self._store.add_submission(replace(submission, files={}), None, queued=False)
            return
        assert isinstance(assignment, Assignment)
        key = assignment.program_key(assignment.source_of(submission))
        suite, environment = self._store.graded_under(key) or ("", "")
        holds = suite == assignment.suite_key and environment in self._executor.environments(
            assignment.languages_needed(submission.language)
        )
        self.reused += holds
        self.queued += not holds
        self._store.add_submission(submission, key, queued=not holds)

    def _assignment(self, hand_in: HandIn) -> Assignment | HardcaseError:
        if hand_in.problem:
            source = self._carried if hand_in.has_own_tests else None
            return self._assignments.find(hand_in.problem, source)
        return self._default or UsageError(
            "cannot tell the problem: its name holds no problem's id, or more than one"
        )

    def _submission(
        self, hand_in: HandIn, assignment: Assignment | HardcaseError
    ) -> BatchSubmission:
        problem, fault, is_ours = hand_in.problem or "", hand_in.fault, hand_in.fault_is_ours
        if isinstance(assignment, Assignment):
            problem = assignment.name
            fault = fault or _unfit_source(hand_in, assignment.source_limit_kib)
        elif not fault:
            fault, is_ours = str(assignment), not _is_about_the_name(assignment)
        name = self._free_id(hand_in.id, problem)
        repeat = () if name == hand_in.id else (f"an earlier submission is also {hand_in.id}",)
        return BatchSubmission(
            id=name,
            problem=problem,
            student=hand_in.student,
            origin=hand_in.origin,
            language=hand_in.language or "",
            files=hand_in.files,
            entry=hand_in.entry,
            notes=hand_in.notes + repeat,
            fault=fault,
            fault_is_ours=is_ours,
            whole_program=hand_in.whole_program,
            model=hand_in.model,
            other_keys=hand_in.other_keys,
            submitter=hand_in.submitter,
            submitter_number=hand_in.submitter_number,
            handed_in_at=hand_in.handed_in_at,
            late=hand_in.late,
        )

    def _free_id(self, wanted: str, problem: str) -> str:
        name = wanted
        while self._store.has_submission(name, problem):
            self._repeats[wanted, problem] = number = self._repeats.get((wanted, problem), 1) + 1
            name = f"{wanted}#{number}"
        return name


def _is_about_the_name(error: HardcaseError) -> bool:
    """Whether no such problem exists, as opposed to one that exists and is broken."""
    return type(error) is UsageError


def _unfit_source(hand_in: HandIn, limit_kib: int) -> str:
    if sum(map(len, hand_in.files.values())) > limit_kib << 10:
        return f"the source is larger than the {limit_kib:,} KiB that the problem allows"
    name = hand_in.entry or next(iter(hand_in.files))
    try:
        source_from_text(hand_in.files[name], language="", name=name, limit_kib=limit_kib)
    except UsageError as error:
        return str(error)
    return ""
