"""The kinds of task. Each says how a solution is built, run on one test and evaluated."""

from hardcase._judging.tasks.base import runner_for

__all__ = ["runner_for"]
