"""Writing a layout and its rules in the input language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardcase._inputs.infer.layout import Choice, Layout, Loop, Row
from hardcase._inputs.infer.symbols import quoted_text
from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.rules.clauses import Rule
from hardcase._statements.constraints.text.terms import InexpressibleError
from hardcase._statements.constraints.write.field import FieldWriter, Gap


class FormatLine(NamedTuple):
    text: str
    fields: tuple[int, ...] = ()  # those that it reads
    rules: tuple[Rule, ...] = ()  # those that it states, besides its fields' own


def write_format(
    fields: InputFields, rules: Sequence[Rule], *, marks_gaps: bool = False
) -> tuple[list[FormatLine], list[Gap]]:
    """Where the rules say nothing, the samples give a guess; or `?` stands, with `marks_gaps`."""
    writer = _FormatWriter(fields, rules, marks_gaps)
    assert fields.table
    return list(writer.block(fields.table.layout)), list(dict.fromkeys(writer.gaps))


class _FormatWriter(FieldWriter):
    def block(self, layout: Layout) -> Iterator[FormatLine]:
        for part in layout:
            if isinstance(part, Row):
                yield from self._row(part)
            elif isinstance(part, Choice):
                yield FormatLine("either:")
                for option in part.options:
                    yield from _indented(self._row(option.row, option.tag))
            else:
                yield from (
                    self._graph(part)
                    or self._polygon(part)
                    or self._table(part)
                    or self._repeat(part)
                )
                if part.terminator:
                    yield FormatLine(quoted_text(" ".join(part.terminator)))

    def _row(self, row: Row, tag: str | None = None) -> Iterator[FormatLine]:
        if any(
            self.rules(key, kind) for key in row.fields for kind in ("graph", "polygon", "table")
        ):
            raise InexpressibleError
        items = [
            *([quoted_text(tag)] if tag else []),
            *(self.field(self.fields[key]) for key in row.fields),
        ]
        yield FormatLine(", ".join(items) or '""', row.fields)
        yield from self._conditions(row)

    def _conditions(self, row: Row) -> list[FormatLine]:
        lines = {rule.text: rule for key in row.fields for rule in self.rules(key, "line")}
        strict = {
            text.split()[-1] for text in lines if text.startswith("strictly ") and "," not in text
        }
        needless = {
            f"{word} {name}" for name in strict for word in ("sorted", "descending", "distinct")
        }
        return [
            FormatLine(text, (), (rule,)) for text, rule in lines.items() if text not in needless
        ]

    def _times(self, loop: Loop) -> str:
        return loop.times.text(self.table.names) if loop.times else self.free_rounds(loop)

    def _repeat(self, loop: Loop) -> list[FormatLine]:
        body, counter = list(self.block(loop.body)), self.table.names[loop.id]
        bare = re.sub(r"\"[^\"]*\"|'[^']*'|of \[.*\]", "", " ".join(line.text for line in body))
        named = f" as {counter}" if re.search(rf"\b{counter}\b", bare) else ""
        return [FormatLine(f"repeat {self._times(loop)}{named}:"), *_indented(body)]

    def _only_row(self, loop: Loop) -> Row | None:
        row = loop.body[0]
        return (
            row
            if len(loop.body) == 1 and isinstance(row, Row) and row.fields and loop.times
            else None
        )

    def _new_name(self, name: str, loop: Loop) -> str:
        is_taken = any(field.name == name for field in self.fields.all) or name in self.block_names
        self.block_names.add(name)
        return f"{name}{loop.id}" if is_taken else name

    def _graph(self, loop: Loop) -> list[FormatLine]:
        row = self._only_row(loop)
        options = (
            {word for rule in self.rules(row.fields[0], "graph") for word in rule.text.split()}
            if row
            else set()
        )
        if not row or not options:
            return []
        source, target = (self.fields[key] for key in row.fields[:2])
        u, v = source.name, target.name
        low = self.end(source, "low")
        high = self.end(target, "high", row.fields)
        conditions = []
        for line in self._conditions(row):
            if line.text in (f"where {u} != {v}", f"where {v} != {u}"):
                options.add("loopless")
            elif f"{line.text},".startswith(f"distinct {u}, {v},"):
                options.add("simple")
            else:
                conditions.append(line)
        for end, sign in (("low", ">="), ("high", "<=")):
            bound = self.ranges.text(target, end)
            if bound == f"{u}+1" and end == "low" and "directed" not in options:
                options.add("ordered")
            elif bound and bound != self.ranges.text(target, end, row.fields):
                conditions.append(FormatLine(f"where {v} {sign} {bound}"))
        if (own := self.ranges.text(source, "high")) and own not in (high, f"{high}-1"):
            raise InexpressibleError  # the two ends are of different kinds
        ends = f" as {u} {v}"
        if "tree" in options:
            text = f"tree on {low}..{high}{ends}{' ordered' * ('ordered' in options)}"
        else:
            options -= {"loopless"} if options & {"simple", "ordered", "acyclic"} else set()
            text = (
                f"graph on {low}..{high} edges {self._times(loop)}{ends}"
                f" {' '.join(sorted(options))}"
            )
        more = (self.field(self.fields[key]) for key in row.fields[2:])
        first = FormatLine(
            ", ".join([f"{self._new_name('edges', loop)}: {text}", *more]), row.fields
        )
        return [first, *_indented(conditions)]

    def _polygon(self, loop: Loop) -> list[FormatLine]:
        row = self._only_row(loop)
        options = (
            sorted({rule.text for rule in self.rules(row.fields[0], "polygon")}) if row else []
        )
        if not row or not options:
            return []
        x, y = (self.fields[key] for key in row.fields)
        elements = {self.element(x), self.element(y)}
        if len(elements) > 1 or any(
            not line.text.startswith("distinct") for line in self._conditions(row)
        ):
            raise InexpressibleError
        text = (
            f"{self._new_name('vertices', loop)}: polygon {self._times(loop)} of {elements.pop()}"
        )
        return [FormatLine(" ".join([text, *filter(None, options)]), row.fields)]

    def _table(self, loop: Loop) -> list[FormatLine]:
        """A matrix or grid, unless a rule is about each row by itself."""
        row = self._only_row(loop)
        if not row or len(row.fields) > 1:
            return []
        field, lines = self.fields[row.fields[0]], self._conditions(row)
        options = self.rules(field.id, "table")
        is_needed = options or any("][" in line.text for line in lines)
        width = row.length.text(self.table.names) if row.length else None
        if not (
            field.is_array
            or field.is_number
            or self.rules(field.id, "words")
            or self.is_pattern(field)
        ):
            shortest, longest = (self.ranges.text(field, end) for end in ("shortest", "longest"))
            seen = self.table.columns[field.id].string_length
            width = longest if shortest == longest else None
            width = width or (seen.text(self.table.names) if seen and not longest else None)
        is_by_round = width and re.search(rf"\b{self.table.names[loop.id]}\b", width)
        if (
            not width
            or width == "1"
            or is_by_round
            or not field.is_repeated
            or (not is_needed and (lines or self.rules(field.id, "option")))
        ):
            return []
        texts = sorted({rule.text for rule in options} - {""})
        if field.is_array:
            text = f"matrix {self._times(loop)} by {width} of {self.element(field)}"
        else:
            text = f"grid {self._times(loop)} by {width} of {self.alphabet(field)}"
        return [FormatLine(" ".join([f"{field.name}: {text}", *texts]), row.fields), *lines]


def _indented(lines: Iterator[FormatLine] | list[FormatLine]) -> list[FormatLine]:
    return [line._replace(text=f"  {line.text}") for line in lines]
