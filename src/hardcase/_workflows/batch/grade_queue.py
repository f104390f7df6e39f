"""Grading each distinct program once, and only if no stored grade still holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from hardcase._cache import content_key
from hardcase._jobs.job import Executor, Job, JobResult
from hardcase._judging.results import Result, Verdict
from hardcase._problem.programs import Source
from hardcase._programs.advice import setup_warnings
from hardcase._programs.languages import language_of
from hardcase._workflows.batch.assignments import Assignment, Assignments
from hardcase._workflows.batch.request import Progress
from hardcase._workflows.batch.rows import BatchSubmission, StoredGrade
from hardcase._workflows.batch.store import BatchStore

_SECRET_FAILURES_IN_FULL = 3


class GradeQueue:
    """The programs that wait for a grade. They wait in the store, so may be any number."""

    def __init__(self, store: BatchStore, executor: Executor, assignments: Assignments) -> None:
        self._store, self._executor, self._assignments = store, executor, assignments

    def add(self, program: BatchSubmission, *, samples_only: bool = False) -> tuple[str, bool]:
        """Return the key of its grade, and whether it has to wait for `run`."""
        assignment = self._assignments.by_name[program.problem]
        key, suite = assignment.program_key(assignment.source_of(program)), assignment.suite_key
        if samples_only:
            key, suite = content_key("samples", key, assignment.samples_key), ""
        if (is_waiting := self._store.is_waiting(key)) is not None:
            return key, is_waiting
        old_suite, environment = self._store.graded_under(key) or (None, "")
        languages = assignment.languages_needed(program.language)
        if old_suite == suite and environment in self._executor.environments(languages):
            return key, False
        self._store.enqueue(key, program, samples_only=samples_only)
        return key, True

    def result(self, program: BatchSubmission, *, samples_only: bool = False) -> Result | None:
        """Return the program's result; or None, and then the next `run` makes it."""
        key, is_waiting = self.add(program, samples_only=samples_only)
        grade = None if is_waiting else self._store.grade(key)
        return grade.result if grade else None

    def run(self, progress: Progress) -> None:
        # By job: its problem may have left memory by the time that its result comes.
        running: dict[str, tuple[str, Mapping[str, str]]] = {}

        def jobs() -> Iterator[Job]:
            for key, samples_only, program, earlier in self._store.queued():
                assignment = self._assignments.by_name[program.problem]
                running[key] = "" if samples_only else assignment.suite_key, assignment.case_keys
                source, options = assignment.source_of(program), assignment.options
                if samples_only:
                    options = replace(
                        options, cases=assignment.samples, run_all=True, evidence="none"
                    )
                job = Job(key=key, problem=assignment.problem, source=source, options=options)
                yield _with_known_cases(job, earlier, assignment) if earlier else job

        def on_result(job: Job, done: JobResult) -> None:
            suite_key, case_keys = running.pop(job.key)
            grade = StoredGrade(
                result=_as_stored(done.result, job.source),
                worker=done.worker,
                environment=done.environment,
                suite_key=suite_key,
                case_keys=tuple(case_keys[case.name] for case in done.result.cases),
            )
            self._store.save(job.key, grade)
            advance(1)

        if waiting := self._store.count_waiting():
            with progress("grading", waiting) as advance:
                self._executor.grade_all(jobs(), on_result)


def _as_stored(result: Result, source: Source) -> Result:
    """Keep the evidence of the public tests and of the first few secret ones."""
    secret = [case.name for case in result.cases if case.evidence and not case.public]
    dropped = set(secret[_SECRET_FAILURES_IN_FULL:])
    cases = (replace(c, evidence=None) if c.name in dropped else c for c in result.cases)
    # These reach the student, so none may come from what the program wrote on a secret test.
    failed = result.verdict not in (Verdict.AC, Verdict.JE)
    advice = setup_warnings(source, language_of(source), "") if failed else ()
    return replace(result, cases=tuple(cases), warnings=advice)


def _with_known_cases(job: Job, earlier: StoredGrade, assignment: Assignment) -> Job:
    by_key = dict(zip(earlier.case_keys, earlier.result.cases, strict=True))
    known = {
        name: replace(by_key[key], name=name)
        for name, key in assignment.case_keys.items()
        if key in by_key
    }
    return replace(job, known=known, known_in=earlier.environment)
