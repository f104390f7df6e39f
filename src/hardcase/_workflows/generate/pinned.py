"""Bringing a problem's pinned test data into line with its plan, or checking that it is."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import ProblemError, UsageError
from hardcase._formats.native import manifest as manifests
from hardcase._formats.native.manifest import DamagedManifestError, Manifest, ManifestEntry
from hardcase._formats.native.pinned_data import stray_warning, strays
from hardcase._inputs.format import DRAW_VERSION
from hardcase._judging.engine import Engine
from hardcase._judging.pending_data import with_test_data
from hardcase._problem.model import Problem
from hardcase._problem.plan import Plan, Recipe
from hardcase._text import shown_path
from hardcase._workflows.generate import atomic_folder, soundness, toolchains
from hardcase._workflows.generate.case_maker import CaseMaker
from hardcase._workflows.generate.results import Change, Generated

_NO_MANIFEST = Manifest(format=manifests.FORMAT)


class _Test(Struct, frozen=True):
    recipe: Recipe
    entry: ManifestEntry
    size_bytes: int
    input_made: bool = False
    answer_made: bool = False
    changes: tuple[Change, ...] = ()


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
    plan = problem.authoring.plan
    if plan is None:
        with_test_data(engine, problem, on_test or (lambda: None))
        return Generated(problem=problem.id, folder=None, tests=len(problem.judging.cases))
    with atomic_folder.locked(plan.saved_folder.parent):
        return Generation(engine, problem, plan, check=check, force=force).run(on_test)


def refuse_if_installed(problem: Problem, plan: Plan) -> None:
    if plan.read_only:
        raise UsageError(
            f"{problem.id} came with hardcase, and an installed copy is never written to;"
            f" copy the folder {plan.root} and work in the copy"
        )


class Generation:
    """One run over one problem. The caller holds the lock."""

    def __init__(
        self, engine: Engine, problem: Problem, plan: Plan, *, check: bool, force: bool
    ) -> None:
        self._engine, self._problem, self._plan, self._check = engine, problem, plan, check
        self._maker = CaseMaker(engine, problem)
        self._writes = not (check or plan.read_only)
        if self._writes:
            atomic_folder.recover(plan.data_folder)
        self._folder = manifests.live_folder(plan)
        try:
            self._old = manifests.read_manifest(self._folder) or _NO_MANIFEST
        except DamagedManifestError:
            self._old = _NO_MANIFEST
        self._wanted = _manifest_without_tests(problem, plan, self._old)
        self._toolchains = toolchains.fingerprints(engine, problem, plan) if self._writes else {}
        self._redo_all = check or force or toolchains.have_changed(self._old, self._toolchains)
        self._cleanup = ExitStack()
        self._draft: atomic_folder.FolderDraft | None = None

    def run(self, on_test: Callable[[], object] | None = None) -> Generated:
        try:
            with self._cleanup:
                return self._run(on_test or (lambda: None))
        except OSError as cause:
            name = shown_path(Path(cause.filename or self._folder))
            raise ProblemError(f"cannot read {name}: {cause.strerror}") from cause

    def _run(self, on_test: Callable[[], object]) -> Generated:
        plan = self._plan
        _check_format(self._problem)
        tests = []
        if not self._check and (self._redo_all or not self._is_current()):
            refuse_if_installed(self._problem, plan)
            self._draft = self._cleanup.enter_context(atomic_folder.FolderDraft(plan.data_folder))
        with closing(self._engine.in_order(self._bring_up_to_date, plan.recipes)) as results:
            for test in results:
                tests.append(test)
                on_test()
        entries = {test.recipe.name: test.entry for test in tests}
        manifest = replace(self._wanted, tests=entries)
        # A check has already compared a second run with the first, which is on disk.
        fresh = [] if self._check else [test.recipe for test in tests if test.input_made]
        warnings = soundness.probe_generators(
            self._engine, self._problem, self._maker, fresh, entries
        )
        warnings += [*soundness.equal_tests(entries), *self._maker.warnings]
        changes = [change for test in tests for change in test.changes]
        changes += self._store(manifests.FILE_NAME, manifest.encode())
        dropped = self._dropped_files()
        changes += [Change(name, "unplanned") for name in dropped]
        foreign = strays(self._folder, plan, self._old)
        warnings += [stray_warning(plan, name) for name in foreign]
        warnings += _ignored_saved_files(plan)
        if self._check:
            changes += [Change(name, "unplanned") for name in foreign]
        if self._draft and changes:
            self._draft.publish(set(dropped))
        toolchains.remember(manifest, self._toolchains)
        return Generated(
            problem=self._problem.id,
            folder=shown_path(plan.data_folder),
            tests=len(tests),
            size_bytes=sum(test.size_bytes for test in tests),
            redone=tuple(t.recipe.name for t in tests if t.input_made or t.answer_made),
            changes=tuple(changes),
            warnings=tuple(warnings),
        )

    def _is_current(self) -> bool:
        names = [recipe.name for recipe in self._plan.recipes]
        if self._old.tests.keys() != set(names):
            return False
        manifest = replace(self._wanted, tests={name: self._old.tests[name] for name in names})
        return self._holds(manifests.FILE_NAME, _sha256(manifest.encode())) and all(
            self._input_is_current(recipe)
            and self._holds(f"{recipe.name}.ans", self._old.tests[recipe.name].answer_sha256)
            for recipe in self._plan.recipes
        )

    def _input_is_current(self, recipe: Recipe) -> bool:
        entry = self._old.tests.get(recipe.name)
        source = manifests.source_name(recipe, self._plan) or ""
        return (
            entry is not None
            and not self._redo_all
            and entry.recipe == manifests.describe(recipe, self._plan)
            and self._old.sources.get(source) == self._wanted.sources.get(source)
            and (recipe.draw is None or self._old.draw_version == DRAW_VERSION)
            and self._holds(f"{recipe.name}.in", entry.input_sha256)
        )

    def _answer_is_current(self, recipe: Recipe, input_sha256: str) -> bool:
        entry = self._old.tests.get(recipe.name)
        solution = self._wanted.solution or ""
        return (
            entry is not None
            and not self._redo_all
            and entry.input_sha256 == input_sha256
            and entry.recipe == manifests.describe(recipe, self._plan)
            and self._old.solution == self._wanted.solution
            and self._old.sources.get(solution) == self._wanted.sources.get(solution)
            and self._holds(f"{recipe.name}.ans", entry.answer_sha256)
        )

    def _bring_up_to_date(self, recipe: Recipe) -> _Test:
        maker = self._maker
        input_name, answer_name = f"{recipe.name}.in", f"{recipe.name}.ans"
        rules_changed = self._old.checks_sha256 != self._wanted.checks_sha256
        make_input = not self._input_is_current(recipe)
        content = maker.input(recipe) if make_input else (self._folder / input_name).read_bytes()
        if make_input or rules_changed:
            maker.validate(recipe, content)
        make_answer = not self._answer_is_current(recipe, _sha256(content))
        if make_answer:
            answer = maker.answer(recipe, content)
        else:
            answer = (self._folder / answer_name).read_bytes()
        if make_answer or rules_changed:
            maker.confirm(recipe, content, answer)
        entry = ManifestEntry(
            manifests.describe(recipe, self._plan), _sha256(content), _sha256(answer)
        )
        changes = (*self._store(input_name, content), *self._store(answer_name, answer))
        return _Test(recipe, entry, len(content) + len(answer), make_input, make_answer, changes)

    def _store(self, name: str, content: bytes) -> list[Change]:
        if self._holds(name, _sha256(content)):
            return []
        if self._draft:
            self._draft.write(name, content)
        return [Change(name, "different" if (self._folder / name).exists() else "missing")]

    def _holds(self, name: str, sha256: str) -> bool:
        return manifests.file_hash(self._folder / name) == sha256

    def _dropped_files(self) -> list[str]:
        gone = self._old.tests.keys() - {recipe.name for recipe in self._plan.recipes}
        names = (name + suffix for name in sorted(gone) for suffix in (".in", ".ans"))
        return [name for name in names if (self._folder / name).exists()]


def _ignored_saved_files(plan: Plan) -> list[str]:
    return [
        f"{shown_path(path)} is ignored: only inputs, NAME.in, count in that folder"
        for path in sorted(plan.saved_folder.glob("[!.]*"))
        if path.suffix != ".in"
    ]


def _check_format(problem: Problem) -> None:
    """Find the mistakes that need no program to be run."""
    if problem.authoring.input_format is None:
        return
    problem.authoring.input_format.check()
    for group in problem.judging.scoring.groups() if problem.judging.scoring else ():
        problem.authoring.input_format.narrowed(group.conditions).check()
    problem.authoring.input_format.fill(problem.statement)


def _manifest_without_tests(problem: Problem, plan: Plan, old: Manifest) -> Manifest:
    # A source that is not here, in a set handed out without it, is taken to be as it was.
    solution = plan.solution or old.solution
    names = {manifests.source_name(recipe, plan) for recipe in plan.recipes} | {solution}
    withheld = {name: sha256 for name, sha256 in old.sources.items() if name in names}
    helpers = (
        *problem.authoring.validators,
        None,
        *problem.judging.checkers,
        None,
        problem.judging.task.interactor,
    )
    rules = (
        problem.authoring.input_format.text if problem.authoring.input_format else None,
        [helper and (helper.protocol, manifests.source_hash(helper.source)) for helper in helpers],
        [(recipe.name, recipe.validator_args) for recipe in plan.recipes if recipe.validator_args],
        problem.authoring.comparison,
        problem.judging.task.passes,
    )
    narrowed = [(r.name, [c.text for c in r.conditions]) for r in plan.recipes if r.conditions]
    return Manifest(
        format=manifests.FORMAT,
        solution=solution,
        sources=dict(sorted((withheld | manifests.current_sources(problem, plan)).items())),
        draw_version=DRAW_VERSION if any(r.draw is not None for r in plan.recipes) else 0,
        checks_sha256=_sha256(msgspec.json.encode((*rules, *narrowed))),
    )


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
