"""Adding an input that was found by search to a problem's tests, for good."""

from __future__ import annotations

import itertools
import re
from contextlib import suppress
from pathlib import Path

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._files.atomic import write_atomically
from hardcase._formats.folder.load import next_test_paths
from hardcase._formats.native import manifest as manifests
from hardcase._formats.native.plan_section import is_name
from hardcase._formats.native.problem_file import load_problem_file
from hardcase._judging.engine import Engine
from hardcase._judging.validation import InputValidator
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Case, Group, Problem
from hardcase._problem.plan import Plan
from hardcase._text import shown_path
from hardcase._workflows.generate import atomic_folder
from hardcase._workflows.generate.pinned import Generation, refuse_if_installed


def check_can_save(problem: Problem) -> None:
    """Raise before a search is wasted."""
    if problem.authoring.plan:
        refuse_if_installed(problem, problem.authoring.plan)
    elif not can_save(problem):
        raise UsageError(
            f"cannot add a test to {problem.id}: that takes a plain folder of tests, or a problem"
            " file with a reference solution and a list of tests"
        )


def can_save(problem: Problem) -> bool:
    return problem.authoring.plan is not None or (
        problem.storage.tests_folder is not None and not problem.judging.scoring
    )


def save_case(
    engine: Engine, problem: Problem, name: str, input: bytes, answer: Blob | None = None
) -> str:
    """Add a test. If that fails, nothing is changed. A plan makes the answer; a folder needs it.

    Return the test's name, or that of the test that already has this input.
    """
    check_can_save(problem)
    content = clean_bytes(input)
    if problem.authoring.plan is None:
        return _save_in_folder(problem, content, answer)
    assert problem.storage.location
    location = problem.storage.location
    with atomic_folder.locked(location.parent):
        problem, plan = _reload(location)  # it may have gained tests since it was loaded
        Generation(engine, problem, plan, check=False, force=False).run()
        for recipe in plan.recipes:
            if (manifests.live_folder(plan) / f"{recipe.name}.in").read_bytes() == content:
                return recipe.name
        name = _free_name(_name_in_a_group(engine, problem, name, content), plan)
        path = plan.saved_folder / f"{name}.in"
        try:
            with atomic_folder.writing(path):
                plan.saved_folder.mkdir(exist_ok=True)
                write_atomically(path, [content])
            Generation(engine, *_reload(location), check=False, force=False).run()
        except BaseException:
            with suppress(OSError):
                path.unlink(missing_ok=True)
                plan.saved_folder.rmdir()
            raise
    return name


def grouping_warning(problem: Problem) -> str | None:
    """What to tell whoever saves a test, if nothing can say which group's bounds it keeps."""
    groups = _groups(problem)
    stated = any(
        group.conditions or (problem.authoring.validators and group.validator_args)
        for group in groups
    )
    if len(groups) < 2 or stated:
        return None
    return (
        "no `where` or validator_args state the groups' bounds, so a saved test joins the last"
        f" group, {groups[-1].name}; to move it, start its file's name with another group's and a"
        " dash"
    )


def _groups(problem: Problem) -> list[Group]:
    inner = list(problem.judging.scoring.groups())[1:] if problem.judging.scoring else []
    return [
        group for group in inner if not all(c.name.startswith("sample-") for c in group.cases())
    ]


def _name_in_a_group(engine: Engine, problem: Problem, name: str, content: bytes) -> str:
    """Name a test after a group whose bounds it keeps, unless that is the last group.

    That is the one it is named after already, else the first with conditions, else the last.
    """
    groups = _groups(problem)
    validator, faults = InputValidator(engine, problem), []
    narrow = [group for group in groups if group.conditions]
    narrow.sort(key=lambda group: not name.startswith(f"{group.name}-"))
    for group in (*narrow, *(group for group in reversed(groups) if not group.conditions)):
        args = {"*": group.validator_args}
        case = Case(
            name, MemoryBlob(content), EMPTY, validator_args=args, conditions=group.conditions
        )
        if (fault := validator.fault(case)) is None:
            named = [each for each in groups if name.startswith(f"{each.name}-")] or groups[-1:]
            return name if named[-1] is group else f"{group.name}-{name}"
        faults.append(f"\n{group.name}: {fault}")
    if faults:
        raise UsageError(
            "the input is within no group's bounds, so it is not saved" + "".join(faults)
        )
    return name


def _save_in_folder(problem: Problem, content: bytes, answer: Blob | None) -> str:
    assert problem.storage.tests_folder
    if same := next((case for case in problem.judging.cases if case.input.read() == content), None):
        return same.name
    with atomic_folder.locked(problem.storage.tests_folder):
        input_path, answer_path = next_test_paths(problem.storage.tests_folder)
        # The answer goes first, so that the input is never there without it.
        for path, blob in ((answer_path, answer), (input_path, MemoryBlob(content))):
            with atomic_folder.writing(path):
                path.parent.mkdir(exist_ok=True)
                if blob:
                    write_atomically(path, blob.chunks())
    return shown_path(input_path)


def _reload(location: Path) -> tuple[Problem, Plan]:
    problem = load_problem_file(location, with_data=False)
    check_can_save(problem)
    assert problem.authoring.plan
    return problem, problem.authoring.plan


def _free_name(wanted_name: str, plan: Plan) -> str:
    base = re.sub(r"[^\w.+-]+", "-", wanted_name).strip("-_.+")[:60]
    base = base if is_name(base) else "saved"
    taken = {recipe.name.casefold() for recipe in plan.recipes}
    names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in taken)
