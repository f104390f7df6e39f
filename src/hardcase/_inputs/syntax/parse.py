"""Parsing a format's lines and blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, permutations, takewhile
from typing import TYPE_CHECKING, Any

from hardcase._errors import ProblemError
from hardcase._inputs.syntax.names import Names
from hardcase._inputs.syntax.narrowing import Narrowing
from hardcase._inputs.syntax.nodes import (
    Distinct,
    Each,
    Either,
    Element,
    Expr,
    Field,
    Graph,
    Line,
    Order,
    Repeat,
    Spec,
    Total,
    Where,
    constant,
    name_of,
)
from hardcase._inputs.syntax.parse_expression import ExpressionParser, combine
from hardcase._inputs.syntax.parse_field import FieldParser, size_of_range
from hardcase._inputs.syntax.tokens import Tokens
from hardcase._text import did_you_mean

if TYPE_CHECKING:
    from hardcase._inputs.syntax.group_condition import GroupCondition
    from hardcase._inputs.syntax.nodes import Block, Node

_KEYWORDS = ["repeat", "either", "where", "total", "distinct", "sorted", "descending", "strictly"]
_GRAPH_OPTIONS = ["directed", "simple", "connected", "acyclic", "loopless", "ordered", "bipartite"]
_TREE_SHAPES = ["path", "star", "binary"]
_MOST_LINES = 200
_DEEPEST = 10


def parse(
    text: str, origin: str = "input", first_line: int = 1, conditions: Sequence[GroupCondition] = ()
) -> Spec:
    """Parse a format's text. Raises ProblemError, naming the line."""
    lines: list[tuple[int, Tokens]] = []
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), first_line):
        tokens = Tokens(line, f"{origin}:{number}")
        if tokens.done:
            continue
        indentation = line[: tokens.peek().start]
        if "\t" in indentation:
            tokens.fail("indent with spaces, not tabs")
        if len(lines) == _MOST_LINES:
            tokens.fail(f"a format may have at most {_MOST_LINES} lines")
        lines.append((len(indentation), tokens))
    if not lines:
        raise ProblemError(f"{origin}:{first_line}: the input format is empty")
    parser = _Parser(lines, conditions)
    return Spec(parser.whole(), parser.names.fields, parser.names.id_count, origin)


