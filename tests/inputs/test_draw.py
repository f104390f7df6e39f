import hashlib
from collections import Counter

import pytest

from hardcase._errors import ProblemError
from hardcase._inputs.draw.arrangements import ARRANGEMENTS, STRUCTURES
from hardcase._inputs.draw.distribution import SPREADS
from hardcase._inputs.draw.graph import TREE_SHAPES
from hardcase._inputs.format import DRAW_VERSION, InputFormat

ARRAY = "n: int 1..50\na: array n of int 1..1000"
TREE = "n: int 2..50\nt: tree on 1..n, w: int 1..1000"
CASES = "t: int 1..10\nrepeat t:\n  n: int 1..100\n  total n <= 150"
EVERYTHING = """
n: int 12..20, m: int 1..40, big: int -10^30..10^30
a: array n of real -5..5 digits 3
p: permutation of 1..n
square: matrix n by n of int 1..999 diagonal 0
wide: matrix n by 5 of char [-A-Z]
t: tree on 1..n
g: graph on 1..n edges m simple connected, w: int 1..10^9
repeat 1..9:
  either:
    "a", s: string 1..9 of [a-z]
    "b", u: int 1..n, v: int 1..n
    where u < v
"""


def lines(text, request, seed=0):
    declared = InputFormat(text)
    data = declared.draw(request, seed)
    assert declared.fault(data) is None
    return [list(map(int, line.split())) for line in data.splitlines()]


def test_every_word_draws_the_bytes_that_it_always_has():
    """Pinned tests depend on these bytes, on every Python. To change them, raise DRAW_VERSION."""
    declared, digest = InputFormat(EVERYTHING), hashlib.sha256()
    drawn = set()
    for word in SPREADS + ARRANGEMENTS + STRUCTURES + TREE_SHAPES:
        data = declared.draw({"all": word}, 7)
        assert declared.fault(data) is None
        drawn.add(data)
        digest.update(data)
    assert len(drawn) == 32
    assert (DRAW_VERSION, digest.hexdigest()[:16]) == (1, "4ff3c7bc2a02e41b")


def test_the_seed_matters():
    assert len({InputFormat(ARRAY).draw({}, seed) for seed in range(-5, 15)}) == 20


@pytest.mark.parametrize(
    ("text", "request_", "expected"),
    [
        (ARRAY, {"all": "min"}, [[1], [1]]),
        (ARRAY, {"all": "max", "n": 2}, [[2], [1000, 1000]]),
        (ARRAY, {"all": "max", "sizes": "3", "values": "1e2"}, [[3], [100] * 3]),
        ("a: array 1..9 of int 1..9 sorted distinct", {"a.length": 3, "a": "max"}, [[7, 8, 9]]),
        ("n: int 1..99, m: int 1..99\nwhere n*m <= 500", {"all": "max"}, [[99, 5]]),
        ("n: int 1..99, m: int 1..99\nwhere n*m <= 500", {"n": "max", "m": 50}, [[10, 50]]),
        ("s: int 0..9, d: int 0..9\nwhere s != d", {"all": "max"}, [[9, 8]]),
        ("l: int 1..10^9, r: int 1..10^9\nwhere l < r", {"all": "max"}, [[10**9 - 1, 10**9]]),
        ("n: int 1..10^6\nwhere n % 1000 == 7", {"n": "max"}, [[999_007]]),
        ("a: array 4 of int 1..99\nwhere sum(a) <= 100", {"a": "max"}, [[25] * 4]),
        (CASES, {"t": 3, "n": "max"}, [[3], [100], [49], [1]]),
    ],
)
def test_a_request_is_met_as_nearly_as_the_conditions_allow(text, request_, expected):
    assert lines(text, request_) == expected


def test_a_size_makes_room_for_what_is_asked_of_a_later_one():
    text = "n: int 1..99, m: int 0..9999\ng: graph on 1..n edges m simple connected"
    assert lines(text, {"n": "min", "m": 45})[0] == [10, 45]
    assert lines(text, {"n": "max", "m": 45})[0] == [46, 45]
    assert lines(text, {"n": 30, "m": "max"})[0] == [30, 435]


