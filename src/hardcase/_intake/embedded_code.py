"""The code in a Jupyter notebook, or in text that was typed into Moodle."""

from __future__ import annotations

import ast
import re
import warnings
from html.parser import HTMLParser

import msgspec

from hardcase._files.decoding import decode_text
from hardcase._intake.hand_in import UnreadableError
from hardcase._programs.language_names import language_called
from hardcase._programs.languages import Language

MAX_DOCUMENT_BYTES = 32 << 20  # a notebook holds its plots too
_LINE_MAGIC = re.compile(r"(?m)^([ \t]*)(?=%[a-z]{2,}\b|![A-Za-z./])")
_CELL_MAGIC_AROUND_CODE = re.compile(r"\s*%%(?:time|capture|writefile|file)\b.*")
_BLOCKS = ("p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6")
_SIGNS = (("cpp", r"#\s*include\s*<(?!\w+\.h>)"), ("c", r"#\s*include"), ("java", r"void\s+main"))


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


def is_online_text(path: str) -> bool:
    """The file's own name is in the site's language, so the plugin's name decides."""
    return "_assignsubmission_onlinetext" in path and path.endswith(".html")


def code_in_notebook(content: bytes, path: str) -> tuple[str, Language]:
    """Return the code cells, from top to bottom, with IPython's own commands as comments."""
    try:
        notebook = msgspec.json.decode(decode_text(content).text, type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnreadableError(f"{path}: not a Jupyter notebook of format 4 ({error})") from error
    name = notebook.metadata.kernelspec.language
    language = language_called(name)
    if language is None:
        raise UnreadableError(f"{path}: {name} is not a language that this judge knows")
    cells = ["".join(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    if ".py" in language.extensions:
        cells = [*map(_without_magics, cells)]
    return "\n\n".join(cell.rstrip() for cell in cells if cell.strip()) + "\n", language


def _without_magics(cell: str) -> str:
    if first_line := _CELL_MAGIC_AROUND_CODE.match(cell):
        cell = cell[first_line.end() :]
    elif cell.lstrip().startswith("%%"):
        return re.sub(r"(?m)^", "# ", cell)
    # In valid Python, such a line is inside a string or continues an expression.
    return cell if _python_tree(cell) else _LINE_MAGIC.sub(r"\1pass  # ", cell)


def code_in_online_text(content: bytes, given: Language | None) -> tuple[str, Language] | None:
    """Return the code blocks, else all the text. None if nothing says what language it is in."""
    page = _PageText()
    page.feed(decode_text(content).text)
    page.close()
    code = "".join(page.preformatted or page.text).replace("\xa0", " ").strip("\n") + "\n"
    language = given or language_called(page.language or _evident_language(code))
    return (code, language) if language and code.strip() else None


def _evident_language(code: str) -> str:
    tree = _python_tree(code)
    if tree and any(isinstance(node, ast.Call) for node in ast.walk(tree)):
        return "python"
    signs = (*_SIGNS, ("python", r"\b(?:print|input)\("))
    return next((name for name, sign in signs if re.search(sign, code)), "unknown")


def _python_tree(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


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
