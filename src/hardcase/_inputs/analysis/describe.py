"""A format's bounds in words, for statements."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hardcase._errors import ProblemError
from hardcase._inputs.analysis.bounds import named_spans
from hardcase._inputs.analysis.intervals import IntervalEvaluator
from hardcase._inputs.syntax.names import Names
from hardcase._inputs.syntax.nodes import (
    Distinct,
    Each,
    Expr,
    Field,
    Graph,
    Line,
    Order,
    Repeat,
    Spec,
    Total,
    Where,
    all_nodes,
)
from hardcase._inputs.syntax.parse_expression import ExpressionParser
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._inputs.validate.read_field import describe_token, spell_alphabet
from hardcase._text import did_you_mean

_PLACEHOLDER = re.compile(r"\{([^\W\d]\w*(?:\.length)?\.(?:min|max|total|digits))\}")
_PATTERNS = {
    "number": "a number with no leading zeros",
    "positive": "a positive number with no leading zeros",
    "balanced": "balanced",
}
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "="}


def fill(spec: Spec, statement: str) -> str:
    if not _PLACEHOLDER.search(statement):
        return statement
    texts = _placeholders(spec)

    def replacement(match: re.Match[str]) -> str:
        if match[1] not in texts:
            raise ProblemError(
                f"{spec.origin}: the statement uses {match[0]}, which the input format does not "
                f"give{did_you_mean(match[1], list(texts))}"
            )
        return texts[match[1]]

    return _PLACEHOLDER.sub(replacement, statement)


def bound_value(spec: Spec, text: str, origin: str) -> str:
    """Work out a bound such as `n.max`, or an expression of bounds such as `n.max-1`."""
    texts = _placeholders(spec)

    def value(found: re.Match[str]) -> str:
        if found[0] not in texts:
            hint = did_you_mean(found[0], list(texts))
            raise ProblemError(f"{origin}: the input format gives no {found[0]}{hint}")
        return f"({texts[found[0]]})"

    if text in texts:
        return texts[text]
    tokens = Tokens(re.sub(r"[^\W\d][\w.]*\.\w+", value, text), f"{origin}: {{{text}}}")
    result = ExpressionParser(tokens, Names()).integer()
    tokens.finish()
    return str(result.value)


def _placeholders(spec: Spec) -> dict[str, str]:
    texts = {}
    for name, (field, span) in named_spans(spec).items():
        texts[f"{name}.min"], texts[f"{name}.max"] = map(field.token if field else str, span)
        if field and field.kind == "real":
            texts[f"{name}.digits"] = str(field.digits)
    intervals = IntervalEvaluator(spec.fields, [None] * spec.id_count, {})
    for node in all_nodes(spec.body):
        if isinstance(node, Total):
            cap = intervals.span(node.cap)[1]
            for node_id in node.amount.field_ids():
                text = str(cap if isinstance(cap, int) else float(cap))
                texts.setdefault(f"{spec.fields[node_id].name}.total", text)
    return texts


def constraints(spec: Spec) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_constraints(spec)))


def _constraints(spec: Spec) -> Iterator[str]:
    graphs = (node for node in all_nodes(spec.body) if isinstance(node, Repeat))
    on_edges = {id(part): node.graph.name for node in graphs if node.graph for part in node.body}
    for node in all_nodes(spec.body):
        if isinstance(node, Line):
            for field in node.fields:
                if field.free_length is not None:
                    yield _between(spec.fields[field.free_length], f"the length of {field.name}")
                if not field.implied:
                    yield _of_field(field, spec)
        elif isinstance(node, Repeat):
            if node.free_length is not None:
                what = f"edges of {node.graph.name}" if node.graph else "rounds"
                yield _between(spec.fields[node.free_length], f"the number of {what}")
            if node.graph:
                yield _of_graph(node.graph)
        elif isinstance(node, (Where, Each)):
            edges = on_edges.get(id(node))
            yield _typeset(node.condition) + (f" on every edge of {edges}" if edges else "")
        elif isinstance(node, Total):
            yield f"the total of {_typeset(node.amount)} ≤ {_typeset(node.cap)}"
        elif isinstance(node, Distinct):
            names = ", ".join(spec.fields[node_id].name for node_id in node.fields)
            yield f"no {f'({names})' if len(node.fields) > 1 else names} comes twice"
        elif isinstance(node, Order):
            names = ", ".join(spec.fields[node_id].name for node_id in node.fields)
            yield f"the values of {names} are {node.text} from line to line"


def _typeset(expr: Expr) -> str:
    text = re.sub(r"\bprevious\((\w+)\)", r"the previous \1", expr.text)
    return typeset(re.sub(r"^prime\(([^()]*)\)$", r"\1 is prime", text))


def typeset(text: str) -> str:
    return re.sub(r"\"[^\"]*\"|'[^']*'|[<>!=]=", lambda m: _SIGNS.get(m[0], m[0]), text)


def _between(field: Field, name: str) -> str:
    if field.low == field.high:
        return f"{name} = {field.low.text}"
    return f"{field.low.text} ≤ {name} ≤ {field.high.text}"


def _of_field(field: Field, spec: Spec) -> str:
    if field.shape == "permutation":
        return f"{field.name} is a permutation of {field.low.text}..{field.high.text}"
    allowed = field.symbols[: field.high.value + 1] if field.symbols else ()
    verb = "holds only" if field.lengths else "is one of"
    if field.kind == "char":
        parts = [f"{field.name} {verb} [{spell_alphabet(allowed)}]"]
    elif field.kind == "word":
        parts = [f"{field.name} {verb} {', '.join(allowed)}"]
    elif field.kind == "token":
        parts = [
            f"{field.name} {'holds tokens of' if field.lengths else 'is'} {describe_token(field)}"
        ]
    elif field.counter is not None:
        parts = [_between(field, f"{field.name}[{spec.fields[field.counter].name}]")]
    else:
        parts = [_between(field, field.name)]
    if field.shape == "string" and field.free_length is None and field.lengths[0].op != "name":
        parts.append(f"and has length {field.lengths[0].text}")
    if field.kind == "real":
        parts.append(
            f"with {'exactly' if field.padded else 'at most'} {field.digits} digits after the point"
        )
    if field.polygon:
        kind = field.polygon.replace("convex", "strictly convex")
        turning = ("", ", counterclockwise", ", clockwise")[field.turning]
        parts.insert(
            0,
            f"{field.name} is a {kind} polygon{turning}",
        )
    if field.pattern:
        parts.append(_PATTERNS[field.pattern])
    if field.order:
        parts.append("in ascending order" if field.order == "sorted" else "in descending order")
    if field.distinct:
        parts.append("all different")
    if field.once:
        parts.append("and one each of " + " and ".join(map(field.token, field.once)))
    if field.symmetric:
        parts.append("symmetric")
    if field.diagonal is not None:
        parts.append(f"with {field.token(field.diagonal)} on the diagonal")
    if field.border is not None:
        parts.append(f"with {field.token(field.border)} all along the border")
    return ", ".join(parts)


def _of_graph(graph: Graph) -> str:
    vertices = f"on {graph.source.low.text}..{graph.source.high.text}"
    if graph.ordered:
        vertices += ", with the lesser end of each edge first"
    if graph.tree:
        noun = "binary tree" if graph.shape == "binary" else graph.shape or "tree"
        return f"{graph.name} is a {noun} {vertices}"
    traits = [
        trait for trait in ("simple", "connected", "acyclic", "bipartite") if getattr(graph, trait)
    ]
    kind = " ".join([*traits, "directed" if graph.directed else "undirected"])
    text = f"{graph.name} is {'an' if kind[0] in 'au' else 'a'} {kind} graph {vertices}"
    if graph.simple or graph.acyclic:
        return text
    return f"{text}; {'' if graph.loopless else 'loops and '}repeated edges can occur"