def test_a_total_is_shared_out_among_random_cases():
    firsts = [lines(CASES, {"t": 10}, seed)[1][0] for seed in range(30)]
    assert 15 < max(firsts) <= 30


def test_random_means_uniform():
    counts = Counter(tuple(row) for row in lines("repeat 3000:\n  p: permutation of 1..3", {}))
    assert len(counts) == 6
    assert all(420 < count < 580 for count in counts.values())


def test_a_block_can_use_up_every_distinct_value():
    drawn = lines("repeat 200:\n  x: int 1..200\n  distinct x", {"x": "max"})
    assert sorted(drawn) == [[x] for x in range(1, 201)]


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("ascending", lambda a: a == sorted(a) != a[::-1]),
        ("descending 1..3", lambda a: a[::-1] == sorted(a) and set(a) == {1, 2, 3}),
        ("palindrome", lambda a: a == a[::-1] and len(set(a)) > 9),
        ("equal", lambda a: len(set(a)) == 1),
        ("few", lambda a: 2 <= len(set(a)) <= 4),
        ("extremes", lambda a: set(a) == {1, 1000}),
        ("high", lambda a: min(a) > 900 and len(set(a)) > 9),
        ("rare-high", lambda a: a.count(1) > 25 and max(a) > 900),
    ],
)
def test_words_mean_the_same_along_an_array_and_down_a_block(words, holds):
    assert holds(lines(ARRAY, {"n": "max", "a": words})[1])
    assert holds([w for _, _, w in lines(TREE, {"n": "max", "w": words})[1:]])


@pytest.mark.parametrize(
    ("shape", "most"), [("path", 2), ("binary", 3), ("star", 49), ("broom", 26)]
)
def test_tree_shapes(shape, most):
    edges = lines(TREE, {"n": "max", "t": shape})[1:]
    assert max(Counter(end for u, v, _ in edges for end in (u, v)).values()) == most


def test_symbols_and_words_can_be_narrowed():
    declared = InputFormat('s: string 40 of [a-z], w: word "up" "down" "stay"')
    text, word = declared.draw({"s": "[xb]", "w": "down"}, 0).decode().split()
    assert (set(text), word) == ({"b", "x"}, "down")


@pytest.mark.parametrize(
    ("text", "request_", "reason"),
    [
        (ARRAY, {"size": "max"}, "no field of that name (did you mean sizes?)"),
        (ARRAY, {"n": "maks"}, "unknown word 'maks' (did you mean max?)"),
        (ARRAY, {"n": 51}, "n holds integers from 1 to 50"),
        (ARRAY, {"n": 2.5}, "n holds integers from 1 to 50"),
        (ARRAY, {"n": "min max"}, "min and max do not go together"),
        (ARRAY, {"a": "star"}, "'star' is for a tree"),
        (ARRAY, {"a": "[ab]"}, "a holds numbers, not symbols"),
        (ARRAY, {"a": ["ab"]}, "put an alphabet in quotes"),
        (ARRAY, {"a": None}, "expected a number"),
        (TREE, {"t": "max"}, "a tree or graph takes one of path"),
        (CASES, {"t": 2, "n": 100}, "cannot draw {t: 2, n: 100}"),
        ("n: int 1..9\na: array n of int 1..9 distinct", {"n": 5, "a": "1..3"}, "a be distinct"),
        ("n: int 1..9\nwhere n*n == 50", {}, "n*n == 50"),
        ("n: int 1..10^9\na: array n of int 0..1", {"n": "max"}, "more than 20,000,000 values"),
    ],
)
def test_a_request_that_cannot_be_met_is_an_error(text, request_, reason):
    with pytest.raises(ProblemError) as caught:
        InputFormat(text, "p.yaml").draw(request_, 0)
    assert str(caught.value).startswith("p.yaml: ")
    assert reason in str(caught.value)
