"""Putting the site and the API together."""

from __future__ import annotations

from collections.abc import Collection

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from hardcase._server.guard import RequestChecks
from hardcase._server.judge0_runs import Judge0Runs
from hardcase._server.pages import STATIC
from hardcase._server.refusals import RefusedError, SignInNeededError
from hardcase._server.routes import grading_api, judge0, learner, organiser, sandbox_fusion, sign_in
from hardcase._server.service import Service
from hardcase._server.visit import Visit
from hardcase._version import __version__

ROUTERS = [
    each.router for each in (sign_in, learner, organiser, grading_api, judge0, sandbox_fusion)
]
_RETRY_AFTER_S = {429: "60", 503: "5"}


def make_app(service: Service, token: str | None, hosts: Collection[str] = ()) -> ASGIApp:
    """With no `token` the API is open, which suits only a server on loopback."""
    app = FastAPI(title="hardcase", version=__version__, docs_url=None, redoc_url=None)
    app.state.service, app.state.token = service, token
    app.state.csrf_key = service.secret("csrf_key")
    app.state.judge0_runs = Judge0Runs(service)
    for router in reversed(ROUTERS):  # routes are tried in order, and /run_code is the busiest
        app.include_router(router)
    script = (STATIC / "site.js").read_bytes()

    @app.get("/site.js", include_in_schema=False)
    async def site_script() -> Response:
        return Response(script, media_type="text/javascript")

    @app.get("/docs", include_in_schema=False)
    def api_page(request: Request) -> Response:
        """The usual viewers load their code from the internet, so this one is rendered here."""
        return Visit(request).page("api", document=app.openapi(), needs_token=token is not None)

    @app.exception_handler(SignInNeededError)
    def to_sign_in(request: Request, error: Exception) -> Response:
        return RedirectResponse("/sign-in", 303)

    for kind in (RefusedError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    return RequestChecks(app, hosts)


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()[:5])
        status, reason = 422, "; ".join(faults)
    elif isinstance(error, HTTPException):
        status, reason = error.status_code, error.detail
    else:
        assert isinstance(error, RefusedError)
        status, reason = error.status, str(error)
    if "text/html" in request.headers.get("accept", ""):
        response = Visit(request).page("refusal", status, reason=reason)
    else:
        response = JSONResponse({"error": reason.encode("utf-8", "replace").decode()}, status)
    if status in _RETRY_AFTER_S:
        response.headers["retry-after"] = _RETRY_AFTER_S[status]
    return response
