"""Reading one field from the tokens of a line, strictly. Copied into exported validators."""

from __future__ import annotations

import json
import operator
import re
from array import array
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from hardcase._inputs.syntax.evaluate import compile_expression
from hardcase._inputs.syntax.nodes import LONGEST_TOKEN, Expr, Field
from hardcase._inputs.validate.compact import BATCH, extend_codes, repeated_codes

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Values

    # Takes a line's tokens and a position among them; returns the position after the field.
    ItemReader = Callable[[Values, list[str], int], int]

_FEW = 16  # tokens, which are quicker to convert one by one
_DECIMAL = re.compile(r"(0|-?[1-9][0-9]*|-0(?=\.0*[1-9]))(?:\.([0-9]+))?")


class InvalidInputError(Exception):
    """Where on the current line an input departs from its format, and how."""

    def __init__(self, reason: str, place: str = "", line: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.place = place
        self.line = line  # if not the current one


def quote(token: str) -> str:
    return ascii(token[:30]) + ("..." if len(token) > 30 else "")


def with_value(expr: Expr, value: str) -> str:
    """Show a bound with its value: `100`, or `n-1 = 100`."""
    return f"{expr.text} = {value}" if expr.field_ids() else value


def token_fault(tokens: Sequence[str], at: int, wanted: str, reason: str) -> InvalidInputError:
    """The error for a bad token: about spacing if that is wrong, else with this reason."""
    if at >= len(tokens):
        reason = f"expected {wanted}, found the end of the line"
    elif not tokens[at]:
        where = (
            "at the start"
            if at == 0
            else "in the middle"
            if any(islice(tokens, at, None))
            else "at the end"
        )
        reason = f"extra space {where} of the line"
    elif "\t" in tokens[at]:
        reason = f"{quote(tokens[at])} holds a tab; tokens are separated by one space"
    return InvalidInputError(reason, f"token {at + 1}")


def decoder(field: Field) -> Callable[[str], int]:
    """A function from a token to its code, which raises ValueError or KeyError on a bad one."""
    if field.symbols:
        return {symbol: code for code, symbol in enumerate(field.symbols)}.__getitem__
    if field.alphabets:
        return lambda token: field.code_of_token(token[: LONGEST_TOKEN + 1])
    digits = field.digits

    def decimal(token: str) -> int:
        is_minus_zero = field.minus_zero and token.startswith("-0.") and not token[3:].strip("0")
        match = _DECIMAL.fullmatch(token[1:] if is_minus_zero else token)
        if match is None:
            raise ValueError(token)
        whole, part = match.groups("")
        if len(part) > digits or (field.padded and len(part) < digits):
            raise ValueError(token)
        return int(whole + part.ljust(digits, "0"))

    return decimal


def _are_decimals(field: Field, tokens: Sequence[str]) -> bool:
    """Check all tokens with one match. False means only that each must be looked at."""
    part = rf"\.[0-9]{{{field.digits}}}" if field.padded else rf"(?:\.[0-9]{{1,{field.digits}}})?"
    one = rf"(?:0|-?[1-9][0-9]*|-0(?=\.0*[1-9])){part} "
    return re.fullmatch(f"(?:{one})*", " ".join(tokens) + " ") is not None


def decode_all(field: Field, decode: Callable[[str], int], tokens: Sequence[str]) -> list[int]:
    if field.kind != "int":
        if field.digits and len(tokens) > _FEW and _are_decimals(field, tokens):
            parts, digits = map(operator.methodcaller("partition", "."), tokens), field.digits
            return [int(whole + part.ljust(digits, "0")) for whole, _, part in parts]
        return list(map(decode, tokens))
    if len(tokens) > _FEW:
        # JSON spells integers as we do, except that it allows -0, and its parser is fast.
        text = ",".join(tokens)
        if "-0" in text or text.encode().translate(None, b"-0123456789,"):
            raise ValueError
        numbers: list[int] = json.loads(f"[{text}]")
        if len(numbers) != len(tokens):
            raise ValueError
        return numbers
    # int() also takes "+1", "01" and "1_0", so compare with the canonical spelling.
    codes = list(map(int, tokens))
    if not all(map(operator.eq, map(str, codes), tokens)):
        raise ValueError
    return codes


class FieldReader:
    """Reads and checks the tokens of one field."""

    def __init__(
        self,
        field: Field,
        fields: Mapping[int, Field],
        tokens_after: int = 0,
        is_named: bool = True,
    ) -> None:
        self.field = field
        self._tokens_after = tokens_after  # the fixed text that ends an array of free length
        # The values of a long array are dropped once they are checked, unless something uses them.
        self._is_needed = is_named or bool(
            field.order or field.distinct or field.once or field.pattern
        )
        self._is_plain = field.kind == "int" and field.counter is None and field.diagonal is None
        self.low = compile_expression(field.low, fields)
        self.high = compile_expression(field.high, fields)
        self.decode = decoder(field)
        self._lengths = [compile_expression(length, fields) for length in field.lengths]
        self._free = None
        if field.free_length is not None:
            self._free = FieldReader(fields[field.free_length], fields)

    def item_reader(self) -> ItemReader:
        if self.field.lengths:
            return self._read_sequence
        node_id, low, high, decode = self.field.id, self.low, self.high, self.decode

        # These two run once a number, so they do their work inline.
        def read_integer(values: Values, tokens: list[str], at: int) -> int:
            try:
                token = tokens[at]
                values[node_id] = code = int(token)
                if low(values) <= code <= high(values) and str(code) == token:
                    return at + 1
            except (IndexError, ValueError):
                pass
            raise self._fault(values, tokens, at)

        def read_other(values: Values, tokens: list[str], at: int) -> int:
            try:
                values[node_id] = code = decode(tokens[at])
                if low(values) <= code <= high(values):
                    return at + 1
            except (LookupError, ValueError):
                pass
            raise self._fault(values, tokens, at)

        return read_integer if self.field.kind == "int" else read_other

    def length(self, values: Values, axis: int = 0) -> int:
        length: int = self._lengths[axis](values)
        if length < 0:
            text = with_value(self.field.lengths[axis], str(length))
            raise InvalidInputError(f"the length of {self.field.name} is {text}, below 0")
        return length

    def set_length(self, values: Values, length: int) -> None:
        """Store and check a length that the file does not state, once it has been counted."""
        values[self.field.id] = length
        name = self.field.name
        name = f"the length of {name[:-7]}" if "." in name else "the number of rounds"
        reason = self._out_of_range(values, length, name)
        if reason:
            raise InvalidInputError(reason)

    def _read_sequence(self, values: Values, tokens: list[str], at: int) -> int:
        field = self.field
        if field.joined:
            empty = at == len(tokens) if self._free else self.length(values) == 0
            if not empty and (at == len(tokens) or not tokens[at]):
                raise token_fault(tokens, at, field.name, "")
            text, end = ("", at) if empty else (tokens[at], at + 1)
            if self._free:
                self._free.set_length(values, len(text))
            row = self.read_row(
                values, text, 0, self.length(values), -1, not isinstance(tokens, list)
            )
        else:
            if self._free:
                if "" in tokens:
                    raise token_fault(tokens, operator.indexOf(tokens, ""), "", "")
                self._free.set_length(values, max(len(tokens) - at - self._tokens_after, 0))
            length = self.length(values)
            if length <= BATCH:
                row = self._read_batch(values, tokens, at, 0, length, -1)
            else:
                row = self.read_row(values, tokens, at, length, -1, not isinstance(tokens, list))
            end = at + length
        values[field.id] = [row]
        if field.order:
            self._check_order(row, at)
        if field.pattern:
            self._check_pattern(row)
        if field.distinct or field.once:
            self.check_repeats([row], None, at)
        return end

    def read_row(
        self,
        values: Values,
        tokens: Sequence[str],
        at: int,
        length: int,
        diagonal: int = -1,
        compact: bool = False,
    ) -> list[int]:
        """Read `length` values. The one at position `diagonal` is held to the diagonal's value."""
        field = self.field
        if field.joined and len(tokens) != length:
            wanted = with_value(field.lengths[-1], str(length))
            raise InvalidInputError(f"{field.name} has {len(tokens)} symbols, not {wanted}")
        if length <= BATCH:
            return self._read_batch(values, tokens, at, 0, length, diagonal)
        row: Any = array("b") if compact else []
        for start in range(0, length, BATCH):
            stop = min(start + BATCH, length)
            batch = self._read_batch(values, tokens, at, start, stop, diagonal)
            row = extend_codes(row, batch) if self._is_needed or not compact else row
        return row  # type: ignore[no-any-return]

    def _read_batch(
        self, values: Values, tokens: Sequence[str], at: int, start: int, stop: int, diagonal: int
    ) -> list[int]:
        field = self.field
        try:
            part = tokens[at + start : at + stop]
            if self._is_plain and 0 < len(part) == stop - start <= _FEW:  # as in many small cases
                row = list(map(int, part))
                in_range = self.low(values) <= min(row) and max(row) <= self.high(values)
                if in_range and list(map(str, row)) == part:
                    return row
            row = decode_all(field, self.decode, part)
            if len(row) == stop - start and self._in_range(values, row, start, diagonal - start):
                return row
        except (KeyError, ValueError):
            pass
        for position in range(start, stop):
            if field.counter is not None:
                values[field.counter] = position + 1
            self._check_token(values, tokens, at + position, position == diagonal)
        raise AssertionError("the row was refused for no reason")

    def _in_range(self, values: Values, row: list[int], start: int, diagonal: int) -> bool:
        field, low, high = self.field, self.low, self.high
        if field.counter is not None:
            for values[field.counter], code in enumerate(row, start + 1):
                if not low(values) <= code <= high(values):
                    return False
            return True
        if 0 <= diagonal < len(row):
            if row[diagonal] != field.diagonal:
                return False
            row = row[:diagonal] + row[diagonal + 1 :]
        return not row or bool(field.once) or (low(values) <= min(row) and max(row) <= high(values))

    def _check_token(self, values: Values, tokens: Sequence[str], at: int, diagonal: bool) -> None:
        field = self.field
        try:
            code = self.decode(tokens[at])
        except (LookupError, ValueError):
            raise self._fault(values, tokens, at) from None
        if diagonal and field.diagonal is not None:
            if code != field.diagonal:
                reason = f"{field.name} is {self._code_text(code)} on the diagonal"
                reason += f", which must hold {self._code_text(field.diagonal)}"
                raise InvalidInputError(reason, self._place(at))
        elif code not in field.once and not self.low(values) <= code <= self.high(values):
            raise self._fault(values, tokens, at)

    def _fault(self, values: Values, tokens: Sequence[str], at: int) -> InvalidInputError:
        field = self.field
        name = f"a vertex of {field.name}" if field.implied == "vertex" else field.name
        token = tokens[at] if at < len(tokens) else ""
        if field.symbols:
            allowed = field.symbols[: field.high.value + 1]
            choices = f"[{spell_alphabet(allowed)}]" if field.kind == "char" else ", ".join(allowed)
            reason = f"{name} is {quote(token)}, not one of {choices}"
        elif field.alphabets:
            reason = f"{name} is {quote(token)}, not {describe_token(field)}"
        else:
            try:
                reason = self._out_of_range(values, self.decode(token), name)
            except ValueError:
                reason = f"{name} is {quote(token)}, {self._misspelling(token)}"
        if field.joined:
            return InvalidInputError(reason, self._place(at))
        return token_fault(tokens, at, name, reason)

    def _misspelling(self, token: str) -> str:
        match = _DECIMAL.fullmatch(token)
        if match and self.field.kind == "real" and len(match[2] or "") > self.field.digits:
            return f"with more than {self.field.digits} digits after the point"
        if match and self.field.padded:
            return f"with fewer than {self.field.digits} digits after the point"
        if match and not match[2]:
            return "far outside its range"  # past the length that int() will convert
        if re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", token) and not match:
            return "with a needless sign or zero"
        return "not an integer" if self.field.kind == "int" else "not a plain decimal"

    def _out_of_range(self, values: Values, code: int, name: str) -> str:
        field = self.field
        for side, expr, bound, sign in (
            ("below its minimum", field.low, self.low(values), -1),
            ("above its maximum", field.high, self.high(values), 1),
        ):
            if (code - bound) * sign > 0:
                shown = self._code_text(code)
                return f"{name} is {shown}, {side} {with_value(expr, field.token(bound))}"
        return ""

    def _check_pattern(self, row: Sequence[int]) -> None:
        name = self.field.name
        if self.field.pattern != "balanced":
            if not row or (row[0] == 0 and (len(row) > 1 or self.field.pattern == "positive")):
                raise InvalidInputError(f"{name} starts with 0" if row else f"{name} has no digits")
            return
        closers = array("B")
        for at, code in enumerate(row):
            if code % 2 == 0:
                closers.append(code + 1)
            elif not closers or closers.pop() != code:
                reason = f"{name} is not balanced: this {self._code_text(code)} has no partner"
                raise InvalidInputError(reason, self._place(at))
        if closers:
            raise InvalidInputError(
                f"{name} is not balanced: {self._code_text(closers[-1])} is missing"
            )

    def _check_order(self, row: list[int], at: int) -> None:
        field = self.field
        in_order: Any = operator.le if field.order == "sorted" else operator.ge
        if all(map(in_order, row, islice(row, 1, None))):
            return
        wrong = next(i for i in range(1, len(row)) if not in_order(row[i - 1], row[i]))
        reason = f"{self._code_text(row[wrong])} comes after {self._code_text(row[wrong - 1])}"
        place = self._place(wrong if field.joined else at + wrong)
        raise InvalidInputError(f"{field.name} is not {field.order}: {reason}", place)

    def check_repeats(self, rows: list[list[int]], first_line: int | None, at: int = 0) -> None:
        """Check `distinct` and `once`."""
        field = self.field
        for code in field.once:
            times = sum(row.count(code) for row in rows)
            if times != 1:
                reason = f"{field.name} holds {self._code_text(code)} {times} times, not once"
                raise InvalidInputError(reason, line=first_line)
        twice = field.distinct and repeated_codes(chain.from_iterable(rows), sum(map(len, rows)))
        if not twice:
            return
        seen = set()
        for number, row in enumerate(rows):
            for position, code in enumerate(row):
                if code in seen:
                    raise InvalidInputError(
                        f"{field.name} holds {self._code_text(code)} twice",
                        self._place(position if field.joined else at + position),
                        None if first_line is None else first_line + number,
                    )
                if code in twice:
                    seen.add(code)

    def check_symmetry(self, rows: list[list[int]], first_line: int) -> None:
        for number, row in enumerate(rows):
            mirrored = [rows[position][number] for position in range(number)]
            if list(row[:number]) != mirrored:
                position = next(i for i in range(number) if row[i] != mirrored[i])
                reason = (
                    f"{self.field.name} is not symmetric: {self._code_text(row[position])} here, "
                    f"but {self._code_text(mirrored[position])} on line {first_line + position}"
                )
                raise InvalidInputError(reason, self._place(position), first_line + number)

    def check_border(self, rows: list[list[int]], first_line: int) -> None:
        for number, row in enumerate(rows):
            inner = 0 < number < len(rows) - 1 and row
            for position in (0, len(row) - 1) if inner else range(len(row)):
                if row[position] != self.field.border:
                    reason = f"{self.field.name} has {self._code_text(row[position])} on its border"
                    raise InvalidInputError(reason, self._place(position), first_line + number)

    def _code_text(self, code: int) -> str:
        token = self.field.token(code)
        return quote(token) if self.field.symbols or len(token) > 30 else token

    def _place(self, at: int) -> str:
        return f"{'symbol' if self.field.joined else 'token'} {at + 1}"


def describe_token(field: Field) -> str:
    lengths = dict.fromkeys(str(len(field.token(end.value))) for end in (field.low, field.high))
    alphabets = "".join(f"[{spell_alphabet(alphabet)}]" for alphabet in field.alphabets)
    return f"{' to '.join(lengths)} symbols of {alphabets}"


def spell_alphabet(symbols: Sequence[str]) -> str:
    """The inside of the brackets of an alphabet that holds these symbols."""
    runs: list[list[str]] = []
    for symbol in symbols:
        if runs and symbol.isalnum() and ord(symbol) == ord(runs[-1][-1]) + 1:
            runs[-1].append(symbol)
        else:
            runs.append([symbol])
    return "".join(f"{run[0]}-{run[-1]}" if len(run) > 3 else "".join(run) for run in runs)
