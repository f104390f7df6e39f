"""The names and slots of a format while it is being parsed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from hardcase._inputs.syntax.nodes import Expr, Field
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._text import did_you_mean

# Words that would be ambiguous in an expression, after a length, or as a key of a draw request.
_RESERVED = frozenset({"and", "or", "not", "of", "by", "as", "all", "sizes", "indices"})


class Names:
    def __init__(self) -> None:
        self.fields: dict[int, Field] = {}
        self.slots = 0
        self._visible: dict[str, Field] = {}

    def new_slot(self) -> int:
        self.slots += 1
        return self.slots - 1

    @contextmanager
    def block(self) -> Iterator[None]:
        """Names declared inside are forgotten at the end."""
        outer = dict(self._visible)
        yield
        self._visible = outer

    def declare(self, field: Field, tokens: Tokens) -> Field:
        if field.name in _RESERVED:
            tokens.fail(f"'{field.name}' is a word of the language; choose another name")
        if field.name in self._visible:
            tokens.fail(f"the name '{field.name}' is already in use")
        self.fields[field.slot] = self._visible[field.name] = field
        return field

    def imply(self, name: str, low: Expr, high: Expr, role: str) -> Field:
        """Make a field that the format does not name."""
        field = Field(self.new_slot(), name, low, high, implied=role)
        self.fields[field.slot] = field
        return field

    def find(self, name: str, tokens: Tokens) -> Field:
        if name not in self._visible:
            tokens.fail(self._why_unknown(name))
        return self._visible[name]

    def _why_unknown(self, name: str) -> str:
        if any(field.name == name for field in self.fields.values()):
            return f"'{name}' cannot be used outside its block"
        recased = [known for known in self._visible if known.lower() == name.lower()]
        hint = did_you_mean(recased[0] if recased else name, list(self._visible))
        return f"unknown name '{name}'{hint or ' (a name must be read before it is used)'}"
