"""Judge0's routes, as its release 1.13.1 has them."""

from __future__ import annotations

import asyncio
import base64
import json
import platform
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool

from hardcase._programs.languages import languages
from hardcase._server import judge0_runs
from hardcase._server.grading import MOST_WAITING_BY_API
from hardcase._server.guard import MOST_FORM_MIB, api_caller
from hardcase._server.judge0_runs import LANGUAGE_IDS, LIMITS, STATUSES, Judge0Request, Judge0Runs
from hardcase._server.refusals import RefusedError
from hardcase._server.service import TheService
from hardcase._server.sources import installed_languages
from hardcase._version import __version__

router = APIRouter(tags=["Judge0"], dependencies=[Depends(api_caller)])

_VERSION = "1.13.1"  # clients choose language ids by it
_MOST_IN_A_BATCH = 20
_USUAL_FIELDS = "token,stdout,stderr,compile_output,message,time,memory,status"
_TEXTS = (
    "source_code",
    "stdin",
    "expected_output",
    "stdout",
    "stderr",
    "compile_output",
    "message",
)
_SCHEMA = {
    "requestBody": {"content": {"application/json": {"schema": Judge0Request.model_json_schema()}}}
}


async def _runs_of(request: Request) -> Judge0Runs:
    runs: Judge0Runs = request.app.state.judge0_runs
    return runs


async def _fields_of(request: Request) -> object:
    """Judge0 takes a form as well as JSON. In a form, an empty field is one that is not given."""
    if "json" not in request.headers.get("content-type", ""):
        form = await request.form(max_part_size=MOST_FORM_MIB << 20)
        return {name: value for name, value in form.items() if value}
    try:
        return json.loads(await request.body())
    except (ValueError, RecursionError) as cause:
        raise RefusedError(400, "the body is not JSON") from cause


_Runs = Annotated[Judge0Runs, Depends(_runs_of)]


@router.post("/submissions", status_code=201, openapi_extra=_SCHEMA)
async def create(
    runs: _Runs,
    body: Annotated[object, Depends(_fields_of)],
    base64_encoded: str = "",
    wait: str = "",
    fields: str = "",
) -> Response:
    """Queue a run and give its `token`; with `wait=true`, give its result."""
    request = await run_in_threadpool(_checked, body, base64_encoded == "true")
    if isinstance(request, dict):
        return JSONResponse(request, 422)
    ((token, done),) = await run_in_threadpool(runs.create, [request])
    if wait != "true":
        return JSONResponse({"token": token}, 201)
    await asyncio.shield(asyncio.wrap_future(done))
    try:
        found = await run_in_threadpool(runs.get, token)
        return JSONResponse(_shown(found, fields, base64_encoded == "true"), 201)
    except RefusedError as refusal:
        return JSONResponse({"token": token, "error": str(refusal)}, 201)


@router.post("/submissions/batch", status_code=201)
def create_batch(
    runs: _Runs, submissions: Annotated[list[Any], Body(embed=True)], base64_encoded: str = ""
) -> Response:
    """Queue up to 20 runs. The answer has a token, or the errors, for each."""
    _check_batch_size(len(submissions))
    requests = [_checked(each, base64_encoded == "true") for each in submissions]
    valid = [each for each in requests if isinstance(each, Judge0Request)]
    tokens = iter(runs.create(valid))
    answers = [each if isinstance(each, dict) else {"token": next(tokens)[0]} for each in requests]
    return JSONResponse(answers, 201 if valid else 422)


@router.get("/submissions/batch")
def get_batch(runs: _Runs, tokens: str = "", base64_encoded: str = "", fields: str = "") -> Any:
    """The runs with these comma-separated tokens; null for one that is unknown."""
    wanted = list(filter(None, tokens.split(",")))
    _check_batch_size(len(wanted))
    return {
        "submissions": [
            _shown(runs.get(token), fields, base64_encoded == "true") for token in wanted
        ]
    }


@router.get("/submissions/{token}")
def get(runs: _Runs, token: str, base64_encoded: str = "", fields: str = "") -> Any:
    """A run as far as it has come. `fields` is a comma-separated list, or `*`."""
    if (found := runs.get(token)) is None:
        raise RefusedError(404, "there is no such submission")
    return _shown(found, fields, base64_encoded == "true")


@router.get("/submissions")
@router.delete("/submissions/{token}")
@router.post("/authorize")
def not_offered() -> None:
    """Always refused: runs cannot be listed or deleted."""
    raise RefusedError(403, "this server neither lists nor deletes submissions")


