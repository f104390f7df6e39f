"""Which fields a phrase of prose is about: those it names, or "these numbers", or "the costs"."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.text.sentences import Sentence, pattern
from hardcase._statements.constraints.text.terms import InexpressibleError, Term

_LINKS = (
    "is are be will must should can always also an a and both each all which that whose its it the"
    " of with has have having to in on by guaranteed given such satisfying satisfies does do only"
    " consists consist consisting contains contain containing composed made up formed either"
    " inclusive inclusively respectively mutually pairwise strictly exactly at not , ( ) ; : . —"
)
_TYPES = (
    "integer integers number numbers value values string strings word words element elements"
    " character characters letter letters symbol symbols digit digits line lines sequence"
    " array list"
)
_QUALITIES = (
    "length lengths size absolute real positive non negative empty distinct different single space"
    " separated english latin lowercase uppercase small long sorted listed prime primes odd"
    " even floating point"
)
FILLER = frozenset(f"{_LINKS} {_TYPES} {_QUALITIES}".split())
_PRONOUNS = {"they", "them", "these", "those", "it", "its", "their", "each", "this", "both", "all"}
_UNTELLING = (
    FILLER - {"point"}
    | _PRONOUNS
    | {
        "input",
        "for",
        "any",
        "every",
        "from",
        "there",
        "two",
        "you",
        "may",
        "assume",
        "first",
        "next",
        "same",
        "more",
        "than",
    }
)

_COUNTED = rf"th|(?!is |are |has |con|of |with|and )(?:WORD ){{0,6}}(?:{_TYPES.replace(' ', '|')})"
OF_ALL_STRINGS = (
    r"(?<!these )(?:strings|words|names|lines)|(?:each|every) (?:string|word|name)|both"
)


class Subject(NamedTuple):
    terms: list[Term]
    is_named: bool  # else it is a guess, which yields to whatever is said of a field by name


def subject_of(
    sentence: Sentence, at: int, fields: InputFields, wanted: Callable[[InputField], bool]
) -> Subject:
    """The subject of the phrase that starts `at` this place in the sentence's text."""
    for match in reversed(list(pattern("NAMES").finditer(sentence.text, 0, at))):
        gap = _outside_brackets(sentence.text[match.end() : at], sentence.rest(match.end(), at))
        is_count = pattern(_COUNTED).match(sentence.text, match.end() + 1)
        is_operand = sentence.text[: match.start()].endswith(
            ("length ", "than ", "most ", "least ", "to ", "exceed ")
        )
        if gap is None or is_count or is_operand:
            continue
        terms = [t for t in named(sentence, match[0], fields) if all(map(wanted, fields.within(t)))]
        if terms and _is_filler(gap):
            return Subject(terms, True)
    announced = [item for item in sentence.items if 0 <= item.at <= at]
    if announced:
        latest = max(item.at for item in announced)
        own = [f for f in fields.of_items([i for i in announced if i.at == latest]) if wanted(f)]
        gap = _outside_brackets(sentence.text[latest:at], sentence.rest(latest, at)) or ""
        if own and _is_filler(re.sub(r"^\S+|\S+\d", "", gap)):
            return Subject([field.term for field in own], True)
    clause = re.split(r" ; | — ", sentence.rest(0, at))[-1]
    return Subject([field.term for field in described_by(sentence, clause, fields, wanted)], False)


def described_by(
    sentence: Sentence, text: str, fields: InputFields, wanted: Callable[[InputField], bool]
) -> list[InputField]:
    """The fields that some words describe, by the words that introduced each field."""
    words = set(re.findall(r"[a-z]+", text.replace("floating point", "")))
    candidates = list(filter(wanted, fields.all))
    near = [field for field in fields.of_items(sentence.line) if wanted(field)]
    if (
        not sentence.items
        and pattern(OF_ALL_STRINGS).search(text)
        and not any(f.is_number for f in candidates)
    ):
        return candidates
    nouns = {_stem(word) for word in words - _UNTELLING if len(word) > 2}
    is_a_count = "number of" in text

    def score(field: InputField) -> float:
        own = field.item.words | {field.name.lower()}
        is_size = not field.is_array and "number" in own and fields.is_size(field)
        shared = len(nouns & set(map(_stem, own)))
        return shared and (is_size == is_a_count) * (shared + (field in near) / 2)

    if best := max(map(score, candidates), default=0):
        least = 1 if "all" in words and not words & {"these", "line"} else best
        return [field for field in candidates if score(field) >= least]
    is_general = not nouns or ("all" in words and words & set(_TYPES.split()))
    is_of_line = words & {"these", "they", "them", "their", "each", "it", "its", "this"}
    if is_general and words & (_PRONOUNS | set(_TYPES.split()) | {"length"}):
        return (
            near
            if near and (is_of_line or "all" not in words) and "input" not in words
            else candidates
        )
    is_of_text = bool(words & {"string", "word", "sequence"}) and not any(f.is_number for f in near)
    return near if (len(near) == 1 and sentence.items) or is_of_text else []


def named(sentence: Sentence, text: str, fields: InputFields) -> list[Term]:
    """The terms in a part of a sentence that are about the input, with fields for names."""
    found = []
    for term in sentence.terms(text):
        try:
            found += [each for each in fields.resolve(term, sentence) if fields.within(each)]
        except InexpressibleError:
            continue
    return found


def _stem(word: str) -> str:
    return re.sub("(?:ies|ices|ex|es|s|y|e)$", "", word.removesuffix("'s"))


def _is_filler(text: str) -> bool:
    return all(word in FILLER for word in text.split())


def _outside_brackets(text: str, rest: str) -> str | None:
    """`rest` less the remarks in brackets. None if it starts within one."""
    kept, depth = [], 0
    for letter, unused in zip(text, rest, strict=True):
        depth += (letter == "(") - (letter == ")")
        if depth < 0:
            return None
        kept.append(unused if depth == 0 else " ")
    return "".join(kept)
