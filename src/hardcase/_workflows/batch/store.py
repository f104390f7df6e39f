"""The results folder's SQLite database. A grade is committed the moment it is known."""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import msgspec

from hardcase._cache import content_key
from hardcase._errors import JudgeError, UsageError
from hardcase._intake.hand_in import Skipped
from hardcase._judging.results import Verdict
from hardcase._text import storable
from hardcase._workflows.batch.rows import (
    BatchRow,
    BatchSubmission,
    ProblemInfo,
    StoredGrade,
)

FORMAT_VERSION = 1
STORE_NAME = "results.sqlite"
UPLOAD_FOLDER = "upload"
REPORT_NAMES = ("index.html", "results.csv", "results.jsonl")
_LOCK_NAME = ".lock"
_APPLICATION_ID = int.from_bytes(b"hrdc")
_PAGE_ROWS = 256

# `grades` outlives a run. It is never pruned, so naming the wrong submissions loses nothing.
_SCHEMA = f"""
BEGIN;
CREATE TABLE grades (
    key TEXT PRIMARY KEY, suite TEXT NOT NULL, environment TEXT NOT NULL,
    verdict TEXT NOT NULL, grade BLOB NOT NULL);
CREATE TABLE submissions (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL, problem TEXT NOT NULL,
    page TEXT NOT NULL, folded_page TEXT NOT NULL UNIQUE, key TEXT, fault_verdict TEXT,
    submission BLOB NOT NULL, UNIQUE (id, problem));
CREATE TABLE queue (position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, copies INTEGER);
CREATE TABLE failures (key TEXT PRIMARY KEY, grade BLOB NOT NULL);
CREATE TABLE skipped (path TEXT NOT NULL, reason TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_WITH_GRADES = "submissions LEFT JOIN grades USING (key) LEFT JOIN failures USING (key)"

_decode_submission = msgspec.msgpack.Decoder(BatchSubmission).decode
_decode_grade = msgspec.msgpack.Decoder(StoredGrade).decode


@contextlib.contextmanager
def open_store(folder: Path, on_wait: Callable[[], None]) -> Iterator[BatchStore]:
    """Open the store, once no other run has it. It stays ours until the reports are written."""
    path = folder / STORE_NAME
    with _locked(folder, on_wait):
        try:
            with contextlib.closing(
                sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=60)
            ) as database:
                _prepare(database, path)
                yield BatchStore(database)
        except sqlite3.OperationalError as error:
            raise JudgeError(f"cannot write {path}: {error}; what was graded is kept") from error
        except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
            raise UsageError(
                f"{path} is damaged ({error}); move it away with the reports to grade afresh"
            ) from error


@contextlib.contextmanager
def _locked(folder: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    try:
        _refuse_foreign_reports(folder)
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder / _LOCK_NAME, os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise UsageError(f"cannot use {folder} as the results folder: {cause}") from error
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)


def _refuse_foreign_reports(folder: Path) -> None:
    for name in REPORT_NAMES:
        is_ours = (folder / STORE_NAME).exists() or (folder / _LOCK_NAME).exists()
        if not is_ours and (folder / name).exists():
            raise UsageError(f"{folder / name} is not from a batch; choose another --out")


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    is_new = database.execute("SELECT 1 FROM sqlite_master").fetchone() is None
    if not is_new and application != _APPLICATION_ID:
        raise UsageError(f"{path} is another program's database; choose another --out")
    if not is_new and version != FORMAT_VERSION:
        raise UsageError(
            f"{path} has format {version}, and this hardcase reads format {FORMAT_VERSION}:"
            " upgrade hardcase, or choose another --out"
        )
    # A commit then survives the process without waiting for the disk. A power cut can lose the
    # last few, which are graded again.
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
    if is_new:
        database.executescript(_SCHEMA)
    # A database from before this table is still of format 1, and so is one that has it.
    database.execute(
        "CREATE TABLE IF NOT EXISTS counterexamples (key TEXT PRIMARY KEY, found BLOB)"
    )


class BatchStore:
    """A batch's submissions and grades. Only one thread may use it at a time."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute

    @contextlib.contextmanager
    def replacing_submissions(self) -> Iterator[None]:
        self._run("BEGIN IMMEDIATE")
        with self._database:
            self._run("DROP TABLE IF EXISTS temp.earlier")
            self._run("CREATE TEMP TABLE earlier AS SELECT DISTINCT id FROM submissions")
            for table in ("submissions", "queue", "failures", "skipped"):
                self._run(f"DELETE FROM {table}")
            yield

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

    def add_submission(self, submission: BatchSubmission, key: str | None, *, queued: bool) -> None:
        page = free_page_name(submission.id, submission.problem, self.has_page)
        verdict = (Verdict.JE if submission.fault_is_ours else Verdict.CE) if key is None else None
        packed = _packed(submission)
        position = self._run(
            "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (submission.id, submission.problem, page, page.casefold(), key, verdict, packed),
        ).lastrowid
        if queued:
            self._run(
                "INSERT INTO queue VALUES (?, ?, 1) ON CONFLICT (key) DO UPDATE"
                " SET copies = copies + 1",
                (position, key),
            )

    def add_skipped(self, skipped: Skipped) -> None:
        self._run("INSERT INTO skipped VALUES (?, ?)", (skipped.path, skipped.reason))

    def graded_under(self, key: str) -> tuple[str, str] | None:
        """Return the suite and the environment of a program's grade, if it has one."""
        query = "SELECT suite, environment FROM grades WHERE key = ?"
        found: tuple[str, str] | None = self._run(query, (key,)).fetchone()
        return found

    def grade(self, key: str) -> StoredGrade | None:
        found = self._run("SELECT grade FROM grades WHERE key = ?", (key,)).fetchone()
        return _unpacked(found[0]) if found else None

    def counterexample(self, key: str) -> bytes | None:
        found = self._run("SELECT found FROM counterexamples WHERE key = ?", (key,)).fetchone()
        return found[0] if found else None

    def save_counterexample(self, key: str, found: bytes) -> None:
        self._run("INSERT OR REPLACE INTO counterexamples VALUES (?, ?)", (key, found))

    def submissions(self) -> Iterator[BatchSubmission]:
        for (packed,) in self._run("SELECT submission FROM submissions ORDER BY position"):
            yield _decode_submission(packed)

    def queued(self) -> Iterator[tuple[str, int, BatchSubmission, StoredGrade | None]]:
        """Yield each program to grade: key, number of copies, one copy, and its outdated grade.

        Those of one problem come together, so that its tests are loaded once.
        """
        self._run("DROP TABLE IF EXISTS temp.turns")
        self._run(
            "CREATE TEMP TABLE turns AS SELECT position, queue.key, copies FROM queue"
            " JOIN submissions USING (position)"
            " ORDER BY min(position) OVER (PARTITION BY problem), position"
        )
        turn = 0
        # No cursor stays open: it would keep SQLite from folding its log into the database.
        while page := self._run(
            "SELECT rowid, * FROM turns WHERE rowid > ? ORDER BY rowid LIMIT ?", (turn, _PAGE_ROWS)
        ).fetchall():
            turn = page[-1][0]
            for _, position, key, copies in page:
                ((submission, grade),) = self._run(
                    "SELECT submission, grade FROM submissions LEFT JOIN grades USING (key)"
                    " WHERE position = ?",
                    (position,),
                ).fetchall()
                yield key, copies, _decode_submission(submission), _unpacked(grade)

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


def _packed(value: BatchSubmission | StoredGrade) -> bytes:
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
