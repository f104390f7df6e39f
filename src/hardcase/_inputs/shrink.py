"""Making a failing input as small and plain as it will go, through valid inputs only."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count as count_from
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from msgspec.structs import replace

from hardcase._inputs.chance import Chance
from hardcase._inputs.draw import draw
from hardcase._inputs.draw_field import DeadEndError
from hardcase._inputs.mutate import mutated
from hardcase._inputs.read import read
from hardcase._inputs.records import Cells, cells_of, with_codes
from hardcase._inputs.resize import Dimension, dimensions, has_graph, pointed_at, without
from hardcase._inputs.simplify import (
    equal_groups,
    last_digit,
    replaced,
    rescaled,
    rounder,
    simplest,
    unsettled,
)
from hardcase._inputs.styles import random_style
from hardcase._inputs.syntax import Spec
from hardcase._inputs.wishes import Wish
from hardcase._inputs.write import write

if TYPE_CHECKING:
    from hardcase._inputs.syntax import Record

T = TypeVar("T")

# How many inputs are tried in the hope of a smaller failure once no single step leads to one.
LEAPS = 1200


class OutOfTimeError(Exception):
    """Raised by an oracle to end the shrinking where it stands."""


class Oracle(Protocol):
    def first_failing(
        self, inputs: Iterable[bytes], *, hopeful: bool = False
    ) -> tuple[int, bytes] | None:
        """The first input that fails in the way that is being shrunk, with its number.

        It may read a little past that one. It may give up early on `hopeful` inputs, each of which
        is unlikely to fail.
        """


class _Input(NamedTuple):
    cost: tuple[int, ...]  # the lower, the easier to understand
    data: bytes
    record: Record
    cells: Cells


def shrink(spec: Spec, data: bytes, oracle: Oracle, seed: int = 0, leaps: int = LEAPS) -> bytes:
    """Return the simplest failing input found. `data` must be valid, and fail."""
    shrinker = _Shrinker(spec, oracle, _measured(spec, read(spec, data))._replace(data=data))
    with suppress(OutOfTimeError):
        shrinker.run(Chance(seed), leaps)
    return shrinker.best.data


def _measured(spec: Spec, record: Record) -> _Input:
    cells, data = cells_of(spec, record), write(spec, record)
    sizes = sum(dimension.size for dimension in dimensions(spec, record))
    cost = len(cells.codes), sizes, len(data), sum(map(abs, cells.codes))
    return _Input(cost, data, record, cells)


class _Shrinker:
    def __init__(self, spec: Spec, oracle: Oracle, start: _Input) -> None:
        self.best = start
        self._spec = spec
        self._oracle = oracle
        self._padding = {slot: Wish(width=0, anchor="zero") for slot in spec.fields}

    def run(self, chance: Chance, leaps: int) -> None:
        self.drop_items()
        # Values come last: those tuned to the brink of passing leave no room to drop anything.
        while self._leap(chance.fork(), leaps):
            pass
        before = None
        while before is not self.best:
            before = self.best
            self._simplify_values()
            self.drop_items()

    def _first(
        self, attempts: Iterable[tuple[T, _Input | None]], *, hopeful: bool = False
    ) -> tuple[T, _Input] | None:
        tags: list[T] = []

        def inputs() -> Iterator[bytes]:
            for tag, attempt in attempts:
                if attempt is not None:
                    tags.append(tag)
                    yield attempt.data

        found = self._oracle.first_failing(inputs(), hopeful=hopeful)
        return found and (tags[found[0]], _measured(self._spec, read(self._spec, found[1])))

    def _mended(self, template: Record) -> _Input | None:
        try:
            record = draw(self._spec, self._padding, Chance(0), template, attempts=2)
        except DeadEndError:
            return None
        return _measured(self._spec, record)

    def _adopt(self, templates: Iterable[tuple[T, Record]]) -> T | None:
        """Move to the first of these that is simpler and still fails, and return its tag."""
        cost = self.best.cost
        attempts = ((tag, self._mended(template)) for tag, template in templates)
        found = self._first((tag, new) for tag, new in attempts if new and new.cost < cost)
        if found is None:
            return None
        tag, self.best = found
        return tag

    def _adopt_codes(self, choices: Iterable[tuple[T, list[int]]]) -> T | None:
        record = self.best.record
        return self._adopt((tag, with_codes(self._spec, record, codes)) for tag, codes in choices)

    def _each_dimension(self, step: Callable[[int], None]) -> None:
        for number in count_from():
            if number >= len(dimensions(self._spec, self.best.record)):
                return
            step(number)

    def _dimension(self, number: int) -> Dimension | None:
        found = dimensions(self._spec, self.best.record)
        return found[number] if number < len(found) else None

    def drop_items(self) -> None:
        before = None
        while before is not self.best:
            before = self.best
            self._each_dimension(self._drop_runs)
            if before is self.best:
                self._each_dimension(self._drop_pointed_at)

    def _drop_runs(self, number: int) -> None:
        """Drop runs of items: all that can go, then halves, quarters and so on, last first."""
        dimension = self._dimension(number)
        run = min(dimension.size - dimension.least, 1 << 60) if dimension else 0
        # A size such as 10^9 that measures nothing in the file is not tried item by item.
        while (
            dimension and run > 0 and dimension.size // run <= 64 + 2 * len(self.best.cells.codes)
        ):
            end: int | None = dimension.size
            while dimension and end and dimension.size - run >= dimension.least:
                end = self._adopt(self._without_runs(dimension, run, end))
                dimension = self._dimension(number)
            if dimension and run > 1:
                run = max(min(run, dimension.size), 2) // 2
            else:
                return

    def _without_runs(
        self, dimension: Dimension, run: int, end: int
    ) -> Iterator[tuple[int, Record]]:
        record = self.best.record
        ways = (False, True) if has_graph(self._spec, dimension.slot) else (False,)
        for stop in range(min(end, dimension.size), 0, -run):
            gone = range(max(stop - run, 0), max(stop, run))
            for contract in ways:
                yield gone.start, without(self._spec, record, dimension, gone, contract=contract)

    def _drop_pointed_at(self, number: int) -> None:
        """Drop an item that a query names, and let the query name each other item in turn."""
        spec, record, dimension = self._spec, self.best.record, self._dimension(number)
        if dimension is None or not dimension.least < dimension.size <= len(self.best.cells.codes):
            return
        pointed = pointed_at(spec, record, dimension)
        if len(pointed) <= 8:
            heirs = Chance(0).shuffled(range(dimension.size))
            self._adopt(
                (heir, without(spec, record, dimension, [gone], heir=heir))
                for heir in heirs
                for gone in pointed
                if heir != gone
            )

    def _leap(self, chance: Chance, leaps: int) -> bool:
        """Look for a failure with one size smaller, among fresh inputs and changed cuts of this."""
        spec = self._spec
        open_ = [d for d in dimensions(spec, self.best.record) if d.size > d.least]
        if not open_:
            return False
        # Large inputs are slow to make, and one item fewer makes them no easier to read.
        leaps = leaps * 300 // max(len(self.best.cells.codes), 300)
        attempts = ((None, self._smaller(chance.choice(open_), chance)) for _ in range(leaps))
        for _ in range(3):
            found = self._first(attempts, hopeful=True)
            if found is None:
                return False
            rival = _Shrinker(spec, self._oracle, found[1])
            try:
                rival.drop_items()
            finally:
                improved = rival.best.cost[:2] < self.best.cost[:2]
                self.best = rival.best if improved else self.best
            if improved:
                return True
            fresh = chance.fork()  # the oracle may have read ahead in the old stream
            attempts = (
                (None, self._smaller(fresh.choice(open_), fresh)) for _ in range(leaps // 2)
            )
        return False

    def _smaller(self, dimension: Dimension, chance: Chance) -> _Input | None:
        spec, record = self._spec, self.best.record
        most_values = 2000 + 8 * len(self.best.cells.codes)
        try:
            if chance.percent(50):
                position = chance.below(dimension.size)
                gone = range(position, position + 1)
                cut = without(spec, record, dimension, gone, heir=chance.below(dimension.size))
                record = draw(spec, self._padding, chance, cut, attempts=2)
                for _ in range(chance.between(1, 3)):
                    record = mutated(spec, record, chance, resize=0, most_values=most_values)
            else:
                size = max(dimension.size - chance.choice((1, 1, 2)), dimension.least)
                wishes = random_style(spec, chance, min(size, 30))
                wishes[dimension.slot] = replace(
                    wishes[dimension.slot], only=(dimension.least, size), width=None, spread="max"
                )
                record = draw(spec, wishes, chance, attempts=2, most_values=most_values)
        except DeadEndError:
            return None
        return _measured(spec, record)

    def _simplify_values(self) -> None:
        spec = self._spec
        while self._adopt_codes((True, codes) for codes in rescaled(spec, self.best.cells)):
            pass
        self._reset_runs()
        shape = self.best.cost[:2]
        groups = equal_groups(spec, self.best.cells)
        for places in groups + [[at] for at in unsettled(spec, self.best.cells)]:
            if self.best.cost[:2] != shape:  # a size gave way, so the places have moved
                return
            self._lower(places)

    def _reset_runs(self) -> None:
        """Set runs of values to the simplest there is: halves, then quarters and so on."""
        spec = self._spec
        run = len(unsettled(spec, self.best.cells))
        while run := run // 2:
            done: int | None = -1
            while done is not None:
                cells = self.best.cells
                places = [at for at in unsettled(spec, cells) if at > done]
                runs = (places[start : start + run] for start in range(0, len(places), run))
                done = self._adopt_codes(
                    (
                        own[-1],
                        replaced(
                            cells.codes, own, [simplest(spec, cells.fields[at]) for at in own]
                        ),
                    )
                    for own in runs
                )

    def _lower(self, places: list[int]) -> None:
        """Bring the value in these places as near to the simplest as it will go, by bisection."""
        field, shape = self.best.cells.fields[places[0]], self.best.cost[:2]

        def moved(*choices: int) -> bool:
            codes = self.best.cells.codes
            options = ((True, replaced(codes, places, [code] * len(places))) for code in choices)
            return bool(self._adopt_codes(options))

        target, code = simplest(self._spec, field), self.best.cells.codes[places[0]]
        if code == target or moved(target):
            return
        moved(*rounder(field, code))
        if self.best.cost[:2] != shape:
            return
        code = self.best.cells.codes[places[0]]
        step = last_digit(field, code) * (1 if target > code else -1)
        # In steps from `code`: this far still fails, and that far does not.
        good, bad = 0, -((code - target) // step)
        if bad > 3 and moved(code + (bad - 1) * step, code + (bad - 2) * step):
            return
        if bad > 3 and not moved(code + step, code + 2 * step, code + bad // 2 * step):
            return  # most values that cannot move a little cannot move at all
        if self.best.cost[:2] == shape:
            good = max((self.best.cells.codes[places[0]] - code) // step, 0)
        while bad - good > 1 and self.best.cost[:2] == shape:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if moved(code + middle * step) else (good, middle)
