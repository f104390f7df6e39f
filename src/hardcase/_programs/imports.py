"""A problem's own program, together with the headers and modules that it uses from nearby."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from hardcase._errors import ProblemError, UsageError
from hardcase._problem.encoding import decode_text
from hardcase._problem.model import Source
from hardcase._problem.source import MAX_FILES, read_source
from hardcase._text import shown_path

_LIMIT_KIB = 8192
_C_LIKE = (".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inc")


def read_program(path: Path, *, language: str | None = None, within: Path | None = None) -> Source:
    """Read a program and whatever it includes or imports from inside the folder `within`."""
    name = shown_path(path)
    try:
        source = read_source(name, language=language, limit_kib=_LIMIT_KIB)
        if path.is_dir():
            return source
        main = Path(os.path.abspath(path))
        files = _gather(main, source.files[path.name], (within or path.parent).resolve())
    except UsageError as cause:
        raise ProblemError(str(cause)) from cause
    except OSError as cause:
        raise ProblemError(f"cannot read {cause.filename}: {cause.strerror}") from cause
    if len(files) == 1:
        return source
    base = os.path.commonpath(list(files))
    relative = {file.relative_to(base).as_posix(): content for file, content in files.items()}
    return Source(name, relative, language, main.relative_to(base).as_posix())


def _gather(main: Path, content: bytes, within: Path) -> dict[Path, bytes]:
    files = {main: content}
    waiting = [main]
    while waiting:
        user = waiting.pop()
        for candidate in _wanted_by(user, decode_text(files[user])[0], main.parent):
            file = Path(os.path.normpath(candidate))
            if file in files or not os.path.isfile(file):
                continue
            if not file.resolve().is_relative_to(within):
                continue
            if len(files) >= MAX_FILES or file.stat().st_size > _LIMIT_KIB << 10:
                raise UsageError(f"{shown_path(main)} brings in too much with {shown_path(file)}")
            files[file] = file.read_bytes()
            waiting.append(file)
    return files


def _wanted_by(file: Path, text: str, home: Path) -> Iterator[Path]:
    """Yield the files that `text` could mean. One too many does no harm."""
    folder, suffix = file.parent, file.suffix.lower()
    if suffix in _C_LIKE:
        for name in re.findall(r'#[ \t]*include[ \t]*(?:"|<(?=\S+\.h))([^">\n]+)', text):
            yield from (folder / name, home / name)
    elif suffix == ".py":
        yield from _python_modules(text, folder, home)
    elif suffix == ".rs":
        for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
            for parent in (folder, folder / file.stem):
                yield from (parent / f"{name}.rs", parent / name / "mod.rs")
    elif suffix in (".js", ".mjs", ".cjs"):
        for name in re.findall(r"""["'](\.\.?/[^"'\n]+)["']""", text):
            yield from (folder / name, folder / f"{name}.js")
    elif suffix == ".java":
        words = set(re.findall(r"\w+", text))
        for other in sorted(folder.glob("*.java")):
            if other.stem in words and b"void main" not in other.read_bytes():
                yield other


def _python_modules(text: str, folder: Path, home: Path) -> Iterator[Path]:
    statement = (
        r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*|[\w., \t*]+)"
    )
    for package, listed in re.findall(statement, text):
        names = re.findall(r"[\w.]+", listed)
        for module in [package, *(f"{package}.{name}" for name in names)] if package else names:
            parts = [part for part in module.split(".") if part]
            if dots := len(package) - len(package.lstrip(".")):
                path = folder.joinpath(*[".."] * (dots - 1))
            elif parts and parts[0] not in sys.stdlib_module_names:
                path = home
            else:
                continue
            for part in parts:
                yield from (path / f"{part}.py", path / part / "__init__.py")
                path /= part
