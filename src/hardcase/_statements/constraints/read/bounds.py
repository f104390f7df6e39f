"""Reading bounds that are given in words: "at most 1000", "positive", "of length n"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.read.formulas import any_of
from hardcase._statements.constraints.read.subjects import Subject, described_by, named, subject_of
from hardcase._statements.constraints.rules.clauses import Clause, Relation
from hardcase._statements.constraints.rules.comparisons import rules_of
from hardcase._statements.constraints.text.sentences import Sentence, pattern
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    number,
    plus,
    value_of,
)

_MORE = "(?:more|greater|larger|longer|bigger|higher)"
_LESS = "(?:less|smaller|fewer|shorter|lower)"
_THAN = "th(?:an|at|en)"
_NOT = r"(?:no|not|never|cannot|\w+n't)(?: be)?"
_SIGNS = {
    "≤": rf"at most|{_NOT} {_MORE} {_THAN}|{_NOT} exceed\w*|up to|{_LESS}(?: than)? or equal(?: to"
    r"| than)?"
    r"|(?:a )?maximum(?: length| value| size)? (?:of|is)|bounded by|≤",
    "≥": rf"at least|{_NOT} {_LESS} {_THAN}|{_MORE}(?: than)? or equal(?: to| than)?"
    r"|(?:a )?minimum(?: length| value| size)? (?:of|is)|≥",
    "<": rf"(?:strictly )?{_LESS} than|below|<",
    ">": rf"(?:strictly )?{_MORE} than|>",
}
_BOUND = (
    r"(?:(?:in|within|into|inside) (?:the )?(?:range|interval|segment|limits) (?:of )?)?"
    r"(?:(?:between|(?:ranging |ranges? )?from) (?P<low>AMOUNT)(?: \( inclusive \))? (?:and"
    r"|to|through|up to|till) (?P<high>AMOUNT)"
    r"|(?<=[eflns] )(?P<span>R\d+)|(?<=[eflns] )(?P<from>N\d+) (?:to|through) (?P<to>AMOUNT))"
    + "".join(f"|(?P<s{at}>{words}) (?P<a{at}>AMOUNT)" for at, words in enumerate(_SIGNS.values()))
    + r"|(?:(?:of|has|have|with)(?: a| the)? (?:length|size)(?: of| equal to)?|exactly|(?:is"
    r"|are|equals?)(?: both| exactly| equal to| to)?|of|contains?|has"
    r"|have) (?P<exact>AMOUNT)(?! th| or| ,| [<≤=])"
    r"|(?P<sign>(?:non ?|not )?(?:positive|negative)|natural|non ?empty|non ?zero|(?:not"
    r"|never|cannot|can't)(?: be)?(?: an)? empty)"
)
_SYMBOLS = (
    r" (?:- )?(?:(?!and |or |in |of |is |are )(?:[a-z]+|,) |(?:and"
    r"|or) (?=[a-z]+ )){0,5}?(?:characters?|letters?|symbols?|digits?|chars|brackets)\b"
)
_IS_UNIT = (
    r" (?!in\b|and\b|by\b|for\b|or\b|inclusive|consist|contain|that|which|with|over|each|is|are"
    r"|on|at|if|com|sep|resp|made|form|where|des|den|rep|ind|giv)[a-z]{3,}"
)
_CASES = r"test|cases|input|file"


def read_bounds(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    clause_start = 0
    for match in sentence.unused(_BOUND):
        try:
            clauses = list(_bound(sentence, match, clause_start, fields))
        except InexpressibleError:
            continue
        if clauses or match["sign"]:
            sentence.use(*match.span())
            clause_start = match.end() if not match["sign"] else clause_start
        yield from clauses


def _bound(
    sentence: Sentence, match: re.Match[str], start: int, fields: InputFields
) -> Iterator[Clause]:
    text, limits = sentence.text, _limits(sentence, match)
    before, after = text[: match.start()], text[match.end() :]
    if re.search(
        r"\b(?:numbered|indexed|labell?ed|enumerated|if|no|none|neither)\b[^,;]*$",
        sentence.rest(0, match.start()),
    ):
        return
    counts_symbols = bool(re.match(_SYMBOLS, after)) and not match["sign"]
    counts_symbols |= bool(re.match(rf" (?:and|but)(?: [a-z]+){{1,4}} [NVE]\d+{_SYMBOLS}", after))
    if (match["low"] or "N")[0] in "VE" and not re.search(
        r"\b(?:is|are|be|integers?|lies?) $", before
    ):
        return  # a road from u to v
    if match["exact"] and re.match(" (?:different|distinct)", after):
        return
    if re.search(" (?:one|two)$", match[0]) and re.match(_IS_UNIT, after) and not counts_symbols:
        return  # "at least one road"
    is_length = counts_symbols or bool(re.search(r"length|size|empty", match[0]))
    is_length |= (
        bool(
            re.search(
                r"\b(?:lengths?|size|number of (?:letters|characters|symbols))\b", before[-70:]
            )
        )
        and not match["sign"]
        and any(not f.is_number for f in fields.all)
    )
    counts_digits = after.startswith(" digit") or bool(
        re.search(r"number of digits|length.* (?:representation|notation)", before)
    )
    is_length |= counts_digits
    is_length &= not (match["sign"] and "empty" not in match["sign"])
    is_of_a_measure = re.match("is|are|equal|exactly", match[0]) and re.search(
        r"\b(?:sum|total|lengths?)\b(?!.*\b(?:is|are|consist\w+|contain\w+)\b)", before
    )
    if match["exact"] and not (
        counts_symbols or is_of_a_measure or re.search("length|size", match[0])
    ):
        return
    total = None if match["sign"] else pattern("sums?|total|summary|combined").search(before, start)
    wanted = _is_text if is_length else _is_number
    if in_total := not is_length and re.match(
        r"((?: [a-z]+){1,3}) (?:in total|altogether|overall)", after
    ):
        many = described_by(sentence, in_total[1], fields, lambda f: f.is_number and f.is_array)
        sentence.use(match.end(), match.end() + in_total.end() * len(many))
        subject = Subject([Term("sum", "", (field.term,)) for field in many], True)
    elif total:
        terms = named(sentence, before[total.end() :], fields)
        terms = [
            term for term in terms if all(map(wanted, fields.within(term))) or term.op == "length"
        ]
        is_count = not is_length and "number of" in before[total.start() :]
        described = described_by(
            sentence, before[total.end() :] + " all" * is_length, fields, wanted
        )
        described = [each for each in described if len(each.scopes) > 1 or each.is_array]
        subject = Subject(terms or [f.term for f in described[: 0 if is_count else 1]], True)
    elif (
        re.match(_IS_UNIT, after)
        and not is_length
        and not match["sign"]
        and re.search(r"(?:there \w+(?: be)?|has|have|contains?|of) $", before)
    ):
        noun = " ".join(after.split()[:2])
        is_few = any(term.is_constant and value_of(term) < 3 for _, term in limits[-1:])
        counters = [] if is_few else described_by(sentence, f"number of {noun}", fields, wanted)
        subject = Subject([field.term for field in counters], False)
    else:
        subject = subject_of(sentence, match.start(), fields, wanted)
        if (
            is_length
            and not subject.terms
            and (not sentence.items or counts_symbols)
            and not re.search(r"(?:length|size) of (?:the )?[VE]", before)
        ):
            texts = list(
                filter(
                    _is_text,
                    fields.all
                    if re.search("each|both|all", before)
                    else fields.of_items(sentence.line) or fields.all,
                )
            )
            subject = Subject([field.term for field in texts], False)
        if is_length and not subject.terms and (not counts_symbols or counts_digits):
            is_length, subject = False, subject_of(sentence, match.start(), fields, _is_number)
            if counts_digits:  # an integer of so many digits
                powers = (
                    (s, Term("^", "", (number(10), plus(end, -(s == "≥"))))) for s, end in limits
                )
                limits = [
                    ("<" if sign == "≤" else sign, end) for sign, end in powers if sign in "≤≥"
                ]
                if not subject.terms:
                    subject = Subject(
                        [f.term for f in fields.of_items(sentence.line)[-1:] if f.is_number], False
                    )
    is_absolute = re.search(r"absolute value|modulus|magnitude", before[-50:] + after[:40])
    others = re.match(r"(?: \( inclusive \)| ,)? or (N\d+)", after)
    second = match["exact"] and len(subject.terms) == 2 and re.match(r" and ([NVE]\d+)", after)
    for term in subject.terms:
        if second and term == subject.terms[1]:  # "the lengths of S and T are n and m"
            limits = [("=", sentence.term(second[1]))]
            sentence.use(match.end(), match.end() + second.end())
        if is_length and term.op == "field":
            if match["exact"] and fields[term].is_array:
                continue
            term = Term("length", "", (term,))
        term = (
            Term("abs", "", (term,))
            if is_absolute and not is_length and not match["sign"]
            else term
        )
        if total:
            term = Term("total" if re.search(_CASES, text) else "sum", "", (term,))
        ends = [Relation(term, sign, fields.resolve(end, sentence)[0]) for sign, end in limits]
        if others:
            sentence.use(match.end(), match.end() + others.end())
            yield Clause(
                sentence, any_of([ends, [Relation(term, "=", sentence.term(others[1]))]], fields)
            )
            continue
        for end in ends:
            is_default = not subject.is_named or bool(match["sign"])
            yield Clause(
                sentence,
                rules_of(end, fields),
                is_default=is_default,
                is_tentative=is_default and len(subject.terms) > 1,
            )


def _is_text(field: InputField) -> bool:
    return not field.is_number


def _is_number(field: InputField) -> bool:
    return field.is_number


def _limits(sentence: Sentence, match: re.Match[str]) -> list[tuple[str, Term]]:
    if word := match["sign"]:
        if "zero" in word or "empty" in word:
            return [("≠", number(0)) if "zero" in word else ("≥", number(1))]
        signs = ("≥", "<") if "negative" in word else ("≤", ">")
        return [(signs[not word.startswith("no")], number(0))]
    if match["span"]:
        span = sentence.term(match["span"])
        return [
            (">" if span.text[0] == "(" else "≥", span.args[0]),
            ("<" if span.text[1] == ")" else "≤", span.args[1]),
        ]
    if low := match["low"] or match["from"]:
        is_open = (
            re.search(r"strictly $", sentence.text[: match.start()])
            or "exclusive" in sentence.text[match.end() :][:14]
        )
        return [
            (">" if is_open else "≥", sentence.term(low)),
            ("<" if is_open else "≤", sentence.term(match["high"] or match["to"])),
        ]
    if match["exact"]:
        return [("=", sentence.term(match["exact"]))]
    return [
        (sign, sentence.term(match[f"a{at}"])) for at, sign in enumerate(_SIGNS) if match[f"a{at}"]
    ]
