import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardcase._errors import ProblemError
from hardcase._inputs.format import InputFormat

FORMAT = InputFormat("""
t: int 1..1000
repeat t:
  n: int 1..10^6, k: int 0..n-1, p: real 0..0.5 digits 3
  where n % 2 == 0
  total n <= 2*10^5
  s: string 1..n of [a-z]
""")


def test_placeholders_take_the_bounds_that_the_conditions_leave():
    statement = "{n.min} {n.max} {k.max} {s.length.max} {n.total} {p.max} {p.digits}"
    assert FORMAT.fill(statement) == "2 200000 199999 200000 200000 0.5 3"


def test_other_braces_stay():
    assert FORMAT.fill(r"$10^{9}$ {n} \frac{a.b}{t.max}") == r"$10^{9}$ {n} \frac{a.b}1000"


def test_a_misspelt_placeholder_is_an_error():
    with pytest.raises(ProblemError, match=r"\{N.max\}, which the input format does not give"):
        FORMAT.fill("{N.max}")


def test_constraints_read_as_they_were_written():
    assert FORMAT.constraints() == (
        "1 ≤ t ≤ 1000",
        "1 ≤ n ≤ 10^6",
        "0 ≤ k ≤ n-1",
        "0 ≤ p ≤ 0.5, with at most 3 digits after the point",
        "n % 2 = 0",
        "the total of n ≤ 2*10^5",
        "1 ≤ the length of s ≤ n",
        "s holds only [a-z]",
    )


def test_constraints_spell_out_what_only_the_format_language_has():
    text = (
        "n: int 2..9\nwhere prime(n)\np: array n as i of int 1..i\ns: string 2*n of [ab]\n"
        "repeat n:\n  x: int 1..99\n  where x > previous(x)"
    )
    assert set(InputFormat(text).constraints()) >= {
        "n is prime",
        "1 ≤ p[i] ≤ i",
        "s holds only [ab], and has length 2*n",
        "x > the previous x",
    }


terms = st.recursive(
    st.sampled_from(["a", "b", "1", "2", "3", "(-2)"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/%"), inner),
        st.builds("({})^{}".format, inner, st.sampled_from(["2", "3", "b"])),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner),
        st.builds("abs({})".format, inner),
    ),
    max_leaves=4,
)
comparisons = st.builds("{} {} {}".format, terms, st.sampled_from(["<", ">=", "==", "!="]), terms)
conditions = comparisons | st.builds("not {} or {}".format, comparisons, comparisons)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(condition=conditions)
def test_bounds_cover_every_valid_input(condition):
    declared = InputFormat(f"a: int -4..4, b: int -3..5\nwhere {condition}")
    try:
        declared.check()
    except ProblemError:  # a constant division by zero
        return
    bounds = {bound.name: bound for bound in declared.bounds()}
    for a, b in itertools.product(range(-4, 5), range(-3, 6)):
        if declared.fault(f"{a} {b}\n".encode()) is None:
            assert bounds["a"].min <= a <= bounds["a"].max
            assert bounds["b"].min <= b <= bounds["b"].max


CHART = InputFormat("""
n: int 1..4
a: matrix n by n of int 1..9 diagonal 0
repeat 1..2:
  l: int 0..n-1, r: int 0..n-1
  total l <= 5
""")


def missed(declared, *inputs):
    return {(r.name, r.side): r for r in declared.reach(inputs) if not r.reached}


def test_reach_lists_the_ends_that_no_input_is_at():
    found = missed(CHART, b"1\n0\n0 0\n", b"3\n0 2 2\n2 0 9\n2 2 0\n1 1\n", b"invalid\n")
    assert {key: (reach.bound, reach.nearest) for key, reach in found.items()} == {
        ("n", "max"): ("4", "3"),
        ("a", "min"): ("1", "2"),  # the diagonal does not count
        ("rounds", "max"): ("2", "1"),
        ("total of l", "max"): ("5", "1"),
    }


def test_each_missed_end_comes_with_a_request_that_reaches_it():
    found = missed(CHART)
    assert len(found) == 11
    for key, reach in found.items():
        assert key not in missed(CHART, CHART.draw(reach.request, 99))


def test_an_end_that_the_conditions_rule_out_is_not_held_against_the_tests():
    declared = InputFormat("l: int 1..9, r: int 1..9\nwhere l < r")
    assert not missed(declared, b"1 2\n", b"8 9\n")
