"""Conditions on elements, edges and rounds; the kinds of value with rules; a group's conditions."""

import itertools
import random
import subprocess
import sys

import pytest

from hardcase._errors import ProblemError
from hardcase._inputs.format import InputFormat
from hardcase._inputs.shrink import shrink
from hardcase._inputs.syntax.evaluate import is_prime
from hardcase._inputs.syntax.group_condition import GroupCondition
from hardcase._inputs.validate.polygons import cross

N = "n: int 3..40\n"
TWO = N + "a: array n of int 1..99\nb: array n of int 1..99\n"
GRAPH = "n: int 3..12, m: int 2..40\ng: graph on 1..n edges m "
# A format, a valid input, an invalid one, and what is said of that. A "/" ends a line.
CASES = [
    (TWO + "where b[i] > a[i]", "3/1 2 3/2 3 4", "3/1 2 3/2 2 4", "b[i] is 2, a[i] is 2, i is 2"),
    (TWO + "where a[i+1] >= a[i] + 2", "3/1 3 5/1 1 1", "3/1 3 4/1 1 1", "a[i+1] is 4"),
    (TWO + "where a[1] == 7 and b[n] > a[1]", "3/7 1 1/1 1 8", "3/7 1 1/9 9 7", "b[n] is 7"),
    (N + "p: permutation of 1..n\nwhere p[i] != i", "3/2 3 1", "3/2 1 3", "i is 3"),
    (
        N + "m: matrix n by 2 of int 1..99\nwhere m[i][j] < m[i+1][j]",
        "3/1 5/2 6/3 7",
        "3/1 5/2 6/3 6",
        "j is 2",
    ),
    (N + "s: string n of [ab]\nwhere s[i] != s[i+1]", "3/aba", "3/abb", "i is 2"),
    (N + "t: tree on 1..n as u v\n  where u < v", "3/1 2/1 3", "3/1 2/3 1", "u is 3, v is 1"),
    (
        N + "t: tree on 1..n as u v, w: int 1..99\n  where v == u + 1 and w > u",
        "3/1 2 2/2 3 3",
        "3/1 2 2/1 3 3",
        "v is 3",
    ),
    (GRAPH + "as u v simple\n  where u < v", "3 2/1 2/1 3", "3 2/2 1/1 3", "u is 2"),
    (
        N + "repeat n:\n  l: int 1..999, r: int l..999\n  where l > previous(r)",
        "3/1 2/3 3/4 9",
        "3/1 2/2 3/4 9",
        "previous(r) is 2",
    ),
    (
        N + "repeat n:\n  x: int 1..99\n  where abs(x - previous(x)) == 1",
        "3/5 /6/5".replace(" ", ""),
        "3/5/6/6",
        "line 4",
    ),
    ("x: string 1..50 of [0-9] number", "0", "07", "starts with 0"),
    ("x: string 1..50 of [0-9] positive", "10", "0", "starts with 0"),
    ("s: string 2..50 of [(){}] balanced", "({})()", "({)}", "symbol 3"),
    (N + "s: string n of [()] balanced", "4/(())", "4/((()", "is missing"),
    ("p: int 1..10^18\nwhere prime(p)", "1000000007", "3215031751", "does not hold"),
    (N + "a: array n of int 1..999 distinct\nwhere prime(a[i])", "3/2 3 5", "3/2 3 9", "a[i] is 9"),
    (GRAPH + "simple connected bipartite", "4 4/1 2/2 3/3 4/4 1", "3 3/1 2/2 3/3 1", "odd cycle"),
    (GRAPH + "simple directed bipartite", "3 2/1 2/2 1", "3 3/1 2/2 3/3 1", "odd cycle"),
    (N + "t: tree on 1..n path", "4/1 2/3 2/4 3", "4/1 2/1 3/1 4", "1 has 3 neighbours"),
    (N + "t: tree on 1..n star", "4/2 1/2 3/2 4", "4/1 2/3 2/4 3", "not a star"),
    (N + "t: tree on 1..n binary", "4/2 1/2 3/2 4", "4/1 2/1 3/1 4", "not binary"),
    (N + "p: polygon n of int -99..99", "4/0 0/4 0/1 1/0 4", "4/0 0/4 4/4 0/0 4", "not simple"),
    (
        N + "p: polygon n of int -99..99 convex clockwise",
        "3/0 0/0 1/1 0",
        "3/0 0/1 0/0 1",
        "clockwise",
    ),
    (
        N + "p: polygon n of real 0..9 digits 2 convex",
        "3/0 0/0 1/1 0",
        "5/0 3/6 3/1 0/3 5/5 0",
        "winds",
    ),
    ('a: array 0..30 of int 0..9, "0"', "1 2 0", "1 0 2 0", "a[i] != 0"),
    ('a: array 1..30 of int 1..9, "-1"', "1 2 -1", "1 2", "expected '-1'"),
]


def as_input(text):
    return text.replace("/", "\n").encode() + b"\n"


