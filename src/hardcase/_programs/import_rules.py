"""Which files a source file names, by its language's `imports` rules."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator, Mapping

from hardcase._programs.language import ImportRule, Language


def imported_paths(
    language: Language, name: str, content: bytes
) -> Iterator[tuple[ImportRule, list[tuple[str, str]]]]:
    """For each import, yield its rule and the paths that it may mean.

    A path comes with what it is relative to: "{folder}", "{root}" or "{library}".
    """
    # With its zero bytes and its mark gone, UTF-16 can be searched too.
    text = content.replace(b"\0", b"").decode(errors="replace").lstrip("\ufeff\ufffd")
    stem = posixpath.splitext(posixpath.basename(name))[0]
    for rule in language.imports:
        files = [
            each.replace("{stem}", stem).replace("{extension}", extension).partition("/")
            for each in rule.files
            for extension in (language.extensions if "{extension}" in each else ("",))
        ]
        for imported, relative in dict.fromkeys(_names(rule, text)):
            lowered = imported[:1].lower() + imported[1:]
            paths = [
                (base, path.replace("{name}", imported).replace("{lowered}", lowered))
                for base, _, path in files
            ]
            yield rule, [("{folder}" if relative else base, path) for base, path in paths]


def _names(rule: ImportRule, text: str) -> Iterator[tuple[str, bool]]:
    """Yield each name as a path, and whether it can only be relative to the importing file."""
    skipped = {*rule.skip, *(re.findall(rule.defined, text) if rule.defined else ())}
    if "{python_standard_modules}" in skipped:
        skipped |= sys.stdlib_module_names
    for found in re.finditer(rule.find, text):
        groups = found.groupdict("")
        names = re.findall(r"[\w.-]+", groups["names"]) if "names" in groups else [found[1] or ""]
        if package := groups.get("package", ""):
            names = [package, *(f"{package}.{name}" for name in names)]
        for name in names:
            parts = [part for part in (name.split(".") if rule.dotted else [name]) if part]
            dots = len(package) - len(package.lstrip("."))
            if parts and (dots or parts[0] not in skipped):
                for count in range(1, len(parts) + 1):
                    yield "../" * (dots - 1) + "/".join(parts[:count]), dots > 0


def imports_among(
    language: Language, files: Mapping[str, bytes], *, textual: bool = False
) -> dict[str, list[str]]:
    """For each of a program's files, the others that it imports, or only those that it includes.

    The ends of two paths need only agree, as a program may change where imports are looked for.
    """
    by_basename: dict[str, list[str]] = {}
    for name in files:
        by_basename.setdefault(posixpath.basename(name), []).append(name)
    imports: dict[str, list[str]] = {name: [] for name in files}
    for name, content in files.items() if len(files) > 1 else ():
        for rule, paths in imported_paths(language, name, content):
            for _, path in paths if rule.textual or not textual else ():
                tail = "/" + posixpath.normpath(f"/{path}").lstrip("/")
                imports[name] += [
                    other
                    for other in by_basename.get(posixpath.basename(tail), ())
                    if other != name and (f"/{other}".endswith(tail) or tail.endswith(f"/{other}"))
                ]
    return imports


def unimported(language: Language, files: Mapping[str, bytes]) -> list[str]:
    """The files that could start the program: nothing imports them, and they do something."""
    imported = {name for names in imports_among(language, files).values() for name in names}
    roots = [name for name in files if name not in imported]
    return [name for name in roots if not language.only_defines(files[name])] or roots
