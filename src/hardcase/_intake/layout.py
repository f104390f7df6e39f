"""Telling whose each file and folder of a class is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import yaml

from hardcase._intake.contents import is_foreign_source, reason_to_skip, source_name
from hardcase._intake.course_systems import (
    GRADESCOPE_METADATA,
    ExportedName,
    gradescope_students,
    read_label,
)
from hardcase._intake.embedded_code import is_notebook
from hardcase._intake.hand_in import HandIn, Skipped, UnreadableError
from hardcase._intake.rules import IntakeRules
from hardcase._intake.student import StudentFiles, StudentWork
from hardcase._intake.tree import MAX_PATH_DEPTH, FileNode, without_archive_suffix

_LAYOUT_SAMPLE = 40
_RESULTS_FILES = ("results.", "index.html", "feedback", "students", "upload", ".")
_EXERCISE_NUMBER = re.compile(r"(?i)[ _-]+(?:q|question|p|problem|task|ex|exercise)[ _-]?\d+$")
_MAX_METADATA_BYTES = 256 << 20


def read_class(
    folder: FileNode, rules: IntakeRules, prefix: str = ""
) -> Iterator[HandIn | Skipped]:
    """Yield the hand-ins of a folder that has a file, folder or archive for each student."""
    nodes = []
    for node in folder.children():
        reason = "the results of this batch" if node.is_at(rules.out) else reason_to_skip(node)
        if reason := reason or _stray(node, rules):
            yield Skipped(node.path, reason)
        else:
            nodes.append(node)
    if len(nodes) == 1 and _is_wrapper(nodes[0], rules):
        yield from _read_inner_class(nodes[0], rules, prefix)
        return
    roster = _ClassFolder(nodes, rules, prefix)
    are_groups = rules.folders == "groups" and not prefix
    if rules.folders != "students" and not are_groups and _holds_groups(roster, rules):
        are_groups = True
        rules.taken_for_groups.add(folder.path)
    for files in roster:
        node = files.items[0][0]
        may_be_class = node.is_folder and not files.is_labelled
        if may_be_class and rules.auto and rules.problems.named_exactly(node.name):
            yield from _read_inner_class(node, rules, f"{files.id}/")
            continue
        work = StudentWork(files, rules)
        if may_be_class and are_groups and not work.is_one_students(node.path):
            yield from _read_inner_class(node, rules, f"{files.id}/")
        else:
            yield from work.hand_ins(split=are_groups)


def _read_inner_class(
    folder: FileNode, rules: IntakeRules, prefix: str
) -> Iterator[HandIn | Skipped]:
    name = prefix.rstrip("/") or folder.name
    if folder.path.count("/") >= MAX_PATH_DEPTH:
        yield HandIn(id=name, origin=folder.path, fault=f"{folder.path}: nested too deeply")
        return
    try:
        yield from read_class(folder, rules, prefix)
    except OSError as error:
        fault = f"{folder.path}: cannot be read: {error.strerror or error}"
        yield HandIn(id=name, origin=folder.path, fault=fault, fault_is_ours=True)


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
    if name.lower().endswith((".jsonl", ".ndjson")):
        return "JSON Lines: name the file itself as SUBMISSIONS"
    return "not a source file"


def _is_results(folder: FileNode) -> bool:
    """Whether the folder holds a batch's results and nothing else, so is no student's."""
    try:
        names = {child.name for child in folder.children()}
    except OSError:
        return False
    return "results.sqlite" in names and all(name.startswith(_RESULTS_FILES) for name in names)


def _is_wrapper(node: FileNode, rules: IntakeRules) -> bool:
    """Whether a lone folder holds the class, as when a folder is zipped, or one student's work."""
    if not node.is_folder or read_label(node.name):
        return False
    work = StudentWork(StudentFiles(id=node.name, student="", items=[(node, "")]), rules)
    return not work.is_one_students(node.path)


def _holds_groups(roster: _ClassFolder, rules: IntakeRules) -> bool:
    """Whether most folders hold several programs, and so are sections or models."""
    folders = (
        files
        for files in roster
        if files.is_labelled or files.items[0][0].is_folder or files.items[0][0].is_archive
    )
    ambiguous = [
        StudentWork(files, rules).looks_like_a_group for files in islice(folders, _LAYOUT_SAMPLE)
    ]
    students = min(len(roster), _LAYOUT_SAMPLE)
    return 2 * sum(ambiguous) > students


