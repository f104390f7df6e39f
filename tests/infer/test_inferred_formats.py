"""What is inferred from examples alone, and what a validator or a solution adds."""

import re

import pytest
from support import REPO

from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style
from hardcase._inputs.format import InputFormat
from hardcase._inputs.infer import infer
from hardcase._inputs.infer.model import LIKELIEST, STEPS, STRICTEST
from hardcase._inputs.infer.probe import ProbeBudget, probe_with_solution, probe_with_validator
from hardcase._inputs.infer.report import doubts
from hardcase._inputs.write import write

BUDGET = ProbeBudget(runs=1000, seconds=600, largest_size=500, exact=True)


def models(*examples):
    """A bar stands for a line end."""
    return infer(text.replace("|", "\n").encode() + b"\n" for text in examples)


def text_of(model, step=LIKELIEST):
    return model.format(model.hypothesis(step)).text.strip().replace("\n", "|")


def drawn(input_format, count, scale=8):
    for seed in range(count):
        rng = RandomSource(seed)
        style = random_style(input_format.spec, rng, scale)
        yield write(input_format.spec, draw(input_format.spec, style, rng, attempts=40))


@pytest.mark.parametrize(
    ("examples", "expected"),
    [
        (["4|70 12 95 12"], "n: int|a: array n of int"),
        (["1|3|70 12 95"], "t: int|repeat t:|  n: int|  a: array n of int"),
        (["3|1|50|3|70 12 95|2|31 30"], "t: int|repeat t:|  n: int|  a: array n of int"),
        (["2|70 12|3|15 95 15|0"], 'repeat:|  n: int|  a: array n of int|"0"'),
        (["51 72|33 20|84 16|0 0"], 'repeat:|  x: int, y: int|"0 0"'),
        (["51 72|33 20|84 16|19 77", "40 41|93 12"], "repeat:|  x: int, y: int"),
        (["3 5|..#..|.#...|#..##"], "n: int, m: int|s: grid n by m of [.#]"),
        (["2 5|51 17 30 17 88|20 64 20 31 99"], "n: int, m: int|a: matrix n by m of int"),
        (["6|011010"], "n: int|s: string n of [01]"),
        (["5|1 3|3 2|4 3|2 5"], "n: int|edges: tree on 1..n"),
        (["4|1 0 30|2 0 75|1 3 30"], "n: int|edges: tree on 0..n-1, z: int"),
        (
            ["6 2 1|1 2|2 3|2 4|1 5|5 6|3 5|4 6", "9 2 2|1 2|2 4|4 5|2 3|1 6|6 7|7 8|7 9|5 3|8 9"],
            "n: int, m: int, x: int|edges: tree on 1..n|repeat m:|  w: int, u: int",
        ),
        (["7|3 1 7 2 6 4 5"], "n: int|p"),
        (["3|2 71 40|1 55|4 13 90 13 62"], "n: int|repeat n:|  m: int, a: array m of int"),
        (["4|70|12 95|33 12 50|18 95 41 18"], "n: int|repeat n as i:|  a: array i of int"),
        (
            ["4|add 50|pop|add 17|pop"],
            'n: int|repeat n:|  either:|    "add", x: int|    "pop"',
        ),
        (
            ["5 3|70 12 95 12 40|2 1 4|1 3|2 2 2"],
            "n: int, m: int|a: array n of int|repeat m:|  either:|"
            '    "1", x: int|    "2", y: int, z: int',
        ),
        (["2||3|15 95 15||2|70 12"], 't: int|repeat t:|  ""|  n: int|  a: array n of int'),
        (["0.50 12.25"], "x: real digits 2 padded, y: real digits 2 padded"),
        (["-0.00 1.5", "2 1.5"], "x: real digits 2 minuszero, y: real digits 1 padded"),
        (["12:30", "07:45"], "s: token 5 of [01] [27] [:] [34] [05]"),
        (["3|Ann Bob Cleo"], "n: int|a: array n of token of [ABC] [a-z]"),
    ],
)
def test_layouts(examples, expected):
    model = models(*examples)[0]
    without_ranges = re.sub(r"(?<=int|eal|eat|ken) \S+\.\.[^\s,:|]+", "", text_of(model))
    assert without_ranges == expected.replace("|p", "|a: permutation of 1..n")
    for step in (*STEPS, LIKELIEST):
        inferred = model.format(model.hypothesis(step))
        assert [inferred.fault(example) for example in model.smallest_examples] == [None] * len(
            examples
        )


