"""Splitting a sentence into words, names, numbers, literals and signs."""

# ruff: noqa: RUF001
from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from hardcase._statements.constraints.text.notation import LITERAL, LITERAL_END, MATH, MATH_END

RELATIONS = "<≤>≥=≠∈"
_TOKEN = re.compile(
    rf"(\s*)(?:({LITERAL}[^{LITERAL_END}]*){LITERAL_END}?"
    r"|(\d{1,400}(?:\.\d{1,99})?(?:[eE][-+]?\d{1,3}\b)?)"
    r"|((?:[^\W\d_]|(?<=[^\W\d_])['’](?=(?:t|s|ll|re)\b))+)|(\S))"
)
FUNCTION_NAMES = {"min", "max", "abs", "len", "gcd", "lcm", "sum", "floor", "ceil", "sqrt", "log"}
_ORDINALS = {"th", "st", "nd", "rd"}
_NOT_NAMES = {"and", "or", "if", "is", "are", "that", "be", "for", "of", "then", "where", "mod"}


class SentenceToken(NamedTuple):
    kind: str  # "literal", "number", "name", "word" or "sign"
    text: str
    is_tight: bool  # no space comes before it
    in_math: bool


def tokens_of(text: str, names: Collection[str]) -> list[SentenceToken]:
    text = re.sub(
        r"(?<=[\w}\x02])\x02?(?:-|['’]|\^\{?\s*|(?<=\x02))(?:th|st|nd|rd)\b\}?", " th", text
    )
    text = re.sub(r"\b([ijk]|\d+)(?:th|st|nd|rd)\b", r"\1 th", text)
    text = re.sub(r"(?:(?<=[\d\x02\x04])['’]|(?<=[\x02\x04]))s\b", " ", text)
    tokens: list[SentenceToken] = []
    in_math = after_math = False
    relations = 0  # in the latest formula
    for match in _TOKEN.finditer(text):
        space, literal, digits, letters, sign = match.groups()
        if sign in (MATH, MATH_END):
            in_math, after_math = sign == MATH, bool(space) or after_math
            relations *= not in_math
            continue
        in_math &= letters != "th"
        relations += in_math and sign is not None and sign in RELATIONS
        if (
            sign == ","
            and relations > 1
            and not in_math
            and text[match.end() :].lstrip()[:1] == MATH
        ):
            sign = ";"  # two formulas, and not one list of names
        kind = "literal" if literal else "number" if digits else "word" if letters else "sign"
        content = literal[1:] if literal else digits or letters or sign
        if literal and content in names:
            kind = "name"
        tokens.append(SentenceToken(kind, content, not (space or after_math), in_math))
        after_math = False
    return [
        token._replace(kind="name")
        if token.kind == "word" and _is_name(tokens, at, names)
        else token
        for at, token in enumerate(tokens)
    ]


def _is_name(tokens: list[SentenceToken], at: int, names: Collection[str]) -> bool:
    text = tokens[at].text
    before = tokens[at - 1].text if at else ""
    after = tokens[at + 1] if at + 1 < len(tokens) else SentenceToken("sign", ".", True, False)
    if text in _NOT_NAMES or text in _ORDINALS or not (text.isascii() or tokens[at].in_math):
        return False
    if tokens[at].in_math or (after.is_tight and after.text in ("_", "[")) or before == "_":
        return True
    is_operand = after.kind == "sign" and after.text in RELATIONS and not after.in_math
    if text in ("a", "A", "I"):
        is_listed = after.kind == "sign" and after.text not in "\"'" and not after.in_math
        return is_listed or before in (*RELATIONS, "+") or after.text in _NOT_NAMES - {"of", "for"}
    is_call = text in FUNCTION_NAMES and after.text == "(" and after.is_tight
    is_operand |= before in tuple(RELATIONS) and not tokens[at - 1].in_math
    return (
        len(text) == 1 or text in names or is_operand or is_call or after.text == "length" == before
    )
