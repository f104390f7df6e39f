"""What is read from statements, each written here in one of the ways that judges write them."""

# ruff: noqa: RUF001
import time

import pytest

from hardcase._errors import ProblemError, UsageError
from hardcase._inputs.format import InputFormat
from hardcase._problem.model import Problem
from hardcase._statements.constraints import known_format
from hardcase._statements.constraints.facts import facts_of
from hardcase._statements.constraints.samples import samples_of
from hardcase._statements.constraints.stated_format import read_format
from hardcase._statements.constraints.text.damage import rejoined
from hardcase._statements.read import parse

LIST = "3\n5 1 4\n"
N_AND_A = "The first line has an integer $n$. The second line has $n$ integers $a_1, \\ldots, a_n$."


def stated(text, *samples, where=(), markup="markdown"):
    text = text if markup != "markdown" else f"## Input\n\n{text}\n"
    return read_format(parse(text, markup), where, [sample.encode() for sample in samples])


def lines(reading):
    return reading.format.text.strip().replace("\n", "|")


def with_block(constraints, *block):
    rules = "\n".join(f"- {each}" for each in constraints.split("; "))
    return (
        "In this form:\n\n"
        + "\n>\n".join(f"> {line}" for line in block)
        + f"\n\n## Constraints\n\n{rules}"
    )


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        (
            r"$1 \le n \le 2 \cdot 10^5$, $|a_i| \le 10^{9}$",
            "1..2*10^5|a: array n of int -10^9..10^9",
        ),
        (
            "2 ≤ n ≤ 200,000; 0 < a<sub>i</sub> < 10<sup>6</sup>",
            "2..2*10^5|a: array n of int 1..999999",
        ),
        (r"$1 \leq n, a_i \leq 5\,000$", "1..5000|a: array n of int 1..5000"),
        ("1 <= n <= 3e5, 0 <= a[i] <= 2^30 - 1", "1..3*10^5|a: array n of int 0..1073741823"),
        (
            r"$3 \le n \le 9$, $0 \le a_i \le \frac{n(n+1)}{2}$",
            "3..9|a: array n of int 0..n*(n+1)/2",
        ),
        (
            "$n$ is between 1 and 50. Each $a_i$ is positive and does not exceed 1000.",
            "1..50|a: array n of int 1..1000",
        ),
        ("All numbers in the input are positive and at most 99.", "1..99|a: array n of int 1..99"),
        (
            r"$1 \le n \le 9$, $1 \le a_i \le 9$. All $a_i$ are distinct.",
            "1..9|a: array n of int 1..9 distinct",
        ),
        (
            r"$1 \le n \le 9$, $a_i \in \{1, 4, 5\}$",
            "1..9|a: array n of int 1..5|where a[place] == 1 or a[place] == 4 or a[place] == 5",
        ),
        (
            r"$1 \le n \le 9$; $n$ is odd; $1 \le a_i \le 9$; $a_1 + \dots + a_n \le 20$",
            "1..9|where n%2 == 1|a: array n of int 1..9|where sum(a) <= 20",
        ),
    ],
)
def test_bounds_are_read_as_they_are_written(bounds, expected):
    reading = stated(f"{N_AND_A}\n\n{bounds}", LIST)
    assert lines(reading) == f"n: int {expected}"
    assert reading.is_complete


