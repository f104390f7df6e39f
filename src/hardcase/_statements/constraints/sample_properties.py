"""What the samples have in common, as rules for the fields that an unread sentence is about.

Such a sentence may say anything, and the samples keep to it. So the more an input has in common
with them, the likelier it is to be valid.
"""

from __future__ import annotations

from collections.abc import Iterator

from hardcase._inputs.infer.constraints import Constraint
from hardcase._inputs.infer.graphs import graph_properties
from hardcase._inputs.infer.relations import relations
from hardcase._inputs.infer.sequences import sequence_properties
from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.rules.clauses import Clause, Rule
from hardcase._statements.constraints.text.terms import Term, number, plus

_LEAST_WEIGHT, _MOST_PROPERTIES, _MOST_VALUES = 3.0, 12, 12


def cautious_clauses(
    fields: InputFields, doubted: set[int], unbounded: set[int]
) -> tuple[list[Clause], list[Clause]]:
    """First the samples' properties, and then that values are like those in the samples."""
    table = fields.table
    if (
        not (doubted or unbounded)
        or not table
        or not all(column.tokens for column in table.columns.values())
    ):
        return [], []
    found = [*relations(table), *sequence_properties(table), *graph_properties(table)]
    found = sorted(
        (each for each in found if each.weight >= _LEAST_WEIGHT), key=lambda each: -each.weight
    )
    rules = [
        rule
        for each in found
        for rule in _rules_of(each, fields)
        if rule.field in doubted | unbounded
    ]
    values = [Clause(None, tuple(_seen_values(fields[key], fields))) for key in sorted(doubted)]
    return [Clause(None, (rule,)) for rule in rules[:_MOST_PROPERTIES]], values


def _rules_of(constraint: Constraint, fields: InputFields) -> Iterator[Rule]:
    kind, owner, text = constraint[:3]
    assert fields.table
    if kind in ("low", "high"):
        if text == "position" or constraint.term in fields.table.columns:
            term = Term("position") if text == "position" else fields[constraint.term or 0].term
            yield Rule(kind, owner, "", plus(term, constraint.offset))
    elif kind == "graph":
        yield Rule(kind, owner + 1, text)
    elif kind != "words":
        yield Rule("option" if kind == "array" else kind, owner, text)


def _seen_values(field: InputField, fields: InputFields) -> Iterator[Rule]:
    assert fields.table
    column = fields.table.columns[field.id]
    is_single = not (field.is_array or field.is_repeated)
    if field.id in fields.table.sizes:
        return
    if not field.is_number:
        is_words = is_single and not column.string_length and not column.row.is_text
        yield (
            Rule("words", field.id, " ".join(sorted(column.distinct)))
            if is_words
            else Rule("alphabet", field.id, "".join(sorted(set("".join(column.tokens)))))
        )
    elif column.kind == "int" and is_single and len(column.distinct) <= _MOST_VALUES:
        choices = (f"{field.name} == {value}" for value in sorted(set(column.flat)))
        yield Rule("line", field.id, f"where {' or '.join(choices)}")
    elif column.kind == "int":
        yield Rule("low", field.id, "", number(min(column.flat)))
