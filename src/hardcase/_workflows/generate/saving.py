"""Adding an input that was found by search to a problem's tests, for good."""

from __future__ import annotations

import itertools
import re

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._errors import UsageError
from hardcase._formats.stores import add_to_folder, plan_store
from hardcase._judging.engine import Engine
from hardcase._judging.validation import InputValidator
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Case, Group, Problem
from hardcase._problem.plan import Plan, is_name
from hardcase._text import shown_path
from hardcase._workflows.generate.pinned import update_data


def check_can_save(problem: Problem) -> None:
    """Raise before a search is wasted."""
    if problem.authoring.plan:
        plan_store(problem).refuse_if_read_only()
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
        assert problem.storage.tests_folder
        same = (case.name for case in problem.judging.cases if case.input.read() == content)
        folder = problem.storage.tests_folder
        return next(same, "") or shown_path(add_to_folder(folder, content, answer))
    with plan_store(problem).locked():
        problem = plan_store(problem).reload()  # it may have gained tests since it was loaded
        check_can_save(problem)
        store, plan = plan_store(problem), problem.authoring.plan
        assert plan
        update_data(engine, problem)
        with store.update({}, check=False, force=False) as data:
            for recipe in plan.recipes:
                if data.stored_input(recipe) == content:
                    return recipe.name
        name = _free_name(_name_in_a_group(engine, problem, name, content), plan)
        with store.saved_input(name, content):
            update_data(engine, store.reload())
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


def _free_name(wanted_name: str, plan: Plan) -> str:
    base = re.sub(r"[^\w.+-]+", "-", wanted_name).strip("-_.+")[:60]
    base = base if is_name(base) else "saved"
    taken = {recipe.name.casefold() for recipe in plan.recipes}
    names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in taken)
