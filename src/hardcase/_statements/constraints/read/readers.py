"""Running every reader over the sentences, in an order in which the most exact goes first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.read.bounds import read_bounds
from hardcase._statements.constraints.read.formulas import read_formulas, series_orders
from hardcase._statements.constraints.read.graphs import read_graphs
from hardcase._statements.constraints.read.properties import read_properties
from hardcase._statements.constraints.read.symbols import read_symbols
from hardcase._statements.constraints.read.unread import PROMISE
from hardcase._statements.constraints.read.values import meanings, read_values
from hardcase._statements.constraints.rules.clauses import Clause, Relation
from hardcase._statements.constraints.rules.comparisons import rules_of
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import InexpressibleError, Term

_IS_PARTIAL = r"worth|subtasks?|partial|(?:for|in) (?:at least )?N\d+ %|N\d+ points"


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
            clauses += [*read_formulas(sentence, fields), *series_orders(sentence, fields)]
    clauses[:0] = read_graphs(sentences, fields)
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
    return [*clauses, *_of_namesakes(clauses, fields)]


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
