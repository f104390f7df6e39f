"""Whether the tests still reach the bounds of the input format, for `gen` and `check`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from hardcase._formats.stores import plan_store
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.records import greatest_values
from hardcase._inputs.syntax.group_condition import GroupCondition
from hardcase._inputs.syntax.nodes import Spec, Total, all_nodes
from hardcase._inputs.validate.read import read
from hardcase._problem.model import Problem
from hardcase._text import counted

_NAMED_TESTS = 3


def totalled_names(spec: Spec) -> set[str]:
    """The fields whose sum over all rounds has a bound of its own."""
    totals = (node for node in all_nodes(spec.body) if isinstance(node, Total))
    return {spec.fields[each.amount.value].name for each in totals if each.amount.op == "name"}


def bound_warnings(problem: Problem) -> Iterator[str]:
    """For a problem whose tests are all valid."""
    declared, cases = problem.authoring.input_format, problem.judging.cases
    if declared is None or not cases:
        return
    spec = declared.spec
    values = cache(lambda at: greatest_values(spec, read(spec, cases[at].input.read())))
    made_for = plan_store(problem).bounds_when_made() if problem.authoring.plan else {}
    sizes = {spec.fields[size].name for size in roles_of(spec).sizes}

    @cache
    def bounds_of(conditions: tuple[GroupCondition, ...]) -> dict[str, int]:
        found = declared.narrowed(conditions).bounds()
        return {each.name: each.max for each in found if isinstance(each.max, int)}

    totalled = totalled_names(spec)
    for field in spec.fields.values():
        bound = bounds_of(()).get(field.name)
        is_number = field.kind == "int" and not field.high.field_ids()
        if field.name in totalled and is_number and bound and bound < field.high.value:
            yield (
                f"{field.name} is declared up to {field.high.value:,}, but its total holds it to"
                f" {bound:,}"
            )

    told: list[tuple[int, list[str]]] = []
    for name, bound in bounds_of(()).items():
        left_behind: dict[int, list[str]] = {}
        for at, case in enumerate(cases):
            earlier = made_for.get(case.name, {}).get(name, bound)
            is_raised = earlier < bounds_of(case.conditions).get(name, bound)
            if is_raised and not case.public and values(at).get(name) == earlier:
                left_behind.setdefault(earlier, []).append(case.name)
        for earlier, names in left_behind.items():
            if (earlier, names) in told:  # n and the length of an array of n share one warning
                continue
            told.append((earlier, names))
            listed = ", ".join(names[:_NAMED_TESTS]) + ", …" * (len(names) > _NAMED_TESTS)
            yield (
                f"{counted(len(names), 'test')} stayed at {name} = {earlier:,}, which was the bound"
                f" and is now {bound:,} ({listed}); give a generator {{{name}.max}}, or rename a"
                " test that is to stay"
            )
        # The largest tests usually come last, so few are read.
        found = (values(at).get(name, 0) for at in reversed(range(len(cases))))
        if name in sizes and not left_behind and bound not in found:
            most = max(values(at).get(name, 0) for at in range(len(cases)))
            yield f"no test has {name} at its bound of {bound:,}; the largest is {most:,}"
