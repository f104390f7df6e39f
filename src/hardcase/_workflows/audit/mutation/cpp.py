"""Mistakes in C and C++."""

from __future__ import annotations

import re
from collections.abc import Iterator

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from hardcase._workflows.audit.mutation import edits
from hardcase._workflows.audit.mutation.edits import Edit, parts, replace_node, text, walk

_NARROWER_TYPES = {
    **dict.fromkeys(("long long", "long long int", "long", "long int", "int64_t"), "int"),
    **dict.fromkeys(("unsigned long long", "unsigned long", "uint64_t"), "unsigned"),
    **dict.fromkeys(("int", "int32_t"), "short"),
    **dict.fromkeys(("unsigned", "unsigned int", "uint32_t"), "unsigned short"),
    **dict.fromkeys(("__int128", "__int128_t"), "long long"),
    "short": "signed char",
    "long double": "double",
    "double": "float",
}
_TYPES = ("primitive_type", "sized_type_specifier", "type_identifier")
_LIMITS = {"INT_MAX": 2**31, "INT32_MAX": 2**31, "UINT_MAX": 2**32}
_LIMITS |= dict.fromkeys(("LONG_MAX", "LLONG_MAX", "INT64_MAX", "INFINITY"), 2**63)
# A change inside one of these calls cannot change the output.
_HOUSEKEEPING = ("assert", "sync_with_stdio", "tie", "reserve", "setvbuf", "exceptions")
_INPUT_OUTPUT = ("scanf", "printf", "puts", "putchar", "getchar", "getline", "fgets", "fflush")
_JUMPS = ("break_statement", "continue_statement", "return_statement")


def find_edits(code: bytes) -> Iterator[Edit]:
    parser = Parser(Language(tree_sitter_cpp.language()))
    root = parser.parse(code).root_node
    program = _Program(root)
    for node in walk(root, _is_ignored):
        if node.type == "preproc_arg":
            yield from _macro_edits(parser, program, node)
        else:
            yield from program.edits_at(node)


def _macro_edits(parser: Parser, program: _Program, body: Node) -> Iterator[Edit]:
    """The edits within a macro's body, which the grammar leaves unparsed."""
    if narrower := _NARROWER_TYPES.get(" ".join(text(body).split())):
        yield replace_node("narrower-type", body, narrower)
        return
    opening = b"void f(){"
    root = parser.parse(opening + (body.text or b"") + b"\n;}").root_node
    shift = body.start_byte - len(opening)
    for node in walk(root, _is_ignored):
        for edit in program.edits_at(node):
            if body.start_byte <= edit.start + shift and edit.end + shift <= body.end_byte:
                yield Edit(edit.kind, edit.start + shift, edit.end + shift, edit.replacement)


class _Program:
    """What the edits need to know about the file as a whole."""

    def __init__(self, root: Node) -> None:
        self._narrower = dict(_NARROWER_TYPES)
        self._functions: set[str] = set()
        self._scanf_targets: set[str] = set()
        for node in walk(root):
            if node.type == "function_declarator":
                self._functions.add(text(node.child_by_field_name("declarator")))
            elif node.type == "call_expression" and text(_callee(node)).endswith("scanf"):
                for argument in parts(node.child_by_field_name("arguments")):
                    self._scanf_targets.add(_first_name(argument))
            elif node.type in ("type_definition", "alias_declaration", "preproc_def"):
                self._note_alias(node)

    def _note_alias(self, node: Node) -> None:
        name = node.child_by_field_name("name") or node.child_by_field_name("declarator")
        meaning = node.child_by_field_name("type") or node.child_by_field_name("value")
        if narrower := self._narrower.get(" ".join(text(meaning).split())):
            self._narrower.setdefault(text(name), narrower)

    def edits_at(self, node: Node) -> Iterator[Edit]:
        match node.type:
            case "binary_expression":
                yield from edits.binary_edits(node)
                yield from _loop_bound_edits(node)
            case "assignment_expression":
                if operator := node.child_by_field_name("operator"):
                    yield from edits.other_operator(operator)
            case "number_literal":
                yield from _number_edits(node)
            case "identifier" if text(node) in _LIMITS:
                yield from edits.smaller_constants(node, _LIMITS[text(node)])
            case "true" | "false":
                yield replace_node("logic", node, "false" if node.type == "true" else "true")
            case "unary_expression" if text(node).startswith("!"):
                yield replace_node("logic", node, text(node)[1:])
            case "break_statement" if not _inside(node, "case_statement"):
                yield replace_node("logic", node, "continue;")
            case "continue_statement":
                yield replace_node("logic", node, "break;")
            case "call_expression":
                yield from self._call_edits(node)
            case "subscript_expression":
                yield from _index_edits(node)
            case "expression_statement" | "if_statement" if _can_be_forgotten(node):
                yield replace_node("omission", node, ";")
            case kind if kind in _TYPES:
                yield from self._type_edits(node)

    def _call_edits(self, call: Node) -> Iterator[Edit]:
        name = _callee(call)
        arguments = parts(call.child_by_field_name("arguments"))
        if name and "numeric_limits" in text(call) and text(name) == "max" and not arguments:
            yield from edits.smaller_constants(call, 2**31)
        elif name:
            yield from edits.opposite_function(name)
            if text(name) in self._functions:
                yield from edits.swap_arguments(call, arguments)

    def _type_edits(self, node: Node) -> Iterator[Edit]:
        narrower = self._narrower.get(" ".join(text(node).split()))
        owner = node.parent
        if not narrower or not owner or owner.child_by_field_name("type") != node:
            return
        if owner.type == "sized_type_specifier":
            return
        declared = {_first_name(name) for name in owner.children_by_field_name("declarator")}
        # scanf would write past the variable, which is another mistake than an overflow.
        if "main" in declared or declared & self._scanf_targets:
            return
        # Nobody picks `short` for a loop counter, a constant or a parameter.
        counter = owner.parent and owner.parent.type == "for_statement"
        constant = text(owner).startswith(("const ", "constexpr "))
        if narrower.endswith("short") and (counter or constant or "parameter" in owner.type):
            return
        yield replace_node("narrower-type", node, narrower)