class FailsWhenLong:
    def __init__(self, declared, tokens):
        self.declared, self.tokens = declared, tokens

    def first_failing(self, inputs, *, share=1.0):
        for number, data in enumerate(inputs):
            assert self.declared.fault(data) is None, data
            if len(data) >= self.tokens:
                return number, data
        return None


@pytest.mark.parametrize(("text", "valid", "invalid", "reason"), CASES)
def test_it_validates_draws_and_shrinks(text, valid, invalid, reason):
    declared = InputFormat(text)
    assert declared.fault(as_input(valid)) is None
    assert reason in declared.fault(as_input(invalid))
    assert declared.constraints()
    for seed, word in enumerate(["random", "min", "edgy", "few", "max"]):
        data = declared.draw({"all": word}, seed)
        assert declared.fault(data) is None, data
    assert declared.reach([data])
    small = shrink(declared.spec, data, FailsWhenLong(declared, 2), tries=12)
    assert len(small) <= len(as_input(valid)) + 3


def test_primes_are_those_of_a_sieve():
    expected = [n for n in range(2, 3000) if all(n % d for d in range(2, int(n**0.5) + 1))]
    assert [n for n in range(-3, 3000) if is_prime(n)] == expected


def test_the_sweep_agrees_with_comparing_every_two_sides():
    def on(a, b, p):
        return cross(a, b, p) == 0 and min(a, b) <= p <= max(a, b)

    def is_simple(points):
        sides = list(zip(points, points[1:] + points[:1], strict=True))
        return len(set(points)) == len(points) and not any(
            any(on(a, b, p) for p in {c, d} - {a, b})
            or (cross(a, b, c) * cross(a, b, d) < 0 and cross(c, d, a) * cross(c, d, b) < 0)
            for (a, b), (c, d) in itertools.permutations(sides, 2)
        )

    rng, declared = random.Random(1), InputFormat(N + "p: polygon n of int 0..9")
    for _ in range(3000):
        points = [(rng.randrange(5), rng.randrange(5)) for _ in range(rng.randint(3, 7))]
        data = f"{len(points)}\n" + "".join(f"{x} {y}\n" for x, y in points)
        assert (declared.fault(data.encode()) is None) == is_simple(points), points


def test_a_parent_array_takes_a_shape():
    declared = InputFormat(N + "p: array n-1 as i of int 1..i")
    drawn = [declared.draw({"n": 6, "p": shape}, 0) for shape in ("path", "star", "binary")]
    assert drawn == [b"6\n1 2 3 4 5\n", b"6\n1 1 1 1 1\n", b"6\n1 1 2 2 3\n"]


WHOLE = InputFormat(
    "t: int 1..3\nrepeat t:\n  n: int 2..999\n  a: array n of int 1..999\n"
    "  roads: tree on 1..n as u v, w: int 1..999"
)


def conditions(*texts):
    return tuple(map(GroupCondition, texts))


@pytest.mark.parametrize(
    "text",
    [
        "n <= 9",
        "a <= 9",
        "a[i] <= i",
        "w == 1",
        "roads is a path",
        "v == u + 1",
        "a is distinct",
        "total n <= 20",
    ],
)
def test_a_group_narrows_the_format(text):
    narrow = WHOLE.narrowed(conditions(text))
    assert narrow.fault(WHOLE.draw({"all": "max"}, 0))
    data = narrow.draw({"all": "max", "t": 2}, 0)
    assert narrow.fault(data) is WHOLE.fault(data) is None


def test_a_groups_bounds_are_the_narrow_ones():
    bounds = {b.name: b.max for b in WHOLE.narrowed(conditions("n <= 9", "a < 5")).bounds()}
    assert (bounds["n"], bounds["a"], bounds["w"]) == (9, 4, 999)


@pytest.mark.parametrize("text", ["m <= 9", "rods is a path"])
def test_a_group_that_names_no_field_is_refused(text):
    with pytest.raises(ProblemError, match="no field called"):
        WHOLE.narrowed(conditions(text)).check()


def test_the_exported_validator_takes_a_group(tmp_path):
    (tmp_path / "v.py").write_text(WHOLE.validator_program({"small": conditions("a[i] <= 9")}))

    def status(*args):
        command = [sys.executable, "-I", tmp_path / "v.py", *args]
        return subprocess.run(command, input=as_input("1/2/1 10/1 2 5"), check=False).returncode

    assert (status(), status("--group", "small")) == (42, 43)


def test_a_groups_subscript_may_be_a_later_field():
    declared = InputFormat("a: array 2 of int 0..9\nx: int 1..2").narrowed(conditions("a[x] > 0"))
    assert [declared.fault(as_input(f"0 1/{x}")) is None for x in (1, 2)] == [False, True]


def test_a_condition_on_elements_keeps_to_the_symbols_that_were_asked_for():
    declared = InputFormat("s: string 6 of [a-z]\nwhere s[i] != s[i+1]")
    assert declared.draw({"s": "[bx]"}, 0) in (b"bxbxbx\n", b"xbxbxb\n")
