"""Entering a class's listed files: try them, make rows of the attempts, and store every fate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from hardcase._contest.course_file import Course, FileAssignment
from hardcase._contest.fates import Fate, HandedInFile, RowName
from hardcase._contest.roster_file import Roster
from hardcase._contest.students import StudentIndex, Submitter, students_of
from hardcase._errors import UsageError
from hardcase._intake.hand_in import HandIn, Skipped
from hardcase._intake.listing import ListedProgram, StudentListing
from hardcase._intake.problem_names import ProblemNames
from hardcase._text import counted, did_you_mean
from hardcase._workflows.batch.grade_queue import GradeQueue
from hardcase._workflows.batch.placement import attempts_among, best_trials, fates_of, file_stem
from hardcase._workflows.batch.registration import Registration
from hardcase._workflows.batch.request import Progress
from hardcase._workflows.batch.rows import submitter_of
from hardcase._workflows.batch.store import BatchStore
from hardcase._workflows.batch.trials import Fit, Trial, Trials

_CLASSMATES_NEEDED = 3
_NAMES_SHOWN = 5


def assigned_problems(
    store: BatchStore, course: Course, roster: Roster | None, problems: Sequence[str]
) -> dict[str, list[str]]:
    """By a file's origin, the problems that the course file gives it. None at all leave it out."""
    if not course.files:
        return {}
    listings: dict[Submitter, list[StudentListing]] = {}
    for _, listing in store.listings():
        listings.setdefault(submitter_of(listing.hand_in), []).append(replace(listing, programs=()))
    index = StudentIndex(students_of(list(listings), roster, course.students))
    assigned: dict[str, list[str]] = {}
    for entry in course.files:
        if entry.problem is not None and entry.problem not in problems:
            hint = did_you_mean(entry.problem, list(problems))
            raise UsageError(f"{entry.place}: the course has no problem {entry.problem!r}{hint}")
        student = index.only(entry.student, entry.place)
        for origin in _origins(
            entry, [each for who in student.submitters for each in listings[who]]
        ):
            assigned.setdefault(origin, []).extend(filter(None, [entry.problem]))
    return assigned


def _origins(entry: FileAssignment, listings: Sequence[StudentListing]) -> Iterator[str]:
    files = [file for listing in listings for file in listing.files]
    found = [file for file in files if file.path == entry.file]
    found = found or [file for file in files if f"/{file.origin}".endswith(f"/{entry.file}")]
    if not found:
        hint = did_you_mean(entry.file, [file.path for file in files])
        raise UsageError(f"{entry.place}: {entry.student} handed in no {entry.file!r}{hint}")
    for file in found:
        if entry.problem and file.kind != "source":
            raise UsageError(
                f"{entry.place}: {file.path} cannot be graded ({file.reason}); give its points"
                " under `overrides:`"
            )
        yield file.origin


