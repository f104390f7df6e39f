"""Reading the alphabets of strings, and fixed words."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator, Sequence

from hardcase._inputs.infer.symbols import whole_classes
from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.read.subjects import OF_ALL_STRINGS, described_by, named
from hardcase._statements.constraints.rules.clauses import Clause, Rule
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import Term

_LOWER, _UPPER = (
    "lower ?case|small|lower(?= (?:and|or) )",
    "upper ?case|capital|big|large|upper(?= (?:and|or) )",
)
_NAMES = {
    "digits?|numeric|numerals": string.digits,
    "alphanumeric": string.ascii_letters + string.digits,
    "binary|bits|zeroe?s (?:and|or) ones|ones (?:and|or) zeroe?s": "01",
    "underscores?|underlines?": "_",
    "dots?|periods?|full stops?": ".",
    "hyphens?|dash(?:es)?": "-",
    "commas": ",",
    "asterisks?": "*",
    "question marks?": "?",
    "(?:(?<=and )|(?<=, )|(?<=or ))spaces": " ",
    "parenthes[ei]s|(?:round )?brackets|bracket sequence": "()",
}
_CLASS = (
    rf"(?P<letters>(?:(?:{_LOWER}|{_UPPER}|case|and|or|/|english|latin|roman) )*"
    rf"(?:letters?|alphabet\w*)|(?:(?:{_LOWER}|{_UPPER}|english|latin) )+(?:characters?"
    r"|symbols?|strings?|words?))"
    + "".join(f"|(?P<n{at}>{words})" for at, words in enumerate(_NAMES))
)
_ANY_CASE = string.ascii_uppercase + string.ascii_lowercase
_SYMBOL = r"(?:L\d+|[NVER]\d+)"
_NEGATED = (
    r"(?:not|no|without|except|other than|\w+n't|neither|nor|separated by)(?: WORD| ,| \(){0,4}$"
)


def read_symbols(sentences: Sequence[Sentence], fields: InputFields) -> Iterator[Clause]:
    """What several sentences say of one field is added up: each may give one symbol's meaning."""
    symbols: dict[InputField, list[tuple[Sentence, str]]] = {}
    words: dict[InputField, list[tuple[Sentence, str]]] = {}
    if all(field.is_number for field in fields.all):
        return
    for sentence in sentences:
        for at, text, is_word in _mentions(sentence, fields):
            for field in _subjects(sentence, at, fields):
                if sentence.section == "story" and not _is_seen(text, is_word, field, fields):
                    continue
                (words if is_word else symbols).setdefault(field, []).append((sentence, text))
    for field in dict.fromkeys([*symbols, *words]):
        tokens = fields.table.columns[field.id].distinct if fields.table else set()
        for told_in in (("input", "constraints"), ("input", "constraints", "story")):
            own_words, own_symbols = (
                [m for m in each.get(field, []) if m[0].section in told_in]
                for each in (words, symbols)
            )
            choices = [
                *(text for _, text in own_words),
                *(text for _, text in own_symbols if len(text) == 1),
            ]
            texts = [text for _, text in own_symbols]
            if {string.ascii_lowercase, string.ascii_uppercase} & {
                *texts
            }:  # "of the alphabet" adds none
                texts = [text for text in texts if text != _ANY_CASE]
            seen = "".join(tokens)
            if seen.islower() or seen.isupper():  # "letters" need not mean those of both cases
                texts = [
                    text if text != _ANY_CASE else text.lower() if seen.islower() else text.upper()
                    for text in texts
                ]
            alphabet = "".join(texts)
            if own_words and tokens <= set(choices) and " " not in "".join(choices):
                yield Clause(
                    own_words[0][0], (Rule("words", field.id, " ".join(dict.fromkeys(choices))),)
                )
                break
            if not set("".join(tokens)) <= set(alphabet):  # `RGB`, as one word, lists three symbols
                alphabet += "".join(text for _, text in own_words if len(set(text)) == len(text))
            if alphabet and set("".join(tokens)) - {" "} <= set(alphabet):
                alphabet += " " * any(" " in token for token in tokens)
                yield Clause(
                    [*own_symbols, *own_words][0][0], (Rule("alphabet", field.id, alphabet),)
                )
                break


def _is_seen(text: str, is_word: bool, field: InputField, fields: InputFields) -> bool:
    """The story quotes all kinds of things, so only what a sample has is taken from it."""
    tokens = fields.table.columns[field.id].distinct if fields.table else set()
    return text in tokens if is_word else bool(set(text) & set("".join(tokens)))


def _subjects(sentence: Sentence, at: int, fields: InputFields) -> list[InputField]:
    def is_text(field: InputField) -> bool:
        return not field.is_number

    for match in reversed(list(sentence.matches("NAMES", 0, at))):
        own = [field for term in named(sentence, match[0], fields) for field in fields.within(term)]
        if own := list(filter(is_text, own)):
            return own
    announced = [item for item in sentence.items if item.at <= at and item.kind == "text"]
    if own := list(
        filter(is_text, fields.of_items([i for i in announced if i.at == announced[-1].at]))
    ):
        return own
    near = list(filter(is_text, fields.of_items(sentence.line)))
    is_general = not sentence.items and sentence.search(OF_ALL_STRINGS, 0, at)
    described = described_by(sentence, sentence.text[:at], fields, is_text)
    everything = list(filter(is_text, fields.all))
    return everything if is_general else described or near or everything


