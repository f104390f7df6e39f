"""The `groups` of a problem file: which tests each has, and what they are worth."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from hardcase._inputs.syntax.group_condition import GroupCondition
from hardcase._problem.model import Case, Group
from hardcase._problem.plan import NAME_RULE, is_name
from hardcase._problem.yaml_node import Node
from hardcase._text import did_you_mean

_SAMPLES = "samples"
_ROOT = "all tests"  # has a space, so it is no group's name
_KEYS = ("name", "points", "tests", "scoring", "requires", "validator_args", "description", "where")


class GroupSpec(Struct, frozen=True):
    group: Group  # without its members
    tests: tuple[str, ...]


def read_groups(
    node: Node, samples: Sequence[str], tests: Sequence[str], saved: Collection[str]
) -> list[GroupSpec]:
    """Share the tests out among the groups.

    A saved test that none asks for joins the group whose name it starts with, or else the last.
    One in a group with conditions also joins the last group, if that states no bounds of its own.
    """
    if not node.items():
        return []
    specs = []
    if samples:
        specs.append(GroupSpec(Group(name=_SAMPLES, members=(), max_score=0.0), tuple(samples)))
    for item in node.items():
        specs.append(_read_group(item, tests, [spec.group.name for spec in specs]))
    grouped = {name for spec in specs for name in spec.tests}
    left = [name for name in tests if name not in grouped]
    if forgotten := [name for name in left if name not in saved]:
        raise node.error(f"test {forgotten[0]} is in no group; add it to a group's `tests`")
    for name in left:
        named = (at for at, spec in enumerate(specs) if name.startswith(f"{spec.group.name}-"))
        at = max(named, default=-1)
        specs[at] = replace(specs[at], tests=(*specs[at].tests, name))
    last = specs[-1]
    if not last.group.conditions and not last.group.validator_args:
        narrow = {name for spec in specs if spec.group.conditions for name in spec.tests}
        joining = [name for name in tests if name in saved and name in narrow - {*last.tests}]
        specs[-1] = replace(last, tests=(*last.tests, *joining))
    return specs


def conditions(specs: Sequence[GroupSpec]) -> dict[str, tuple[GroupCondition, ...]]:
    """By test, the conditions of every group that has the test."""
    found: dict[str, tuple[GroupCondition, ...]] = {}
    for spec in specs:
        for name in spec.tests:
            found[name] = found.get(name, ()) + spec.group.conditions
    return found


def _read_conditions(node: Node | None, group: str) -> tuple[GroupCondition, ...]:
    return tuple(
        GroupCondition(line.strip(), group, f"{item.document.name}:{number}")
        for item in (node.one_or_many() if node else ())
        for number, line in enumerate(item.lines().split("\n"), item.line + (item.style == "|"))
        if line.partition("#")[0].strip()
    )


def validator_args(specs: Sequence[GroupSpec]) -> dict[str, tuple[str, ...]]:
    """By test, the arguments of the first group that has the test."""
    return {name: spec.group.validator_args for spec in reversed(specs) for name in spec.tests}


def scoring_of(specs: Sequence[GroupSpec], cases: Sequence[Case]) -> Group:
    by_name = {case.name: case for case in cases}
    groups = tuple(
        replace(spec.group, members=tuple(by_name[name] for name in spec.tests)) for spec in specs
    )
    total = round(math.fsum(group.max_score or 0.0 for group in groups), 9)
    return Group(name=_ROOT, members=groups, max_score=total, aggregation="sum")


def _read_group(item: Node, tests: Sequence[str], earlier: list[str]) -> GroupSpec:
    fields = item.fields(_KEYS)
    name = item.required("name").text()
    if not is_name(name):
        raise fields["name"].must_be(NAME_RULE)
    if name in earlier:
        raise fields["name"].error(f"there is already a group named {name}")
    requires = fields["requires"].one_or_many() if "requires" in fields else []
    for needed in requires:
        if needed.text() not in earlier:
            hint = did_you_mean(needed.text(), earlier)
            raise needed.error(f"group {name} requires {needed.text()}, no earlier group{hint}")
    scoring = fields.get("scoring")
    group = Group(
        name=name,
        members=(),
        description=fields["description"].text().strip() if "description" in fields else "",
        max_score=item.required("points").number(0, 10**9),
        aggregation=scoring.choice("pass-fail", "sum", "min") if scoring else "pass-fail",
        requires=tuple(needed.text() for needed in requires),
        conditions=_read_conditions(fields.get("where"), name),
    )
    chosen: set[str] = set()
    for pattern in fields["tests"].one_or_many() if "tests" in fields else []:
        if not (matched := _matching(pattern.text(), tests)):
            hint = did_you_mean(pattern.text(), list(tests))
            raise pattern.error(f"no test matches {pattern.text()}{hint}")
        chosen |= matched
    if not (chosen := chosen or _matching(name, tests)):
        raise item.error(f"group {name} has no tests: name some {name}-…, or list them in `tests`")
    args = fields.get("validator_args")
    if args and args.is_list:
        words = [word.text() for word in args.items()]
    else:
        words = args.text().split() if args else []
    group = replace(group, validator_args=tuple(words))
    return GroupSpec(group, tuple(test for test in tests if test in chosen))


def _matching(pattern: str, tests: Sequence[str]) -> set[str]:
    """A plain name also stands for the tests that go on from it with a dash or a slash."""
    below = (f"{pattern}-", f"{pattern}/")
    return {test for test in tests if fnmatchcase(test, pattern) or test.startswith(below)}