class StudentFiles:
    """Takes the listings in the store through their trials to rows and fates."""

    def __init__(
        self,
        store: BatchStore,
        trials: Trials,
        registration: Registration,
        assigned: Mapping[str, Sequence[str]],
        names: ProblemNames,
        only: str | None,
    ) -> None:
        self._store, self._trials, self._registration = store, trials, registration
        self._assigned, self._names, self._only = assigned, names, only
        self._usual_problems: dict[str, str] = {}
        self.has_unplaced = False  # whether some program fits none of the problems that loaded

    def try_all(self, queue: GradeQueue, progress: Progress) -> None:
        """One result can call for another trial, so this goes round until none waits."""
        done: set[int] = set()
        votes: dict[str, Counter[str]] = {}
        while True:
            for position, listing in self._store.listings(but=done):
                if (by_file := self._by_file(listing)) is None:
                    continue
                done.add(position)
                for trial in (each for own in by_file.values() for each in own):
                    if trial.fit >= Fit.ALL_SAMPLES and not self._only and not trial.program.named:
                        votes.setdefault(file_stem(trial.program), Counter())[trial.problem] += 1
            if not self._store.count_waiting():
                break
            queue.run(progress)
        # A q2.py that is too wrong to pass a sample answers what everyone else's q2.py does.
        self._usual_problems = {
            stem: next(iter(problems))
            for stem, problems in votes.items()
            if len(problems) == 1 and problems.total() >= _CLASSMATES_NEEDED
        }

    def register_all(self) -> None:
        for _, listing in self._store.listings():
            self._register(listing, self._by_file(listing) or {})

    def _by_file(self, listing: StudentListing) -> dict[str, list[Trial]] | None:
        trials = [self._trials.of(p, self._assigned.get(p.origin)) for p in listing.programs]
        return None if None in trials else best_trials([t for own in trials for t in own or ()])

    def _register(self, listing: StudentListing, by_file: Mapping[str, Sequence[Trial]]) -> None:
        attempts = attempts_among(by_file, self._usual_problems)
        named = [
            (trial, (self._row_id(listing, problem, trial.program if rank else None), problem))
            for problem, trials in attempts.items()
            for rank, trial in enumerate(trials)
        ]
        left_out = {f.origin for f in listing.files if self._assigned.get(f.origin) == []}

        def fates(graded: Sequence[tuple[Trial, RowName]]) -> list[HandedInFile]:
            who = submitter_of(listing.hand_in)
            return [*fates_of(listing.files, listing.programs, who, by_file, graded, left_out)]

        ungraded = [f for f in fates(named) if f.fate is Fate.NOT_GRADED and not f.is_litter]
        blank = replace(
            listing.hand_in, not_graded=tuple(f"{f.path} ({f.detail})" for f in ungraded)
        )
        graded = []
        for trial, (row_id, problem) in named:
            hand_in = _with_program(replace(blank, id=row_id, problem=problem), trial.program)
            notes = (*hand_in.notes, *filter(None, [_why_matched(trial)]))
            graded.append((trial, self._registration.add(replace(hand_in, notes=notes))))
        for hand_in in self._failed_hand_ins(listing, ungraded, attempts.keys()):
            self._registration.add(hand_in)
        for file in fates(graded):
            self._store.add_file(file)
            if file.fate is Fate.NOT_GRADED:
                self._store.add_skipped(Skipped(file.origin, file.detail))
                self.has_unplaced |= file.can_be_graded

    def _failed_hand_ins(
        self, listing: StudentListing, ungraded: Sequence[HandedInFile], answered: Collection[str]
    ) -> Iterator[HandIn]:
        """Rows for what was meant as an answer and could not be graded. Every student has one."""
        listed = {file.origin: file for file in listing.files}
        programs = {program.origin: program for program in reversed(listing.programs)}
        done, rows = set(answered), len(answered)
        lacks_an_answer = not self._only and len(answered) < max(1, self._names.count)
        for file in (file for file in ungraded if file.origin not in self._assigned):
            own, program = listed[file.origin], programs.get(file.origin)
            problem = self._only or own.named
            blank = replace(listing.hand_in, origin=file.origin)
            if own.kind in ("empty", "unusable") and problem and problem not in done:
                done.add(problem)
                fault = (
                    f"{own.path} is empty" if own.kind == "empty" else f"{own.origin}: {own.reason}"
                )
                row_id = self._row_id(listing, problem, None)
                yield replace(
                    blank, id=row_id, problem=problem, fault=fault, fault_is_ours=own.is_our_fault
                )
            elif program and lacks_an_answer and not (answered and program.is_auxiliary):
                yield replace(
                    _with_program(blank, program),
                    id=blank.id if len(programs) == 1 else f"{blank.id}/{file.path}",
                    fault=file.judge_error or f"cannot tell the problem: {file.detail}",
                    fault_is_ours=bool(file.judge_error),
                    compiler_output=file.compiler_output,
                )
            else:
                continue
            rows += 1
        if not rows:
            is_ours = any(file.is_our_fault for file in listing.files)
            yield replace(listing.hand_in, fault=_why_no_program(ungraded), fault_is_ours=is_ours)

    def _row_id(
        self, listing: StudentListing, problem: str, other_attempt: ListedProgram | None
    ) -> str:
        """The best attempt has the student's id, and the problem's unless that is in it."""
        row_id, student = listing.hand_in.id, listing.hand_in.student
        folder = row_id.replace(student, "", 1) if listing.is_labelled else row_id
        if not self._only and self._names.in_path(f"{folder}/") != problem:
            row_id = f"{row_id}/{problem}"
        return f"{row_id}/{other_attempt.path}" if other_attempt else row_id


def _with_program(blank: HandIn, program: ListedProgram) -> HandIn:
    return replace(
        blank,
        origin=program.origin,
        file_name=program.path,
        language=program.language,
        files=program.files,
        entry=program.entry if program.parts else None,
        late=program.late,
        upload=program.upload,
        notes=("late",) * program.late + (program.note,) * bool(program.note),
    )


def _why_matched(trial: Trial) -> str:
    name, problem = trial.program.path, trial.problem
    if trial.claim == "assigned":
        return f"the teacher assigned {name} to {problem}"
    if trial.claim == "classmates":
        return f"matched by its name: other files named like {name} pass the samples of {problem}"
    if trial.claim in ("named", "only problem"):
        return ""
    if trial.passed:
        samples = counted(trial.samples, "sample")
        return f"matched by the samples: {name} passes {trial.passed} of {samples} of {problem}"
    if trial.claim == "function":
        return f"matched by its function: {name} has the one that {problem} asks for"
    return f"matched by the tests: {name} passes some of {problem}"


def _why_no_program(ungraded: Sequence[HandedInFile]) -> str:
    if telling := next((f for f in ungraded if f.could_raise == "any" or f.can_be_graded), None):
        return f"{telling.origin}: {telling.detail}"
    names = [file.path for file in ungraded]
    listed = ", ".join(names[:_NAMES_SHOWN]) + ", …" * (len(names) > _NAMES_SHOWN)
    return (
        f"no source file among {counted(len(names), 'file')}: {listed}"
        if names
        else "no file was handed in"
    )
