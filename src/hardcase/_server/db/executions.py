"""Judge0's submissions. Finished ones are kept for a week, or until newer ones need the room."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from functools import partial

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hardcase._server.db.connection import Connections, Store
from hardcase._server.db.tables import StoredExecution

MOST_KEPT_BYTES = 256 << 20
_KEPT_S = 7 * 24 * 3600


class ExecutionStore(Store):
    def __init__(self, connections: Connections) -> None:
        super().__init__(connections)
        with self._read() as session:
            self._bytes: int = session.scalar(select(func.sum(StoredExecution.size))) or 0

    def get(self, token: str) -> StoredExecution | None:
        with self._read() as session:
            return session.get(StoredExecution, token)

    def waiting(self) -> Sequence[str]:
        query = select(StoredExecution.token).where(StoredExecution.result.is_(None))
        with self._read() as session:
            return session.scalars(query.order_by(StoredExecution.created)).all()

    def add(self, requests: Mapping[str, bytes]) -> None:
        """`requests` is by token."""
        with self._write() as session:
            self._make_room(session, sum(map(len, requests.values())))
            session.add_all(
                StoredExecution(token=token, created=time.time(), size=len(text), request=text)
                for token, text in requests.items()
            )

    def finish(self, token: str, result: bytes) -> None:
        with self._write() as session:
            self._make_room(session, len(result))
            run = session.get_one(StoredExecution, token)
            run.result, run.size = result, run.size + len(result)

    def _make_room(self, session: Session, wanted: int) -> None:
        table, total, doomed = StoredExecution, self._bytes + wanted, []
        finished = select(table.token, table.created, table.size).where(table.result.is_not(None))
        with session.connection().execute(finished.order_by(table.created)) as oldest:
            for token, created, size in oldest:
                if total <= MOST_KEPT_BYTES and created > time.time() - _KEPT_S:
                    break
                doomed.append(token)
                total -= size
        for token in doomed:
            session.execute(delete(table).filter_by(token=token))
        self._connections.after_commit(partial(setattr, self, "_bytes", total))
