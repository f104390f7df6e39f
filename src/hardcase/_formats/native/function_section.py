"""The `function` of a problem file, and tests that are its arguments or Python assertions."""

from __future__ import annotations

import re
from collections.abc import Mapping

from hardcase._inputs.format import InputFormat
from hardcase._problem.calls import input_of, json_line
from hardcase._problem.function_tasks import Assertions, Function
from hardcase._problem.signature import Signature, ValueType, parse_signature
from hardcase._problem.tasks import Task
from hardcase._problem.yaml_node import Node
from hardcase._text import did_you_mean

_NAMES = r"[^\W\d]\w*(\s*,\s*[^\W\d]\w*)*"


def read_function(node: Node, input_format: InputFormat | None) -> Function | Assertions:
    """A signature gives tests of arguments. Bare names give tests of assertions."""
    text = ", ".join(item.text().strip() for item in node.one_or_many())
    if re.fullmatch(_NAMES, text):
        if input_format:
            raise node.error("an `input` format needs a signature, as in f(xs: list[int]) -> int")
        return Assertions(names=tuple(re.findall(r"\w+", text)))
    try:
        signature = parse_signature(text)
    except ValueError as cause:
        raise node.error(f"function: {cause}") from cause
    if input_format:
        from hardcase._inputs.arguments import names_of

        names = sorted(names_of(input_format.spec))
        for name in (name for name, _ in signature.parameters if name not in names):
            raise node.error(f"the `input` format has no field {name}{did_you_mean(name, names)}")
    return Function(name=signature.name, signature=signature)


class FunctionTests:
    """Turns a test's `args`, `returns` or `code` into the bytes of its input and its answer."""

    def __init__(self, task: Task, input_format: InputFormat | None) -> None:
        self._signature = task.signature if isinstance(task, Function) else None
        self._format = input_format
        self.input_key = "args" if self._signature else "code"
        self.output_key = "returns"

    def input(self, node: Node) -> bytes:
        if self._signature is None:
            return _code(node)
        try:
            return input_of(self._signature, self._format, _arguments(node, self._signature))
        except ValueError as cause:
            raise node.error(f"args: {cause}") from cause

    def output(self, node: Node) -> bytes:
        if self._signature is None:
            raise node.error("assertions need no `returns`; for that, give `function` a signature")
        return json_line(_value(node, self._signature.returns))


def _code(node: Node) -> bytes:
    code = node.lines()
    try:
        compile(code, "test", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as cause:
        raise node.error(f"the test's code is not Python: {cause}") from cause
    return code.encode()


def _arguments(node: Node, signature: Signature) -> list[object]:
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
        case "optional":
            is_none = node.is_null or (node.value == "None" and not node.style)
            return None if is_none else _value(node, kind.inner[0])
        case "str":
            value = node.text()
        case "bool":
            value = node.flag()
        case "float":
            value = node.number()
        case "dict":
            value = {key: _value(each, kind.inner[1]) for key, each in node.entries().items()}
        case "list" | "set" | "tuple":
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
