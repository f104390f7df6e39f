"""New inputs for a function task with no format: from its signature, tests and statement."""

import json
import re

import pytest
from support import write_tree

import hardcase
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._problem.call_format.problems import call_format_of, with_single_calls
from hardcase._problem.source import source_from_text
from hardcase._workflows.stress.run import StressOptions, shrink_case, stress
from hardcase._workflows.stress.time_share import TimeShare


def drawn(problem, **options):
    calls = call_format_of(with_single_calls(problem))
    inputs = (calls.draw(RandomSource(n), 1 + n % 30, **options) for n in range(300))
    return [calls.read(each) for each in inputs if each]


def load(tmp_path, text):
    return hardcase.load_problem(write_tree(tmp_path, {"p.yaml": f"format: 1\n{text}"}) / "p.yaml")


def test_the_bounds_of_a_statement_are_kept_and_reached(tmp_path):
    text = """\
statement: |
  Given a sorted array. If k > 3, return 0.
  - `n == nums.length`
  - 2 ≤ n ≤ 5
  - $-10^9 \\le nums[i] \\le 10^9$
  - `1 <= k <= n`
function: "f(nums: list[int], k: int) -> int"
tests: [{args: [[1, 2, 3], 2], returns: 1}]
"""
    inputs = drawn(load(tmp_path, text))
    assert {len(nums) for nums, _ in inputs} == {2, 3, 4, 5} == {k for _, k in inputs} - {1}
    assert all(nums == sorted(nums) and 1 <= k <= len(nums) for nums, k in inputs)
    values = [x for nums, _ in inputs for x in nums]
    assert (min(values), max(values)) == (-(10**9), 10**9)
    corrected = drawn(load(tmp_path, text).with_authoring(where=("n <= 4",)))
    assert max(len(nums) for nums, _ in corrected) == 4


WINDOW = """\
statement: n == xs.length, 1 <= k <= n <= 100, -100 <= xs[i] <= 100
function: "f(xs: list[int], k: int) -> int"
tests: [{args: [[3, -1, 3], 2], returns: 1}]
"""


def test_a_bound_reaches_along_a_chain(tmp_path):
    text = WINDOW.replace("n == xs.length, 1 <= k <= n", "1 <= k <= xs.length")
    calls = call_format_of(with_single_calls(load(tmp_path, text)))
    assert "k: int; is from 1 to 100" in calls.text() and "length from 1 to 100" in calls.text()
    large = (calls.read(calls.draw(RandomSource(n), 100)) for n in range(300))
    assert max(k for _, k in large) == 100


@pytest.mark.parametrize(
    ("where", "holds"),
    [
        ("xs[i] ≥ 0", lambda xs, k: min(xs) >= 0),
        ("500 <= xs[i] <= 1,000", lambda xs, k: min(xs) >= 500),
        ("5 <= k, n <= 2^3", lambda xs, k: 5 <= k <= len(xs) <= 8),
        ("xs.length % 2 == 0", lambda xs, k: len(xs) % 2 == 0),
        ("sum(xs) > k or k == 1", lambda xs, k: sum(xs) > k or k == 1),
        ("xs[i] != xs[i + 1]", lambda xs, k: all(map(int.__ne__, xs, xs[1:]))),
        ("xs is sorted", lambda xs, k: xs == sorted(xs)),
        ("xs[i] are distinct", lambda xs, k: len({*xs}) == len(xs)),
    ],
)
def test_a_condition_is_kept_even_if_a_test_breaks_it(tmp_path, where, holds):
    inputs = drawn(load(tmp_path, WINDOW).with_authoring(where=(where,)))
    assert len(inputs) > 100 and all(holds(*each) for each in inputs)


@pytest.mark.parametrize(
    "where", ["banana", "z < 3", "xs > 0", "k is sorted", "k <= 3 if it rains", "k.real < 3"]
)
def test_a_condition_that_cannot_be_read_is_refused(tmp_path, where):
    with pytest.raises(hardcase.UsageError, match=r"not understood.*names are xs, k"):
        drawn(load(tmp_path, WINDOW).with_authoring(where=(where,)))


@pytest.mark.parametrize(
    ("text", "calls", "holds"),
    [
        ("Assume no negative numbers.", ["[3, 1]", "[2]"], lambda xs: all(x >= 0 for x in xs)),
        ("Count the wells.", ["[0, 1, 1]", "[1, 0, 0, 1]"], lambda xs: {*xs} <= {0, 1}),
        ("Find it in sorted order.", ["[1, 3]", "[2, 5, 6]"], lambda xs: xs == sorted(xs)),
        ("x is not a prime.", ["15", "27"], lambda x: x not in (2, 3, 5, 7, 11, 13)),
        ("x will be no more than 9, and x is at least 2.", ["3", "5"], lambda x: 2 <= x <= 9),
        ("A hexadecimal number.", ["'AB12'", "'C3D4E'"], lambda x: {*x} <= {*"0123456789ABCDEF"}),
    ],
)
def test_a_rule_in_words_is_kept(text, calls, holds):
    tests = [f"assert f({each}) == 1" for each in calls]
    record = {"text": text, "test_list": tests, "code": "def f(x): return 1"}
    inputs = drawn(hardcase.problem_from_record(record))
    assert len(inputs) > 100 and all(holds(*each) for each in inputs)


