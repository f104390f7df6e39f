"""A sandboxed judge for programming problems.

The names in `__all__` are the public API, which docs/api.md describes. All else is private.
"""

from __future__ import annotations

import importlib

from hardcase._version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardcase._api.benchmarks import (
        Benchmark,
        code_in_markdown,
        load_benchmark,
        pass_at_k,
        problem_from_record,
    )
    from hardcase._api.grading import Judge, Submission, load_problem
    from hardcase._api.shared_judge import grade, grade_async, grade_many, grade_pairs, growth, run
    from hardcase._errors import HardcaseError, JudgeError, ProblemError, ToolchainError, UsageError
    from hardcase._judging.results import CaseResult, Result, RunResult, Verdict
    from hardcase._problem.in_memory import problem_from_tests
    from hardcase._problem.model import Problem
    from hardcase._workflows.growth import Growth

__all__ = [
    "Benchmark",
    "CaseResult",
    "Growth",
    "HardcaseError",
    "Judge",
    "JudgeError",
    "Problem",
    "ProblemError",
    "Result",
    "RunResult",
    "Submission",
    "ToolchainError",
    "UsageError",
    "Verdict",
    "__version__",
    "code_in_markdown",
    "grade",
    "grade_async",
    "grade_many",
    "grade_pairs",
    "growth",
    "load_benchmark",
    "load_problem",
    "pass_at_k",
    "problem_from_record",
    "problem_from_tests",
    "run",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, since every command's start-up passes through this file."""
        if name in __all__:
            modules = (
                "_errors",
                "_judging.results",
                "_api.grading",
                "_api.shared_judge",
                "_problem.in_memory",
                "_api.benchmarks",
                "_workflows.growth",
            )
            for module in modules:
                found = vars(importlib.import_module(f"{__name__}.{module}"))
                if name in found:
                    return found[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
