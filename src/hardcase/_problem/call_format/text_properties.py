"""What the strings that tests put at one place have in common."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Iterator

from hardcase._problem.call_format.shapes import Property
from hardcase._problem.call_format.stated import Statement

CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
OTHER_CHARACTERS = "   \n\tAZMaz019.,!?-_(*+$'\\"
_BRACKETS = ("()", "[]", "{}", "<>")


def _pattern(text: str) -> str:
    """The text with each run of letters or of digits as one sign."""
    return re.sub(r"[0-9]+", "0", re.sub(r"[A-Za-z]+", "a", text))


def alphabet_of(texts: list[str]) -> str:
    """The characters seen, and the rest of a class such as the digits where several of it were."""
    counts = Counter("".join(texts))
    widened = set(counts)
    for members in CLASSES:
        found = [counts[each] for each in members if each in counts]
        if len(found) > 3 or sum(found) < 4 * len(found):
            widened |= set(members)
    return "".join(sorted(widened))


def is_balanced(text: str) -> bool:
    text = re.sub(r"[^()\[\]{}<>]", "", text)
    while text != (text := re.sub(r"\(\)|\[\]|\{\}|<>", "", text)):
        pass
    return not text


def _of_fixed_layouts(texts: set[str]) -> Iterator[Property]:
    """For times, dates and the like. Their numbers stay within the tests', as no end is known."""

    def layout(text: str) -> str:
        return re.sub("[0-9]", "0", text)

    def numbers(text: str) -> list[int]:
        return list(map(int, re.findall("[0-9]{1,18}", text)))

    layouts = set(map(layout, texts))
    if len(layouts) != 1 or not re.search("0[^0]+0", only := layouts.pop()):
        return
    ranges = [(min(seen), max(seen)) for seen in zip(*map(numbers, texts), strict=True)]

    def holds(text: str) -> bool:
        pairs = zip(numbers(text), ranges, strict=False)
        return layout(text) == only and all(low <= x <= high for x, (low, high) in pairs)

    yield Property("pattern", f"is laid out as {only!r}, with numbers as in the tests", holds, True)


def properties_of_texts(seen: list[str], statement: Statement) -> Iterator[Property]:
    alphabet, distinct = frozenset(alphabet_of(seen)), set(seen)
    if statement.says("hex") and distinct and set("".join(seen)) <= set(string.hexdigits):
        alphabet &= set(string.hexdigits)
    shown = "".join(sorted(alphabet))
    for members in CLASSES:
        shown = shown.replace(members, f"{members[0]}-{members[-1]}")
    # Text of all the letters is free text, unless the statement says what it is made of.
    is_free = alphabet >= {*CLASSES[0]} and not statement.says(
        r"consists? of|only(?! (for|if|when|on[ec]))|lower-?case (english )?(letter|string)"
    )
    yield Property(
        "alphabet", f"has only the characters {shown!r}", alphabet.issuperset, not is_free
    )
    if len(seen) >= 3 * len(distinct) and any(len(each) > 1 for each in distinct):
        yield Property("choice", "is one of those in the tests", distinct.__contains__, True)
    patterns = set(map(_pattern, distinct))
    if len(distinct) > 1 and len(patterns) <= len(distinct) / 3 and max(map(len, patterns)) > 1:
        is_prose = set("".join(patterns)) <= {"a", " "}
        yield Property(
            "pattern",
            "is laid out as in the tests",
            lambda x: _pattern(x) in patterns,
            not is_prose,
        )
    yield from _of_fixed_layouts(distinct)
    words = [word for each in distinct for word in each.split()]
    if " " in alphabet and len(words) >= 3 * len(vocabulary := set(words)):
        yield Property(
            "words", "has only the tests' words", lambda x: vocabulary >= {*x.split()}, True
        )
    if " " in alphabet:
        yield Property(
            "spacing", "has single spaces between words", lambda x: " ".join(x.split()) == x, False
        )
    if any(pair[0] in alphabet for pair in _BRACKETS):
        yield Property("brackets", "has balanced brackets", is_balanced, True)
        yield Property(
            "brackets",
            "has no space within brackets",
            lambda x: all(map(is_balanced, x.split())),
            True,
        )
    if "0" in alphabet and "2" in alphabet:
        yield Property(
            "leading zero",
            "has no number with a leading zero",
            lambda x: not re.search(r"(?<![\d.])0\d", x),
            True,
        )
        yield Property(
            "zero", "has no number 0", lambda x: not re.search(r"(?<![\d.])0(?![\d.])", x), False
        )
