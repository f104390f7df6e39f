"""The checks that every request passes, and the headers that every response gets."""

from __future__ import annotations

import hmac
import ipaddress
import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hardcase._server.refusals import RefusedError

MOST_BODY_MIB = 16
MOST_FORM_MIB = 4
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self';"
    " style-src 'self' 'unsafe-inline'; img-src data:;"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class RequestChecks:
    """Checks the Host and the body's size, and takes the token out of a `/t/TOKEN` prefix.

    Pages of other sites may call the addresses that begin with one of `api_roots`. No cookie goes
    with such a call, so it is worth no more than the token or the password that it shows.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], api_roots: Collection[str]) -> None:
        self._app, self._api_roots = app, api_roots
        self._api = CORSMiddleware(
            app, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"]
        )
        self._hosts = {"localhost", *map(str.lower, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        is_json = "json" in headers.get("content-type", "")
        most_mib = MOST_BODY_MIB if is_json else MOST_FORM_MIB
        too_large = f"a request may hold {most_mib} MiB"
        received = 0

        async def bounded_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most_mib << 20:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
                MutableHeaders(scope=message).setdefault("cache-control", "no-store")
            await send(message)

        path, path_token = scope["path"], None
        if prefixed := re.fullmatch("/t/([^/]+)(/.*)", path):
            path_token, path = prefixed.groups()
        scope = {**scope, "path": path.rstrip("/") or "/", "path_token": path_token}
        app = self._api if [*path.split("/"), ""][1] in self._api_roots else self._app
        if not self._is_ours(headers.get("host", "")):
            app = JSONResponse({"error": "this server has no such name; see --allow-host"}, 400)
        elif int(headers.get("content-length", 0)) > most_mib << 20:
            app = JSONResponse({"error": too_large}, 413)
        await app(scope, bounded_receive, send_with_headers)

    def _is_ours(self, host: str) -> bool:
        """A foreign page can point its name at this machine, but is never named by an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


def is_local_call(request: Request) -> bool:
    """Any web page can make a browser post here. One that came through a proxy is not local."""
    foreign = {"origin", "x-forwarded-for", "forwarded", "x-real-ip"}
    return request.app.state.token is None and foreign.isdisjoint(request.headers.keys())


def given_token(request: Request) -> str:
    return (
        request.scope.get("path_token")
        or request.headers.get("x-auth-token")
        or request.query_params.get("X-Auth-Token", "")
    )


async def api_caller(request: Request) -> bool:
    """Admit a call of the API, and return whether it showed the token."""
    token: str | None = request.app.state.token
    if token is None:
        if not is_local_call(request):
            raise RefusedError(401, "the API takes such calls only with a token; see --token")
        return False
    if not hmac.compare_digest(given_token(request).encode(), token.encode()):
        raise RefusedError(401, "the token is missing or wrong; send it as X-Auth-Token")
    return True
