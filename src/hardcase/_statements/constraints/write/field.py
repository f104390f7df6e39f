"""Writing one field in the input language, with a gap noted wherever the statement is silent."""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from hardcase._inputs.infer.columns import Column
from hardcase._inputs.infer.layout import Loop
from hardcase._inputs.infer.ranges import Extent, Quantity, Width, extents, guessed_range
from hardcase._inputs.infer.render import number_text
from hardcase._inputs.infer.symbols import (
    alphabet_text,
    likely_alphabet,
    quoted_text,
    seen_alphabets,
)
from hardcase._inputs.syntax.nodes import LONGEST_TOKEN
from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.rules.clauses import Rule
from hardcase._statements.constraints.rules.conditions import POSITION, is_usable
from hardcase._statements.constraints.text.terms import InexpressibleError
from hardcase._statements.constraints.write.ranges import LOWER_ENDS, StatedRanges

_MOST_WORDS, _MOST_DATES = 12, 120
_ENDS = {
    "low": "the least value of {}",
    "high": "the greatest value of {}",
    "shortest": "the least length of {}",
    "longest": "the greatest length of {}",
}


class Gap(NamedTuple):
    """Something that a format must say, and the statement does not."""

    field: int
    what: str  # "the greatest value of n"
    guess: str
    example: str  # a `--where` that would fill it
    maximum: str = ""  # if it is an upper bound: of what, as `InputFormat.bounds` names it


class FieldWriter:
    def __init__(self, fields: InputFields, rules: Sequence[Rule], marks_gaps: bool) -> None:
        assert fields.table
        self.fields, self.table, self._marks_gaps = fields, fields.table, marks_gaps
        self._rules = rules
        self.gaps: list[Gap] = []
        self.block_names: set[str] = set()
        reals = (field for field in fields.all if field.kind == "real")
        self.ranges = StatedRanges(
            fields, rules, {f.id: int(self._digits(f).split()[0]) for f in reals}
        )

    @cached_property
    def _extents(self) -> dict[Quantity, Extent]:
        return extents(self.table)

    def rules(self, field: int, kind: str) -> list[Rule]:
        return [rule for rule in self._rules if rule.field == field and rule.kind == kind]

    def _guess(self, gap: Gap) -> str:
        self.gaps.append(gap)
        return "?" if self._marks_gaps else gap.guess

    def end(self, field: InputField, end: str, hidden: Sequence[int] = ()) -> str:
        is_size, is_lower = field.id in self.table.sizes, end in LOWER_ENDS
        stated = self.ranges.text(field, end, hidden)
        if stated is not None and not (is_size and stated[0] == "-"):
            return stated
        column = self.table.columns[field.id]
        if end == "shortest" and not field.is_number:
            return "1"  # as an empty one would not be seen
        if end in ("low", "high"):
            extent = self._extents.get(Quantity(field.id, "value"))
            guess = (
                guessed_range(extent, Width.LIKELY, False)[not is_lower]
                if extent
                else int(not is_lower)
            )
        else:
            lengths = list(
                map(len, column.cells if field.is_number or "count" in end else column.tokens)
            ) or [1]
            guess = (
                min(lengths)
                if is_lower or len(set(lengths)) == 1 < len(lengths) - 2
                else 2 * max(lengths)
            )
        other = (
            self.ranges.extreme(field, "high" if is_lower else "low")
            if end in ("low", "high")
            else None
        )
        guess = guess if other is None else (min if is_lower else max)(guess, int(other))
        subject = field.name if end in ("low", "high") else f"|{field.name}|"
        example = f"{subject} {'>=' if is_lower else '<='} …"
        what = _ENDS[end.removesuffix("_count")].format(field.name)
        return self._guess(
            Gap(
                field.id,
                what,
                number_text(guess),
                example,
                "" if is_lower else field.name + ".length" * (end != "high"),
            )
        )

    def free_rounds(self, loop: Loop) -> str:
        most = str(max(10, *self.table.matches.rounds[loop.id]))
        least = min(1, *self.table.matches.rounds[loop.id])
        gap = Gap(loop.id + 1, "the greatest number of rounds", most, "", "rounds")
        return f"{least}..{self._guess(gap)}"

    def field(self, field: InputField) -> str:
        if field.item.fixed:
            return quoted_text(field.item.fixed)
        column = self.table.columns[field.id]
        options = sorted({rule.text for rule in self.rules(field.id, "option")}, reverse=True)
        if field.is_array:
            suffix = "" if field.is_number else "_count"
            length = (
                column.row.length.text(self.table.names)
                if column.row.length
                else self._length(field, suffix)
            )
            element = self.element(field)
            if field.is_number and re.search(rf"\b{POSITION}\b", element):
                return " ".join(
                    [f"{field.name}: array {length} as {POSITION} of {element}", *options]
                )
            if options == ["distinct"] and element in (f"int 1..{length}", f"int 0..{length}-1"):
                return f"{field.name}: permutation of {element[4:]}"
            return " ".join([f"{field.name}: array {length} of {element}", *options])
        if huge := self.rules(field.id, "huge"):
            is_positive = (self.ranges.extreme(field, "low") or 0) > 0
            return (
                f"{field.name}: string 1..{number_text(int(huge[0].text))} of [0-9]"
                f" {'positive' if is_positive else 'number'}"
            )
        if (
            field.is_number
            or self.rules(field.id, "words")
            or self._is_symbol(field)
            or self.is_pattern(field)
            or self._is_unknown_word(field)
        ):
            if options:
                raise InexpressibleError
            return f"{field.name}: {self.element(field)}"
        return " ".join(
            [f"{field.name}: string {self._length(field)} of {self.alphabet(field)}", *options]
        )

    def _length(self, field: InputField, suffix: str = "") -> str:
        seen = self.table.columns[field.id].string_length
        if seen and not field.is_array and not self.ranges.terms(field, "longest"):
            return seen.text(self.table.names)
        shortest, longest = (self.end(field, end + suffix) for end in ("shortest", "longest"))
        lengths = [len(token) for token in self.table.columns[field.id].tokens]
        if (
            not field.is_array
            and len(lengths) > 3
            and set(map(str, lengths)) == {longest}
            and not self.ranges.terms(field, "longest")
        ):
            return longest  # the rows of a picture
        is_exact = set(self.ranges.terms(field, f"shortest{suffix}")) & set(
            self.ranges.terms(field, f"longest{suffix}")
        )
        is_exact = {term for term in is_exact if is_usable(term, field, self.fields)}
        return (
            longest
            if shortest == longest != "?" or (is_exact and "(" not in longest[:4])
            else f"{shortest}..{longest}"
        )

    def _is_symbol(self, field: InputField) -> bool:
        longest = self.ranges.extreme(field, "longest")
        column = self.table.columns[field.id]
        is_short = all(len(token) == 1 for token in column.tokens) and not column.string_length
        return longest == 1 or (
            longest is None and is_short and not self.ranges.terms(field, "longest")
        )

    def _is_unknown_word(self, field: InputField) -> bool:
        """Whether nothing is known of a string, so that only those in the samples are safe."""
        column = self.table.columns[field.id]
        is_described = any(rule.field == field.id for rule in self._rules) or column.string_length
        return (
            not is_described
            and not column.row.is_text
            and 0 < len(column.distinct) <= _MOST_WORDS
            and all(map(str.isalpha, column.distinct))
        )

    def is_pattern(self, field: InputField) -> bool:
        """Whether each position has its own kind of symbol, as in `12:30`."""
        column = self.table.columns[field.id]
        lengths = {len(token) for token in column.tokens}
        if len(lengths) != 1 or len(seen_alphabets(column)) < 2:
            return False
        is_stated = all(term.is_constant for term in self.ranges.terms(field, "longest"))
        is_stated &= self.ranges.extreme(field, "longest") in lengths
        has_digits = any(map(str.isdigit, column.tokens[0]))
        return (
            is_stated
            if self.ranges.terms(field, "longest")
            else has_digits and not column.string_length
        )

    def element(self, field: InputField) -> str:
        if field.is_number:
            span = f"{self.end(field, 'low')}..{self.end(field, 'high')}"
            return (
                f"int {span}"
                if field.kind == "int"
                else f"real {span} digits {self._digits(field)}"
            )
        if words := self.rules(field.id, "words"):
            return " ".join(["word", *map(quoted_text, words[-1].text.split())])
        if self._is_symbol(field):
            return f"char {self.alphabet(field)}"
        column = self.table.columns[field.id]
        if self.is_pattern(field):
            return self._guess(
                Gap(field.id, f"the form of {field.name}", _pattern_text(column), "")
            )
        if self._is_unknown_word(field):
            choices = " ".join(map(quoted_text, sorted(column.distinct)))
            gap = Gap(
                field.id,
                f"the list of words for {field.name}",
                choices,
                f"{field.name} is 'YES' or 'NO'",
            )
            return f"word {self._guess(gap)}"
        ends = [self.ranges.extreme(field, end) for end in ("shortest", "longest")]
        longest = self.end(field, "longest") if ends[1] is None else min(ends[1], LONGEST_TOKEN)
        return f"token {max(ends[0] or 1, 1)}..{longest} of {self.alphabet(field)}"

    def alphabet(self, field: InputField) -> str:
        if stated := self.rules(field.id, "alphabet"):
            return alphabet_text(stated[-1].text)
        seen = set("".join(self.table.columns[field.id].tokens)) or {"a"}
        guess = alphabet_text(likely_alphabet(seen, False))
        example = f"{field.name} consists of lowercase letters"
        return self._guess(Gap(field.id, f"the symbols of {field.name}", guess, example))

    def _digits(self, field: InputField) -> str:
        column = self.table.columns[field.id]
        stated = self.rules(field.id, "digits")
        seen = f"{max(column.digits)}{' padded' * (len(column.digits) == 1)}"
        return (stated[-1].text if stated else seen) + " minuszero" * column.has_minus_zero


