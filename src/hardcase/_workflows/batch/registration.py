"""Entering hand-ins into the store as rows, and queueing those that can be graded."""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from hardcase._contest.fates import RowName
from hardcase._errors import HardcaseError, UsageError
from hardcase._formats.sources import ProblemSource
from hardcase._intake.hand_in import HandIn
from hardcase._problem.source import source_from_text
from hardcase._workflows.batch.assignments import Assignment, Assignments
from hardcase._workflows.batch.grade_queue import GradeQueue
from hardcase._workflows.batch.rows import BatchSubmission
from hardcase._workflows.batch.store import BatchStore

_SAME_FIELDS = [
    name for name in BatchSubmission.__struct_fields__ if name in HandIn.__struct_fields__
]


class Registration:
    """Adds each hand-in to the store, and counts them."""

    def __init__(
        self,
        store: BatchStore,
        queue: GradeQueue,
        assignments: Assignments,
        default: Assignment | None,
        carried: ProblemSource,
    ) -> None:
        self._store, self._queue, self._assignments = store, queue, assignments
        self._default = default
        self._carried = carried  # the problems whose tests came in the records
        self._repeats: Counter[RowName] = Counter()
        self.has_models = False
        self.submissions = self.unreadable = 0

    def add(self, hand_in: HandIn) -> RowName:
        submission = self._submission(hand_in, self._assignment(hand_in))
        self.submissions += 1
        self.has_models |= bool(hand_in.model)
        self.unreadable += bool(submission.fault) and not submission.fault_is_ours
        key = None if submission.fault else self._queue.add(submission)[0]
        self._store.add_submission(submission, key)
        return submission.id, submission.problem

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
            fault = fault or assignment.refusal_of(hand_in.files) or _unfit_source(hand_in)
        elif (
            not fault
        ):  # a name that is no problem's is the submitter's fault; a broken problem ours
            fault, is_ours = str(assignment), type(assignment) is not UsageError
        name = self._free_id(hand_in.id, problem)
        repeat = () if name == hand_in.id else (f"an earlier submission is also {hand_in.id}",)
        return replace(
            BatchSubmission(**{field: getattr(hand_in, field) for field in _SAME_FIELDS}),
            id=name,
            problem=problem,
            language=hand_in.language or "",
            # The student is shown a program that fits no problem, but not one that is unfit.
            files={} if fault and not hand_in.fault else hand_in.files,
            notes=hand_in.notes + repeat,
            fault=fault,
            fault_is_ours=is_ours,
        )

    def _free_id(self, wanted: str, problem: str) -> str:
        name = wanted
        while self._store.has_submission(name, problem):
            self._repeats[wanted, problem] += 1
            name = f"{wanted}#{self._repeats[wanted, problem] + 1}"
        return name


def _unfit_source(hand_in: HandIn) -> str:
    name = hand_in.entry or next(iter(hand_in.files))
    try:
        source_from_text(hand_in.files[name], language="", name=name, limit_kib=1 << 20)
    except UsageError as error:
        return str(error)
    return ""
