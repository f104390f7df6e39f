"""Shrinking against failures that are written as predicates on the numbers of an input."""

import pytest

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.resize import dimensions, drop_positions
from hardcase._inputs.format import InputFormat
from hardcase._inputs.shrink import OutOfTimeError, shrink
from hardcase._inputs.shrink.items import drop_items
from hardcase._inputs.shrink.search import random_walk
from hardcase._inputs.shrink.state import ShrinkState, parsed
from hardcase._inputs.validate.read import read
from hardcase._inputs.write import write

ARRAY = "n: int 1..1000\na: array n of int -10^9..10^9"


class Failing:
    def __init__(self, declared, predicate, runs=10**9):
        self.declared, self.predicate, self.runs = declared, predicate, runs

    def fails(self, data):
        assert self.declared.fault(data) is None
        return self.predicate([line.split() for line in data.decode().splitlines()])

    def first_failing(self, inputs, *, share=1):
        for number, data in enumerate(inputs):
            self.runs -= 1
            if self.runs < 0:
                raise OutOfTimeError
            if self.fails(data):
                return number, data
        return None


def shrunk(text, request, predicate, tries=0, **more):
    declared = InputFormat(text)
    oracle = Failing(declared, predicate, **more)
    start = next(filter(oracle.fails, (declared.draw(request, seed) for seed in range(100))))
    result = shrink(declared.spec, start, oracle, tries=tries)
    assert oracle.fails(result)
    return result.decode()


def ints(row):
    return [int(token) for token in row]


@pytest.mark.parametrize(
    ("text", "data", "position", "expected"),
    [
        (
            "n: int 1..9\nm: matrix n by n of int 0..9\nrepeat 2:\n  u: int 0..n-1, v: int 0..n-1",
            "3\n0 1 2\n3 4 5\n6 7 8\n0 2\n2 2\n",
            1,
            "2\n0 2\n6 8\n0 1\n1 1\n",
        ),
        ("n: int 1..9\np: permutation of 1..n", "4\n3 2 4 1\n", 1, "3\n2 3 1\n"),
        ("n: int 1..9\np: array n-1 as i of int 1..i", "5\n1 1 3 4\n", 1, "4\n1 2 3\n"),
        ("n: int 1..9\na: array 2*n of int 0..9", "3\n1 2 3 4 5 6\n", 1, "2\n1 2 5 6\n"),
        (
            "n: int 1..9\nt: tree on 1..n, w: int 1..9\nroot: int 1..n",
            "4\n1 2 7\n2 3 8\n2 4 9\n4\n",
            1,
            "3\n1 2 8\n1 3 9\n3\n",
        ),
        (
            "m: int 0..9, n: int 1..9\ng: graph on 1..n edges m\nw: array m of int 0..9",
            "3 3\n1 2\n1 3\n2 3\n7 8 9\n",
            1,
            "1 2\n1 2\n8\n",
        ),
    ],
    ids=["matrix", "permutation", "parents", "twice-n", "tree", "graph"],
)
def test_dropping_an_item_drops_all_that_belongs_to_it(text, data, position, expected):
    spec = InputFormat(text).spec
    record = read(spec, data.encode())
    n = next(each for each in dimensions(spec, record) if spec.fields[each.id].name == "n")
    assert write(spec, drop_positions(spec, record, n, [position])).decode() == expected


def test_a_value_comes_down_to_its_threshold():
    assert shrunk(ARRAY, {"n": 500}, lambda rows: min(ints(rows[1])) < -12345) == "1\n-12346\n"


def test_an_overflow_keeps_just_the_values_that_cause_it():
    result = shrunk(ARRAY, {"n": 500}, lambda rows: sum(ints(rows[1])) >= 2**31)
    assert result == "3\n715827883 715827883 715827883\n"


def test_equal_values_change_together():
    def repeats(rows):
        return any(rows[1].count(value) > 1 and value != "0" for value in rows[1])

    assert shrunk(ARRAY, {"n": 40, "a": "few"}, repeats) == "2\n1 1\n"


def test_one_case_of_many_is_left():
    text = "t: int 1..99\nrepeat t:\n  s: string 1..50 of [a-e]\n  total len(s) <= 999"
    assert shrunk(text, {"t": 20}, lambda rows: any("cab" in s for (s,) in rows)) == "1\ncab\n"


def test_reals_lose_their_digits():
    text = "repeat 1..50:\n  x: real -100..100 digits 6"
    assert shrunk(text, {}, lambda rows: any(2.31 < float(x) < 2.99 for (x,) in rows)) == "2.4\n"


def test_a_size_that_measures_nothing_in_the_file_shrinks_too():
    text = "n: int 1..10^18\nrepeat 1..9:\n  u: int 1..n, v: int 1..n"
    assert shrunk(text, {}, lambda rows: any(int(u) > int(v) for u, v in rows[1:])) == "2\n2 1\n"


def test_a_tree_comes_down_to_a_star():
    def branches(rows):
        ends = [end for row in rows[1:] for end in row]
        return any(ends.count(end) >= 4 for end in ends)

    assert shrunk("n: int 1..999\nt: tree on 1..n", {"n": 300}, branches).startswith("5\n")


def test_a_long_cycle_is_contracted_to_a_triangle():
    text = "n: int 1..99, m: int 0..99\ng: graph on 1..n edges m simple connected"
    result = shrunk(text, {"n": 60, "m": 60, "g": "path"}, lambda rows: len(rows) > int(rows[0][0]))
    assert result.startswith("3 3\n")


def test_a_query_follows_the_end_of_a_chain_as_it_shortens():
    text = "n: int 2..99\nrank: permutation of 1..n\nu: int 1..n, v: int 1..n\nwhere u != v"

    def far_apart(rows):
        u, v = (int(rows[1][end - 1]) for end in ints(rows[2]))
        return u - v >= 9

    assert shrunk(text, {"n": 60}, far_apart).startswith("10\n")


def test_the_search_finds_a_smaller_failure_that_dropping_cannot_reach():
    def fails(rows):
        return len(rows[1]) == 7 or (len(rows[1]) == 6 and max(ints(rows[1])) < 10)

    assert shrunk(ARRAY, {"n": 7, "a": "high"}, fails, tries=100) == "6\n0 0 0 0 0 0\n"


def test_a_drift_reaches_a_failure_with_an_item_to_spare():
    declared = InputFormat("n: int 1..60\na: array n of int 0..9")
    oracle = Failing(declared, lambda rows: sum(ints(rows[1])) >= 200)
    state = ShrinkState(declared.spec, oracle, parsed(declared.spec, b"50\n" + b"4 " * 49 + b"4\n"))
    drop_items(state)
    assert state.best.data.startswith(b"50\n")
    assert random_walk(state, RandomSource(0), 300)
    assert int(state.best.data.split()[0]) < 50
    assert oracle.fails(state.best.data)


def test_another_failing_test_may_go_further():
    declared = InputFormat(ARRAY)
    oracle = Failing(declared, lambda rows: len(rows[1]) >= 50 or "123456" in rows[1])
    start, others = declared.draw({"n": 60}, 0), [b"1\n5\n", b"3\n7 123456 9\n"]
    assert shrink(declared.spec, start, oracle, tries=0).startswith(b"50\n")
    assert shrink(declared.spec, start, oracle, tries=0, others=others) == b"1\n123456\n"


def test_out_of_time_leaves_the_best_so_far():
    result = shrunk(ARRAY, {"n": 800}, lambda rows: len(rows[1]) > 100, runs=3)
    assert 101 < int(result.split()[0]) < 800
