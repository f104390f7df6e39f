"""Mending what copying from a browser or a PDF does to formulas."""

# ruff: noqa: RUF001
from __future__ import annotations

import re
from collections.abc import Collection

_POWER_OF_TEN = r"(?<![\d.,^_{])10(1[0-8]|[2-9])(?![\d^]|[.,]\d)"
_AFTER_A_BOUND = r"(?:[<≤>≥·-]|\b(?:exceed\w*|most|than|and|to))\s*"
_LOST_POWER = re.compile(
    rf"(?P<before>{_AFTER_A_BOUND})(?:{_POWER_OF_TEN}|2(3[0-2]|6[0-4])(?=\s*-\s*1\b|\s*[<≤]))"
)
_FLAT_SUBSCRIPT = r"(?<![\w'])([A-Za-z])(\d{1,2}|[ij](?: ?[+-] ?1)?|i, ?j|ij)(?![\w'])"


def rejoined(text: str) -> str:
    """A browser copies each of KaTeX's subscripts and exponents as a line of its own."""
    text = re.sub(r" \n([^\n]{1,12})\n ?\u200b\t?\n ", r"_{\1}", text)
    return re.sub(r"(?<=\d) \n([-−]?\w{1,3})\n ", r"^{\1}", text)


def lost_powers(text: str) -> list[str]:
    """The bounds, such as 109, that may be powers whose exponents were flattened."""
    return [match[0].removeprefix(match["before"]) for match in _LOST_POWER.finditer(text)]


def with_powers(text: str) -> str:
    def restored(match: re.Match[str]) -> str:
        return match["before"] + (f"10^{{{match[2]}}}" if match[2] else f"2^{{{match[3]}}}")

    return _LOST_POWER.sub(restored, text)


def shows_flattening(text: str) -> bool:
    """Whether the text has a thing that nobody writes so: `2·105`, `ai ≤`, or both 105 and 109."""
    return len(set(lost_powers(text))) > 1 or bool(
        re.search(rf"[·-]\s*{_POWER_OF_TEN}|{_FLAT_SUBSCRIPT}\s*[,<≤]", text)
    )


def as_pasted(rule: str) -> str:
    """A `--where` with its powers, if it shows that it lost them. A lone 105 is meant as typed."""
    return with_powers(rule) if shows_flattening(rule) else rule


def names_between_signs(text: str) -> set[str]:
    """The words that are variables, in a text that no longer marks its formulas."""
    lists = re.findall(r"(?<=[<≤])\s*((?:\|?\w+\|?\s*,\s*)*\|?\w+\|?)\s*(?=[<≤])", text)
    return {name for each in lists for name in re.findall(r"\b[A-Za-z]{2,}\b", each)} - {
        "an",
        "am",
        "is",
    }


def with_subscripts(text: str, names: Collection[str] = ()) -> str:
    """`a1, …, an` and `1 ≤ ai`, with their subscripts."""
    text = re.sub(_FLAT_SUBSCRIPT, lambda m: m[0] if m[0] in names else f"{m[1]}_{{{m[2]}}}", text)
    last = (
        r"(\b([A-Za-z])_\{[^{}]*\}(?:[^…\n]{0,14})…[\s,<≤>≥]*)\2(\d?[A-Za-z](?: ?[-+] ?1)?)(?!\w)"
    )
    return re.sub(last, r"\1\2_{\3}", text)
