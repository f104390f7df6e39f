"""Building and limiting a problem's own programs: checkers, interactors, validators, scorers."""

from __future__ import annotations

from hardcase._errors import JudgeError, ProblemError, ToolchainError, UsageError
from hardcase._judging.engine import Engine
from hardcase._problem.model import Limits
from hardcase._problem.programs import Helper
from hardcase._programs.program import BuildError, Program
from hardcase._sandbox.facts import RunLimits

ICPC_ACCEPT, ICPC_REJECT = 42, 43


def helper_limits(limits: Limits) -> RunLimits:
    return RunLimits(limits.helper_time_s, limits.helper_memory_mib, limits.helper_output_mib << 20)


def build_helper(engine: Engine, helper: Helper, limits: Limits, role: str) -> Program:
    try:
        return engine.build_helper(helper.source, limits)
    except BuildError as error:
        raise JudgeError(
            f"the {role} {helper.source.name} does not compile:\n{error.output}"
        ) from error
    except ToolchainError as error:
        raise ToolchainError(f"the {role} {helper.source.name} cannot run: {error}") from error
    except UsageError as error:
        raise ProblemError(f"the {role} cannot run: {error}") from error
