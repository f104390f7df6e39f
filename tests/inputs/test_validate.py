import itertools
import subprocess
import sys
from fractions import Fraction

import pytest
from support import needs

from hardcase._inputs.format import InputFormat

PAIR = "n: int -9..9, m: int n..9"
REAL = "x: real -1..1 digits 2"
ARRAY = "n: int 0..9\na: array n of int 1..9 sorted distinct"
MATRIX = "n: int 1..3\na: matrix n by n of int 1..9 diagonal 0 symmetric"
MAZE = "g: grid 2 by 3 of [.#] once [S]"
CASES = "t: int 1..99\nrepeat t:\n  n: int 1..9, k: int 1..n\n  total n <= 30\n  where n != 7"
EITHER = 'repeat 1..2:\n  either:\n    "add", x: int 1..9\n    "pop"\n"end"'
TREE = "n: int 1..9\nt: tree on 1..n, w: int 1..5"
TEN = "1 1\n" * 10


def graph(options):
    return f"n: int 1..9, m: int 0..9\ng: graph on 1..n edges m {options}"


VALID = [
    (PAIR, "-9 9\n"),
    *((REAL, f"{token}\n") for token in ("0", "-1", "0.5", "0.50", "-0.01", "1.00")),
    (ARRAY, "0\n\n"),
    (MATRIX, "1\n0\n"),
    (MAZE, ".#.\n#S#\n"),
    (EITHER, "add 3\npop\nend\n"),
    (TREE, "1\n"),
    (graph(""), "2 3\n1 1\n1 2\n2 1\n"),
    (graph("directed simple"), "2 2\n1 2\n2 1\n"),
    (graph("directed acyclic"), "3 4\n1 2\n2 3\n1 3\n1 3\n"),
    ("s: string 1..9 of [a ]", " a  a \n"),
    ("n: int 0..2, s: string n of [ab], k: int 1..2", "0 1\n"),
    ("x: int 0..10^30", f"{10**30}\n"),
    ("repeat 0..2:\n  x: int 1..9", ""),
]
INVALID = [
    (PAIR, "", "line 1: expected n, found the end of the file"),
    (PAIR, "1 2", "line 1: the last line has no newline"),
    (PAIR, "1 2\r\n", "line 1: a carriage return; lines end with LF alone"),
    (PAIR, "\ufeff1 2\n", "line 1: the file starts with a byte-order mark"),
    (PAIR, "1 2\n\n", "line 2: expected the end of the file, found an empty line"),
    (PAIR, "1\n2\n", "line 1, token 2: expected m, found the end of the line"),
    (PAIR, "1 2 3\n", "line 1, token 3: expected the end of the line, found '3'"),
    (PAIR, "1  2\n", "line 1, token 2: extra space in the middle of the line"),
    (PAIR, " 1 2\n", "line 1, token 1: extra space at the start of the line"),
    (PAIR, "1 2 \n", "line 1, token 3: extra space at the end of the line"),
    (PAIR, "1\t2\n", r"line 1, token 1: '1\t2' holds a tab; tokens are separated by one space"),
    (PAIR, "10 2\n", "line 1, token 1: n is 10, above its maximum 9"),
    (PAIR, "3 2\n", "line 1, token 2: m is 2, below its minimum n = 3"),
    (PAIR, "1 2.0\n", "line 1, token 2: m is '2.0', not an integer"),
    (PAIR, "1 \x1b\n", r"line 1, token 2: m is '\x1b', not an integer"),
    (PAIR, f"1 {'9' * 5000}\n", f"line 1, token 2: m is '{'9' * 30}'..., far outside its range"),
    *(
        (PAIR, f"{token} 9\n", f"line 1, token 1: n is '{token}', with a needless sign or zero")
        for token in ("+1", "01", "-0", "00")
    ),
    (REAL, "1.01\n", "line 1, token 1: x is 1.01, above its maximum 1"),
    (REAL, "0.125\n", "line 1, token 1: x is '0.125', with more than 2 digits after the point"),
    (REAL, "-0.00\n", "line 1, token 1: x is '-0.00', with a needless sign or zero"),
    *(
        (REAL, f"{token}\n", f"line 1, token 1: x is '{token}', not a plain decimal")
        for token in (".5", "1.", "1e-1", "nan", "0,5")
    ),
    (ARRAY, "3\n1 2\n", "line 2, token 3: expected a, found the end of the line"),
    (ARRAY, "3\n1 3 2\n", "line 2, token 3: a is not sorted: 2 comes after 3"),
    (ARRAY, "3\n1 2 2\n", "line 2, token 3: a holds 2 twice"),
    (ARRAY, "2\n1 0_2\n", "line 2, token 2: a is '0_2', not an integer"),
    ("p: permutation of 0..2", "0 3 1\n", "line 1, token 2: p is 3, above its maximum 2"),
    ("p: array 3 as i of int 1..i", "1 3 1\n", "line 1, token 2: p is 3, above its maximum i = 2"),
    ("s: string 1..3 of [a-z]", "abcd\n", "line 1: the length of s is 4, above its maximum 3"),
    ("s: string 1..3 of [a-z]", "aBc\n", "line 1, symbol 2: s is 'B', not one of [a-z]"),
    ('w: word "up" "down"', "left\n", "line 1, token 1: w is 'left', not one of up, down"),
    (MATRIX, "2\n0 1\n", "line 3: expected row 2 of a, found the end of the file"),
    (MATRIX, "2\n0 0\n0 0\n", "line 2, token 2: a is 0, below its minimum 1"),
    (MATRIX, "2\n0 1\n1 1\n", "line 3, token 2: a is 1 on the diagonal, which must hold 0"),
    (MATRIX, "2\n0 1\n2 0\n", "line 3, token 1: a is not symmetric: 2 here, but 1 on line 2"),
    (MATRIX, "2\n0 1 1\n1 0\n", "line 2, token 3: expected the end of the line, found '1'"),
    (MAZE, "...\n.S\n", "line 2: g has 2 symbols, not 3"),
    (MAZE, "S..\n..S\n", "line 1: g holds 'S' 2 times, not once"),
    (CASES, "1\n7 1\n", "line 2: n != 7 does not hold: n is 7"),
    (CASES, "4\n" + "9 1\n" * 4, "line 5: the total of n reaches 36, above its maximum 30"),
    # Blocks of many rounds are read by columns, and must give the same messages.
    (CASES, f"11\n{TEN}7 1\n", "line 12: n != 7 does not hold: n is 7"),
    (CASES, f"11\n{TEN}2 3\n", "line 12, token 2: k is 3, above its maximum n = 2"),
    (CASES, f"11\n{TEN}10 1\n", "line 12, token 1: n is 10, above its maximum 9"),
    (CASES, f"12\n{TEN}1\n1 1 1\n", "line 12, token 2: expected k, found the end of the line"),
    (CASES, f"11\n{TEN}", "line 12: expected n, found the end of the file"),
    ("repeat 3:\n  x: int 1..9\n  distinct x", "1\n2\n1\n", "line 3: the same x as on line 1"),
    (
        "a: array 2 of int 1..9\nwhere sum(a) < 5",
        "2 3\n",
        "line 1: sum(a) < 5 does not hold: sum(a) is 5",
    ),
    (
        "n: int 0..9\nx: int 0..9/n",
        "0\n0\n",
        "line 2: an expression of the format has no value here: division by zero",
    ),
    (EITHER, "end\n", "line 1: the number of rounds is 0, below its minimum 1"),
    (EITHER, "pop\n" * 3, "line 3: expected 'end' after 2 rounds, the most that there may be"),
    (EITHER, "popx\n", "line 1: expected a line that starts with 'add' or 'pop', found 'popx'"),
    (TREE, "3\n1 2 1\n", "line 3: expected an edge of t, found the end of the file"),
    (TREE, "2\n1 3 1\n", "line 2, token 2: a vertex of t is 3, above its maximum n = 2"),
    (TREE, "4\n1 2 1\n2 3 1\n3 1 1\n", "line 4: the edge 3 1 closes a cycle in t"),
    (graph("simple"), "2 1\n2 2\n", "line 2: g has a loop at 2"),
    (graph("simple"), "2 2\n1 2\n2 1\n", "line 3: g has the edge 2 1 on line 2 too"),
    (graph("connected"), "3 1\n1 2\n", "line 2: g is not connected: no path joins 1 and 3"),
    (
        graph("directed acyclic"),
        "3 3\n2 3\n1 2\n2 1\n",
        "line 3: the edge 1 2 lies on a cycle of g",
    ),
]


