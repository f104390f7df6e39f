"""One request for a page: who is asking, whether their form is genuine, and rendering for them."""

from __future__ import annotations

import hashlib
import hmac
import inspect
import secrets
import time
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Annotated, ParamSpec
from urllib.parse import quote, unquote

from fastapi import Depends, Form, Path, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from markupsafe import Markup
from starlette.datastructures import FormData

from hardcase._server.access import ContestAccess
from hardcase._server.db import Database
from hardcase._server.db.tables import User
from hardcase._server.db.users import SESSION_S
from hardcase._server.pages import template
from hardcase._server.refusals import RefusedError, SignInNeededError
from hardcase._server.service import Service

Parameters = ParamSpec("Parameters")

_COOKIE, _MESSAGE_COOKIE = "hardcase", "hardcase-done"
_HIDDEN = ("csrf", "once", "page")  # the fields that every form has
_MOST_FIELDS = 20_000  # a form may have a few for each problem, or one for each account
PART_HEADER = "x-part"  # asks for a page's live part alone. Its value is the id of the page's user


class Done(RedirectResponse):
    """The answer to a form that has had its effect: where to go, and what to say there."""

    def __init__(self, location: str, message: str = "") -> None:
        super().__init__(location, 303)
        self.message = message
        if message:
            self.set_cookie(_MESSAGE_COOKIE, quote(message)[:3000], 60, httponly=True)


class PageForm:
    """One form of a page. If it has just been refused, its fields hold what was sent."""

    def __init__(self, action: str, hidden: Markup, sent: FormData | None) -> None:
        self.action, self.hidden, self._sent = action, hidden, sent
        self.was_refused = sent is not None

    def value(self, name: str, usual: object = "") -> str:
        sent = self._sent.get(name) if self._sent else None
        return sent if isinstance(sent, str) else "" if usual is None else str(usual)

    def has(self, name: str, value: object, usual: bool = False) -> bool:
        return usual if self._sent is None else str(value) in self._sent.getlist(name)


class Visit:
    """A visitor who has not signed in gets a cookie too, to which the sign-in form is tied."""

    access: ContestAccess  # on a contest's pages

    def __init__(self, request: Request, sent: FormData | None = None) -> None:
        self.request, self.sent = request, sent or FormData()
        self.service: Service = request.app.state.service
        self.db: Database = self.service.db
        self.cookie = request.cookies.get(_COOKIE) or secrets.token_urlsafe()
        self.visitor: User | None = self.db.users.of_session(self.cookie)
        self.wants_part = PART_HEADER in request.headers
        self.address = request.client.host if request.client else ""
        self._nonce = secrets.token_urlsafe(12)

    @property
    def user(self) -> User:
        if self.visitor is None:
            raise SignInNeededError
        return self.visitor

    @cached_property
    def teammate_ids(self) -> list[int]:
        """Those whose work in the contest is the visitor's too, the visitor among them."""
        team_id = self.access.team_id
        return self.db.teams.member_ids(team_id) if team_id else [self.user.id]

    @property
    def here(self) -> str:
        query = self.request.scope["query_string"].decode("latin-1")
        return quote(self.request.scope["path"]) + f"?{query}" * bool(query)

    @property
    def csrf_token(self) -> str:
        return self.signature(self.cookie)

    def signature(self, text: str) -> str:
        key: str = self.request.app.state.csrf_key
        return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()

    @property
    def action_key(self) -> str:
        """The same whenever one showing of a form is sent with the same content."""
        who = self.visitor.id if self.visitor else self.cookie
        parts: list[object] = [
            who,
            self.request.scope["path"],
            self.sent.get("once") or self._nonce,
        ]
        for name, value in self.sent.multi_items():
            if not isinstance(value, str):
                value.file.seek(0)
                parts.append(hashlib.sha256(value.file.read()).digest())
                value.file.seek(0)
            elif name not in _HIDDEN:
                parts.append((name, value))
        return self.signature(repr(parts))

    def once(self, work: Callable[[], Done]) -> Done:
        """Do the work as one transaction, unless this very form has had its effect already."""
        key = self.action_key
        with self.db.transaction():
            if earlier := self.db.actions.get(key):
                return Done(earlier.location, earlier.message)
            done = work()
            self.db.actions.add(key, done.headers["location"], done.message)
            return done

    def form(self, action: str) -> PageForm:
        hidden = Markup("".join(f'<input type="hidden" name="{n}" value="{{}}">' for n in _HIDDEN))
        action_sent, sent = self.request.scope.get("filled_form", ("", None))
        fields = hidden.format(self.csrf_token, self._nonce, self.here)
        return PageForm(action, fields, sent if unquote(action) == action_sent else None)

    def page(self, name: str, status: int = 200, /, **values: object) -> Response:
        refusal: RefusedError | None = self.request.scope.get("refusal")
        message = "" if self.wants_part else self.request.cookies.get(_MESSAGE_COOKIE, "")
        common = {
            "layout": "live_part.html" if self.wants_part else "layout.html",
            "user": self.visitor,
            "access": getattr(self, "access", None),
            "form": self.form,
            "problem_title": lambda name: self.service.problem_set.get(name).title,
            "here": self.here,
            "path": self.request.scope["path"],
            "now": time.time(),
            "error": str(refusal or ""),
            "message": "" if refusal else unquote(message),
        }
        html = template(f"{name}.html").render(common | values).encode("utf-8", "replace")
        response = HTMLResponse(html, refusal.status if refusal else status)
        if message:
            response.delete_cookie(_MESSAGE_COOKIE)
        if refusal and refusal.status == 429:
            response.headers["retry-after"] = "60"
        if self.wants_part:  # they may have signed in afresh in another tab
            response.headers["x-csrf"] = self.csrf_token
        return self.with_cookie(response)

    def with_cookie(self, response: Response) -> Response:
        if self.request.cookies.get(_COOKIE) != self.cookie:
            secure = self.request.url.scheme == "https"
            response.set_cookie(_COOKIE, self.cookie, SESSION_S, httponly=True, secure=secure)
        return response

    def enter(self, slug: str) -> ContestAccess:
        """A contest that they may not know of looks like none at all."""
        contest = self.db.contests.named(slug)
        access = self.service.access(contest, self.visitor) if contest else None
        if access is None or not access.knows_of_it:
            _ = self.user
            raise RefusedError(404, "there is no such contest")
        self.access = access
        return access


