"""Reading a test's code, and rewriting it so that all of it runs and each check is counted."""

from __future__ import annotations

import ast
import builtins
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import Any

FILE = "<test>"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_STARTS_A_RUNNER = re.compile(
    r"((sys\.)?exit\(|raise SystemExit\(|\w+ = )?(unittest|pytest)\.main\("
)
_PATCHES = ("patch", "monkeypatch", "setattr")
_NEVER_PATCHED = ("unittest", "pytest", "mock", "__future__", "typing")
_OF_A_RECORD = ("__init__", "__repr__", "__str__", "__eq__", "__hash__", "__lt__")


class AssertionCode:
    def __init__(self, text: str, names: Collection[str], modules: Collection[str]) -> None:
        """`names` are known to be the submission's, and `modules` are names that it may go by."""
        self.text = text
        self._tree = ast.parse(text, FILE)
        self._nodes = list(ast.walk(self._tree))
        self.words = set(re.findall(r"\w+", text))
        self.called = {each.func.id for each in self._all(ast.Call) if type(each.func) is ast.Name}
        self.submission_modules = {"solution", "submission"}
        self._names = names
        self._counts_rounds = False
        self.checks = 0  # statements with an assertion, outside test functions
        self._imported: list[str] = []
        for node in self._all(ast.Import, ast.ImportFrom):
            for alias in node.names:
                self._note_import(getattr(node, "module", None), alias, names, modules)

    def _all(self, *kinds: type) -> Iterator[Any]:
        return (node for node in self._nodes if type(node) in kinds)

    def _note_import(
        self, within: str | None, alias: ast.alias, names: Collection[str], modules: Collection[str]
    ) -> None:
        from importlib.util import find_spec

        module = within or alias.name
        used = {alias.name} | {
            each.attr
            for each in self._all(ast.Attribute)
            if getattr(each.value, "id", None) == (alias.asname or alias.name)
        }
        is_likely = module in modules or not used.isdisjoint(names)
        if is_likely and "." not in module and not find_spec(module):
            self.submission_modules.add(module)
        self._imported.append(f"{within}.{alias.name}" if within else module)

    def imports(self) -> list[list[str]]:
        """Each name that its top level imports from a library, with the statement."""
        found = []
        for node in self._tree.body:
            within = getattr(node, "module", None)
            if isinstance(node, ast.Import | ast.ImportFrom) and within != "__future__":
                for alias in node.names:
                    start = f"from {within} import" if within else "import"
                    name = alias.asname or alias.name.partition(".")[0]
                    if (within or alias.name) not in self.submission_modules and name != "*":
                        found.append([name, f"{start} {ast.unparse(alias)}"])
        return found

    def patched_holders(self) -> list[str]:
        """The dotted names of the modules and classes whose attributes it may replace."""
        assigns = any(
            type(each.ctx) is ast.Store and getattr(each.value, "id", "") in self._imported
            for each in self._all(ast.Attribute)
        )
        if not assigns and self.words.isdisjoint(_PATCHES):
            return []
        texts = [each.value for each in self._all(ast.Constant) if type(each.value) is str]
        paths = {each.rpartition(".")[0] for each in texts if re.fullmatch(r"\w+(\.\w+)+", each)}
        paths |= {*self._imported, *["os.path"] * ("os" in self._imported)}
        left_alone = (*_NEVER_PATCHED, *self.submission_modules)
        return sorted(each for each in paths if each.partition(".")[0] not in left_alone)

    def record_classes(self) -> list[str]:
        """Its classes that only hold data, such as ListNode. A solution may name them."""
        return [
            node.name
            for node in self._tree.body
            if isinstance(node, ast.ClassDef)
            and not (node.bases or node.name.startswith("Test"))
            and all(each.name in _OF_A_RECORD for each in node.body if isinstance(each, _FUNCTIONS))
        ]

    def decorated_classes(self) -> list[str]:
        """Its classes with a decorator that is neither its own nor a library's."""
        own = {each.name for each in self._all(*_FUNCTIONS)}
        own |= {name for name, _ in self.imports()}

        def first_name(node: Any) -> str:
            return next((each.id for each in ast.walk(node) if type(each) is ast.Name), "")

        return [
            node.name
            for node in self._all(ast.ClassDef)
            if not own.issuperset(map(first_name, node.decorator_list))
        ]

    def compiled(self, counts_rounds: bool) -> Any:
        """The code calls `__check__`, `__started__` and `__take__`, which its runner provides."""
        self._counts_rounds = counts_rounds
        self._tree.body = self._rewritten(self._tree.body, at_top=True)
        return compile(ast.fix_missing_locations(self._tree), FILE, "exec", dont_inherit=True)

    def _rewritten(self, statements: list[ast.stmt], *, at_top: bool) -> list[ast.stmt]:
        return [self._rewritten_one(node, at_top) for node in statements]

    def _rewritten_one(self, node: Any, at_top: bool) -> Any:
        if isinstance(node, _FUNCTIONS):
            if at_top and node.name == "check":  # HumanEval's
                node.body = self._rewritten(node.body, at_top=False)
            elif at_top and node.name.startswith("test"):
                node.body.insert(0, _statement(f"__started__({node.name!r})", node))
        elif isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
            node.body = self._rewritten(node.body, at_top=at_top)
        elif isinstance(node, ast.ImportFrom) and node.module in self.submission_modules and at_top:
            names = {each.asname or each.name: each.name for each in node.names if each.name != "*"}
            if node.names[0].name == "*":  # the submission must not choose which built-ins to hide
                names = {
                    each: each
                    for each in self._names
                    if each in self.words and hasattr(builtins, each)
                }
            return _statement(f"__take__({names!r})", node)
        elif "main" in self.words and _STARTS_A_RUNNER.match(ast.unparse(node)):
            return _statement("pass", node)  # its tests are found and run afterwards
        elif _has_assertion(node):
            self.checks += 1
            counted = _statement("with __check__: pass", node)
            if self._counts_rounds and self._has_fixed_rounds(node):
                rounds = _statement("__check__.rounds()", node).value
                rounds.args, counted.body = [node.iter], node.body
                node.iter, node.body = rounds, [counted]
                return node
            counted.body = [node]
            return counted
        return node

    def _has_fixed_rounds(self, node: ast.stmt) -> bool:
        """Whether it is a loop over the test's own cases, on which the submission has no effect."""
        if not isinstance(node, ast.For) or node.orelse:
            return False
        if any(isinstance(each, ast.Break | ast.Return) for each in ast.walk(node)):
            return False
        stored = [each.id for each in self._all(ast.Name) if type(each.ctx) is ast.Store]
        written = {
            target.id
            for each in self._all(ast.Assign)
            if isinstance(each.value, ast.List | ast.Tuple | ast.Dict)
            for target in each.targets
            if isinstance(target, ast.Name) and stored.count(target.id) == 1
        }
        used = [each.id for each in ast.walk(node.iter) if isinstance(each, ast.Name)]
        is_display = isinstance(node.iter, ast.List | ast.Tuple) and ast.Starred not in map(
            type, node.iter.elts
        )
        return is_display or written.union(("range", "zip", "enumerate", "len")).issuperset(used)

    def statement_at(self, line: int) -> ast.stmt | None:
        """The innermost statement at a line, as it was written."""
        statements = (each for each in ast.walk(ast.parse(self.text)) if isinstance(each, ast.stmt))
        within = [
            each for each in statements if _first_line(each) <= line <= (each.end_lineno or 0)
        ]
        return within[-1] if within else None

    def is_library(self, name: str) -> bool:
        """Whether a name that it has not imported means a standard module, such as `math`."""
        return (
            (name in sys.stdlib_module_names or name == "pytest")
            and name not in self.called
            and any(getattr(each.value, "id", None) == name for each in self._all(ast.Attribute))
        )


def _first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def _statement(text: str, place: ast.stmt) -> Any:
    (statement,) = ast.parse(text).body
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement


def _has_assertion(node: ast.AST) -> bool:
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.expr)):
        return False
    if isinstance(node, ast.Assert):
        return not (isinstance(node.test, ast.Constant) and node.test.value)
    return any(map(_has_assertion, ast.iter_child_nodes(node)))
