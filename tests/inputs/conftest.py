import pytest
import yaml
from support import REPO

from hardcase._inputs.format import InputFormat

# Corners of the language that the examples do not reach.
_AWKWARD = {
    "multigraph": "n: int 1..30, m: int 0..60\ng: graph on 0..n-1 edges m directed",
    "forest": "n: int 0..30, m: int 0..60\ng: graph on 1..n edges m acyclic, w: real 0..1 digits 2",
    "one-way": "n: int 2..4, m: int 1..12\ng: graph on 1..n edges m directed simple",
    "dag": "n: int 1..20, m: int 0..99\ng: graph on 1..n edges m directed acyclic connected",
    "sparse-graph": "n: int 2..10^9\ng: graph on 1..n edges 1..20 simple",
    "one-cycle": "n: int 1..30\ng: graph on 1..n edges n simple connected",
    "distinct": "n: int 0..40, k: int 1..50\na: array n of int -k..k descending distinct",
    "square": (
        'n: int 1..9\na: grid n by n of [01] symmetric diagonal "x"\n'
        "b: matrix n by 2*n of int 1..99 distinct"
    ),
    "text": 'repeat 3:\n  s: string 0..20 of [a-c ]\n  ""\nw: array 0..5 of word "a" "bb"',
    "nested": (
        "t: int 1..9\nrepeat t as i:\n  q: int 0..i\n  total q <= 12\n  repeat q:\n"
        "    s: string 1..9 of [ab] sorted, c: char [x-z]\n    total len(s) <= 15"
    ),
    "pairs": (
        "n: int 1..12, m: int 1..66\nrepeat m:\n  a: int 1..n, b: int 1..n\n  where a < b\n"
        "  distinct a, b"
    ),
    "until-zero": 'repeat 0..9:\n  a: int 0..2, b: int 0..1\n"0 0"',
    "aggregates": (
        "n: int 1..30, s: int 0..500\na: array n of int 0..20\nwhere sum(a) == s\n"
        "k: int min(a)..max(a)\nb: array n of real -1..1 digits 1\nwhere max(b) >= 0.5"
    ),
    "powers": "k: int 0..6\na: array 2^k of int -10^30..10^30\nx: int 1..10^18\nwhere x % 7 == 3",
    "intervals": (
        "n: int 0..20, m: int 1..99\nrepeat n:\n  l: int 0..m, r: int 0..m\n"
        "  strictly sorted l, r\n"
        "repeat 1..9:\n  x: real -5..5 digits 2 padded, y: int 1..9\n  descending x"
    ),
    "tokens": (
        "n: int 1..9\nnames: array n of token 1..6 of [A-Z] [a-z] distinct\n"
        "time: token 5 of [0-2] [0-9] [:] [0-5] [0-9]"
    ),
    "walled": 'r: int 1..9, c: int 1..9\ng: grid r by c of [.#] once [ST] border "#"',
    "edge-ends": (
        "n: int 1..9, m: int 0..20\ng: graph on 1..n edges m loopless connected\n"
        "h: tree on 1..n ordered"
    ),
    "options": (
        'n: int 1..9\np: permutation of 0..n-1\nrepeat 1..9:\n  either:\n    "swap", i: int 1..n,'
        ' j: int 1..n\n    where i != j\n    "put in", v: array 1..3 of int 1..n distinct'
    ),
}


def _texts():
    for path in sorted((REPO / "examples/formats").glob("*.txt")):
        yield path.stem, path.read_text()
    for path in sorted((REPO / "problems").glob("*.yaml")):
        yield path.stem, yaml.safe_load(path.read_text())["input"]
    yield from _AWKWARD.items()


@pytest.fixture(scope="session", params=[pytest.param(text, id=name) for name, text in _texts()])
def any_format(request):
    return InputFormat(request.param)
