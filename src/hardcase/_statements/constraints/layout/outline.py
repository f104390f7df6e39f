"""An outline: the lines of input and their values, in the order that a statement gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hardcase._statements.constraints.text.items import InputItem
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.term_parser import units_of
from hardcase._statements.constraints.text.terms import Term, series_length

_PLACEHOLDER = re.compile(r"(?i)case|test|quer|oper|event|data|^q$|^op$")


@dataclass(eq=False)
class OutlineLine:
    items: list[InputItem] = field(default_factory=list)
    times: Term | None = None
    is_repeated: bool = False  # even if `times` is not said
    body: Sequence[OutlineLine] = ()  # repeated in place of its items
    kinds: Sequence[OutlineLine] = ()  # of which each of its lines is one


def item_of(term: Term) -> InputItem:
    if term.op == "series":
        count, first_index = series_length(term)
        return InputItem(term.args[:-1], is_list=True, count=count, first_index=first_index)
    return InputItem((term,)) if term.op == "name" else InputItem(fixed=term.text)


def all_items(lines: Sequence[OutlineLine]) -> Iterator[InputItem]:
    for line in lines:
        yield from line.items
        yield from all_items([*line.body, *line.kinds])


def outline_of_blocks(blocks: list[list[Sentence]], kinds: list[OutlineLine]) -> list[OutlineLine]:
    """Read layouts such as AtCoder's. A later block is the form of each `case_i` or `query_i`."""
    lines, later = _folded(blocks[0]), [_folded(block) for block in blocks[1:]]
    for line in [*lines, *(inner for outer in later[:1] for inner in outer)]:
        names = [name.text for item in line.items for name in item.names]
        if line.times and len(names) == 1 and _PLACEHOLDER.search(names[0]):
            if later and later[0] and not (later[0][0].items[:1] or [InputItem()])[0].fixed:
                line.items, line.body = [], later.pop(0)
            elif kinds or len(names[0]) > 1:
                line.items, line.kinds = [], kinds
    return lines


def _folded(block: list[Sentence]) -> list[OutlineLine]:
    """The lines of a block, with those on either side of vertical dots made into one."""
    rows = [_row(sentence) for sentence in block]
    while None in rows:
        at = rows.index(None)
        before = [row for row in rows[:at] if row]
        after = [row for row in rows[at + 1 :] if row]
        end = next((n for n in range(at + 1, len(rows)) if rows[n]), len(rows))
        keys, following = list(map(_key, before)), list(map(_key, after))
        periods = (n for n in range(1, 5) if following[:n] == keys[-n:] and following)
        period = next(periods, 1)
        if not before:
            del rows[at]
            continue
        start, stop = len(before) - period, 0
        while start >= period and keys[start - period : start] == keys[-period:]:
            start -= period
        while following[stop : stop + period] == keys[-period:]:
            stop += period
        times, first_index = _times(before[start], after[stop - period] if stop else None)
        body = before[start : start + period]
        for item in all_items(body):
            item.first_index = item.first_index if item.is_list else first_index
        line = (
            OutlineLine([], times, True, body)
            if period > 1
            else OutlineLine(body[0].items, times, True)
        )
        rows[start : end + stop] = [line]
    return [row for row in rows if row]


def _row(sentence: Sentence) -> OutlineLine | None:
    terms = [part for unit in sentence.units if isinstance(unit, Term) for part in _factors(unit)]
    items = [item_of(t) for t in terms if t.op in ("name", "series", "number", "literal")]
    words = [unit for unit in sentence.units if isinstance(unit, str) and unit.isalpha()]
    if words and not items:  # `case 1`, as plain words
        items = [InputItem((Term("name", words[0]),))]
    # `S_1 S_2 S_3` is a list as much as `S_1 … S_3` is.
    names = [name for item in items if not item.is_list for name in item.names]
    if len(names) == len(items) > 2 and len({n.text for n in names}) == 1 and names[0].args:
        items = [item_of(Term("series", "", (names[0], names[-1])))]
    sentence.items = sentence.line = items
    return OutlineLine(items) if items else None


def _factors(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _factors(arg)] if term.op == "*" else [term]


def _key(line: OutlineLine) -> frozenset[str]:
    return frozenset(name.text for item in line.items for name in item.names)


def _times(first: OutlineLine, last: OutlineLine | None) -> tuple[Term | None, int]:
    names = [
        [name for item in line.items for name in item.names] for line in (first, last or first)
    ]
    if not all(names) or not all(each[0].args for each in names):
        return None, 1
    start, end = (each[0]._replace(args=each[0].args[:1]) for each in names)
    return series_length(Term("series", "", (start, end)))


def kinds_of_line(sentences: Sequence[Sentence]) -> list[OutlineLine]:
    """The lines such as `1 x y` or `add x` that a statement shows, one for each opening word."""
    kinds: dict[str, OutlineLine] = {}
    for sentence in sentences:
        for match in sentence.unused(r"(?:[NL]\d+|[-+?!])(?: V\d+)*"):
            opening, *_ = match[0].split()
            tag = sentence.term(opening).text if opening[0].isupper() else opening
            tag, *more = tag.split() or [""]
            terms = [unit for unit in units_of("\x01" + " ".join(more)) if isinstance(unit, Term)]
            terms += sentence.terms(match[0])[opening[0].isupper() :]
            is_alone = not match.start() and sentence.text[match.end() :][:2] in ("", " :", " —")
            is_tag = re.fullmatch(r"\d|[A-Za-z_]+|[^\w\s]", tag) and len(terms) >= len(more)
            if is_tag and (terms or is_alone) and all(t.op in ("name", "series") for t in terms):
                line = OutlineLine([InputItem(fixed=tag), *map(item_of, terms)])
                if tag not in kinds or len(kinds[tag].items) == 1:
                    kinds[tag] = line
                if match.start() < 40 and not sentence.items:
                    sentence.line = kinds[tag].items
    return list(kinds.values()) if len(kinds) > 1 else []
