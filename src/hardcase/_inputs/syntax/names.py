"""The names and ids of a format while it is being parsed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from hardcase._inputs.syntax.nodes import Expr, Field, constant
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._text import did_you_mean

# Words that would be ambiguous in an expression, after a length, or as a key of a draw request.
_RESERVED = frozenset({"and", "or", "not", "of", "by", "as", "all", "sizes", "indices"})


class Names:
    def __init__(self) -> None:
        self.fields: dict[int, Field] = {}
        self.id_count = 0
        self._visible: dict[str, Field] = {}
        self.previous: dict[str, int] = {}  # in the innermost repeat, the id of `previous(NAME)`
        self.round: Field | None = None  # that repeat's counter
        self.added_options: dict[str, list[str]] = {}  # by a group's `NAME is OPTION`

    def is_visible(self, name: str) -> bool:
        return name in self._visible

    def alias(self, name: str, field: Field, tokens: Tokens) -> None:
        """Let conditions call an end of an edge by this name."""
        self.declare(replace(field, name=name), tokens)
        self.fields[field.id] = field

    def term(self, node_id: int, text: str, model: Field) -> Field:
        """Make a single value of the same kind and range as another field's values."""
        low, high = model.low, model.high
        if model.symbols:
            high = constant(len(model.symbols) - 1)
        elif model.diagonal is not None:
            low, high = (
                Expr(op, (end, constant(model.diagonal)))
                for op, end in (("min", low), ("max", high))
            )
        field = Field(
            node_id,
            text,
            low,
            high,
            model.kind,
            model.digits,
            symbols=model.symbols,
            implied="term",
        )
        self.fields[node_id] = field
        return field

    def new_id(self) -> int:
        self.id_count += 1
        return self.id_count - 1

    @contextmanager
    def block(self) -> Iterator[None]:
        """Open a scope, whose names are forgotten at its end."""
        outer = dict(self._visible)
        yield
        self._visible = outer

    def declare(self, field: Field, tokens: Tokens) -> Field:
        if field.name in _RESERVED:
            tokens.fail(f"'{field.name}' is a word of the language; choose another name")
        if field.name in self._visible:
            tokens.fail(f"the name '{field.name}' is already in use")
        self.fields[field.id] = self._visible[field.name] = field
        return field

    def imply(self, name: str, low: Expr, high: Expr, role: str) -> Field:
        """Make a field that the format does not name."""
        field = Field(self.new_id(), name, low, high, implied=role)
        self.fields[field.id] = field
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