@pytest.mark.parametrize(
    ("text", "sample", "expected"),
    [
        (
            "The first line gives the number of test cases t (1 ≤ t ≤ 100). The first line of"
            " each test case has an integer n (1 ≤ n ≤ 1000). The next line has a string s of"
            " n lowercase letters. The sum of n over all test cases does not exceed 1000.",
            "2\n2\nab\n1\nc\n",
            "t: int 1..100|repeat t:|  n: int 1..1000|  total n <= 1000|  s: string n of [a-z]",
        ),
        (
            "The first line has two integers n and m (2 ≤ n ≤ 50, 1 ≤ m ≤ 99). Each of the"
            " next m lines has two integers u and v (1 ≤ u, v ≤ n). The graph is connected,"
            " and has no self-loops or multiple edges.",
            "3 3\n1 2\n3 2\n1 3\n",
            "n: int 2..50, m: int 1..99|edges: graph on 1..n edges m as u v connected simple",
        ),
        (
            "The first line has n (2 ≤ n ≤ 50). Then follow n - 1 lines, each with integers x"
            " and y (1 ≤ x, y ≤ n). They form a tree.",
            "3\n2 1\n2 3\n",
            "n: int 2..50|edges: tree on 1..n as x y",
        ),
        (
            "The first line has integers r and c (1 ≤ r, c ≤ 30). Each of the next r lines"
            " has c characters, each either '.' or '#'.",
            "2 3\n...\n..#\n",
            "r: int 1..30, c: int 1..30|s: grid r by c of [.#]",
        ),
        (
            "The first line has n (1 ≤ n ≤ 8). The second line has a permutation of n integers.",
            "3\n2 3 1\n",
            "n: int 1..8|a: permutation of 1..n",
        ),
        (
            "The first line has a word w, which is `left` or `right`. The second line has k"
            " (0 ≤ k < 7).",
            "left\n3\n",
            'w: word "left" "right"|k: int 0..6',
        ),
        (
            "The first line has n (1 ≤ n ≤ 8). Each of the next n lines has a time t (0 ≤ t ≤"
            " 60). The times are in non-decreasing order.",
            "2\n5\n9\n",
            "n: int 1..8|repeat n:|  t: int 0..60|  sorted t",
        ),
        (
            "The only line has a real number x (0 ≤ x ≤ 1) with at most 3 digits after the"
            " decimal point.",
            "0.5\n",
            "x: real 0..1 digits 3",
        ),
        (
            with_block(
                r"$1 \le K \le N \le 9$; $0 < A_1 < A_2 < \cdots < A_N \le 99$; All values"
                r" are integers.",
                "$N$ $K$",
                r"$A_1$ $\ldots$ $A_N$",
            ),
            "2 1\n3 8\n",
            "N: int 1..9, K: int 1..N|A: array N of int 1..99 sorted distinct",
        ),
        (
            with_block(
                r"$1 \le N \le 9$; $|X_i|, |Y_i"
                r"| \le 5$; $(X_i, Y_i) \neq (X_j, Y_j)$ if $i \neq j$",
                "$N$",
                "$X_1$ $Y_1$",
                r"$\vdots$",
                "$X_N$ $Y_N$",
            ),
            "2\n0 1\n0 2\n",
            "N: int 1..9|repeat N:|  X: int -5..5, Y: int -5..5|  distinct X, Y",
        ),
        (
            with_block(r"$2 \le N \le 9$; $1 \le P_i < i$", "$N$", r"$P_2$ $\ldots$ $P_N$"),
            "3\n1 2\n",
            "N: int 2..9|P: array N-1 as at of int 1..at",
        ),
        (
            with_block(
                r"$1 \le Q \le 9$; $1 \le l \le r \le 7$; $0 \le x \le 3$",
                "$Q$",
                r"$\mathrm{query}_1$",
                r"$\vdots$",
                r"$\mathrm{query}_Q$",
            ).replace("## Con", "A query is one of:\n\n> $1$ $x$\n\nor\n\n> $2$ $l$ $r$\n\n## Con"),
            "1\n1 2\n",
            'Q: int 1..9|repeat Q:|  either:|    "1", x: int 0..3|    "2", l: int 1..7, r:'
            " int l..7",
        ),
    ],
)
def test_layouts_and_properties(text, sample, expected):
    reading = stated(text, sample)
    assert lines(reading) == expected
    assert reading.is_complete


