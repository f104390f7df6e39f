"""Reading what is said of many values together: distinct, sorted, a permutation, a tree."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator

from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.read.strings import (
    end_symbol,
    occurrences,
    parity_of_a_count,
    string_pattern,
)
from hardcase._statements.constraints.read.subjects import described_by, named, subject_of
from hardcase._statements.constraints.rules.clauses import (
    Clause,
    Relation,
    Rule,
    distinct,
    in_order,
)
from hardcase._statements.constraints.rules.comparisons import rules_of
from hardcase._statements.constraints.rules.conditions import condition
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    number,
    plus,
    value_of,
)

_Reader = Callable[[Sentence, re.Match[str], InputFields], Iterator[Clause]]
_WHOLE_LINES = (
    r"\b(?:points?|pairs?|edges?|lines|triples?|tuples|segments|coordinates|positions?|locations?"
    r"|cells?|squares|roads|intervals|places?|vertices|coincide)\b"
)
_PLACES = r"\b(?:points?|coordinates|positions?|locations?|cells?|squares?|places?|edges?|roads)\b"


def read_properties(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    for words, reader in _READERS.items():
        for match in sentence.unused(words):
            if is_permission(sentence, match.start()):
                continue
            try:
                clauses = list(reader(sentence, match, fields))
            except InexpressibleError:
                continue
            if clauses:
                sentence.use(*match.span())
            yield from clauses


def is_permission(sentence: Sentence, at: int) -> bool:
    """Whether a property is only said to be possible, or not to be promised."""
    before = re.split(r" ; | but | and (?:there|it|no) ", sentence.text[:at])[-1]
    allows = (
        r"\b(?:not (?:necessar|guaranteed|always|have to|need|required)|n't (?:necessar"
        r"|guaranteed|have to)|possibl[ey] that|possibly|(?:may|might|can|could) (?!assume|not"
        r"|safely|reach|get|travel|go|move|be reached)|need not|whether|\bif )"
    )
    return bool(re.search(allows, before + sentence.text[at:].partition(" ")[0] + " "))


def _is_many(field: InputField) -> bool:
    return field.is_array or field.is_repeated


def _distinct(sentence: Sentence, match: re.Match[str], fields: InputFields) -> Iterator[Clause]:
    before, after = sentence.text[: match.start()], sentence.text[match.end() :]
    if (
        re.search(r"(?:number|amount|count|many|of) (?:of )?(?:[VN]\d+ |two )?$", before)
        and not sentence.items[-1:]
    ) or re.search("number of $", before):
        return
    subject = subject_of(sentence, match.start(), fields, lambda _: True)
    terms = (
        subject.terms
        if subject.is_named
        else named(sentence, match[0], fields) or named(sentence, after[:25], fields)
    )
    if len(terms) == 1 and terms[0].op == "tuple":
        yield Clause(sentence, distinct(fields.within(terms[0])))
        return
    own = list(dict.fromkeys(field for term in terms for field in fields.within(term)))
    if not own:
        words = f"{before} {match[0]} {after[:40]}"
        line = [f for f in fields.of_items(sentence.line) if _is_many(f) and not fields.is_size(f)]
        line = line or [field for field in fields.all if field.is_repeated and not field.tag]
        own = described_by(sentence, words, fields, lambda f: _is_many(f) and not fields.is_size(f))
        by_noun = [field for field in line if field.item.words & set(after.split()[:1])]
        own = by_noun if len(by_noun) == 1 else own
        is_of_lines = re.search(_WHOLE_LINES, words)
        if is_of_lines and len(line) > 1 and len(own) != 2:
            own = line[: 2 + ("z" in line[-1].name)] if re.search(_PLACES, words) else line
        own = own or line[: len(line) == 1]
        if len(own) > 1 and len({field.row for field in own}) == 1:
            if not is_of_lines:  # it is not said which of a line's values differ
                raise InexpressibleError
            yield Clause(sentence, distinct(own))
            return
    singles = [field for field in own if not field.is_array and field.is_number]
    if (
        len(own) > 1
        and len(singles) == len(own)
        and (len({f.row for f in own}) == 1 or not any(map(_is_many, own)))
    ):
        if own[0].is_repeated and any(term.op == "series" for term in sentence.terms(before)):
            yield from (Clause(sentence, distinct([field])) for field in own)
            sentence.doubt = "the input language cannot say that two columns share no value"
        for one, other in itertools.combinations(own, 2):
            yield Clause(sentence, (condition([[Relation(one.term, "≠", other.term)]], fields),))
        return
    if sum(field.is_array for field in own) > 1 and not sentence.search("each|both|respectively"):
        sentence.doubt = "the input language cannot say that two lists share no value"
    for field in own:
        if field.is_array and field.is_repeated and len(field.row) == 1:
            yield Clause(sentence, (Rule("table", field.id, "distinct"),), distinct([field]))
        elif (_is_many(field) and not fields.is_size(field)) or re.search(
            "char|letter|digit", sentence.text
        ):
            is_within = (
                field.is_repeated
                and not field.is_number
                and re.search("(?:characters|letters|digits) (?:of|in)", before)
            )
            yield Clause(
                sentence,
                (Rule("option", field.id, "distinct"),) if is_within else distinct([field]),
            )


def _order(sentence: Sentence, match: re.Match[str], fields: InputFields) -> Iterator[Clause]:
    subject = subject_of(sentence, match.start(), fields, _is_many)
    own = [field for term in subject.terms for field in fields.within(term)]
    keys = re.match(r" (?:order )?(?:by|of) (.{1,30})", sentence.text[match.end() :])
    if keys:
        own = (
            [f for t in named(sentence, keys[1], fields) for f in fields.within(t)]
            or described_by(sentence, keys[1], fields, _is_many)
            or own
        )
    own = own or [field for field in fields.of_items(sentence.line) if _is_many(field)]
    descending = bool(re.search("decreas|descend", match[0])) != match[0].count("non")
    strict = "non" not in match[0] and bool(re.search("creas|strictly", match[0]))
    if len(own) > 1 and len({field.row for field in own}) == 1:
        own = own[:1]
    for field in own:
        loose = in_order(field, descending=descending, strict=False)
        yield Clause(
            sentence,
            in_order(field, descending=descending, strict=strict),
            loose if "strictly" not in match[0] else (),
        )


def _permutation(sentence: Sentence, match: re.Match[str], fields: InputFields) -> Iterator[Clause]:
    def is_list(field: InputField) -> bool:
        return _is_many(field) and field.kind == "int"

    if re.search(
        r"(?:length|size|elements|number)(?: of| in)?(?: the| a| given)* $",
        sentence.text[: match.start()],
    ) and not any(map(is_list, fields.of_items(sentence.items))):
        return
    subject = subject_of(sentence, match.start(), fields, is_list)
    terms = (
        subject.terms
        if subject.is_named
        else named(sentence, sentence.text[match.end() :][:8], fields)
    )
    own = [field for term in terms for field in fields.within(term) if is_list(field)]
    own = own or list(filter(is_list, fields.of_items(sentence.line)))
    if not own and sentence.section != "input":
        own = [field for field in fields.all if field.is_array and field.kind == "int"][:1]
    for field in own:
        length = _length_of(field, fields)
        readings = [
            (
                Rule("low", field.id, "", number(low)),
                Rule("high", field.id, "", plus(length, low - 1)),
                *distinct([field]),
            )
            for low in (1, 0)
        ]
        sentence.use(
            match.start(),
            len(sentence.text)
            if re.match(" (?:,|:|of|—|\\()", sentence.text[match.end() :])
            and "and V" not in sentence.text[match.end() :]
            else 0,
        )
        yield Clause(sentence, readings[0], otherwise=readings[1])


def _length_of(field: InputField, fields: InputFields) -> Term:
    table = fields.table
    loop = table.loops.get(field.scopes[0]) if table else None
    count = table.columns[field.id].row.length if table and field.is_array else loop and loop.times
    if not table and field.is_array:
        return Term("count", "", (field.term,))
    if count and not count.fields:
        return number(int(count.formula))
    if count and count.formula in ("{}", "2*{}", "{}-1", "{}+1"):
        size = fields[count.fields[0]].term
        return (
            Term("*", "", (number(2), size))
            if count.formula[0] == "2"
            else plus(size, int(count.formula[2:] or 0))
        )
    raise InexpressibleError


def _divisibility(
    sentence: Sentence, match: re.Match[str], fields: InputFields
) -> Iterator[Clause]:
    is_adjective = re.match(r" (?:positive )?(?:integer|number)s? V", sentence.text[match.end() :])
    if not is_adjective and not re.search(
        r"\b(?:is|are|be|an|a|all|always|both|two|and|,) $", sentence.text[: match.start()]
    ):
        return
    subject = subject_of(sentence, match.start(), fields, lambda field: field.kind == "int")
    if re.search(r"\b(?:not|length)\b", sentence.text[: match.start()][-24:]):
        return
    for term in subject.terms if subject.is_named else ():
        if match[0].startswith("prime"):
            line = condition([[Relation(term, "=", number(0))]], fields)
            yield Clause(sentence, (line._replace(text=f"where prime({line.text[6:-5]})"),))
            continue
        divisor = (
            fields.resolve(sentence.term(match["by"]), sentence)[0] if match["by"] else number(2)
        )
        remainder = Relation(Term("%", "", (term, divisor)), "=", number(int(match[0] == "odd")))
        yield Clause(sentence, (condition([[remainder]], fields),))


def _diagonal(sentence: Sentence, match: re.Match[str], fields: InputFields) -> Iterator[Clause]:
    text = (
        "symmetric"
        if match[0] == "symmetric"
        else f"diagonal {value_of(sentence.term(match['value']))}"
    )
    tables = [
        field
        for field in fields.all
        if field.is_repeated and len(field.row) == 1 and (field.is_array or not field.is_number)
    ]
    for field in tables[:1]:
        yield Clause(sentence, (Rule("table", field.id, text),))
        if match[0] != "symmetric":
            sentence.use(match.start(), len(sentence.text))


def _unequal(sentence: Sentence, match: re.Match[str], fields: InputFields) -> Iterator[Clause]:
    subject = subject_of(sentence, match.start(), fields, lambda field: field.is_number)
    for term in subject.terms if subject.is_named else ():
        other = fields.resolve(sentence.term(match["other"]), sentence)[0]
        yield Clause(sentence, rules_of(Relation(term, "≠", other), fields))


_COUNT = r"(?:exactly|at least|at most|only|precisely)"
_SYMBOLS = r"L\d+(?: (?:, and|,|and)(?: one)? L\d+)*"
_READERS: dict[str, _Reader] = {
    (
        r"permutations?|(?:each|every)(?: WORD){1,2} (?:from|between) N\d+ (?:to"
        r"|and) [VE]\d+(?: WORD){1,3} (?:exactly|only) once"
    ): _permutation,
    r"(?:(?:all|pairwise|mutually) )*(?:(?:distinct|different)(?! (?:from|than|answer"
    r"|solution|way|path|(?:WORD ){1,3}(?:may|can|might) (?!not|assume)))"
    r"|unique(?! (?!and|in|for|int|num|str|name|word|pos|id)[a-z]))"
    r"|no two(?: ANY){1,9}? (?:same|equal|identical|coincide|alike)|(?:no"
    r"|without) (?:duplicates?|repetitions|repeat\w*)"
    r"|(?:do|does|will) not (?:repeat|coincide)|(?:appears?|occurs?|listed|given) (?:at most"
    r"|no more than|only) once"
    r"|no(?: ANY){1,4} (?:more than once|twice)": _distinct,
    r"(?:(?:sorted|ordered) (?:in )?(?:the )?)?(?:strictly )?(?:non ?)?(?:increasing"
    r"|decreasing|ascending|descending)(?: order)?"
    r"|(?:sorted (?:in )?(?:the )?)?chronological(?:ly| order)|(?<=is |re |be )sorted": _order,
    (
        r"(?:odd|even) (?:length|number of (?P<symbol>L\d+))"
        r"|length(?: of)?(?: ANY){0,2} is (?:odd|even)"
    ): parity_of_a_count,
    r"odd|even|primes?|(?:divisible by|multiples? of) (?P<by>AMOUNT)": _divisibility,
    rf"(?:{_COUNT}|contains?) (?P<count>one|two|N\d+)(?: or more)?(?: WORD"
    rf"| \(){{0,3}} (?P<first>{_SYMBOLS})"
    rf"|(?P<second>{_SYMBOLS})(?: \)| WORD){{0,4}} {_COUNT} once": occurrences,
    r"(?:no|not|without|\w+n't)(?: WORD){0,3} leading (?:zero\w*|N\d+|L\d+)|(?:topmost"
    r"|leading|first) digits? (?:is|are) not (?:zero|[NL]\d+)"
    r"|(?:balanced|regular|correct|valid) (?:bracket"
    r"|parenthes\w+)(?: sequence| string)?": string_pattern,
    r"symmetric|(?:diagonal|(?P<place>V\d+) (?:th )?(?:number|integer|value|element"
    r"|entry) (?:of|in|on) (?:the )?(?:(?:line|row) V\d+|V\d+ th (?:line|row)))"
    r"(?: WORD){1,4} (?P<value>N\d+|zero)": _diagonal,
    (
        r"(?:first|last) (?:character|digit|symbol|letter)(?: (?:of"
        r"|in)(?: WORD){0,4}(?: V\d+)?)? (?:is|\w+n't|does not)(?: not| always| guaranteed| to"
        r"| be| equal| different| from| an?| character| the)* (?P<symbol>[LN]\d+|zero)(?= [.,;—]"
        r"|$)"
    ): end_symbol,
    r"(?:not equal to|different from|differs from|is not) (?P<other>[NV]\d+)": _unequal,
}
