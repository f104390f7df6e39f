"""The batch workflow: take in the submissions, grade those that need it, and review the class."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from hardcase._contest.course_file import Course
from hardcase._contest.students import roster_index
from hardcase._errors import HardcaseError, ProblemError, UsageError
from hardcase._formats.sources import (
    ProblemSetSource,
    ProblemSource,
    SourceSummary,
    TaskSource,
    holds_problems,
    many_problems_at,
)
from hardcase._intake.hand_in import HandIn, Skipped
from hardcase._intake.names import NameDecoder
from hardcase._intake.problem_names import ProblemNames
from hardcase._intake.rules import IntakeRules
from hardcase._intake.submissions import read_submissions
from hardcase._jobs.executors import open_executor
from hardcase._jobs.job import Executor
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions
from hardcase._problem.model import Problem
from hardcase._programs.languages import language_named, unknown_language
from hardcase._text import counted
from hardcase._workflows.batch.assignments import Assignment, Assignments
from hardcase._workflows.batch.class_inputs import ClassInputs
from hardcase._workflows.batch.class_review import ClassReview, failing_inputs, review_class
from hardcase._workflows.batch.grade_queue import GradeQueue
from hardcase._workflows.batch.pass_at_k import USUAL_KS, pass_rates
from hardcase._workflows.batch.registration import Registration
from hardcase._workflows.batch.request import AUTO, Progress, Request
from hardcase._workflows.batch.results_folder import open_store
from hardcase._workflows.batch.rows import (
    BatchSummary,
    PassRates,
)
from hardcase._workflows.batch.store import BatchStore
from hardcase._workflows.batch.student_files import StudentFiles, assigned_problems
from hardcase._workflows.batch.trials import Trials

_MOST_PROBLEMS_TRIED = 40
_FAULTS_KEPT, _FAULTS_COUNTED = 5, 100_000
_NAMES_SHOWN = 3


@contextmanager
def run_batch(
    request: Request, progress: Progress, warn: Callable[[str], None]
) -> Iterator[tuple[BatchStore, BatchSummary, ClassReview]]:
    """Grade, and keep other runs out of the results folder while the caller writes the reports."""
    out = request.out
    inputs = ClassInputs(request, warn)
    if not request.submissions.exists():
        hint = " (the problem comes before the submissions)" * Path(request.problem).exists()
        raise UsageError(f"{request.submissions}: no such file or folder{hint}")
    with open_executor(
        request.cluster,
        jobs=request.jobs,
        sandbox=request.sandbox,
        patience_s=request.patience_s,
        warn=warn,
    ) as executor:
        batch = Batch(inputs, executor, warn)
        with open_store(
            out, lambda: warn(f"waiting for another run to finish with {out}")
        ) as store:
            inputs.remember()
            summary = batch.run(store, progress)
            review = review_class(
                store, summary, inputs.course, inputs.roster, request.similar, warn
            )
            if request.failing_inputs:
                with Engine(request.jobs, request.sandbox) as engine:
                    found = failing_inputs(store, summary, batch.assignments, engine, progress)
                review = replace(review, counterexamples=found)
            yield store, summary, review


class Batch:
    """One run of a batch. It loads PROBLEM at once, to refuse a bad one before any write."""

    def __init__(
        self, inputs: ClassInputs, executor: Executor, warn: Callable[[str], None]
    ) -> None:
        self._inputs, self._executor, self._warn = inputs, executor, warn
        self._request = request = inputs.request
        self._course = course = inputs.course or Course()
        language = language_named(request.language) if request.language else None
        if request.language and language is None:
            raise UsageError(unknown_language(request.language))
        is_auto = request.problem == AUTO
        with _naming_a_swap(request):
            many = None if is_auto else many_problems_at(request.problem)
            self._source: ProblemSource = many or ProblemSetSource(request.root)
            options = GradeOptions(
                time_limit_s=request.time_limit,
                memory_limit_mib=request.memory_limit,
                evidence="failures" if self._source.summary else "public",
                run_all=not self._source.summary if request.run_all is None else request.run_all,
            )
            self._assignments = Assignments(
                self._source, options, self._prepared, request.source_encoding
            )
            self._default = None if is_auto or many else self._assignments.require(request.problem)
        listed = course.problems
        self._names = [self._default.name] if self._default else list(self._source.ids())
        self._names = list(listed) if listed and is_auto else self._names
        self._load_course_problems()
        aliases = {alias: name for name in listed for alias in listed[name].aliases}
        on_roster = roster_index(inputs.roster)
        self._rules = IntakeRules(
            problems=ProblemNames(self._names, aliases),
            auto=is_auto,
            tasks=many.tasks if many else None,
            from_markdown=request.from_markdown,
            decoder=NameDecoder(request.name_encoding),
            language=language,
            out=request.out.resolve(),
            folders=request.folders,
            is_course=bool(inputs.course or inputs.roster),
            is_on_roster=lambda name: name in course.students or bool(on_roster.find(name)),
        )
        if self._rules.out == request.submissions.resolve():
            raise UsageError(f"--out needs a folder of its own, such as {request.out / 'results'}")

    def _prepared(self, problem: Problem) -> Problem:
        problem = self._inputs.with_rules(problem)
        if problem.judging.limits.time_s is None and self._request.time_limit is None:
            problem = self._executor.with_time_limit(problem)
        for warning in problem.warnings:
            self._warn(warning)
        return problem

    @property
    def assignments(self) -> Mapping[str, Assignment]:
        return self._assignments.by_name

    def _load_course_problems(self) -> None:
        for name, entry in self._course.problems.items():
            if name not in self._names:
                raise UsageError(
                    f"{entry.place}: {name} is not being graded; give `auto` as PROBLEM"
                )
            try:
                found = self._default or self._assignments.require(name)
            except UsageError as error:
                raise UsageError(f"{entry.place}: {error}") from error
            except HardcaseError:  # the others are graded, and the marks wait for it
                continue
            if found.name != name:
                raise UsageError(f"{entry.place}: call this problem by its id, {found.name}")
            if entry.weight is not None and not found.info.max_score:
                raise UsageError(f"{entry.place}: {name} has no full score, so takes no weight")

    def run(self, store: BatchStore, progress: Progress) -> BatchSummary:
        queue = GradeQueue(store, self._executor, self._assignments)
        carried = TaskSource(self._rules.own_tasks)
        registration = Registration(store, queue, self._assignments, self._default, carried)
        with store.transaction():
            store.clear_submissions()
            has_listings = self._take_in(store, registration, progress)
            assigned = assigned_problems(store, self._course, self._inputs.roster, self._names)
        has_unplaced = has_listings and self._place(store, queue, registration, assigned, progress)
        self._warn_of_surprises(store)
        queue.run(progress)
        assignments, verdicts = self._assignments.by_name, store.verdict_counts()
        # A problem that was only loaded to try its samples is no part of the batch.
        given = self._course.problems if self._rules.auto else self._names
        used = [name for name in sorted(assignments) if name in verdicts or name in given]
        broken = self._assignments.errors_among(self._names)
        for name in [n for n in broken if not (has_unplaced or n in verdicts or n in given)]:
            self._warn(f"{name} is left out, as nothing seems to answer it: {broken.pop(name)}")
        graded, reused = store.count_graded()
        faults = Counter(row.message for row in islice(store.failed_rows(), _FAULTS_COUNTED))
        summary = BatchSummary(
            problems={name: assignments[name].info for name in used},
            submissions=registration.submissions,
            graded=graded,
            reused=reused,
            unreadable=registration.unreadable,
            verdicts=verdicts,
            faults=dict(faults.most_common(_FAULTS_KEPT)),
            skipped=sum(1 for _ in store.skipped()),
            broken=broken,
            guessed_sections=bool(self._rules.taken_for_groups),
            source_title=self._source.summary.title if self._source.summary else "",
        )
        has_samples = self._source.summary or self._rules.own_tasks or registration.has_models
        if has_samples or self._request.ks:
            return replace(summary, pass_rates=self._pass_rates(store, summary))
        return summary

    def _pass_rates(self, store: BatchStore, summary: BatchSummary) -> PassRates:
        whole, ks = self._source.summary or SourceSummary(), self._request.ks
        rates = pass_rates(store.rows(summary.problems), ks or USUAL_KS, whole.test_sets)
        for k in (k for k in ks if str(k) not in rates.overall.pass_at_k):
            self._warn(f"pass@{k} is left out: a task has fewer than {counted(k, 'judged sample')}")
        if left_out := summary.submissions - rates.overall.samples:
            self._warn(
                f"pass@k leaves out {counted(left_out, 'submission')} with no known task, or that"
                " could not be judged"
            )
        missing = [task for task in whole.task_ids if task not in summary.verdicts]
        if missing:
            self._warn(
                f"{len(missing):,} of {counted(len(whole.task_ids), 'task')} had no sample"
                f" ({', '.join(missing[:_NAMES_SHOWN])}{', …' * (len(missing) > _NAMES_SHOWN)});"
                " pass@k is the mean of the others"
            )
        return replace(rates, tasks_without_samples=len(missing))

    def _warn_of_surprises(self, store: BatchStore) -> None:
        if guessed := sorted(self._rules.decoder.guessed):
            self._warn(
                f"some file names are not UTF-8 and were read as {', '.join(guessed)}"
                " (--name-encoding chooses another)"
            )
        if self._rules.taken_for_groups:
            self._warn(
                "most folders hold several programs, so each program gets a row of its own"
                " (`--folders students` gives each folder one)"
            )
        count, names = store.dropped(_NAMES_SHOWN)
        if count:
            self._warn(
                f"the reports will leave out {counted(count, 'submission')} of the last run"
                f" ({', '.join(names)}{', …' * (count > len(names))}); their grades are kept,"
                " and come back when a run is given them again"
            )

    def _take_in(self, store: BatchStore, registration: Registration, progress: Progress) -> bool:
        """Enter the records, and keep the students' files for their trials. Return whether any."""
        has_listings = False
        with progress("reading", None) as advance:
            for found in read_submissions(self._request.submissions, self._rules):
                if isinstance(found, Skipped):
                    store.add_skipped(found)
                    continue
                advance(1)
                if isinstance(found, HandIn):
                    registration.add(found)
                else:
                    store.add_listing(found)
                    has_listings = True
        if not (registration.submissions or has_listings):
            listed = "".join(f"; {s.path}: {s.reason}" for s in islice(store.skipped(), 3))
            raise UsageError(f"{self._request.submissions} holds no submission{listed}")
        if self._source.summary and not self._assignments.by_name and not any(store.failed_rows()):
            first = next(store.rows({})).submission
            raise UsageError(f"{first.origin}: {first.fault}; no other sample has a task there")
        return has_listings

    def _place(
        self,
        store: BatchStore,
        queue: GradeQueue,
        registration: Registration,
        assigned: Mapping[str, list[str]],
        progress: Progress,
    ) -> bool:
        """Give the students' files their rows and fates. Return whether some fit no problem."""
        only = self._default.name if self._default else None
        tried = self._names if len(self._names) <= _MOST_PROBLEMS_TRIED else ()
        trials = Trials(queue, self._assignments, tried, only)
        files = StudentFiles(store, trials, registration, assigned, self._rules.problems, only)
        files.try_all(queue, progress)
        with store.transaction():
            files.register_all()
        if files.has_unplaced and not tried:
            self._warn(
                f"the samples of {len(self._names):,} problems are too many to try on files that"
                " name none; list this week's problems in a --course file"
            )
        return files.has_unplaced


@contextmanager
def _naming_a_swap(request: Request) -> Iterator[None]:
    try:
        yield
    except (ProblemError, UsageError) as error:
        if "comes before" in str(error) or not holds_problems(request.submissions):
            raise
        raise UsageError(f"{error} (the problem comes before the submissions)") from error
