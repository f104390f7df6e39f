"""The batch workflow: take in the submissions, then grade those that need it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import HardcaseError, ProblemError, UsageError
from hardcase._formats.benchmarks import benchmark_name
from hardcase._formats.load import load_benchmark, load_problem
from hardcase._judging.grade import GradeOptions
from hardcase._judging.results import Verdict
from hardcase._problem.rules import RuleOverrides
from hardcase._programs.languages import Language
from hardcase._text import counted
from hardcase._workflows.batch.assignments import Assignment, Assignments
from hardcase._workflows.batch.course.course_file import Course
from hardcase._workflows.batch.intake.hand_in import HandIn, Skipped
from hardcase._workflows.batch.intake.names import NameDecoder
from hardcase._workflows.batch.intake.problem_names import ProblemNames
from hardcase._workflows.batch.intake.rules import Folders, IntakeRules
from hardcase._workflows.batch.intake.submissions import read_submissions
from hardcase._workflows.batch.jobs import Grader, Job
from hardcase._workflows.batch.pass_at_k import USUAL_KS, pass_rates
from hardcase._workflows.batch.registration import Registration
from hardcase._workflows.batch.rows import (
    BatchSummary,
    PassRates,
    StoredGrade,
    storable,
)
from hardcase._workflows.batch.sample_matching import MOST_PROBLEMS, SampleMatcher
from hardcase._workflows.batch.store import BatchStore

AUTO = "auto"
_FAULTS_KEPT = 5
_NAMES_SHOWN = 3

# Opens a stage's progress display, given its label and its total if known; then takes increments.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], object]]]


class Request(Struct, frozen=True, kw_only=True):
    """What the command line asked for."""

    problem: str  # as on the command line, or AUTO
    submissions: Path
    out: Path
    root: Path | None = None
    options: GradeOptions = GradeOptions()
    run_all: bool | None = None  # None: all tests, except on a benchmark
    ks: tuple[int, ...] = ()  # of pass@k
    from_markdown: bool = False
    language: Language | None = None
    overrides: RuleOverrides = RuleOverrides()
    source_encoding: str | None = None
    name_encoding: str | None = None
    folders: Folders = "auto"
    course: Course = Course()


class Batch:
    """One run of a batch. It loads PROBLEM at once, to refuse a bad one before any write."""

    def __init__(self, request: Request, grader: Grader, warn: Callable[[str], None]) -> None:
        self._request = request
        self._grader = grader
        self._warn = warn
        with _naming_a_swap(request):
            benchmark = None if request.problem == AUTO else load_benchmark(request.problem)
        run_all = benchmark is None if request.run_all is None else request.run_all
        self._assignments = Assignments(
            request.root,
            replace(request.options, run_all=run_all),
            grader.infer_time_limit,
            warn,
            request.overrides,
            request.source_encoding,
        )
        self._default, names = None, []
        if request.problem == AUTO:
            names = list(request.course.problems) or self._assignments.names()
        elif benchmark is None:
            with _naming_a_swap(request):
                self._default = self._assignments.add(request.problem)
            names = [self._default.name]
        self._names = names
        self._load_course_problems()
        listed = request.course.problems
        aliases = {alias: name for name in listed for alias in listed[name].aliases}
        self._rules = IntakeRules(
            problems=ProblemNames(names, aliases),
            auto=request.problem == AUTO,
            benchmark=benchmark,
            from_markdown=request.from_markdown,
            decoder=NameDecoder(request.name_encoding),
            language=request.language,
            out=request.out.resolve(),
            folders=request.folders,
        )
        if self._rules.out == request.submissions.resolve():
            raise UsageError(f"--out needs a folder of its own, such as {request.out / 'results'}")
        self._faults: Counter[str] = Counter()

    @property
    def assignments(self) -> Mapping[str, Assignment]:
        return self._assignments.by_name

    def _load_course_problems(self) -> None:
        for name, entry in self._request.course.problems.items():
            if name not in self._names:
                raise UsageError(
                    f"{entry.place}: {name} is not being graded; give `auto` as PROBLEM"
                )
            try:
                found = self._default or self._assignments.add(name)
            except UsageError as error:
                raise UsageError(f"{entry.place}: {error}") from error
            if found.name != name:
                raise UsageError(f"{entry.place}: call this problem by its id, {found.name}")
            if entry.weight is not None and not found.info.max_score:
                raise UsageError(f"{entry.place}: {name} has no full score, so takes no weight")

    def run(self, store: BatchStore, progress: Progress) -> BatchSummary:
        registration = Registration(
            store, self._grader, self._assignments, self._default, self._rules, self._fault
        )
        with store.replacing_submissions():
            skipped = self._take_in(store, registration, progress)
        self._warn_of_surprises(store)
        if registration.queued:
            with progress("grading", registration.queued) as advance:
                self._grade(store, advance)
        assignments, verdicts = self._assignments.by_name, store.verdict_counts()
        # A problem that was only loaded to try its samples is no part of the batch.
        given = self._request.course.problems if self._rules.auto else self._names
        used = [name for name in sorted(assignments) if name in verdicts or name in given]
        summary = BatchSummary(
            problems={name: assignments[name].info for name in used},
            submissions=registration.submissions,
            graded=registration.queued,
            reused=registration.reused,
            unreadable=registration.unreadable,
            verdicts=verdicts,
            faults=dict(self._faults),
            skipped=skipped,
            benchmark="" if self._rules.benchmark is None else storable(self._request.problem),
        )
        has_samples = summary.benchmark or self._rules.own_tasks or registration.has_models
        if has_samples or self._request.ks:
            return replace(summary, pass_rates=self._pass_rates(store, summary))
        return summary

    def _pass_rates(self, store: BatchStore, summary: BatchSummary) -> PassRates:
        benchmark, ks = self._rules.benchmark, self._request.ks
        test_sets = benchmark.test_sets if benchmark else {}
        rates = pass_rates(store.rows(summary.problems), ks or USUAL_KS, test_sets)
        for k in (k for k in ks if str(k) not in rates.overall.pass_at_k):
            self._warn(f"pass@{k} is left out: a task has fewer than {counted(k, 'judged sample')}")
        if left_out := summary.submissions - rates.overall.samples:
            self._warn(
                f"pass@k leaves out {counted(left_out, 'submission')} with no known task, or that"
                " could not be judged"
            )
        missing = [task for task in benchmark or () if task not in summary.verdicts]
        if benchmark and missing:
            self._warn(
                f"{len(missing):,} of {counted(len(benchmark), 'task')} had no sample"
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

    def _take_in(self, store: BatchStore, registration: Registration, progress: Progress) -> int:
        skipped = 0
        for found in self._hand_ins(store, progress):
            if isinstance(found, Skipped):
                store.add_skipped(found)
                skipped += 1
            else:
                registration.add(found)
        if not registration.submissions:
            listed = "".join(f"; {s.path}: {s.reason}" for s in islice(store.skipped(), 3))
            raise UsageError(f"{self._request.submissions} holds no submission{listed}")
        if self._rules.benchmark is not None and not self._assignments.by_name and not self._faults:
            first = next(store.rows({})).submission
            raise UsageError(f"{first.origin}: {first.fault}; no other sample has a task there")
        return skipped

    def _hand_ins(self, store: BatchStore, progress: Progress) -> Iterator[HandIn | Skipped]:
        matcher = SampleMatcher(store, self._grader)
        with progress("reading", None) as advance:
            for found in read_submissions(self._request.submissions, self._rules):
                if isinstance(found, HandIn):
                    advance(1)
                    if self._rules.auto and matcher.holds_back(found):
                        continue
                yield found
        if matcher.waiting and len(self._names) > MOST_PROBLEMS:
            self._warn(
                f"the samples of {len(self._names):,} problems are too many to try on files that"
                " name none; list this week's problems in a --course file"
            )
            yield from matcher.waiting
        elif matcher.waiting:
            loaded = map(self._assignments.find, self._names)
            candidates = [each for each in loaded if isinstance(each, Assignment)]
            with progress("trying samples", None) as advance:
                yield from matcher.matched(candidates, advance)

    def _grade(self, store: BatchStore, advance: Callable[[int], object]) -> None:
        assignments = self._assignments.by_name
        # By job. A benchmark's task may have left memory by the time that its grade comes.
        case_keys: dict[str, Mapping[str, str]] = {}

        def jobs() -> Iterator[Job]:
            for job in self._jobs(store):
                case_keys[job.key] = assignments[job.problem].case_keys
                yield job

        def on_grade(job: Job, grade: StoredGrade) -> None:
            assignment, by_name = assignments[job.problem], case_keys.pop(job.key)
            keys = tuple(by_name[case.name] for case in grade.result.cases)
            store.save(job.key, replace(grade, suite_key=assignment.suite_key, case_keys=keys))
            if grade.result.verdict is Verdict.JE:
                self._fault(grade.result.message, job.copies)
            advance(job.copies)

        self._grader.run(jobs(), assignments, on_grade)

    def _jobs(self, store: BatchStore) -> Iterator[Job]:
        for key, copies, submission, earlier in store.queued():
            assignment = self._assignments.by_name[submission.problem]
            job = Job(
                key=key,
                problem=assignment.name,
                source=assignment.source_of(submission),
                options=assignment.options,
                languages=assignment.languages_needed(submission.language),
                copies=copies,
            )
            yield _with_known_cases(job, earlier, assignment) if earlier else job

    def _fault(self, reason: str, rows: int) -> None:
        if reason in self._faults or len(self._faults) < _FAULTS_KEPT:
            self._faults[reason] += rows


@contextmanager
def _naming_a_swap(request: Request) -> Iterator[None]:
    try:
        yield
    except (ProblemError, UsageError) as error:
        if "comes before" in str(error) or not _is_a_problem(request.submissions):
            raise
        raise UsageError(f"{error} (the problem comes before the submissions)") from error


def _is_a_problem(path: Path) -> bool:
    with suppress(HardcaseError, OSError):
        if benchmark_name(path):
            return True
        problem = load_problem(path, with_data=False)
        return bool(problem.judging.cases or problem.authoring.plan)
    return False


def _with_known_cases(job: Job, earlier: StoredGrade, assignment: Assignment) -> Job:
    by_key = dict(zip(earlier.case_keys, earlier.result.cases, strict=True))
    known = {
        name: replace(by_key[key], name=name)
        for name, key in assignment.case_keys.items()
        if key in by_key
    }
    return replace(job, known=known, known_in=earlier.environment)
