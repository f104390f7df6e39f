"""A task's statement and examples, in English if it has that."""

from __future__ import annotations

import posixpath
import re

from hardcase._files.package_folder import PackageFolder
from hardcase._problem.model import Problem, Sample

FOLDERS = ("statement", "testo")


def with_statement(problem: Problem, folder: PackageFolder) -> Problem:
    names = [name for home in FOLDERS for name in folder.names(f"{home}/*")]
    pairs = ((name, re.sub(r"input(?=[^/]*\.txt$)", "output", name)) for name in names)
    samples = [
        Sample(folder.text(given), folder.text(answer))
        for given, answer in pairs
        if answer != given and answer in names
    ]
    problem = problem.with_presentation(samples=tuple(samples))
    if not (texts := [name for name in names if name.endswith((".md", ".tex", ".pdf"))]):
        return problem
    name = min(texts, key=lambda each: (each.endswith(".pdf"), "english" not in each))
    if name.endswith(".pdf"):
        return problem.with_presentation(statement=f"The statement is in {name}.")
    return problem.with_presentation(
        statement=folder.text(name),
        markup="latex" if name.endswith(".tex") else "markdown",
        image_folders=(folder.root / posixpath.dirname(name), folder.root),
    )
