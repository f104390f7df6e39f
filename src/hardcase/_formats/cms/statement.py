"""A task's statement and examples, in English if it has that."""

from __future__ import annotations

import posixpath
import re

from hardcase._formats.package_folder import PackageFolder
from hardcase._problem.model import Problem, Sample
from hardcase._problem.statement_text import markdown_of_latex

FOLDERS = ("statement", "testo")
# The olympiad's document class has a command for each heading.
_HEADINGS = "Implementation|Grader|Constraints|Scoring|Explanation|InputFile|OutputFile|Note"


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
    text = folder.text(name)
    return problem.with_presentation(
        statement=markdown_of_latex(_body(text)) if name.endswith(".tex") else text,
        image_folders=(folder.root / posixpath.dirname(name), folder.root),
    )


def _body(text: str) -> str:
    """Without the definitions at the top, which end at the first paragraph of prose."""
    prose = re.search(r"(?m)^\s*\n(?=[ \t]*\w)", text) if text.lstrip()[:1] in "\\%" else None
    text = text[prose.end() :] if prose else text
    text = re.sub(r"(?s)\\Examples\b|\\begin\{example\}.*?\\end\{example\}", "", text)
    return re.sub(
        rf"\\({_HEADINGS})\b", lambda at: rf"\section*{{{at[1].removesuffix('File')}}}", text
    )
