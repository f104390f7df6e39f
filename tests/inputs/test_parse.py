import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardcase._errors import ProblemError
from hardcase._inputs.format import InputFormat

N = "n: int 1..9\n"
MISTAKES = [
    ("", 1, "the input format is empty"),
    ("n int 1..9", 1, "expected ':' after n, found 'int'"),
    ("n: integer 1..9", 1, "did you mean int?"),
    ("x: float 0..1", 1, "did you mean real?"),
    ("x: real 0..1", 1, "expected 'digits'"),
    ("x: real 0.11..0.12 digits 1", 1, "the range 0.11..0.12 is empty"),
    ("n: int 9..1", 1, "the range 9..1 is empty"),
    ("n: int 1..0.5", 1, "expected an integer, but 0.5 is a real"),
    ("n: int 1..10**9", 1, "write a power with ^"),
    ("n: int 1..9^9^9", 1, "too large"),
    ("n: int 1..1e999999999", 1, "too large"),
    ("n: int 1..1/0", 1, "division by zero"),
    ("n: int 1.." + "(" * 50 + "1" + ")" * 50, 1, "nested at most 30 deep"),
    ("n: int 1..9 m: int 1..9", 1, "put a comma before m"),
    ("n: int 1..n", 1, "a name must be read before it is used"),
    ("of: int 1..9", 1, "a word of the language"),
    (N + "\n# a comment\na: array N of int 1..9", 4, "unknown name 'N' (did you mean n?)"),
    (N + "n: int 1..9", 2, "the name 'n' is already in use"),
    (N + "repeat n:\n  x: int 1..9\ny: int 1..x", 4, "'x' cannot be used outside its block"),
    (N + "repaet n:\n  x: int 1..9", 2, "did you mean repeat?"),
    (N + "repeat n:\nx: int 1..9", 2, "nothing to repeat"),
    (N + "repeat n:\n    x: int 1..9\n  y: int 1..9", 4, "indentation matches no block"),
    (N + "repeat n:\n\tx: int 1..9", 3, "spaces, not tabs"),
    (N + "total n <= 5", 2, "belongs inside a repeat"),
    (N + "repeat n:\n  x: int 1..9\n  total n <= x", 4, "must not change from round to round"),
    (N + "repeat n:\n  x: int 1..9\n  distinct n", 4, "the same in every round"),
    (N + "where n = 3", 2, "write =="),
    (N + "where n + 1", 2, "expected a condition, but n + 1 is an integer"),
    (N + "where __import__('os')", 2, "unknown function"),
    (N + "where sum(n) < 3", 2, "needs an array"),
    (N + "a: array n of int 1..9\nwhere a < 3", 3, "a holds many values"),
    (N + 'c: char [a-c]\nwhere c != "d"', 3, 'c can never hold "d"'),
    (N + "a: array n of int 1..9 sortd", 2, "did you mean sorted?"),
    (N + "a: array n of int 1..9 sorted descending", 2, "do not go together"),
    (N + "a: array n of int 1..9 symmetric", 2, "an option of matrix and grid only"),
    (N + "a: matrix n by 3 of int 1..9 diagonal 0", 2, "as many rows as columns"),
    (N + "a: matrix n by n of int 1..9, k: int 1..9", 2, "must stand alone"),
    (N + "g: grid n by n of [.#S] once [S]", 2, "must not be in the alphabet"),
    (N + "g: graph on 1..n edges n conected", 2, "did you mean connected?"),
    ("a: array 1..9 of int 1..9, k: int 1..9", 1, "so it comes last"),
    ("s: string 3 of [a-z", 1, "this [ is never closed"),
    ("s: string 3 of [z-a]", 1, "runs backwards"),
    (r"s: string 3 of [\d]", 1, r"\d means nothing"),
    ("s: string 3 of [é]", 1, "printable ASCII only"),
    ("repeat 1..9:\n  x: int 1..9\ny: int 1..9", 1, "must end the file"),
    ('either:\n  "a", x: int 1..9\n  y: int 1..9', 3, "starts with fixed text"),
    ('either:\n  "a", x: int 1..9\n  "a b"', 3, "cannot be told apart"),
]


@pytest.mark.parametrize(("text", "line", "reason"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_a_mistake_names_the_file_the_line_and_the_cause(text, line, reason):
    with pytest.raises(ProblemError) as caught:
        InputFormat(text, "problems/p.yaml", first_line=11).check()
    assert str(caught.value).startswith(f"problems/p.yaml:{10 + line}: ")
    assert reason in str(caught.value)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("2e5", 200_000),
        ("1.5e3", 1500),
        ("200_000", 200_000),
        ("2*10^5+1", 200_001),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("7-2-1", 4),
        ("-7/2", -4),
        ("-7%3", 2),
        ("(1+2)*3", 9),
        ("max(1, 5, 3) + min(2, 4) + abs(-1)", 8),
    ],
)
def test_constants(written, value):
    assert InputFormat(f"x: int -1000..{written}").bounds()[0].max == value


def test_a_format_saved_on_windows_reads_the_same():
    text = "n: int 1..9  # größe\nrepeat n:\n  größe: int 1..n\n"
    windows = InputFormat("\ufeff" + text.replace("\n", "\r\n"))
    assert (
        windows.constraints() == InputFormat(text).constraints() == ("1 ≤ n ≤ 9", "1 ≤ größe ≤ n")
    )


def test_keywords_may_name_fields():
    assert InputFormat("total: int 1..9, edges: int 1..total").fault(b"3 4\n") is not None


WORDS = """n m a : , .. 0 1 3 -1 0.5 int real digits char word array string matrix grid permutation
tree graph on edges of by as i [ab] "x" "" repeat either where total distinct sorted once diagonal
simple acyclic ( ) + - * / % ^ < <= == and not min sum len count""".split()  # noqa: SIM905
SEEDS = [
    "n : int 0 .. 3 , m : int 1 .. n + 1",
    "a : array n as i of int 0 .. i",
    "repeat m : \n  x : real 0 .. n digits 1 \n  total x <= 3 \n  where x < sum ( a ) + 1",
    "g : graph on 1 .. n edges m simple",
    "s : grid n by m of [.#] once [S]",
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(edits=st.lists(st.tuples(st.integers(0, 999), st.sampled_from(WORDS)), max_size=2))
def test_a_garbled_format_is_refused_or_works(edits):
    words = " \n".join(SEEDS).split(" ")
    for at, word in edits:
        words[at % len(words)] = word
    declared = InputFormat(" ".join(words))
    try:
        declared.constraints(), declared.bounds()
        data = declared.draw({}, 1)
    except ProblemError as error:
        assert str(error).startswith("input:")
    else:
        assert declared.fault(data) is None


def test_a_format_that_has_been_used_can_be_pickled():
    declared = InputFormat(N, "p.yaml", 3)
    assert declared.fault(b"1\n") is None
    copy = pickle.loads(pickle.dumps(declared))
    assert (copy, copy.origin, copy.first_line) == (declared, "p.yaml", 3)


def test_holding_a_format_imports_nothing_more():
    script = (
        "import sys; from hardcase._inputs.format import InputFormat; InputFormat('?');"
        "print([name for name in sys.modules if name.startswith('hardcase._inputs.')])"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed == "['hardcase._inputs.format']\n"
