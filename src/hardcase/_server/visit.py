"""One request for a page: who is asking, whether their form is genuine, and rendering for them."""

from __future__ import annotations

import hmac
import secrets
from datetime import datetime
from typing import Annotated

from fastapi import Depends, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from hardcase._server.accounts import SESSION_S, User
from hardcase._server.pages import template
from hardcase._server.refusals import RefusedError, SignInNeededError
from hardcase._server.service import Service

_COOKIE = "hardcase"


class Visit:
    """A visitor who has not signed in gets a cookie too, to which the sign-in form is tied."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.service: Service = request.app.state.service
        self.cookie = request.cookies.get(_COOKIE) or secrets.token_urlsafe()
        self.visitor: User | None = self.service.accounts.of_session(self.cookie)

    @property
    def user(self) -> User:
        if self.visitor is None:
            raise SignInNeededError
        return self.visitor

    @property
    def csrf_token(self) -> str:
        key: str = self.request.app.state.csrf_key
        return hmac.new(key.encode(), self.cookie.encode(), "sha256").hexdigest()

    def page(self, name: str, status: int = 200, /, **values: object) -> Response:
        html = template(f"{name}.html").render(
            layout="layout.html",
            user=self.visitor,
            csrf=self.csrf_token,
            path=self.request.url.path,
            site_title=self.service.problem_set.current().contest.credits.source or "hardcase",
            rules=self.service.rules(),
            when=_when,
            **values,
        )
        return self._with_cookie(HTMLResponse(html.encode("utf-8", "replace"), status))

    def redirect(self, path: str) -> Response:
        return self._with_cookie(RedirectResponse(path, 303))

    def _with_cookie(self, response: Response) -> Response:
        if self.request.cookies.get(_COOKIE) != self.cookie:
            secure = self.request.url.scheme == "https"
            response.set_cookie(_COOKIE, self.cookie, SESSION_S, httponly=True, secure=secure)
        return response


def _when(seconds: float, pattern: str = "%Y-%m-%d %H:%M %Z") -> str:
    return datetime.fromtimestamp(seconds).astimezone().strftime(pattern)


def _signed_in(request: Request) -> Visit:
    visit = Visit(request)
    _ = visit.user
    return visit


def _genuine_form(request: Request, csrf: Annotated[str, Form()] = "") -> Visit:
    visit = Visit(request)
    if not hmac.compare_digest(csrf.encode(), visit.csrf_token.encode()):
        raise RefusedError(
            403, "this form is out of date, or came from another site; load it again"
        )
    return visit


def _signed_in_form(visit: Annotated[Visit, Depends(_genuine_form)]) -> Visit:
    _ = visit.user
    return visit


def organisers_only(request: Request) -> None:
    if not Visit(request).user.organiser:
        raise RefusedError(403, "this is for organisers")


SignedIn = Annotated[Visit, Depends(_signed_in)]
AnyonesForm = Annotated[Visit, Depends(_genuine_form)]
SignedInForm = Annotated[Visit, Depends(_signed_in_form)]
FormText = Annotated[str, Form()]
