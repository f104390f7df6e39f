"""Signing in and out, joining by a code, and changing one's password."""

from __future__ import annotations

import re
import secrets

from fastapi import APIRouter, Response

from hardcase._server.accounts import Slip, hashed, new_user
from hardcase._server.refusals import RefusedError
from hardcase._server.visit import Anyone, Done, FormText, SignedIn, own_address

router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
def sign_in_page(visit: Anyone, next: str = "/") -> Response:
    return visit.page("sign_in", next=own_address(next))


@router.post("/sign-in")
def sign_in(
    visit: Anyone, name: FormText = "", password: FormText = "", next: FormText = "/"
) -> Response:
    if (user := visit.service.passwords.user_with(name, password, visit.address)) is None:
        raise RefusedError(401, "the username or password is wrong")
    visit.cookie = visit.db.users.start_session(user.id)
    return visit.with_cookie(Done(own_address(next)))


@router.post("/sign-out")
def sign_out(visit: Anyone) -> Response:
    visit.db.users.end_session(visit.cookie)
    visit.cookie = secrets.token_urlsafe()  # by which its other tabs notice
    return visit.with_cookie(Done("/sign-in", "You are signed out."))


@router.get("/join")
def join_page(visit: Anyone, code: str = "") -> Response:
    return visit.page("join", code=code[:40])


@router.post("/join")
def join(
    visit: Anyone,
    code: FormText = "",
    name: FormText = "",
    full_name: FormText = "",
    password: FormText = "",
) -> Response:
    """Someone who has not signed in gets an account by it."""
    db, service = visit.db, visit.service
    service.limit_rate("30 per minute", "wrong codes", visit.address, cost=0)
    coded = {_bare(each.join_code): each for each in db.contests.all() if each.join_code}
    if (contest := coded.get(_bare(code))) is None:
        service.limit_rate("30 per minute", "wrong codes", visit.address)
        raise RefusedError(422, "no contest has that code")
    if visit.visitor is None:
        service.limit_rate("500 per hour", "new accounts from your address", visit.address)
    user = visit.visitor or new_user(Slip(name, full_name, password))

    def enrol() -> Done:
        if visit.visitor is None:
            db.users.add([user])
        db.teams.enrol(contest.id, [user.id])
        return Done(f"/contests/{contest.slug}", f"You have joined {contest.title}.")

    done = visit.once(enrol)
    # After a double click the account is the first click's, and has this same password.
    if not visit.visitor and (made := service.passwords.user_with(name, password, visit.address)):
        visit.cookie = db.users.start_session(made.id)
    return visit.with_cookie(done)


@router.get("/account")
def account_page(visit: SignedIn) -> Response:
    return visit.page("account")


@router.post("/account")
def change_password(visit: SignedIn, old: FormText = "", new: FormText = "") -> Response:
    is_repeat = visit.db.actions.get(visit.action_key)
    if not (is_repeat or visit.service.passwords.user_with(visit.user.name, old, visit.address)):
        raise RefusedError(422, "the present password is wrong")
    password_hash = hashed(new)

    def change() -> Done:
        visit.db.users.set_password(visit.user.id, password_hash, but_for=visit.cookie)
        return Done("/account", "Your password is changed, and you are signed out elsewhere.")

    return visit.once(change)


def _bare(code: str) -> str:
    return re.sub(r"[\W_]", "", code).lower()
