"""What a signature adds to a Python call: nodes, an argument that is changed, or a class."""

from __future__ import annotations

import builtins

from hardcase._programs.drivers import load_solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


class Cycle:
    """Takes the place of nodes that lead back to themselves."""


_LINKS = {"ListNode": ("next",), "TreeNode": ("left", "right")}
_MOST_NODES = 1 << 21  # trees may share their branches, so only the size tells of a cycle


def load(path: str, name: str, signature: dict[str, Any]) -> Callable[..., Any]:
    """Return a function from a test's arguments to its answer, both as plain data.

    `signature` has `changes`, and by name each function's types: its parameters', then its own.
    """
    vars(builtins).update(ListNode=ListNode, TreeNode=TreeNode)
    namespace = load_solution.load(path)
    target, types, changes = (
        load_solution.find(namespace, name),
        signature["types"],
        signature["changes"],
    )

    def built(kind: list[Any], values: list[Any]) -> Any:
        return _nodes(namespace.get(kind[0]) or getattr(builtins, kind[0]), _LINKS[kind[0]], values)

    def call(function: Any, name: str, arguments: Any) -> Any:
        *parameters, returns = types[name]
        given = [_mapped(built, parameters[at], each) for at, each in enumerate(arguments)]
        value = function(*given)
        if changes is not None:
            return _mapped(_listed, parameters[changes], given[changes])
        return (
            None
            if returns == ["None"] and function is not target
            else _mapped(_listed, returns, value)
        )

    def drive(names: list[str], arguments: list[Any]) -> list[Any]:
        made = call(target, name, arguments[0])
        return [None] + [
            call(getattr(made, x), x, arguments[at]) for at, x in enumerate(names) if at
        ]

    return drive if len(types) > 1 else lambda *arguments: call(target, name, arguments)


def _mapped(convert: Callable[[list[Any], Any], Any], kind: list[Any], value: Any) -> Any:
    """Convert the nodes within a value."""
    if kind[0] in _LINKS:
        return convert(kind, value)
    if "Node" not in str(kind) or value is None:
        return value
    if kind[0] == "optional":
        return _mapped(convert, kind[1], value)
    if isinstance(value, dict):
        return {key: _mapped(convert, kind[-1], each) for key, each in value.items()}
    if not isinstance(value, (list, tuple)):
        return value
    items = [_mapped(convert, kind[1 + at % (len(kind) - 1)], x) for at, x in enumerate(value)]
    return tuple(items) if kind[0] == "tuple" else items


def _nodes(kind: Any, links: tuple[str, ...], values: list[Any]) -> Any:
    nodes = [None if each is None else kind(each) for each in values]
    children = iter(nodes[1:])
    for node in nodes:
        for link in links if node is not None else ():
            setattr(node, link, next(children, None))
    return nodes[0] if nodes else None


def _listed(kind: list[Any], first: Any) -> Any:
    nodes, seen, links = [first], set(), _LINKS[kind[0]]
    for node in nodes:
        if node is not None:
            if not all(hasattr(node, each) for each in ("val", *links)):
                return (first,) if type(first) is list else first
            if id(node) in seen and (len(links) == 1 or len(nodes) > _MOST_NODES):
                return Cycle()
            seen.add(id(node))
            nodes += [getattr(node, each) for each in links]
    while nodes and nodes[-1] is None:
        nodes.pop()
    return [None if node is None else node.val for node in nodes]
