"""The forms that have had their effect, so that none has it twice."""

from __future__ import annotations

import time

from sqlalchemy import delete

from hardcase._server.db.connection import Store
from hardcase._server.db.tables import DoneAction

_KEPT_S = 24 * 3600


class ActionStore(Store):
    def get(self, key: str) -> DoneAction | None:
        with self._read() as session:
            return session.get(DoneAction, key)

    def add(self, key: str, location: str, message: str) -> None:
        now = time.time()
        with self._write() as session:
            session.execute(delete(DoneAction).where(DoneAction.time < now - _KEPT_S))
            session.add(DoneAction(key=key, location=location, message=message, time=now))
