"""The names that LeetCode gives a Python solution without an import."""

from __future__ import annotations

import builtins
import functools
import re
from importlib import import_module
from importlib.util import find_spec

# The order matters: a later module's names replace an earlier one's.
_MODULES = (
    *("string", "re", "datetime", "collections", "heapq", "bisect", "copy", "math", "random"),
    *("statistics", "itertools", "functools", "operator", "io", "sys", "json"),
)
_SORTED_CONTAINERS = ("SortedList", "SortedDict", "SortedSet")
_RECURSION_LIMIT = 100_000


def leetcode_imports(code: bytes) -> str:
    """Import just those that the code uses and lacks, as importing all would slow every run."""
    import symtable

    try:
        tables = [symtable.symtable(code.decode("utf-8-sig", "replace"), "", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    own = {each.get_name() for each in tables[0].get_symbols() if each.is_local()}
    names: set[str] = set()
    for table in tables:
        tables += table.get_children()
        names |= {each.get_name() for each in table.get_symbols() if each.is_global()}
    missing = sorted(names - own - vars(builtins).keys() - {"ListNode", "TreeNode"})
    statements = [_statements().get(name, "") for name in missing]
    if re.search(rb"\bclass Solution\b|\b(Tree|List)Node\b", code):
        statements.append(f"__import__('sys').setrecursionlimit({_RECURSION_LIMIT})")
    # An older Python, such as PyPy, lacks some of the names.
    return "".join(f"try: {each}\nexcept ImportError: pass\n" for each in statements if each)


def uses_sorted_containers(code: bytes) -> bool:
    return any(name.encode() in code for name in _SORTED_CONTAINERS) and bool(
        find_spec("sortedcontainers")
    )


@functools.cache
def _statements() -> dict[str, str]:
    found = {name: f"from sortedcontainers import {name}" for name in _SORTED_CONTAINERS}
    # typing's Counter and OrderedDict only name those of collections.
    for name in ("typing", *_MODULES):
        module = import_module(name)
        public = getattr(module, "__all__", None) or [x for x in vars(module) if x[0] != "_"]
        found |= {each: f"from {name} import {each}" for each in public}
    return found | {name: f"import {name}" for name in (*_MODULES, "typing")}
