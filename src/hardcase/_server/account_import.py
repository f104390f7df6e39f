"""A class list, and what making accounts from it would do with each of its rows."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from hardcase._contest.spreadsheet import read_spreadsheet
from hardcase._server.accounts import Slip, checked_name, checked_password, checked_username
from hardcase._server.db.users import folded
from hardcase._server.refusals import RefusedError

_MOST_ROWS = 2000
_USERNAME_COLUMNS = ("username", "user", "login", "sisloginid", "email", "emailaddress")


class ListedAccount(Struct, frozen=True):
    line: int
    slip: Slip  # its password is empty where one is to be made up
    team: str
    fate: Literal["new", "known", "refused"]
    reason: str = ""


class AccountList(Struct, frozen=True):
    rows: list[ListedAccount]
    guess: str  # the encoding, if it is not Unicode


def read_account_list(content: bytes, known: Collection[str]) -> AccountList:
    """`known` has the usernames that exist, folded."""
    try:
        sheet = read_spreadsheet(content, lambda keys: any(k in _USERNAME_COLUMNS for k in keys))
    except ValueError as cause:
        raise RefusedError(422, f"the file cannot be read: {cause}") from cause
    if sheet is None:
        raise RefusedError(
            422, "the file needs a header row with a column called username or email"
        )
    if not 0 < len(sheet.rows) <= _MOST_ROWS:
        raise RefusedError(422, f"a file holds 1 to {_MOST_ROWS:,} accounts")
    username, password = sheet.column(*_USERNAME_COLUMNS), sheet.column("password")
    rows, lines = [], dict[str, int]()
    for row in sheet.rows:
        slip = Slip(row.cell(username), sheet.full_name(row), row.cell(password))
        team, key = " ".join(row.cell(sheet.column("team", "teamname")).split()), folded(slip.name)
        try:
            _check(slip, team)
            if lines.setdefault(key, row.line) != row.line:
                raise RefusedError(422, f"line {lines[key]} has the same username")
            rows.append(ListedAccount(row.line, slip, team, "known" if key in known else "new"))
        except RefusedError as refusal:
            rows.append(ListedAccount(row.line, slip, team, "refused", str(refusal)))
    return AccountList(rows, sheet.guess)


def _check(slip: Slip, team: str) -> None:
    if not slip.name:
        raise RefusedError(422, "it has no username")
    if "\n" in slip.full_name or "\r" in slip.full_name:
        raise RefusedError(422, "the name goes on to the next line; is a quote open?")
    checked_username(slip.name)
    checked_name(slip.full_name)
    checked_name(team)
    if slip.password:
        checked_password(slip.password)
