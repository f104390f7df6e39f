"""Whether an input is one that the problem allows."""

from __future__ import annotations

from hardcase._errors import JudgeError, ProblemError, ToolchainError
from hardcase._inputs.format import InputFormat
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import both_ends
from hardcase._judging.helpers import ICPC_ACCEPT, build_helper, helper_limits
from hardcase._judging.verdict import describe_failure
from hardcase._problem.model import CMS_INPUT, Case, Problem
from hardcase._problem.programs import Helper
from hardcase._programs.languages import language_named
from hardcase._programs.program import Program


class InputValidator:
    """Holds inputs to the problem's format and validators, from any thread."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        engine.hide(problem.storage.secret_paths)
        self._engine, self._problem = engine, problem
        self._limits = helper_limits(problem.judging.limits)
        self._validators: list[tuple[Helper, Program]] = []
        self.warnings: tuple[str, ...] = ()
        for helper in problem.authoring.validators:
            name, language = helper.source.name, helper.source.language
            if problem.judging.foreign_toolchains and language and language_named(language) is None:
                self.warnings += (f"{name}: skipped, as the language {language} is not installed",)
                continue
            try:
                program = build_helper(engine, helper, problem.judging.limits, "input validator")
                self._validators.append((helper, program))
            except (ToolchainError, ProblemError) as error:
                if not problem.judging.foreign_toolchains:
                    raise
                self.warnings += (f"{error}; skipped",)

    def fault(self, case: Case) -> str | None:
        """Say why the input is invalid, or return None."""
        declared = self._problem.authoring.input_format
        if declared and (fault := declared.narrowed(case.conditions).fault(case.input.read())):
            return _with_group(declared, case, fault) if case.conditions else fault
        for helper, program in self._validators:
            name = helper.source.name
            args = case.validator_args.get(name, case.validator_args.get("*", ()))
            files = case.files
            if helper.protocol == "cms":
                if not args and name in case.validator_args:
                    continue  # it is another subtask's
                args = args or (CMS_INPUT, "1")
                files = {**files, CMS_INPUT: case.input}
            run = self._engine.run(program, case.input, self._limits, args, files)
            if run.stopped:
                cause = describe_failure(run, self._limits)
                raise JudgeError(f"the input validator {name} failed on {case.name}: {cause}")
            # Validators reject by assertion and by exception too, so any other end is a refusal.
            if run.exit_code != (ICPC_ACCEPT if helper.protocol == "icpc" else 0):
                said = both_ends(run.stderr or run.stdout.read(4096))
                if not said:
                    said = describe_failure(run, self._limits)
                    said += "; a valid input gets 42" if run.exit_code == 0 else ""
                return f"{name} rejects it: {said}"
        return None


def _with_group(declared: InputFormat, case: Case, fault: str) -> str:
    """Tell a breach of the whole format from one of a group's conditions."""
    content = case.input.read()
    if general := declared.fault(content):
        return general
    for condition in case.conditions:
        if own := declared.narrowed((condition,)).fault(content):
            return f"it is outside group {condition.group}: {own}"
    return fault
