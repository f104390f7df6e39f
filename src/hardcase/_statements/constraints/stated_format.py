"""The input format that a statement gives, checked against the samples."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import cached_property
from itertools import product

from hardcase._errors import ProblemError, UsageError
from hardcase._inputs.format import InputFormat
from hardcase._inputs.infer.columns import Table
from hardcase._inputs.infer.examples import example_of, without_empty_lines
from hardcase._inputs.infer.match import matches_of
from hardcase._statements.constraints.layout.binding import inferred_layout, stated_layout
from hardcase._statements.constraints.layout.fields import InputFields, fields_of
from hardcase._statements.constraints.read.readers import clauses_of
from hardcase._statements.constraints.read.unread import UnreadSentence, unread_sentences
from hardcase._statements.constraints.rules.clauses import Clause, Rule
from hardcase._statements.constraints.sample_properties import cautious_clauses
from hardcase._statements.constraints.statement import StatementText
from hardcase._statements.constraints.text.damage import lost_powers, with_powers
from hardcase._statements.constraints.text.notation import shown
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    has_value,
    value_of,
)
from hardcase._statements.constraints.write.lines import FormatLine, write_format
from hardcase._statements.constraints.write.ranges import LOWER_ENDS
from hardcase._statements.tree import DocNode

_ORIGIN = "the format read from the statement"
_LONGEST_QUOTE = 150


class StatedFormat:
    """`format` has a guess from the samples in each of the `gaps`."""

    def __init__(
        self,
        statement: StatementText,
        fields: InputFields,
        samples: list[bytes],
        *,
        has_stated_layout: bool,
    ) -> None:
        self._fields, self._samples = fields, samples
        sentences = [*statement.typed, *statement.sentences]
        clauses = _overridden(clauses_of(sentences, fields), statement.typed)
        self._clauses = self._accepted([], _without_needless_defaults(clauses))
        in_force = {clause.sentence for clause in self._clauses}
        self.unread = unread_sentences([*sentences, *statement.afterwords], fields, in_force)
        for sentence in statement.typed:
            _check_typed(sentence, self._clauses, fields, self.unread)
        self._lines, self.gaps = write_format(fields, _rules(self._clauses))
        self.format = _format_of(self._lines)
        powers = ", ".join(
            f"{each} as {shown(with_powers(f'≤{each}'))[1:]}"
            for each in dict.fromkeys(statement.restored_powers)
        )
        self.repairs = (
            [f"the text has lost its exponents, so it was read with {powers}"]
            if powers and statement.is_sure_of_powers
            else []
        )
        is_unnamed = not has_stated_layout and not all(field.item.names for field in fields.all)
        doubts = {
            f"the text may have lost its exponents, and was read with {powers}": powers
            and not statement.is_sure_of_powers
            and not any(each.search(r"N\d+") for each in statement.typed),
            "there is no statement, so the problem may have other rules": statement.is_empty,
            (
                "the statement is not in English, so only its formulas were read"
            ): not statement.is_english,
            "the order of the lines was inferred from the samples": is_unnamed
            and not statement.is_empty,
        }
        self.doubts = [
            doubt for doubt, applies in doubts.items() if applies
        ]  # of the whole reading
        self._has_doubtful_powers = bool(next(iter(doubts.values())))

    @property
    def is_complete(self) -> bool:
        """Whether every input of the format is valid, as far as the statement says."""
        return not (self.unread or self.gaps or self.doubts)

    @property
    def unknown_maxima(self) -> tuple[str, ...]:
        powers = [
            field.name for field in self._fields.all if field.is_number
        ] * self._has_doubtful_powers
        return tuple(dict.fromkeys([*(gap.maximum for gap in self.gaps if gap.maximum), *powers]))

    @property
    def has_rules(self) -> bool:
        return any(clause.rules for clause in self._clauses)

    @cached_property
    def cautious_formats(self) -> list[InputFormat]:
        """Formats that keep closer to the samples where a sentence is unread: the closest first."""
        doubted = {
            key for each in self.unread for key in each.fields or [f.id for f in self._fields.all]
        }
        clauses, formats = self._clauses, [self.format]
        for more in cautious_clauses(self._fields, doubted, {gap.field for gap in self.gaps}):
            clauses = self._accepted(clauses, more)
            formats.append(_format_of(write_format(self._fields, _rules(clauses))[0]))
        return list(dict.fromkeys(formats))[:0:-1]

    def tidy(self, data: bytes) -> bytes:
        """The input with single spaces and no stray empty lines, if it has the layout."""
        example, table = example_of(data), self._fields.table
        if example is None or table is None or not self.format.fault(data):
            return data
        matches = matches_of(table.layout, [example]) or matches_of(
            table.layout, [without_empty_lines(example)]
        )
        return "".join(f"{line}\n" for line in matches.lines).encode() if matches else data

    def text(self, *, marks_gaps: bool = False) -> str:
        """The format, with the words that each line came from in comments."""
        lines, _ = write_format(self._fields, _rules(self._clauses), marks_gaps=marks_gaps)
        width = min(max(len(line.text) for line in lines), 44)
        text = ""
        for line in lines:
            quotes = self._quotes(line)
            text += f"{line.text:{width}}  # {quotes[0]}\n" if quotes else f"{line.text}\n"
            text += "".join(f"{'':{width}}  # {quote}\n" for quote in quotes[1:])
        return text

    def _quotes(self, line: FormatLine) -> list[str]:
        told = [(r, c.sentence.quote) for c in self._clauses for r in c.rules if c.sentence]
        quotes = [
            quote
            for rule, quote in told
            if rule in line.rules or (rule.field in line.fields and self._shapes_its_field(rule))
        ]
        return [
            textwrap.shorten(q, _LONGEST_QUOTE, placeholder=" …") for q in dict.fromkeys(quotes)
        ]

    def _shapes_its_field(self, rule: Rule) -> bool:
        """False for the other side of a later field's bound, and for a number that is idle."""
        if not _is_fixed_bound(rule):
            later = [f for f in self._fields.within(rule.term or Term("")) if f.id > rule.field]
            return rule.kind != "line" and not later
        rivals = [r for r in _rules(self._clauses) if r[:2] == rule[:2] and _is_fixed_bound(r)]
        sign = -1 if rule.kind in LOWER_ENDS else 1
        return rule is min(
            rivals, key=lambda r: sign * value_of(r.term or Term("")) - (r.text == "<")
        )

    def _fault(self, clauses: Sequence[Clause]) -> str | None:
        try:
            candidate = _format_of(write_format(self._fields, _rules(clauses))[0])
            faults = map(candidate.fault, self._samples)
            return next((f"a sample breaks it ({fault})" for fault in faults if fault), None)
        except InexpressibleError:
            return "the input language cannot say it"
        except ProblemError:
            return "it contradicts another rule, or the input language cannot say it"

    def _accepted(self, known: list[Clause], clauses: list[Clause]) -> list[Clause]:
        """Those that the samples keep. One may need another, so the refused get a second turn."""
        if not self._fault([*known, *clauses]):
            return [*known, *clauses]
        accepted, waiting = list(known), clauses
        for is_last_turn in (False, True):
            refused = []
            for clause in waiting:
                second = clause._replace(rules=clause.otherwise)
                if not (fault := self._fault([*accepted, clause])):
                    accepted.append(clause)
                elif clause.otherwise and is_last_turn and not self._fault([*accepted, second]):
                    accepted.append(second)
                else:
                    refused.append(clause)
                    if is_last_turn and clause.sentence and not clause.is_tentative:
                        clause.sentence.doubt = fault
            waiting = refused
        return accepted


