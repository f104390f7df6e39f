"""A validator program that needs nothing but Python.

It is this package's own validating modules joined into one file, so the two cannot disagree.
"""

from __future__ import annotations

import ast
import pprint
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import resources

from hardcase._inputs.syntax.nodes import Spec

_READERS = (
    "compact",
    "connectivity",
    "polygons",
    "read_elements",
    "read_field",
    "read_graph",
    "read_steps",
    "read",
)
_MODULES = ("syntax/nodes", "syntax/evaluate", *(f"validate/{name}" for name in _READERS))
_MAIN = """
if __name__ == "__main__":
    import sys

    data = sys.stdin.buffer.read()
    named = [name for flag, name in zip(sys.argv, sys.argv[1:]) if flag == "--group"]
    formats = [GROUPS[name] for name in named if name in GROUPS] or [FORMAT]
    reason = next(filter(None, (fault(each, data) for each in formats)), None)
    if reason is not None:
        print(reason, file=sys.stderr)
    sys.exit(42 if reason is None else 43)
"""


def validator_program(spec: Spec, constraints: Iterable[str], groups: Mapping[str, Spec]) -> str:
    """The program's text, with the constraints as a comment at its head."""
    bounds = [line.replace("≤", "<=").replace("≥", ">=").replace("≠", "!=") for line in constraints]
    narrowed = {name: replace(each, origin="") for name, each in groups.items()}
    parts = [
        "#!/usr/bin/env python3",
        "# An input validator, written by hardcase from the problem's declared format.",
        "# It reads a test on standard input, and exits with 42 if it is valid and 43 if not.",
        *(f"#   {ascii(line)[1:-1]}" for line in bounds),
        "from __future__ import annotations",
        *map(_code_of, _MODULES),
        f"FORMAT = {pprint.pformat(replace(spec, origin=''), width=100, sort_dicts=False)}",
        "# The narrower formats that `--group NAME` chooses.",
        f"GROUPS = {pprint.pformat(narrowed, width=100, sort_dicts=False)}",
        _MAIN,
    ]
    return "\n".join(parts).encode("ascii", "backslashreplace").decode()


def _code_of(module: str) -> str:
    """A module's text without its docstring and without its imports of the others."""
    text = resources.files("hardcase._inputs").joinpath(f"{module}.py").read_text("utf-8")
    tree = ast.parse(text)
    dropped = [tree.body[0]] + [
        node
        for node in tree.body
        if (isinstance(node, ast.ImportFrom) and (node.module or "").startswith(("hardcase", "__")))
        or (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING")
    ]
    lines = text.splitlines()
    for node in reversed(dropped):
        del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines) + "\n"
