"""Filling an array, string, permutation, matrix or grid so that its options hold."""

from __future__ import annotations

from hardcase._inputs.draw.arrangements import arrange, make_distinct, structured_cells
from hardcase._inputs.draw.distribution import Sampler
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.syntax.nodes import Field

Rows = list[list[int]]


def fresh_cells(
    field: Field, size: tuple[int, int], span: tuple[int, int], sampler: Sampler, rng: RandomSource
) -> list[int]:
    distribution, (height, width) = sampler.distribution, size
    low, high = (0, len(distribution.symbols) - 1) if distribution.symbols else span
    if distribution.structure and len(field.lengths) == 2:
        cells = structured_cells(height, width, low, high, sampler, rng)
    else:
        cells = sampler.many(low, high, height * width)
    if field.distinct:  # before and after arranging, so that sorted orders survive
        cells = make_distinct(cells, low, high, rng)
    cells = arrange(cells, distribution.arrangement, rng)
    if field.distinct:
        cells = make_distinct(cells, low, high, rng)
    return [distribution.symbols[cell] for cell in cells] if distribution.symbols else cells


def kept_cells(
    field: Field, size: tuple[int, int], span: tuple[int, int], rows: Rows, sampler: Sampler
) -> list[int]:
    """The cells of an earlier table, cut or padded to size and brought into range."""
    (height, width), (low, high) = size, span
    cells: list[int] = []
    for number in range(height):
        row = rows[number][:width] if number < len(rows) else []
        cells += row
        if len(row) < width:
            cells += sampler.many(low, high, width - len(row))
    if cells and (min(cells) < low or max(cells) > high):
        once = field.once
        cells = [c if low <= c <= high or c in once else low if c < low else high for c in cells]
    return make_distinct(cells, low, high, None) if field.distinct else cells


def apply_options(field: Field, size: tuple[int, int], cells: list[int], rng: RandomSource) -> Rows:
    """Impose the options that say where values go, and split the cells into rows."""
    height, width = size
    if field.order:
        cells.sort(reverse=field.order == "descending")
    if field.pattern == "balanced":
        _balance(cells)
    elif field.pattern and cells and (len(cells) > 1 or field.pattern == "positive"):
        cells[0] = cells[0] or 1
    border = set()
    if field.border is not None and cells:
        border = {*range(width), *range(len(cells) - width, len(cells))}
        border |= {*range(0, len(cells), width), *range(width - 1, len(cells), width)}
        for at in border:
            cells[at] = field.border
    for code in field.once:
        places = [at for at, cell in enumerate(cells) if cell == code]
        for at in places[1:]:
            cells[at] = 0
    for code in field.once:
        if code not in cells:
            free = [
                at for at, cell in enumerate(cells) if cell not in field.once and at not in border
            ]
            cells[rng.choice(free)] = code
    rows = [cells[number * width : (number + 1) * width] for number in range(height)]
    for number, row in enumerate(rows):
        if field.symmetric:
            row[:number] = [above[number] for above in rows[:number]]
        if field.diagonal is not None:
            row[number] = field.diagonal
    return rows


def _balance(cells: list[int]) -> None:
    """Change a bracket only where it cannot be right. Even codes open, and the next code closes."""
    closers: list[int] = []
    for at, code in enumerate(cells):
        if closers and (code % 2 or len(closers) == len(cells) - at):
            cells[at] = closers.pop()
        else:
            cells[at] = code - code % 2
            closers.append(cells[at] + 1)


def adjust_aggregate(
    op: str, cells: list[int], span: tuple[int, int], sought: int, target: int, rng: RandomSource
) -> list[int]:
    """Change few cells, or all a little, to bring their sum, count or extreme to `target`."""
    low, high = span
    if op in ("least", "greatest"):
        pick = max if op == "least" else min
        target = min(max(target, low), high)
        cells = [pick(cell, target) for cell in cells]
        if target not in cells:
            cells[rng.below(len(cells))] = target
        return cells
    cells, order = cells.copy(), rng.shuffled(range(len(cells)))
    if op == "count":
        surplus = cells.count(sought) - target
        for at in order if low <= sought <= high and low < high else ():
            if surplus > 0 and cells[at] == sought:
                other = rng.between(low, high - 1)
                cells[at], surplus = other + (other >= sought), surplus - 1
            elif surplus < 0 and cells[at] != sought:
                cells[at], surplus = sought, surplus + 1
        return cells
    # Each cell gives its share of the change, in proportion to its room.
    change = target - sum(cells)
    sign, edge = (1, high) if change > 0 else (-1, low)
    room = abs(edge * len(cells) - sum(cells))
    left = min(abs(change), room)
    for at in order:
        own = abs(edge - cells[at])
        if own:
            share = (own * left + room // 2) // room
            cells[at] += sign * share
            left, room = left - share, room - own
    return cells
