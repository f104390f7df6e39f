"""Telling whose each file and folder of a class is."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath

import yaml
from msgspec import Struct

from hardcase._intake.contents import (
    NOT_SOURCE,
    Upload,
    is_foreign_source,
    litter_reason,
    source_name,
)
from hardcase._intake.course_systems import (
    GRADESCOPE_METADATA,
    ExportedName,
    gradescope_students,
    read_label,
    read_labels,
)
from hardcase._intake.embedded_code import is_notebook
from hardcase._intake.hand_in import HandIn, Skipped, UnreadableError
from hardcase._intake.listing import ListedFile, ListedProgram, StudentListing
from hardcase._intake.rules import IntakeRules
from hardcase._intake.student import MAX_PROGRAMS, list_files
from hardcase._intake.tree import (
    MAX_INNER_ARCHIVE_BYTES,
    MAX_PATH_DEPTH,
    FileNode,
    open_archive,
    without_archive_suffix,
)

_LAYOUT_SAMPLE = 40
_MOST_PROBLEMS_A_WEEK = 12
_RESULTS_FILES = ("results.", "index.html", "feedback", "files.csv", "students", "upload", ".")
_EXERCISE_NUMBER = re.compile(r"(?i)[ _-]+(?:q|question|p|problem|task|ex|exercise)[ _-]?\d+$")
_VERSION = re.compile(r"(?i)(?:[ _-]*\(\d+\)|[ _-]+(?:v\d+|final|new|old|draft|fixed|copy))+$")
_USUAL_ENTRY_STEMS = ("main", "__main__", "solution", "sol", "index")
_MAX_METADATA_BYTES = 256 << 20


class _StudentFiles(Struct, frozen=True):
    """The files and folders that seem to be one student's."""

    hand_in: HandIn
    uploads: list[Upload]
    is_labelled: bool = False  # by a course system or the roster, so certainly one student's

    def listed(self, rules: IntakeRules) -> StudentListing:
        return list_files(self.hand_in, self.uploads, rules, is_labelled=self.is_labelled)


def read_class(
    folder: FileNode, rules: IntakeRules, prefix: str = ""
) -> Iterator[StudentListing | Skipped]:
    """List each student of a folder that has a file, folder or archive for each."""
    nodes = []
    for node in folder.children():
        reason = "the results of this batch" if node.is_at(rules.out) else litter_reason(node)
        if reason := reason or _stray(node, rules):
            yield Skipped(node.path, reason)
        else:
            nodes.append(node)
    students = _ClassFolder(nodes, rules, prefix)
    if (
        len(nodes) == 1
        and nodes[0].is_folder
        and not any(_is_one_students(s, rules) for s in students)
    ):
        yield from _read_inner_class(nodes[0], rules, prefix)
        return
    are_groups = rules.folders == "groups" and not prefix
    if rules.folders != "students" and not are_groups and _holds_groups(students, rules):
        are_groups = True
        rules.taken_for_groups.add(folder.path)
    for files in students:
        node = files.uploads[0].node
        is_a_problems = rules.auto and node.is_folder and rules.problems.named_exactly(node.name)
        is_group = are_groups and not _is_one_students(files, rules)
        if (
            not files.is_labelled
            and (is_a_problems or is_group)
            and (inner := _opened(node, rules))
        ):
            yield from _read_inner_class(inner, rules, f"{files.hand_in.id}/")
        else:
            yield files.listed(rules)


def _opened(node: FileNode, rules: IntakeRules) -> FileNode | None:
    with suppress(UnreadableError, OSError):  # listing it will say so
        if node.is_archive and node.path.count("/") < MAX_PATH_DEPTH // 4:
            content = io.BytesIO(node.read(MAX_INNER_ARCHIVE_BYTES))
            return open_archive(content, node.name, node.path, rules.decoder, inner=True)
    return node if node.is_folder else None


