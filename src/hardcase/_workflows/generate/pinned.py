"""Bringing a problem's pinned test data into line with its plan, or checking that it is."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import closing, suppress

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import MemoryBlob
from hardcase._errors import HardcaseError
from hardcase._formats.stores import plan_store
from hardcase._judging.engine import Engine
from hardcase._judging.generators import generator_source
from hardcase._judging.pending_data import with_test_data
from hardcase._problem.model import Problem
from hardcase._problem.plan import Plan, Recipe
from hardcase._programs.languages import language_of
from hardcase._programs.references import reference_source
from hardcase._text import shown_path
from hardcase._workflows.bounds import bound_warnings
from hardcase._workflows.generate import soundness
from hardcase._workflows.generate.case_maker import CaseMaker
from hardcase._workflows.generate.results import Generated
from hardcase._workflows.generate.second_opinions import SecondOpinions


class _Test(Struct, frozen=True):
    recipe: Recipe
    input_sha256: str
    size_bytes: int
    input_made: bool
    answer_made: bool


def generate(
    engine: Engine,
    problem: Problem,
    *,
    check: bool = False,
    force: bool = False,
    on_test: Callable[[], object] | None = None,
) -> Generated:
    """Redo what is stale or damaged, or with `force` everything.

    With `check`, make everything afresh and only report how the files on disk differ.
    """
    if problem.authoring.plan is None:
        with_test_data(engine, problem, on_test or (lambda: None))
        return Generated(problem=problem.id, folder=None, tests=len(problem.judging.cases))
    store = plan_store(problem)
    with store.locked():
        result = update_data(engine, problem, check=check, force=force, on_test=on_test)
        if check and result.changes:
            return result
        about_bounds = bound_warnings(store.reload(with_data=True))
        return replace(result, warnings=(*result.warnings, *about_bounds))


def update_data(
    engine: Engine,
    problem: Problem,
    *,
    check: bool = False,
    force: bool = False,
    on_test: Callable[[], object] | None = None,
) -> Generated:
    """As `generate`, for a problem with a plan whose store the caller has locked."""
    plan, maker = problem.authoring.plan, CaseMaker(engine, problem)
    assert plan
    _check_format(problem)
    opinions = SecondOpinions(engine, problem)
    toolchains = {} if check or plan.read_only else _fingerprints(engine, problem, plan)
    with plan_store(problem).update(toolchains, check=check, force=force) as data:

        def update_test(recipe: Recipe) -> _Test:
            stored = data.stored_input(recipe)
            given = maker.input(recipe) if stored is None else stored
            if stored is None or data.rules_changed:
                maker.validate(recipe, given)
            stored_answer = data.stored_answer(recipe, given)
            answer = maker.answer(recipe, given) if stored_answer is None else stored_answer
            if stored_answer is None or data.rules_changed:
                maker.confirm(recipe, given, answer)
            if not (check or plan.read_only):
                case = problem.case_of(recipe, MemoryBlob(given), MemoryBlob(answer))
                opinions.ask(case, is_new=stored_answer is None)
            data.put(recipe, given, answer)
            sha256, size = hashlib.sha256(given).hexdigest(), len(given) + len(answer)
            return _Test(recipe, sha256, size, stored is None, stored_answer is None)

        tests = []
        with closing(engine.in_order(update_test, plan.recipes)) as results:
            for test in results:
                tests.append(test)
                if on_test:
                    on_test()
        hashes = {test.recipe.name: test.input_sha256 for test in tests}
        # A check has already compared a second run with the first, which is on disk.
        fresh = [] if check else [test.recipe for test in tests if test.input_made]
        warnings = soundness.probe_generators(engine, problem, maker, fresh, hashes)
        warnings += opinions.conclude()
        changes, about_files = data.finish()
    return Generated(
        problem=problem.id,
        folder=shown_path(plan.data_folder),
        tests=len(tests),
        size_bytes=sum(test.size_bytes for test in tests),
        redone=tuple(t.recipe.name for t in tests if t.input_made or t.answer_made),
        changes=tuple(changes),
        warnings=(*warnings, *soundness.equal_tests(hashes), *maker.warnings, *about_files),
    )


def _fingerprints(engine: Engine, problem: Problem, plan: Plan) -> dict[str, str]:
    """Of the toolchains that make the data. An absent one is missed only if it must be run."""
    paths = {recipe.generator for recipe in plan.recipes if recipe.generator}
    sources = [generator_source(problem, path) for path in paths if path.exists()]
    if problem.authoring.main_reference:
        sources.append(reference_source(problem.authoring.main_reference))
    found = {}
    for source in sources:
        with suppress(HardcaseError):
            language = language_of(source).id
            found[language] = engine.fingerprint(language)
    return found


def _check_format(problem: Problem) -> None:
    """Find the mistakes that need no program to be run."""
    if problem.authoring.input_format is None:
        return
    problem.authoring.input_format.check()
    for group in problem.judging.scoring.groups() if problem.judging.scoring else ():
        problem.authoring.input_format.narrowed(group.conditions).check()
    problem.authoring.input_format.fill(problem.statement)
