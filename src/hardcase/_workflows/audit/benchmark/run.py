"""Auditing every task of a benchmark, and writing it again with the tests that were found."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from hardcase._cache import content_key
from hardcase._errors import HardcaseError, UsageError
from hardcase._files.atomic import write_atomically, writing
from hardcase._formats.sources import Tasks
from hardcase._intake.hand_in import HandIn
from hardcase._intake.names import NameDecoder
from hardcase._intake.problem_names import ProblemNames
from hardcase._intake.rules import IntakeRules
from hardcase._intake.submissions import read_submissions
from hardcase._jobs.job import Executor
from hardcase._problem.digest import Digester
from hardcase._problem.programs import Source
from hardcase._text import counted
from hardcase._version import __version__
from hardcase._workflows.audit.benchmark.results import TaskReport
from hardcase._workflows.audit.benchmark.task import TaskAudit, audit_task

_MOST_SAMPLES_OF_A_TASK = 200


class BenchmarkAuditOptions(Struct, frozen=True, kw_only=True):
    solutions: tuple[Path, ...] = ()  # files of samples, as `batch` reads them
    from_markdown: bool = False
    out: Path | None = None  # where to write the stronger benchmark
    budget_s: float = 10.0  # for each task
    seed: int = 0


class _JournalEntry(Struct):
    key: str
    report: TaskReport


def audit_benchmark(
    executor: Executor,
    tasks: Tasks,
    options: BenchmarkAuditOptions,
    on_task: Callable[[], object],
    warn: Callable[[str], None],
) -> list[TaskReport]:
    """With `out`, a journal beside it keeps each task's report, so that a rerun resumes."""
    samples = _samples(tasks, options, warn)
    journal_path = options.out and options.out.with_name(f".{options.out.name}.journal")
    done = _read_journal(journal_path) if journal_path else {}
    reports: dict[str, TaskReport] = {}
    keys: dict[str, str] = {}

    def note(report: TaskReport) -> None:
        reports[report.task] = report
        on_task()

    def audits() -> Iterator[TaskAudit]:
        for task in tasks:
            try:
                problem = tasks[task]
            except HardcaseError as error:
                note(TaskReport(task=task, status="skipped", note=str(error)))
                continue
            own = tuple(samples.pop(task, ()))
            settings = __version__, options.budget_s, options.seed, [each.name for each in own]
            keys[task] = content_key(
                json.dumps(tasks.record(task), default=str), Digester().key((settings, own))
            )
            if keys[task] in done:
                note(done[keys[task]])
            else:
                yield TaskAudit(
                    problem=problem, samples=own, budget_s=options.budget_s, seed=options.seed
                )

    with ExitStack() as stack:
        if journal_path:
            stack.enter_context(writing(journal_path))
            journal_path.parent.mkdir(parents=True, exist_ok=True)
        journal = journal_path and stack.enter_context(open(journal_path, "ab", buffering=0))

        def on_report(audit: TaskAudit, report: TaskReport | Exception) -> None:
            if isinstance(report, Exception):
                cause = f"{type(report).__name__}: {report}"
                report = TaskReport(task=audit.problem.id, status="error", note=cause)
            if journal and report.status != "error":  # a line that was cut short ends here
                journal.write(
                    b"\n"
                    + json.dumps(
                        msgspec.to_builtins(_JournalEntry(keys[report.task], report))
                    ).encode()
                )
            note(report)

        executor.run_all(audit_task, audits(), on_report)
        if options.out:
            with writing(options.out):
                write_atomically(options.out, _stronger(tasks, reports, options.out))
    return [reports[task] for task in tasks]


def _samples(
    tasks: Tasks, options: BenchmarkAuditOptions, warn: Callable[[str], None]
) -> dict[str, list[Source]]:
    rules = IntakeRules(
        problems=ProblemNames(()),
        auto=False,
        tasks=tasks,
        decoder=NameDecoder(),
        from_markdown=options.from_markdown,
    )
    samples: dict[str, list[Source]] = {}
    for path in options.solutions:
        if not path.exists():
            raise UsageError(f"{path}: no such file or folder")
        left_out = 0
        for each in read_submissions(path, rules):
            task = isinstance(each, HandIn) and not each.fault and tasks.task_id(each.problem or "")
            if not task or not isinstance(each, HandIn):
                left_out += isinstance(each, HandIn)
            elif len(own := samples.setdefault(task, [])) < _MOST_SAMPLES_OF_A_TASK:
                name = (
                    f"{path.name}:{each.id}"
                    if len(options.solutions) > 1 and not each.model
                    else each.id
                )
                own.append(
                    Source(name, each.files, each.language, whole_program=each.whole_program)
                )
        if left_out:
            warn(f"{path}: left out {counted(left_out, 'sample')}, unreadable or of no known task")
    return samples


def _read_journal(path: Path) -> dict[str, TaskReport]:
    done = {}
    with suppress(OSError), open(path, "rb") as file:
        for line in file:
            with suppress(ValueError, msgspec.ValidationError):
                entry = msgspec.convert(json.loads(line), _JournalEntry)
                done[entry.key] = entry.report
    return done


def _stronger(tasks: Tasks, reports: dict[str, TaskReport], out: Path) -> Iterator[bytes]:
    import gzip

    for task in tasks:
        record = tasks.record_with(task, [each.test for each in reports[task].added])
        line = json.dumps(record, default=str).encode() + b"\n"
        yield gzip.compress(line) if out.suffix == ".gz" else line
