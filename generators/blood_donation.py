"""Inputs for blood-donation: a chart of a given shape, then requests."""

import argparse
from argparse import Namespace

from portable_random import Random
from tables import Matrix, print_counted, transposed, travel_times

SLOWEST = 1000


def uniform(rng: Random, args: Namespace) -> Matrix:
    """Independent times from --low to --high."""
    return travel_times(args.n, lambda u, v: rng.between(args.low, args.high))


def symmetric(rng: Random, args: Namespace) -> Matrix:
    """The same time both ways, but for one road: a sample of the chart looks symmetric."""
    chart = uniform(rng, args)
    chart = travel_times(args.n, lambda u, v: chart[min(u, v)][max(u, v)])
    chart[-1][-2], chart[-2][-1] = 0, SLOWEST
    return chart


def extremes(rng: Random, args: Namespace) -> Matrix:
    """Times at and beside both bounds: free roads, 999 + 0 against 1000, and sums past 1000."""

    def time(u: int, v: int) -> int:
        if rng.percent(args.fast):
            return rng.choice([0, 0, 1])
        return rng.choice([SLOWEST - 1, SLOWEST, SLOWEST, SLOWEST])

    return travel_times(args.n, time)


def hub(rng: Random, args: Namespace) -> Matrix:
    """Only the city --hub is worth a stop, so a loop that skips it is wrong nearly everywhere."""
    return travel_times(
        args.n, lambda u, v: rng.between(0, 450) if args.hub in (u, v) else rng.between(900, 1000)
    )


def ring(rng: Random, args: Namespace) -> Matrix:
    """A one-way ring of roads that take --low, among slow ones: every further stop would pay."""
    order = rng.shuffled(range(args.n))
    following = dict(zip(order, order[1:] + order[:1], strict=True))
    return travel_times(args.n, lambda u, v: args.low if following[u] == v else SLOWEST)


def convex(rng: Random, args: Namespace) -> Matrix:
    """Time grows as the square of distance: the best stop is half way, far from either end."""
    widest = (args.n - 1) ** 2
    return travel_times(args.n, lambda u, v: (u - v) ** 2 * 990 // widest + rng.below(11))


def seesaw(rng: Random, args: Namespace) -> Matrix:
    """The quicker a stop is to reach, the slower to leave: neither leg tells which is best."""
    terminals = set(rng.sample(range(args.n), max(2, args.n // 5)))
    inbound = [rng.between(0, 960) for _ in range(args.n)]

    def time(u: int, v: int) -> int:
        if (u in terminals) == (v in terminals):
            return SLOWEST
        return (inbound[v] if u in terminals else 960 - inbound[u]) + rng.below(25)

    return travel_times(args.n, time)


def near_tie(rng: Random, args: Namespace) -> Matrix:
    """The best stop-over saves one minute, ties, or loses one."""
    side = [rng.below(2) for _ in range(args.n)]
    chart = travel_times(
        args.n, lambda u, v: SLOWEST if side[u] == side[v] else rng.between(340, 495)
    )

    def time(u: int, v: int) -> int:
        if side[u] != side[v]:
            return chart[u][v]
        stops = [chart[u][k] + chart[k][v] for k in range(args.n) if side[k] != side[u]]
        return min(stops, default=SLOWEST - 1) + rng.between(-1, 1)

    return travel_times(args.n, time)


def free_legs(rng: Random, args: Namespace) -> Matrix:
    """A few free roads among slow ones: most short cuts have exactly one free leg."""
    return travel_times(args.n, lambda u, v: 0 if rng.percent(4) else rng.between(501, SLOWEST))


def long_leg(rng: Random, args: Namespace) -> Matrix:
    """The only stop worth making is the slowest to reach of all, and saves a minute or two.

    The last city is a slow goal from everywhere but --hub.
    """
    goal = args.n - 1

    def time(u: int, v: int) -> int:
        if v == goal:
            return 0 if u == args.hub else SLOWEST
        return SLOWEST - rng.between(1, 2) if v == args.hub else rng.between(500, 990)

    return travel_times(args.n, time)


def far_goal(rng: Random, args: Namespace) -> Matrix:
    """The last city is slow to reach, so a search that stops there has tried everything else."""
    goal = args.n - 1
    return travel_times(
        args.n, lambda u, v: rng.between(900, SLOWEST) if v == goal else rng.between(1, 400)
    )


def short_cut(rng: Random, args: Namespace) -> Matrix:
    """One stop-over in the whole chart beats the direct road, and by one minute."""
    chart = travel_times(args.n, lambda u, v: rng.between(700, SLOWEST))
    u, stop, v = rng.sample(range(args.n), 3)
    chart[u][stop], chart[stop][v], chart[u][v] = 499, 500, SLOWEST
    return chart


SHAPES = {
    shape.__name__.replace("_", "-"): shape
    for shape in (
        uniform,
        symmetric,
        extremes,
        hub,
        ring,
        convex,
        seesaw,
        near_tie,
        free_legs,
        long_leg,
        far_goal,
        short_cut,
    )
}


def requests(rng: Random, args: Namespace) -> list[tuple[int, int]]:
    """Every pair once before any is repeated, so that Q = N * N leaves no entry unchecked."""
    goals = range(args.n) if args.goal is None else [args.goal]
    pairs = [(u, v) for u in range(args.n) for v in goals if u != v or not args.apart]
    count = args.q or len(pairs)
    if not args.in_order:
        pairs = rng.shuffled(pairs)
    return pairs[:count] + [rng.choice(pairs) for _ in range(count - len(pairs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--n", type=int, default=100, help="cities")
    parser.add_argument("--q", type=int, help="requests (default: every pair once)")
    parser.add_argument("--goal", type=int, help="ask only for the way to this city")
    parser.add_argument("--apart", action="store_true", help="never ask from a city to itself")
    parser.add_argument("--in-order", action="store_true", help="ask row by row")
    parser.add_argument("--low", type=int, default=0, help="least time")
    parser.add_argument("--high", type=int, default=SLOWEST, help="greatest time")
    parser.add_argument("--fast", type=int, default=5, help="extremes: percent of fast roads")
    parser.add_argument("--hub", type=int, default=0, help="hub, long-leg: which city")
    parser.add_argument("--backwards", action="store_true", help="reverse every road")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = Random(args.seed)
    chart = SHAPES[args.shape](rng, args)
    print_counted(transposed(chart) if args.backwards else chart)
    print_counted(requests(rng, args))


if __name__ == "__main__":
    main()
