"""A problem's declared input format, and what can be done with it.

Every grade loads this module and few use it, so each method imports what it needs.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardcase._inputs.analysis.bounds import FieldBound
    from hardcase._inputs.draw.reach import Reach
    from hardcase._inputs.syntax.group_condition import GroupCondition
    from hardcase._inputs.syntax.nodes import Spec

# Raise this whenever a request and seed come to draw other bytes: pinned tests depend on it.
DRAW_VERSION = 1


class InputFormat:
    """The text of a format, parsed on first use. A bad format raises ProblemError then."""

    __slots__ = ("_spec", "conditions", "first_line", "origin", "text")

    def __init__(
        self,
        text: str,
        origin: str = "input",
        first_line: int = 1,
        conditions: tuple[GroupCondition, ...] = (),
    ) -> None:
        self.conditions = conditions
        self.text = text
        self.origin = origin
        self.first_line = first_line
        self._spec: Spec | None = None

    def __reduce__(self) -> tuple[type[InputFormat], tuple[object, ...]]:
        return InputFormat, (self.text, self.origin, self.first_line, self.conditions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputFormat) and (other.text, other.conditions) == (
            self.text,
            self.conditions,
        )

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"InputFormat({self.text!r})"

    @property
    def spec(self) -> Spec:
        if self._spec is None:
            from hardcase._inputs.syntax.parse import parse

            self._spec = parse(self.text, self.origin, self.first_line, self.conditions)
        return self._spec

    def narrowed(self, conditions: tuple[GroupCondition, ...]) -> InputFormat:
        """The format of the inputs that also meet these conditions."""
        if not conditions:
            return self
        return _shared(self.text, self.origin, self.first_line, self.conditions + conditions)

    def check(self) -> None:
        """Raise ProblemError if the format itself is malformed."""
        _ = self.spec

    def fault(self, data: bytes) -> str | None:
        """Say where and why `data` departs from the format, or return None."""
        from hardcase._inputs.validate.read import fault

        return fault(self.spec, data)

    def constraints(self) -> tuple[str, ...]:
        """The bounds and conditions as a statement would list them."""
        from hardcase._inputs.analysis.describe import constraints

        return constraints(self.spec)

    def bounds(self) -> tuple[FieldBound, ...]:
        """The least and greatest value of each number and of each length."""
        from hardcase._inputs.analysis.bounds import bounds

        return bounds(self.spec)

    def fill(self, statement: str) -> str:
        """Replace placeholders such as {n.max} by their values."""
        from hardcase._inputs.analysis.describe import fill

        return fill(self.spec, statement)

    def draw(self, request: Mapping[str, object], seed: int) -> bytes:
        """Make a valid input: the same one on every machine for the same request and seed."""
        from hardcase._inputs.draw.draw import draw_requested

        return draw_requested(self.spec, request, seed)

    def reach(self, inputs: Iterable[bytes]) -> tuple[Reach, ...]:
        """Tell, for each end of each bound, whether any of these inputs is at it."""
        from hardcase._inputs.draw.reach import reach

        return reach(self.spec, inputs)

    def validator_program(
        self, groups: Mapping[str, tuple[GroupCondition, ...]] | None = None
    ) -> str:
        """A Python program with no dependencies that exits 42 on valid input and 43 otherwise."""
        from hardcase._inputs.validate.standalone import validator_program

        narrowed = {name: self.narrowed(own).spec for name, own in (groups or {}).items()}
        return validator_program(self.spec, self.constraints(), narrowed)


_shared = lru_cache(maxsize=64)(InputFormat)  # so that a group's format is parsed once
