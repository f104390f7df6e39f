"""The ways in which a program can start: from a main file, or from a class of the JVM."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Mapping, Sequence
from pathlib import Path

from hardcase._blob import FileBlob
from hardcase._errors import UsageError
from hardcase._problem.programs import Source
from hardcase._programs import jvm
from hardcase._programs.import_rules import unimported
from hardcase._programs.language import Language


class FromFile:
    """`starts_from: file`. The entry is a source file, where the commands ask for one."""

    entry_is_a_file = True

    def __init__(self, language: Language) -> None:
        self.language = language

    @property
    def needs_main_file(self) -> bool:
        commands = (*self.language.build_steps, self.language.run)
        return self.entry_is_a_file and any(
            "{entry}" in word or "{entry_stem}" in word for each in commands for word in each
        )

    def lone_name(self, name: str, content: bytes) -> str:
        """A fixed name, as `random.py` would import itself and Go would skip `sum_test.go`."""
        extension, known = os.path.splitext(name)[1], self.language.extensions
        return "main" + (extension if extension in known else known[0])

    def name_among_others(self, name: str, content: bytes) -> str:
        return name if self.language.owns(name) else name + self.language.extensions[0]

    def named_entry(self, source: Source, names: Mapping[str, str]) -> str:
        """`names` maps what the user calls each file to what we call it."""
        for name in (source.entry, f"{source.entry}{self.language.extensions[0]}"):
            if name and name in names:
                return names[name]
        if source.entry and not self.entry_is_a_file:
            return source.entry
        if len(names) == 1:
            return next(iter(names.values()))
        raise UsageError(f"{source.name} has no file {source.entry}")

    def likely_entry(self, source: Source, files: Mapping[str, bytes], units: Sequence[str]) -> str:
        if len(units) == 1 or not self.needs_main_file:
            return units[0]
        mains = self.language.mains or (f"main{self.language.extensions[0]}",)
        named = [name for main in mains for name in units if name.lower() == main]
        roots = named[:1] or unimported(self.language, {name: files[name] for name in units})
        if len(roots) == 1:
            return roots[0]
        raise UsageError(
            f"cannot tell which file of {source.name} to start ({', '.join(roots or units)});"
            f" call it {mains[-1]}"
        )

    def entry_after_build(self, entry: str, products: Mapping[str, str]) -> str | None:
        """None if what was built cannot be started. `products` gives each file's path."""
        folder, _, name = self.language.run[0].partition("/")
        if folder == "{program}" and "{" not in name and not name.startswith("."):
            # For a source with no main function, some compilers quietly write a library or nothing.
            is_program = name in products and FileBlob(products[name]).read(7) != b"!<arch>"
            return entry if is_program else None
        return entry if products else None


class FromClass(FromFile):
    """`starts_from: class`. The entry is whichever compiled class has a main method."""

    entry_is_a_file = False

    def lone_name(self, name: str, content: bytes) -> str:
        return self.name_among_others(super().lone_name(name, content).capitalize(), content)

    def name_among_others(self, name: str, content: bytes) -> str:
        """javac wants a file named after its public class."""
        name = super().name_among_others(name, content)
        public = jvm.public_class(content) if name.endswith(".java") else None
        return posixpath.join(posixpath.dirname(name), f"{public}.java") if public else name

    def entry_after_build(self, entry: str, products: Mapping[str, str]) -> str | None:
        classes = {n: Path(products[n]).read_bytes() for n in products if n.endswith(".class")}
        return jvm.main_class(classes, entry)


def start_of(language: Language) -> FromFile:
    return {"file": FromFile, "class": FromClass}[language.starts_from](language)
