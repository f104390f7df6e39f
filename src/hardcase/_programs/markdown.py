"""Taking the code out of a chat answer, which may also hold reasoning, drafts and examples."""

from __future__ import annotations

import functools
import re
import sys
from typing import TYPE_CHECKING, NamedTuple

from hardcase._programs.language_names import language_called
from hardcase._programs.languages import Language

if TYPE_CHECKING:
    import ast

    from markdown_it import MarkdownIt

_REASONING = r"think|thinking|reasoning|thought"
# A fence that ends a line of prose or code, unless all before it only opens a list or a quote.
_FENCE_AFTER_TEXT = re.compile(
    r"(?m)^(?![ \t>*+\d.)-]*`)((?:[^`\n]|`[^`\n]+`)+)(```+[\w+#-]*)[ \t]*$"
)
_DEFINED = re.compile(
    r"\b(?:class|struct|def|function|fn|func|fun)\s+(\w+)"
    r"|\b(\w+)\s*=\s*(?:function\b|lambda\b|[\w(), ]+=>)"
    r"|\w[\]>*& \t]+(\w+)\s*\([^()]*\)\s*(?:const\s*|throws [\w, ]+)?\{"
)
_IMPORTED = re.compile(r"(?m)^from (\w+) import (.+)")
_READS_INPUT = re.compile(r"\binput\(|\bstdin\b|\bopen\(0")
_EXAMPLE = re.compile(r"(?i)\b(usage|example|demo\w*|(to|can) (use|try|test|call))\b")
_ONLY_DEMONSTRATES = re.compile(r"(?i)test.*|main|check")


class _Block(NamedTuple):
    code: str
    language: Language | None  # by its tag
    is_called_an_example: bool

    @property
    def defines(self) -> set[str]:
        return {"".join(names) for names in _DEFINED.findall(self.code)}


def code_in_markdown(text: str, language: Language | None) -> tuple[str, Language | None]:
    """Return the answer's code, and the language of its tag. Text with no block is the code.

    That is the last block that defines something or reads input, after any reasoning. With no
    `language`, a tag of any language counts.
    """
    text = re.split(rf"</(?:{_REASONING})>", text)[-1]
    text = re.sub(rf"(?s)\A\s*<(?:{_REASONING})>.*", "", text)  # it was cut off while reasoning
    text = re.sub(r"(?m)(?:^|(?<=`))[ \t]*</?answer>|</?answer>[ \t]*(?=$|`)", "", text)
    spaced = _FENCE_AFTER_TEXT.sub(r"\1\n\2", text.replace("\r\n", "\n"))
    fences = [token for token in _parser().parse(spaced) if token.type == "fence"]
    blocks, lines, end = [], spaced.split("\n"), 0
    for fence in fences:
        start, after = fence.map or (end, end)
        lead, end = "\n".join(lines[end:start]).strip().rpartition("\n")[2], after
        comment = fence.content.partition("\n")[0] * fence.content.startswith(("#", "//"))
        tag = (fence.info.split() or [""])[0]
        tagged = language_called(tag) if tag else None
        if not tag or (tagged and _is_wanted(tagged, language)):
            blocks.append(_Block(fence.content, tagged, bool(_EXAMPLE.search(f"{lead} {comment}"))))
    if not blocks:
        return text, None
    # A lone fence after code closes a block that the prompt had opened.
    if len(fences) == 1 and not fences[0].info and text.count(fences[0].markup) == 1:
        before = text.partition(fences[0].markup)[0]
        if before.strip() and not before.rstrip().endswith(":"):
            return before, None
    at = max(range(len(blocks)), key=lambda n: (_rank(blocks, n, language), n))
    chosen = blocks[at]
    if _is_python(chosen, language):
        return _with_definitions_from(blocks[:at], chosen.code), chosen.language
    return chosen.code, chosen.language


def _is_wanted(tagged: Language, wanted: Language | None) -> bool:
    if wanted is None:
        return tagged.id not in ("bash", "sh")  # such a block tells how to run the program
    return not set(tagged.extensions).isdisjoint(wanted.extensions)


def _is_python(block: _Block, wanted: Language | None) -> bool:
    language = block.language or wanted
    return language is None or ".py" in language.extensions


def _rank(blocks: list[_Block], at: int, wanted: Language | None) -> tuple[bool, ...]:
    block = blocks[at]
    own, words = block.defines, set(re.findall(r"\w+", block.code))
    borrows = any(words & each.defines - own for each in blocks[:at])
    is_example = borrows and all(map(_ONLY_DEMONSTRATES.fullmatch, own))
    # A block that imports what an earlier one defines is meant for another file, unless it also
    # defines one of its names again: then it is a new version that takes a helper from a package.
    imported = {
        name
        for module, names in _IMPORTED.findall(block.code)
        if module not in sys.stdlib_module_names
        for name in re.findall(r"\w+", names)
    }
    is_example = is_example or any(
        imported & each.defines and own.isdisjoint(each.defines) for each in blocks[:at]
    )
    # Reading input makes it the program, unless it is only offered as a way to try the code.
    is_program = _READS_INPUT.search(block.code) and not (is_example and block.is_called_an_example)
    is_code = bool(own and not is_example) or bool(is_program)
    is_body = bool(re.search(r"(?m)^\s+return\b", block.code))  # it completes a prompt
    is_whole = not _is_python(block, wanted) or bool(_statements(block.code))
    return is_code, is_code or is_body, is_code and is_whole, block.language is not None


def _with_definitions_from(earlier: list[_Block], code: str) -> str:
    """Put first what earlier blocks define and this one does not, as answers come in steps."""
    import ast

    own = _statements(code) if earlier and "__future__" not in code else []
    known = {name for node in own for name in _bound(node)}
    used = {name for node in own for name in _free(node)}
    added: list[str] = []
    for block in reversed(earlier) if own else ():
        statements = _statements(block.code)
        for node in reversed(statements):
            names = _bound(node) - known
            is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            # A function under another name may be the one that was asked for.
            is_wanted = is_definition and not any(map(_ONLY_DEMONSTRATES.fullmatch, names))
            is_needed = not names.isdisjoint(used) or "*" in names
            if names and (is_wanted or is_needed):
                added.insert(0, ast.unparse(node))
                known |= names - {"*"}
                used |= _free(node)
    added.sort(key=lambda each: not each.startswith(("import ", "from ")))
    return "\n".join([*added, code])


def _bound(node: ast.stmt) -> set[str]:
    """The names that a statement at the top level gives values."""
    import ast

    if isinstance(node, ast.Import | ast.ImportFrom):
        return {each.asname or each.name.partition(".")[0] for each in node.names}
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {node.name}
    inner = ast.walk(node) if isinstance(node, ast.Assign | ast.AnnAssign) else ()
    return {each.id for each in inner if isinstance(each, ast.Name) and type(each.ctx) is ast.Store}


def _free(node: ast.stmt) -> set[str]:
    """The names that a statement uses and does not itself give values."""
    import ast

    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    local = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    return {x.id for x in names} - local - {x.id for x in names if type(x.ctx) is ast.Store}


def _statements(code: str) -> list[ast.stmt]:
    """Empty if it is not Python."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "code"])
