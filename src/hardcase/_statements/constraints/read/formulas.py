"""Reading chains of comparisons, with the "or" and "if" that join them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.read.chains import (
    Chain,
    chains_of,
    comparisons_of,
    is_about_positions,
)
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
from hardcase._statements.constraints.text.terms import InexpressibleError, Term, plus, value_of

_OPPOSITES = {"<": "≥", "≤": ">", ">": "≤", "≥": "<", "=": "≠", "≠": "="}
_IS_EXISTENTIAL = (
    r"(?:there (?:is|are|exists?)|at least one|exactly one|for some|number of"
    r"|no)(?: ANY)*? (?:such that|with|where|for which)"
)
_EXPLAINS = r"(?:, )?(?:if|when|means|denot\w+|indicat\w+|represents?|corresponds?|otherwise|then)"
_Alternatives = list[list[Relation]]


def read_formulas(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    chains = []
    for chain in chains_of(sentence):
        if is_about_positions(chain, sentence, fields):
            sentence.use(chain.start, chain.end)
        else:
            chains.append(chain)
    runs = _joined_by_or(chains, sentence.text)
    guards = [run for run in runs if _is_guard(run[0], sentence.text)]
    for run in runs:
        start, end = run[0].start, run[-1].end
        is_explained = re.match(f" {_EXPLAINS} ", sentence.text[end:]) and run[0].signs == ["="]
        is_explained = is_explained and len(run) == 1 and sentence.section != "constraints"
        if not sentence.items and sentence.search(_IS_EXISTENTIAL, 0, start):
            continue
        if run in guards or is_explained:
            if sentence.section != "constraints" and (is_explained or len(guards) == len(runs)):
                sentence.use(start, end)  # it says what a value means
            continue
        try:
            yield from list(_clauses(run, guards, sentence, fields))
        except InexpressibleError:
            continue
        for each in (run, *guards):
            sentence.use(each[0].start, each[-1].end)


def _joined_by_or(chains: list[Chain], text: str) -> list[list[Chain]]:
    runs: list[list[Chain]] = []
    for chain in chains:
        if runs and re.fullmatch(r"[ ,;]*or(?: either)? ", text[runs[-1][-1].end : chain.start]):
            runs[-1].append(chain)
        else:
            runs.append([chain])
    return runs


def _is_guard(chain: Chain, text: str) -> bool:
    return bool(
        re.search(
            r"\b(?:if|when|whenever|unless) (?:(?:[A-Z]\d+|[<≤>≥=≠]|and|or) )*$",
            text[: chain.start],
        )
        or text[chain.end :].startswith(" implies")
    )


def _clauses(
    run: list[Chain], guards: list[list[Chain]], sentence: Sentence, fields: InputFields
) -> Iterator[Clause]:
    if guards:
        denials = [
            [
                Relation(left, _OPPOSITES[sign], right)
                for left, sign, right in (
                    group[0] for group in _alternatives(guard, sentence, fields)
                )
            ]
            for guard in guards
        ]
        alternatives = _alternatives(run, sentence, fields)
        yield Clause(sentence, (condition([*denials, *alternatives], fields),))
        hull = [r._replace(kind=f"implied {r.kind}") for r in _hull(alternatives, fields)]
        yield Clause(sentence, tuple(hull), is_tentative=True)
    elif len(run) > 1 or _lists_values(run[0]):
        yield from _of_alternatives(run, sentence, fields)
    else:
        yield from _of_chain(run[0], sentence, fields)


def _lists_values(chain: Chain) -> bool:
    last = chain.groups[-1]
    is_set = chain.signs[-1] == "∈" and last[0].op in ("set", "tuple")
    return (
        is_set
        or (chain.signs == ["="] and len(last) > 1)
        or (len(chain.signs) > 1 and len(last) > 1)
    )


def _of_alternatives(run: list[Chain], sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    subjects = run[0].groups[0]
    for subject in subjects if len(run) == 1 and len(run[0].signs) == 1 else subjects[:1]:
        own = [run[0]._replace(groups=[[subject], *run[0].groups[1:]]), *run[1:]]
        yield Clause(sentence, any_of(_alternatives(own, sentence, fields), fields))


def _alternatives(run: list[Chain], sentence: Sentence, fields: InputFields) -> _Alternatives:
    found: _Alternatives = []
    for chain in run:
        *groups, last = chain.groups
        if not _lists_values(chain):
            found.append(list(comparisons_of(chain, sentence, fields, only_neighbours=True)))
            continue
        if len(chain.signs) > 1:  # `1 ≤ a ≤ n or -1`
            found.append(
                list(
                    comparisons_of(
                        chain._replace(groups=[*groups, last[:1]]),
                        sentence,
                        fields,
                        only_neighbours=True,
                    )
                )
            )
        values = last[0].args if chain.signs[-1] == "∈" else last[len(chain.signs) > 1 :]
        subject = fields.resolve(groups[-1][0], sentence)
        found += [
            [Relation(each, "=", fields.resolve(value, sentence)[0]) for each in subject]
            for value in values
        ]
    return found


def any_of(alternatives: _Alternatives, fields: InputFields) -> tuple[Rule, ...]:
    """The rules for "a = 0 or 5 ≤ a ≤ 9", and for "u_i ≠ u_j or v_i ≠ v_j"."""
    parts = [each for group in alternatives for each in group]
    if all(s == "≠" and a.op == b.op == "field" and a.text == b.text for a, s, b in parts):
        return distinct([fields[each.left] for each in parts])
    subjects = {each.left for each in parts}
    is_list = len(subjects) == 1 and all(each.sign == "=" for each in parts)
    field = fields[parts[0].left] if is_list and parts[0].left.op == "field" else None
    if field and not field.is_number:
        texts = [each.right.text for each in parts]
        is_symbols = all(len(text) == 1 for text in texts)
        return (
            Rule(
                "alphabet" if is_symbols else "words",
                field.id,
                ("" if is_symbols else " ").join(texts),
            ),
        )
    alternatives = [
        [
            c._replace(right=Term("number", c.right.text))
            if c.right.op == "literal"
            and c.right.text.lstrip("-").isdigit()
            and all(f.is_number for f in fields.within(c.left))
            else c
            for c in group
        ]
        for group in alternatives
    ]
    hull = _hull(alternatives, fields)
    if field and all(group[0].right.is_constant for group in alternatives):
        values = {value_of(group[0].right) for group in alternatives}
        if max(values) - min(values) == len(values) - 1:
            return hull
    return (*hull, condition(alternatives, fields))


def _hull(alternatives: _Alternatives, fields: InputFields) -> tuple[Rule, ...]:
    """The bounds that hold whichever alternative does."""
    limits = [
        [rule for each in group for rule in rules_of(each, fields) if rule.term]
        for group in alternatives
    ]
    found = []
    for first in limits[0]:
        alike = [
            min((r for r in own if r[:2] == first[:2]), key=_is_moving, default=None)
            for own in limits
        ]
        if all(alike) and first.kind in ("low", "high"):
            sign = 1 if first.kind == "low" else -1
            ends = [plus(r.term, sign * (r.text == "<")) for r in alike if r and r.term]
            moving = [end for end in ends if not end.is_constant]
            # A bound such as n is taken to lie beyond any number that stands beside it.
            widest = Term("min" if sign > 0 else "max", "", tuple(ends))
            found.append(
                first._replace(text="", term=moving[0] if len(moving) == 1 and sign < 0 else widest)
            )
    return tuple(dict.fromkeys(found))


def _is_moving(rule: Rule) -> bool:
    return not (rule.term and rule.term.is_constant)


def _of_chain(chain: Chain, sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    for term in (term for group in chain.groups for term in group):
        if term.op == "series" and term.text in tuple("<≤>≥"):
            yield Clause(sentence, _order_of(term, sentence, fields))
    if alphabets := _symbol_range(chain, sentence, fields):
        yield Clause(sentence, alphabets)
        return
    for comparison in comparisons_of(chain, sentence, fields):
        left, sign, right = comparison
        if left == right:
            continue
        if left.op == right.op == "set" and sign == "≠":  # no edge comes twice, either way round
            yield Clause(
                sentence, (Rule("graph", min(f.id for f in fields.within(left)), "simple"),)
            )
        elif left.op == right.op == "tuple" and sign == "≠":
            pairs = [[Relation(a, "≠", b)] for a, b in zip(left.args, right.args, strict=False)]
            yield Clause(sentence, any_of(pairs, fields))
        elif right.op == "literal" and sign == "=" and left.op == "field" and not left.args:
            yield Clause(sentence, any_of([[comparison]], fields))
        else:
            yield Clause(sentence, rules_of(comparison, fields))


def _symbol_range(chain: Chain, sentence: Sentence, fields: InputFields) -> tuple[Rule, ...]:
    """`1 ≤ a_i ≤ 9`, where the digits are written with no spaces."""
    ends = [chain.groups[0][0].text, chain.groups[-1][0].text]
    if chain.signs != ["≤", "≤"] or len(ends[0]) != 1 or len(ends[1]) != 1:
        return ()
    terms = [each for term in chain.groups[1] for each in fields.resolve(term, sentence)]
    symbols = "".join(map(chr, range(ord(ends[0]), ord(ends[1]) + 1)))
    is_text = all(term.op == "field" and not fields[term].is_number for term in terms)
    return tuple(Rule("alphabet", int(term.text), symbols) for term in terms if is_text)


def series_orders(sentence: Sentence, fields: InputFields) -> Iterator[Clause]:
    """`a_1 < a_2 < … < a_n`, where no other sign makes it part of a chain."""
    for match in sentence.unused(r"V\d+"):
        term = sentence.term(match[0])
        if term.op == "series" and term.text in tuple("<≤>≥"):
            try:
                yield Clause(sentence, _order_of(term, sentence, fields))
                sentence.use(*match.span())
            except InexpressibleError:
                sentence.doubt = "the input language cannot say it"


def _order_of(series: Term, sentence: Sentence, fields: InputFields) -> tuple[Rule, ...]:
    own = [fields[term] for term in fields.resolve(series, sentence) if term.op == "field"]
    first = series.args[0].args[-1]
    is_backwards = first.op != "number" and series.args[-1].args[-1:] == (Term("number", "1"),)
    descending, strict = (series.text in ">≥") != is_backwards, series.text in "<>"
    if not own:
        raise InexpressibleError
    if len(set(own)) > 1:
        names = ", ".join(field.name for field in own)
        return (
            Rule(
                "line",
                own[-1].id,
                f"{'strictly ' * strict}{'descending' if descending else 'sorted'} {names}",
            ),
        )
    return in_order(own[0], descending=descending, strict=strict)
