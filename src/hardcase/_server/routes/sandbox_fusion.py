"""SandboxFusion's `/run_code`, which training frameworks call."""

from __future__ import annotations

import asyncio
import base64
import binascii
import posixpath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from hardcase._errors import HardcaseError, UsageError
from hardcase._judging.results import Verdict
from hardcase._programs.language import Language
from hardcase._programs.languages import language_named, unknown_language
from hardcase._sandbox.cancel import Scope
from hardcase._server.execution import (
    MOST_FILES,
    Executed,
    ExecutionRequest,
    checked_names,
    execute,
)
from hardcase._server.grading import API, MOST_WAITING_BY_API
from hardcase._server.guard import api_caller
from hardcase._server.refusals import RefusedError
from hardcase._server.service import Service, TheService

router = APIRouter(tags=["SandboxFusion"], dependencies=[Depends(api_caller)])

_USUAL_MEMORY_MIB, _MOST_MEMORY_MIB = 1024, 4096
# verl waits for the two timeouts and 10 s more, and tries again only after a 504.
_SPARE_S = 8
_Timeout = Annotated[float, Field(gt=0, le=120)]


class RunCodeRequest(BaseModel):
    code: str
    language: str
    stdin: str | None = None
    compile_timeout: _Timeout = 10
    run_timeout: _Timeout = 10
    memory_limit_MB: Annotated[int, Field(le=_MOST_MEMORY_MIB)] = -1  # noqa: N815 (its own name)
    files: dict[str, str | None] = {}
    fetch_files: Annotated[list[str], Field(max_length=MOST_FILES)] = []


@router.get("/v1/ping")
async def ping() -> Any:
    """Answers `pong`."""
    return "pong"


@router.post("/run_code")
async def run_code(service: TheService, body: RunCodeRequest, call: Request) -> Response:
    """Run a program and answer when it has ended. `Success` means that it exited with 0.

    A call that cannot start in time gets 504. One whose caller hangs up is stopped.
    """
    if (language := language_named(body.language)) is None:
        raise RefusedError(422, unknown_language(body.language[:100]))
    try:
        files = checked_names(
            {name: base64.b64decode(text or "") for name, text in body.files.items()}
        )
    except (binascii.Error, ValueError, UsageError) as cause:
        raise RefusedError(422, f"files: {cause}") from cause
    request = ExecutionRequest(
        code=body.code.encode("utf-8", "replace"),
        stdin=(body.stdin or "").encode("utf-8", "replace"),
        cpu_s=body.run_timeout,
        wall_s=body.run_timeout,
        memory_mib=body.memory_limit_MB if body.memory_limit_MB > 0 else _USUAL_MEMORY_MIB,
        build_time_s=body.compile_timeout,
        files=files,
        fetch=tuple(body.fetch_files),
        java_assertions=True,
    )
    service.queue.check_room(API, MOST_WAITING_BY_API)
    scope = Scope()
    work = service.queue.add(API, lambda: scope.run(lambda: _answer(service, language, request)))
    answer, hung_up = asyncio.wrap_future(work), asyncio.ensure_future(call.receive())
    either: list[asyncio.Future[Any]] = [answer, hung_up]
    patience_s = _SPARE_S + (0 if language.build_steps else body.compile_timeout)
    try:
        await asyncio.wait(either, timeout=patience_s, return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            if service.queue.withdraw(API, work):
                raise RefusedError(504, "the cores are busy, and it was not run; try again")
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if answer.done():
            return answer.result()
        scope.cancel()
        answer.cancel()
        raise RefusedError(400, "the caller hung up")
    finally:
        hung_up.cancel()


def _answer(service: Service, language: Language, request: ExecutionRequest) -> Response:
    try:
        done = execute(service.engine, language, request)
    except HardcaseError as error:
        empty = dict.fromkeys(("compile_result", "run_result", "executor_pod_name"))
        return JSONResponse({"status": "SandboxError", "message": str(error), "files": {}, **empty})
    fetched = {name: done.fetched.get(posixpath.normpath(name)) for name in request.fetch}
    return JSONResponse(
        {
            "status": "Success" if done.verdict is Verdict.AC else "Failed",
            "message": done.message if done.verdict in (Verdict.MLE, Verdict.OLE) else "",
            "compile_result": _compile_result(done) if language.build_steps else None,
            "run_result": _run_result(done),
            "executor_pod_name": None,
            "files": {n: base64.b64encode(c).decode() for n, c in fetched.items() if c is not None},
        }
    )


def _compile_result(done: Executed) -> dict[str, object]:
    timed_out = done.run is None and "took longer" in done.message
    return {
        "status": "TimeLimitExceeded" if timed_out else "Finished",
        "execution_time": done.build_s,
        "return_code": None if timed_out else int(done.run is None),
        "stdout": "",
        "stderr": done.compiler_output,
    }


def _run_result(done: Executed) -> dict[str, object] | None:
    if (run := done.run) is None:
        return None
    timed_out = done.verdict is Verdict.TLE
    status = run.exit_code if run.signal is None else -run.signal
    return {
        "status": "TimeLimitExceeded" if timed_out else "Finished",
        "execution_time": run.wall_s,
        "cpu_time": run.cpu_s,
        "return_code": None if timed_out else -9 if run.stopped else status,
        "stdout": run.stdout.read().decode(errors="replace"),
        "stderr": run.stderr.decode(errors="replace"),
    }