def test_what_chance_would_give_is_a_doubt_and_what_it_would_not_is_believed():
    short, long = models("3|12 40 95")[0], models("9|12 12 25 31 40 58 63 77 95")[0]
    assert "sorted" not in text_of(short)
    assert "a is sorted in every example, but that may be chance" in doubts(short)
    assert "sorted" in text_of(short, STRICTEST)
    assert "sorted" in text_of(long)


def test_ranges_reach_past_the_samples_in_steps():
    model = models("4|70 12 95 12")[0]
    ranges = [re.findall(r"int ([^\s|]+)", text_of(model, step)) for step in STEPS]
    assert ranges[0] == ["3..4", "2..95"]
    assert ranges[2] == ["1..10", "1..100"]
    assert ranges[-1] == ["1..1000", "1..10^9"]


@pytest.mark.parametrize(
    "examples", [["0", "3|S.T|###|###"], ["#.# ..# ###|#.# #.# ..#|#.# ### #.#"]]
)
def test_empty_grids_and_lengths_of_words_are_no_trouble(examples):
    model = models(*examples)[0]
    assert not any(map(model.format(model.hypothesis(STRICTEST)).fault, model.smallest_examples))


def test_pasted_samples_work_like_clean_ones():
    (untidy, *_), (clean, *_) = (
        infer([b"\xef\xbb\xbf4 \r\n70  12\t95 12\r\n\r\n"]),
        models("4|70 12 95 12"),
    )
    assert text_of(untidy) == text_of(clean)


@pytest.mark.parametrize("inputs", [[], [b""], [b"\n\n"], ["å\n".encode()], [b"\x00\x01"]])
def test_no_format_for_inputs_that_the_language_cannot_describe(inputs):
    assert infer(inputs) == []


KNOWN = {
    "ranges": "n: int 1..50, q: int 1..50\na: array n of int -90..90\nrepeat q:\n"
    "  l: int 1..n, r: int l..n",
    "graph": "n: int 2..40, m: int 1..99\ng: graph on 1..n edges m simple connected, w: int 1..70",
    "dag": "n: int 2..40, m: int 1..99\ng: graph on 0..n-1 edges m directed acyclic",
    "parents": "n: int 2..60\np: array n-1 as i of int 1..i",
    "distances": "n: int 2..20\nd: matrix n by n of int 1..90 symmetric diagonal 0",
    "maze": 'r: int 3..20, c: int 4..20\ng: grid r by c of [.#] once [ST] border "#"',
    "times": "n: int 1..30\nrepeat n:\n  t: int 0..60\n  strictly sorted t",
    "gap": "n: int 2..30\na: array n of int -9..9\nwhere count(a, 0) == 1",
    "polygon": "n: int 3..12\np: polygon n of int -90..90 counterclockwise",
    "convex": "n: int 3..12\np: polygon n of real -90..90 digits 2 convex",
    "brackets": "s: string 2..40 of [()] balanced",
    "pairs": "n: int 2..30\na: array n of int 1..99\nb: array n of int 1..99\nwhere b[i] >= a[i]",
    "clock": "n: int 1..9\nrepeat n:\n  t: token 4 of [0-9] [:] [0-5] [0-9]\n  sorted t",
    "even": "n: int 2..30\na: array n of int 2..98\nwhere a[i] % 2 == 0",
    "radius": "n: int 1..60\nrepeat n:\n  r: real 0.01..3 digits 2",
    "weights": "n: int 2..9\nw: array n of int 0..90\n"
    "d: matrix n by n of int 1..90 symmetric diagonal 0",
    "cases": "t: int 1..9\nrepeat t:\n  n: int 1..30, k: int 1..n\n  s: string n of [ab]",
}


