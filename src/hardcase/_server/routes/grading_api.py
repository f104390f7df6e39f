"""Our own API: grading a submission against a problem of the set."""

from __future__ import annotations

import asyncio
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from hardcase._report.html.feedback import learners_view
from hardcase._server.guard import api_caller
from hardcase._server.refusals import RefusedError
from hardcase._server.service import Service, TheService, installed_languages, source_for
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
    served = service.problems(privileged=has_token).values()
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
    _, problem = await run_in_threadpool(service.problem, body.problem, privileged=has_token)
    source = source_for(problem, body.source.encode("utf-8", "replace"), body.language)
    row, graded = await run_in_threadpool(service.submissions.submit, None, body.problem, source)
    if wait:
        await asyncio.shield(asyncio.wrap_future(graded))
    return await run_in_threadpool(_document, service, row["token"], has_token)


@router.get("/submissions/{token}")
def get_submission(service: TheService, has_token: HasToken, token: str) -> Any:
    """`status` is `queued`, `running` or `done`; `result` is then as in `judge grade --json`.

    Without the server's token it tells of a secret test only its verdict, in `secret_verdicts`.
    """
    return _document(service, token, has_token)


def _document(service: Service, token: str, has_token: bool) -> dict[str, object]:
    row = service.store.row("SELECT * FROM submissions WHERE token = ? AND user IS NULL", token)
    if row is None or not (has_token or service.rules().has_started):
        raise RefusedError(404, "there is no such submission")
    result = service.submissions.contents(row)[1]
    running = row["id"] in service.submissions.progress
    return {
        "token": token,
        "status": "done" if result else "running" if running else "queued",
        "verdict": row["verdict"],
        "result": msgspec.to_builtins(
            result if has_token or not result else learners_view(result)[0]
        ),
        "secret_verdicts": [case.verdict for case in result.cases if not case.public]
        if result
        else [],
    }
