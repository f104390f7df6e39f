"""Running every reader over the sentences, in an order in which the most exact goes first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.read.bounds import read_bounds
from hardcase._statements.constraints.read.existence import read_existence
from hardcase._statements.constraints.read.formulas import read_formulas, series_orders
from hardcase._statements.constraints.read.graphs import read_graphs
from hardcase._statements.constraints.read.properties import read_properties
from hardcase._statements.constraints.read.symbols import read_symbols
from hardcase._statements.constraints.read.unread import PROMISE, still_constrains
from hardcase._statements.constraints.read.values import meanings, read_values
from hardcase._statements.constraints.rules.clauses import Clause, Relation
from hardcase._statements.constraints.rules.comparisons import rules_of
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    has_value,
    value_of,
)

_RESTATES = (
    r"(?:(?<=[,(—] )|^)(?:that is|in other words|(?:more )?formally|(?:it|this|which) means)"
)
_IS_PARTIAL = (
    r"pretests|subproblems?|worth|subtasks?|partial|(?:for|in) (?:at least )?N\d+ %|N\d+ points"
)


def clauses_of(sentences: Sequence[Sentence], fields: InputFields) -> list[Clause]:
    told = [each for each in sentences if each.section != "story"]
    for sentence in told:
        if sentence.search(_IS_PARTIAL) and not sentence.items:
            sentence.use(0, len(sentence.text))
        if kind := sentence.search(
            r"(?:type|kind)(?: -)? (?P<one>N\d+)|(?P<other>first|second|third) (?:type|kind|format)"
        ):
            tag = (
                sentence.term(kind["one"]).text
                if kind["one"]
                else str("fst".index(kind["other"][0]) + 1)
            )
            if own := [field.item for field in fields.all if field.tag == tag]:
                sentence.line = own
                sentence.use(*kind.span())
    clauses = list(_lengths_of_outline(told, fields))
    for sentence in sentences:
        if sentence.section != "story" or sentence.search(PROMISE):
            clauses += read_existence(sentence, fields)
            clauses += [*read_formulas(sentence, fields), *series_orders(sentence, fields)]
    clauses += read_graphs(sentences, fields)
    for sentence in sentences:
        if sentence.section != "story" or sentence.search(PROMISE):
            clauses += [
                *read_properties(sentence, fields),
                *read_values(sentence, fields),
                *read_bounds(sentence, fields),
            ]
        elif sentence.search("given|you have", 0, 40):
            clauses += read_properties(sentence, fields)
    clauses += [*read_symbols(sentences, fields), *meanings(told, fields)]
    clauses = [
        c._replace(is_tentative=True) if c.sentence and c.sentence.section == "story" else c
        for c in clauses
    ]
    if any(sentence.search(_IS_PARTIAL) for sentence in told):
        clauses = _without_subtasks(clauses)
    _note_restatements(told, clauses)
    return [*clauses, *_of_namesakes(clauses, fields)]


def _without_subtasks(clauses: list[Clause]) -> list[Clause]:
    """Where subtasks bound a field each in its own way, the widest bound is the problem's."""
    widest: dict[tuple[str, int], tuple[Fraction, Sentence | None]] = {}
    ends = [
        (c, r, value_of(r.term))
        for c in clauses
        for r in c.rules[:1]
        if r.term and has_value(r.term) and r.kind in ("high", "longest")
    ]
    for clause, rule, value in ends:
        if value > widest.setdefault(rule[:2], (value, clause.sentence))[0]:
            widest[rule[:2]] = value, clause.sentence
    narrower = [
        c
        for c, r, value in ends
        if value < widest[r[:2]][0]
        and c.sentence is not widest[r[:2]][1]
        and not (c.sentence and c.sentence.is_typed)
    ]
    return [clause for clause in clauses if clause not in narrower]


def _note_restatements(sentences: Sequence[Sentence], clauses: Sequence[Clause]) -> None:
    """Of two sides of "that is" or "more formally", it is enough to have understood one."""
    understood = {clause.sentence for clause in clauses if clause.rules and not clause.is_tentative}
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        link = (
            sentence.search(_RESTATES) if sentence in understood or before in understood else None
        )
        if link is None:
            continue
        sides = [(sentence, 0, link.start()), (sentence, link.end(), len(sentence.text))]
        sides[0] = (before, 0, len(before.text)) if before and link.start() < 3 else sides[0]
        for (one, start, end), (other, *span) in (sides, sides[::-1]):
            rest = one.rest(start, end)
            if (
                rest != one.text[start:end]
                and not still_constrains(rest)
                and not one.items[: start == 0 and one is sentence]
            ):
                other.use(*span)
                sentence.use(*link.span())


def _of_namesakes(clauses: Sequence[Clause], fields: InputFields) -> Iterator[Clause]:
    """A name that comes again, on another line, has the bounds that it had the first time."""
    for field in fields.all:
        earlier = [
            f.id
            for f in fields.all
            if f.id < field.id and f.item.names and f.item.names == field.item.names
        ]
        for clause in clauses if earlier else ():
            if rules := [
                r._replace(field=field.id)
                for r in clause.rules
                if r.term and r.field == earlier[-1]
            ]:
                yield Clause(clause.sentence, tuple(rules), is_default=True, is_tentative=True)


def _lengths_of_outline(sentences: Sequence[Sentence], fields: InputFields) -> Iterator[Clause]:
    """Lengths of strings: "n characters", and `S_1 S_2 … S_n` with no spaces."""
    for sentence in sentences:
        for field in fields.of_items(sentence.items):
            if field.item.count and not field.is_array and not field.is_number:
                try:
                    length = fields.resolve(field.item.count, sentence)[0]
                    if field in fields.within(length):
                        continue
                    rules = rules_of(
                        Relation(Term("length", "", (field.term,)), "=", length), fields
                    )
                except InexpressibleError:
                    continue
                yield Clause(sentence, rules, is_tentative=True)
