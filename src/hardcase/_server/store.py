"""The server's state in SQLite. Whatever is acknowledged has been committed to the disk first."""

from __future__ import annotations

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hardcase._errors import UsageError

FORMAT = 1
FILE_NAME = "hardcase.sqlite"
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE,
    full_name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    organiser INTEGER NOT NULL
);
CREATE TABLE sessions (digest BLOB PRIMARY KEY, user INTEGER NOT NULL, expires REAL NOT NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    user INTEGER,  -- NULL: it came by the API
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    submitted REAL NOT NULL,
    rejudgings INTEGER NOT NULL DEFAULT 0,
    verdict TEXT,  -- NULL: it is waiting
    solved INTEGER NOT NULL DEFAULT 0,
    points REAL NOT NULL DEFAULT 0,
    group_points BLOB
);
CREATE INDEX submissions_by_user ON submissions (user, problem);
-- Apart from the rest, so that lists and the scoreboard read little.
CREATE TABLE contents (
    submission INTEGER PRIMARY KEY, source BLOB NOT NULL, result BLOB, counterexample BLOB
);
CREATE TABLE runs (
    token TEXT PRIMARY KEY, created REAL NOT NULL, request BLOB NOT NULL, result BLOB
);
CREATE INDEX runs_by_age ON runs (created);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Store:
    """One writer at a time, and any number of readers that do not wait for it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._write_lock = threading.Lock()
        self._readers: list[sqlite3.Connection] = []
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder_lock = os.open(folder, os.O_RDONLY)
            fcntl.flock(self._folder_lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
            self._writer = self._connect()
            version = self._writer.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise UsageError(f"{self._path} is format {version}; upgrade hardcase to open it")
            self._writer.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            if version == 0:
                self._writer.executescript(_SCHEMA)
        except BlockingIOError as cause:
            raise UsageError(f"another server is using {folder}; choose another --data") from cause
        except (OSError, sqlite3.Error) as cause:
            raise UsageError(f"cannot use {self._path}: {cause}") from cause

    def close(self) -> None:
        for connection in (*self._readers, self._writer):
            connection.close()
        os.close(self._folder_lock)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._write_lock, self._writer:
            yield self._writer

    def write(self, statement: str, *values: object) -> int:
        """Return how many rows it changed."""
        with self.transaction() as database:
            return database.execute(statement, values).rowcount

    def rows(self, query: str, *values: object) -> Sequence[Any]:
        try:
            reader = self._readers.pop()
        except IndexError:
            reader = self._connect()
        try:
            return reader.execute(query, values).fetchall()
        finally:
            self._readers.append(reader)

    def row(self, query: str, *values: object) -> Any:
        return next(iter(self.rows(query, *values)), None)

    def setting(self, key: str) -> bytes | None:
        found = self.row("SELECT value FROM settings WHERE key = ?", key)
        return bytes(found[0]) if found else None

    def set(self, key: str, value: bytes) -> None:
        self.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, check_same_thread=False, timeout=30)
        connection.row_factory = sqlite3.Row
        return connection
