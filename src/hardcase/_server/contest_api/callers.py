"""Who is calling: the token's holder, an account by HTTP Basic, or the public."""

from __future__ import annotations

import base64
import hmac
from typing import Annotated

from fastapi import Depends, Request

from hardcase._server.access import ContestAccess
from hardcase._server.db.tables import SiteContest, User
from hardcase._server.guard import given_token, is_local_call
from hardcase._server.refusals import RefusedError
from hardcase._server.service import Service


class ApiCaller:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.service: Service = request.app.state.service
        self.service.follow_files()
        # DOMjudge's client needs a property that the schemas lack. As there, `strict` omits such.
        self.is_strict = request.query_params.get("strict", "0") not in ("0", "false")
        token, given = request.app.state.token, given_token(request)
        self.has_token = bool(token) and hmac.compare_digest(given.encode(), token.encode())
        if token and given and not self.has_token:
            raise RefusedError(401, "the token is wrong")
        self.user = self._account()

    def access(self, contest: SiteContest) -> ContestAccess:
        """A local caller of a server with no token sees what any account would."""
        if self.user and not self.has_token:
            return self.service.access(contest, self.user)
        is_known = self.has_token or is_local_call(self.request)
        return ContestAccess(contest, None, is_known=is_known, is_organiser=self.has_token)

    def enter(self, slug: str) -> ContestAccess:
        contest = self.service.db.contests.named(slug)
        if contest is None or not (access := self.access(contest)).knows_of_it:
            raise RefusedError(404, "there is no such contest, or it is not open to you")
        return access

    def check_known(self) -> None:
        if not (self.user or self.has_token):
            raise RefusedError(401, "this takes an account's name and password")

    def _account(self) -> User | None:
        scheme, _, encoded = self.request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "basic":
            return None
        try:
            name, _, password = base64.b64decode(encoded).decode(errors="replace").partition(":")
        except ValueError:
            name = password = ""
        address = self.request.client.host if self.request.client else ""
        if (user := self.service.passwords.user_with(name, password, address)) is None:
            raise RefusedError(401, "the username or password is wrong")
        return user


def _caller_of(request: Request) -> ApiCaller:
    return ApiCaller(request)


Caller = Annotated[ApiCaller, Depends(_caller_of)]
