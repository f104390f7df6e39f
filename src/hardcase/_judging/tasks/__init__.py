"""The kinds of task. Each says how a solution is built, run on one test and evaluated."""

from __future__ import annotations

from hardcase._judging.engine import Engine
from hardcase._judging.tasks.base import TaskRunner
from hardcase._judging.tasks.standard_streams import StandardStreamsRunner
from hardcase._problem.model import Interactive, MultiPass, NamedFiles, Problem, Task


def runner_for(engine: Engine, problem: Problem, task: Task | None = None) -> TaskRunner:
    """The only place that asks which kind a task is. Start-up pays for no kind but its own."""
    match task := task or problem.task:
        case NamedFiles():
            from hardcase._judging.tasks.named_files import NamedFilesRunner

            return NamedFilesRunner(engine, problem, task)
        case Interactive():
            from hardcase._judging.tasks.interactive import InteractiveRunner

            return InteractiveRunner(engine, problem, task)
        case MultiPass():
            from hardcase._judging.tasks.multi_pass import MultiPassRunner

            each_pass = runner_for(engine, problem, task.each_pass)
            return MultiPassRunner(engine, problem, task, each_pass)
    return StandardStreamsRunner(engine, problem)
