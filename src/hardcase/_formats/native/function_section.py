"""The `function` of a problem file, and tests that are its arguments or Python assertions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from hardcase._formats.native.rules_section import find_path
from hardcase._inputs.format import InputFormat
from hardcase._problem.calls import input_of, json_line
from hardcase._problem.function_tasks import Assertions, Function, PythonSetup
from hardcase._problem.model import Problem
from hardcase._problem.signature import Signature, ValueType, parse_signature
from hardcase._problem.tasks import Task
from hardcase._problem.yaml_node import Node
from hardcase._programs.references import reference_source
from hardcase._text import did_you_mean

_NAMES = r"[^\W\d]\w*(\s*,\s*[^\W\d]\w*)*"
_MOST_FILE_MIB = 16


def read_function(node: Node, input_format: InputFormat | None) -> Function | Assertions:
    """A signature gives tests of arguments. Bare names give tests of assertions."""
    parts = [_signature_text(item) for item in node.one_or_many()]
    text = ", ".join(parts)
    if re.fullmatch(_NAMES, text):
        if input_format:
            raise node.error("an `input` format needs a signature, as in f(xs: list[int]) -> int")
        return Assertions(names=tuple(re.findall(r"\w+", text)), python=PythonSetup(packages=True))
    try:
        signature = parse_signature(*parts)
    except ValueError as cause:
        raise node.error(f"function: {cause}") from cause
    if input_format and signature.methods:
        raise node.error("a class's tests are lists of calls, which an `input` format cannot hold")
    if input_format:
        from hardcase._inputs.arguments import names_of

        names = sorted(names_of(input_format.spec))
        for name in (name for name, _ in signature.parameters if name not in names):
            raise node.error(f"the `input` format has no field {name}{did_you_mean(name, names)}")
    return Function(name=signature.name, signature=signature, input_format=input_format)


def _signature_text(node: Node) -> str:
    if node.is_mapping:  # YAML takes `f(x: int)` for a key and a value
        raise node.error("function: put each signature in quotes")
    return node.text().strip()


def with_files(task: Task, key: str, node: Node, folder: Path, root: Path) -> Assertions:
    """Add the `test_files` or the `shared_files`."""
    if not isinstance(task, Assertions):
        raise node.error(f"`{key}` goes with tests as code, whose `function` is a bare name")
    files: dict[str, bytes] = {}
    for each in node.one_or_many():
        path = find_path(each, folder, root)
        if not (path.is_file() and path.resolve().is_relative_to(root.resolve())):
            raise each.must_be("a file of this problem set")
        if path.stat().st_size > _MOST_FILE_MIB << 20:
            raise each.must_be(f"a file of at most {_MOST_FILE_MIB} MiB")
        if path.name in files or not task.can_have_file(path.name):
            raise each.error(f"{key}: the name {path.name} is taken; rename the file")
        files[path.name] = path.read_bytes()
    return replace(task, **{key: files})


def with_reference(problem: Problem) -> Problem:
    """Assertions are judged with the help of the main reference, where there is one."""
    task, main = problem.judging.task, problem.authoring.main_reference
    if not (main and isinstance(task, Assertions)):
        return problem
    return problem.with_judging(task=replace(task, reference=reference_source(main)))


class FunctionTests:
    """Turns a test's `args`, `returns` or `code` into the bytes of its input and its answer."""

    def __init__(self, task: Task, input_format: InputFormat | None) -> None:
        self._signature = task.signature if isinstance(task, Function) else None
        self._format = input_format
        self.input_key = "args" if self._signature else "code"
        self.output_key = "returns"
        self._latest: list[object] = []  # a class's calls say what types its answer has

    def input(self, node: Node) -> bytes:
        if self._signature is None:
            return _code(node)
        try:
            self._latest = _arguments(node, self._signature)
            return input_of(self._signature, self._format, self._latest)
        except ValueError as cause:
            raise node.error(f"args: {cause}") from cause

    def output(self, node: Node) -> bytes:
        if self._signature is None:
            raise node.error("assertions need no `returns`; for that, give `function` a signature")
        if self._signature.methods and not self._latest:
            raise node.error("`returns` needs the test's `args`, which say what is called")
        return json_line(_value(node, self._signature.answer_type(self._latest)))


def _code(node: Node) -> bytes:
    code = node.lines()
    try:
        compile(code, "test", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as cause:
        raise node.error(f"the test's code is not Python: {cause}") from cause
    return code.encode()


def _arguments(node: Node, signature: Signature) -> list[object]:
    if signature.methods:
        if len(node.items()) != 2 or len({len(each.items()) for each in node.items()}) != 1:
            return signature.arguments(None)  # which says what is wanted
        called = [each.text() for each in node.items()[0].items()]
        calls = zip(called, node.items()[1].items(), strict=True)
        return signature.arguments([called, [_arguments(b, signature.method(a)) for a, b in calls]])
    names = [name for name, _ in signature.parameters]
    given: Mapping[str, Node] = {}
    if node.is_mapping:
        given = node.fields(names)
    elif len(node.items()) == len(names):
        given = dict(zip(names, node.items(), strict=True))
    if len(given) != len(names) or (not names and node.items()):
        raise node.must_be(f"a list with one value for each parameter: [{', '.join(names)}]")
    return [_value(given[name], kind) for name, kind in signature.parameters]


def _value(node: Node, kind: ValueType) -> object:
    """The type says what YAML's `no` or `007` means."""
    value: object
    match kind.name:
        case "optional" | "None" | "ListNode" | "TreeNode" if node.is_null or (
            node.value == "None" and not node.style
        ):
            value = None
        case "None":
            raise node.must_be("null, as that call returns nothing")
        case "optional":
            return _value(node, kind.inner[0])
        case "ListNode" | "TreeNode":
            value = [
                _value(each, ValueType("optional", (ValueType("int"),))) for each in node.items()
            ]
        case "str" | "char":
            value = node.text()
        case "bool":
            value = node.flag()
        case "float":
            value = node.number()
        case "dict":
            value = {key: _value(each, kind.inner[1]) for key, each in node.entries().items()}
        case "list" | "unordered" | "set" | "tuple":
            items = node.items()
            types = kind.inner if kind.name == "tuple" else kind.inner * len(items)
            if len(items) != len(types):
                raise node.must_be(f"a list of {len(types)} values")
            value = [_value(item, each) for item, each in zip(items, types, strict=True)]
        case "bigint" if re.fullmatch(r"-?[0-9]{1,4000}", node.text()):
            value = int(node.text())
        case _:
            value = node.integer()
    try:
        return kind.held(value)
    except ValueError as cause:
        raise node.error(f"{node.key}: {cause}") from cause
