"""Times and ids as the specification writes them."""

from __future__ import annotations

import hashlib
import re
from datetime import UTC, datetime

_LANGUAGE_IDS = {"python": "python3"}


def absolute_time(moment: float | None) -> str | None:
    if moment is None:
        return None
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def relative_time(seconds: float) -> str:
    minutes, milliseconds = divmod(int(abs(seconds) * 1000), 60_000)
    return f"{'-' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def identifier(name: str) -> str:
    """A name that is no valid id gets one that is made from it."""
    if re.fullmatch(r"\w([\w.-]{0,34}[\w-])?", name, re.ASCII):
        return name
    return "p" + hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:12]


def language_id(ours: str) -> str:
    return _LANGUAGE_IDS.get(ours) or identifier(ours)
