"""Usernames and passwords: what they may be, making them, and checking them."""

from __future__ import annotations

import hmac
import re
import secrets
import threading
from collections.abc import Callable
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from msgspec import Struct

from hardcase._server.db import Database
from hardcase._server.db.tables import User
from hardcase._server.db.users import folded
from hardcase._server.refusals import RefusedError

FIRST_ORGANISER = "organiser"
_LEAST_PASSWORD_CHARS, _MOST_CHARS = 8, 200
# Argon2id with 19 MiB and two passes, two at a time, so that signing in cannot use up the memory.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_HASHING = threading.Semaphore(2)


class Slip(Struct, frozen=True):
    """What someone needs to sign in."""

    name: str
    full_name: str
    password: str


def checked_username(name: str) -> str:
    if not re.fullmatch(r"\w[\w.@+'-]{0,99}", name := name.strip()):
        raise RefusedError(
            422, f"\u201c{name[:100]}\u201d is no username: use letters, digits and . @ + ' - _"
        )
    return name


def checked_name(name: str) -> str:
    """A person's, a team's or a contest's."""
    if len(name := " ".join(name.split())) > _MOST_CHARS:
        raise RefusedError(422, f"a name has at most {_MOST_CHARS} characters")
    return name


def checked_password(password: str) -> str:
    if not _LEAST_PASSWORD_CHARS <= len(password) <= _MOST_CHARS:
        raise RefusedError(
            422, f"a password has {_LEAST_PASSWORD_CHARS} to {_MOST_CHARS} characters"
        )
    return password


def made_up_code(groups: int = 3) -> str:
    """25 bits a group, without the characters that are misread on paper."""
    return "-".join(
        "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(5))
        for _ in range(groups)
    )


def hashed(password: str) -> str:
    """It is slow by design, so keep it outside transactions."""
    with _HASHING:
        return _HASHER.hash(checked_password(password))


def new_user(slip: Slip, *, organiser: bool = False) -> User:
    return User(
        name=checked_username(slip.name),
        full_name=checked_name(slip.full_name),
        password_hash=hashed(slip.password),
        organiser=organiser,
    )


@cache
def _nobody_s_hash() -> str:
    return hashed(secrets.token_hex())


class PasswordCheck:
    def __init__(self, db: Database, limit_rate: Callable[..., None]) -> None:
        self._db, self._limit_rate = db, limit_rate
        # The API's clients send the password with every call: Argon2 each time would be slow.
        self._key = secrets.token_bytes()
        self._verified: dict[int, bytes] = {}

    def user_with(self, name: str, password: str, address: str) -> User | None:
        """An unknown name takes as long as a wrong password."""
        user, key = self._db.users.named(name), folded(name)[:_MOST_CHARS]
        stored = user.password_hash if user else _nobody_s_hash()
        proof = hmac.digest(self._key, f"{address} {stored} {password}".encode(), "sha256")
        is_remembered = user and hmac.compare_digest(self._verified.get(user.id, b""), proof)
        # A class may share one address, and a stranger must not lock a name out with ease. A
        # remembered password uses up no attempt, but is refused like any other once they are gone.
        cost = 0 if is_remembered else 1
        self._limit_rate("600 per minute", "sign-ins from your address", address, cost=cost)
        self._limit_rate("8 per minute", "attempts to sign in", address, key, cost=cost)
        self._limit_rate("60 per minute", "attempts on this account", key, cost=cost)
        if is_remembered:
            return user
        try:
            with _HASHING:
                _HASHER.verify(stored, password)
        except VerificationError:
            return None
        if user:
            self._verified[user.id] = proof
        return user
