"""Adding an input that was found by search to a problem's tests, for good."""

from __future__ import annotations

import itertools
import re
from contextlib import suppress
from pathlib import Path

from hardcase._errors import UsageError
from hardcase._files import write_atomically
from hardcase._formats.native import manifest as manifests
from hardcase._formats.native.plan_section import is_name
from hardcase._formats.native.problem_file import load_problem_file
from hardcase._judging.engine import Engine
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Plan, Problem
from hardcase._workflows.generate import atomic_folder
from hardcase._workflows.generate.pinned import Generation, refuse_if_installed


def check_can_save(problem: Problem) -> Path:
    """Return the problem's file, or raise before a search is wasted."""
    if problem.plan is None or problem.location is None:
        raise UsageError(
            f"cannot add a test to {problem.id}: only a problem file with a reference solution"
            " and a list of tests can take one"
        )
    refuse_if_installed(problem, problem.plan)
    return problem.location


def save_case(engine: Engine, problem: Problem, name: str, input: bytes) -> str:
    """Save the input and generate its answer. If that fails, nothing is changed.

    Return the test's name: `name`, made unique, or that of the test that already has this input.
    """
    location = check_can_save(problem)
    content = clean_bytes(input)
    with atomic_folder.locked(location.parent):
        problem, plan = _reload(location)  # it may have gained tests since it was loaded
        Generation(engine, problem, plan, check=False, force=False).run()
        for recipe in plan.recipes:
            if (manifests.live_folder(plan) / f"{recipe.name}.in").read_bytes() == content:
                return recipe.name
        name = _free_name(name, plan)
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


def _reload(location: Path) -> tuple[Problem, Plan]:
    problem = load_problem_file(location, with_data=False)
    check_can_save(problem)
    assert problem.plan
    return problem, problem.plan


def _free_name(wanted_name: str, plan: Plan) -> str:
    base = re.sub(r"[^\w.+-]+", "-", wanted_name).strip("-_.+")[:48]
    base = base if is_name(base) else "saved"
    taken = {recipe.name.casefold() for recipe in plan.recipes}
    names = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in taken)
