"""Rules on the fields of an input."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hardcase._statements.constraints.layout.fields import InputField
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import InexpressibleError, Term


class Rule(NamedTuple):
    """`kind` is one of these:

    low, high, shortest, longest   `term` bounds its value or length; strictly if `text` is "<"
    line                           `text` is a line of the format, after the field's
    option                         `text` is an option of an array or string
    table, graph, polygon          the same, where the field's lines make one
    alphabet, words                `text` holds them: joined, or with spaces between
    digits                         `text` is how many may follow the point
    huge                           `text` is the most digits of an integer that may have thousands
    """

    kind: str
    field: int
    text: str = ""
    term: Term | None = None


class Clause(NamedTuple):
    """Rules that stand or fall together."""

    sentence: Sentence | None  # None: it is a property of the samples
    rules: tuple[Rule, ...]
    otherwise: tuple[Rule, ...] = ()  # a second reading, for where a sample breaks the first
    is_default: bool = False  # its subject is not named, so it yields to any bound that has one
    is_tentative: bool = False  # it is no misreading if a sample breaks it


class Relation(NamedTuple):
    left: Term
    sign: str
    right: Term


def distinct(fields: Sequence[InputField]) -> tuple[Rule, ...]:
    """No two places of a list, or no two lines, have the same values of these fields."""
    last = max(fields, key=lambda field: field.id)
    if len(fields) == 1 and (last.is_array or not (last.is_number or last.is_repeated)):
        return (Rule("option", last.id, "distinct"),)
    if any(field.is_array for field in fields):
        raise InexpressibleError
    return (Rule("line", last.id, f"distinct {', '.join(field.name for field in fields)}"),)


def in_order(field: InputField, *, descending: bool, strict: bool) -> tuple[Rule, ...]:
    order = "descending" if descending else "sorted"
    if field.is_array or not (field.is_number or field.is_repeated):
        return (Rule("option", field.id, order), *(distinct([field]) if strict else ()))
    return (Rule("line", field.id, f"{'strictly ' * strict}{order} {field.name}"),)
