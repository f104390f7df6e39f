"""Further random tests from a problem's plan, written as a plain folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from hardcase._errors import ProblemError, UsageError
from hardcase._files.atomic import write_atomically, writing
from hardcase._formats.stores import holds_pinned_tests
from hardcase._judging.engine import Engine
from hardcase._problem.model import Problem
from hardcase._problem.plan import Change, Recipe, derive_seed
from hardcase._text import shown_path
from hardcase._workflows.generate.case_maker import CaseMaker
from hardcase._workflows.generate.results import Generated


def generate_extra(
    engine: Engine,
    problem: Problem,
    *,
    seed: int,
    count: int,
    out: Path,
    on_test: Callable[[], object] | None = None,
) -> Generated:
    """Write `count` tests into `out`, taking the plan's random recipes in turn with new seeds."""
    out = Path(os.path.abspath(out))
    _check_destination(problem, out)
    recipes = _recipes(problem, seed, count)
    maker = CaseMaker(engine, problem)

    def make(recipe: Recipe) -> list[tuple[str, bytes]]:
        content = maker.input(recipe)
        maker.validate(recipe, content)
        answer = maker.answer(recipe, content)
        maker.confirm(recipe, content, answer)
        # The answer goes first: a folder with an input that has none cannot be graded.
        return [(f"{recipe.name}.ans", answer), (f"{recipe.name}.in", content)]

    size, changes = 0, []
    with closing(engine.in_order(make, recipes)) as results:
        for files in results:
            for name, content in files:
                size += len(content)
                changes += _add(out / name, content)
            if on_test:
                on_test()
    return Generated(
        problem=problem.id,
        folder=shown_path(out),
        tests=count,
        size_bytes=size,
        redone=tuple(recipe.name for recipe in recipes),
        changes=tuple(changes),
        warnings=maker.warnings,
    )


def _check_destination(problem: Problem, out: Path) -> None:
    real = out.resolve()
    own = (
        [problem.authoring.plan.data_folder, problem.authoring.plan.saved_folder]
        if problem.authoring.plan
        else []
    )
    if holds_pinned_tests(real) or any(real.is_relative_to(folder.resolve()) for folder in own):
        raise UsageError(f"{shown_path(out)} is for pinned tests; choose another folder")
    if out.exists() and not out.is_dir():
        raise UsageError(f"{shown_path(out)} is a file, not a folder")


def _recipes(problem: Problem, seed: int, count: int) -> list[Recipe]:
    planned = problem.authoring.plan.recipes if problem.authoring.plan else ()
    kinds: dict[str, Recipe] = {}
    for recipe in (each for each in planned if each.is_seeded):
        kinds.setdefault(
            repr((recipe.generator, recipe.args, recipe.draw, recipe.conditions)), recipe
        )
    random = [recipe for recipe in kinds.values() if _varies(problem, recipe)]
    if not random and problem.authoring.input_format:
        random = [Recipe(name="random", draw={})]
    if not random:
        raise ProblemError(
            f"{problem.id} has nothing to make random tests from: it needs an `input:` format,"
            " or a test whose generator takes {seed}"
        )
    recipes = []
    for index in range(count):
        recipe = random[index % len(random)]
        name = f"seed{seed}-{index + 1}-{recipe.name}"
        recipes.append(replace(recipe, name=name, seed=derive_seed(seed, index), output=None))
    return recipes


def _varies(problem: Problem, recipe: Recipe) -> bool:
    """A request such as `all: max` leaves nothing to chance."""
    if recipe.draw is None or problem.authoring.input_format is None:
        return True
    form = problem.authoring.input_format.narrowed(recipe.conditions)
    first = form.draw(recipe.draw, 0)
    return any(form.draw(recipe.draw, seed) != first for seed in (1, 2, 3))


def _add(path: Path, content: bytes) -> list[Change]:
    """Write a whole file or none, and never over something else."""
    with writing(path):
        if path.exists():
            if path.read_bytes() != content:
                raise UsageError(
                    f"{shown_path(path)} is there with other content; remove it, or choose"
                    " another folder or seed"
                )
            return []
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, [content])
    return [Change(path.name, "missing")]
