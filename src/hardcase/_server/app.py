"""Putting the site and the APIs together, and answering a request that is refused."""

from __future__ import annotations

from collections.abc import Collection
from urllib.parse import unquote, urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from hardcase._server.contest_api import routes as contest_api
from hardcase._server.guard import RequestChecks
from hardcase._server.judge0_runs import Judge0Runs
from hardcase._server.polls import UnchangedPolls
from hardcase._server.refusals import RefusedError, SignInNeededError
from hardcase._server.routes import (
    assets,
    contests,
    grading_api,
    judge0,
    problems,
    sandbox_fusion,
    sign_in,
    submissions,
)
from hardcase._server.routes.organiser import (
    accounts,
    overview,
    people,
    rejudges,
    results,
    settings,
    sources,
)
from hardcase._server.service import Service
from hardcase._server.visit import PART_HEADER, Visit, own_address
from hardcase._version import __version__

# Routes are tried in order, so the busiest come first.
ROUTERS = [
    each.router
    for each in (
        *(sandbox_fusion, contests, problems, submissions, assets, judge0, grading_api, sign_in),
        *(contest_api, settings, overview, accounts, people, rejudges, results, sources),
    )
]
_RETRY_AFTER_S = {429: "60", 503: "5"}


def make_app(service: Service, token: str | None, hosts: Collection[str] = ()) -> ASGIApp:
    """With no `token` the API is open, which suits only a server on loopback."""
    app = FastAPI(title="hardcase", version=__version__, docs_url=None, redoc_url=None)
    app.state.service, app.state.token = service, token
    app.state.csrf_key = service.db.users.secret("csrf_key")
    app.state.judge0_runs = Judge0Runs(service)
    for router in ROUTERS:
        app.include_router(router)
    for kind in (RefusedError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    app.add_exception_handler(SignInNeededError, _to_sign_in)
    polled = UnchangedPolls(app, service.db.events, app.state.csrf_key)
    calls = (route for router in ROUTERS if router.include_in_schema for route in router.routes)
    return RequestChecks(
        polled, hosts, {r.path.split("/")[1] for r in calls if isinstance(r, Route)}
    )


class _FormAgain(Response):
    """The page that a refused form came from, with the reason and with all that was typed."""

    def __init__(self, request: Request, refusal: RefusedError) -> None:
        super().__init__()
        sent = request.scope["sent_form"]
        path, _, query = own_address(str(sent.get("page"))).partition("?")
        kept = (
            "type",
            "asgi",
            "http_version",
            "scheme",
            "server",
            "client",
            "headers",
            "root_path",
        )
        self._app: ASGIApp = request.app
        self._scope = {name: request.scope[name] for name in kept} | {
            "method": "GET",
            "path": unquote(path),
            "query_string": query.encode(),
            "refusal": refusal,
            "filled_form": (request.scope["path"], sent),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(self._scope, receive, send)


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()[:5])
        error = RefusedError(422, "; ".join(faults))
    elif isinstance(error, HTTPException):
        error = RefusedError(error.status_code, error.detail)
    assert isinstance(error, RefusedError)
    error = request.scope.setdefault("refusal", error)  # the form's own page may be gone too
    is_part, path = PART_HEADER in request.headers, request.scope["path"]
    if "page" in request.scope.get("sent_form", ()) and not is_part:
        return _FormAgain(request, error)
    if is_part or ("text/html" in request.headers.get("accept", "") and path[:5] != "/api/"):
        response = Visit(request).page("refusal")
    else:
        reason = str(error).encode("utf-8", "replace").decode()
        named = {"code": error.status, "message": reason} if path[:13] == "/api/contests" else {}
        response = JSONResponse(named or {"error": reason}, error.status)
        if named and error.status == 401:
            response.headers["www-authenticate"] = 'Basic realm="hardcase", charset="UTF-8"'
    if error.status in _RETRY_AFTER_S:
        response.headers["retry-after"] = _RETRY_AFTER_S[error.status]
    return response


def _to_sign_in(request: Request, error: Exception) -> Response:
    if PART_HEADER in request.headers:
        return Response(status_code=401)
    sent = request.scope.get("sent_form", {})
    wanted = Visit(request).here if request.method == "GET" else own_address(str(sent.get("page")))
    return RedirectResponse("/sign-in" + f"?{urlencode({'next': wanted})}" * (wanted != "/"), 303)
