"""Reading a program from disk, together with the headers and modules that it uses from nearby."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct, structs

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError, UsageError
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._problem.rules import lacks_testlib
from hardcase._problem.source import MAX_FILES, read_source
from hardcase._programs.import_rules import imported_paths
from hardcase._programs.language import Language
from hardcase._programs.languages import language_for_file, language_named, language_of
from hardcase._programs.outputs import OUTPUTS, read_outputs
from hardcase._text import shown_path

_LIMIT_KIB = 8192


class SourceOptions(Struct, frozen=True, kw_only=True):
    """How the user builds and runs their own programs."""

    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE
    include_folders: tuple[Path, ...] = ()
    environment: Path | None = None  # a Python environment, or its interpreter
    encoding: str | None = None


NO_OPTIONS = SourceOptions()


def read_submission(
    path: str | os.PathLike[str],
    problem: Problem | None = None,
    *,
    language: str | None = None,
    options: SourceOptions = NO_OPTIONS,
) -> Source:
    """Read the user's own file or folder, and the code that it imports.

    That code must lie in the file's folder or an include folder, and be none of the problem's.
    """
    if problem and language in (None, OUTPUTS) and (outputs := read_outputs(path, problem)):
        return outputs
    limit_kib = problem.judging.limits.source_kib if problem else _LIMIT_KIB
    source = structs.replace(
        read_source(path, language=language, limit_kib=limit_kib),
        defines=options.defines,
        environment=options.environment and os.path.abspath(options.environment),
        encoding=options.encoding,
    )
    for define in options.defines:
        if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?", define):
            raise UsageError(f"-D takes NAME or NAME=VALUE, not {define!r}")
    for folder in options.include_folders:
        if not folder.is_dir():
            raise UsageError(f"-I {folder}: no such folder")
    given = Path(os.path.abspath(path))
    home = given if given.is_dir() else given.parent
    libraries = [Path(os.path.abspath(folder)) for folder in options.include_folders]
    own = language_of(source)

    def admits(file: Path) -> bool:
        real = file.resolve()
        in_library = any(real.is_relative_to(folder.resolve()) for folder in libraries)
        is_code = own.owns(real.name) or own.is_header(real.name) or _also_built(own, real.name)
        return (
            (in_library or real.is_relative_to(home.resolve()))
            and (is_code or (in_library and not real.suffix))  # as <atcoder/all> has none
            and not (problem and _belongs_to(problem, real, home.resolve()))
        )

    # A pipe has no neighbours, and its folder is /dev.
    if not given.is_file() and not given.is_dir():
        home = Path(os.devnull)
    rules = tuple(rule for rule in own.imports if not rule.jury_only)
    return _with_imports(source, structs.replace(own, imports=rules), home, libraries, admits)


def read_program(
    path: Path, *, language: str | None = None, within: Path | None = None, code_links: bool = False
) -> Source:
    """Read one of a problem's programs, and whatever it imports from inside the folder `within`.

    With `code_links`, a link in that folder may lead to a source file of its own name elsewhere.
    """
    inside = (within or path.parent).resolve()

    def admits(file: Path) -> bool:
        is_linked = code_links and file.suffix != "" and file.resolve().name == file.name
        return (file.parent.resolve() if is_linked else file.resolve()).is_relative_to(inside)

    try:
        source = read_source(shown_path(path), language=language, limit_kib=_LIMIT_KIB)
        own = language_for_file(path.name) or language_named(language or "")
        if own and not path.is_dir():
            home = Path(os.path.abspath(path)).parent
            source = _with_imports(source, own, home, (), admits)
        return _with_shared_testlib(source, inside, None if path.is_dir() else path.name)
    except UsageError as cause:
        raise ProblemError(str(cause)) from cause


def _with_shared_testlib(source: Source, root: Path, name: str | None) -> Source:
    """One testlib.h at the top of a problem set serves every program that has none of its own."""
    if not (lacks_testlib(source) and (root / "testlib.h").is_file()):
        return source
    entry = source.entry or name
    place = os.path.join(os.path.dirname(entry or ""), "testlib.h")
    files = {**source.files, place: _read(root / "testlib.h", source.name, len(source.files))}
    return structs.replace(source, files=files, entry=entry)


def _also_built(language: Language, name: str) -> bool:
    other = language_for_file(name)
    return other is not None and other.id in language.also_builds


def _belongs_to(problem: Problem, file: Path, home: Path) -> bool:
    """A folder of tests may hold the user's own code too, and then only the tests are secret."""
    secrets = [path.resolve() for path in problem.storage.secret_paths]
    blobs = (
        b for case in problem.judging.cases for b in (case.input, case.answer, *case.files.values())
    )
    return any(file.is_relative_to(each) and not home.is_relative_to(each) for each in secrets) or (
        any(file.is_relative_to(each) for each in secrets)
        and any(isinstance(blob, FileBlob) and Path(blob.path).resolve() == file for blob in blobs)
    )


def _with_imports(
    source: Source,
    language: Language,
    home: Path,
    libraries: Sequence[Path],
    admits: Callable[[Path], bool],
) -> Source:
    """A library's files are placed as if they lay in `home`, where the build will find them."""
    files = {home / name: content for name, content in source.files.items()}
    waiting = [(place, place) for place in files]  # where each lies, and where it is placed
    while waiting:
        user, user_place = waiting.pop()
        bases = {
            "{folder}": [(user.parent, user_place.parent)],
            "{root}": [(folder, home) for folder in (home, *libraries)],
            "{library}": [(folder, home) for folder in libraries],
        }
        for rule, paths in imported_paths(language, user.name, files[user_place]):
            found = [
                (Path(os.path.normpath(folder / path)), Path(os.path.normpath(placed / path)))
                for base, path in paths
                for folder, placed in bases.get(base, ())
                if os.path.isfile(os.path.normpath(f"{folder}/{path}"))
            ]
            # The first file for a place hides those of later libraries, as for a compiler.
            for place, file in {p: f for f, p in reversed(found) if admits(f)}.items():
                if place in files and file == place:
                    continue
                content = _read(file, source.name, len(files))
                if place not in files and not (
                    rule.unless and re.search(rule.unless.encode(), content)
                ):
                    files[place] = content
                    waiting.append((file, place))
                elif files.get(place, content) != content:
                    name = os.path.relpath(place, home)
                    raise UsageError(f"{source.name} uses two files called {name}; rename one")
    if len(files) == len(source.files):
        return source
    top = os.path.commonpath([home, *files])
    names = {place: place.relative_to(top).as_posix() for place in files}
    entry = names[next(iter(files))] if len(source.files) == 1 else source.entry
    return structs.replace(source, files={names[p]: files[p] for p in files}, entry=entry)


def _read(file: Path, program: str, count: int) -> bytes:
    try:
        if count >= MAX_FILES or file.stat().st_size > _LIMIT_KIB << 10:
            raise UsageError(f"{program} brings in too much with {shown_path(file)}")
        return file.read_bytes()
    except OSError as cause:
        raise UsageError(f"cannot read {file}: {cause.strerror}") from cause
