"""What the routes share: the store, the engine, the queue and the problem set."""

from __future__ import annotations

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from fastapi import Depends, Request
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from hardcase._contest.contest_rules import ContestRules, rules_of
from hardcase._contest.scoreboard import Standing
from hardcase._errors import ToolchainError, UsageError
from hardcase._files.zips import is_zip
from hardcase._jobs.job import Executor
from hardcase._judging.engine import Engine
from hardcase._problem.model import Problem, Source
from hardcase._problem.source import source_from_text
from hardcase._programs import locate
from hardcase._programs.driver import can_answer
from hardcase._programs.language import Language
from hardcase._programs.languages import language_named, languages, unknown_language
from hardcase._programs.outputs import OUTPUTS
from hardcase._server.accounts import Accounts, User
from hardcase._server.problem_set import LiveProblemSet, ServedProblem
from hardcase._server.refusals import RefusedError
from hardcase._server.scoreboard import Scoreboard
from hardcase._server.store import Store
from hardcase._server.submissions import Submissions
from hardcase._server.work_queue import WorkQueue
from hardcase._server.zipped_outputs import unzipped


class Service:
    def __init__(
        self,
        engine: Engine,
        root: Path,
        data_folder: Path,
        executor: Executor,
        threads: int | None = None,
    ) -> None:
        self.engine, self.store = engine, Store(data_folder)
        engine.hide([data_folder, *(root / each for each in ("problems", "reference", "testdata"))])
        self.accounts = Accounts(self.store)
        self.problem_set = LiveProblemSet(root, data_folder)
        self.problem_set.current(exact=True)
        self.queue = WorkQueue(threads or engine.jobs)
        self.submissions = Submissions(self.store, engine, self.problem_set, self.queue, executor)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._scoreboard = Scoreboard(self.store, self.submissions.revisions)

    def close(self) -> None:
        self.queue.close()

    def secret(self, name: str) -> str:
        """Made at the first start, and kept."""
        if (known := self.store.setting(name)) is None:
            self.store.set(name, known := secrets.token_urlsafe().encode())
        return known.decode()

    def rules(self) -> ContestRules:
        if saved := self.store.setting("rules"):
            return msgspec.json.decode(saved, type=ContestRules)
        current = self.problem_set.current()
        scorings = (
            each.problem.judging.scoring for each in current.problems.values() if each.problem
        )
        return rules_of(current.contest, scored=any(s and s.gives_points for s in scorings))

    def problems(self, *, privileged: bool) -> dict[str, ServedProblem]:
        """Only organisers see the problems before the start."""
        visible = privileged or self.rules().has_started
        return self.problem_set.current().problems if visible else {}

    def problem(self, name: str, *, privileged: bool) -> tuple[ServedProblem, Problem]:
        served = self.problems(privileged=privileged).get(name)
        if served is None:
            raise RefusedError(404, "there is no such problem")
        if served.problem is None:
            raise RefusedError(503, served.error if privileged else "this problem is being changed")
        return served, served.problem

    def limit_rate(self, rate: str, what: str, *key: object) -> None:
        if not self._limiter.hit(parse(rate), what, *map(str, key)):
            raise RefusedError(429, f"too many {what}: the limit is {rate}")

    def scoreboard(self, *, frozen: bool) -> list[tuple[int, User, Standing]]:
        names = list(self.problem_set.current().problems)
        return self._scoreboard.ranked(self.rules(), self.accounts.all(), names, frozen=frozen)


def installed_languages() -> list[Language]:
    """Those whose tool is on the path now."""
    found = []
    for language in languages().values():
        with suppress(ToolchainError):
            locate.tool_on_path(language)
            found.append(language)
    return found


def languages_for(problem: Problem) -> list[Language]:
    """Those that can answer the problem."""
    allowed, task = problem.judging.languages, problem.judging.task
    return [
        each
        for each in installed_languages()
        if allowed is None or not allowed.isdisjoint((each.id, *each.aliases))
        if can_answer(each, task) and (each.id != OUTPUTS or task.takes_outputs)
    ]


def source_for(problem: Problem, code: bytes, language_name: str) -> Source:
    """One file, as it is stored. A zip holds outputs, whichever language was chosen."""
    takes_outputs = problem.judging.task.takes_outputs
    if takes_outputs and is_zip(code):
        unzipped(code)  # to refuse it now, if it cannot be read
        return Source("submission", {"main": code}, OUTPUTS)
    if (language := language_named(language_name)) is None:
        raise RefusedError(422, unknown_language(language_name[:100]))
    if takes_outputs and language.id == OUTPUTS and len(problem.judging.cases) > 1:
        raise RefusedError(422, "hand in a zip, with each output named after its test")
    try:
        return source_from_text(
            code, language=language.id, limit_kib=problem.judging.limits.source_kib
        )
    except UsageError as cause:
        raise RefusedError(422, str(cause)) from cause


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service_of)]
