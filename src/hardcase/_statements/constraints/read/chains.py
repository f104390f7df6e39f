"""Finding the chains of comparisons in a sentence, and the comparisons that each makes."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.rules.clauses import Relation
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import InexpressibleError, Term

_LIST = r"TERM(?: , TERM)*"
_CHAIN = rf"{_LIST}(?: [<≤>≥=≠∈] {_LIST})+(?: (?:, )?or [NL]\d+(?! [<≤>≥=≠]))*"


class Chain(NamedTuple):
    start: int
    end: int
    groups: list[list[Term]]
    signs: list[str]


def chains_of(sentence: Sentence) -> Iterator[Chain]:
    """In `1 ≤ n ≤ 5, 1 ≤ a, b ≤ n` one comma ends a chain, and the other is within a list."""
    for match in sentence.unused(_CHAIN):
        parts = re.split(" ([<≤>≥=≠∈]) ", match[0])
        lists, signs = [re.findall(r"[A-Z]\d+", part) for part in parts[::2]], parts[1::2]
        words: list[list[str]] = []
        own_signs: list[str] = []
        for at, group in enumerate(lists):
            cut = _cut(
                group, own_signs, signs[at:], [sentence.term(w) for g in words for w in g], sentence
            )
            if cut is not None:
                if words:
                    yield _chain(sentence, [*words, group[:cut]], own_signs)
                words, own_signs, group = [], [], group[cut:]
            words.append(group)
            own_signs += signs[at : at + 1]
        if len(words) > 1:
            yield _chain(sentence, words, own_signs)


def _cut(
    group: list[str], before: list[str], after: list[str], seen: list[Term], sentence: Sentence
) -> int | None:
    """Where a list between two signs belongs to two chains."""
    if len(group) < 2:
        return None
    constants = [at for at, word in enumerate(group) if word[0] in "NL"]
    if not after:
        is_list = before[-1] in "=≠" or (len(before) == 1 and seen[0].is_constant)
        return None if is_list else 1
    if not before:
        return constants[-1] if constants and constants[-1] else None
    if constants:
        return max(len(group) - 1 if before[-1] == "=" else constants[-1], 1)
    is_new = after[0] in "≠=∈" or any(sentence.term(word) in seen for word in group[1:])
    is_whole = len(before) > 1 and (is_new or len(after) > 1)
    return 1 if is_whole or before[-1] in "≠=" or (after[0] == "≠" and is_new) else None


def _chain(sentence: Sentence, words: list[list[str]], signs: list[str]) -> Chain:
    first, last = (sentence.search(word) for word in (words[0][0], words[-1][-1]))
    assert first
    assert last
    groups = [list(map(sentence.term, group)) for group in words]
    return Chain(first.start(), last.end(), groups, signs[: len(groups) - 1])


def is_about_positions(chain: Chain, sentence: Sentence, fields: InputFields) -> bool:
    """Whether it only says which i a formula is for, as `1 ≤ i ≤ n` and `i ≠ j` do."""
    groups = (
        chain.groups[1:-1]
        or chain.groups[:1]
        + [g for g in chain.groups[1:] if not g[0].is_constant][: chain.groups[0][0].is_constant]
    )
    terms = [term for group in groups for term in group if not term.is_constant]
    names = [part for term in terms for part in term.walk() if part.op == "name"]
    subscripts = {
        inner.text
        for unit in sentence.units
        for part in (unit.walk() if isinstance(unit, Term) else ())
        for arg in (part.args if part.op == "name" else ())
        for inner in arg.walk()
    }
    return bool(names) and all(
        not name.args
        and (name.text in subscripts or name.text in "ijkIJ")
        and not any(
            not f.is_repeated or name.text not in subscripts
            for f in fields.called(name)
            if f.item.names and f.item.names[0].text == name.text
        )
        for name in names
    )


def comparisons_of(
    chain: Chain, sentence: Sentence, fields: InputFields, *, only_neighbours: bool = False
) -> Iterator[Relation]:
    """Those of neighbours, and of each term with the chain's ends."""
    groups, signs = list(chain.groups), list(chain.signs)
    if signs[-1] in "∈=" and (span := groups[-1][0]).op == "range":
        groups, signs = (
            [[span.args[0]], groups[0], [span.args[1]]],
            ["<" if each in "()" else "≤" for each in span.text],
        )
    last = len(groups) - 1
    for one, other in itertools.combinations(range(last + 1), 2):
        between = set(signs[one:other])
        if other > one + 1 and (
            only_neighbours or not (one == 0 or other == last) or "≠" in between
        ):
            continue
        sign = signs[one] if other == one + 1 else _through(between)
        for pair in itertools.product(groups[one], groups[other]) if sign else ():
            if other == one + 1 or any(term.op in ("name", "series", "abs") for term in pair):
                yield from _resolved(pair, sign, sentence, fields)


def _through(signs: set[str]) -> str:
    if signs <= set("<≤="):
        return "<" if "<" in signs else "≤" if "≤" in signs else "="
    return (">" if ">" in signs else "≥") if signs <= set(">≥=") else ""


def _resolved(
    pair: Sequence[Term], sign: str, sentence: Sentence, fields: InputFields
) -> Iterator[Relation]:
    left, right = pair
    if sign == "∈":
        raise InexpressibleError
    if sign == "=" and "series" in (left.op, right.op):
        if left.op == "series" and left.text != "=" and right.op != "series":
            yield from _resolved((left, right), "≥" if left.text in ">≥" else "≤", sentence, fields)
            left = left.args[-1]
        elif right.op == "series" and right.text in tuple("<≤>≥"):
            yield from _resolved(
                (left, right), "≥" if right.text in ">≥" else "≤", sentence, fields
            )
            right = right.args[0]
        elif right.op == "series":  # `A = (A_1, …, A_N)` only gives a name
            return
    if left.op == "tuple" and sign != "≠" and right.op != "tuple":
        raise InexpressibleError
    lefts, rights = fields.resolve(left, sentence), fields.resolve(right, sentence)
    is_parallel = len(lefts) == len(rights) > 1
    for one, other in (
        zip(lefts, rights, strict=True) if is_parallel else itertools.product(lefts, rights)
    ):
        scopes = {f.scopes[0] for term in (one, other) for f in fields.within(term) if f.tag}
        if len(scopes) < 2:  # they are not on two kinds of line
            yield Relation(one, sign, other)
