"""Sorting what one student handed in into source files and the rest."""

from __future__ import annotations

import io
import re
from pathlib import PurePosixPath

from hardcase._intake.embedded_code import (
    MAX_DOCUMENT_BYTES,
    code_in_notebook,
    code_in_online_text,
    is_notebook,
    is_online_text,
)
from hardcase._intake.hand_in import MAX_SOURCE_BYTES, Skipped, UnreadableError
from hardcase._intake.programs import SourceFile, is_header
from hardcase._intake.rules import IntakeRules
from hardcase._intake.tree import (
    MAX_INNER_ARCHIVE_BYTES,
    MAX_PATH_DEPTH,
    FileNode,
    open_archive,
    without_archive_suffix,
)
from hardcase._programs.languages import language_for_file, other_language_for_file

MAX_SOURCE_FILES = 200
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVES = 50
MAX_FILES = 20_000
_MAX_UNNAMED_BYTES = 256 << 10  # a larger file with no extension is data or a compiled program

_TOOL_FOLDER = re.compile(r"node_modules|site-packages|venv|CMakeFiles|cmake-build-.*|target|obj")
_DOCUMENT_NAME = re.compile(
    r"(?:readme|licen[cs]e|notes?|makefile|cmakelists|requirements|in|out|input|output)[\W\d]*"
    r"(?:\.txt)?",
    re.IGNORECASE,
)


def reason_to_skip(node: FileNode) -> str | None:
    """Return why a file or folder is no student's work, if its name alone shows that."""
    if node.name == "__MACOSX":
        return "macOS metadata"
    if node.name.startswith(".") and not node.name.startswith(("../", "..\\", "./")):
        return "hidden"
    return "made by a tool" if node.name == "__pycache__" else None


def is_foreign_source(name: str) -> bool:
    return other_language_for_file(name) is not None


def source_name(name: str, rules: IntakeRules) -> tuple[str, str] | None:
    """Return the name to build a file under and its language, or None if it is not source."""
    # Notepad adds .txt to the name, and so do students where a site refuses code.
    bare = re.sub(r"(?i)\.txt$", "", name)
    for spelling in (name, bare):
        if language := language_for_file(spelling):
            return spelling, rules.language_for(language) or language.id
    if rules.language and "." not in bare and not _DOCUMENT_NAME.fullmatch(name):
        return bare + rules.language.extensions[0], rules.language.id
    return None


