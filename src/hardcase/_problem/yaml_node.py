"""A YAML value that knows its place, and takes its type from the one who asks for it.

YAML's own typing turns `no` into False and `007` into 7, and leaves `1e-6` a string. Here a scalar
stays as it was written until the reader says whether it wants text, a number or a flag.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import TypeVar

from hardcase._errors import HardcaseError
from hardcase._text import did_you_mean, visible

_Choice = TypeVar("_Choice", bound=str)

_DUMP_WIDTH = 80
_NULLS = ("", "~", "null", "Null", "NULL")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = r"[-+]?[0-9](_?[0-9]){0,99}"
_NUMBER = r"[-+]?([0-9](_?[0-9])*(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?"


class Document:
    """What the nodes of one file share."""

    __slots__ = ("error_type", "lines", "name", "warnings")

    def __init__(self, name: str, error_type: type[HardcaseError]) -> None:
        self.name = name
        self.error_type = error_type
        self.lines: list[str] = []
        self.warnings: list[str] = []

    def error(self, line: int, message: str) -> HardcaseError:
        return self.error_type(visible(f"{self.name}:{line}: {message}", keep=""))

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(visible(f"{self.name}:{line}: {message}", keep=""))


class Node:
    """A scalar, list or mapping. Each accessor raises an error with file and line if it is not."""

    __slots__ = ("document", "key", "key_line", "last_line", "line", "style", "value")

    def __init__(
        self,
        document: Document,
        value: str | list[Node] | dict[str, Node],
        line: int,
        style: str = "",
    ) -> None:
        self.document = document
        self.value = value
        self.line = self.last_line = self.key_line = line
        self.style = style  # of a scalar: "" when bare, else its quote, "|" or ">"
        self.key = ""  # the nearest key above, to name it in messages

    @property
    def is_null(self) -> bool:
        return not self.style and self.value in _NULLS

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    def error(self, message: str) -> HardcaseError:
        return self.document.error(self.line, message)

    def must_be(self, wanted: str, hint: str = "") -> HardcaseError:
        if isinstance(self.value, str):
            shown = self.value if len(self.value) <= 40 else self.value[:40] + "…"
            found = repr(shown) if shown else "empty"
        else:
            found = "a list" if self.is_list else "a mapping"
        return self.error(f"{self.key or 'the file'} must be {wanted}, not {found}{hint}")

    def text(self) -> str:
        """The scalar as it was written."""
        if not isinstance(self.value, str):
            raise self.must_be("text", " (put it in quotes if it has brackets, braces or a colon)")
        return self.value

    def lines(self) -> str:
        """Text in which line breaks matter, so YAML must not have folded them into spaces."""
        text = self.text()
        if self.style == ">":
            folded = text.count("\n") < self.last_line - self.line - 1
        else:
            written = self.document.lines[self.line - 1 : self.last_line]
            folded = any(self._joins(line, after) for line, after in pairwise(written))
        if folded and self.style != "|" and not (self.style == '"' and "\n" in text):
            raise self.document.error(
                self.key_line,
                f"YAML would join the lines of {self.key} into one;"
                f" write `{self.key}: |` and indent the lines under it",
            )
        return text

    def _joins(self, line: str, after: str) -> bool:
        """Whether YAML makes a space of a line break that the author probably meant as one."""
        is_escaped = self.style == '"' and line.endswith("\\")
        # PyYAML's writer breaks a long line at the first space past its width.
        is_wrapped = line.rfind(" ") <= _DUMP_WIDTH < len(line)
        return bool(line.strip() and after.strip()) and not is_escaped and not is_wrapped

    def flag(self) -> bool:
        if not isinstance(self.value, str) or self.value.lower() not in _FLAGS:
            raise self.must_be("true or false")
        return _FLAGS[self.value.lower()]

    def integer(self, low: int | None = None, high: int | None = None, unit: str = "") -> int:
        wanted = "a whole number" + (f" of {unit}" if unit else "")
        if isinstance(self.value, str) and re.fullmatch(_INTEGER, self.value):
            value = int(self.value)
        elif (number := self._as_number(wanted)).is_integer():
            value = int(number)
        else:
            raise self.must_be(wanted)
        self._check_range(value, low, high, unit)
        return value

    def number(self, low: float | None = None, high: float | None = None, unit: str = "") -> float:
        value = self._as_number("a number" + (f" of {unit}" if unit else ""))
        self._check_range(value, low, high, unit)
        return value

    def _as_number(self, wanted: str) -> float:
        text = self.value if isinstance(self.value, str) else ""
        if re.fullmatch(_NUMBER, text) and math.isfinite(float(text)):
            return float(text)
        if re.fullmatch(r"[-+]?[0-9]+,[0-9]+", text):
            raise self.must_be(wanted, " (write no comma; decimals follow a point)")
        if re.fullmatch(r"[0-9][0-9.]* ?[A-Za-z]+", text):
            raise self.must_be(wanted, " (write the number without a unit)")
        raise self.must_be(wanted)

    def _check_range(self, value: float, low: float | None, high: float | None, unit: str) -> None:
        unit = f" {unit}" if unit else ""
        if low is not None and value < low:
            raise self.must_be(f"at least {low}{unit}")
        if high is not None and value > high:
            raise self.must_be(f"at most {high}{unit}")

    def choice(self, *choices: _Choice) -> _Choice:
        word = self.value.strip().lower() if isinstance(self.value, str) else ""
        for choice in choices:
            if word == choice.lower():
                return choice
        raise self.must_be("one of " + ", ".join(choices), did_you_mean(word, [*choices]))

    def items(self) -> list[Node]:
        """A list's items. Nothing counts as an empty list."""
        if isinstance(self.value, list):
            return self.value
        if self.is_null:
            return []
        raise self.must_be("a list", " (start each item with `- `)")

    def one_or_many(self) -> list[Node]:
        """A list's items, where a list of one may be written as that one."""
        return self.items() if self.is_list or self.is_null else [self]

    def entries(self) -> dict[str, Node]:
        """A mapping's values by key, in the file's order. Nothing counts as an empty mapping."""
        if isinstance(self.value, dict):
            return self.value
        if self.is_null:
            return {}
        glued = isinstance(self.value, str) and re.match(r"\w+[:=]\S", self.value)
        raise self.must_be("a mapping", " (write `key: value`, with the space)" if glued else "")

    def fields(self, known: Iterable[str], *, lenient: bool = False) -> dict[str, Node]:
        """The entries under `known` keys. Another key is an error, or if `lenient` a warning."""
        known = list(known)
        entries = self.entries()
        for key in entries:
            if key not in known:
                message = self._unknown_key(key, known)
                if not lenient:
                    raise self.document.error(entries[key].key_line, message)
                self.document.warn(entries[key].key_line, message)
        return {key: node for key, node in entries.items() if key in known}

    def _unknown_key(self, key: str, known: list[str]) -> str:
        if key.partition(":")[0] in known:
            hint = " (put a space after the colon)"
        elif self.entries()[key].is_null and self.entries()[key].line == self.line:
            hint = " (a value that has a comma needs quotes inside braces)"
        else:
            words = re.split(r"[-_ ]", key.lower())
            near = [name for name in known if name in words] or known
            hint = did_you_mean(key.lower(), near) or f" (known: {', '.join(near)})"
        return f"unknown key {key!r}" + (f" in {self.key}" if self.key else "") + hint

    def required(self, key: str) -> Node:
        """The mapping's value under `key`."""
        if key not in self.entries():
            raise self.error(f"`{key}:` is missing" + (f" in {self.key}" if self.key else ""))
        return self.entries()[key]

    def plain(self) -> object:
        """Ordinary Python values, typed as by YAML 1.2, for where no type is known beforehand."""
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if self.style:
            return self.value
        if self.is_null:
            return None
        if self.value.lower() in ("true", "false"):
            return self.flag()
        if re.fullmatch(_INTEGER, self.value):
            return int(self.value)
        return float(self.value) if re.fullmatch(_NUMBER, self.value) else self.value
