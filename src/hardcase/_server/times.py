"""Times as the pages show them and as forms give them. Each names its zone."""

from __future__ import annotations

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from hardcase._server.refusals import RefusedError
from hardcase._text import counted


@cache
def zone_names() -> list[str]:
    return ["UTC", *sorted(n for n in available_timezones() if "/" in n and n[:4] != "Etc/")]


def zone_named(name: str) -> ZoneInfo | None:
    """None stands for the server's own."""
    return ZoneInfo(name) if name else None


def shown_time(moment: float, zone: str = "", pattern: str = "%a %-d %b %Y, %H:%M %Z") -> str:
    utc = datetime.fromtimestamp(moment, ZoneInfo("UTC"))
    return utc.astimezone(zone_named(zone)).strftime(pattern)


def field_time(moment: float | None, zone: str) -> str:
    return "" if moment is None else shown_time(moment, zone, "%Y-%m-%dT%H:%M")


def time_in_field(text: str, zone: str, present: float | None) -> float | None:
    """A field that still shows the `present` time keeps it, with its seconds and its offset."""
    if not text or text == field_time(present, zone):
        return present if text else None
    try:
        given = datetime.fromisoformat(text.strip())
        if not 1971 <= given.year <= 2999:
            raise ValueError("the year is out of range")
    except ValueError as cause:
        raise RefusedError(422, f"a time is written as 2027-03-06 10:00 ({cause})") from cause
    if given.tzinfo:
        return given.timestamp()
    first, second = (given.replace(tzinfo=zone_named(zone), fold=n).timestamp() for n in (0, 1))
    if first != second:
        how = "comes twice" if first < second else "does not exist"
        raise RefusedError(
            422,
            f"{given:%Y-%m-%d %H:%M} {how} in {zone or 'that zone'}, as the clocks change then:"
            " choose another time, or give the times in UTC",
        )
    return first


def shown_duration(minutes: int) -> str:
    days, rest = divmod(minutes, 24 * 60)
    parts = zip((days, *divmod(rest, 60)), ("day", "hour", "minute"), strict=True)
    return " ".join(counted(count, unit) for count, unit in parts if count)
