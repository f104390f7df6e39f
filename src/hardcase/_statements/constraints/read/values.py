"""Reading what prose says of the values that a number takes, other than its bounds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.read.formulas import any_of
from hardcase._statements.constraints.read.subjects import described_by, named, subject_of
from hardcase._statements.constraints.rules.clauses import Clause, Relation, Rule
from hardcase._statements.constraints.rules.comparisons import rules_of
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import InexpressibleError, value_of


def read_values(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    for reader in (_digits, _numbering, _choices):
        yield from reader(sentence, fields)


def _digits(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    places = (
        r"(?:(?P<exactly>exactly|has|with) |at most |up to |no\w? more than )?(?P<count>AMOUNT) "
        r"(?:(?:digits?|signs?|characters|places?|decimals?) (?:after|past"
        r"|following) (?:the )?(?:decimal |radix )?(?:point|dot|separator|decimal)"
        r"|decimals|(?:decimal|fractional) (?:places?|digits?))"
    )
    for match in sentence.unused(places):
        count = sentence.term(match["count"])
        reals = [field for field in fields.all if field.kind == "real"]
        if count.is_constant:
            sentence.use(*match.span())
            text = f"{value_of(count)}{' padded' * bool(match['exactly'])}"
            for field in reals:
                plain = (Rule("digits", field.id, str(value_of(count))),)
                yield Clause(sentence, (Rule("digits", field.id, text),), plain, is_tentative=True)


def _numbering(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    """Read "the cities are numbered from 1 to n" as bounds on a road's ends, if it has none."""
    numbered = (
        r"(?:numbered|indexed|labell?ed|enumerated)(?: WORD){0,4}? "
        r"(?:(?P<low>N\d+) (?:to|through|and) (?P<high>[VE]\d+)|(?P<span>R\d+))"
    )
    for match in sentence.unused(numbered):
        sentence.use(*match.span())
        ends = sentence.term(match["span"]).args if match["span"] else sentence.terms(match[0])
        nouns = sentence.text[: match.start()]
        own = described_by(
            sentence, nouns, fields, lambda f: f.kind == "int" and (f.is_repeated or f.is_array)
        )
        own = own or [
            f
            for f in fields.all
            if f.kind == "int" and f.is_repeated and len(f.row) > 1 and f.id in f.row[:2]
        ]
        for field in own:
            try:
                limits = zip("≥≤", (fields.resolve(end, sentence)[0] for end in ends), strict=True)
                rules = [
                    r
                    for sign, end in limits
                    for r in rules_of(Relation(field.term, sign, end), fields)
                ]
            except InexpressibleError:
                continue
            yield Clause(sentence, tuple(rules), is_default=True, is_tentative=True)


def meanings(sentences: Sequence[Sentence], fields: InputFields) -> Iterator[Clause]:
    """Read "it is 1 if the lamp is on, and 0 otherwise" as the values of an unbounded field."""
    value = (
        r"(?:=|is|be|equals?|to|and|or|,|;|\() (?P<value>N\d+|zero|one)(?= (?:, )?(?:if|when"
        r"|means|denot|indicat|repres|corresp|stands|for|otherwise|then|—))"
    )
    for field in fields.all:
        near = [
            s
            for s in sentences
            if field in fields.of_items(s.line)
            or field.term.text in [t.text for t in named(s, s.text, fields)]
        ]
        found = [(s, s.term(m["value"])) for s in near for m in s.matches(value)]
        choices = [[Relation(field.term, "=", term)] for term in dict.fromkeys(t for _, t in found)]
        if field.kind == "int" and len(choices) > 1:
            yield Clause(found[0][0], any_of(choices, fields), is_default=True, is_tentative=True)


def _choices(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    """Read "each is either 0, 1 or 5"."""
    values = (
        r"(?:either|is|are|be|equals?|to|one of"
        r"|being)(?: either)? (?P<values>[NL]\d+(?: , [NL]\d+)*(?: ,)? (?:or"
        r"|and) [NL]\d+)(?! [<≤=])"
    )
    for match in sentence.unused(values):
        subject = subject_of(sentence, match.start(), fields, lambda field: field.is_number)
        is_of_text = any(
            not f.is_number
            for t in named(sentence, sentence.text, fields)
            for f in fields.within(t)
        )
        for term in (
            subject.terms
            if subject.is_named or (len(subject.terms) == 1 and not is_of_text)
            else ()
        ):
            choices = [[Relation(term, "=", each)] for each in sentence.terms(match["values"])]
            if not all(re.fullmatch(r"-?[\d/]*", each.right.text) for (each,) in choices):
                continue
            try:
                yield Clause(sentence, any_of(choices, fields))
            except InexpressibleError:
                continue
            sentence.use(*match.span())