def action(route: Callable[Parameters, Done]) -> Callable[Parameters, Done]:
    """Make a route that has a `visit` act as one transaction, and once however often it is sent."""

    @wraps(route)
    def once(*arguments: Parameters.args, **named: Parameters.kwargs) -> Done:
        visit = named["visit"]
        assert isinstance(visit, Visit)
        return visit.once(lambda: route(*arguments, **named))

    once.__signature__ = inspect.signature(route, eval_str=True)  # type: ignore[attr-defined]
    return once


def own_address(address: str, otherwise: str = "/") -> str:
    """The address, if it is a path on this site."""
    is_own = address[:1] == "/" and address[1:2] not in ("/", "\\") and address.isprintable()
    return address if is_own and address.isascii() else otherwise


async def _sent_form(request: Request) -> FormData | None:
    if request.method != "POST":
        return None
    request.scope["sent_form"] = form = await request.form(max_fields=_MOST_FIELDS)
    return form


_Sent = Annotated[FormData | None, Depends(_sent_form)]


def _checked(visit: Visit) -> Visit:
    """Whatever else admits a visit, its form must be from a page that was made for this visitor."""
    request = visit.request
    page_user = request.headers.get(PART_HEADER)
    if page_user and page_user != str(visit.user.id):
        raise SignInNeededError
    if request.method == "POST":
        given = str(visit.sent.get("csrf", ""))
        if not hmac.compare_digest(given.encode(), visit.csrf_token.encode()):
            if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
                del request.scope["sent_form"]  # another site must not fill in our forms
            raise RefusedError(403, "this form was out of date, so nothing was done; send it again")
    return visit


def _bare(request: Request) -> Visit:
    return Visit(request)


def _anyone(request: Request, sent: _Sent) -> Visit:
    visit = Visit(request, sent)
    visit.service.follow_files()
    return _checked(visit)


def _signed_in(request: Request, sent: _Sent) -> Visit:
    visit = Visit(request, sent)
    visit.service.follow_files(exact=visit.user.organiser and not visit.wants_part)
    return _checked(visit)


def _organiser(request: Request, sent: _Sent) -> Visit:
    if not (visit := _signed_in(request, sent)).user.organiser:
        raise RefusedError(403, "this is for organisers")
    return visit


def _entrant(request: Request, sent: _Sent, slug: str) -> Visit:
    if not (visit := _signed_in(request, sent)).enter(slug).may_enter:
        raise RefusedError(403, "you are not taking part in this contest")
    return visit


def _organiser_of_contest(request: Request, sent: _Sent, slug: str) -> Visit:
    (visit := _organiser(request, sent)).enter(slug)
    return visit


Bare = Annotated[Visit, Depends(_bare)]  # nothing is checked: the route has a proof of its own
Anyone = Annotated[Visit, Depends(_anyone)]
SignedIn = Annotated[Visit, Depends(_signed_in)]
InContest = Annotated[Visit, Depends(_entrant)]
Organiser = Annotated[Visit, Depends(_organiser)]
Organising = Annotated[Visit, Depends(_organiser_of_contest)]
FormText = Annotated[str, Form()]
FormFlag = Annotated[bool, Form()]
Number = Annotated[int, Path(ge=0, lt=2**62)]
