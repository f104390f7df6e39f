"""Users, their passwords and their sessions."""

from __future__ import annotations

import hashlib
import re
import secrets
import sqlite3
import threading
import time
import unicodedata
from collections.abc import Sequence

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from msgspec import Struct

from hardcase._contest.spreadsheet import read_spreadsheet
from hardcase._server.refusals import RefusedError
from hardcase._server.store import Store

FIRST_ORGANISER = "organiser"
SESSION_S = 14 * 24 * 3600
_LEAST_PASSWORD_CHARS, _MOST_CHARS = 8, 200
_MOST_ACCOUNTS_AT_ONCE = 2000
_USERNAME_COLUMNS = ("username", "user", "login", "email", "emailaddress")
# Argon2id with 19 MiB and two passes, two at a time, so that signing in cannot use up the memory.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_HASHING = threading.Semaphore(2)


class User(Struct, frozen=True):
    id: int
    name: str
    full_name: str
    organiser: bool


class NewAccount(Struct, frozen=True):
    name: str
    full_name: str = ""
    password: str = ""  # empty: one is made up
    organiser: bool = False


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


class Accounts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unknown_hash = _hashed(secrets.token_hex())

    def all(self) -> list[User]:
        return list(map(_user, self._store.rows("SELECT * FROM users ORDER BY folded")))

    def named(self, name: str) -> User | None:
        row = self._store.row("SELECT * FROM users WHERE folded = ?", folded(name))
        return _user(row) if row else None

    def create(self, accounts: Sequence[NewAccount]) -> list[NewAccount]:
        """Make all of them or none, and return them with their passwords."""
        seen = set()
        for account in accounts:
            if not re.fullmatch(r"\w[\w.@+-]{0,99}", account.name):
                raise RefusedError(
                    422, f"{account.name[:100]!r} is no username: use letters, digits and . @ + - _"
                )
            if folded(account.name) in seen or self.named(account.name):
                raise RefusedError(422, f"there is already an account called {account.name}")
            seen.add(folded(account.name))
        made = [
            NewAccount(a.name, a.full_name[:_MOST_CHARS], _password(a.password), a.organiser)
            for a in accounts
        ]
        rows = [
            (a.name, folded(a.name), a.full_name, _hashed(a.password), a.organiser) for a in made
        ]
        try:
            with self._store.transaction() as database:
                database.executemany("INSERT INTO users VALUES (NULL, ?, ?, ?, ?, ?)", rows)
        except sqlite3.IntegrityError as cause:
            raise RefusedError(422, "one of these accounts has just been made") from cause
        return made

    def set_password(self, user: User, password: str = "") -> str:
        """Sign the user out everywhere, and return the password."""
        password = _password(password)
        hashed = _hashed(password)
        with self._store.transaction() as database:
            database.execute("UPDATE users SET password_hash = ? WHERE id = ?", (hashed, user.id))
            database.execute("DELETE FROM sessions WHERE user = ?", (user.id,))
        return password

    def verified(self, name: str, password: str) -> User | None:
        """An unknown name takes as long as a wrong password."""
        row = self._store.row("SELECT * FROM users WHERE folded = ?", folded(name))
        try:
            with _HASHING:
                _HASHER.verify(row["password_hash"] if row else self._unknown_hash, password)
        except VerificationError:
            return None
        return _user(row) if row else None

    def start_session(self, user: User) -> str:
        cookie, now = secrets.token_urlsafe(), time.time()
        with self._store.transaction() as database:
            database.execute("DELETE FROM sessions WHERE expires < ?", (now,))
            database.execute(
                "INSERT INTO sessions VALUES (?, ?, ?)", (_digest(cookie), user.id, now + SESSION_S)
            )
        return cookie

    def end_session(self, cookie: str) -> None:
        self._store.write("DELETE FROM sessions WHERE digest = ?", _digest(cookie))

    def of_session(self, cookie: str) -> User | None:
        row = self._store.row(
            "SELECT users.* FROM sessions JOIN users ON users.id = user"
            " WHERE digest = ? AND expires > ?",
            _digest(cookie),
            time.time(),
        )
        return _user(row) if row else None


def accounts_in_csv(content: bytes) -> list[NewAccount]:
    """The header row names the columns. A title may stand above it, and any separator serve."""
    try:
        sheet = read_spreadsheet(content, lambda keys: any(k in _USERNAME_COLUMNS for k in keys))
    except ValueError as cause:
        raise RefusedError(422, f"the file cannot be read: {cause}") from cause
    if sheet is None:
        raise RefusedError(422, "the file needs a header row with a column called username")
    if not 0 < len(sheet.rows) <= _MOST_ACCOUNTS_AT_ONCE:
        raise RefusedError(422, f"a file holds 1 to {_MOST_ACCOUNTS_AT_ONCE:,} accounts")
    name, password = sheet.column(*_USERNAME_COLUMNS), sheet.column("password")
    if nameless := next((row for row in sheet.rows if not row.cell(name)), None):
        raise RefusedError(422, f"line {nameless.line} has no username")
    return [
        NewAccount(row.cell(name), sheet.full_name(row), row.cell(password)) for row in sheet.rows
    ]


def _password(chosen: str) -> str:
    if not chosen:  # 74 bits, without the characters that are misread on paper
        groups = (
            "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(5))
            for _ in range(3)
        )
        return "-".join(groups)
    if not _LEAST_PASSWORD_CHARS <= len(chosen) <= _MOST_CHARS:
        raise RefusedError(
            422, f"a password has {_LEAST_PASSWORD_CHARS} to {_MOST_CHARS} characters"
        )
    return chosen


def _hashed(password: str) -> str:
    with _HASHING:
        return _HASHER.hash(password)


def _digest(cookie: str) -> bytes:
    """A copy of the database must not let anyone in."""
    return hashlib.sha256(cookie.encode()).digest()


def _user(row: sqlite3.Row) -> User:
    return User(row["id"], row["name"], row["full_name"], bool(row["organiser"]))
