"""Telling a record's layout from its keys, and making its problem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from hardcase._errors import ProblemError
from hardcase._formats.benchmarks.apps import Apps, Taco
from hardcase._formats.benchmarks.code_contests import CodeContests
from hardcase._formats.benchmarks.evalplus import EvalPlus
from hardcase._formats.benchmarks.humaneval import HumanEval
from hardcase._formats.benchmarks.layout import Layout, with_files
from hardcase._formats.benchmarks.livecodebench import LiveCodeBench
from hardcase._formats.benchmarks.mbpp import Mbpp
from hardcase._formats.benchmarks.plain_tests import PlainTests
from hardcase._problem.model import Problem
from hardcase._problem.new_tests import NewTest
from hardcase._text import visible

# The first that fits counts: HumanEval+ has all of HumanEval's keys, and TACO has APPS's.
LAYOUTS = (EvalPlus, Mbpp, HumanEval, Taco, Apps, CodeContests, LiveCodeBench, PlainTests)


def layout_of(record: Mapping[str, Any]) -> type[Layout] | None:
    return next((each for each in LAYOUTS if each.fits(record)), None)


def id_of(record: Mapping[str, Any]) -> str:
    """Empty if the record has none."""
    layout = layout_of(record)
    given = (record.get(key) for key in (layout.id_keys if layout else ()))
    task_id = str(next((each for each in given if each not in (None, "")), ""))
    return task_id.encode(errors="replace").decode().strip()


def problem_of(record: Mapping[str, Any], task_id: str, where: str) -> Problem:
    layout = layout_of(record)
    if layout is None:
        raise no_layout(record, where)
    try:
        read = _as_layout(record, layout)
        problem = with_files(read.problem(task_id), read)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        task = "the task" if task_id == "task" else f"task {task_id}"
        said = visible(f"{task} is not as {layout.benchmark} has it: {error}"[:500], keep="")
        raise ProblemError(f"{where}: {said}") from error
    return problem


def with_tests(record: Mapping[str, Any], tests: Sequence[NewTest]) -> dict[str, Any]:
    layout = layout_of(record)
    return {**record, **(_as_layout(record, layout).with_tests(tests) if layout and tests else {})}


def _as_layout(record: Mapping[str, Any], layout: type[Layout]) -> Layout:
    # Tables give every row every column, with null where it has nothing.
    given = {key: record[key] for key in layout.__struct_fields__ if record.get(key) is not None}
    return msgspec.convert(given, layout)


def no_layout(record: Mapping[str, Any], where: str) -> ProblemError:
    keys = visible(", ".join(str(key)[:40] for key in list(record)[:12]), keep="")
    return ProblemError(
        f"{where}: no benchmark that hardcase knows has a task with the keys {keys}"
    )
