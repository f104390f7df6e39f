"""Why a request is not served. The site shows the reason on a page, and the API in JSON."""

from __future__ import annotations


class RefusedError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class StorageError(RefusedError):
    """Nothing of the transaction was stored."""

    def __init__(self) -> None:
        super().__init__(503, "the server's disk is full, so this was not stored; try again later")


class SignInNeededError(Exception):
    """The page is for those who have signed in."""
