"""The site's scoreboard, kept up to date from the store."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence

from msgspec.json import decode
from msgspec.structs import replace

from hardcase._contest.contest_rules import ContestRules
from hardcase._contest.scoreboard import ScoredSubmission, Standing, ranked, standing_of
from hardcase._server.accounts import User
from hardcase._server.store import Store


class Scoreboard:
    """Works out again only the users whose submissions have changed."""

    def __init__(self, store: Store, revisions: Mapping[int | None, int]) -> None:
        self._store, self._revisions = store, revisions
        self._lock = threading.Lock()
        self._known: dict[tuple[int, bool], tuple[object, Standing]] = {}

    def ranked(
        self, rules: ContestRules, users: Sequence[User], problems: Sequence[str], *, frozen: bool
    ) -> list[tuple[int, User, Standing]]:
        first = self._store.row("SELECT submitted FROM submissions WHERE user ORDER BY id LIMIT 1")
        if rules.start is None and first:  # then the first submission starts the clock
            rules = replace(rules, start=first[0])
        with self._lock:
            rows = [(u, self._of(u, rules, problems, frozen)) for u in users if not u.organiser]
        return ranked(rows)

    def _of(
        self, user: User, rules: ContestRules, problems: Sequence[str], frozen: bool
    ) -> Standing:
        key = (self._revisions.get(user.id), rules, problems)
        if self._known.get((user.id, frozen), (None,))[0] != key:
            rows = self._store.rows(
                "SELECT problem, submitted, verdict, solved, points, group_points"
                " FROM submissions WHERE user = ? ORDER BY id",
                user.id,
            )
            own = (
                ScoredSubmission(name, at, verdict, solved, points, decode(groups or b"{}"))
                for name, at, verdict, solved, points, groups in rows
            )
            self._known[user.id, frozen] = key, standing_of(rules, problems, own, frozen)
        return self._known[user.id, frozen][1]
