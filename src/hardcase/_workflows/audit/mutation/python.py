"""Mistakes in Python."""

from __future__ import annotations

import math
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from hardcase._workflows.audit.mutation import edits
from hardcase._workflows.audit.mutation.edits import Edit, parts, replace_node, text, walk

_INFINITIES = ("math.inf", "inf", "sys.maxsize", 'float("inf")', "float('inf')")
# A change inside one of these calls cannot change the output.
_HOUSEKEEPING = ("sys.setrecursionlimit", "setrecursionlimit", "threading.stack_size", "sys.exit")
_INPUT_OUTPUT = ("print", "input", "main", "sys.stdout.write", "sys.stdout.flush")
_NEVER_RUN = ("assert_statement", "type", "decorator", "import_statement", "import_from_statement")
_JUMPS = ("break_statement", "continue_statement", "return_statement")


def find_edits(code: bytes) -> Iterator[Edit]:
    root = Parser(Language(tree_sitter_python.language())).parse(code).root_node
    functions = {
        text(node.child_by_field_name("name"))
        for node in walk(root)
        if node.type == "function_definition"
    }
    for node in walk(root, _is_ignored):
        yield from _edits_at(node, functions)


def _edits_at(node: Node, functions: set[str]) -> Iterator[Edit]:
    match node.type:
        case "call" | "attribute" | "identifier" if _is_infinity(node):
            yield from edits.smaller_constants(node, math.inf)
        case "binary_operator" if power := _power(node):
            yield from edits.integer_edits(node, power)
        case "binary_operator" | "boolean_operator":
            yield from edits.binary_edits(node)
            yield from _float_division(node)
        case "comparison_operator":
            for operator in node.children_by_field_name("operators"):
                yield from edits.other_operator(operator)
                if operator.type in ("in", "not in"):
                    yield replace_node(
                        "logic", operator, "not in" if operator.type == "in" else "in"
                    )
        case "augmented_assignment":
            if assignment := node.child_by_field_name("operator"):
                yield from edits.other_operator(assignment)
        case "integer" | "float" if node.is_named:
            yield from _number_edits(node)
        case "true" | "false":
            yield replace_node("logic", node, "False" if node.type == "true" else "True")
        case "not_operator":
            yield replace_node("logic", node, text(node.child_by_field_name("argument")))
        case "break_statement" | "continue_statement":
            yield replace_node("logic", node, "break" if text(node) == "continue" else "continue")
        case "call":
            yield from _call_edits(node, functions)
        case "subscript":
            yield from _index_edits(node)
        case "expression_statement" | "if_statement" if _can_be_forgotten(node):
            yield replace_node("omission", node, "pass")


def _is_ignored(node: Node) -> bool:
    if node.type == "call":
        return _callee(node) in _HOUSEKEEPING
    if node.type == "comparison_operator":
        return "__name__" in text(node)
    if node.type == "integer":
        return bool(node.parent and _power(node.parent))
    return node.is_named and node.type in _NEVER_RUN


def _callee(call: Node) -> str:
    return text(call.child_by_field_name("function"))


def _is_infinity(node: Node) -> bool:
    owner = node.parent
    if owner and (owner.type == "attribute" or owner.child_by_field_name("left") == node):
        return False
    return text(node) in _INFINITIES


def _power(node: Node) -> int | None:
    """The value of a large constant that is written as 10**9 or 1 << 60."""
    operator = text(node.child_by_field_name("operator"))
    base, exponent = (text(node.child_by_field_name(side)) for side in ("left", "right"))
    if operator not in ("**", "<<") or not (base.isdecimal() and exponent.isdecimal()):
        return None
    if len(base) > 2 or len(exponent) > 3:
        return None
    value: int = int(base) ** int(exponent) if operator == "**" else int(base) << int(exponent)
    return value if value >= edits.LARGE_NUMBER else None


def _number_edits(node: Node) -> Iterator[Edit]:
    try:
        if node.type == "integer":
            yield from edits.integer_edits(node, int(text(node), 0))
        else:
            yield from edits.float_edits(node, float(text(node)))
    except ValueError:  # an imaginary number
        return


def _float_division(node: Node) -> Iterator[Edit]:
    """Divide through a float, which is how Python's integers lose digits."""
    if text(node.child_by_field_name("operator")) == "//":
        left, right = (text(node.child_by_field_name(side)) for side in ("left", "right"))
        yield replace_node("narrower-type", node, f"int({left} / {right})")


def _call_edits(call: Node, functions: set[str]) -> Iterator[Edit]:
    name = call.child_by_field_name("function")
    listed = call.child_by_field_name("arguments")
    arguments = parts(listed) if listed and listed.type == "argument_list" else []
    if name:
        yield from edits.opposite_function(name)
    if text(name) in functions:
        yield from edits.swap_arguments(call, arguments)
    elif text(name) == "sorted" and len(arguments) == 1 and name:
        yield replace_node("omission", name, "list")
    elif text(name) == "range" and all(part.type != "list_splat" for part in arguments):
        for end in arguments[:2]:
            if not any(part.type == "integer" for part in (end, *parts(end)[-1:])):
                yield edits.off_by_one(end, "-")
                yield edits.off_by_one(end, "+")
        if len(arguments) == 1:
            yield replace_node("off-by-one", arguments[0], f"1, {text(arguments[0])}")


def _index_edits(outer: Node) -> Iterator[Edit]:
    indices = outer.children_by_field_name("subscript")
    inner = outer.child_by_field_name("value")
    if len(indices) == 1 and inner and inner.type == "subscript":
        indices = inner.children_by_field_name("subscript") + indices
    if len(indices) == 2 and all(index.type != "slice" for index in indices):
        yield from edits.swap_nodes(indices[0], indices[1], outer)


def _can_be_forgotten(statement: Node) -> bool:
    """Whether it is an update, a reset or a guard such as `if seen: continue`."""
    if statement.type == "if_statement":
        steps = parts(statement.child_by_field_name("consequence"))
        return bool(steps) and steps[-1].type in _JUMPS and len(parts(statement)) == 2
    expression = next(iter(parts(statement)), None)
    if expression and expression.type == "call":
        return _callee(expression) not in _INPUT_OUTPUT + _HOUSEKEEPING
    if expression and expression.type == "assignment":
        target = expression.child_by_field_name("left")
        return bool(target and target.type == "subscript")
    return bool(expression and expression.type == "augmented_assignment")