def _read_inner_class(
    folder: FileNode, rules: IntakeRules, prefix: str
) -> Iterator[StudentListing | Skipped]:
    name, reason, is_ours = prefix.rstrip("/") or folder.name, "nested too deeply", False
    try:
        if folder.path.count("/") < MAX_PATH_DEPTH:
            yield from read_class(folder, rules, prefix)
            return
    except OSError as error:
        reason, is_ours = f"cannot be read: {error.strerror or error}", True
    file = ListedFile(
        origin=folder.path, path=folder.name, kind="unusable", reason=reason, is_our_fault=is_ours
    )
    yield StudentListing(hand_in=HandIn(id=name, origin=folder.path), files=[file], programs=[])


def _stray(node: FileNode, rules: IntakeRules) -> str | None:
    name = node.name
    if node.is_folder and _is_results(node):
        return "the results of another batch"
    if node.is_folder or node.is_archive or name == GRADESCOPE_METADATA:
        return None
    if source_name(name, rules) or is_foreign_source(name) or is_notebook(name) or read_label(name):
        return None
    if node.refusal and "." not in name:  # a link where a student's folder should be
        return None
    if rules.is_on_roster(_student_of(node, rules)):  # ada.pdf is all that Ada handed in
        return None
    if name.lower().endswith((".jsonl", ".ndjson")):
        return "JSON Lines: name the file itself as SUBMISSIONS"
    return NOT_SOURCE


def _is_results(folder: FileNode) -> bool:
    """Whether the folder holds a batch's results and nothing else, so is no student's."""
    try:
        names = {child.name for child in folder.children()}
    except OSError:
        return False
    return "results.sqlite" in names and all(name.startswith(_RESULTS_FILES) for name in names)


def _main_programs(listing: StudentListing) -> list[ListedProgram]:
    """One for each file that does something by itself. Copies count once."""
    by_file = {p.origin: p for p in listing.programs if not p.is_auxiliary}
    return list({p.files[p.entry]: p for p in by_file.values()}.values())


def _is_impersonal(program: ListedProgram, rules: IntakeRules) -> bool:
    """Whether its name is plainly not a student's."""
    stem = PurePosixPath(program.entry).stem
    return stem.lower() in _USUAL_ENTRY_STEMS or bool(rules.problems.named_exactly(stem))


def _without_version(program: ListedProgram) -> str:
    """The same for draft.py and final.py, or a_v1.py and a_v2.py: those are not two people's."""
    return _VERSION.sub("", " " + program.path.rsplit(".", 1)[0])


def _is_one_students(files: _StudentFiles, rules: IntakeRules) -> bool:
    """Whether a folder is clearly one student's work, and not a whole class's."""
    if files.is_labelled:
        return True
    listing = files.listed(rules)
    used = {origin for program in listing.programs for origin in program.parts}
    programs = _main_programs(listing) or [p for p in listing.programs if p.origin not in used]
    if not programs or any(file.kind == "unusable" for file in listing.files):
        return False
    for program in programs:
        top, *below = program.origin.removeprefix(f"{listing.hand_in.origin}/").split("/")
        if top != "src" and (below or not (program.parts or _is_impersonal(program, rules))):
            return False
    return True


def _holds_groups(students: _ClassFolder, rules: IntakeRules) -> bool:
    """Whether most folders hold many programs for one problem, and so are sections or models."""
    names: list[str] = []

    def looks_like_a_group(files: _StudentFiles) -> bool:
        listing, by_problem = files.listed(rules), dict[str | None, list[ListedProgram]]()
        for program in _main_programs(listing):
            names.append(program.path.casefold())
            by_problem.setdefault(program.named if rules.auto else None, []).append(program)
        # q1.py, q2.py and q3.py may answer three problems.
        room = min(rules.problems.count, _MOST_PROBLEMS_A_WEEK) + 1 if rules.auto else 1
        return len(listing.programs) >= MAX_PROGRAMS or any(
            len({*map(_without_version, programs)}) > (1 if problem else room)
            and sum(_is_impersonal(each, rules) for each in programs) != 1
            for problem, programs in by_problem.items()
        )

    folders = (
        files
        for files in students
        if files.is_labelled or (node := files.uploads[0].node).is_folder or node.is_archive
    )
    groups = [not f.is_labelled and looks_like_a_group(f) for f in islice(folders, _LAYOUT_SAMPLE)]
    if rules.is_course and 2 * sum(n for n in Counter(names).values() if n > 1) > len(names):
        return False  # sections do not have the same people, but students have the same files
    return 2 * sum(groups) > min(len(students), _LAYOUT_SAMPLE)


