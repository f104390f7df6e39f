"""Times as course systems write them, and how late a hand-in is."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from datetime import datetime, timedelta

_TIME_FORMATS = (
    "%Y-%m-%d-%H-%M-%S",  # Blackboard
    *("%b %d %Y %I%M %p", "%d %B %Y %I%M %p"),  # Brightspace
    *("%A %d %B %Y %I:%M %p", "%A %B %d %Y %I:%M %p", "%A %d %B %Y %H:%M"),  # Moodle
    *("%Y-%m-%d %H:%M", "%Y/%m/%d %H:%M", "%d.%m.%Y %H:%M", "%d %b %Y %H:%M", "%d %B %Y %H:%M"),
    *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"),
)


def time_in(text: str) -> datetime | None:
    """Read a time as a course system writes it in English, or in a form with one meaning."""
    text = " ".join(text.replace(",", " ").split())
    text = re.sub(r" (\d{3} [AP]M)$", r" 0\1", text)  # or 111 would be read as 11:01
    for form in _TIME_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def days_late(handed_in: datetime, deadline: datetime) -> int:
    """Every day that has begun counts. A deadline lasts to the end of its minute."""
    delay = handed_in.replace(second=0) - deadline.replace(second=0)
    return max(0, math.ceil(delay / timedelta(days=1)))
