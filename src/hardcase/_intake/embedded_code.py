"""The code in a Jupyter notebook, in a text file, or typed into a course system."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import islice, pairwise

import msgspec

from hardcase._files.decoding import decode_text
from hardcase._intake.hand_in import UnreadableError
from hardcase._programs.language_names import language_called
from hardcase._programs.languages import Language
from hardcase._programs.python_statements import (
    definitions_in,
    input_readers,
    python_tree,
    reads_input,
)

MAX_DOCUMENT_BYTES = 32 << 20  # a notebook holds its plots too
_MOST_READINGS = 24
_LINE_MAGIC = re.compile(r"(?m)^([ \t]*)(?=%[a-z]{2,}\b|![A-Za-z./])")
_CELL_MAGIC_AROUND_CODE = re.compile(r"\s*%%(?:time|capture|writefile|file)\b.*")
_BLOCKS = ("p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6")
_SIGNS = (
    ("cpp", r"#\s*include\s*<(?!\w+\.h>)"),
    ("c", r"#\s*include"),
    ("java", r"void\s+main|\bclass \w+\s*\{"),
)


class EmbeddedCode(msgspec.Struct, frozen=True):
    file_name: str  # to build it under
    language: Language
    readings: list[tuple[str, str]]  # the ways to take it as a program, each with a note on how


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Kernel(msgspec.Struct):
    language: str = "python"


class _Metadata(msgspec.Struct):
    kernelspec: _Kernel = msgspec.field(default_factory=_Kernel)


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def holds_embedded_code(origin: str, name: str) -> bool:
    """Moodle names its online text in the site's language, so there the plugin's name decides."""
    is_typed = "_assignsubmission_onlinetext" in origin or name == "text.html"
    return is_notebook(name) or (is_typed and name.endswith(".html"))


def code_in_document(content: bytes, name: str, given: Language | None) -> EmbeddedCode | None:
    """`given` is the language to take where the document does not say. None: it holds no code."""
    text, stem = decode_text(content).text, name.rsplit(".", 1)[0]
    if is_notebook(name):
        return _code_in_notebook(text, name)
    stated, what = "", name
    if name.endswith(".html"):
        page = _PageText()
        page.feed(text)
        page.close()
        text = "".join(page.preformatted or page.text).replace("\xa0", " ").strip("\n") + "\n"
        stated, stem, what = page.language, "Main", "the online text"
    language = given or language_called(stated or _evident_language(text))
    if language is None or not text.strip():
        return None
    readings = [(text, f"{what}, read as {language.id}")]
    return EmbeddedCode(stem + language.extensions[0], language, readings)


def _code_in_notebook(text: str, name: str) -> EmbeddedCode:
    """The code cells from top to bottom, with IPython's own commands as comments."""
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnreadableError(f"not a Jupyter notebook of format 4 ({error})") from error
    kernel = notebook.metadata.kernelspec.language
    if (language := language_called(kernel)) is None:
        raise UnreadableError(f"{kernel} is not a language that this judge knows")
    cells = ["".join(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    is_python = ".py" in language.extensions
    cells = [(_without_magics(cell) if is_python else cell).rstrip() for cell in cells]
    readings = {_joined(cells): f"the code cells of {name}, from top to bottom"}
    for code, which in islice(_single_exercises(cells), _MOST_READINGS) if is_python else ():
        readings.setdefault(code, f"{which} of {name}")
    file_name = name.rsplit(".", 1)[0] + language.extensions[0]
    return EmbeddedCode(file_name, language, list(readings.items()))


def _single_exercises(cells: list[str]) -> Iterator[tuple[str, str]]:
    """A notebook's cells are run one at a time, so each that reads input may be a whole answer."""
    readers = input_readers(_joined(cells))
    starts = [at for at, cell in enumerate(cells) if reads_input(cell, readers)]
    definitions = [definitions_in(cell, readers) for cell in cells]
    if len(cells) > 1:
        yield _joined(definitions), "the definitions"
    # An exercise ends where it has printed, though it may read each number in a cell of its own.
    ends = [at + 1 for at, cell in enumerate(cells) if "print" in cell]
    for start, following in pairwise([*starts, len(cells)]):
        first_end = next((end for end in ends if end > start), following)
        for end in (first_end, *[end for end in ends if first_end < end <= following][-1:]):
            which = f"cell {end}" if end == start + 1 else f"cells {start + 1} to {end}"
            yield _joined([*definitions[:start], *cells[start:end]]), f"code {which}"


def _joined(cells: Iterable[str]) -> str:
    return "\n\n".join(cell.strip("\n") for cell in cells if cell.strip()) + "\n"


def _without_magics(cell: str) -> str:
    if first_line := _CELL_MAGIC_AROUND_CODE.match(cell):
        cell = cell[first_line.end() :]
    elif cell.lstrip().startswith("%%"):
        return re.sub(r"(?m)^", "# ", cell)
    # In valid Python, such a line is inside a string or continues an expression.
    return cell if python_tree(cell) else _LINE_MAGIC.sub(r"\1pass  # ", cell)


def _evident_language(code: str) -> str:
    tree = python_tree(code)
    if tree and any(isinstance(node, ast.Call | ast.FunctionDef) for node in ast.walk(tree)):
        return "python"
    signs = (*_SIGNS, ("python", r"\b(?:print|input)\(|(?m:^def \w+\()"))
    return next((name for name, sign in signs if re.search(sign, code)), "unknown")


class _PageText(HTMLParser):
    """A page's text, with a line for each paragraph and with its spaces kept."""

    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self.preformatted: list[str] = []
        self.language = ""  # as the editor's code block names it
        self._in_pre = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if named := re.search(r"\blanguage-(\S+)", dict(attrs).get("class") or ""):
            self.language = named[1] if language_called(named[1]) else self.language
        if tag == "br":
            self._add("\n")
        elif tag in _BLOCKS:
            self._end_line()
            self._in_pre |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_line()
            self._in_pre &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if self._in_pre:
            self._add(data)
        elif data.strip(" \t\n") or "\n" not in data:
            self._add(data.strip("\n"))  # a line break beside a tag is only the HTML's layout

    def _end_line(self) -> None:
        if self.text and not self.text[-1].endswith("\n"):
            self._add("\n")

    def _add(self, text: str) -> None:
        self.text.append(text)
        if self._in_pre:
            self.preformatted.append(text)