class _Parser:
    def __init__(
        self, lines: list[tuple[int, Tokens]], conditions: Sequence[GroupCondition]
    ) -> None:
        self.names = Names()
        self._narrowing = Narrowing(
            conditions, self.names, "\n".join(tokens.line for _, tokens in lines)
        )
        self._group_lines = [condition.text for condition in conditions]
        self._known: set[str] = set()
        self._waiting = lines[::-1]
        self._repeats: list[int] = []  # for each open repeat, the first id inside it

    def whole(self) -> Block:
        block = self._with_terminators(self._nodes(-1), top=True)
        self._narrowing.finish(self._known | {field.name for field in self.names.fields.values()})
        return block

    def _after(self, line: Line, *more_names: str) -> list[Node]:
        """The conditions that a line brings with it: a terminator's, and a group's."""
        nodes: list[Node] = [*self._before_terminator(line)]
        self._known |= {*more_names}
        for tokens in self._narrowing.due({*more_names, *(field.name for field in line.fields)}):
            keyword = tokens.accept(*_KEYWORDS[3:]) if tokens.peek(1).kind == "name" else None
            if keyword:
                nodes.append(self._over_rounds(keyword, tokens))
            else:
                nodes.append(ExpressionParser(tokens, self.names).condition(bare_tables=True))
            tokens.finish()
        return nodes

    def _before_terminator(self, line: Line) -> Iterator[Each]:
        """The condition that an array which ends at fixed text does not hold that text."""
        for field, after in pairwise(line.items):
            if isinstance(field, Field) and isinstance(after, str) and self._is_open(field):
                is_number = not field.symbols and re.fullmatch(
                    r"-?[0-9]{1,99}(\.[0-9]{1,99})?", after
                )
                if not is_number and after not in field.symbols:
                    continue
                value = Fraction(after) if is_number else after
                index = self.names.imply("i", constant(1), constant(1 << 32), "term")
                term = self.names.term(self.names.new_id(), f"{field.name}[i]", field)
                sides = (
                    name_of(term),
                    constant(
                        int(value)
                        if isinstance(value, Fraction) and value.denominator == 1
                        else value
                    ),
                )
                element = Element(term.id, field.id, ((index.id, constant(0)),))
                condition = Expr("!=", sides, text=f"{term.name} != {after}")
                yield Each(term.id, condition, (element,), (index.id,))

    def _is_open(self, field: Field) -> bool:
        return field.shape == "array" and field.free_length is not None and not field.alphabets

    def _next_under(self, outer: int) -> Tokens | None:
        """The next line, if it is indented further than `outer`."""
        return self._waiting[-1][1] if self._waiting and self._waiting[-1][0] > outer else None

    def _nodes(self, outer: int) -> list[tuple[Node, Tokens]]:
        """Parse the lines that are indented further than `outer`."""
        nodes: list[tuple[Node, Tokens]] = []
        level = self._waiting[-1][0] if self._waiting else 0
        while self._next_under(outer):
            indent, tokens = self._waiting.pop()
            if indent != level:
                tokens.fail("this line's indentation matches no block")
            node = self._node(indent, tokens)
            tokens.finish()
            added = self._after(node) if isinstance(node, Line) else []
            nodes += [(each, tokens) for each in (node, *added)]
        return nodes

    def _with_terminators(self, nodes: list[tuple[Node, Tokens]], *, top: bool = False) -> Block:
        """Tell each repeat with a free number of rounds what ends it."""
        block = []
        for at, (node, tokens) in enumerate(nodes):
            if isinstance(node, Repeat) and node.free_length is not None:
                later = [n for n, _ in nodes[at + 1 :] if isinstance(n, (Line, Repeat, Either))]
                if later and isinstance(later[0], Line) and not later[0].fields:
                    node = replace(node, until=" ".join(map(str, later[0].items)))
                elif later or not top:
                    tokens.fail(
                        "a repeat whose count is a range must end the file, "
                        'or be followed by a line of fixed text such as "0 0"'
                    )
            block.append(node)
        return tuple(block)

    def _node(self, indent: int, tokens: Tokens) -> Node:
        # A field may be called `total`; only `either:` has a colon straight after its keyword.
        if tokens.peek(1).text == ":" and tokens.peek(2).kind != "end":
            return self._line(indent, tokens)
        keyword = tokens.accept(*_KEYWORDS)
        if keyword == "repeat":
            return self._repeat(indent, tokens)
        if keyword == "either":
            return self._either(indent, tokens)
        if keyword == "where":
            return ExpressionParser(tokens, self.names).condition()
        if keyword is None:
            return self._line(indent, tokens)
        return self._over_rounds(keyword, tokens)

    def _over_rounds(self, keyword: str, tokens: Tokens) -> Node:
        if not self._repeats:
            tokens.fail(f"'{keyword}' belongs inside a repeat block")
        if keyword == "total":
            return self._total(tokens)
        if keyword == "distinct":
            node_ids = self._round_fields(tokens)
            return Distinct(self.names.new_id(), node_ids)
        return self._order(keyword, tokens)

    def _repeat(self, indent: int, tokens: Tokens) -> Repeat:
        parser = FieldParser(tokens, self.names)
        count, free_length = parser.length("rounds")
        if len(self._repeats) == _DEEPEST:
            tokens.fail(f"blocks may be nested at most {_DEEPEST} deep")
        node_id = self.names.new_id()
        with self.names.block():
            counter = parser.counter(count)
            tokens.expect(":")
            tokens.finish()
            outer = self.names.previous, self.names.round
            counter = self._reserve_previous(indent, count, counter)
            self._repeats.append(node_id)
            body = self._with_terminators(self._nodes(indent))
            self._repeats.pop()
            previous = tuple(
                (at, self.names.find(name, tokens).id)
                for name, at in self.names.previous.items()
                if at in self.names.fields
            )
            self.names.previous, self.names.round = outer
        if not any(isinstance(node, (Line, Repeat, Either)) for node in body):
            tokens.fail("nothing to repeat: indent the lines that belong to this block")
        return Repeat(node_id, count, body, counter, free_length, previous=previous)

    def _reserve_previous(self, indent: int, count: Expr, counter: int | None) -> int | None:
        """Give each `previous(x)` of a block an id before the round's own, as it is known first.

        Return the block's counter, which it now needs to tell the first round.
        """
        names = self.names
        inside = takewhile(lambda line: line[0] > indent, reversed(self._waiting))
        text = "\n".join([*(tokens.line for _, tokens in inside), *self._group_lines])
        wanted = dict.fromkeys(re.findall(r"\bprevious\s*\(\s*(\w+)", text))
        if wanted and counter is None:
            counter = names.imply("the round", constant(1), count, "counter").id
        names.previous = {name: names.new_id() for name in wanted}
        names.round = None if counter is None else names.fields[counter]
        return counter

    def _either(self, indent: int, tokens: Tokens) -> Either:
        tokens.expect(":")
        node_id = self.names.new_id()
        options: list[Block] = []
        openings = []
        while first := self._next_under(indent):
            self._waiting.pop()
            if first.peek().kind != "text" or len(first.peek().text) == 2:
                first.fail('each line of an either starts with fixed text, such as "add"')
            with self.names.block():
                line = Line(self._items(first, []))
                first.finish()
                options.append((line, *self._after(line), *self._conditions(indent)))
            fixed = line.items.index(line.fields[0]) if line.fields else len(line.items)
            openings.append(tuple(map(str, line.items[:fixed])))
            if any(one == other[: len(one)] for one, other in permutations(openings, 2)):
                first.fail("this line starts like an earlier one, so they cannot be told apart")
        if not options:
            tokens.fail("nothing to choose from: indent the lines that belong to this block")
        return Either(node_id, tuple(options), tuple(openings))

    def _conditions(self, outer: int) -> Iterator[Where | Each]:
        while (tokens := self._next_under(outer)) and tokens.accept("where"):
            self._waiting.pop()
            yield ExpressionParser(tokens, self.names).condition()
            tokens.finish()

    def _total(self, tokens: Tokens) -> Total:
        parser = ExpressionParser(tokens, self.names)
        amount = parser.number()
        tokens.expect("<=")
        cap = parser.number()
        if any(node_id > self._repeats[-1] for node_id in cap.field_ids()):
            tokens.fail(f"the cap {cap.text} must not change from round to round")
        return Total(self.names.new_id(), amount, cap)

    def _order(self, keyword: str, tokens: Tokens) -> Order:
        direction = tokens.accept("sorted", "descending") if keyword == "strictly" else keyword
        if direction is None:
            tokens.fail_expecting("'sorted' or 'descending'")
        node_ids = self._round_fields(tokens)
        fields = [self.names.fields[node_id] for node_id in node_ids]
        for field in fields:
            if field.lengths or field.implied:
                tokens.fail(f"'{direction}' is for single values of the file, unlike {field.name}")
            if len(fields) > 1 and field.kind not in ("int", "real"):
                tokens.fail(f"only numbers can be {direction} together, unlike {field.name}")
            if field.digits != fields[0].digits:
                tokens.fail(f"{field.name} and {fields[0].name} must have the same digits")
        return Order(
            self.names.new_id(), node_ids, direction == "descending", keyword == "strictly"
        )

    def _round_fields(self, tokens: Tokens) -> tuple[int, ...]:
        node_ids: list[int] = []
        while not node_ids or tokens.accept(","):
            field = self.names.find(tokens.take("name", "a name"), tokens)
            if field.id < self._repeats[-1]:
                tokens.fail(f"{field.name} is the same in every round of this block")
            node_ids.append(field.id)
        return tuple(node_ids)

    def _line(self, indent: int, tokens: Tokens) -> Node:
        if tokens.peek(1).text == ":" and tokens.peek(2).text in ("tree", "graph"):
            return self._graph(indent, tokens)
        return Line(self._items(tokens, []))

    def _items(self, tokens: Tokens, items: list[Field | str]) -> tuple[Field | str, ...]:
        """Parse the rest of a line, after these items."""
        while not items or tokens.accept(","):
            last = next((item for item in reversed(items) if isinstance(item, Field)), None)
            if (
                last
                and self._ends_its_line(last)
                and not (self._is_open(last) and tokens.peek().kind == "text")
            ):
                tokens.fail(f"the file does not say how long {last.name} is, so it comes last")
            if tokens.peek().kind != "text":
                items.append(self._field(tokens))
                continue
            text = tokens.take("text", "")[1:-1]
            if not text and not items and tokens.done:
                return ()
            if not re.fullmatch("[!-~]+( [!-~]+)*", text):
                tokens.fail("fixed text is printable ASCII, with single spaces between its words")
            items += text.split(" ")
        for item in items:
            if isinstance(item, Field) and len(items) > 1:
                if len(item.lengths) == 2:
                    tokens.fail(f"a {item.shape} takes several lines, so it must stand alone")
                if " " in item.symbols:
                    tokens.fail(f"{item.name} may hold spaces, so it must stand alone")
        return tuple(items)

    def _ends_its_line(self, field: Field) -> bool:
        if field.free_length is None:
            return False
        shortest = self.names.fields[field.free_length].low
        return field.shape == "array" or shortest.op != "constant" or shortest.value == 0

    def _field(self, tokens: Tokens) -> Field:
        name = tokens.take("name", "a field such as n: int 1..100")
        if not tokens.accept(":"):
            tokens.fail_expecting(f"':' after {name}", did_you_mean(name, _KEYWORDS))
        if tokens.peek().text in ("tree", "graph"):
            tokens.fail(f"a {tokens.peek().text} takes several lines, so it must start one")
        return FieldParser(tokens, self.names).field(name)

    def _graph(self, indent: int, tokens: Tokens) -> Repeat:
        name = tokens.take("name", "a name")
        tokens.expect(":")
        tree = tokens.accept("tree", "graph") == "tree"
        tokens.expect("on")
        parser = FieldParser(tokens, self.names)
        low, high = parser.integer_range()
        if tree:
            count = combine("-", size_of_range(low, high), constant(1))
            count, free_length = replace(count, text=f"the number of edges of {name}"), None
            options = {"simple", "connected", "acyclic"}
        else:
            tokens.expect("edges")
            count, free_length = parser.length(f"{name}.length")
            options = set()
        end_names = []
        if tokens.accept("as"):
            end_names = [tokens.take("name", "a name for each end of an edge") for _ in range(2)]
        asked = list(self.names.added_options.get(name, ()))
        while tokens.peek().kind == "name":
            asked.append(tokens.take("name", ""))
        allowed = ["ordered", *_TREE_SHAPES] if tree else _GRAPH_OPTIONS
        for option in asked:
            if option not in allowed:
                hint = did_you_mean(option, allowed)
                tokens.fail(f"'{option}' is not an option of a {'tree' if tree else 'graph'}{hint}")
        shapes = [shape for shape in _TREE_SHAPES if shape in asked]
        if "star" in shapes and len(shapes) > 1:
            tokens.fail(f"{' and '.join(shapes)} do not go together")
        options |= {*asked} - {*shapes}
        if "bipartite" in options:
            options.add("loopless")
        if "ordered" in options:
            options.add("loopless")
            if "directed" in options:
                tokens.fail("ordered and directed do not go together: the order is the direction")
        node_id = self.names.new_id()
        ends = [self.names.imply(name, low, high, "vertex") for _ in range(2)]
        with self.names.block():
            for end_name, end in zip(end_names, ends, strict=False):
                self.names.alias(end_name, end, tokens)
            line = Line(self._items(tokens, [*ends]))
            body = (line, *self._after(line, *end_names), *self._conditions(indent))
        flags: dict[str, Any] = dict.fromkeys(options, True)
        graph = Graph(name, ends[0], ends[1], tree, shape=shapes[0] if shapes else "", **flags)
        return Repeat(node_id, count, body, free_length=free_length, graph=graph)