def test_the_statement_settles_a_layout_that_the_sample_cannot():
    start = "The first line has n and m (1 ≤ n, m ≤ 9). The second line has"
    for count in "nm":
        reading = stated(f"{start} {count} integers b (0 ≤ b ≤ 5).", "2 2\n1 1\n")
        assert lines(reading).endswith(f"b: array {count} of int 0..5")


def test_what_the_samples_have_by_chance_is_not_assumed():
    reading = stated(f"{N_AND_A} $1 \\le n, a_i \\le 50$", "6\n1 2 3 4 5 6\n")
    assert reading.format.fault(b"2\n40 40\n") is None
    assert reading.cautious_formats == []


def test_a_permission_is_no_rule():
    reading = stated(
        f"{N_AND_A} $1 \\le n, a_i \\le 9$. The numbers are not necessarily distinct.", LIST
    )
    assert reading.format.fault(b"2\n1 1\n") is None
    assert reading.is_complete


def test_a_rule_that_a_sample_breaks_is_dropped_and_quoted():
    reading = stated(f"{N_AND_A} $1 \\le n, a_i \\le 9$. The values are sorted.", LIST)
    assert "sorted" not in reading.format.text
    assert [(u.quote, u.reason[:18]) for u in reading.unread] == [
        ("The values are sorted.", "a sample breaks it")
    ]


def test_an_unread_sentence_keeps_the_first_inputs_close_to_the_samples():
    text = "The only line has a and b (1 ≤ a, b ≤ 999). It is guaranteed that b is a palindrome."
    reading = stated(text, "5 121\n", "7 44\n")
    assert [each.quote for each in reading.unread] == ["It is guaranteed that b is a palindrome."]
    closest = reading.cautious_formats[0]
    assert {closest.draw({}, seed).split()[1] for seed in range(20)} == {b"121", b"44"}


def test_a_missing_bound_is_a_gap():
    reading = stated(f"{N_AND_A} $1 \\le a_i \\le 9$, $n \\ge 1$", LIST)
    assert reading.unknown_maxima == ("n",)
    assert reading.text(marks_gaps=True).startswith("n: int 1..?")
    with pytest.raises(ProblemError, match="a gap is left here"):
        InputFormat(reading.text(marks_gaps=True)).check()


def test_each_line_has_the_words_that_it_came_from():
    text = stated(f"{N_AND_A} Here $1 \\le n \\le 9$. Also $0 \\le a_i \\le 7$.", LIST).text()
    assert [line.split("# ")[1] for line in text.splitlines()] == [
        "Here 1 ≤ n ≤ 9.",
        "Also 0 ≤ a_i ≤ 7.",
    ]


COPIED = (
    "Input\nThe first line has n (1 ≤ n ≤ {}).\nThe second line has n integers {} (1 ≤ {} ≤ 109).\n"
)


def test_lost_exponents_are_restored_where_the_text_shows_that_it_lost_them():
    reading = stated(COPIED.format("2·105", "a1, a2, ..., an", "ai"), LIST, markup="text")
    assert lines(reading) == "n: int 1..2*10^5|a: array n of int 1..10^9"
    assert reading.is_complete


def test_a_lone_109_is_in_doubt_until_a_sample_passes_it():
    text = COPIED.format("50", "x", "x")
    unsure = stated(text, LIST, markup="text")
    assert "109 as 10^9" in unsure.doubts[0]
    assert "x" in unsure.unknown_maxima
    assert stated(text, "1\n110\n", markup="text").is_complete
    assert lines(stated(f"{N_AND_A} $1 \\le n, a_i \\le 109$", LIST)).endswith("1..109")


def test_a_page_copied_with_its_scripts_on_lines_of_their_own():
    a = "A \n{}\n\u200b\n ".format
    text = (
        f"Constraints\n1≤N≤2×10 \n5\n \n1≤{a('i')}≤N\nInput\nIt is in this format:\n\nN\n{a(1)} …"
        f" {a('N')}\nOutput\n"
    )
    reading = stated(rejoined(text), "2\n1 2\n", markup="text")
    assert lines(reading) == "N: int 1..2*10^5|A: array N of int 1..N"


