"""Large inputs are read a chunk at a time. Small chunks here make small inputs go that way."""

import random

import pytest

from hardcase._inputs.format import InputFormat
from hardcase._inputs.shrink.excerpts import excerpts
from hardcase._inputs.validate import compact, read, read_field, read_steps

N = "n: int 60..60\n"
FORMATS = [
    N + "a: array n of int -10^20..10^20 sorted distinct",
    N + 'a: array 0..99 of int 1..999, "0"\ns: string n of [()] balanced',
    N + "p: array n-1 as i of int 1..i\nq: permutation of 1..n",
    N + "m: matrix n by n of int 1..300 symmetric diagonal 0",
    N + "repeat n:\n  x: int -9..9, y: int -9..9\n  distinct x, y",
    N + "g: graph on 1..n edges 99 simple connected, w: int 1..999",
    N + 'repeat 1..99:\n  l: int 1..n, r: int l..n\n"0 0"',
    N + 'repeat n:\n  either:\n    "a", x: int 1..n\n    "b"',
    N + "repeat n:\n  k: int 1..3\n  t: tree on 1..k",
]


@pytest.mark.parametrize("text", FORMATS)
def test_chunks_change_no_verdict_or_message(text, monkeypatch):
    declared, rng = InputFormat(text), random.Random(0)
    data = declared.draw({"sizes": "max"}, 0)
    inputs, lines = [data, data + b"\n", data[: data.rindex(b"\n", 0, -1) + 1]], data.split(b"\n")
    for _ in range(40):
        at, one, other = rng.randrange(len(data) - 1), *rng.sample(range(len(lines) - 1), 2)
        inputs.append(data[:at] + rng.choice([b"", b" ", b"1", b"\n"]) + data[at + 1 :])
        inputs.append(b"\n".join([*lines[:one], lines[other], *lines[one + 1 :]]))
    expected = list(map(declared.fault, inputs))
    for module in (compact, read, read_field, read_steps):
        for name, value in (("CHUNK", 50), ("BATCH", 9), ("_MOST_KEYS", 3)):
            monkeypatch.setattr(module, name, value, raising=False)
    assert list(map(declared.fault, inputs)) == expected
    assert expected[0] is None
    assert any(expected)


def test_repeats_are_found_among_many():
    assert compact.repeated_codes([*range(70_000), 2**70, 5, 2**70], 70_003) == {5, 2**70}


@pytest.mark.parametrize("text", FORMATS)
def test_excerpts_are_valid_and_smaller(text):
    declared = InputFormat(text.replace("60..60", "2..60"))
    data = declared.draw({"sizes": "max"}, 0)
    found = list(excerpts(declared.spec, data))
    assert len(found) == 3
    assert all(declared.fault(each) is None and len(each) < len(data) for each in found)


def test_excerpts_keep_the_ends_and_then_each_stretch():
    spec = InputFormat("n: int 1..9\na: array n of int 0..99\nrepeat n:\n  x: int 0..99").spec
    assert list(excerpts(spec, b"4\n1 2 3 4\n5\n6\n7\n8\n")) == [
        b"2\n1 4\n5\n8\n",
        b"2\n1 2\n5\n6\n",
        b"2\n3 4\n7\n8\n",
    ]


@pytest.mark.parametrize(
    "kind", ["int -99..99", "real -99..99 digits 2", "real -9..9 digits 1 padded"]
)
def test_a_token_among_many_is_judged_as_it_is_alone(kind):
    alone, many = InputFormat(f"x: {kind}"), InputFormat(f"a: array 20 of {kind}")
    filler = alone.draw({"x": "max"}, 0).strip() + b" "
    tokens = b"0 -0 -7 07 +7 7_0 1,2 1e1 - --1 1-1 0.5 -0.0 -0.5 1. .5 1.234 [1] NaN \t1 \xb2 "
    for token in (each + b"\n" for each in tokens.split(b" ")):
        assert (many.fault(filler * 19 + token) is None) == (alone.fault(token) is None), token
