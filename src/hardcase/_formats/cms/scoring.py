"""How a task's tests are scored: by its subtasks, or by the score type that it names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from hardcase._files.package_folder import PackageFolder
from hardcase._formats.cms.test_list import ListOfTests, Subtask
from hardcase._problem.model import Case, Group
from hardcase._problem.yaml_node import Node


def _subtask_name(subtasks: Sequence[Subtask], index: int) -> str:
    name = subtasks[index].name
    is_unique = sum(each.name == name for each in subtasks) == 1
    return name if name and is_unique else f"subtask-{index + 1}"


def read_scoring(
    folder: PackageFolder,
    settings: Mapping[str, Node],
    listed: ListOfTests,
    cases: Sequence[Case],
    *,
    for_task_maker: bool,
    has_partial_scores: bool,
) -> Group:
    subtasks = listed.subtasks
    total = settings["total_value"].number(0) if "total_value" in settings else 100.0
    if {"score_type", "score_type_parameters", "n_input"} <= settings.keys():
        kind, parameters = settings["score_type"], settings["score_type_parameters"]
        if kind.text() == "Sum":
            subtasks, total = [], parameters.number(0) * len(cases)
        elif kind.text() == "GroupMin" or (kind.text() == "GroupMul" and not has_partial_scores):
            stated = _stated_subtasks(parameters, len(cases))
            for each, own in zip(stated, subtasks, strict=False):  # task-maker writes these too
                each.name = own.name
            subtasks = stated
        else:
            raise kind.error(f"the score type {kind.text()} is not supported for this task")
    elif for_task_maker and len(subtasks) == 1:
        subtasks, total = [], subtasks[0].points
    groups = [
        Group(
            name=_subtask_name(subtasks, index),
            members=tuple(cases[n] for n in _tests_of(folder, listed.file, subtasks, index)),
            max_score=subtask.points,
            aggregation="min" if has_partial_scores else "pass-fail",
        )
        for index, subtask in enumerate(subtasks)
    ] or [Group(name="tests", members=tuple(cases), max_score=total, aggregation="sum")]
    if empty := [group.name for group in groups if not group.members and group.max_score]:
        raise folder.error(listed.file, f"{empty[0]} has points and no tests")
    return Group(
        name="",
        members=tuple(group for group in groups if group.members),
        max_score=round(sum(group.max_score or 0.0 for group in groups), 9),
        aggregation="sum",
    )


def _stated_subtasks(parameters: Node, count: int) -> list[Subtask]:
    subtasks, used = [], 0
    for entry in parameters.items():
        if len(pair := entry.items()) < 2:
            raise entry.must_be("points, and a count of tests or a regular expression")
        if pair[1].text().isdecimal() and not pair[1].style:
            tests = list(range(used, used := used + pair[1].integer(0, count - used)))
        else:
            try:
                tests = [n for n in range(count) if re.match(pair[1].text(), f"{n:03}")]
            except re.error as cause:
                raise pair[1].error(f"this is no regular expression: {cause}") from cause
        subtasks.append(Subtask(pair[0].number(0), tests=tests))
    return subtasks


def _tests_of(
    folder: PackageFolder, file: str, subtasks: Sequence[Subtask], index: int
) -> list[int]:
    """Its own, and those of all that it depends on."""
    reached, waiting = {index}, [index]
    while waiting:
        for name in subtasks[waiting.pop()].needs:
            found = {at for at, each in enumerate(subtasks) if name in ("*", each.name)}
            if not found:
                raise folder.error(file, f"STDEP names {name}, which is no subtask")
            waiting += found - reached
            reached |= found
    return sorted({test for at in reached for test in subtasks[at].tests})
