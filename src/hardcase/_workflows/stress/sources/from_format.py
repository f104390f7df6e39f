"""Inputs from the input format, declared, stated or inferred: new ones, and changes to others."""

from __future__ import annotations

from collections.abc import Mapping

from hardcase._inputs.draw.distribution import Distribution
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.mutate import mutate
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import limit_sizes
from hardcase._inputs.syntax.nodes import Record, Spec
from hardcase._inputs.validate.read import read
from hardcase._inputs.validate.read_field import InvalidInputError
from hardcase._inputs.write import write
from hardcase._statements.constraints import KnownFormat
from hardcase._workflows.stress.candidate import LARGE_BYTES, CandidateInput
from hardcase._workflows.stress.sources.inference import InputInference

# An input past these takes so long to draw that it would overrun a search's budget.
_MOST_VALUES, _MOST_GUESSED_VALUES = 3_000_000, 300_000


class FormatSource:
    """Where a method takes a `spec`, that is another guess in place of the best."""

    def __init__(self, known: KnownFormat | None, inference: InputInference | None) -> None:
        self.known, self.inference = known, inference
        self.is_declared = bool(known and known.is_declared)
        self._origin = (
            "the format"
            if self.is_declared
            else "the statement's format"
            if known
            else "the inferred format"
        )

    @property
    def spec(self) -> Spec | None:
        """The declared format, or else the best guess at one."""
        if self.known:
            return self.known.format.spec
        return self.inference.best_spec if self.inference else None

    @property
    def cautious_specs(self) -> list[Spec]:
        """Where a statement is partly unread: formats nearer to the samples, the nearest first."""
        stated = self.known.stated if self.known else None
        return [each.spec for each in stated.cautious_formats] if stated else []

    @property
    def inferred_from(self) -> int | None:
        return self.inference.model.table.examples if self.inference else None

    def tidy(self, data: bytes) -> bytes:
        """A sample as it was pasted, with the spaces and line ends that a format asks for."""
        if self.known:
            return self.known.stated.tidy(data) if self.known.stated else data
        return self.inference.model.tidy(data) if self.inference else data

    def read(self, data: bytes, spec: Spec | None = None) -> Record | None:
        """An input's values. None if there is no format, or the input does not follow it."""
        spec = spec or self.spec
        data = self.tidy(data)
        try:
            return read(spec, data) if spec else None
        except InvalidInputError:
            return None

    def draw(
        self, style: Mapping[int, Distribution], rng: RandomSource, spec: Spec | None = None
    ) -> CandidateInput | None:
        most_values = _MOST_GUESSED_VALUES if spec and not self.known else _MOST_VALUES
        spec = spec or self.spec
        assert spec
        try:
            record = draw(spec, style, rng, most_values=most_values)
        except DeadEndError:
            return None
        origin = f"drawn from {self._origin}"
        return CandidateInput(write(spec, record), origin, is_guess=not self.is_declared)

    def draw_largest(
        self, style: dict[int, Distribution], rng: RandomSource, spec: Spec | None = None
    ) -> CandidateInput | None:
        """An input of a style for the largest sizes, or as near to those as can be drawn."""
        whole = spec or self.spec
        assert whole
        smaller = (limit_sizes(whole, style, width) for width in (None, 10**6, 10**5, 1500))
        return next(filter(None, (self.draw(each, rng, spec) for each in smaller)), None)

    def mutate(
        self,
        parent: CandidateInput,
        record: Record,
        rng: RandomSource,
        resize_percent: int = 20,
        spec: Spec | None = None,
    ) -> CandidateInput | None:
        """The parent, whose values `record` holds, with a few random changes."""
        spec = spec or self.spec
        assert spec
        try:
            for _ in range(1 + rng.scaled(2 if len(parent.data) < LARGE_BYTES else 0)):
                record = mutate(spec, record, rng, resize=resize_percent, most_values=_MOST_VALUES)
        except DeadEndError:
            return None
        origin = parent.origin.removesuffix(", changed") + ", changed"
        return CandidateInput(write(spec, record), origin, is_guess=not self.is_declared)
