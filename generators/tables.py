"""Building and printing the tables that the inputs are made of."""

from collections.abc import Callable, Sequence

Matrix = list[list[int]]


def travel_times(size: int, time: Callable[[int, int], int]) -> Matrix:
    """A square table of time(source, target), with 0 on the diagonal."""
    return [[0 if i == j else time(i, j) for j in range(size)] for i in range(size)]


def transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def print_counted(rows: Sequence[Sequence[object]]) -> None:
    """The number of rows, then a line for each."""
    print(len(rows))
    print("\n".join(" ".join(map(str, row)) for row in rows))
