"""The results folder's SQLite database. A grade is committed the moment it is known."""

from __future__ import annotations

import contextlib
import re
import sqlite3
import zlib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any

import msgspec

from hardcase._cache import content_key
from hardcase._contest.fates import HandedInFile
from hardcase._intake.hand_in import Skipped
from hardcase._intake.listing import StudentListing
from hardcase._judging.results import Verdict
from hardcase._text import storable
from hardcase._workflows.batch.rows import (
    BatchRow,
    BatchSubmission,
    ProblemInfo,
    StoredGrade,
)

_PAGE_ROWS = 32
_WITH_GRADES = "submissions LEFT JOIN grades USING (key) LEFT JOIN failures USING (key)"

_decode_submission = msgspec.msgpack.Decoder(BatchSubmission).decode
_decode_listing = msgspec.msgpack.Decoder(StudentListing).decode
_decode_file = msgspec.msgpack.Decoder(HandedInFile).decode
_decode_grade = msgspec.msgpack.Decoder(StoredGrade).decode


class BatchStore:
    """A batch's submissions and grades. Only one thread may use it at a time."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self._run("BEGIN IMMEDIATE")
        with self._database:
            yield

    def clear_submissions(self) -> None:
        self._run("CREATE TEMP TABLE earlier AS SELECT DISTINCT id FROM submissions")
        for table in ("submissions", "failures", "skipped", "files"):
            self._run(f"DELETE FROM {table}")

    def dropped(self, most: int) -> tuple[int, list[str]]:
        """Count the submissions that the last run had and this one has not, and name a few."""
        gone = "FROM earlier WHERE id NOT IN (SELECT id FROM submissions)"
        names = [name for (name,) in self._run(f"SELECT id {gone} LIMIT ?", (most,))]
        return self._run(f"SELECT count(*) {gone}").fetchone()[0], names

    def has_submission(self, name: str, problem: str) -> bool:
        query = "SELECT 1 FROM submissions WHERE id = ? AND problem = ?"
        return self._run(query, (name, problem)).fetchone() is not None

    def has_page(self, page: str) -> bool:
        query = "SELECT 1 FROM submissions WHERE folded_page = ?"
        return self._run(query, (page.casefold(),)).fetchone() is not None

    def add_submission(self, submission: BatchSubmission, key: str | None) -> None:
        page = free_page_name(submission.id, submission.problem, self.has_page)
        verdict = (Verdict.JE if submission.fault_is_ours else Verdict.CE) if key is None else None
        packed = _packed(submission)
        self._run(
            "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (submission.id, submission.problem, page, page.casefold(), key, verdict, packed),
        )

    def add_listing(self, listing: StudentListing) -> None:
        self._run("INSERT INTO listings VALUES (?)", (_packed(listing),))

    def listings(self, but: Container[int] = ()) -> Iterator[tuple[int, StudentListing]]:
        for position, packed in self._paged("listings"):
            if position not in but:
                yield position, _decode_listing(packed)

    def add_file(self, file: HandedInFile) -> None:
        self._run("INSERT INTO files VALUES (?, ?, ?)", (file.origin, file.fate, _packed(file)))

    def replace_files(self, files: Iterable[HandedInFile]) -> None:
        with self.transaction():
            self._run("DELETE FROM files")
            for file in files:
                self.add_file(file)

    def files(self) -> Iterator[HandedInFile]:
        return (_decode_file(packed) for *_, packed in self._paged("files"))

    def add_skipped(self, skipped: Skipped) -> None:
        self._run("INSERT INTO skipped VALUES (?, ?)", (skipped.path, skipped.reason))

    def graded_under(self, key: str) -> tuple[str, str] | None:
        """Return the suite and the environment of a program's grade, if it has one."""
        query = "SELECT suite, environment FROM grades WHERE key = ?"
        found: tuple[str, str] | None = self._run(query, (key,)).fetchone()
        return found

    def grade(self, key: str) -> StoredGrade | None:
        query = "SELECT grade FROM {} WHERE key = ?"
        found = self._run(query.format("failures"), (key,)).fetchall()
        found = found or self._run(query.format("grades"), (key,)).fetchall()
        return _unpacked(found[0][0]) if found else None

    def counterexample(self, key: str) -> bytes | None:
        found = self._run("SELECT found FROM counterexamples WHERE key = ?", (key,)).fetchone()
        return found[0] if found else None

    def save_counterexample(self, key: str, found: bytes) -> None:
        self._run("INSERT OR REPLACE INTO counterexamples VALUES (?, ?)", (key, found))

    def submissions(self) -> Iterator[BatchSubmission]:
        for (packed,) in self._run("SELECT submission FROM submissions ORDER BY position"):
            yield _decode_submission(packed)

    def enqueue(self, key: str, program: BatchSubmission, *, samples_only: bool) -> None:
        values = (key, program.problem, samples_only, _packed(program))
        self._run("INSERT INTO jobs VALUES (?, ?, ?, ?)", values)

    def is_waiting(self, key: str) -> bool | None:
        """False once this run has graded it, and None if this run has not queued it."""
        found = self._run("SELECT program NOTNULL FROM jobs WHERE key = ?", (key,)).fetchall()
        return bool(found[0][0]) if found else None

    def count_waiting(self) -> int:
        return int(self._run("SELECT count(program) FROM jobs").fetchall()[0][0])

    def count_graded(self) -> tuple[int, int]:
        """How many rows this run has graded, and how many have an earlier run's grade."""
        ((now, gradable),) = self._run(
            "SELECT count(jobs.key), count(submissions.key)"
            " FROM submissions LEFT JOIN jobs USING (key)"
        ).fetchall()
        return now, gradable - now

    def queued(self) -> Iterator[tuple[str, bool, BatchSubmission, StoredGrade | None]]:
        """Yield each waiting key, whether only samples are wanted, the program, and its old grade.

        Those of one problem come together, so that its tests are loaded once.
        """
        self._run("DROP TABLE IF EXISTS temp.turns")
        self._run(
            "CREATE TEMP TABLE turns AS SELECT key FROM jobs WHERE program NOTNULL"
            " ORDER BY min(rowid) OVER (PARTITION BY problem), rowid"
        )
        for _, key in self._paged("turns"):
            ((samples_only, program, grade),) = self._run(
                "SELECT samples_only, program, grade FROM jobs LEFT JOIN grades USING (key)"
                " WHERE key = ?",
                (key,),
            ).fetchall()
            self._run("UPDATE jobs SET program = NULL WHERE key = ?", (key,))
            yield key, bool(samples_only), _decode_submission(program), _unpacked(grade)

    def _paged(self, table: str) -> Iterator[tuple[Any, ...]]:
        """No cursor stays open: it would keep SQLite from folding its log into the database."""
        query, last = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?", 0
        while page := self._run(query, (last, _PAGE_ROWS)).fetchall():
            yield from page
            last = page[-1][0]

    def save(self, key: str, grade: StoredGrade) -> None:
        """Commit a grade. A JE holds for this run only, and displaces no earlier grade."""
        packed = zlib.compress(_packed(grade), 1)
        if grade.result.verdict is Verdict.JE:
            self._run("INSERT OR REPLACE INTO failures VALUES (?, ?)", (key, packed))
        else:
            self._run(
                "INSERT OR REPLACE INTO grades VALUES (?, ?, ?, ?, ?)",
                (key, grade.suite_key, grade.environment, grade.result.verdict, packed),
            )

    def verdict_counts(self) -> dict[str, dict[Verdict, int]]:
        counts: dict[str, dict[Verdict, int]] = {}
        for problem, verdict, count in self._run(
            "SELECT problem, coalesce(fault_verdict, CASE WHEN failures.key IS NULL THEN verdict"
            f" ELSE 'JE' END) AS outcome, count(*) FROM {_WITH_GRADES} GROUP BY problem, outcome"
        ):
            counts.setdefault(problem, {})[Verdict(verdict)] = count
        return counts

    def failed_rows(self) -> Iterator[BatchRow]:
        return self._rows({}, "WHERE fault_verdict = 'JE' OR failures.key NOTNULL")

    def rows(self, problems: Mapping[str, ProblemInfo]) -> Iterator[BatchRow]:
        return self._rows(problems, "ORDER BY position")

    def row(self, problems: Mapping[str, ProblemInfo], name: str, problem: str) -> BatchRow:
        (found,) = self._rows(problems, "WHERE id = ? AND problem = ?", name, problem)
        return found

    def _rows(
        self, problems: Mapping[str, ProblemInfo], clause: str, *values: str
    ) -> Iterator[BatchRow]:
        for packed, page, packed_grade in self._run(
            "SELECT submission, page, coalesce(failures.grade, grades.grade)"
            f" FROM {_WITH_GRADES} {clause}",
            values,
        ):
            submission, grade = _decode_submission(packed), _unpacked(packed_grade)
            problem = problems.get(submission.problem)
            yield BatchRow(
                submission=submission,
                page=page,
                result=grade.result if grade else None,
                worker=grade.worker if grade else "",
                max_score=problem.max_score if problem else None,
                total_cases=len(problem.tests) if problem else 0,
            )

    def skipped(self) -> Iterator[Skipped]:
        for path, reason in self._run("SELECT path, reason FROM skipped ORDER BY rowid"):
            yield Skipped(path, reason)


def free_page_name(name: str, detail: str, is_taken: Callable[[str], bool]) -> str:
    """Name a page in a way that any file system takes. `detail` tells equal names apart."""
    stem = re.sub(r"[^\w+=,@-]+", "-", name).strip("-")
    stem = stem.encode()[:150].decode(errors="ignore")
    is_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem, re.IGNORECASE)
    if not stem or is_device or is_taken(f"{stem}.html"):
        stem = f"{stem or 'submission'}-{content_key(name, detail)[:12]}"
    while is_taken(f"{stem}.html"):
        stem += "_"
    return f"{stem}.html"


def _packed(value: msgspec.Struct) -> bytes:
    try:
        return msgspec.msgpack.encode(value)
    except UnicodeEncodeError:
        return msgspec.msgpack.encode(
            _all_storable(msgspec.to_builtins(value, builtin_types=[bytes]))
        )


def _all_storable(value: object) -> object:
    if isinstance(value, dict):
        return {key: _all_storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_all_storable(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def _unpacked(grade: bytes | None) -> StoredGrade | None:
    return None if grade is None else _decode_grade(zlib.decompress(grade))