@pytest.mark.parametrize(("text", "data"), VALID)
def test_valid(text, data):
    assert InputFormat(text).fault(data.encode()) is None


@pytest.mark.parametrize(("text", "data", "message"), INVALID, ids=[row[2] for row in INVALID])
def test_a_refusal_names_the_place_and_the_cause(text, data, message):
    assert InputFormat(text).fault(data.encode()) == message


@pytest.mark.parametrize(
    ("options", "edges", "graphs"),
    [  # Labelled graphs on 4 vertices, times the orders (and directions) of their edges.
        ("simple connected", 3, 16 * 6 * 8),  # Cayley's formula
        ("acyclic", 2, 15 * 2 * 4),
        ("simple", 3, 20 * 6 * 8),
        ("directed simple", 3, 220 * 6),
        ("directed simple acyclic", 3, (20 * 8 - 8) * 6),  # all but the 8 directed triangles
    ],
)
def test_graph_options_admit_just_as_many_graphs_as_there_are(options, edges, graphs):
    declared = InputFormat(f"g: graph on 1..4 edges {edges} {options}")
    lines = [b"%d %d\n" % ends for ends in itertools.product(range(1, 5), repeat=2)]
    inputs = map(b"".join, itertools.product(lines, repeat=edges))
    assert sum(declared.fault(data) is None for data in inputs) == graphs


