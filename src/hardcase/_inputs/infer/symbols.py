"""The alphabets of strings, and how they are written in a format."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable

from hardcase._inputs.infer.columns import Column
from hardcase._inputs.syntax.nodes import LONGEST_TOKEN

_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_LONGEST_PATTERN = 24


def quoted_text(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


def alphabet_text(symbols: Iterable[str]) -> str:
    # The shrinker prefers the first symbol, and a dot usually means that nothing is there.
    ordered = sorted(set(symbols), key=lambda symbol: (symbol != ".", symbol))
    runs: list[str] = []
    for symbol in ordered:
        if runs and (runs[-1] + symbol).isalnum() and ord(symbol) == ord(runs[-1][-1]) + 1:
            runs[-1] += symbol
        else:
            runs.append(symbol)
    parts = (f"{r[0]}-{r[-1]}" if len(r) > 3 else re.sub(r"[\]\\-]", r"\\\g<0>", r) for r in runs)
    return f"[{''.join(parts)}]"


def seen_alphabets(column: Column) -> list[set[str]]:
    """One alphabet; or one for each position, for tokens such as `12:30` and `Name`."""
    tokens = column.distinct
    everything = [set("".join(tokens))]
    lengths = set(map(len, tokens))
    if column.row.is_text or column.string_length or max(lengths) > LONGEST_TOKEN:
        return everything
    if min(lengths) == max(lengths) <= _LONGEST_PATTERN:
        positions = [set(symbols) for symbols in zip(*tokens, strict=True)]
        kinds = [{_class_of(symbol) for symbol in position} for position in positions]
        has_letters = any(symbol.isalnum() for symbol in everything[0])
        if has_letters and all(len(kind) == 1 for kind in kinds) and len(set().union(*kinds)) > 1:
            return positions
    starts = ("[A-Z][a-z]*", "[^A-Za-z0-9][A-Za-z0-9]+")  # a name; a word with a sign before it
    if max(lengths) > 1 and any(all(re.fullmatch(s, t) for t in tokens) for s in starts):
        return [{token[0] for token in tokens}, set("".join(token[1:] for token in tokens))]
    return everything


def _class_of(symbol: str) -> str:
    return next((symbols for symbols in _CLASSES if symbol in symbols), symbol)


def whole_classes(seen: set[str]) -> set[str]:
    """The alphabet with all the letters or digits of each class that it has some of."""
    return set("".join(map(_class_of, seen)))


def likely_alphabet(seen: set[str], has_full_tests: bool) -> set[str]:
    """The symbols seen, and the rest of a class that has many. `NSEW` suggests no more."""
    result = set(seen)
    for symbols, enough in zip(_CLASSES, (20, 20, 9) if has_full_tests else (3, 8, 5), strict=True):
        letters = seen.intersection(symbols)
        is_mixed_with_signs = any(not symbol.isalnum() and symbol != " " for symbol in seen)
        if len(letters) >= max(enough, 6 * is_mixed_with_signs):
            result.update(symbols)
    return result
