"""The tests under data/, each with the settings that it inherits."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import EMPTY, Blob, FileBlob
from hardcase._formats.icpc.default_validator import comparison_for
from hardcase._formats.icpc.folder import IcpcFolder, Item, has_valid_name
from hardcase._formats.icpc.metadata import Metadata
from hardcase._formats.icpc.programs import program_name
from hardcase._formats.icpc.settings import Settings, read_settings
from hardcase._problem.model import Case, Comparison, ValidatorTest
from hardcase._problem.programs import Helper

LEGACY_GRADING_KEYS = (
    *("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"),
)
SCORING_KEYS = ("max_score", "score_aggregation", "require_pass", "scoring")
_CASE_KEYS = (
    *("args", "input_validator_args", "output_validator_args", "full_feedback", "hint"),
    *("input_validator_flags", "output_validator_flags", "description"),
    *("input_visualizer_args", "output_visualizer_args"),
)
_STATIC_KEYS = ("static_validation_score", "static_validator_args", "static_validation")
_GROUP_FILES = ("test_group.yaml", "testdata.yaml")
_CASE_ENDINGS = (".in", ".ans", ".out", ".yaml", ".hint", ".files")
# With their plurals, which the drafts had.
_VALIDATOR_TEST_FOLDERS = ("invalid_input", "invalid_output", "valid_output")


class Folder(Struct, frozen=True):
    """A folder of tests. Which folders are groups depends on the version."""

    name: str  # its path below data/
    settings: Settings | None  # of its own file
    members: tuple[Case | Folder, ...]
    files: Mapping[str, Item]

    def cases(self) -> Iterator[Case]:
        for member in self.members:
            if isinstance(member, Folder):
                yield from member.cases()
            else:
                yield member

    def folders(self) -> Iterator[Folder]:
        yield self
        for member in self.members:
            if isinstance(member, Folder):
                yield from member.folders()


class DataReader:
    """Reads data/: the tests for submissions, and those for the validators."""

    def __init__(
        self,
        package: IcpcFolder,
        metadata: Metadata,
        checkers: tuple[Helper, ...],
        validators: tuple[Helper, ...],
    ) -> None:
        self._package = package
        self._metadata = metadata
        self._checkers = checkers
        self._validators = validators
        self._data = package.folder("data")
        self._top = {item.name: item for item in package.listing(self._data)} if self._data else {}
        self._top_settings = self._group_settings(self._top)
        self._blank = self._configured(
            Case("", EMPTY, EMPTY), self._top_settings, origin="problem.yaml"
        )

    def tests(self) -> Folder:
        """Return data/ with the tests that submissions are judged on."""
        if not self._top.keys() & {"sample", "secret"} and (loose := self._loose_tests()):
            return Folder("", self._top_settings, (loose,), {})
        members: list[Case | Folder] = []
        for name, item in self._top.items():
            if item.is_folder and name in ("sample", "secret"):
                members.append(self._folder(item, replace(self._blank, public=name == "sample")))
            elif name.endswith(".in") or (item.is_folder and self._holds_stray_tests(item)):
                self._package.warn(item.relative, "ignored: tests belong in sample/ or secret/")
        return Folder("", self._top_settings, tuple(members), self._top)

    def validator_tests(self, tests: Folder) -> tuple[ValidatorTest, ...]:
        found = []
        for kind in ("invalid_input", "invalid_output", "valid_output"):
            item = self._top.get(kind) or self._top.get(kind + "s")
            if item and item.is_folder:
                for case, output in _with_outputs(
                    self._folder(item, self._blank, kind), self._package
                ):
                    if kind == "invalid_input" or output:
                        found.append(ValidatorTest(kind, case, output))
                    else:
                        self._package.remark(f"data/{case.name}.in", "ignored: it has no .out file")
        if not self._metadata.interactive and self._metadata.max_passes == 1:
            for case, output in _with_outputs(tests, self._package):
                if output:
                    found.append(ValidatorTest("valid_output", case, output))
        return tuple(found)

    def _loose_tests(self) -> Folder | None:
        """Old DOMjudge problems keep their tests beside the ini file, or straight in data/."""
        folder = self._data or self._package.top
        listed = [item for item in self._package.listing(folder) if not item.is_folder]
        files = self._usable_files(folder, listed)
        inputs = [item for name, item in files.items() if name.endswith(".in")]
        found = (self._case(item, files, self._blank, "") for item in inputs)
        cases = [replace(case, name=f"secret/{case.name}") for case in found if case]
        if not cases:
            return None
        self._package.warn(folder.relative, "the tests here are taken as data/secret")
        return Folder("secret", None, tuple(sorted(cases, key=lambda case: case.name)), {})

    def _holds_stray_tests(self, folder: Item) -> bool:
        if folder.name.removesuffix("s") in (*_VALIDATOR_TEST_FOLDERS, "invalid_answer"):
            return False
        names = {item.name for item in self._package.listing(folder)}
        return any(name.endswith(".in") and f"{name[:-3]}.ans" in names for name in names)

    def _group_settings(self, files: Mapping[str, Item]) -> Settings | None:
        present = [files[name] for name in _GROUP_FILES if name in files]
        if not present:
            return None
        if self._metadata.version == "legacy":
            present.reverse()
        for other in present[1:]:
            self._package.warn(other.relative, f"ignored in favour of {present[0].name}")
        settings = read_settings(self._package, present[0], self._metadata.constants)
        for key in _STATIC_KEYS:
            if key in settings:
                raise settings.error(key, "needs a static validator, which is not supported")
        settings.warn_of_unknown(_CASE_KEYS + LEGACY_GRADING_KEYS + SCORING_KEYS)
        return settings

    def _folder(self, folder: Item, inherited: Case, kind: str = "") -> Folder:
        files = self._usable_files(folder, self._package.listing(folder))
        settings = self._group_settings(files)
        template = self._configured(inherited, settings) if settings else inherited
        members: list[tuple[str, Case | Folder]] = []
        for name, item in files.items():
            if item.is_folder:
                if not name.endswith(".files"):
                    members.append((name, self._folder(item, template, kind)))
            elif name.endswith(".in") and (case := self._case(item, files, template, kind)):
                members.append((name[:-3], case))
        orphans = [
            name for name in files if name.endswith(".ans") and name[:-3] + "in" not in files
        ]
        if orphans:
            self._package.warn(folder.relative, f"there is no .in file for {_some(orphans)}")
        members.sort(key=lambda member: member[0])
        name = folder.relative.removeprefix("data/")
        return Folder(name, settings, tuple(member for _, member in members), files)

    def _usable_files(self, folder: Item, listed: list[Item]) -> dict[str, Item]:
        files = {}
        broken = []
        for item in listed:
            if not item.is_folder and not item.name.endswith((*_CASE_ENDINGS, ".statement")):
                if item.name.endswith(".interaction"):
                    files[item.name] = item
                continue
            if not has_valid_name(item):
                if item.is_folder or item.name.endswith(".in"):
                    self._package.warn(
                        item.relative, "ignored, as the format does not allow its name"
                    )
            elif self._package.inside(item).is_folder or os.path.isfile(item.target):
                files[item.name] = item
            elif item.name in _GROUP_FILES:
                raise self._package.error(item.relative, "this link is broken")
            else:
                broken.append(item.name)
        if broken:
            self._package.warn(folder.relative, f"ignoring broken links: {_some(broken)}")
        if self._metadata.version == "legacy" and not any(name.endswith(".ans") for name in files):
            # DOMjudge once called answers .out, which has no other meaning in this version.
            return {re.sub(r"\.out$", ".ans", name): item for name, item in files.items()}
        return files

    def _case(self, item: Item, files: Mapping[str, Item], case: Case, kind: str) -> Case | None:
        stem = item.name[:-3]
        if (own := files.get(f"{stem}.yaml")) and own.name not in _GROUP_FILES:
            settings = read_settings(self._package, own, self._metadata.constants)
            settings.warn_of_unknown(_CASE_KEYS)
            case = self._configured(case, settings)
        if hint := files.get(f"{stem}.hint"):
            case = replace(case, hint=self._package.text(hint.relative).strip())
        if extra := files.get(f"{stem}.files"):
            found = self._package.walk(extra)
            case = replace(case, files={name: FileBlob(file.target) for name, file in found})
        if case.args:
            given = {"*": (), **case.validator_args}
            case = replace(case, validator_args={key: given[key] + case.args for key in given})
        answer: Blob = EMPTY
        if found_answer := files.get(f"{stem}.ans"):
            # Where spacing counts, an answer is taken as it is unless Windows rewrote the test.
            tidy = case.comparison.rule != "exact" or _was_rewritten(item)
            answer = FileBlob(found_answer.target, tidy=tidy)
        elif kind != "invalid_input" and not self._answers_are_optional():
            self._package.warn(item.relative, "this test is left out: it has no .ans file")
            return None
        return replace(
            case,
            name=item.relative.removeprefix("data/")[:-3],
            input=FileBlob(item.target, tidy=kind != "invalid_input"),
            answer=answer,
        )

    def _answers_are_optional(self) -> bool:
        return self._metadata.interactive or self._metadata.max_passes > 1

    def _configured(self, case: Case, settings: Settings | None, origin: str = "") -> Case:
        """Return `case` with what one YAML file changes; `origin` starts the chain."""
        settings = settings or Settings(self._package, origin, {})
        checker_key = _present(settings, "output_validator_args", "output_validator_flags")
        if checker_key or origin:
            own = self._checker_args(settings, checker_key) if checker_key else ()
            arguments = self._metadata.checker_args + own
            file = settings.file if own else "problem.yaml"
            case = replace(case, checker_args=arguments, comparison=self._rule(arguments, file))
        if key := _present(settings, "input_validator_args", "input_validator_flags"):
            case = replace(case, validator_args=self._validator_args(settings, key))
        return replace(
            case,
            args=settings.words("args") if "args" in settings else case.args,
            public=settings.flag("full_feedback", default=case.public),
            hint=settings.text("hint", case.hint).strip(),
        )

    def _rule(self, arguments: tuple[str, ...], file: str) -> Comparison:
        if self._checkers:
            return Comparison()
        try:
            return comparison_for(arguments, repeats_allowed=self._metadata.version == "legacy")
        except ValueError as error:
            raise self._package.error(file, str(error)) from None

    def _checker_args(self, settings: Settings, key: str) -> tuple[str, ...]:
        if settings.is_mapping(key):
            chosen = settings.section(key)
            name, arguments = chosen.text("name"), chosen.words("flags")
        else:
            name, arguments = "", settings.words(key)
            names = {program_name(checker) for checker in self._checkers}
            if key.endswith("flags") and len(arguments) == 1 and arguments[0] in names:
                name, arguments = arguments[0], ()
        if name and len(self._checkers) > 1:
            raise settings.error(key, "picks one of several validators, which is not supported")
        return arguments

    def _validator_args(self, settings: Settings, key: str) -> dict[str, tuple[str, ...]]:
        if not settings.is_mapping(key):
            return {"*": settings.words(key)}
        table = settings.section(key)
        if key.endswith("flags") and table.values.keys() <= {"name", "flags"}:
            by_name = {table.text("name"): table.words("flags")}
        else:
            by_name = {name: table.words(name) for name in table.values}
        chosen: dict[str, tuple[str, ...]] = {}
        for name, arguments in by_name.items():
            matches = [
                validator.source.name
                for validator in self._validators
                if name in (program_name(validator), validator.source.name.rpartition("/")[2])
            ]
            if not matches:
                self._package.remark(settings.file, f"{key} names {name}, which is not a validator")
            chosen |= dict.fromkeys(matches, arguments)
        return chosen


def _some(names: list[str]) -> str:
    return names[0] + (f" and {len(names) - 1} more" if len(names) > 1 else "")


def _present(settings: Settings, *keys: str) -> str | None:
    return next((key for key in keys if key in settings), None)


def _was_rewritten(item: Item) -> bool:
    head = FileBlob(item.target).read(1 << 16)
    return b"\r\n" in head or head.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))


def _with_outputs(root: Folder, package: IcpcFolder) -> Iterator[tuple[Case, Blob | None]]:
    for folder in root.folders():
        for member in folder.members:
            if isinstance(member, Case):
                item = folder.files.get(member.name.rpartition("/")[2] + ".out")
                yield member, FileBlob(package.inside(item).target) if item else None