def _pattern_text(column: Column) -> str:
    """A guess at tokens such as `AB123` and `31.12.99`, which keeps to what the samples have."""
    token, alphabets = column.tokens[0], seen_alphabets(column)
    if not re.fullmatch(r"\d{1,4}(?:\W\d{1,4}){1,2}", token):
        is_code = token.isalnum() and sum(map(str.isdigit, token)) > 1
        alphabets = [set(string.digits) if is_code and min(a).isdigit() else a for a in alphabets]
        return f"token {len(token)} of {' '.join(map(alphabet_text, alphabets))}"
    # A date or a time: each of its numbers may lie anywhere between those that were seen.
    parts = [
        set(each) for each in zip(*(re.split(r"(\W)", t) for t in column.distinct), strict=True)
    ]
    for at, seen in list(enumerate(parts))[::2]:
        values = set(map(int, seen)) | (
            {0, 59} if at and ":" in token and len(min(seen)) == 2 else set()
        )
        ends = min(values), max(values)
        values |= {min(ends[0] + 1, ends[1]), sum(ends) // 2, max(ends[1] - 1, ends[0])}
        parts[at] = {f"{value:0{len(min(seen))}}" for value in values}
    made = sorted(map("".join, itertools.product(*parts)))
    chosen = {
        *made[:: len(made) // _MOST_DATES + 1],
        made[-1],
        *sorted(column.distinct)[:_MOST_DATES],
    }
    return " ".join(["word", *map(quoted_text, sorted(chosen))])
