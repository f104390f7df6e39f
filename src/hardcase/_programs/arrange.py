"""Naming and re-encoding a source's files as its compiler wants them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from msgspec import Struct

from hardcase._blob import wide_encoding
from hardcase._errors import UsageError
from hardcase._problem.encoding import decode_text
from hardcase._problem.model import Source
from hardcase._programs import java
from hardcase._programs.languages import Language

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc")


class Arranged(Struct, frozen=True):
    files: Mapping[str, bytes]
    units: tuple[str, ...]  # the files to give the compiler
    entry: str
    data: tuple[str, ...] = ()  # files that are not code
    given_name: str = ""  # of a lone file, before we renamed it


def arrange(source: Source, language: Language) -> Arranged:
    if len(source.files) == 1:
        return _lone_file(*next(iter(source.files.items())), source, language)
    files = dict(source.files)
    if "main" in files and not any(map(language.owns, files)):
        files[f"main{language.extensions[0]}"] = files.pop("main")
    code = [name for name in files if language.owns(name) or name == source.entry]
    if not code:
        raise UsageError(f"{source.name} has no {language.name} file")
    for name in files:
        if name in code or name.endswith(_HEADERS):
            files[name] = _readable(files[name], language)
    data = tuple(name for name in files if name not in code and not name.endswith(_HEADERS))
    included = {
        os.path.basename(os.fsdecode(name))
        for content in files.values()
        for name in re.findall(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', content)
    }
    units = sorted(name for name in code if os.path.basename(name) not in included) or code
    return Arranged(files, tuple(units), _entry(source, language, files, units), data)


def with_included(source: Source, language: Language, included: Mapping[str, bytes]) -> Source:
    """Add the files that a package gives every submission. A driver among them is the start."""
    own = dict(source.files)
    if len(own) == 1 and not language.owns(name := next(iter(own))):
        own = {_lone_name(name, own[name], language): own[name]}
    files, driver = own | dict(included), _driver(language, own, included)
    entry = driver or source.entry
    if driver and language.support:
        # A driver may search its folders for the submission, and must not find our own files.
        data = {name: content for name, content in files.items() if not language.owns(name)}
        files = data | {f"code/{name}": content for name, content in files.items()}
        entry = f"code/{driver}"
    elif not entry and len(own) == 1 and not language.jvm:
        entry = next(iter(own))
    return Source(source.name, files, language.id, entry)


def _driver(
    language: Language, own: Mapping[str, bytes], included: Mapping[str, bytes]
) -> str | None:
    code = [name for name in included if language.owns(name)]
    code.sort(key=lambda name: (name.count("/"), name))
    for main in ("main.java",) if language.jvm else language.mains:
        for name in code:
            if f"/{name.lower()}".endswith(f"/{main}"):
                return name
    if not language.mains:
        return None  # the compiler finds the start
    # Older packages call it grader.py. It is what nothing uses, and what uses the submission.
    files = {**own, **included}
    inert = all(only_defines(name, content) for name, content in own.items())
    for name in code:
        uses = any(_is_imported(each, {name: included[name]}) for each in own)
        if (uses or inert) and not (_is_imported(name, files) or only_defines(name, files[name])):
            return name
    return None


def _lone_name(name: str, content: bytes, language: Language) -> str:
    """A fixed name, as `random.py` would import itself and Go would skip `sum_test.go`."""
    if language.jvm and ".java" in language.extensions:
        return f"{java.public_class(_readable(content, language)) or 'Main'}.java"
    extension = os.path.splitext(name)[1]
    return "main" + (extension if extension in language.extensions else language.extensions[0])


def only_defines(name: str, content: bytes) -> bool:
    """Whether a Python file plainly does nothing when it is run."""
    defining = rb"\s|[#@)\]}]|(?:def|class|async|import|from)\b|\w+ *=[^(\n]*$|[\"']"
    return name.endswith(".py") and not re.search(rb"(?m)^(?!%b)." % defining, content)


def _lone_file(name: str, content: bytes, source: Source, language: Language) -> Arranged:
    ours = _lone_name(name, content, language)
    entry = source.entry if language.jvm and source.entry and source.entry != name else ours
    given_name = name if "." in name else ""
    return Arranged({ours: _readable(content, language)}, (ours,), entry, (), given_name)


def _readable(content: bytes, language: Language) -> bytes:
    wide = wide_encoding(content)
    if not wide and content.isascii() and b"\r" not in content:
        return content.removesuffix(b"\x1a")
    declared = re.match(rb"(.*\n)?[ \t]*#.*coding[:=]", content)  # Python's own way
    if wide or (language.utf8 and not declared):
        return decode_text(content)[0].encode()
    # To a C compiler, a string's bytes are whatever the file holds.
    return content.removeprefix(b"\xef\xbb\xbf").removesuffix(b"\x1a")


def _entry(source: Source, language: Language, files: Mapping[str, bytes], units: list[str]) -> str:
    if source.entry:
        named = (source.entry, source.entry + language.extensions[0])
        if entry := next((name for name in named if name in files or language.jvm), None):
            return entry
        raise UsageError(f"{source.name} has no file {source.entry}")
    uses_entry = any("{entry}" in word for word in (*language.build, *language.run))
    if len(units) == 1 or language.jvm or not uses_entry:
        return units[0]
    for main in language.mains:
        if entry := next((name for name in units if name.lower() == main), None):
            return entry
    roots = [name for name in units if not _is_imported(name, files)]
    roots = [name for name in roots if not only_defines(name, files[name])] or roots
    if len(roots) == 1:
        return roots[0]
    wanted = language.mains[-1] if language.mains else f"main{language.extensions[0]}"
    raise UsageError(
        f"cannot tell which file of {source.name} to start ({', '.join(roots or units)});"
        f" call it {wanted}"
    )


def _is_imported(name: str, files: Mapping[str, bytes]) -> bool:
    stem = re.escape(os.fsencode(os.path.splitext(os.path.basename(name))[0]))
    mention = re.compile(rb"\b(?:import|from|require|mod)\b[^\n]*\b" + stem + rb"\b")
    others = (content for other, content in files.items() if other != name)
    return name.endswith("__init__.py") or any(map(mention.search, others))
