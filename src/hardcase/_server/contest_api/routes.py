"""The Contest API's endpoints."""

from __future__ import annotations

import base64
import io
import time
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from hardcase._errors import UsageError
from hardcase._files.zips import files_in_zip
from hardcase._server.clarifications import ask, tell
from hardcase._server.contest_api.callers import Caller
from hardcase._server.contest_api.feed import EventFeed
from hardcase._server.contest_api.objects import ApiObject, ContestView
from hardcase._server.contest_api.scoreboard import scoreboard_object
from hardcase._server.contest_api.spelling import identifier, language_id
from hardcase._server.downloads import zip_download
from hardcase._server.refusals import RefusedError
from hardcase._server.sources import languages_for, named_files, source_of_files, stored_source
from hardcase._text import storable
from hardcase._version import __version__

Model = TypeVar("Model", bound=BaseModel)

router = APIRouter(prefix="/api", tags=["Contest API"])

_RELEASE = "2026-01"
_MOST_UNZIPPED_KIB = 32 << 10
_TIMES = "time contest_time"
# Each endpoint's properties, and what gives its objects.
_ENDPOINTS: dict[str, tuple[str, Callable[[ContestView], list[ApiObject]]]] = {
    "judgement-types": ("id name penalty solved", ContestView.judgement_types),
    "languages": ("id name entry_point_required extensions", ContestView.languages),
    "problems": (
        "id label name ordinal test_data_count time_limit memory_limit output_limit code_limit"
        " max_score",
        ContestView.problems,
    ),
    "groups": ("id name", lambda view: []),
    "organizations": ("id name", lambda view: []),
    "teams": ("id name label", ContestView.teams),
    "accounts": ("id username name type team_id", ContestView.accounts),
    "submissions": (
        f"id language_id problem_id team_id {_TIMES} entry_point files",
        ContestView.submissions,
    ),
    "judgements": (
        "id submission_id judgement_type_id score current start_time start_contest_time end_time"
        " end_contest_time max_run_time",
        ContestView.judgements,
    ),
    "runs": (f"id judgement_id ordinal judgement_type_id {_TIMES} run_time", ContestView.runs),
    "clarifications": (
        f"id from_team_id to_team_id to_team_ids reply_to_id problem_id text {_TIMES}",
        ContestView.clarifications,
    ),
    "awards": ("id citation team_ids", ContestView.awards),
}


class SentArchive(BaseModel):
    data: str  # a zip, in base64
    mime: Annotated[str, Field(pattern="^application/zip$")] = "application/zip"


class ServerSet(BaseModel):
    """What only the server may set."""

    id: None = None
    time: None = None
    contest_time: None = None


class SentSubmission(ServerSet):
    problem_id: str
    language_id: str
    team_id: str | None = None
    entry_point: Annotated[str | None, Field(max_length=250)] = None
    files: Annotated[list[SentArchive], Field(max_length=1)]


class SentClarification(ServerSet):
    text: str
    problem_id: str | None = None
    reply_to_id: Annotated[str | None, Field(pattern="^[0-9]{1,18}$")] = None
    from_team_id: str | None = None
    to_team_id: str | None = None
    to_team_ids: Annotated[list[str] | None, Field(max_length=1)] = None


class SentThaw(BaseModel):
    id: str
    scoreboard_thaw_time: AwareDatetime


def _view_of(caller: Caller, slug: str) -> ContestView:
    if caller.request.method != "GET":
        caller.check_known()
    return ContestView(caller, slug)


async def _body_of(request: Request) -> bytes | dict[str, Any]:
    """JSON, or the fields and files of the form that DOMjudge's client sends."""
    if request.headers.get("content-type", "").startswith("application/json"):
        return await request.body()
    if "origin" in request.headers:  # a browser may add a remembered password to any site's form
        raise RefusedError(415, "a web page must send JSON")
    async with request.form() as form:
        uploads = (each for _, each in form.multi_items() if not isinstance(each, str))
        return {**form, "uploads": {each.filename: await each.read() for each in uploads}}


_View = Annotated[ContestView, Depends(_view_of)]
_Body = Annotated[bytes | dict[str, Any], Depends(_body_of)]


@router.get("")
def api_information() -> Any:
    """The release of the specification that this follows."""
    return {
        "version": _RELEASE,
        "version_url": f"https://ccs-specs.icpc.io/{_RELEASE}/contest_api",
        "provider": {"name": "hardcase", "version": __version__},
    }