def test_formulas_are_read_in_any_language_but_not_vouched_for():
    text = (
        "Входные данные\n\nВ первой строке число n (1 ≤ n ≤ 100). Во второй строке числа a_i (0 ≤"
        " a_i ≤ 7).\n"
    )
    reading = stated(f"# {text}", LIST, markup="text")
    assert lines(reading) == "n: int 1..100|a: array n of int 0..7"
    assert not reading.is_complete


@pytest.mark.parametrize(
    "bound", ["n <= 3·10^5", "n ≤ 3×10⁵", "n<=3e5", "n <= 300,000", r"n \le 3 \times 10^{5}"]
)
def test_where_corrects_a_bound(bound):
    reading = stated(f"{N_AND_A} $1 \\le n, a_i \\le 9$", LIST, where=[bound])
    assert lines(reading) == "n: int 1..3*10^5|a: array n of int 1..9"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("k <= 5", "The names are n, a"),
        ("n <= 2", "a sample breaks it"),
        ("n is nice", "not understood"),
    ],
)
def test_a_where_that_cannot_be_used_is_refused(typed, cause):
    with pytest.raises(UsageError, match=cause):
        stated(f"{N_AND_A} $1 \\le n, a_i \\le 9$", LIST, where=[typed])


def test_where_narrows_a_declared_format():
    declared = InputFormat("n: int 1..10^6\na: array n of int 0..9\n")
    problem = Problem(id="p").with_authoring(input_format=declared, where=("n ≤ 2×10", "a_i ≠ 7"))
    narrowed = known_format(problem).format
    assert narrowed.bounds()[0].max == 20
    assert narrowed.fault(b"1\n7\n")


def test_the_rules_of_judging():
    text = (
        "# Two Walls\n\ntime limit per test: 2.5 seconds\n\nmemory limit per test: 1"
        " GB\n\ninput: walls.in\n\n"
        "## Output\n\nAn absolute or relative error of $10^{-6}$ is allowed. If there are"
        " several answers, print any.\n"
    )
    facts = facts_of(parse(text))
    assert (facts.title, facts.time_s, facts.memory_mib) == ("Two Walls", 2.5, 1024)
    assert (facts.absolute_tolerance, facts.relative_tolerance) == (1e-6, 1e-6)
    assert (facts.input_file, facts.output_file) == ("walls.in", None)
    assert facts.several_outputs == "If there are several answers, print any."
    one = facts_of(
        parse("## Output\n\nIf there are several answers, print the least. Print it in any case.")
    )
    assert (one.several_outputs, one.ignores_case) == ("", True)


def test_damaged_samples_are_mended_and_the_mending_is_named():
    text = (
        "Input\nThe first line has an integer n. Each of the next n lines has two"
        " integers.\nSample\n| Input | Output |\n|---|---|\n2 1 2 3 4 | 10 |\n"
    )
    samples, repairs = samples_of(parse(text, "text"))
    assert [(each.input, each.output) for each in samples] == [("2\n1 2\n3 4\n", "10\n")]
    assert "on one line" in repairs[0]


def test_a_statement_past_the_limit_is_refused():
    with pytest.raises(ProblemError, match="at most 20,000 are read"):
        stated("The line has n. " * 2000, LIST)


@pytest.mark.parametrize(
    "formula",
    ["(" * 400 + "n", "|" * 500, "n" + "^9" * 300, "9^{9^{9^9}}", "1/0", "a_" * 300, "n, " * 300],
)
def test_a_hostile_formula_is_only_unread(formula):
    started = time.process_time()
    reading = stated(
        f"{N_AND_A} $1 \\le a_i \\le 9$. It is guaranteed that $n \\le {formula}$.", LIST
    )
    assert reading.unknown_maxima == ("n",)
    assert time.process_time() - started < 20  # it would be hours, if anything were exponential
