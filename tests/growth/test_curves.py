"""Sizes and curves, on made-up times."""

import math
import random

import pytest

from hardcase._inputs.format import InputFormat
from hardcase._workflows.growth.curves import Timed, fit
from hardcase._workflows.growth.sizes import SizeSpace


def space_of(text):
    return SizeSpace(InputFormat(text).spec)


@pytest.mark.parametrize(
    ("text", "corners"),
    [
        ("n: int 1..99\na: array n of int 1..1000", [{"n": 99}]),
        ("n: int 1..10^12", [{"n": 10**12}]),
        ("n: int 1..99, k: int 1..n, w: int 1..500\na: array n of int 1..9", [{"n": 99, "w": 500}]),
        (
            "n: int 1..100, m: int 1..100\nwhere n * m <= 100\ng: grid n by m of [.#]",
            [{"n": 10, "m": 10}, {"n": 1, "m": 100}, {"n": 100, "m": 1}],
        ),
        (
            "t: int 1..50\nrepeat t:\n  n: int 1..1000\n"
            "  a: array n of int 1..9\n  total n <= 1000",
            [{"t": 1, "n": 1000}, {"t": 50, "n": 20}],
        ),
    ],
)
def test_the_largest_inputs_are_valid_combinations(text, corners):
    space = space_of(text)
    assert [space.named(corner) for corner in space.corners] == corners


@pytest.mark.parametrize(
    ("name", "cost", "sizes", "bound"),
    [
        ("n²", lambda n: n * n, [1000 * 3**k // 2**k for k in range(8)], 200_000),
        ("n³", lambda n: n**3, [40 * 4**k // 3**k for k in range(8)], 2000),
        ("2ⁿ", lambda n: 2**n, range(18, 26), 32),
        ("n!", math.factorial, range(7, 13), 15),
    ],
)
def test_a_growth_is_named_and_predicted_through_noise(name, cost, sizes, bound):
    rng, unit = random.Random(1), 1 / cost(max(sizes))
    times = [Timed((n,), cost(n) * unit * rng.uniform(0.97, 1.03), False) for n in sizes]
    found = fit(space_of(f"n: int 1..{bound}"), times, 0.0, 0.0005)
    assert (found.is_close, found.curves[0].text((bound,))) == (True, name)
    assert found.curves[0].net_s((bound,)) == pytest.approx(cost(bound) * unit, rel=0.2)


def test_each_size_gets_its_own_factor():
    points = [(10 * k, 100 * k) for k in (1, 2, 4, 8)] + [(20, 400), (40, 200), (80, 400)]
    times = [Timed((n, q), n * n * q / 5e6, False) for n, q in points]
    found = fit(space_of("N: int 1..1000, Q: int 1..9000"), times, 0.0, 0.0005)
    assert found.curves[0].text((1000, 9000)) == "N² · Q"


def test_scattered_times_fit_nothing():
    times = [Timed((100 * 2**k,), s, False) for k, s in enumerate([0.5, 0.01, 0.9, 0.1, 0.02, 0.7])]
    assert not fit(space_of("n: int 1..10^6"), times, 0.0, 0.0005).is_close


def test_a_run_that_was_cut_off_rules_out_what_is_too_quick():
    times = [Timed((5,), 0.0, False), Timed((20,), 0.01, False), Timed((30,), 1.0, True)]
    curves = fit(space_of("n: int 1..40"), times, 0.0, 0.0005).curves
    assert min(curve.net_s((30,)) for curve in curves) > 0.8
