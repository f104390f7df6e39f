"""Reading one line or table, and checking one condition. Copied into exported validators."""

from __future__ import annotations

import marshal
import operator
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from hardcase._inputs.syntax.evaluate import compile_expression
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
from hardcase._inputs.validate.compact import CHUNK, Lines, extend_codes, tokens_of
from hardcase._inputs.validate.polygons import polygon_fault
from hardcase._inputs.validate.read_elements import Instances
from hardcase._inputs.validate.read_field import (
    FieldReader,
    InvalidInputError,
    quote,
    token_fault,
    with_value,
)

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Values
    from hardcase._inputs.validate.read_field import ItemReader

    Step = Callable[["Lines", Values], None]


_MOST_KEYS = 1 << 15  # that a `distinct` line of a large input holds as they are


def early_end_fault(source: Lines, wanted: str) -> InvalidInputError:
    reason = f"expected {wanted}, found the end of the file"
    return InvalidInputError(reason, line=source.taken + 1)


def _fixed_text_reader(text: str) -> ItemReader:
    def read_fixed(values: Values, tokens: list[str], at: int) -> int:
        if at < len(tokens) and tokens[at] == text:
            return at + 1
        found = quote("".join(tokens[at : at + 1]))
        raise token_fault(tokens, at, quote(text), f"expected {quote(text)}, found {found}")

    return read_fixed


def _surplus_fault(tokens: Sequence[str], at: int) -> InvalidInputError:
    return token_fault(tokens, at, "", f"expected the end of the line, found {quote(tokens[at])}")


def line_step(spec: Spec, line: Line) -> Step:
    readers = [
        _fixed_text_reader(item)
        if isinstance(item, str)
        else FieldReader(
            item, spec.fields, len(line.items) - at, item.id in spec.named_ids
        ).item_reader()
        for at, item in enumerate(line.items, 1)
    ]
    first = line.items[0] if line.items else ""
    if isinstance(first, str):
        wanted, separator = quote(first) if first else "an empty line", " "
    else:
        wanted = f"an edge of {first.name}" if first.implied == "vertex" else first.name
        separator = "\n" if " " in first.symbols else " "

    def read_line(source: Lines, values: Values) -> None:
        try:
            text = source.lines[source.at]
        except IndexError:
            if source.peek() is None:
                raise early_end_fault(source, wanted) from None
            text = source.lines[0]
        source.at += 1
        if len(text) > CHUNK and separator == " " and not source.keep:
            tokens = tokens_of(text)
        else:
            tokens = text.split(separator) if text else []
        at = 0
        for reader in readers:
            at = reader(values, tokens, at)
        if at != len(tokens):
            raise _surplus_fault(tokens, at)

    return read_line


def table_step(spec: Spec, field: Field) -> Step:
    reader = FieldReader(field, spec.fields)
    options = (field.distinct, field.once, field.symmetric, field.border is not None, field.polygon)
    is_needed = any(options) or field.id in spec.named_ids

    def read_table(source: Lines, values: Values) -> None:
        height, width = reader.length(values, 0), reader.length(values, 1)
        first_line, rows = source.taken + 1, []
        for number in range(height):
            if (text := source.peek()) is None:
                raise early_end_fault(source, f"row {number + 1} of {field.name}")
            source.at += 1
            tokens = (
                text
                if field.joined
                else text.split(" ")
                if source.keep and text
                else tokens_of(text)
            )
            diagonal = -1 if field.diagonal is None else number
            row = reader.read_row(values, tokens, 0, width, diagonal, not source.keep)
            if not source.is_large:
                rows.append(row)
            elif is_needed:
                rows.append(extend_codes(array("b"), row))
            if len(tokens) > width:
                raise _surplus_fault(tokens, width)
        values[field.id] = rows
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
    holds = compile_expression(condition, spec.fields)
    # The error message gives the value of each name and aggregate in the condition.
    terms = {
        part.text: compile_expression(part, spec.fields)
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
                unsaid = [
                    node_id for node_id in node.indices if node_id not in node.condition.field_ids()
                ]
                error.reason += "".join(f", {spec.fields[s].name} is {values[s]}" for s in unsaid)
                raise

    return check_each


def total_step(spec: Spec, node: Total) -> Step:
    amount, cap, node_id = (
        compile_expression(node.amount, spec.fields),
        compile_expression(node.cap, spec.fields),
        node.id,
    )

    def add_to_total(source: Lines, values: Values) -> None:
        values[node_id] += amount(values)
        if values[node_id] > cap(values):
            total, limit = _number(values[node_id]), with_value(node.cap, _number(cap(values)))
            reason = f"the total of {node.amount.text} reaches {total}, above its maximum {limit}"
            raise InvalidInputError(reason)

    return add_to_total


def distinct_key(node: Distinct, values: Values) -> tuple[Any, ...]:
    parts = [values[node_id] for node_id in node.fields]
    return tuple([part if isinstance(part, int) else tuple(map(tuple, part)) for part in parts])


def distinct_step(spec: Spec, node: Distinct) -> Step:
    names = ", ".join(spec.fields[node_id].name for node_id in node.fields)

    are_single = not any(spec.fields[node_id].lengths for node_id in node.fields)
    key_of = operator.itemgetter(*node.fields) if are_single else partial(distinct_key, node)

    def check_distinct(source: Lines, values: Values) -> None:
        seen, key, line = values[node.id], key_of(values), source.before + source.at
        if len(seen) >= _MOST_KEYS and source.is_large and key not in seen:
            # As bytes, since numbers' own hashes often agree: those of -1 and -2 do.
            digest = hash(marshal.dumps((node.id, next(iter(seen.values())), key), 2))
            if digest not in source.repeats:
                source.hashes.append(digest)
                return
        earlier = seen.setdefault(key, line)
        if earlier != line:
            raise InvalidInputError(f"the same {names} as on line {earlier}")

    return check_distinct


def order_step(spec: Spec, node: Order) -> Step:
    fields = [spec.fields[node_id] for node_id in node.fields]

    def check_order(source: Lines, values: Values) -> None:
        for field in fields:
            earlier, later = values[node.id], values[field.id]
            if earlier is not None and not node.allows(earlier, later):
                found = f"{field.token(later)} comes after {field.token(earlier)}"
                raise InvalidInputError(f"{field.name} is not {node.text}: {found}")
            values[node.id] = later

    return check_order