def test_what_the_tests_show_is_kept():
    tests = [
        "assert f('101', [(1, 'a'), (4, 'b')], 2) == 1",
        "assert f('0110', [(2, 'c')], 1) == 1",
        "assert f('11100', [(5, 'a'), (2, 'e'), (3, 'f')], 3) == 1",
    ]
    problem = hardcase.problem_from_record({"test_list": tests})
    for bits, pairs, n in drawn(problem):
        assert set(bits) <= {"0", "1"} and n == len(pairs)
        assert all(tuple(map(type, each)) == (int, str) for each in pairs)
    assert all(bits and pairs for bits, pairs, _ in drawn(problem, is_strict=True))


TREE = """\
statement: The root of a binary search tree.
function: "f(root: TreeNode) -> int"
tests: [{args: [[2, 1, 3]], returns: 2}]
"""
HEIGHT = "def f(t): return 1 + max(f(t.left), f(t.right)) if t else 0"
STACK = """\
function: ["f()", "push(x: int) -> None", "top() -> int"]
tests: [{args: [[f, push, top], [[], [1], []]], returns: [null, null, 1]}]
"""
TOP = "class f:\n    xs = []\n    def push(s, x): s.xs.append(x)\n    def top(s): return s.xs[-1]"


@pytest.mark.parametrize(
    ("text", "right", "wrong", "size"),
    [
        (TREE, HEIGHT, HEIGHT.replace("f(t.right)", "0"), 3),
        (STACK, TOP, TOP.replace("-1", "0"), 4),
    ],
    ids=["tree", "class"],
)
def test_stress_needs_only_a_signature(tmp_path, warm_engine, text, right, wrong, size):
    problem, sources = load(tmp_path, text), (right, wrong)
    right, wrong = (source_from_text(each, language="python") for each in sources)
    options = StressOptions(against=right, budget_s=60)
    finding = stress(warm_engine, problem, wrong, options).search.finding
    assert finding.shrunk and not finding.validated and len(json.loads(finding.input)[0]) == size


TOP_OF = {"task_id": "T/0", "prompt": "def top(xs):\n", "entry_point": "top"}
TOP_OF |= {"canonical_solution": "    return max(xs)\n"}


@pytest.mark.parametrize(
    "tests",
    [
        {"test": "def check(candidate):\n    assert candidate([5, -3, 7, 20]) == 20\n"},
        {"base_input": [[[5, -3, 7, 20]]], "plus_input": []},
    ],
    ids=["assertions", "calls"],
)
def test_a_benchmarks_task_is_stressed_and_shrunk_as_calls(warm_engine, tests):
    problem = hardcase.problem_from_record(TOP_OF | tests)
    wrong = source_from_text("    return max([0, *xs])\n", language="python")
    finding = stress(warm_engine, problem, wrong, StressOptions(budget_s=60)).search.finding
    assert finding.message == "top([-2, -1]) returned 0, expected -1" and finding.expected == "-1\n"
    wrong = source_from_text("    return xs[0]\n", language="python")
    finding = shrink_case(warm_engine, problem, wrong, problem.judging.cases[0])
    assert finding.message.startswith("top([1, 2]) returned 1")


def test_one_run_that_is_slow_by_chance_does_not_end_a_search():
    share = TimeShare()
    share.note(b"[1]", 0.001)
    share.note(b"[2]", 1.0)
    assert not share.allows(b"[3]") and any(share.allows(b"[3]") for _ in range(1000))
    share.note(b"[3]", 0.001)
    assert share.allows(b"[4]")


def with_examples(tmp_path, statement, signature, *calls):
    tests = json.dumps([{"args": each, "returns": 0} for each in calls])
    return load(
        tmp_path, f"statement: {json.dumps(statement)}\nfunction: '{signature}'\ntests: {tests}"
    )


def test_a_time_or_a_date_keeps_its_layout_and_its_ranges(tmp_path):
    inputs = drawn(with_examples(tmp_path, "A time.", "f(s: str) -> int", ["01:30"], ["23:05"]))
    times = {text for (text,) in inputs}
    assert len(times) > 5
    assert all(re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d", each) for each in times)


@pytest.mark.parametrize(
    ("statement", "may_repeat"),
    [
        ("Given a list of distinct integers.", False),
        ("All the values are unique.", False),
        ("Return the second largest distinct value.", True),
        ("Return the number of distinct values.", True),
    ],
)
def test_only_a_promise_of_distinct_items_rules_out_repeats(tmp_path, statement, may_repeat):
    inputs = drawn(with_examples(tmp_path, statement, "f(xs: list[int]) -> int", [[3, 1, 2]]))
    assert any(len({*xs}) < len(xs) for (xs,) in inputs) == may_repeat


def test_a_coincidence_of_the_examples_is_no_rule(tmp_path):
    calls = ([[5, 6, 7], n, n] for n in (1, 2, 3))
    signature = "f(xs: list[int], key: int, value: int) -> int"
    bounds = "1 <= xs.length <= 50\n1 <= key, value <= 10^7"
    inputs = drawn(with_examples(tmp_path, bounds, signature, *calls))
    assert any(key != value and key > len(xs) for xs, key, value in inputs)


def test_a_stated_equation_is_kept(tmp_path):
    signature = "f(xs: list[int], m: int, n: int) -> int"
    inputs = drawn(with_examples(tmp_path, "- `xs.length == m + n`", signature, [[4, 5, 6], 1, 2]))
    assert {len(xs) - m - n for xs, m, n in inputs} == {0}
    assert len({len(xs) for xs, _, _ in inputs}) > 1
