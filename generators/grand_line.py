"""Inputs for grand-line.

A shape is built with its intended route, if it has one, along 0, 1, ..., n - 1. The islands between
the first and the last are then renumbered at random.
"""

import argparse
from argparse import Namespace
from itertools import pairwise
from math import isqrt

from portable_random import Random
from tables import Matrix, print_counted, transposed, travel_times

SLOWEST = 9999


def uniform(rng: Random, args: Namespace) -> Matrix:
    """Independent times from --low to --high."""
    return travel_times(args.n, lambda i, j: rng.between(args.low, args.high))


def extremes(rng: Random, args: Namespace) -> Matrix:
    """A few crossings take --low, too few for a whole route; the rest take --high."""
    return travel_times(args.n, lambda i, j: args.low if rng.percent(12) else args.high)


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

    def time(i: int, j: int) -> int:
        return rng.between(1, 20) if (i - j) % args.groups == 0 else args.high - rng.below(20)

    return travel_times(args.n, time)


def lagoon(rng: Random, args: Namespace) -> Matrix:
    """Three islands that are quick to tour and to leave, but slow to reach.

    No usual lower bound sees the slow crossing coming: an assignment lets the three form a loop,
    and a spanning tree joins them by a way out.
    """
    inside = range(args.n - 4, args.n - 1)

    def time(i: int, j: int) -> int:
        slow = j in inside and i not in inside
        return args.high - rng.below(args.noise) if slow else rng.between(1, args.noise)

    return travel_times(args.n, time)


def hub(rng: Random, args: Namespace) -> Matrix:
    """One island is near to all the others, but a route may use it only once."""

    def time(i: int, j: int) -> int:
        return rng.between(1, 50) if args.n // 2 in (i, j) else args.high - rng.below(50)

    return travel_times(args.n, time)


def late_toll(rng: Random, args: Namespace) -> Matrix:
    """Only the last crossing is slow, so no partial route is ever worse than the best one."""

    def time(i: int, j: int) -> int:
        return args.high - rng.below(99) if j == args.n - 1 else rng.between(1, 99)

    return travel_times(args.n, time)


def slowest_crossing(rng: Random, args: Namespace) -> Matrix:
    """The only best route takes the slowest crossing of all, as its leg number --leg."""

    def time(i: int, j: int) -> int:
        if j != i + 1:
            return rng.between(args.high * 2 // 3, args.high - 1)
        return args.high if j == args.leg else rng.between(1, 99)

    return travel_times(args.n, time)


def photo_finish(rng: Random, args: Namespace) -> Matrix:
    """The route along 0, 1, ..., n - 1 loses by 1, and only on its last crossing.

    A search finds it first, whether it goes by number (with --in-order) or by nearness. The best
    route takes the islands between in reverse, at --low a crossing after the first, so that even
    the plainest lower bound is exact: one that is 1 too high cuts that route off.
    """
    last = args.n - 1
    times = uniform(rng, Namespace(n=args.n, low=args.high // 2, high=args.high))
    for route in (range(args.n), [0, *range(last - 1, 0, -1), last]):
        for i, j in pairwise(route):
            times[i][j] = args.low
    times[0][last - 1] += 1
    times[last - 1][last] += 2
    return times


def needle(rng: Random, args: Namespace) -> Matrix:
    """The only best route wins by a hair, and local search is led away from it.

    Every other route skips forward at least twice, which costs just more than the whole intended
    route. Short skips are walls, so routes that resemble the best one are bad. Long skips and ways
    back are quick, and make a wide valley of routes that are nearly the best.

    With --one-way a single step back is a wall too, so that reversing a stretch of a good route
    does not lead to the best one. The valley's routes then skip three times.
    """
    n = args.n
    if args.one_way:
        quick_back, least_skip, skips = range(2, n // 3 + 1), n // 2, 3
    else:
        quick_back, least_skip, skips = range(1, n // 2 + 1), n * 3 // 8, 2
    own = [rng.between(95, 105) for _ in range(n - 1)]
    skip = sum(own) // skips + 1

    def time(i: int, j: int) -> int:
        if j == i + 1:
            return own[i]
        if i - j in quick_back:
            return rng.between(1, 2)
        return skip + rng.below(3) if j - i >= least_skip else args.high - rng.below(99)

    return travel_times(n, time)


SHAPES = {
    shape.__name__.replace("_", "-"): shape
    for shape in (
        uniform,
        extremes,
        one_route,
        plane,
        clusters,
        lagoon,
        hub,
        late_toll,
        slowest_crossing,
        photo_finish,
        needle,
    )
}

# The share of the greatest toll that an island has, by its place from 0 to 100 along the route.
TOLLS = {
    "early": lambda place: 100 - place,
    "late": lambda place: place,
    "ends": lambda place: abs(2 * place - 100),
}


def with_tolls(times: Matrix, args: Namespace) -> Matrix:
    """Charge for landing on each island, with what is left above --high.

    Every route pays each toll once, so the best route stays the best. But a search that prefers
    quick crossings or quick beginnings now takes the islands in another order.
    """
    room = SLOWEST - args.high
    toll = [room * TOLLS[args.tolls](100 * j // (args.n - 1)) // 100 for j in range(args.n)]
    if args.tolls == "ends":  # half is due on leaving, to mislead a search from the last island too
        return travel_times(args.n, lambda i, j: times[i][j] + (toll[i] + toll[j]) // 2)
    return travel_times(args.n, lambda i, j: times[i][j] + toll[j])


def renumbered(times: Matrix, order: list[int]) -> Matrix:
    return [[times[i][j] for j in order] for i in order]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--n", type=int, default=16, help="islands")
    parser.add_argument("--low", type=int, default=1, help="least time")
    parser.add_argument("--high", type=int, default=SLOWEST, help="greatest time before tolls")
    parser.add_argument("--groups", type=int, default=2, help="clusters: how many")
    parser.add_argument("--noise", type=int, default=50, help="lagoon: how many different times")
    parser.add_argument("--leg", type=int, default=1, help="slowest-crossing: which, from 1")
    parser.add_argument("--one-way", action="store_true", help="needle: no single steps back")
    parser.add_argument("--tolls", choices=TOLLS, help="where on the route landing costs most")
    parser.add_argument("--backwards", action="store_true", help="reverse every route")
    parser.add_argument("--in-order", action="store_true", help="do not renumber the islands")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = Random(args.seed)
    times = SHAPES[args.shape](rng, args)
    if args.tolls:
        times = with_tolls(times, args)
    middle = list(range(1, args.n - 1))
    if not args.in_order:
        middle = rng.shuffled(middle)
    if args.backwards:
        print_counted(renumbered(transposed(times), [args.n - 1, *middle, 0]))
    else:
        print_counted(renumbered(times, [0, *middle, args.n - 1]))


if __name__ == "__main__":
    main()
