"""Which ends of a format's bounds a set of inputs reaches."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from hardcase._errors import ProblemError
from hardcase._inputs.analysis.guards import guards_of
from hardcase._inputs.draw.draw import draw_requested
from hardcase._inputs.syntax.nodes import Either, Field, Line, Repeat, Spec, Total, all_nodes
from hardcase._inputs.validate.read import read
from hardcase._inputs.validate.read_field import InvalidInputError

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Block, Record, Values

Side = Literal["min", "max"]
_SIDES: tuple[Side, Side] = ("min", "max")


class Reach(Struct, frozen=True, kw_only=True):
    name: str  # a field, `NAME.length` or `total of AMOUNT`
    side: Side
    bound: str  # "1000", "n-1" or "'Z'"
    reached: bool
    nearest: str  # the value that came closest; empty if the field never occurs
    request: dict[str, str] | None = None  # for a bound not reached, a draw request that reaches it


def reach(spec: Spec, inputs: Iterable[bytes]) -> tuple[Reach, ...]:
    tracker = _BoundTracker(spec)
    for data in inputs:
        with suppress(InvalidInputError):  # an invalid input reaches nothing
            tracker.add(data)
    found = []
    for node_id, field in sorted(spec.fields.items()):
        if field.is_derived or node_id not in tracker.limits or _is_second_end(spec, field):
            continue
        for side in _SIDES[: 2 if field.low != field.high else 1]:
            expr, limit = (
                (field.low, field.high)[side == "max"],
                tracker.limits[node_id][side == "max"],
            )
            bound = expr.text if expr.field_ids() else _code_text(field, limit)
            found.append(_reach(tracker, field.name, node_id, side, bound))
    for node in all_nodes(spec.body):
        if isinstance(node, Total):
            found.append(
                _reach(tracker, f"total of {node.amount.text}", node.id, "max", node.cap.text)
            )
    return tuple(found)


def _is_second_end(spec: Spec, field: Field) -> bool:
    graphs = (node.graph for node in all_nodes(spec.body) if isinstance(node, Repeat))
    return any(graph and graph.target is field for graph in graphs)


def _code_text(field: Field | None, code: Any) -> str:
    if field is None:
        return str(code if isinstance(code, int) else float(code))
    return f"'{field.token(code)}'" if field.symbols else field.token(code)


def _reach(tracker: _BoundTracker, name: str, node_id: int, side: Side, bound: str) -> Reach:
    gap, code = tracker.closest.get((node_id, side), (None, None))
    return Reach(
        name=name,
        side=side,
        bound=bound,
        reached=gap == 0,
        nearest="" if code is None else _code_text(tracker.spec.fields.get(node_id), code),
        request=None if gap == 0 else _request(tracker.spec, node_id, side),
    )


def _request(spec: Spec, node_id: int, side: Side) -> dict[str, str] | None:
    field = spec.fields.get(node_id)
    own = {field.name: side} if field and field.implied != "vertex" else {}
    for others in ({"sizes": "low"}, {}, {"sizes": "max"}, {"all": "max"}, {"all": "min"}):
        request = {**others, **own}
        for seed in range(3):  # it has to work whatever the seed
            tracker = _BoundTracker(spec)
            with suppress(ProblemError):
                tracker.add(draw_requested(spec, request, seed))
            if tracker.closest.get((node_id, side), (None,))[0] != 0:
                break
        else:
            return request
    return None


class _BoundTracker:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.limits = guards_of(spec).limits
        self._function = guards_of(spec).function
        # For each id and side, the least distance from the bound so far, and the value there.
        self.closest: dict[tuple[int, Side], tuple[Any, Any]] = {}

    def add(self, data: bytes) -> None:
        self._block(self.spec.body, read(self.spec, data), [None] * self.spec.id_count)

    def _note(self, node_id: int, side: Side, gap: Any, code: Any) -> None:
        if (node_id, side) not in self.closest or gap < self.closest[node_id, side][0]:
            self.closest[node_id, side] = gap, code

    def _block(self, block: Block, record: Record, values: Values) -> None:
        for node in block:
            for part in node.fields if isinstance(node, Line) else (node,):
                if isinstance(part, (Field, Repeat)) and part.free_length is not None:
                    self._field(self.spec.fields[part.free_length], record, values)
                if isinstance(part, Field):
                    self._field(part, record, values)
            if isinstance(node, Repeat):
                self._repeat(node, record[node.id], values)
            elif isinstance(node, Either):
                option, inner = record[node.id]
                self._block(node.options[option], inner, values)
            elif isinstance(node, Total):
                values[node.id] += self._function(node.amount)(values)
                gap = self._function(node.cap)(values) - values[node.id]
                self._note(node.id, "max", gap, values[node.id])

    def _repeat(self, node: Repeat, rounds: list[Record], values: Values) -> None:
        for part in node.body:
            if isinstance(part, Total):
                values[part.id] = 0
        for number, inner in enumerate(rounds, 1):
            if node.counter is not None:
                values[node.counter] = number
            self._block(node.body, inner, values)
        if node.graph and rounds:  # a vertex counts at either end of an edge
            for side in _SIDES:
                self._note(node.graph.source.id, side, *self.closest[node.graph.target.id, side])

    def _field(self, field: Field, record: Record, values: Values) -> None:
        value = values[field.id] = record[field.id]
        if not field.lengths:
            self._codes(field, value, value, values)
        elif field.counter is not None:
            for values[field.counter], code in enumerate(value[0], 1):
                self._codes(field, code, code, values)
        else:
            for number, row in enumerate(value):
                if field.diagonal is not None:
                    row = row[:number] + row[number + 1 :]
                if codes := [code for code in row if code not in field.once] if field.once else row:
                    self._codes(field, min(codes), max(codes), values)

    def _codes(self, field: Field, least: int, most: int, values: Values) -> None:
        # Conditions can keep a field from its written bound: then the nearest they allow counts.
        floor, ceiling = self.limits[field.id]
        low = max(self._function(field.low)(values), floor)
        high = min(self._function(field.high)(values), ceiling)
        self._note(field.id, "min", least - low, least)
        self._note(field.id, "max", high - most, most)
