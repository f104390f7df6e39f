"""Inputs for grand-line.

Shapes are built with the intended route, if they have one, along 0, 1, ..., n - 1. The islands
between the first and the last are then renumbered at random.
"""

import argparse
from argparse import Namespace
from math import isqrt

from portable_random import Random
from tables import Matrix, print_counted, travel_times

SLOWEST = 9999


def uniform(rng: Random, args: Namespace) -> Matrix:
    """Independent times from --low to --high."""
    return travel_times(args.n, lambda i, j: rng.between(args.low, args.high))


def extremes(rng: Random, args: Namespace) -> Matrix:
    """A few crossings take 1, too few for a whole route; the rest take 9999."""
    return travel_times(args.n, lambda i, j: 1 if rng.percent(15) else SLOWEST)


def one_route(rng: Random, args: Namespace) -> Matrix:
    """The intended route's crossings take --low, all others --high."""
    return travel_times(args.n, lambda i, j: args.low if j == i + 1 else args.high)


def plane(rng: Random, args: Namespace) -> Matrix:
    """Distances on a map, with a current: the only shape where a detour hardly ever pays."""
    points = [(rng.below(6500), rng.below(6500)) for _ in range(args.n)]

    def time(i: int, j: int) -> int:
        east, north = points[j][0] - points[i][0], points[j][1] - points[i][1]
        return isqrt(east * east + north * north) + abs(min(east, 0)) // 10 + 1

    return travel_times(args.n, time)


def clusters(rng: Random, args: Namespace) -> Matrix:
    """Every island has near neighbours, so bounds from cheapest crossings miss the far ones."""
    return travel_times(
        args.n,
        lambda i, j: rng.between(1, 20) if (i - j) % args.groups == 0 else rng.between(9980, 9999),
    )


def late_toll(rng: Random, args: Namespace) -> Matrix:
    """Only the last crossing is slow, so no partial route is ever worse than the best one."""
    return travel_times(
        args.n, lambda i, j: rng.between(9900, 9999) if j == args.n - 1 else rng.between(1, 99)
    )


def tolls(rng: Random, args: Namespace) -> Matrix:
    """The best route starts with the slowest crossings there are, against greed and beam search.

    Every route pays each island's toll once, so tolls change how prefixes rank, but not routes.
    """
    toll = [9000 - 600 * island for island in range(args.n)]
    return travel_times(args.n, lambda i, j: toll[j] + rng.between(1, 9) + (j != i + 1) * 3 + 1)


SHAPES = {
    shape.__name__.replace("_", "-"): shape
    for shape in (uniform, extremes, one_route, plane, clusters, late_toll, tolls)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--n", type=int, default=16, help="islands")
    parser.add_argument("--low", type=int, default=1, help="least time")
    parser.add_argument("--high", type=int, default=SLOWEST, help="greatest time")
    parser.add_argument("--groups", type=int, default=2, help="clusters: how many")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print_counted(SHAPES[args.shape](Random(args.seed), args))


if __name__ == "__main__":
    main()
