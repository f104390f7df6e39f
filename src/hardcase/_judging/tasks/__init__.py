"""The kinds of task. Each says how a solution is built, run on one test and evaluated."""

from __future__ import annotations

import importlib

from hardcase._judging.engine import Engine
from hardcase._judging.tasks.base import TaskRunner
from hardcase._problem.model import Problem, Task

# By the name of a kind's class in the model, the file here that has `<name>Runner`. A grade imports
# only its own kind, as start-up is part of it.
_FILES = {
    "StandardStreams": "standard_streams",
    "NamedFiles": "named_files",
    "Interactive": "interactive",
    "MultiPass": "multi_pass",
    "Function": "function",
    "Assertions": "assertions",
    "Script": "script",
}


def runner_for(engine: Engine, problem: Problem, task: Task | None = None) -> TaskRunner:
    """The only place that asks which kind a task is."""
    task = task or problem.task
    kind = type(task).__name__
    module = importlib.import_module(f"{__name__}.{_FILES[kind]}")
    runner: TaskRunner = getattr(module, f"{kind}Runner")(engine, problem, task)
    return runner
