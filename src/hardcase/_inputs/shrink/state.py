"""The state that the shrinking passes share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.resize import Dimension, dimensions
from hardcase._inputs.records import Cells, cells_of
from hardcase._inputs.shrink.simpler import variety
from hardcase._inputs.syntax.nodes import Spec
from hardcase._inputs.validate.read import read
from hardcase._inputs.write import write

if TYPE_CHECKING:
    from hardcase._inputs.syntax.nodes import Record

T = TypeVar("T")

READABLE_VALUES = 200


class OutOfTimeError(Exception):
    """Raised by an oracle to end the shrinking where it stands."""


class Oracle(Protocol):
    def first_failing(
        self, inputs: Iterable[bytes], *, share: float = 1.0
    ) -> tuple[int, bytes] | None:
        """The first input that fails in the way that is being shrunk, with its number.

        It may read a little past that one. It may give up after this share of its time for the
        whole shrinking.
        """


class ParsedInput(NamedTuple):
    """An input as bytes and as values."""

    data: bytes
    record: Record
    cells: Cells
    dimensions: list[Dimension]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.cells.codes), sum(dimension.size for dimension in self.dimensions)


def from_record(spec: Spec, record: Record) -> ParsedInput:
    return ParsedInput(
        write(spec, record), record, cells_of(spec, record), dimensions(spec, record)
    )


def parsed(spec: Spec, data: bytes) -> ParsedInput:
    return from_record(spec, read(spec, data))._replace(data=data)


class ShrinkState:
    """The simplest failing input so far, and the oracle that judges simpler ones."""

    def __init__(self, spec: Spec, oracle: Oracle, start: ParsedInput) -> None:
        self.spec = spec
        self.oracle = oracle
        self.best = start
        self.attempts = 0  # inputs tried so far, not counting those that the oracle read ahead
        self._padding = {node_id: Distribution(width=0, anchor="zero") for node_id in spec.fields}

    def scaled_attempts(self, attempts: int) -> int:
        """Allow a large input fewer attempts: they are slow, and it will not become readable."""
        return attempts * READABLE_VALUES // max(len(self.best.cells.codes), READABLE_VALUES)

    def repaired(self, template: Record) -> Record:
        """The valid input nearest to the template. Raises DeadEndError."""
        return draw(self.spec, self._padding, RandomSource(0), template, attempts=2)

    def adopt(self, templates: Iterable[tuple[T, Record]]) -> T | None:
        """Move to the first of these that is simpler and still fails, and return its tag."""
        tags: list[T] = []
        size, complexity = self.best.size, self._complexity(self.best)

        def inputs() -> Iterator[bytes]:
            for tag, template in templates:
                try:
                    new = from_record(self.spec, self.repaired(template))
                except DeadEndError:
                    continue
                if new.size < size or (new.size == size and self._complexity(new) < complexity):
                    tags.append(tag)
                    yield new.data

        found = self.oracle.first_failing(inputs())
        if found is None:
            self.attempts += len(tags)
            return None
        self.attempts += found[0] + 1
        self.best = parsed(self.spec, found[1])
        return tags[found[0]]

    def _complexity(self, of: ParsedInput) -> tuple[int, ...]:
        """Rank inputs of one size by how hard they are to read; lower is simpler."""
        return *variety(self.spec, of.cells), len(of.data), sum(map(abs, of.cells.codes))
