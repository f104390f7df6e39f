"""Keeping a plan's data in testdata/, and knowing from the manifest which of it is stale."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError, UsageError
from hardcase._files.atomic import locked, write_atomically, writing
from hardcase._formats.native import data_folder, data_toolchains
from hardcase._formats.native import manifest as manifests
from hardcase._formats.native.manifest import DamagedManifestError, Manifest, ManifestEntry
from hardcase._formats.native.pinned_data import stray_warning, strays
from hardcase._formats.native.problem_file import load_problem_file
from hardcase._inputs.format import DRAW_VERSION
from hardcase._problem.model import Problem
from hardcase._problem.plan import Change, Plan, Recipe
from hardcase._text import shown_path

_NO_MANIFEST = Manifest(format=manifests.FORMAT)


class PinnedStore:
    """The `PlanStore` of a problem file."""

    def __init__(self, problem: Problem) -> None:
        assert problem.authoring.plan and problem.storage.location
        self.problem, self.plan = problem, problem.authoring.plan
        self._file = problem.storage.location

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.plan.saved_folder.parent)

    @contextmanager
    def update(
        self, toolchains: Mapping[str, str], *, check: bool, force: bool
    ) -> Iterator[_PinnedUpdate]:
        try:
            with ExitStack() as cleanup:
                yield _PinnedUpdate(self, toolchains, cleanup, check=check, force=force)
        except OSError as cause:
            name = shown_path(Path(cause.filename or self.plan.data_folder))
            raise ProblemError(f"cannot read {name}: {cause.strerror}") from cause

    def reload(self, *, with_data: bool = False) -> Problem:
        return load_problem_file(self._file, with_data=with_data)

    def bounds_when_made(self) -> dict[str, dict[str, int]]:
        manifest = manifests.read_manifest(manifests.live_folder(self.plan)) or _NO_MANIFEST
        return {name: manifest.bounds | test.made_for for name, test in manifest.tests.items()}

    @contextmanager
    def saved_input(self, name: str, content: bytes) -> Iterator[None]:
        path = self.plan.saved_folder / f"{name}.in"
        try:
            with writing(path):
                path.parent.mkdir(exist_ok=True)
                write_atomically(path, [content])
            yield
        except BaseException:
            with suppress(OSError):
                path.unlink(missing_ok=True)
                path.parent.rmdir()
            raise

    def refuse_if_read_only(self) -> None:
        if self.plan.read_only:
            raise UsageError(
                f"{self.problem.id} came with hardcase, and an installed copy is never written to;"
                f" copy the folder {self.plan.root} and work in the copy"
            )


class _PinnedUpdate:
    """A `DataUpdate` that writes into a draft of the data's folder."""

    def __init__(
        self,
        store: PinnedStore,
        toolchains: Mapping[str, str],
        cleanup: ExitStack,
        *,
        check: bool,
        force: bool,
    ) -> None:
        plan = self._plan = store.plan
        self._check = check
        writes = not (check or plan.read_only)
        if writes:
            data_folder.recover(plan.data_folder)
        self._folder = manifests.live_folder(plan)
        try:
            self._old = manifests.read_manifest(self._folder) or _NO_MANIFEST
        except DamagedManifestError:
            self._old = _NO_MANIFEST
        self._wanted = _manifest_without_tests(store.problem, plan, self._old)
        self.rules_changed = self._old.checks_sha256 != self._wanted.checks_sha256
        self._toolchains = toolchains if writes else {}
        self._redo_all = check or force or data_toolchains.have_changed(self._old, self._toolchains)
        self._tests: dict[str, tuple[ManifestEntry, list[Change]]] = {}
        self._draft = None
        if not check and (self._redo_all or not self._is_current()):
            store.refuse_if_read_only()
            self._draft = cleanup.enter_context(data_folder.FolderDraft(plan.data_folder))

    def stored_input(self, recipe: Recipe) -> bytes | None:
        is_current = self._input_is_current(recipe)
        return (self._folder / f"{recipe.name}.in").read_bytes() if is_current else None

    def stored_answer(self, recipe: Recipe, given: bytes) -> bytes | None:
        is_current = self._answer_is_current(recipe, _sha256(given))
        return (self._folder / f"{recipe.name}.ans").read_bytes() if is_current else None

    def put(self, recipe: Recipe, given: bytes, answer: bytes) -> None:
        name = recipe.name
        entry = ManifestEntry(
            manifests.describe(recipe, self._plan), _sha256(given), _sha256(answer)
        )
        old = self._old.tests.get(name)
        if old and (old.recipe, old.input_sha256) == (entry.recipe, entry.input_sha256):
            then, now = self._old.bounds | old.made_for, self._wanted.bounds
            changed = {key: then[key] for key in then if now.get(key, then[key]) != then[key]}
            entry = replace(entry, made_for=changed)
        changes = self._store(f"{name}.in", given) + self._store(f"{name}.ans", answer)
        self._tests[name] = entry, changes

    def finish(self) -> tuple[list[Change], list[str]]:
        plan = self._plan
        tests = {recipe.name: self._tests[recipe.name] for recipe in plan.recipes}
        manifest = replace(self._wanted, tests={name: test[0] for name, test in tests.items()})
        changes = [change for test in tests.values() for change in test[1]]
        # A manifest with no bounds is still right, and gets them when it is next written.
        if not self._old.bounds and replace(manifest, bounds={}) == self._old:
            manifest = self._old
        changes += self._store(manifests.FILE_NAME, manifest.encode())
        dropped, foreign = self._dropped_files(), strays(self._folder, plan, self._old)
        changes += [Change(name, "unplanned") for name in dropped + foreign * self._check]
        if self._draft and changes:
            self._draft.publish(set(dropped))
        data_toolchains.remember(manifest, self._toolchains)
        return changes, [stray_warning(plan, name) for name in foreign] + _ignored_saved_files(plan)

    def _is_current(self) -> bool:
        names = [recipe.name for recipe in self._plan.recipes]
        if self._old.tests.keys() != set(names):
            return False
        tests = {name: self._old.tests[name] for name in names}
        manifest = replace(self._wanted, tests=tests, bounds=self._old.bounds)
        return self._holds(manifests.FILE_NAME, _sha256(manifest.encode())) and all(
            self._input_is_current(recipe)
            and self._holds(f"{recipe.name}.ans", self._old.tests[recipe.name].answer_sha256)
            for recipe in self._plan.recipes
        )

    def _input_is_current(self, recipe: Recipe) -> bool:
        entry = self._old.tests.get(recipe.name)
        sources = [manifests.source_name(recipe, self._plan) or ""]
        sources += [manifests.INPUT_FORMAT] * recipe.follows_the_format
        return (
            entry is not None
            and not self._redo_all
            and entry.recipe == manifests.describe(recipe, self._plan)
            and all(self._old.sources.get(s) == self._wanted.sources.get(s) for s in sources)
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

    def _store(self, name: str, content: bytes) -> list[Change]:
        path, sha256 = self._folder / name, _sha256(content)
        if self._holds(name, sha256):
            return []
        # Line ends that a checkout has converted are no difference, as they are none to a grade.
        if self._check and path.is_file() and FileBlob(path, tidy=True).sha256() == sha256:
            return []
        if self._draft:
            self._draft.write(name, content)
        return [Change(name, "different" if path.exists() else "missing")]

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
    bounds = problem.authoring.input_format.bounds() if problem.authoring.input_format else ()
    return Manifest(
        format=manifests.FORMAT,
        bounds={each.name: each.max for each in bounds if isinstance(each.max, int)},
        solution=solution,
        sources=dict(sorted((withheld | manifests.current_sources(problem, plan)).items())),
        draw_version=DRAW_VERSION if any(r.draw is not None for r in plan.recipes) else 0,
        checks_sha256=_sha256(msgspec.json.encode((*rules, *narrowed))),
    )


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
