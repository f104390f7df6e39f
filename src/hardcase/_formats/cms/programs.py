"""Finding a task's programs, which are known by their names."""

from __future__ import annotations

import os
import posixpath
import re
import shlex

from hardcase._files.package_folder import PackageFolder
from hardcase._formats.foreign import package_program
from hardcase._formats.icpc.languages import language_by_ending, language_of_files
from hardcase._problem.programs import Source

_TRIVIAL = ("echo", "true")


def program_named(folder: PackageFolder, *stems: str) -> str | None:
    """The path of the source of the first that there is. C++ is preferred, as by CMS."""
    for stem in stems:
        found = [name for name in folder.names(f"{stem}.*") if language_by_ending(name)]
        if found := [name for name in found if posixpath.splitext(name)[0] == stem]:
            return min(found, key=lambda name: not name.endswith(".cpp"))
    for stem in stems:
        if folder.find(stem):
            raise folder.error(stem, "its source is missing, and a package's binaries are not run")
    return None


def language_at(folder: PackageFolder, name: str) -> str | None:
    content = folder.content(name)
    if re.match(rb"#!.*\bpypy\s", content):  # that command is Python 2
        return "python2"
    return language_of_files({name: content}, legacy=True)


def read_helper(folder: PackageFolder, name: str) -> Source:
    # Tasks link to /bin/echo and /bin/true for a trivial generator or validator.
    target = os.path.realpath(folder.root / name.replace("\0", ""))
    if os.path.dirname(target) in ("/bin", "/usr/bin") and os.path.basename(target) in _TRIVIAL:
        return Source(
            name, {"main": f'{shlex.quote(os.path.basename(target))} "$@"'.encode()}, "bash"
        )
    return package_program(folder, name, language_at(folder, name))
