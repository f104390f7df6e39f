"""What every way of showing a statement shares: its images, and LaTeX read as Markdown."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Collection
from pathlib import Path

from hardcase._problem.model import Problem

ARGUMENT = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_FORMULA = r"(?s)((?<!\\)\$\$.+?\$\$|(?<!\\)\$.+?(?<!\\)\$|```.*?```|!\[[^]]*\]\(<[^>]*>\))"
# The LaTeX that statements use; mathematics stays as it is. Every grade of a package runs this,
# and pylatexenc would add 50 ms.
_STRUCTURE = (
    (r"(?s)\\begin\{(verbatim|lstlisting)\}\n?(.*?)\s*\\end\{\1\}", r"\n```\n\2\n```\n"),
    (r"\\verb([^\w\s])(.*?)\1", r"\\texttt{\2}"),
    (r"\{\\(tt|bf|it|em)\s+", r"\\\1{"),
    (r"(?s)(?<!\\)\\\[(.+?)\\\]", r"$$\1$$"),
    (r"(?s)(?<!\\)\\\((.+?)\\\)", r"$\1$"),
    (r"(?s)\\begin\{(equation|displaymath)(\*?)\}(.+?)\\end\{\1\2\}", r"$$\3$$"),
    (rf"\\problemname(?:{ARGUMENT})?|\\(?:nextsample|remainingsamples|noindent|centering)\b", ""),
    (r"\\(?:label|[vh]space\*?)\{[^{}]*\}|\\(?:new|clear)page\b|\\(?:small|med|big)skip\b", ""),
    (rf"\\illustration\{{[^{{}}]*\}}\s*{ARGUMENT}\s*{ARGUMENT}", r"\n![](<\1>)\n\n\2\n"),
    (rf"\\includegraphics(?:\[[^]]*\])?{ARGUMENT}", r"\n![](<\1>)\n"),
    (rf"\\caption{ARGUMENT}", r"\n\1\n"),
    (rf"\\(?:sub)*section\*?{ARGUMENT}", r"\n## \1\n"),
    (r"\\begin\{(Input|Output|Interaction)\}", r"\n## \1\n"),
    (
        r"\\end\{(?:Input|Output|Interaction)\}"
        r"|\\(?:begin|end)\{(?:itemize|enumerate|description|center|figure|table|quote)\}(?:\[[!\w]*\])?",
        "",
    ),
    (r"[ \t]*\\item\[([^]]*)\][ \t]*", r"\1 "),
    (r"[ \t]*\\item\b[ \t]*", "- "),
)
_INLINE = (
    (r"(?m)^[ \t]+", ""),  # Markdown would take an indented line for code
    (rf"\\(?:textbf|bf){ARGUMENT}", r"**\1**"),
    (rf"\\(?:emph|em|textit|it){ARGUMENT}", r"*\1*"),
    (rf"\\href\{{[^{{}}]*\}}{ARGUMENT}", r"\1"),
    (r"\\l?dots\b(?:\{\})?", "…"),
    (r"(?<![\\`])~", "\xa0"),
    (r"(?<![-|])---(?![-|])", "\u2014"),
    (r"(?<![-|`])--(?![-|`])", "\u2013"),
    (r"\\\\[ \t]*\n", "\\\\\n"),
    (r"\n\s*\n\s*\n", "\n\n"),
)


def image_file(problem: Problem, address: str, endings: Collection[str]) -> Path | None:
    """The image that a statement names, if it has one of these endings and lies in the problem."""
    if not problem.presentation.image_folders:
        return None
    top = problem.presentation.image_folders[-1].resolve()
    names = [address] if os.path.splitext(address)[1] else [address + each for each in endings]
    places = (folder / name for folder in problem.presentation.image_folders for name in names)
    for path in (Path(os.path.realpath(place)) for place in places if "\0" not in str(place)):
        if path.suffix.lower() in endings and path.is_relative_to(top) and os.path.isfile(path):
            return path
    return None


def markdown_of_latex(text: str) -> str:
    text = re.sub(r"(?m)^[ \t]*%.*\n|(?<!\\)%.*", "", text)
    innermost_list = (
        r"(?s)\\begin\{enumerate\}(?:(?!\\begin\{(?:enumerate|itemize)).)*?\\end\{enumerate\}"
    )
    text = re.sub(innermost_list, _numbered, text)
    text = re.sub(
        r"(?s)\\begin\{tabular\}\{(?:[^{}]|\{[^{}]*\})*\}(.*?)\\end\{tabular\}", _table, text
    )
    for pattern, replacement in _STRUCTURE:
        text = re.sub(pattern, replacement, text)
    # Formulas, code and images are set aside, since the rest of the rules must not touch them.
    kept: list[str] = []

    def set_aside(part: str) -> str:
        kept.append(part)
        return f"\ue000{len(kept) - 1}\ue001"

    def restored(text: str) -> str:
        return re.sub("\ue000(\\d+)\ue001", lambda place: restored(kept[int(place[1])]), text)

    text = re.sub(_FORMULA, lambda found: set_aside(found[0]), text.replace("\ue000", ""))
    text = re.sub(r"``|''", '"', text)
    text = re.sub(rf"\\(?:texttt|tt|t|url){ARGUMENT}", lambda found: set_aside(_code(found)), text)
    for pattern, replacement in _INLINE:
        text = re.sub(pattern, replacement, text)
    return restored(text).strip()


def _code(found: re.Match[str]) -> str:
    return "`" + re.sub(r"\\([_#%&{}$])", r"\1", found[1]) + "`"


def _numbered(items: re.Match[str]) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\\item\b(?!\[)", lambda item: f"{item[0]}[{next(numbers)}.]", items[0])


def _table(found: re.Match[str]) -> str:
    body = re.sub(r"\\(?:hline|toprule|midrule|bottomrule)\b", "", found[1]).replace("|", r"\|")
    rows = [
        re.split(r"(?<!\\)&", " ".join(row.split())) for row in body.split("\\\\") if row.strip()
    ]
    lines = [f"| {' | '.join(cells)} |" for cells in rows]
    return "\n".join(["", *lines[:1], "|" + "---|" * len(rows[0]) if rows else "", *lines[1:], ""])