def _mentions(sentence: Sentence, fields: InputFields) -> Iterator[tuple[int, str, bool]]:
    """Where each alphabet or word is, its text, and whether it is a word."""
    listed = list(_listed(sentence, fields))
    yield from listed
    for match in sentence.unused(_CLASS):
        after = sentence.text[match.end() :]
        if re.search(_NEGATED.replace("WORD", "[a-z]+"), sentence.text[: match.start()].rstrip()):
            continue
        # In "letters `a` and `b`" the class only says what the list is of.
        starts = [at - match.end() for at, _, _ in listed if at > match.end()]
        between = after[: min(starts, default=0)].split()
        is_spelled_out = (
            starts
            and not {"and", "or"} & set(between[-2:])
            and between != [","]
            and len(between) < 5
            and between[:1] not in (["and"], ["or"])
        )
        if re.search(r"first [VE]\d+ (?:[a-z]+ )*$", sentence.text[: match.start()]):
            sentence.doubt = "its alphabet depends on the input"
        sentence.use(*match.span())
        if match["letters"]:
            is_lower, is_upper = (re.search(case, match[0] + " and ") for case in (_LOWER, _UPPER))
            is_bare = not (
                is_lower
                or is_upper
                or re.search("english|latin|roman|alphabet", match[0] + after[:30])
            )
            is_bare_but_listed = is_bare and not re.search(
                r"(?:of|only|and|contains?|,) $", sentence.text[: match.start()]
            )
            if (
                not is_spelled_out
                and not is_bare_but_listed
                and not (is_bare and listed and "and" not in after[:6])
            ):
                letters = string.ascii_lowercase * bool(is_lower) + string.ascii_uppercase * bool(
                    is_upper
                )
                yield match.start(), letters or _ANY_CASE, False
        elif not is_spelled_out and not (
            listed
            and match[0] not in ("digit", "digits", "spaces")
            and "under" not in match[0]
            and not match[0].startswith("dot")
        ):
            yield (
                match.start(),
                next(text for at, text in enumerate(_NAMES.values()) if match[f"n{at}"]),
                False,
            )


def _listed(sentence: Sentence, fields: InputFields) -> Iterator[tuple[int, str, bool]]:
    run = (
        rf"(?P<between>between )?(?P<first>{_SYMBOL})(?: (?:(?(between)and|to)|through|-|—"
        rf"|(?:, )?…(?: ,)?(?: and| or)?) (?P<last>{_SYMBOL}))?"
    )
    for match in sentence.unused(run):
        if re.search(_NEGATED.replace("WORD", "[a-z]+"), sentence.text[: match.start()].rstrip()):
            continue
        first = sentence.term(match["first"])
        ends = [first, sentence.term(match["last"])] if match["last"] else [first]
        if first.op in ("-", "range"):
            ends = list(first.args)
        texts = [_symbol(end, sentence, match, fields) for end in ends]
        if len(texts) == 1 and re.fullmatch(r"\w(?:-|\.\.)\w", texts[0]):
            texts = [texts[0][0], texts[0][-1]]
        if not all(texts) or not "".join(texts).isascii():
            continue
        if len(texts) == 1:
            yield match.start(), texts[0], len(texts[0]) > 1
        elif len("".join(texts)) == 2 and whole_classes({texts[0]}) == whole_classes({texts[1]}):
            yield match.start(), "".join(map(chr, range(ord(texts[0]), ord(texts[1]) + 1))), False
        else:
            continue
        sentence.use(*match.span())


def _symbol(term: Term, sentence: Sentence, match: re.Match[str], fields: InputFields) -> str:
    """A digit or letter need not be quoted: "consisting of 0 and 1", "is R, G or B"."""
    if term.op == "literal":
        return term.text
    is_plain = term.op in ("number", "name") and len(term.text) == 1 and not term.args
    if not is_plain or (
        term.op == "name"
        and (fields.called(term) or term.text in "ijk")
        and not match["last"]
        and sentence.term(match["first"]) == term
    ):
        return ""
    lead = (
        r"\b(?:of|is|are|be|being|either|letters?|characters?|symbols?|digits|only|from|between"
        r"|equals?|to|with|by|contains?) (?:[:(] )?(?:(?:[NVL]\d+|,|or|and|'|s|'s) )*$"
    )
    about = [
        *fields.of_items(sentence.line),
        *(f for t in named(sentence, sentence.text, fields) for f in fields.within(t)),
    ]
    is_about_text = not about or not all(field.is_number for field in about)
    is_count = re.match(
        r" (?:th|[a-z]+ (?:letters|char)|char|letters|symbols|lines|digits|[<≤])",
        sentence.text[match.end() :],
    )
    return (
        term.text
        if is_about_text
        and re.search(lead, sentence.text[: match.start("first")])
        and not is_count
        and sentence.section != "story"
        else ""
    )