class Contents:
    """The source files of one hand-in, gathered through its folders and archives."""

    def __init__(self, rules: IntakeRules) -> None:
        self._rules = rules
        self._bytes = 0
        self._archives = 0
        self._files = 0
        self._unnamed: list[SourceFile] = []  # no extension; source only if --language is given
        self._named: list[SourceFile] = []
        self._secondary: list[SourceFile] = []  # in a language that is marked as secondary
        self._documents: list[tuple[FileNode, PurePosixPath]] = []  # notebooks and online text
        self.embedded: dict[SourceFile, str] = {}  # code from those, with a note that says so
        self.skipped: list[Skipped] = []
        self.other_files: list[str] = []  # by their paths within the hand-in
        self.unopened: list[str] = []  # archives and links, each with the reason
        self.fault = ""  # why not all files could be read
        self.fault_is_ours = False
        self.overflows = False

    @property
    def sources(self) -> list[SourceFile]:
        if any(file.language for file in self._named):
            return self._named + self._secondary
        return self._named + self._unnamed + self._secondary

    def add(self, node: FileNode, path: str) -> None:
        """Add a file, folder or archive, which the student knows as `path`."""
        try:
            self._add(node, path, archives=0)
        except UnreadableError as error:
            self.fault = self.fault or str(error)
        except OSError as error:
            self.fault = f"{node.path}: cannot be read: {error.strerror or error}"
            self.fault_is_ours = True

    def choose_embedded(self) -> None:
        """Once all is added, take the code out of the documents that no source file replaces."""
        own = [file for file in self._named if file.language and file.content.strip()]
        stems = {PurePosixPath(file.path).stem for file in own}
        problem_in = self._rules.problems.in_path
        problems = {problem_in(file.path) for file in own} - {None}
        has_notebook = any(is_notebook(path.name) for _, path in self._documents)
        for number, (node, path) in enumerate(self._documents):
            if not is_notebook(path.name):  # beside a file, online text is a message
                is_wanted = not own and not has_notebook
            elif self._rules.auto:
                is_wanted = path.stem not in stems and problem_in(str(path)) not in problems
            else:
                is_wanted = not own
            if not is_wanted:
                self._skip(node, str(path), "not graded, as a file with code came with it")
            elif not (number < MAX_SOURCE_FILES and self._add_embedded(node, path)):
                self._skip(node, str(path))

    def _add_embedded(self, node: FileNode, path: PurePosixPath) -> bool:
        try:
            content = node.read(MAX_DOCUMENT_BYTES)
            if is_notebook(path.name):
                code, language = code_in_notebook(content, node.path)
                note = f"the code cells of {path.name}, from top to bottom"
            elif found := code_in_online_text(content, self._rules.language):
                (code, language), path = found, PurePosixPath("Main")
                note = f"Moodle's online text, read as {language.id}"
            else:
                raise UnreadableError(f"{node.path}: no code in a language that can be told")
        except UnreadableError as error:
            self.unopened.append(str(error))
            return False
        except OSError as error:
            self.fault = f"{node.path}: cannot be read: {error.strerror or error}"
            self.fault_is_ours = True
            return False
        name = str(path.with_suffix(language.extensions[0]))
        source = code.encode(errors="replace")[: MAX_SOURCE_BYTES + 1]
        file = SourceFile(name, node.path, source, self._rules.language_for(language))
        self._named.append(file)
        self.embedded[file] = note
        return True

    def _add(self, node: FileNode, path: str, archives: int) -> None:
        if node.is_folder:
            self._add_folder(node, path, archives)
        elif node.is_archive:
            self._add_archive(node, path, archives)
        else:
            self._add_file(node, PurePosixPath(path or node.name))

    def _add_folder(self, folder: FileNode, path: str, archives: int) -> None:
        if path.count("/") >= MAX_PATH_DEPTH:
            raise UnreadableError(f"{folder.path}: nested too deeply")
        for node in folder.children():
            self._files += 1
            if self._files > MAX_FILES:
                raise UnreadableError(f"it holds more than {MAX_FILES:,} files")
            if reason := reason_to_skip(node) or self._not_handed_in(node):
                self.skipped.append(Skipped(node.path, reason))
            else:
                self._add(node, f"{path}/{node.name}" if path else node.name, archives)

    def _not_handed_in(self, node: FileNode) -> str | None:
        if node.is_at(self._rules.out):
            return "the results of this batch"
        return "made by a tool" if node.is_folder and _TOOL_FOLDER.fullmatch(node.name) else None

    def _add_archive(self, node: FileNode, path: str, archives: int) -> None:
        self._archives += 1
        if archives >= MAX_ARCHIVE_DEPTH or self._archives > MAX_ARCHIVES:
            raise UnreadableError(f"{node.path}: too many archives inside one another")
        try:
            content = node.read(MAX_INNER_ARCHIVE_BYTES)
            folder = open_archive(
                io.BytesIO(content), node.name, node.path, self._rules.decoder, inner=True
            )
        except UnreadableError as error:
            self.unopened.append(str(error))
        else:
            self._add_folder(folder, without_archive_suffix(path), archives + 1)

    def _add_file(self, node: FileNode, path: PurePosixPath) -> None:
        if is_notebook(path.name) or is_online_text(node.path):
            self._documents.append((node, path))
            return
        name, language = source_name(path.name, self._rules) or (path.name, None)
        if language is None and not is_header(path.name):
            self._skip(node, str(path))
            return
        is_named = language is None or "." in re.sub(r"(?i)\.txt$", "", path.name)
        try:
            content, fault = node.read(MAX_SOURCE_BYTES if is_named else _MAX_UNNAMED_BYTES), ""
        except UnreadableError as error:
            content, fault = b"", str(error)
        if not is_named and (not content or _is_binary(content)):
            self._skip(node, str(path))
            return
        file = SourceFile(str(path.with_name(name)), node.path, content, language, fault)
        if (owner := language_for_file(name)) and owner.secondary and is_named:
            # Their extensions mean other things too, so such a file never spoils a hand-in.
            size = len(content) + sum(len(each.content) for each in self._secondary)
            fits = len(self._secondary) < MAX_SOURCE_FILES and size <= MAX_SOURCE_BYTES
            if fits and content.strip() and not _is_binary(content) and owner.owns(name, content):
                self._secondary.append(file)
            else:
                self._skip(node, str(path))
            return
        self._bytes += len(content)
        if len(self._named) + len(self._unnamed) >= MAX_SOURCE_FILES:
            self.overflows = True
            raise UnreadableError(f"it holds more than {MAX_SOURCE_FILES} source files")
        if self._bytes > MAX_SOURCE_BYTES:
            raise UnreadableError(f"its source files exceed {MAX_SOURCE_BYTES >> 20} MiB in all")
        (self._named if is_named else self._unnamed).append(file)

    def _skip(self, node: FileNode, name: str, reason: str = "not a source file") -> None:
        self.other_files.append(name)
        self.skipped.append(Skipped(node.path, node.refusal or reason))
        if node.refusal:
            self.unopened.append(f"{node.path}: {node.refusal}")


def _is_binary(content: bytes) -> bool:
    return b"\0" in content and not content.startswith((b"\xff\xfe", b"\xfe\xff"))