@pytest.mark.parametrize("name", KNOWN)
def test_a_known_format_comes_back_from_its_own_inputs(name):
    known = InputFormat(KNOWN[name])
    model = infer(known.draw({}, seed) for seed in range(25))[0]
    inferred = model.format(model.hypothesis(LIKELIEST))
    assert [known.fault(data) for data in drawn(inferred, 20)] == [None] * 20


@pytest.mark.parametrize(
    "path", sorted((REPO / "examples/formats").glob("*.txt")), ids=lambda p: p.stem
)
def test_every_step_allows_every_example(path):
    inputs = list(drawn(InputFormat(path.read_text()), 10, 5))
    model = infer(inputs)[0]
    for step in (*STEPS, LIKELIEST):
        inferred = model.format(model.hypothesis(step))
        assert [inferred.fault(model.tidy(data)) for data in inputs] == [None] * 10


def test_a_validator_gives_exact_bounds_and_settles_properties():
    known = InputFormat("n: int 2..137, k: int 0..n\na: array n of int -40..10^9 distinct")
    found = probe_with_validator(models("4 2|12 40 70 95"), lambda d: not known.fault(d), BUDGET)
    assert text_of(found) == "n: int 2..137, x: int 0..n|a: array n of int -40..10^9 distinct"
    assert doubts(found) == []


def test_a_validator_chooses_between_layouts_that_both_fit():
    known = InputFormat("k: int 1..9, n: int 1..9\na: array n of int 10..99")
    rivals = models("4 4|70 12 95 12")
    assert "array n" in text_of(rivals[0])
    assert text_of(rivals[0]).startswith("n: ")
    found = probe_with_validator(rivals, lambda data: not known.fault(data), BUDGET)
    assert text_of(found) == "x: int 1..9, n: int 1..9|a: array n of int 10..99"


def test_a_solution_that_crashes_narrows_the_format():
    def survives(data):
        n, k, *_ = map(int, data.split())
        return n >= 2 and k <= n

    rivals = models("6 5|70 12 95 12 33 8")
    assert text_of(rivals[0]).startswith("n: int 1..10, x: int 1..10")
    assert text_of(probe_with_solution(rivals, survives, BUDGET)).startswith(
        "n: int 2..10, x: int 1..n"
    )


def test_departures_name_what_is_unlike_the_examples():
    model = models("4|12 40 70 95")[0]
    assert model.departures(b"4\n12 13 14 15\n") == []
    found = [departure.description for departure in model.departures(b"1\n700\n")]
    assert found == ["n may be 1, below the examples' 4", "a may be 700, above the examples' 95"]
    assert "a is sorted" in model.departures(b"4\n15 13 14 12\n")[0].description


def test_a_common_rule_is_believed_from_tests_that_aim_at_extremes_and_not_from_random_ones():
    points = InputFormat("n: int 1..50\nrepeat n:\n  x: int 0..10^9, y: int 0..10^9")
    random = [points.draw({"n": str(n)}, n) for n in range(20, 40)]
    extremes = [points.draw({"n": str(n)}, seed) for seed, n in enumerate((1, 50, 50))]
    assert "distinct" not in text_of(infer(random)[0])
    assert "distinct x, y" in text_of(infer(random + extremes)[0])


def test_a_few_edges_are_not_taken_for_a_polygon():
    assert "polygon" not in text_of(models("4 4|1 2|2 3|3 4|1 4")[0], STRICTEST)
    assert "polygon" in text_of(models("6|0 0|40 0|40 20|20 20|20 50|0 50")[0], STRICTEST)


def test_a_search_starts_with_the_dates_that_the_examples_have():
    model = models("4|01/01|15/12|31/07|06/02")[0]
    strictest = model.format(model.hypothesis(STRICTEST))
    assert {token for data in drawn(strictest, 20) for token in data.split()[1:]} == {
        *b"01/01 15/12 31/07 06/02".split()
    }
    assert "token 5" in text_of(model)
