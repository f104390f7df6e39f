"""Reading one line or table, and checking one condition. Copied into exported validators."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from hardcase._inputs.syntax.evaluate import compiled
from hardcase._inputs.syntax.nodes import (
    Distinct,
    Each,
    Expr,
    Field,
    Line,
    Order,
    Spec,
    Total,
)
from hardcase._inputs.validate.polygons import polygon_fault
from hardcase._inputs.validate.read_elements import Instances
from hardcase._inputs.validate.read_field import (
    FieldReader,
    InvalidInputError,
    quoted,
    token_fault,
    worked_out,
)

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Values
    from hardcase._inputs.validate.read_field import ItemReader

    Step = Callable[["Lines", Values], None]


class Lines:
    __slots__ = ("keep", "lines", "taken")

    def __init__(self, lines: list[str], keep: bool) -> None:
        self.lines = lines
        self.taken = 0  # so also the number of the current line
        self.keep = keep  # whether records are wanted, or only the verdict

    def ended(self, wanted: str) -> InvalidInputError:
        reason = f"expected {wanted}, found the end of the file"
        return InvalidInputError(reason, line=self.taken + 1)


def _fixed(text: str) -> ItemReader:
    def read_fixed(values: Values, tokens: list[str], at: int) -> int:
        if at < len(tokens) and tokens[at] == text:
            return at + 1
        found = quoted("".join(tokens[at : at + 1]))
        raise token_fault(tokens, at, quoted(text), f"expected {quoted(text)}, found {found}")

    return read_fixed


def _surplus(tokens: list[str], at: int) -> InvalidInputError:
    return token_fault(tokens, at, "", f"expected the end of the line, found {quoted(tokens[at])}")


def line_step(spec: Spec, line: Line) -> Step:
    readers = [
        _fixed(item)
        if isinstance(item, str)
        else FieldReader(item, spec.fields, len(line.items) - at).item_reader()
        for at, item in enumerate(line.items, 1)
    ]
    first = line.items[0] if line.items else ""
    if isinstance(first, str):
        wanted, separator = quoted(first) if first else "an empty line", " "
    else:
        wanted = f"an edge of {first.name}" if first.implied == "vertex" else first.name
        separator = "\n" if " " in first.symbols else " "

    def read_line(source: Lines, values: Values) -> None:
        try:
            text = source.lines[source.taken]
        except IndexError:
            raise source.ended(wanted) from None
        source.taken += 1
        tokens = text.split(separator) if text else []
        at = 0
        for reader in readers:
            at = reader(values, tokens, at)
        if at != len(tokens):
            raise _surplus(tokens, at)

    return read_line


def table_step(spec: Spec, field: Field) -> Step:
    reader = FieldReader(field, spec.fields)

    def read_table(source: Lines, values: Values) -> None:
        height, width = reader.length(values, 0), reader.length(values, 1)
        first_line, rows = source.taken + 1, []
        for number in range(height):
            if source.taken == len(source.lines):
                raise source.ended(f"row {number + 1} of {field.name}")
            text = source.lines[source.taken]
            source.taken += 1
            tokens = text if field.joined or not text else text.split(" ")
            diagonal = -1 if field.diagonal is None else number
            rows.append(reader.read_row(values, tokens, 0, width, diagonal))
            if len(tokens) > width:
                raise _surplus(list(tokens), width)
        values[field.slot] = rows
        reader.check_repeats(rows, first_line)
        if field.symmetric:
            reader.check_symmetry(rows, first_line)
        if field.border is not None:
            reader.check_border(rows, first_line)
        if field.polygon and (found := polygon_fault(field, [(x, y) for x, y in rows])):
            raise InvalidInputError(f"{field.name} {found[1]}", line=first_line + found[0])

    return read_table


def _number(value: Any) -> str:
    return str(value if isinstance(value, (int, str)) else float(value))


def where_step(spec: Spec, condition: Expr) -> Step:
    holds = compiled(condition, spec.fields)
    # The error message gives the value of each name and aggregate in the condition.
    terms = {
        part.text: compiled(part, spec.fields)
        for part in condition.walk()
        if (part.op == "name" and not spec.fields[part.value].lengths and part.text != "the round")
        or (part.args and part.args[0].op == "name" and spec.fields[part.args[0].value].lengths)
    }

    def check_where(source: Lines, values: Values) -> None:
        if not holds(values):
            known = ", ".join(f"{text} is {_number(term(values))}" for text, term in terms.items())
            raise InvalidInputError(f"{condition.text} does not hold: {known}".rstrip(": "))

    return check_where


def each_step(spec: Spec, node: Each) -> Step:
    instances, check = Instances(node, spec.fields), where_step(spec, node.condition)

    def check_each(source: Lines, values: Values) -> None:
        for _ in instances.each(values):
            try:
                check(source, values)
            except InvalidInputError as error:
                unsaid = [slot for slot in node.indices if slot not in node.condition.slots()]
                error.reason += "".join(f", {spec.fields[s].name} is {values[s]}" for s in unsaid)
                raise

    return check_each


def total_step(spec: Spec, node: Total) -> Step:
    amount, cap, slot = (
        compiled(node.amount, spec.fields),
        compiled(node.cap, spec.fields),
        node.slot,
    )

    def add_to_total(source: Lines, values: Values) -> None:
        values[slot] += amount(values)
        if values[slot] > cap(values):
            total, limit = _number(values[slot]), worked_out(node.cap, _number(cap(values)))
            reason = f"the total of {node.amount.text} reaches {total}, above its maximum {limit}"
            raise InvalidInputError(reason)

    return add_to_total


def distinct_key(node: Distinct, values: Values) -> tuple[Any, ...]:
    parts = [values[slot] for slot in node.fields]
    return tuple([part if isinstance(part, int) else tuple(map(tuple, part)) for part in parts])


def distinct_step(spec: Spec, node: Distinct) -> Step:
    names = ", ".join(spec.fields[slot].name for slot in node.fields)

    def check_distinct(source: Lines, values: Values) -> None:
        earlier = values[node.slot].setdefault(distinct_key(node, values), source.taken)
        if earlier != source.taken:
            raise InvalidInputError(f"the same {names} as on line {earlier}")

    return check_distinct


def order_step(spec: Spec, node: Order) -> Step:
    fields = [spec.fields[slot] for slot in node.fields]

    def check_order(source: Lines, values: Values) -> None:
        for field in fields:
            earlier, later = values[node.slot], values[field.slot]
            if earlier is not None and not node.allows(earlier, later):
                found = f"{field.token(later)} comes after {field.token(earlier)}"
                raise InvalidInputError(f"{field.name} is not {node.text}: {found}")
            values[node.slot] = later

    return check_order