class _ClassFolder:
    """Each student's files in a class folder, gathered lazily: there may be very many."""

    def __init__(self, nodes: list[FileNode], rules: IntakeRules, prefix: str) -> None:
        self._rules = rules
        self._prefix = prefix
        # A folder for each problem holds the same students; a folder for each section does not.
        folders = prefix.split("/")[:-1]
        self._group = "".join(f"{f}/" for f in folders if not rules.problems.named_exactly(f))
        self._students: dict[str, str] = {}
        self._labelled: dict[str, list[tuple[FileNode, ExportedName]]] = {}
        self._plain: list[FileNode] = []
        labels = read_labels([node.name for node in nodes], rules.is_on_roster)
        for node, label in zip(nodes, labels, strict=True):
            if node.name == GRADESCOPE_METADATA:
                self._students = _gradescope_students(node)
            elif label:
                self._labelled.setdefault(label.id, []).append((node, label))
            else:
                self._plain.append(node)
        stems = Counter(map(_stem, self._plain))
        self._shared_stems = {stem for stem, count in stems.items() if count > 1}

    def __len__(self) -> int:
        return len(self._labelled) + len(self._plain)

    def __iter__(self) -> Iterator[_StudentFiles]:
        yield from map(self._labelled_files, self._labelled.values())
        for node in self._plain:
            stem, stated = _stem(node), self._students.get(node.name)
            student = stated or _student_of(node, self._rules)
            hand_in = HandIn(
                id=self._prefix + (node.name if stem in self._shared_stems else stem),
                origin=node.path,
                student=student,
                submitter=self._group + (stem if stated else student),
            )
            upload = Upload(node, "" if node.is_folder or node.is_archive else node.name)
            yield _StudentFiles(hand_in, [upload], bool(stated) or self._rules.is_on_roster(stem))

    def _labelled_files(self, labelled: list[tuple[FileNode, ExportedName]]) -> _StudentFiles:
        node, first = labelled[0]
        hand_in = HandIn(
            id=self._prefix + first.id,
            origin=node.path,
            student=first.student,
            submitter=self._group + first.submitter,
            submitter_number=first.number,
            handed_in_at=first.time,
            late=any(label.late for _, label in labelled),
        )
        uploads = [
            Upload(node, label.file, label.former_file, label.upload, label.late, label.is_receipt)
            for node, label in labelled
        ]
        return _StudentFiles(hand_in, uploads, is_labelled=True)


def _student_of(node: FileNode, rules: IntakeRules) -> str:
    """The name of a plain file or folder, less the problem's."""
    stem = _stem(node)
    if rules.is_on_roster(stem):
        return stem
    shorter = rules.problems.without_problem(stem)
    if node.is_folder:
        with suppress(UnreadableError, OSError):  # listing it will say so
            files = node.children() if shorter != stem else ()
            if any(rules.problems.is_a_persons_folder(stem, file.name) for file in files):
                return stem
        return shorter
    student = _EXERCISE_NUMBER.sub("", shorter) if rules.auto else shorter
    without_version = _VERSION.sub("", student)
    return without_version if rules.is_on_roster(without_version) else student


def _stem(node: FileNode) -> str:
    if node.is_folder:
        return node.name
    if node.is_archive:
        return without_archive_suffix(node.name)
    name = node.name[:-4] if node.name.lower().endswith(".txt") else node.name
    return name.rsplit(".", 1)[0]


def _gradescope_students(metadata: FileNode) -> dict[str, str]:
    try:
        return gradescope_students(metadata.read(_MAX_METADATA_BYTES))
    except (UnreadableError, OSError, yaml.YAMLError):
        return {}  # the folders' own names still tell the submissions apart
