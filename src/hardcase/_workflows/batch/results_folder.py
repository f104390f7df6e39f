"""Opening a results folder: its lock, and the format of its database."""

from __future__ import annotations

import contextlib
import fcntl
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from hardcase._errors import JudgeError, UsageError
from hardcase._workflows.batch.store import BatchStore

FORMAT_VERSION = 1
STORE_NAME = "results.sqlite"
UPLOAD_FOLDER = "upload"
REPORT_NAMES = ("index.html", "results.csv", "results.jsonl")
_LOCK_NAME = ".lock"
_APPLICATION_ID = int.from_bytes(b"hrdc")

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
# A database from before these tables is still of format 1, and so is one that has them.
_LATER_TABLES = """
CREATE TABLE IF NOT EXISTS counterexamples (key TEXT PRIMARY KEY, found BLOB);
CREATE TABLE IF NOT EXISTS files (origin TEXT NOT NULL, fate TEXT NOT NULL, file BLOB NOT NULL);
CREATE TEMP TABLE listings (listing BLOB NOT NULL);
CREATE TEMP TABLE jobs (
    key TEXT PRIMARY KEY, problem TEXT NOT NULL, samples_only INTEGER, program BLOB);
"""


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
    database.executescript(_LATER_TABLES)
