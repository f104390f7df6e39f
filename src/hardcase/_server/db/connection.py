"""Opening the file, and transactions on it. What is acknowledged has reached the disk first."""

from __future__ import annotations

import fcntl
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import QueuePool, create_engine, text
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.orm import Session

from hardcase._errors import UsageError
from hardcase._server.db.tables import StoredRow
from hardcase._server.refusals import StorageError

FORMAT = 2
FILE_NAME = "hardcase.sqlite"
_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class _Writing(threading.local):
    session: Session | None = None


class Connections:
    """One writer at a time, and any number of readers that do not wait for it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._write_lock, self._writing = threading.Lock(), _Writing()
        self.notices = time.time_ns()  # see `EventStore.notices`; no two starts share a value
        self._engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            max_overflow=-1,
            pool_use_lifo=True,
        )
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder_lock = os.open(folder, os.O_RDONLY)
            fcntl.flock(self._folder_lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
            self._bring_up_to_date()
        except BlockingIOError as cause:
            raise UsageError(f"another server is using {folder}; choose another --data") from cause
        except (OSError, sqlite3.Error, DBAPIError) as cause:
            raise UsageError(f"cannot use {self._path}: {getattr(cause, 'orig', cause)}") from cause

    def close(self) -> None:
        self._engine.dispose()
        os.close(self._folder_lock)

    @property
    def is_writing(self) -> bool:
        return self._writing.session is not None

    @contextmanager
    def read(self) -> Iterator[Session]:
        if self._writing.session:
            yield self._writing.session
        else:
            with Session(self._engine) as session:
                yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Inside another write of this thread, it is a part of that one."""
        if session := self._writing.session:
            yield session
            session.flush()
            return
        with self._write_lock, Session(self._engine, expire_on_commit=False) as session:
            self._writing.session = session
            try:
                session.execute(text("BEGIN IMMEDIATE"))
                yield session
                session.commit()
            except OperationalError as cause:
                if getattr(cause.orig, "sqlite_errorcode", 0) & 0xFF in _DISK_FAULTS:
                    raise StorageError from cause
                raise
            finally:
                self._writing.session = None
            for callback in session.info.get("after_commit", ()):
                callback()
            self.notices += bool(session.info.get("is_notice"))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.write():
            yield

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Call it once this thread's write is on the disk, before any other write begins."""
        assert self._writing.session
        self._writing.session.info.setdefault("after_commit", []).append(callback)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, 30, isolation_level=None, check_same_thread=False)
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;")
        return connection

    def _bring_up_to_date(self) -> None:
        with self._engine.connect() as connection:
            found = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
            if found > FORMAT:
                raise UsageError(f"{self._path} is format {found}; upgrade hardcase to open it")
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            if found == FORMAT:
                return
            if found:
                copy = self._path.with_name(f"hardcase.format-{found}.sqlite")
                copy.unlink(missing_ok=True)  # of an attempt that was cut short
                copy.touch(0o600)
                connection.exec_driver_sql("VACUUM INTO ?", (str(copy),))
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            if found:
                from hardcase._server.db.migrations import migrate

                migrate(connection, found)
            else:
                StoredRow.metadata.create_all(connection)
            connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")
            connection.commit()


class Store:
    """The queries and changes of one kind of thing."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._read, self._write = connections.read, connections.write
