"""Orders for a sequence of values, and structures for a matrix."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from hardcase._inputs.draw.distribution import Sampler
from hardcase._inputs.draw.random_source import RandomSource

ARRANGEMENTS = ("ascending", "descending", "zigzag", "mountain", "runs", "periodic", "palindrome")
STRUCTURES = ("chain", "clusters", "metric", "symmetric", "by-row", "by-column", "banded")


def arrange(codes: list[int], arrangement: str, rng: RandomSource) -> list[int]:
    count = len(codes)
    if not arrangement or count < 2:
        return codes
    if arrangement == "runs":
        longest = 1 + rng.scaled(count - 1)
        result: list[int] = []
        while len(result) < count:
            result += [codes[len(result)]] * rng.between(1, longest + 1)
        return result[:count]
    if arrangement == "periodic":
        period = 2 + rng.scaled(max(count // 2 - 2, 0))
        return [codes[position % period] for position in range(count)]
    if arrangement == "palindrome":
        return [codes[min(position, count - 1 - position)] for position in range(count)]
    rising = sorted(codes)
    if arrangement == "zigzag":
        return [rising[~(at // 2) if at % 2 else at // 2] for at in range(count)]
    if arrangement == "mountain":
        return rising[::2] + rising[1::2][::-1]
    return rising if arrangement == "ascending" else rising[::-1]


def make_distinct(codes: list[int], low: int, high: int, rng: RandomSource | None) -> list[int]:
    """Push equal values apart, keeping their order. Ties break at random, or else by position."""
    if len(set(codes)) == len(codes):
        return codes
    positions = rng.shuffled(range(len(codes))) if rng else list(range(len(codes)))
    positions.sort(key=codes.__getitem__)
    result = codes.copy()
    for rank, position in enumerate(positions):
        low = result[position] = min(max(codes[position], low), high - (len(codes) - 1 - rank))
        low += 1
    return result


def structured_cells(
    height: int, width: int, low: int, high: int, sampler: Sampler, rng: RandomSource
) -> list[int]:
    """The cells, row after row, of a matrix with the structure of the sampler's distribution."""
    low, high = sampler.window(low, high)
    structure = sampler.distribution.structure
    if structure == "chain" and height != width:
        return _linked_rows(height, width, low, high, rng)
    # Noise breaks ties without hiding the structure.
    noise = min(rng.choice((0, 1, 9, (high - low) // 50)), (high - low) // 8)
    cell = _cell(structure, height, width, low, high - noise, sampler, rng)
    cells = [cell(row, column) for row in range(height) for column in range(width)]
    if noise and structure != "symmetric":
        return list(map(int.__add__, cells, rng.many_between(0, noise, len(cells))))
    return cells


def _cell(
    structure: str,
    height: int,
    width: int,
    low: int,
    high: int,
    sampler: Sampler,
    rng: RandomSource,
) -> Callable[[int, int], int]:
    size = max(height, width)
    if structure == "chain":
        inner = rng.shuffled(range(1, size - 1))
        route = [0, *inner, size - 1] if rng.percent(50) else rng.shuffled(range(size))
        following = dict(pairwise(route))
        return lambda row, column: low if following.get(row) == column else high
    if structure == "clusters":
        groups = 2 + rng.scaled(max(size // 2 - 2, 0))
        group = rng.shuffled(member % groups for member in range(size))
        return lambda row, column: low if group[row] == group[column] else high
    if structure == "metric":
        across = (high - low) // rng.choice((1, 2, 2))
        xs = rng.many_between(0, across, size)
        ys = rng.many_between(0, high - low - across, size)
        return lambda row, column: low + abs(xs[row] - xs[column]) + abs(ys[row] - ys[column])
    if structure == "symmetric":
        side = min(height, width)
        cells = sampler.many(low, high, height * width)
        return lambda row, column: cells[
            column * width + row if column < row < side else row * width + column
        ]
    levels = sampler.many(low, high, height + width)
    if structure == "banded":
        return lambda row, column: levels[row - column + width]
    return lambda row, column: levels[row if structure == "by-row" else column]


def _linked_rows(height: int, width: int, low: int, high: int, rng: RandomSource) -> list[int]:
    """Rows of the least value, each sharing one other value, in one column, with the next."""
    cells = [low] * (height * width)
    if not cells or low == high:
        return cells
    stride = rng.choice((1, -1, rng.below(width), None))
    column, uses = rng.below(width), [0] * width
    for row in range(min(height - 1, width * (high - low))):
        column = (column + (stride or rng.between(1, max(width - 1, 1)))) % width
        code = low + 1 + uses[column] % (high - low)
        cells[row * width + column] = cells[(row + 1) * width + column] = code
        uses[column] += 1
    return cells
