"""Telling a Python file's definitions from the statements that read input, without running it.

Beginners put a function and a script that calls it in one file, or many exercises in one notebook.
"""

from __future__ import annotations

import ast
import warnings
from collections.abc import Collection, Iterator
from itertools import pairwise

from msgspec.structs import replace

from hardcase._files.decoding import decode_text
from hardcase._problem.programs import Source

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
    return any(_reads(each, readers) for each in tree.body)


def _reads(statement: ast.stmt, readers: Collection[str]) -> bool:
    return not isinstance(statement, _DEFINITIONS) and any(
        (isinstance(node, ast.Call) and getattr(node.func, "id", None) in readers)
        or getattr(node, "attr", None) == "stdin"
        for node in ast.walk(statement)
    )


def exercises_in(code: str) -> Iterator[tuple[str, str]]:
    """Cut a script wherever it reads again after printing. Yield each program, and its lines.

    Each keeps the definitions and constants, and every line keeps its number. A script with one
    exercise yields nothing.
    """
    if (tree := python_tree(code)) is None:
        return
    readers, printers = input_readers(code), {"print", "stdout"}
    functions = {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}
    for name, function in [*functions.items()] * 2:  # one may call another that comes later
        printers |= {name} if printers & _used_names(function) else set()
    body = _main_body(tree.body, functions, readers)
    starts, end, has_read = [0], 0, False  # `end` is just after the last answer printed
    for at, each in enumerate(body):
        if _reads(each, readers):
            starts += [end] * (end > starts[-1])
            has_read = True
        used = set() if isinstance(each, _DEFINITIONS) else _used_names(each)
        # Printing a constant is the heading or the prompt of what follows.
        if has_read and used & printers and used != {"print"}:
            end = at + 1
    starts = [start for start in starts if start < end]
    if len(starts) < 2 or any(a.end_lineno == b.lineno for a, b in pairwise(body)):
        return
    for start, stop in pairwise([*starts, len(body)]):
        lines, unwanted = code.split("\n"), {*readers, *printers, "exit", "quit"}
        for at, each in enumerate(body):
            if not isinstance(each, _DEFINITIONS) and (
                at >= stop or (at < start and unwanted & _used_names(each))
            ):
                unwanted |= _bound_names(each)
                first, last = each.lineno - 1, each.end_lineno or each.lineno
                lines[first:last] = [""] * (last - first)
        span = f"lines {body[start].lineno} to {body[stop - 1].end_lineno}"
        yield "\n".join(lines).rstrip() + "\n", span


def _main_body(
    body: list[ast.stmt], functions: dict[str, ast.FunctionDef], readers: Collection[str]
) -> list[ast.stmt]:
    """The statements that do the reading, inside a main guard or a `main()` if there is one."""
    match [each for each in body if _reads(each, readers)]:
        case [ast.If(test=ast.Compare(left=ast.Name(id="__name__"))) as guard]:
            return _main_body(guard.body, functions, readers)
        case [ast.Expr(value=ast.Call(func=ast.Name(id=name)))] if name in functions:
            return _main_body(functions.pop(name).body, functions, readers)
    return body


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
    """The names that a statement uses, and `stdin`, `stdout` or `exit` as an attribute of any."""
    nodes = list(ast.walk(statement))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    attributes = {n.attr for n in nodes if isinstance(n, ast.Attribute)}
    return names | attributes & {"stdin", "stdout", "exit"}


def _bound_names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
