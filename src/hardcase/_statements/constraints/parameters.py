"""The constraints that a statement puts on a function's parameters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from hardcase._problem.model import Problem
from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.read.readers import clauses_of
from hardcase._statements.constraints.read.unread import unread_sentences
from hardcase._statements.constraints.rules.clauses import Rule
from hardcase._statements.constraints.rules.conditions import condition_text
from hardcase._statements.constraints.statement import StatementText, problem_tree
from hardcase._statements.constraints.text.items import InputItem
from hardcase._statements.constraints.text.terms import InexpressibleError, Term
from hardcase._statements.constraints.write.ranges import StatedRanges

_Ends = tuple[int | None, int | None]
_REAL_DIGITS = 6


class Parameter(NamedTuple):
    name: str
    kind: Literal["int", "real", "text"]
    depth: int = 0  # 1 for a list, 2 for a list of lists


class ParameterConstraints(NamedTuple):
    """None stands wherever the statement does not say."""

    low: Fraction | None  # of its numbers, in any input
    high: Fraction | None
    lengths: tuple[_Ends, ...]  # the least and most of each level of lists, then of the string
    alphabet: str | None
    words: tuple[str, ...] | None
    options: frozenset[str]  # of "sorted", "descending" and "distinct"


class FunctionConstraints(NamedTuple):
    by_name: Mapping[str, ParameterConstraints]
    conditions: tuple[str, ...]  # what ties values together, as conditions of the input language
    unread: tuple[str, ...]


def constraints_on(problem: Problem, parameters: Sequence[Parameter]) -> FunctionConstraints:
    """No sample checks this reading, so a caller should drop what its own examples break."""
    own = [
        InputField(
            at,
            name,
            InputItem((Term("name", name),)),
            kind,
            depth > 0,
            is_repeated=depth > 1,
            row=(at,),
        )
        for at, (name, kind, depth) in enumerate(parameters, 1)
    ]
    fields, names = InputFields(own), [each.name for each in parameters]
    statement = StatementText(problem_tree(problem), problem.authoring.where, names)
    sentences = [*statement.typed, *statement.sentences]
    if any(each.section == "constraints" for each in statement.sentences):
        for sentence in sentences:  # with no section on the input, the rest is all story
            sentence.section = "story" if sentence.section == "input" else sentence.section
    fields.name_lengths(sentences)
    clauses = clauses_of(sentences, fields)
    rules = [rule for clause in clauses for rule in clause.rules]
    ranges = StatedRanges(fields, rules, dict.fromkeys(range(len(own) + 1), _REAL_DIGITS))
    by_name = {field.name: _constraints(field, rules, ranges) for field in own}
    conditions = dict.fromkeys(filter(None, (_condition(rule, fields) for rule in rules)))
    in_force = {clause.sentence for clause in clauses}
    unread = tuple(each.quote for each in unread_sentences(sentences, fields, in_force))
    return FunctionConstraints(by_name, tuple(conditions), unread)


def _constraints(
    field: InputField, rules: list[Rule], ranges: StatedRanges
) -> ParameterConstraints:
    def texts(*kinds: str) -> list[str]:
        return [rule.text for rule in rules if rule.field == field.id and rule.kind in kinds]

    def ends(suffix: str) -> _Ends:
        least, most = (ranges.extreme(field, end + suffix) for end in ("shortest", "longest"))
        return None if least is None else int(least), None if most is None else int(most)

    levels = ["_rows"] * field.is_repeated + ["" if field.is_number else "_count"] * field.is_array
    return ParameterConstraints(
        ranges.extreme(field, "low"),
        ranges.extreme(field, "high"),
        tuple(map(ends, levels + [""] * (not field.is_number))),
        next(("".join(dict.fromkeys(text)) for text in texts("alphabet")), None),
        next((tuple(text.split()) for text in texts("words")), None),
        frozenset(texts("option", "table")) & {"sorted", "descending", "distinct"},
    )


def _condition(rule: Rule, fields: InputFields) -> str | None:
    if rule.kind == "line":
        return rule.text.removeprefix("where ")
    if not rule.term or rule.term.is_constant or rule.kind.startswith("implied"):
        return None
    try:
        return condition_text(rule, fields)
    except InexpressibleError:
        return None
