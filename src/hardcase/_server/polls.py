"""Answering the polls of open pages cheaply: most need no query, no thread and no routing.

An answer carries a tag. It is good until it runs out, a contest, team or clarification changes, or
the browser's cookies do, as they do when someone signs in or out.
"""

from __future__ import annotations

import hmac
import random
import time
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from hardcase._server.db.events import EventStore

_LONGEST_S = 90


class UnchangedPolls:
    """Middleware that answers 304 to a request with a tag that is still good."""

    def __init__(self, app: ASGIApp, events: EventStore, key: str) -> None:
        self._app, self._events, self._key = app, events, key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["path"].endswith("/news"):
            headers = Headers(scope=scope)
            state = f"{self._events.notices} {headers.get('cookie')}"  # before anything is read
            scope["poll_digest"] = hmac.digest(self._key, state.encode(), "sha256").hex()[:16]
            until, _, digest = headers.get("if-none-match", "").strip('"').partition("-")
            if digest == scope["poll_digest"] and until.isdecimal() and time.time() < float(until):
                app = Response(status_code=304)
        await app(scope, receive, send)


def poll_tag(scope: Scope, turns: Iterable[float | None]) -> str:
    """`turns` are the times at which the answer changes by itself."""
    now = time.time()
    spread = now + _LONGEST_S * random.uniform(0.5, 1)  # so that tags do not run out together
    until = min([spread, *(at for at in turns if at and at > now - 1)])
    return f'"{int(until)}-{scope["poll_digest"]}"'
