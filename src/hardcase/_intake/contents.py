"""Opening all that one student handed in, and saying of each file what it is."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from hardcase._files.decoding import decode_text
from hardcase._intake.embedded_code import (
    MAX_DOCUMENT_BYTES,
    code_in_document,
    holds_embedded_code,
)
from hardcase._intake.hand_in import MAX_SOURCE_BYTES, UnreadableError
from hardcase._intake.listing import FileKind, ListedFile
from hardcase._intake.programs import SourceFile, is_header
from hardcase._intake.rules import IntakeRules
from hardcase._intake.tree import (
    MAX_INNER_ARCHIVE_BYTES,
    MAX_PATH_DEPTH,
    FileNode,
    is_archive_name,
    open_archive,
    without_archive_suffix,
)
from hardcase._programs.languages import language_for_file, other_language_for_file
from hardcase._programs.python_statements import exercises_in

MAX_SOURCE_FILES = 200
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVES = 50
MAX_FILES = 20_000
_MAX_UNNAMED_BYTES = 256 << 10  # a larger file with no extension is data or a compiled program
_MOST_EXERCISES = 12
_MAX_CUT_BYTES = 64 << 10  # a longer script is not a week of exercises
NOT_SOURCE = "not a source file"

_TOOL_FOLDER = re.compile(r"node_modules|site-packages|venv|CMakeFiles|cmake-build-.*|target|obj")
_TOOL_FILE = re.compile(r"(?i)thumbs\.db|desktop\.ini|.*\.(?:iml|sln|cbp|\w+proj(?:\.\w+)?)")
_BUILT_FILE = re.compile(r"(?i)([^$]*).*\.(?:class|o|obj|exe|pyc|out)")
_CODING = re.compile(r"#.*coding[:=].*")
_DATA_NAME = re.compile(
    r"(?i)(?:readme|licen[cs]e|notes?|makefile|cmakelists|requirements|in|out|input|output)[\W\d]*"
    r"(?:\.txt|\.md)?|.*\.(?:in|ans|csv|json|xml|toml|ya?ml)"
)


class Upload(Struct, frozen=True):
    """A file or folder at the top of a hand-in, with what the course system says of it."""

    node: FileNode
    path: str  # without the course system's label
    former_path: str = ""  # before Canvas added a number, if it may have
    number: int = 0
    late: bool = False
    is_receipt: bool = False  # the course system's own


def litter_reason(node: FileNode) -> str | None:
    """Return why a file or folder is nobody's work, if its name alone shows that."""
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
    if rules.language and "." not in bare and not _DATA_NAME.fullmatch(name):
        return bare + rules.language.extensions[0], rules.language.id
    return None