@router.post("/authenticate")
def authenticate() -> Response:
    """Answers 200 if the token is right."""
    return Response()


@router.get("/languages")
@router.get("/languages/all")
def list_languages() -> Any:
    """Judge0's ids for the languages that are installed."""
    names = {each.id: each.name for each in installed_languages()}
    return [
        {"id": n, "name": names[ours], "is_archived": False}
        for n, ours in sorted(LANGUAGE_IDS.items())
        if ours in names
    ]


@router.get("/languages/{number}")
def get_language(number: int) -> Any:
    """One language."""
    if (language := languages().get(LANGUAGE_IDS.get(number, ""))) is None:
        raise RefusedError(404, "there is no such language")
    source_file = f"main{language.extensions[0]}"
    return {"id": number, "name": language.name, "is_archived": False, "source_file": source_file}


@router.get("/statuses")
def statuses() -> Any:
    """What each status id means."""
    return [{"id": number, "description": text} for number, text in STATUSES.items()]


@router.get("/about")
def about() -> Any:
    """The release of Judge0 whose API this follows."""
    return {"version": _VERSION, "server": f"hardcase {__version__}"}


@router.get("/version")
def version() -> Response:
    """The same, as text."""
    return Response(_VERSION, media_type="text/plain")


@router.get("/system_info")
def system_info(service: TheService) -> Any:
    """The processor, and how many programs run at once."""
    return {"Architecture": platform.machine(), "CPU(s)": str(service.engine.jobs)}


@router.get("/workers")
def workers(service: TheService) -> Any:
    """The size of the queue."""
    return [{"queue": "default", "size": service.queue.size, "available": service.queue.threads}]


@router.get("/config_info")
def config_info() -> Any:
    """The default and greatest limits, and what is switched on."""
    on = (
        "additional_files",
        "batched_submissions",
        "command_line_arguments",
        "compiler_options",
        "wait_result",
    )
    per_process = [f"per_process_and_thread_{what}_limit" for what in ("time", "memory")]
    off = ("callbacks", "network", "submission_delete", *per_process)
    return {
        **{name: usual for name, (usual, _) in LIMITS.items()},
        **{f"max_{name}": most for name, (_, most) in LIMITS.items()},
        **{f"enable_{name}": name in on for name in (*on, *off)},
        **{f"allow_enable_{name}": False for name in ("network", *per_process)},
        **dict.fromkeys(
            ("maintenance_mode", "redirect_stderr_to_stdout", "use_docs_as_homepage"), False
        ),
        **dict.fromkeys(
            ("callbacks_max_tries", "callbacks_timeout", "submission_cache_duration"), 0
        ),
        "allowed_languages_for_compile_options": [
            languages()[n].name for n in judge0_runs.OPTION_LANGUAGES
        ],
        "max_extract_size": judge0_runs.MOST_EXTRACTED_KB,
        "max_queue_size": MOST_WAITING_BY_API,
        "max_submission_batch_size": _MOST_IN_A_BATCH,
    }


def _check_batch_size(size: int) -> None:
    if not 0 < size <= _MOST_IN_A_BATCH:
        raise RefusedError(400, f"a batch holds 1 to {_MOST_IN_A_BATCH} submissions")


def _checked(body: object, encoded: bool) -> Judge0Request | dict[str, list[str]]:
    """The request, or by field what is wrong with it."""
    try:
        return Judge0Request.model_validate(body, context=encoded)
    except ValidationError as error:
        faults: dict[str, list[str]] = {}
        for each in error.errors():
            message = "can't be blank" if each["type"] == "missing" else each["msg"]
            name = str(each["loc"][0]) if each["loc"] else "submission"
            faults.setdefault(name, []).append(message.removeprefix("Value error, "))
        return faults


def _shown(found: dict[str, Any] | None, fields: str, encoded: bool) -> dict[str, Any] | None:
    if found is None:
        return None
    names = list(found) if fields == "*" else (fields or _USUAL_FIELDS).split(",")
    if unknown := [name for name in names if name not in found]:
        raise RefusedError(400, f"invalid fields: [{', '.join(unknown)[:200]}]")
    chosen = {name: found[name] for name in names}
    try:
        for name in () if encoded else chosen.keys() & _TEXTS:
            chosen[name] = chosen[name] and base64.b64decode(chosen[name]).decode()
    except UnicodeDecodeError as cause:
        raise RefusedError(400, "some attributes are not UTF-8; use base64_encoded=true") from cause
    return chosen
