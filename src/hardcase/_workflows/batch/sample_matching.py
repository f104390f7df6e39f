"""Telling which problem a file answers, where its name does not, by running it on the samples."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import asdict, replace

from hardcase._cache import content_key
from hardcase._intake.hand_in import HandIn, Skipped
from hardcase._jobs.job import Executor, Job, JobResult
from hardcase._judging.results import Verdict
from hardcase._text import counted, storable
from hardcase._workflows.batch.assignments import Assignment
from hardcase._workflows.batch.rows import BatchSubmission, StoredGrade
from hardcase._workflows.batch.store import BatchStore

MOST_PROBLEMS = 40
_CLASSMATES_NEEDED = 3
_UNKNOWN = "cannot tell the problem: its name holds no problem's id, or more than one, and "


class _Match(Struct, frozen=True):
    """What the samples say of one program."""

    problem: str | None
    reason: str
    share: float = 0.0  # of that problem's samples that it passes
    is_our_fault: bool = False


class SampleMatcher:
    """Holds back the hand-ins that name no problem, and then finds each one's."""

    def __init__(self, store: BatchStore, executor: Executor) -> None:
        self._store = store
        self._executor = executor
        self._answered: set[tuple[str, str | None]] = set()  # by a file named after the problem
        self.waiting: list[HandIn] = []

    def holds_back(self, hand_in: HandIn) -> bool:
        if not hand_in.folder_id:  # a record, which says its problem if it has one
            return False
        if hand_in.problem or hand_in.fault or not any(map(bytes.strip, hand_in.files.values())):
            self._answered.add((hand_in.folder_id, hand_in.problem))
            return False
        self.waiting.append(hand_in)
        return True

    def matched(
        self, candidates: Sequence[Assignment], advance: Callable[[int], object]
    ) -> Iterator[HandIn | Skipped]:
        candidates = [each for each in candidates if _samples(each)]
        matches = self._with_classmates_names(self._try_samples(candidates, advance))
        rivals: dict[tuple[str, str], list[tuple[HandIn, _Match]]] = {}
        for hand_in, match in zip(self.waiting, matches, strict=True):
            if match.problem is None:
                yield replace(hand_in, fault=match.reason, fault_is_ours=match.is_our_fault)
            else:
                rivals.setdefault((hand_in.folder_id, match.problem), []).append((hand_in, match))
        for (folder_id, problem), same in rivals.items():
            best = max(match.share for _, match in same)
            leaders = [(each, match) for each, match in same if match.share == best]
            chosen, match = leaders[0]
            placed = replace(chosen, id=f"{folder_id}/{problem}", problem=problem)
            if (folder_id, problem) in self._answered:
                why = f"it seems to answer {problem}, but another file is named after that"
                yield from (Skipped(each.origin, why) for each, _ in same)
            elif len({frozenset(each.files.values()) for each, _ in leaders}) > 1:
                names = ", ".join(_file_name(each) for each, _ in leaders)
                fault = f"{names} do equally well on the samples of {problem}; name one after it"
                yield replace(placed, fault=fault)
            else:
                yield replace(placed, notes=(*chosen.notes, match.reason))
                why = f"{_file_name(chosen)} was graded for {problem} instead"
                yield from (Skipped(each.origin, why) for each, _ in same if each is not chosen)

    def _try_samples(
        self, candidates: Sequence[Assignment], advance: Callable[[int], object]
    ) -> list[_Match]:
        trials = [[_trial(each, problem) for problem in candidates] for each in self.waiting]
        grades: dict[str, StoredGrade] = {}
        new: dict[str, Job] = {}
        for job in (job for jobs in zip(*trials, strict=True) for job in jobs):
            earlier = self._store.grade(job.key)
            if earlier and earlier.environment in self._executor.environments(job.languages):
                grades[job.key] = earlier
            else:
                new[job.key] = job

        def on_grade(job: Job, done: JobResult) -> None:
            grades[job.key] = grade = StoredGrade(**asdict(done))
            self._store.save(job.key, grade)
            advance(1)

        if new:
            self._executor.grade_all(iter(new.values()), on_grade)
        return [
            _best_match(each, [(job, grades[job.key]) for job in jobs])
            for each, jobs in zip(self.waiting, trials, strict=True)
        ]

    def _with_classmates_names(self, matches: list[_Match]) -> list[_Match]:
        """A q2.py that is too wrong to pass a sample answers what everyone else's q2 does."""
        votes: dict[str, Counter[str]] = {}
        for hand_in, match in zip(self.waiting, matches, strict=True):
            if match.problem and match.share == 1:
                votes.setdefault(_stem(hand_in), Counter())[match.problem] += 1
        result = []
        for hand_in, match in zip(self.waiting, matches, strict=True):
            agreed = votes.get(_stem(hand_in), Counter())
            is_clear = len(agreed) == 1 and agreed.total() >= _CLASSMATES_NEEDED
            if is_clear and match.share < 1 and not match.is_our_fault:
                (problem,) = agreed
                reason = (
                    f"matched by its name: {agreed.total()} other files named like"
                    f" {_file_name(hand_in)} pass the samples of {problem}"
                )
                match = match if match.problem == problem else _Match(problem, reason)
            result.append(match)
        return result


def _samples(assignment: Assignment) -> tuple[str, ...]:
    return tuple(case.name for case in assignment.problem.judging.cases if case.public)


def _trial(hand_in: HandIn, assignment: Assignment) -> Job:
    language, samples = hand_in.language or "", _samples(assignment)
    submission = BatchSubmission(
        id="", problem="", language=language, files=hand_in.files, entry=hand_in.entry
    )
    source = assignment.source_of(submission)
    tests = (assignment.case_keys[name] for name in samples)
    return Job(
        key=content_key("samples", assignment.program_key(source), *tests),
        problem=assignment.problem,
        source=source,
        options=replace(assignment.options, cases=samples, run_all=True, evidence="none"),
    )


def _best_match(hand_in: HandIn, trials: Sequence[tuple[Job, StoredGrade]]) -> _Match:
    passed = {}
    for job, grade in trials:
        if grade.result.verdict is Verdict.JE:
            return _Match(None, grade.result.message, is_our_fault=True)
        if count := sum(case.verdict is Verdict.AC for case in grade.result.cases):
            passed[storable(job.problem.id)] = (count, len(job.options.cases))
    fitting = [name for name, (count, of) in passed.items() if count == of] or list(passed)
    if not fitting:
        builds = not trials or any(grade.result.verdict is not Verdict.CE for _, grade in trials)
        why = "it passes no problem's sample" if builds else "it does not compile"
        return _Match(None, _UNKNOWN + (why if trials else "there are no samples to try"))
    if len(fitting) > 1:
        return _Match(None, f"{_UNKNOWN}it passes samples of {' and '.join(fitting)}")
    count, of = passed[fitting[0]]
    reason = (
        f"matched by the samples: {_file_name(hand_in)} passes {count} of"
        f" {counted(of, 'sample')} of {fitting[0]}"
    )
    return _Match(fitting[0], reason, count / of)


def _file_name(hand_in: HandIn) -> str:
    return hand_in.entry or next(iter(hand_in.files))


def _stem(hand_in: HandIn) -> str:
    return PurePosixPath(_file_name(hand_in)).stem.casefold()