def read_format(
    document: DocNode, where: Sequence[str], inputs: Sequence[bytes]
) -> StatedFormat | None:
    """None if the inputs have no layout that the input language can describe."""
    statement = StatementText(document, where)
    found = _read_format(statement, inputs)
    # A sample above 109 shows that it was 10^9, even in a text that has other exponents.
    if (
        found
        and statement.may_lack_powers
        and not (statement.restored_powers and statement.is_sure_of_powers)
    ):
        literal = _read_format(StatementText(document, where, restores_powers=False), inputs)
        if literal and any(
            "above its maximum" in each.reason and lost_powers(each.quote)
            for each in literal.unread
        ):
            return _read_format(StatementText(document, where, restores_powers=True), inputs)
    return found


def _read_format(statement: StatementText, inputs: Sequence[bytes]) -> StatedFormat | None:
    parsed = [example_of(data) for data in sorted(set(inputs), key=lambda data: (len(data), data))]
    examples = [example for example in parsed if example and example.lines]
    if not examples or None in parsed:
        return None
    spellings = [examples]
    if any([] in each.lines for each in examples):
        spellings.append(list(map(without_empty_lines, examples)))
    # Inferring is far slower than following the outline, so it comes last.
    for bind, examples in product((stated_layout, inferred_layout), spellings):
        if bound := bind(statement.outline, examples):
            break
    matches = bound and matches_of(bound.layout, examples)
    if not (bound and matches):
        return None
    each_alone = (matches_of(bound.layout, [example]) for example in examples)
    samples = ["".join(f"{line}\n" for line in own.lines).encode() for own in each_alone if own]
    told = [each for each in (*statement.typed, *statement.sentences) if each.section != "story"]
    fields = fields_of(Table(bound.layout, matches), bound.items, told)
    try:
        found = StatedFormat(statement, fields, samples, has_stated_layout=bound.is_stated)
        return None if any(map(found.format.fault, samples)) else found
    except (InexpressibleError, ProblemError):  # it is past the language's limits
        return None