@pytest.mark.parametrize(
    ("ending", "holds"),
    [
        (
            "-2..2 digits 2\nwhere x*x + abs(y) <= 0.35",
            lambda x, y: x * x + abs(y) <= Fraction("0.35"),
        ),
        ("-2..2 digits 2\nwhere max(x, 0) - 3*y == 1", lambda x, y: max(x, 0) - 3 * y == 1),
        ("x*x*x..1 - x*0.125 digits 2", lambda x, y: x**3 <= y <= 1 - x / 8),
        ("x/3..2 digits 2", lambda x, y: x / 3 <= y),
    ],
)
def test_reals_are_compared_exactly(ending, holds):
    declared = InputFormat(f"x: real -1..1 digits 1, y: real {ending}")
    for tenths, hundredths in itertools.product(range(-10, 11, 3), range(-120, 121)):
        valid = declared.fault(f"{tenths / 10} {hundredths / 100}\n".encode()) is None
        assert valid == holds(Fraction(tenths, 10), Fraction(hundredths, 100))


@pytest.mark.parametrize("language", ["python", "pypy"])
def test_the_exported_validator_stands_alone_and_agrees(tmp_path, language):
    needs(language)
    declared = InputFormat(
        "größe: int 2..9, x: real 0..1.5 digits 2\ng: graph on 1..größe edges größe connected\n"
        'repeat 1..9:\n  s: string 1..3 of [\\]"\\\\]\n  distinct s\n  total x <= 9.5'
    )
    program = tmp_path / "validate.py"
    program.write_text(declared.validator_program(), "ascii")
    command = [sys.executable if language == "python" else "pypy3", "-I", "-S", program]
    valid = declared.draw({}, 3)
    assert subprocess.run(command, input=valid).returncode == 42
    invalid = b"2 0.5\n1 1\n2 2\n]\n"
    refusal = subprocess.run(command, input=invalid, capture_output=True)
    assert (refusal.returncode, refusal.stderr.decode()) == (43, declared.fault(invalid) + "\n")


@pytest.mark.parametrize(
    ("text", "valid", "invalid", "reason"),
    [
        ("repeat 2:\n  x: int 0..9\n  sorted x", "3\n3\n", "3\n2\n", "2 comes after 3"),
        (
            "repeat 2:\n  l: int 0..9, r: int 0..9\n  strictly descending l, r",
            "9 5\n4 0\n",
            "9 5\n5 0\n",
            "l is not strictly descending",
        ),
        ("x: real 0..9 digits 2 minuszero", "-0.00\n", "-0\n", "needless sign"),
        ("x: real 0..9 digits 2 padded", "1.50\n", "1.5\n", "with fewer than 2 digits"),
        ("s: token 2..3 of [A-Z] [a-z]", "Abc\n", "Abcd\n", "not 2 to 3 symbols of [A-Z][a-z]"),
        ("s: token 2..3 of [A-Z] [a-z]", "Ab\n", "AB\n", "not 2 to 3 symbols"),
        (
            'g: grid 3 by 3 of [.#] border "#"',
            "###\n#.#\n###\n",
            "###\n#..\n###\n",
            "on its border",
        ),
        ("g: graph on 1..3 edges 2 loopless", "1 2\n1 2\n", "1 2\n3 3\n", "a loop at 3"),
        ("g: tree on 1..3 ordered", "1 2\n1 3\n", "1 2\n3 1\n", "greater end first"),
    ],
)
def test_orders_tokens_padding_borders_and_the_ends_of_edges(text, valid, invalid, reason):
    assert InputFormat(text).fault(valid.encode()) is None
    assert reason in InputFormat(text).fault(invalid.encode())
