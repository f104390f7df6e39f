"""Telling from a test's code alone that the link to the submission cannot be relied on to carry it.

No submission has a say in this, so none can bring a refusal about or be failed for want of one.
"""

from __future__ import annotations

import ast
import functools
import re
import sys
import warnings
from collections.abc import Iterator
from importlib.util import find_spec

from hardcase._programs.python_statements import python_tree

# A reference passes with these for the wrong reason.
_MEASURES = r"tracemalloc\.(get_|take_).*|resource\.getrusage|time\.(process|thread)_time.*"
# By a pattern of dotted names, what a test that uses one may do.
_DOUBTFUL = {
    r"threading\.(Thread|Timer)|_thread\.start_new.*|concurrent\.futures\.\w+Executor"
    r"|asyncio\.to_thread": "calls the submission from threads, which the link takes one at a time",
    r"multiprocessing\.(Process|Pool|pool|get_context).*|os\.fork": "forks",
    r"subprocess\.(run|Popen|call|check_|get).*|os\.(system|popen)|runpy\.run_.*|exec"
    r"|importlib\.(reload|util\.spec_from_file_location)|doctest\.\w+": "runs other code",
    r"sys\.set(trace|profile)|(cProfile|profile|trace)\.(run|Profile|Trace).*"
    r"|traceback\.(extract|walk)_tb|sys\._getframe"
    r"|inspect\.(stack|trace|currentframe|getinnerframes)": "reads the call stack",
    r"weakref\.\w+|gc\.get_(objects|refer).*|sys\.getrefcount": "watches the lives of objects",
    r"memoryview|xml\.etree\.ElementTree\.(Element|XML|fromstring|parse)": (
        "makes objects that cannot cross"
    ),
}
# Their objects cross, or stay within the test.
_CARRIED_PACKAGES = ("numpy", "pytest", "mock", "hypothesis", "parameterized", "typing_extensions")


@functools.lru_cache(maxsize=32)
def why_not_python(code: str) -> str:
    """Empty if the test can be read."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        return f"the test is not valid Python: {error.msg} (line {error.lineno})"
    except (ValueError, RecursionError) as error:
        return f"the test is not valid Python: {error}"
    return ""


def why_never_carried(code: str) -> str:
    """Empty if there is no such cause."""
    found = next((name for name in _library_names(code) if re.fullmatch(_MEASURES, name)), "")
    return found and f"with {found}, it would measure its own process and not the submission's"


def why_in_doubt(code: str, own_modules: tuple[str, ...]) -> str:
    """Why only a reference could show that it is carried. Empty if nothing suggests otherwise."""
    known = {*sys.stdlib_module_names, *_CARRIED_PACKAGES, *own_modules, "__main__"}
    imported = {each.partition(".")[0] for each in _imports(code).values()}
    for name in _library_names(code):
        for pattern, what in _DOUBTFUL.items():
            if re.fullmatch(pattern, name):
                return f"with {name}, it {what}"
        if (package := name.partition(".")[0]) in imported - known and find_spec(package):
            return f"it uses {package}, whose objects may not cross"
    return ""


@functools.lru_cache(maxsize=4)
def _nodes(code: str) -> list[ast.AST]:
    tree = python_tree(code)
    return list(ast.walk(tree)) if tree else []


def _imports(code: str) -> dict[str, str]:
    """The dotted name that each imported name stands for. Those of `import *` end with a star."""
    found = {}
    for node in _nodes(code):
        if isinstance(node, ast.Import):
            for each in node.names:
                first = each.name.partition(".")[0]
                found[each.asname or first] = each.name if each.asname else first
        elif isinstance(node, ast.ImportFrom) and node.module:
            for each in node.names:
                whole = f"{node.module}.{each.name}"
                found[whole if each.name == "*" else each.asname or each.name] = whole
    return found


@functools.lru_cache(maxsize=32)  # every sample of a task has the same test
def _library_names(code: str) -> tuple[str, ...]:
    """The dotted names that it uses, with imported ones spelt out."""
    imports = _imports(code)
    starred = [each[:-1] for each in imports if each.endswith("*")]

    def spellings(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Attribute):
            yield from (f"{each}.{node.attr}" for each in spellings(node.value))
        elif isinstance(node, ast.Name):
            yield imports.get(node.id, node.id)
            yield from (each + node.id for each in starred if node.id not in imports)

    return tuple(dict.fromkeys(name for node in _nodes(code) for name in spellings(node)))