class _ClassFolder:
    """Each student's files in a class folder, listed lazily: there may be very many."""

    def __init__(self, nodes: list[FileNode], rules: IntakeRules, prefix: str) -> None:
        self._rules = rules
        self._prefix = prefix
        # A folder for each problem holds the same students; a folder for each section does not.
        folders = prefix.split("/")[:-1]
        self._group = "".join(f"{f}/" for f in folders if not rules.problems.named_exactly(f))
        self._students: dict[str, str] = {}
        self._labelled: dict[str, list[FileNode]] = {}
        self._plain: list[FileNode] = []
        for node in nodes:
            if node.name == GRADESCOPE_METADATA:
                self._students = _gradescope_students(node)
            elif label := read_label(node.name):
                self._labelled.setdefault(label.id, []).append(node)
            else:
                self._plain.append(node)
        stems = Counter(map(_stem, self._plain))
        self._shared_stems = {stem for stem, count in stems.items() if count > 1}

    def __len__(self) -> int:
        return len(self._labelled) + len(self._plain)

    def __iter__(self) -> Iterator[StudentFiles]:
        for nodes in self._labelled.values():
            yield self._labelled_files(nodes)
        for node in self._plain:
            stem = _stem(node)
            student = self._students.get(node.name) or stem
            shorter = self._rules.problems.without_problem(student)
            student = (
                student if shorter == student or self._is_named_after_a_person(node) else shorter
            )
            if self._rules.auto and not node.is_folder:
                student = _EXERCISE_NUMBER.sub("", student)
            yield StudentFiles(
                id=self._prefix + (node.name if stem in self._shared_stems else stem),
                student=student,
                submitter=self._group + (stem if node.name in self._students else student),
                items=[(node, "" if node.is_folder or node.is_archive else node.name)],
                is_labelled=node.name in self._students,
            )

    def _is_named_after_a_person(self, node: FileNode) -> bool:
        try:
            files = node.children() if node.is_folder and not node.refusal else []
        except UnreadableError:  # reading the student's files will say so
            return False
        return any(self._rules.problems.is_a_persons_folder(node.name, f.name) for f in files)

    def _labelled_files(self, nodes: list[FileNode]) -> StudentFiles:
        labels = {node: label for node in nodes if (label := read_label(node.name))}
        # Canvas marks a whole attempt as late, so a file without the mark is from an earlier one.
        late = any(label.late for label in labels.values())
        by_name: dict[str, list[FileNode]] = {}
        for node, label in labels.items():
            if label.late == late:
                by_name.setdefault(self._own_name(label), []).append(node)
        items = []
        for name, same in by_name.items():
            if len(same) == 1 or self._are_attempts(name, [labels[node] for node in same]):
                items.append((max(same, key=lambda node: labels[node].upload), name))
            else:
                items += [(node, labels[node].file) for node in same]
        first, used = labels[nodes[0]], {node for node, _ in items}
        return StudentFiles(
            id=self._prefix + first.id,
            student=first.student,
            items=items,
            earlier=[node for node in nodes if node not in used],
            late=late,
            submitter=self._group + first.submitter,
            submitter_number=first.number,
            handed_in_at=first.time,
            is_labelled=True,
        )

    def _own_name(self, label: ExportedName) -> str:
        """Undo Canvas's renaming, unless the number is part of a problem's id, as in sum-2.py."""
        name, problem_in = label.file_before_renaming or label.file, self._rules.problems.in_path
        return name if problem_in(name) == problem_in(label.file) else label.file

    def _are_attempts(self, name: str, labels: list[ExportedName]) -> bool:
        """Whether files such as sum.py and sum-1.py are one file that was handed in again.

        task-1.py and task-2.py could as well be the student's own names for two files.
        """
        if not labels[0].upload:
            return False
        stem = name.partition(".")[0]
        is_usual = stem.lower() in ("main", "solution") or bool(
            self._rules.problems.named_exactly(stem)
        )
        # No number at all, or a UUID, is nobody's own numbering.
        return is_usual or any(len(label.file) - len(name) not in (2, 3) for label in labels)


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
