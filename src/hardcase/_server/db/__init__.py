"""The server's data, in one SQLite file. No other package knows SQL.

`tables.py` is the schema, and `Database` has an attribute for each kind of thing in it. Their
methods return rows that are plain values: no session leaves this package. Each method is one
transaction, unless it is called inside `Database.transaction()`, which makes one of them all.
Whatever changes a contest appends to `events` in that same transaction, so that the log has no
gap; scoreboards and the event feed follow it. `migrations/` brings older formats up to date.
"""

from __future__ import annotations

from pathlib import Path

from hardcase._server.db.actions import ActionStore
from hardcase._server.db.clarifications import ClarificationStore
from hardcase._server.db.connection import Connections
from hardcase._server.db.contests import ContestStore
from hardcase._server.db.events import EventStore
from hardcase._server.db.executions import ExecutionStore
from hardcase._server.db.rejudges import RejudgeStore
from hardcase._server.db.submissions import SubmissionStore
from hardcase._server.db.teams import TeamStore
from hardcase._server.db.users import UserStore


class Database:
    def __init__(self, folder: Path) -> None:
        connections = Connections(folder)
        self.transaction, self.after_commit = connections.transaction, connections.after_commit
        self.close = connections.close
        self.events = EventStore(connections)
        self.teams = TeamStore(connections)
        self.users = UserStore(connections, self.teams)
        self.contests = ContestStore(connections, self.teams)
        self.submissions = SubmissionStore(connections)
        self.rejudges = RejudgeStore(connections)
        self.clarifications = ClarificationStore(connections)
        self.actions = ActionStore(connections)
        self.executions = ExecutionStore(connections)
