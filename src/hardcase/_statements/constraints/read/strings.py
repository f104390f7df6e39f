"""Reading what is said of a string's symbols: how many there are, and which come first or last."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from hardcase._inputs.infer.symbols import quoted_text
from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.read.subjects import named
from hardcase._statements.constraints.rules.clauses import (
    Clause,
    Rule,
)
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import (
    value_of,
)


def parity_of_a_count(
    sentence: Sentence, match: re.Match[str], fields: InputFields
) -> Iterator[Clause]:
    """Read "of odd length" and "an even number of `x`"."""
    texts = [
        f for t in named(sentence, sentence.text, fields) for f in fields.within(t)
    ] or fields.of_items(sentence.line)
    symbol = match["symbol"] and quoted_text(sentence.term(match["symbol"]).text)
    for field in (each for each in dict.fromkeys(texts) if not (each.is_number or each.is_array)):
        amount = f"count({field.name}, {symbol})" if symbol else f"len({field.name})"
        yield Clause(
            sentence, (Rule("line", field.id, f"where {amount}%2 == {int('odd' in match[0])}"),)
        )


def occurrences(sentence: Sentence, match: re.Match[str], fields: InputFields) -> Iterator[Clause]:
    """Read "exactly one `S`", and "`S` and `T` occur exactly once"."""
    sign = "<=" if "most" in match[0] else ">=" if re.search("least|or more", match[0]) else "=="
    amount = value_of(sentence.term(match["count"])) if match["count"] else 1
    symbols = [term.text for term in sentence.terms(match["first"] or match["second"])]
    texts = [
        f
        for t in named(sentence, sentence.text, fields)
        for f in fields.within(t)
        if not f.is_number
    ]
    texts = texts or [
        field for field in fields.of_items(sentence.line) or fields.all if not field.is_number
    ]
    for field, symbol in itertools.product(dict.fromkeys(texts), symbols):
        line = Rule(
            "line", field.id, f"where count({field.name}, {quoted_text(symbol)}) {sign} {amount}"
        )
        is_grid = field.is_repeated and not re.search(
            r"each (?:row|line|string)|every (?:row|line)", sentence.text
        )
        yield Clause(sentence, (line, *[Rule("table", field.id)] * is_grid))


def string_pattern(
    sentence: Sentence, match: re.Match[str], fields: InputFields
) -> Iterator[Clause]:
    option = "balanced" if re.search("bracket|parenth", match[0]) else "positive"
    own = [field for field in fields.all if not field.is_number and not field.is_array]
    if option == "positive" and not own:
        yield Clause(sentence, ())  # no integer has them
    for field in own:
        second = (Rule("option", field.id, "number"),) if option == "positive" else ()
        yield Clause(
            sentence, (Rule("option", field.id, option),), second, is_tentative=len(own) > 1
        )


def end_symbol(sentence: Sentence, match: re.Match[str], fields: InputFields) -> Iterator[Clause]:
    """Read "the first digit is not 0"."""
    own = [f for t in named(sentence, sentence.text, fields) for f in fields.within(t)]
    texts = [
        f
        for f in own or fields.of_items(sentence.line) or fields.all
        if not f.is_number and not f.is_array
    ]
    sign = "!=" if re.search(r"\bnot\b|n't|different", match[0]) else "=="
    symbol = quoted_text(sentence.term(match["symbol"]).text)
    for field in texts[-1:]:
        place = "1" if match[0].startswith("first") else f"len({field.name})"
        yield Clause(
            sentence, (Rule("line", field.id, f"where {field.name}[{place}] {sign} {symbol}"),)
        )