@router.get("/contests")
def list_contests(caller: Caller) -> Any:
    """Those that the caller may know of. Accounts use HTTP Basic; the token is an administrator."""
    known = (each for each in caller.service.db.contests.all() if caller.access(each).knows_of_it)
    return [ContestView(caller, each.slug).contest_object() for each in known]


@router.get("/contests/{slug}")
def get_contest(view: _View) -> Any:
    """One contest."""
    return view.contest_object()


@router.patch("/contests/{slug}")
def thaw_contest(view: _View, body: _Body) -> Any:
    """Thaw the scoreboard now: `scoreboard_thaw_time` may not be in the future."""
    if not view.access.is_organiser:
        raise RefusedError(403, "this is for administrators")
    if (sent := _parsed(SentThaw, body)).id != view.contest.slug:
        raise RefusedError(409, "the id is another contest's")
    if view.contest.thawed or sent.scoreboard_thaw_time.timestamp() > time.time() + 5:
        raise RefusedError(403, "it is thawed already, or that time is in the future")
    view.service.thaw(view.contest)
    return ContestView(view.caller, view.contest.slug).contest_object()


@router.get("/contests/{slug}/access")
def get_access(view: _View) -> Any:
    """What the caller may do, and each endpoint's properties."""
    properties = {"contest": list(view.contest_object()), "state": list(view.state())}
    properties |= {kind: names.split() for kind, (names, _) in _ENDPOINTS.items()}
    capabilities = ["team_submit", "post_clar"] if view.access.team else []
    if view.access.is_organiser:
        capabilities = ["contest_thaw", "proxy_submit", "post_clar"]
    endpoints = [{"type": kind, "properties": names} for kind, names in properties.items()]
    return {"capabilities": capabilities, "endpoints": endpoints}


@router.get("/contests/{slug}/account")
def get_account(view: _View) -> Any:
    """The caller's own."""
    if not (accounts := view.accounts()):
        raise RefusedError(404, "you have not signed in")
    return accounts[0]


@router.get("/contests/{slug}/state")
def get_state(view: _View) -> Any:
    """When it started, froze, ended, thawed and was made final."""
    return view.state()


@router.get("/contests/{slug}/scoreboard")
def get_scoreboard(view: _View, group_id: str = "") -> Response:
    """Frozen, except for administrators."""
    if group_id:
        raise RefusedError(400, "there is no such group")
    return JSONResponse(scoreboard_object(view))


@router.get("/contests/{slug}/event-feed")
def get_event_feed(
    view: _View, since_token: str | None = None, since_id: str | None = None, stream: bool = True
) -> Response:
    """Every change, as NDJSON. With `stream=false` it ends when it has caught up."""
    if since_id is not None:
        raise RefusedError(400, "reconnect with since_token")
    lines = EventFeed(view, since_token).lines(stream=stream)
    unbuffered = {"x-accel-buffering": "no"}  # or nginx would hold events back
    return StreamingResponse(lines, headers=unbuffered, media_type="application/x-ndjson")


@router.post("/contests/{slug}/submissions", status_code=201)
def post_submission(view: _View, body: _Body) -> Response:
    """Submit as a team, or as an administrator for one. DOMjudge's form is taken too."""
    if isinstance(body, dict):
        fields = {f"{name}_id": body.get(name) for name in ("problem", "language")}
        sent = _parsed(SentSubmission, fields | body | {"files": []})
        files = {name or "main": content for name, content in body["uploads"].items()}
    else:
        sent = _parsed(SentSubmission, body)
        try:
            content = base64.b64decode(sent.files[0].data) if sent.files else b""
            files = files_in_zip(io.BytesIO(content), _MOST_UNZIPPED_KIB)
        except (ValueError, UsageError) as cause:
            raise RefusedError(400, f"files must hold one zip, in base64: {cause}") from cause
    user_id, name = _author(view, sent.team_id), _problem(view, sent.problem_id)
    _, problem = view.service.problem(view.access, name)
    languages = {language_id(each.id): each.id for each in languages_for(problem)}
    if sent.language_id not in languages:
        raise RefusedError(400, f"this problem takes the languages {', '.join(languages)}")
    entry = sent.entry_point and storable(sent.entry_point)
    source = source_of_files(problem, files, languages[sent.language_id], entry)
    view.service.limit_rate("10 per minute", "submissions", user_id)
    stored, _ = view.service.grading.submit(name, source, view.contest.id, user_id)
    return _created(view, "submissions", view.submission(stored))


