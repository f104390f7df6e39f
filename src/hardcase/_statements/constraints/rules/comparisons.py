"""The rules that one comparison comes to: bounds where it can, and else a condition."""

from __future__ import annotations

from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.rules.clauses import Relation, Rule, distinct, in_order
from hardcase._statements.constraints.rules.conditions import (
    TermPrinter,
    condition,
    is_usable,
    shift_of,
)
from hardcase._statements.constraints.text.terms import (
    InexpressibleError,
    Term,
    number,
    plus,
    value_of,
)

_MOST_EXPONENT = 1000


def rules_of(comparison: Relation, fields: InputFields) -> tuple[Rule, ...]:
    """Raises InexpressibleError."""
    left, sign, right = comparison
    if sign in "≥>":
        left, sign, right = right, "≤" if sign == "≥" else "<", left
    if not (fields.within(left) or fields.within(right)):
        return ()
    is_measure = right.op in ("abs", "total") or (
        right.op == "sum" and right.args[0].op == "length"
    )
    if sign == "≤" and is_measure and left.is_constant and value_of(left) <= (right.op != "abs"):
        return ()
    if left.op == "abs" and sign in "≤<":
        ends = (Term("neg", "", (right,)), sign, left.args[0]), (left.args[0], sign, right)
        return tuple(rule for end in ends for rule in rules_of(Relation(*end), fields))
    if (
        sign in "≤<"
        and left.op == "*"
        and left.args[0].op == "number"
        and left.args[1].op == "field"
    ):
        left, right = left.args[1], Term("/", "", (right, left.args[0]))
    elif sign in "≤<" and left.is_constant and right.op == "*" and right.args[0].op == "number":
        left, right = Term("/", "", (left, right.args[0])), right.args[1]
    comparison = Relation(left, sign, right)
    if special := _of_one_field(comparison, fields) or _of_a_total(comparison, fields):
        return special
    limits = _limits(comparison, fields)
    if any(rule.term and is_usable(rule.term, fields[rule.field], fields) for rule in limits):
        return limits
    return (*limits, *_implied_limits(comparison, fields), condition([[comparison]], fields))


def _limits(comparison: Relation, fields: InputFields) -> tuple[Rule, ...]:
    left, sign, right = comparison
    if sign == "≠":
        return ()
    found = []
    for own, other, kinds in (
        (left, right, ("high", "longest")),
        (right, left, ("low", "shortest")),
    ):
        is_length = own.op in ("length", "count", "rows")
        subject = own.args[0] if is_length else own
        if subject.op != "field" or _is_one_element(subject, fields) or other.op == "literal":
            continue
        field = fields[subject]
        subscripts = [
            arg for part in (subject, *other.walk()) if part.op == "field" for arg in part.args
        ]
        if any(shift and shift[1] for shift in (shift_of(each, fields) for each in subscripts)):
            continue  # it is about a neighbour, which the first or last value lacks
        if field.is_number or is_length:
            both = ("shortest", "longest") if is_length else ("low", "high")
            chosen = both if sign == "=" else (kinds[is_length],)
            suffix = (
                "_rows"
                if own.op == "rows"
                else "_count" * (own.op == "count" and not field.is_number)
            )
            found += [Rule(kind + suffix, field.id, "<" * (sign == "<"), other) for kind in chosen]
    return tuple(found)


def _implied_limits(comparison: Relation, fields: InputFields) -> list[Rule]:
    """What `n + m ≤ 100` says of n. It is used only where nothing else bounds n."""
    left, sign, right = comparison
    if sign not in "≤<=" or not all(
        p.op in ("+", "*", "field", "length", "number", "sum") for p in left.walk()
    ):
        return []
    return [
        Rule("implied high" if each.is_number else "implied longest", each.id, "", right)
        for each in fields.within(left)
    ]


def _is_one_element(term: Term, fields: InputFields) -> bool:
    return any(shift_of(arg, fields) is None for arg in term.args) and (
        fields[term].is_array or fields[term].is_repeated or not fields[term].is_number
    )


def _of_one_field(comparison: Relation, fields: InputFields) -> tuple[Rule, ...]:
    """Comparisons between places of one field: its order, distinct values, symmetry."""
    left, sign, right = comparison
    if left.op == "^" or right.op != "^" or right.args[0] != number(10):
        pass
    elif (
        left.op == "field"
        and right.args[1].is_constant
        and value_of(right.args[1]) > _MOST_EXPONENT
    ):
        return (Rule("huge", int(left.text), str(value_of(right.args[1]))),)
    if left.op != "field" or not left.args:
        return ()
    field = fields[left]
    if (
        sign == "="
        and len(left.args) == 2
        and left.args[0] == left.args[1]
        and shift_of(left.args[0], fields)
    ):
        return (Rule("table", field.id, f"diagonal {TermPrinter(fields, [], field).text(right)}"),)
    if right.op != "field" or right.text != left.text or len(left.args) != len(right.args):
        return ()
    if sign == "=" and len(left.args) == 2 and left.args == right.args[::-1]:
        return (Rule("table", field.id, "symmetric"),)
    one, other = shift_of(left.args[-1], fields), shift_of(right.args[-1], fields)
    if not (one and other) or sign == "=":
        return ()
    if left.args[:-1] != right.args[:-1]:
        is_everywhere = sign == "≠" and one[0] != other[0]
        return (Rule("table", field.id, "distinct"),) if is_everywhere else ()
    if sign == "≠":
        return distinct([field]) if one[0] != other[0] else ()
    is_next = one[0] != other[0] or abs(one[1] - other[1]) == 1
    return in_order(field, descending=one > other, strict=sign == "<") if is_next else ()


def _of_a_total(comparison: Relation, fields: InputFields) -> tuple[Rule, ...]:
    left, sign, right = comparison
    if left.op not in ("sum", "total") or not fields.within(left):
        return ()
    (amount,), last = left.args, max(fields.within(left), key=lambda field: field.id)
    implied = _implied_limits(Relation(amount, sign, right), fields)
    if amount.op == "field" and last.is_array:
        if left.op == "sum" and not (last.is_repeated and len(amount.args) > 1):
            return ()
        amount = Term("sum", "", (amount,))
    if sign not in "≤<" or len(last.scopes) < 2:
        raise InexpressibleError
    printer = TermPrinter(fields, [amount, right], last)
    cap = printer.text(plus(right, -(sign == "<")))
    return (Rule("line", last.id, f"total {printer.text(amount)} <= {cap}"), *implied)