class Contents:
    """The files of one hand-in, gathered through its folders and archives."""

    def __init__(self, uploads: Sequence[Upload], rules: IntakeRules) -> None:
        self._rules = rules
        self._bytes = self._archives = 0
        self.files: dict[str, ListedFile] = {}  # by origin
        self.sources: list[SourceFile] = []
        self.notes: dict[SourceFile, str] = {}  # of code that was taken out of a larger file
        for upload in uploads:
            if upload.is_receipt:
                self._list(upload.node, upload.node.name, "litter", "the course system's receipt")
            else:
                self._add(upload.node, upload.path, upload, archives=0)
        stems = {PurePosixPath(file.path).stem for file in self.sources}
        for file in self.files.values():
            built = file.kind == "document" and _BUILT_FILE.fullmatch(PurePosixPath(file.path).name)
            if built and stems and built[1] in (*stems, "a"):
                self.files[file.origin] = replace(file, kind="litter", reason="made by a tool")

    def _add(self, node: FileNode, path: str, upload: Upload, archives: int) -> None:
        former = upload.former_path if node is upload.node else ""
        try:
            if node.is_folder:
                self._add_folder(node, path, upload, archives)
            elif node.is_archive or is_archive_name(former):
                self._add_archive(node, path, upload, archives)
            else:
                self._add_file(node, path or node.name, former, upload)
        except UnreadableError as error:
            reason = str(error).removeprefix(f"{node.path}: ")
            self._list(node, path or node.name, "unusable", reason)
        except OSError as error:
            reason = f"cannot be read: {error.strerror or error}"
            self._list(node, path or node.name, "unusable", reason, is_our_fault=True)

    def _add_folder(self, folder: FileNode, path: str, upload: Upload, archives: int) -> None:
        if path.count("/") >= MAX_PATH_DEPTH:
            raise UnreadableError("nested too deeply")
        nodes = folder.children()
        if len(self.files) + len(nodes) > MAX_FILES:
            raise UnreadableError(f"the hand-in holds more than {MAX_FILES:,} files")
        for node in nodes:
            below = f"{path}/{node.name}" if path else node.name
            by_a_tool = (_TOOL_FOLDER if node.is_folder else _TOOL_FILE).fullmatch(node.name)
            if node.is_at(self._rules.out):
                self._list(node, below, "litter", "the results of this batch")
            elif (
                not node.is_folder
                and re.match(r"\.[^\W_]", node.name)
                and language_for_file(node.name)
            ):
                self._add(node, below, upload, archives)  # a slip can hide an answer
            elif reason := litter_reason(node) or (by_a_tool and "made by a tool"):
                self._list(node, below, "litter", reason)
            else:
                self._add(node, below, upload, archives)

    def _add_archive(self, node: FileNode, path: str, upload: Upload, archives: int) -> None:
        self._archives += 1
        if archives >= MAX_ARCHIVE_DEPTH or self._archives > MAX_ARCHIVES:
            raise UnreadableError("too many archives inside one another")
        content = io.BytesIO(node.read(MAX_INNER_ARCHIVE_BYTES))
        folder = open_archive(content, node.name, node.path, self._rules.decoder, inner=True)
        self._add_folder(folder, without_archive_suffix(path), upload, archives + 1)

    def _add_file(self, node: FileNode, path: str, former: str, upload: Upload) -> None:
        name = PurePosixPath(path).name
        if former and not source_name(name, self._rules) and source_name(former, self._rules):
            name = former  # Canvas makes a.py-1.txt of a.py.txt
        built_as, language = source_name(name, self._rules) or (name, None)
        has_ending = "." in re.sub(r"(?i)\.txt$", "", name)
        blank = SourceFile("", "", b"", language, upload=upload.number, late=upload.late)
        if node.refusal:
            raise UnreadableError(node.refusal)
        if has_ending and (language or is_header(name)):
            former = (source_name(former, self._rules) or [former])[0] if former else ""
            self._add_source(node, path, replace(blank, path=built_as, former_path=former))
        elif _DATA_NAME.fullmatch(name):
            self._list(node, path, "data", NOT_SOURCE)
        elif holds_embedded_code(node.path, name) or not has_ending:
            self._add_document(node, path, blank)
        elif is_foreign_source(name):
            raise UnreadableError("not in a language that this judge knows")
        else:
            self._list(node, path, "document", NOT_SOURCE)

    def _add_source(self, node: FileNode, path: str, file: SourceFile) -> None:
        owner = language_for_file(file.path)
        if owner and owner.secondary:  # its ending means other things too, such as a video
            content = node.head(_MAX_UNNAMED_BYTES)
            if _is_binary(content) or not owner.owns(file.path, content):
                if not _is_binary(content) and is_foreign_source(file.path):
                    raise UnreadableError("not in a language that this judge knows")
                self._list(node, path, "document", NOT_SOURCE)
                return
        content = node.read(MAX_SOURCE_BYTES)
        if _is_binary(content):
            raise UnreadableError("it is a binary file, not source code")
        self._keep(node, path, [(replace(file, content=content), "")])

    def _add_document(self, node: FileNode, path: str, blank: SourceFile) -> None:
        name = PurePosixPath(path).name
        is_plain = not holds_embedded_code(node.path, name)
        content = node.head(_MAX_UNNAMED_BYTES + 1) if is_plain else node.read(MAX_DOCUMENT_BYTES)
        found = None
        if not is_plain or not (len(content) > _MAX_UNNAMED_BYTES or _is_binary(content)):
            found = code_in_document(content, name, self._rules.language)
        if found is None:
            self._list(node, path, "document", NOT_SOURCE if is_plain else "it holds no code")
            return
        file = replace(
            blank, path=found.file_name, language=self._rules.language_for(found.language)
        )
        readings = [(code.encode(errors="replace"), note) for code, note in found.readings]
        self._keep(node, path, [(replace(file, content=code), note) for code, note in readings])

    def _keep(self, node: FileNode, path: str, readings: Sequence[tuple[SourceFile, str]]) -> None:
        content = readings[0][0].content
        if len(self.sources) >= MAX_SOURCE_FILES:
            raise UnreadableError(f"the hand-in holds more than {MAX_SOURCE_FILES} source files")
        if self._bytes + len(content) > MAX_SOURCE_BYTES:
            raise UnreadableError(f"the source files exceed {MAX_SOURCE_BYTES >> 20} MiB in all")
        self._bytes += len(content)
        is_empty = not content.strip()
        origin = self._list(node, path, "empty" if is_empty else "source", "it is empty" * is_empty)
        for reading, note in [*readings, *self._exercises(readings, PurePosixPath(path).name)]:
            built_as = str(PurePosixPath(path).with_name(reading.path))
            self.sources.append(replace(reading, path=built_as, origin=origin))
            if note:
                self.notes[self.sources[-1]] = note

    def _exercises(
        self, readings: Sequence[tuple[SourceFile, str]], name: str
    ) -> Iterator[tuple[SourceFile, str]]:
        """One script may answer several problems in a row, and cannot be run whole on any."""
        whole, known = readings[0][0], {file.content.strip() for file, _ in readings}
        has_several = self._rules.auto and self._rules.problems.count > 1
        if (
            has_several
            and whole.path.lower().endswith(".py")
            and len(whole.content) < _MAX_CUT_BYTES
        ):
            text = re.sub(r"\r\n?", "\n", decode_text(whole.content).text)
            for code, lines in islice(exercises_in(text), _MOST_EXERCISES):
                # A declared encoding is no longer the text's.
                content = _CODING.sub("#", code, count=1).encode(errors="replace")
                if content.strip() not in known:
                    yield replace(whole, content=content), f"{lines} of {name}"

    def _list(
        self, node: FileNode, path: str, kind: FileKind, reason: str, *, is_our_fault: bool = False
    ) -> str:
        origin = node.path
        if origin in self.files:  # an archive can hold one name twice
            origin = f"{origin} ({len(self.files)})"
        self.files[origin] = ListedFile(
            origin=origin, path=path, kind=kind, reason=reason, is_our_fault=is_our_fault
        )
        return origin


def _is_binary(content: bytes) -> bool:
    """UTF-16 has zero bytes too, but no two together between ordinary characters."""
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff")) or (
        b"\0\0" not in content and content.count(0) > len(content) // 3 > 1
    )
    return b"\0" in content and not is_wide
