"""What the routes share: the database, the engine, the queue and the problem set."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cachetools import TTLCache
from fastapi import Depends, Request
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from hardcase._errors import HardcaseError
from hardcase._formats.sources import load_contest
from hardcase._jobs.job import Executor
from hardcase._judging.engine import Engine
from hardcase._problem.model import Problem
from hardcase._server.access import ContestAccess
from hardcase._server.accounts import PasswordCheck
from hardcase._server.contest_setup import follow_problem_set
from hardcase._server.db import Database
from hardcase._server.db.tables import SiteContest, User
from hardcase._server.grading import Grading
from hardcase._server.problem_set import PAGES_MAY_LAG_S, LiveProblemSet, ServedProblem
from hardcase._server.refusals import RefusedError, StorageError
from hardcase._server.scoreboard import Scoreboards
from hardcase._server.trials import Explanations
from hardcase._server.work_queue import WorkQueue


class Service:
    def __init__(
        self,
        engine: Engine,
        root: Path,
        data_folder: Path,
        executor: Executor,
        threads: int | None = None,
    ) -> None:
        self.engine, self._executor = engine, executor
        self.db = Database(data_folder)
        engine.hide([data_folder, *(root / each for each in ("problems", "reference", "testdata"))])
        self.problem_set = LiveProblemSet(root, data_folder)
        self.contest_file_error = ""
        self._following, self._followed, self._looked = threading.Lock(), object(), 0.0
        self.follow_files(exact=True)
        self.queue = WorkQueue(threads or engine.jobs)
        self.grading = Grading(self.db, self.problem_set, self.queue, executor)
        self.explanations = Explanations(self.db, engine, self.problem_set, self.queue)
        self.scoreboards = Scoreboards(self.db)
        self.passwords = PasswordCheck(self.db, self.limit_rate)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._held: TTLCache[str, object] = TTLCache(200, 3600)
        self._holding = threading.Lock()

    def close(self) -> None:
        self.queue.close()

    def follow_files(self, *, exact: bool = False) -> None:
        """Bring the contests into step with the problem set. Only if `exact` does it wait to."""
        is_due = exact or time.monotonic() > self._looked + PAGES_MAY_LAG_S
        if not is_due or not self._following.acquire(blocking=exact):
            return
        try:
            self.problem_set.list_again()
            state = load_contest(self.problem_set.root), self.problem_set.paths
            self.contest_file_error = ""
            if state != self._followed or not self.db.contests.all():
                with suppress(StorageError):  # it is tried again
                    follow_problem_set(self.db, self.problem_set, state[0])
                    self._followed = state
        except HardcaseError as error:  # it may be what keeps a problem out of sight
            self.contest_file_error = str(error)
        finally:
            self._looked = time.monotonic()
            self._following.release()

    def access(self, contest: SiteContest, user: User | None) -> ContestAccess:
        is_organiser = bool(user and user.organiser)
        team = self.db.teams.of_user(contest.id, user.id) if user and not is_organiser else None
        return ContestAccess(contest, team, is_known=bool(user), is_organiser=is_organiser)

    def accesses(self, user: User | None) -> list[ContestAccess]:
        """To each contest that they know of, the oldest first."""
        is_organiser = bool(user and user.organiser)
        teams = self.db.teams.by_contest(user.id) if user and not is_organiser else {}
        found = (
            ContestAccess(each, teams.get(each.id), is_known=bool(user), is_organiser=is_organiser)
            for each in self.db.contests.all()
        )
        return [each for each in found if each.knows_of_it]

    def main_contest(self) -> SiteContest:
        """The one that an address with no contest in it means: contest.yaml's, else the first."""
        if not (contests := self.db.contests.all()):
            raise RefusedError(404, "there is no contest yet")
        return next((each for each in contests if each.from_file is not None), contests[0])

    def problem(self, access: ContestAccess, name: str) -> tuple[ServedProblem, Problem]:
        if not access.may_enter or name not in access.problem_names:
            raise RefusedError(404, "there is no such problem")
        served = self.problem_set.get(name, exact=access.is_organiser)
        if served.problem is None:
            reason = served.error if access.is_organiser else "this problem is being changed"
            raise RefusedError(503, reason)
        return served, served.problem

    def with_time_limit(self, served: ServedProblem) -> Problem | None:
        """None until a limit that the problem does not state has been measured."""

        def measure() -> None:
            with suppress(HardcaseError):  # grading says what is wrong
                served.timed = served.problem and self._executor.with_time_limit(served.problem)

        if served.timed is None and not served.is_being_timed:
            served.is_being_timed = True
            self.queue.add_to_background(measure)
        return served.timed

    def last_end(self, contest: SiteContest) -> float | None:
        """When the contest ends for those with the most extra time."""
        return contest.rules.clock(None, self.db.teams.most_extra_minutes(contest.id)).closes

    def check_over(self, contest: SiteContest) -> None:
        if time.time() < (self.last_end(contest) or float("inf")):
            raise RefusedError(403, "the contest has not ended for everyone yet")

    def thaw(self, contest: SiteContest) -> None:
        """Show everyone the results that the freeze has hidden."""
        self.check_over(contest)
        if not contest.freeze_minutes:
            raise RefusedError(403, "this contest has no freeze")
        with self.db.contests.editing(contest.id) as edited:
            edited.thawed = edited.thawed or time.time()

    def limit_rate(self, rate: str, what: str, *key: object, cost: int = 1) -> None:
        """At no `cost` it only checks that the limit is not reached."""
        check = self._limiter.hit if cost else self._limiter.test
        if not check(parse(rate), what, *map(str, key)):
            raise RefusedError(429, f"too many {what}: the limit is {rate}")

    def hold(self, key: str, value: object) -> None:
        """Keep for an hour what must never reach the disk, such as new passwords."""
        with self._holding:
            self._held[key] = value

    def held(self, key: str) -> object:
        with self._holding:
            return self._held.get(key)


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service_of)]
