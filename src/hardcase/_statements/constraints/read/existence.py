"""Reading what is promised of at least one value of a list, and so not of each."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardcase._inputs.infer.symbols import quoted_text
from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.read.properties import is_permission
from hardcase._statements.constraints.read.subjects import described_by, named
from hardcase._statements.constraints.rules.clauses import Clause, Rule
from hardcase._statements.constraints.rules.conditions import FORMAT_SIGNS
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import InexpressibleError, Term, number, value_of

_ONE = r"(?:at least (?:one|a single)|one or more)"
_THERE_IS = rf"(?:there(?:'s| is| are| exists?| will be)(?: always)?(?: {_ONE}| an?| some)?|{_ONE})"
_RANGE = r"(?: \( [^()]* \))?"
_FORMULA = r"(?P<subject>V\d+) (?P<sign>[<≤>≥=≠]) (?P<value>[NL]\d+)"
_ADJECTIVES = {
    "positive": (">", 0),
    "negative": ("<", 0),
    "non negative": ("≥", 0),
    "non zero": ("≠", 0),
    "nonzero": ("≠", 0),
    "zero": ("=", 0),
}
_COMPARISONS = {
    "greater than": ">",
    "larger than": ">",
    "less than": "<",
    "smaller than": "<",
    "at least": "≥",
    "at most": "≤",
    "equal to": "=",
    "not": "≠",
}
_ADJECTIVE = rf"(?:strictly )?(?P<adjective>{'|'.join(_ADJECTIVES)})"
_END = r"(?= [.,;]| and |$)"
_PHRASES = (
    rf"{_THERE_IS}(?: WORD){{0,2}} [VT]\d+{_RANGE} (?:such that|with|where|for which) {_FORMULA}"
    r"(?= \.|$)",
    rf"{_FORMULA}(?: holds)? for (?:some|{_ONE})(?: WORD)? [VT]\d+{_RANGE}{_END}",
    rf"(?:there(?:'s| is| will be) )?{_ONE} (?:{_FORMULA}){_END}",
    rf"{_ONE}(?P<noun>(?: WORD| V\d+){{1,6}}?) (?:is|will be) (?:{_ADJECTIVE}"
    rf"|(?:(?P<comparison>{'|'.join(_COMPARISONS)}) )?(?P<value>[NL]\d+)){_END}",
    rf"(?:there(?:'s| is| will be) )?{_ONE} {_ADJECTIVE}(?P<noun>(?: WORD| V\d+){{0,5}}?){_END}",
    rf"(?:there(?:'s| is| will be) )?{_ONE}(?: digit| character| symbol)? (?P<value>N\d+)"
    rf"(?P<noun>(?: (?:in|among)(?: WORD| V\d+){{1,3}}?)?){_END}",
)


def read_existence(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    """It goes before the other readers, which would take "is positive" to be said of all."""
    if not sentence.search("there|there's|some|least|more"):
        return
    for phrase in _PHRASES:
        for match in sentence.unused(phrase):
            if is_permission(sentence, match.start()) or sentence.search(
                "no|not|each|every|all(?! tests?)|any", 0, match.start()
            ):
                continue
            sentence.use(*match.span())
            try:
                yield Clause(sentence, _rules(sentence, match, fields))
            except InexpressibleError:
                sentence.doubt = "the input language cannot say it"


def _rules(sentence: Sentence, match: re.Match[str], fields: InputFields) -> tuple[Rule, ...]:
    parts = match.groupdict()
    if adjective := parts.get("adjective"):
        sign, value = _ADJECTIVES[adjective][0], number(_ADJECTIVES[adjective][1])
    else:
        sign = parts.get("sign") or _COMPARISONS.get(parts.get("comparison") or "", "=")
        value = sentence.term(match["value"])
    field = _subject(sentence, parts.get("subject") or parts["noun"], fields)
    line = Rule("line", field.id, f"where {_condition(field, sign, value)}")
    return (line, Rule("table", field.id)) if field.is_repeated else (line,)


def _subject(sentence: Sentence, words: str, fields: InputFields) -> InputField:
    def is_list(field: InputField) -> bool:
        return field.is_array or field.is_repeated or not field.is_number

    own = [field for term in named(sentence, words, fields) for field in fields.within(term)]
    lists = list(filter(is_list, fields.all))
    own = own or (lists if len(lists) == 1 else described_by(sentence, words, fields, is_list))
    if len(set(own)) != 1 or (own[0].is_number and not own[0].is_array):
        raise InexpressibleError
    if own[0].is_repeated and len(own[0].row) > 1:
        raise InexpressibleError
    return own[0]


def _condition(field: InputField, sign: str, value: Term) -> str:
    name = field.name
    if not field.is_number:
        if sign != "=" or len(value.text) != 1:
            raise InexpressibleError
        return f"count({name}, {quoted_text(value.text)}) >= 1"
    amount = value_of(value)
    if sign == "=":
        return f"count({name}, {amount}) >= 1"
    if sign == "≠":
        return f"min({name}) != {amount} or max({name}) != {amount}"
    return f"{'max' if sign in '>≥' else 'min'}({name}) {FORMAT_SIGNS[sign]} {amount}"