def _rules(clauses: Sequence[Clause]) -> list[Rule]:
    return [rule for clause in clauses for rule in clause.rules]


def _format_of(lines: Sequence[FormatLine]) -> InputFormat:
    return InputFormat("".join(f"{line.text}\n" for line in lines), _ORIGIN)


def _is_fixed_bound(rule: Rule) -> bool:
    return rule.term is not None and has_value(rule.term)


def _without_needless_defaults(clauses: list[Clause]) -> list[Clause]:
    named = {
        rule[:2]
        for clause in clauses
        for rule in clause.rules[:1] + tuple(filter(_is_fixed_bound, clause.rules))
        if not clause.is_default and (rule.kind in ("high", "longest") or _is_fixed_bound(rule))
    }
    return [
        c
        for c in clauses
        if not (
            c.is_default and any(r[:2] in named for r in c.rules[:2] if r.field == c.rules[0].field)
        )
    ]


def _overridden(clauses: list[Clause], typed: Sequence[Sentence]) -> list[Clause]:
    """Let a typed number or alphabet take the place of the statement's."""

    def is_replaceable(rule: Rule) -> bool:
        return _is_fixed_bound(rule) or rule.kind in ("alphabet", "words")

    given = {r[:2] for c in clauses if c.sentence in typed for r in c.rules if is_replaceable(r)}
    return [
        clause
        if clause.sentence in typed
        else clause._replace(
            rules=tuple(r for r in clause.rules if not (is_replaceable(r) and r[:2] in given))
        )
        for clause in clauses
    ]


def _check_typed(
    sentence: Sentence, clauses: list[Clause], fields: InputFields, unread: list[UnreadSentence]
) -> None:
    if sentence.doubt:
        raise UsageError(f"--where {sentence.quote!r}: {sentence.doubt}")
    is_used = any(clause.sentence is sentence for clause in clauses)
    if not is_used or any(each.quote == sentence.quote for each in unread):
        names = ", ".join(dict.fromkeys(field.name for field in fields.all))
        raise UsageError(
            f"--where {sentence.quote!r} is not understood: write a rule such as"
            f' "1 <= n <= 10^5" or "a is sorted". The names are {names}'
        )
