"""Our own API: grading a submission against a problem of the set."""

from __future__ import annotations

import asyncio
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from hardcase._problem.model import Problem
from hardcase._report.html.feedback import learners_view
from hardcase._server.access import ContestAccess
from hardcase._server.guard import api_caller
from hardcase._server.refusals import RefusedError
from hardcase._server.service import Service, TheService
from hardcase._server.sources import installed_languages, source_for
from hardcase._workflows.overview import summarize

router = APIRouter(prefix="/api", tags=["Grading"], dependencies=[Depends(api_caller)])

HasToken = Annotated[bool, Depends(api_caller)]


class SubmissionRequest(BaseModel):
    problem: str
    language: str
    source: str


@router.get("/problems")
def list_problems(service: TheService, has_token: HasToken) -> Any:
    """The problems and their limits. Before the start, that takes the token."""
    served = map(service.problem_set.get, _problem_names(service, has_token))
    return [
        msgspec.to_builtins(summarize(each.problem)) | {"id": each.id}
        for each in served
        if each.problem
    ]


@router.get("/languages")
def list_languages() -> Any:
    """The languages that are installed."""
    return [{"id": each.id, "name": each.name} for each in installed_languages()]


@router.post("/submissions", status_code=201)
async def submit(
    service: TheService, has_token: HasToken, body: SubmissionRequest, wait: bool = False
) -> Any:
    """Store a submission and queue it. With `wait`, answer once it has been graded."""
    problem = await run_in_threadpool(_problem, service, body.problem, has_token)
    source = source_for(problem, body.source.encode("utf-8", "replace"), body.language)
    stored, graded = await run_in_threadpool(service.grading.submit, body.problem, source)
    if wait:
        await asyncio.shield(asyncio.wrap_future(graded))
    return await run_in_threadpool(_document, service, stored.token, has_token)


@router.get("/submissions/{token}")
def get_submission(service: TheService, has_token: HasToken, token: str) -> Any:
    """`status` is `queued`, `running` or `done`; `result` is then as in `judge grade --json`.

    Without the server's token it tells of a secret test only its verdict, in `secret_verdicts`.
    """
    return _document(service, token, has_token)


def _problem_names(service: Service, has_token: bool) -> list[str]:
    """Without the token, those that every account may see."""
    service.follow_files()
    contests = sorted(service.db.contests.all(), key=lambda each: each.from_file is None)
    accesses = [ContestAccess(c, None, is_known=True, is_organiser=has_token) for c in contests]
    names = [name for each in accesses if each.may_enter for name in each.problem_names]
    return list(dict.fromkeys([*names, *(service.problem_set.paths if has_token else ())]))


def _problem(service: Service, name: str, has_token: bool) -> Problem:
    if name not in _problem_names(service, has_token):
        raise RefusedError(404, "there is no such problem")
    served = service.problem_set.get(name)
    if served.problem is None:
        raise RefusedError(503, served.error if has_token else "this problem is being changed")
    return served.problem


def _document(service: Service, token: str, has_token: bool) -> dict[str, object]:
    stored = service.db.submissions.with_token(token)
    if stored is None or not (has_token or stored.problem in _problem_names(service, has_token)):
        raise RefusedError(404, "there is no such submission")
    running = stored.judgement.id in service.grading.progress
    result = service.db.submissions.result(stored.judgement.id)
    return {
        "token": token,
        "status": "done" if result else "running" if running else "queued",
        "verdict": result and result.verdict,
        "result": msgspec.to_builtins(
            result if has_token or not result else learners_view(result)[0]
        ),
        "secret_verdicts": [case.verdict for case in result.cases if not case.public]
        if result
        else [],
    }
