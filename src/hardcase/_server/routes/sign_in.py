"""Signing in and out, and changing one's password."""

from __future__ import annotations

from fastapi import APIRouter, Request, Response

from hardcase._server.accounts import folded
from hardcase._server.refusals import RefusedError
from hardcase._server.visit import AnyonesForm, FormText, SignedIn, SignedInForm, Visit

router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return Visit(request).page("sign_in", name="", error="")


@router.post("/sign-in")
def sign_in(visit: AnyonesForm, name: FormText = "", password: FormText = "") -> Response:
    service, address = visit.service, visit.request.client.host if visit.request.client else ""
    # A class may share one address, and a stranger must not be able to lock a name out with ease.
    service.limit_rate("600 per minute", "sign-ins from your address", address)
    service.limit_rate("8 per minute", "attempts to sign in", address, folded(name)[:200])
    service.limit_rate("60 per minute", "attempts on this account", folded(name)[:200])
    user = service.accounts.verified(name, password)
    if user is None:
        return visit.page(
            "sign_in", 401, name=name[:200], error="The username or password is wrong."
        )
    visit.cookie = service.accounts.start_session(user)
    return visit.redirect("/")


@router.post("/sign-out")
def sign_out(visit: SignedInForm) -> Response:
    visit.service.accounts.end_session(visit.cookie)
    return visit.redirect("/sign-in")


@router.get("/account")
def account_page(visit: SignedIn) -> Response:
    return visit.page("account", changed="changed" in visit.request.query_params)


@router.post("/account")
def change_password(visit: SignedInForm, old: FormText = "", new: FormText = "") -> Response:
    accounts = visit.service.accounts
    visit.service.limit_rate("8 per minute", "attempts to change a password", visit.user.id)
    if not new or accounts.verified(visit.user.name, old) is None:
        raise RefusedError(422, "give your present password, and a new one")
    accounts.set_password(visit.user, new)
    visit.cookie = accounts.start_session(visit.user)
    return visit.redirect("/account?changed")
