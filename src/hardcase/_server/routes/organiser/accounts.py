"""Making, importing, editing and removing accounts, and the slips with their passwords."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from fastapi import APIRouter, Response, UploadFile
from msgspec.structs import replace

from hardcase._server.account_import import AccountList, read_account_list
from hardcase._server.accounts import (
    Slip,
    checked_name,
    checked_username,
    hashed,
    made_up_code,
    new_user,
)
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import User
from hardcase._server.db.users import folded
from hardcase._server.refusals import RefusedError
from hardcase._server.routes.organiser.settings import check_not_final
from hardcase._server.visit import Done, FormFlag, FormText, Number, Organiser, Visit, action
from hardcase._text import counted

router = APIRouter(prefix="/organiser", include_in_schema=False)

_ACCOUNTS = "/organiser/accounts"


@router.get("/accounts")
def accounts_page(visit: Organiser, search: str = "") -> Response:
    users = visit.db.users.all()
    found = [each for each in users if folded(search) in folded(f"{each.name} {each.full_name}")]
    return visit.page("organiser/accounts", accounts=found, search=search)


@router.post("/accounts")
def make_account(
    visit: Organiser, name: FormText = "", full_name: FormText = "", organiser: FormFlag = False
) -> Done:
    slip = Slip(checked_username(name), checked_name(full_name), made_up_code())
    add = partial(visit.db.users.add, [new_user(slip, organiser=organiser)])
    return _with_slips(visit, [slip], add, f"The account {slip.name} is made.")


@router.post("/imports")
def upload_list(visit: Organiser, file: UploadFile | None = None) -> Done:
    """Nothing is made until the preview is confirmed."""
    if file is None or not file.filename:
        raise RefusedError(422, "choose a file")
    key, content = visit.action_key, file.file.read()
    read_account_list(content, ())  # to refuse it here, if it cannot be read
    visit.service.hold(key, content)
    return Done(f"/organiser/imports/{key}")


@router.get("/imports/{key}")
def import_preview_page(visit: Organiser, key: str) -> Response:
    contests = [each for each in reversed(visit.db.contests.all()) if not each.finalized]
    return visit.page("organiser/import", listed=_held_list(visit, key), contests=contests)


@router.post("/imports/{key}")
def import_accounts(visit: Organiser, key: str, contest: FormText = "") -> Done:
    db, rows = visit.db, [row for row in _held_list(visit, key).rows if row.fate != "refused"]
    chosen = db.contests.named(contest)
    if chosen is None and (contest or any(row.team for row in rows)):
        raise RefusedError(422, "the file names teams, so choose the contest that they are for")
    new = [row.slip for row in rows if row.fate == "new"]
    slips = [replace(slip, password=slip.password or made_up_code()) for slip in new]
    users = list(map(new_user, slips))

    def add() -> None:
        db.users.add(users)
        if chosen:
            check_not_final(chosen)
            ids, teams = {user.folded: user.id for user in db.users.all()}, dict[str, list[int]]()
            for row in rows:
                teams.setdefault(row.team, []).append(ids[folded(row.slip.name)])
            db.teams.enrol(chosen.id, teams.pop("", []))
            for name, members in teams.items():
                db.teams.put_together(chosen.id, name, members)

    joined = f", and {len(rows)} take part in {chosen.title}" if chosen else ""
    return _with_slips(visit, slips, add, f"{counted(len(slips), 'account')} made{joined}.")


@router.get("/slips/{key}")
def slips_page(visit: Organiser, key: str) -> Response:
    slips = visit.service.held(key)
    if not isinstance(slips, list):
        raise RefusedError(
            410,
            "new passwords are kept for an hour, and these are gone; give new ones under Accounts",
        )
    return visit.page("organiser/slips", slips=slips, site=str(visit.request.base_url))


@router.post("/passwords")
def give_new_passwords(visit: Organiser) -> Done:
    """To the accounts that are ticked, but never to the organiser who asks."""
    ticked = set(visit.sent.getlist("name"))
    users = [u for u in visit.db.users.all() if u.name in ticked and u.id != visit.user.id]
    if not users:
        raise RefusedError(422, "tick the accounts that are to get new passwords")
    slips = [Slip(user.name, user.full_name, made_up_code()) for user in users]
    hashes = [hashed(slip.password) for slip in slips]

    def change() -> None:
        for user, password_hash in zip(users, hashes, strict=True):
            visit.db.users.set_password(user.id, password_hash)

    return _with_slips(visit, slips, change, f"{counted(len(slips), 'new password')} made.")


@router.get("/accounts/{number}")
def account_page(visit: Organiser, number: Number) -> Response:
    submissions = visit.db.submissions.count(Selection(user_ids=[number]))
    return visit.page("organiser/account", account=_user(visit, number), submissions=submissions)


@router.post("/accounts/{number}")
@action
def save_account(
    visit: Organiser,
    number: Number,
    name: FormText = "",
    full_name: FormText = "",
    organiser: FormFlag = False,
    hidden: FormFlag = False,
) -> Done:
    if _user(visit, number).id == visit.user.id and not organiser:
        raise RefusedError(422, "you cannot take away your own right to organise")
    visit.db.users.edit(number, checked_username(name), checked_name(full_name), organiser, hidden)
    return Done(_ACCOUNTS, f"The account {name.strip()} is saved.")


@router.post("/accounts/{number}/remove")
@action
def remove_account(visit: Organiser, number: Number, confirmation: FormText = "") -> Done:
    if (user := _user(visit, number)).id == visit.user.id:
        raise RefusedError(422, "you cannot remove your own account")
    if folded(confirmation) != user.folded:
        raise RefusedError(422, f"type {user.name} to confirm that the account is to be removed")
    visit.db.users.remove(number)
    return Done(_ACCOUNTS, f"The account {user.name} is removed.")


def _with_slips(
    visit: Visit, slips: Sequence[Slip], store: Callable[[], None], message: str
) -> Done:
    """The slips have an address of their own, so that reloading them changes nothing."""
    key = visit.action_key

    def work() -> Done:
        store()
        visit.db.after_commit(partial(visit.service.hold, key, list(slips)))
        return Done(f"/organiser/slips/{key}" if slips else _ACCOUNTS, message)

    return visit.once(work)


def _held_list(visit: Visit, key: str) -> AccountList:
    if not isinstance(content := visit.service.held(key), bytes):
        raise RefusedError(410, "this preview is over an hour old; upload the file again")
    return read_account_list(content, {user.folded for user in visit.db.users.all()})


def _user(visit: Visit, number: int) -> User:
    if (user := visit.db.users.get(number)) is None:
        raise RefusedError(404, "there is no such account")
    return user