def _is_ignored(node: Node) -> bool:
    match node.type:
        case "static_assert_declaration" | "preproc_call" | "attribute_declaration":
            return True
        case "call_expression":
            return text(_callee(node)) in _HOUSEKEEPING
        case "return_statement":  # the exit status
            function = _inside(node, "function_definition", "lambda_expression")
            return _first_name(function and function.child_by_field_name("declarator")) == "main"
    parent = node.parent
    return bool(parent and parent.type == "preproc_if" and node == parts(parent)[0])


def _inside(node: Node, *types: str) -> Node | None:
    outer = node.parent
    while outer and outer.type not in types:
        outer = outer.parent
    return outer


def _first_name(node: Node | None) -> str:
    names = (text(inner) for inner in walk(node) if inner.type == "identifier") if node else ()
    return next(iter(names), "")


def _callee(call: Node) -> Node | None:
    """The last name in f, std::f, f<T> or object.f."""
    node = call.child_by_field_name("function")
    while node and (inner := node.child_by_field_name("name") or node.child_by_field_name("field")):
        node = inner
    return node


def _loop_bound_edits(comparison: Node) -> Iterator[Edit]:
    """Make a loop stop one round early. The edit of its comparison adds a round."""
    loop, bound = comparison.parent, comparison.child_by_field_name("right")
    if not (loop and bound and loop.type == "for_statement") or bound.type == "number_literal":
        return
    operator = text(comparison.child_by_field_name("operator"))
    if operator in ("<", ">"):
        yield edits.off_by_one(bound, "-" if operator == "<" else "+")


def _number_edits(node: Node) -> Iterator[Edit]:
    literal = text(node).replace("'", "").lower()
    # The grammar takes a sign for part of the number.
    if literal.startswith("-"):
        if literal[1:].isdigit() and int(literal) > -edits.LARGE_NUMBER:
            yield replace_node("off-by-one", node, str(int(literal) + 1))
            yield replace_node("off-by-one", node, str(int(literal) - 1))
        for smaller in edits.smaller_constants(node, _magnitude(literal[1:])):
            yield replace_node("constant", node, "-" + smaller.replacement.decode())
    elif whole := re.fullmatch(r"(0x[0-9a-f]+|0b[01]+|[1-9][0-9]*|0)([ul]*)", literal):
        digits, suffix = whole[1], whole[2].upper()
        # A larger array is never a mistake.
        is_size = _inside(node, "array_declarator") is not None
        if digits == "0" and _is_position(node):  # nobody starts at -1
            yield replace_node("off-by-one", node, "1" + suffix)
        else:
            yield from edits.integer_edits(node, int(digits, 0), suffix, grow=not is_size)
        if "L" in suffix and int(digits, 0) < 2**31:
            yield replace_node("narrower-type", node, digits)
    elif real := re.fullmatch(r"((?=.*[.e])[0-9.]+(?:e[-+]?[0-9]+)?)([fl]?)", literal):
        yield from edits.float_edits(node, float(real[1]), real[2])


def _is_position(number: Node) -> bool:
    """Whether it is an index, or where a loop starts."""
    loop = _inside(number, "for_statement")
    start = loop and loop.child_by_field_name("initializer")
    if start and start.start_byte <= number.start_byte < start.end_byte:
        return True
    return bool(number.parent and number.parent.type == "subscript_argument_list")


def _magnitude(literal: str) -> float:
    try:
        return float(literal.rstrip("ul"))
    except ValueError:
        return 0


def _index_edits(outer: Node) -> Iterator[Edit]:
    inner = outer.child_by_field_name("argument")
    if inner and inner.type == "subscript_expression":
        indices = [parts(node.child_by_field_name("indices")) for node in (inner, outer)]
        if len(indices[0]) == len(indices[1]) == 1:
            yield from edits.swap_nodes(indices[0][0], indices[1][0], outer)


def _can_be_forgotten(statement: Node) -> bool:
    """Whether it is an update, a reset or a guard such as `if (seen[v]) continue;`."""
    if statement.type == "if_statement":
        body = statement.child_by_field_name("consequence")
        steps = parts(body) if body and body.type == "compound_statement" else [body]
        last = steps[-1] if steps else None
        return bool(last and last.type in _JUMPS) and len(parts(statement)) == 2
    expression = next(iter(parts(statement)), None)
    if expression and expression.type == "call_expression":
        return text(_callee(expression)) not in _INPUT_OUTPUT + _HOUSEKEEPING
    return bool(expression and expression.type in ("assignment_expression", "update_expression"))