@router.get("/contests/{slug}/submissions/{number}/files")
def get_files(view: _View, number: str) -> Response:
    """The source as a zip, for its team and for administrators."""
    stored = view.stored_submissions([int(number)] if _is_number(number) else [])
    if not stored or not view.may_read(stored[0]):
        raise RefusedError(404, "there is no such submission, or it is not yours")
    files = named_files(stored_source(view.db, stored[0]))
    return zip_download("files", ((name, [content]) for name, content in files.items()))


@router.post("/contests/{slug}/clarifications", status_code=201)
def post_clarification(view: _View, body: _Body) -> Response:
    """Ask as a team, or answer or announce as an administrator."""
    sent = _parsed(SentClarification, body)
    problem = _problem(view, sent.problem_id) if sent.problem_id else None
    to_team = sent.to_team_id or next(iter(sent.to_team_ids or ()), None)
    if sent.from_team_id if view.access.is_organiser else to_team:
        raise RefusedError(403, "messages pass only between a team and the judges")
    if view.access.is_organiser:
        message = tell(
            view.db,
            view.access,
            sent.text,
            problem,
            reply_to_id=int(sent.reply_to_id) if sent.reply_to_id else None,
            to_user_id=_author(view, to_team) if to_team else None,
            to_all=not to_team,
        )
    else:
        message = ask(
            view.service, view.access, _author(view, sent.from_team_id), sent.text, problem
        )
    return _created(view, "clarifications", view.clarifications([message.id])[0])


@router.get("/contests/{slug}/{endpoint}")
def list_objects(view: _View, endpoint: str) -> Response:
    """A collection, such as `problems`, `teams` or `judgements`. Any id in it can be a filter."""
    if endpoint not in _ENDPOINTS:
        raise RefusedError(404, "there is no such endpoint")
    properties, objects = _ENDPOINTS[endpoint]
    query = view.caller.request.query_params
    filters = {n: query[n] or None for n in properties.split() if n.endswith("_id") and n in query}
    return JSONResponse(
        [o for o in objects(view) if all(o.get(n) == v for n, v in filters.items())]
    )


@router.get("/contests/{slug}/{endpoint}/{key}")
def get_object(view: _View, endpoint: str, key: str) -> Any:
    """One object of a collection."""
    number = key.partition("-")[0]
    ids = [int(number)] if _is_number(number) else []
    numbered = {"submissions": view.submissions, "judgements": view.judgements, "runs": view.runs}
    if endpoint in numbered:
        objects = numbered[endpoint](ids)
    else:
        objects = _ENDPOINTS[endpoint][1](view) if endpoint in _ENDPOINTS else []
    if (found := next((each for each in objects if each["id"] == key), None)) is None:
        raise RefusedError(404, "there is no such object")
    return found


def _parsed(model: type[Model], body: bytes | dict[str, Any]) -> Model:
    try:
        return (
            model.model_validate_json(body)
            if isinstance(body, bytes)
            else model.model_validate(body)
        )
    except ValidationError as cause:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in cause.errors()[:5])
        raise RefusedError(400, "; ".join(faults)) from cause


def _author(view: ContestView, team_id: str | None) -> int:
    """The user who acts for the team: the caller, or, if that is an administrator, a member."""
    if view.access.is_organiser:
        if (team := next((t for t in view.lineups if str(t.id) == team_id), None)) is None:
            raise RefusedError(400, "an administrator must name one of the contest's teams")
        return team.members[0].id
    if not (view.caller.user and view.access.team) or team_id not in (
        None,
        str(view.access.team_id),
    ):
        raise RefusedError(403, "you do not take part in this contest as that team")
    return view.caller.user.id


def _problem(view: ContestView, problem_id: str) -> str:
    names = {identifier(name): name for name in view.access.problem_names}
    if problem_id not in names:
        raise RefusedError(400, "there is no such problem")
    return names[problem_id]


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 19


def _created(view: ContestView, endpoint: str, created: ApiObject) -> Response:
    location = f"/api/contests/{view.contest.slug}/{endpoint}/{created['id']}"
    return JSONResponse(created, 201, {"location": location})
