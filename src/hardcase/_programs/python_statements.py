"""Telling a Python file's definitions from the statements that read input, without running it.

Beginners put a function and a script that calls it in one file, or many exercises in one notebook.
"""

from __future__ import annotations

import ast
import warnings
from collections.abc import Collection

from msgspec.structs import replace

from hardcase._files.decoding import decode_text
from hardcase._problem.model import Source

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def python_tree(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def without_reading_input(source: Source) -> Source:
    """Leave the definitions of each file that goes on to read input, so that it can be imported."""
    files = dict(source.files)
    for name, content in source.files.items():
        code = decode_text(content, source.encoding).text
        if (name.endswith(".py") or len(files) == 1) and reads_input(
            code, readers := input_readers(code)
        ):
            files[name] = definitions_in(code, readers).encode()
    return replace(source, files=files)


def input_readers(code: str) -> set[str]:
    """The names through which the code reads input, and the variables that depend on input."""
    tree, readers, count = python_tree(code), {"input", "stdin", "fileinput"}, 0
    statements = [
        (_used_names(each), _bound_names(each), isinstance(each, _DEFINITIONS))
        for each in (tree.body if tree else ())
    ]
    # A function's use of a global is no reading: its own parameter may have the same name.
    functions = set(readers)
    for _ in range(min(len(statements), 20)):
        for used, bound, is_definition in statements:
            if not used.isdisjoint(functions if is_definition else readers):
                readers |= bound
                functions |= bound if is_definition else set()
        if count == (count := len(readers)):
            break
    return readers


def reads_input(code: str, readers: Collection[str]) -> bool:
    """Whether running the code calls `input`, or a function among `readers`."""
    tree = python_tree(code)
    if tree is None:
        return "input(" in code
    statements = (each for each in tree.body if not isinstance(each, _DEFINITIONS))
    return any(
        (isinstance(node, ast.Call) and getattr(node.func, "id", None) in readers)
        or getattr(node, "attr", None) == "stdin"
        for each in statements
        for node in ast.walk(each)
    )


def definitions_in(code: str, readers: Collection[str]) -> str:
    """Blank the statements that read input or depend on it, and those that print or exit.

    Every other line keeps its number and its text, so a traceback is the student's own. Code that
    does not parse is returned as it is.
    """
    tree = python_tree(code)
    lines, unwanted = code.split("\n"), {*readers, "print", "exit", "quit"}
    for each in tree.body if tree else ():
        if not isinstance(each, _DEFINITIONS) and not _used_names(each).isdisjoint(unwanted):
            first, last = each.lineno - 1, each.end_lineno or each.lineno
            before = lines[first].encode()[: each.col_offset].decode(errors="ignore")
            lines[first:last] = [before if before.strip() else "", *[""] * (last - first - 1)]
    return "\n".join(lines)


def _used_names(statement: ast.stmt) -> set[str]:
    """The names that a statement uses, and `stdin` or `exit` as an attribute of any."""
    nodes = list(ast.walk(statement))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    return names | {n.attr for n in nodes if isinstance(n, ast.Attribute)} & {"stdin", "exit"}


def _bound_names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
