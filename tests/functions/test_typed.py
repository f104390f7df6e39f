"""Functions with a typed signature, in each language that has a driver."""

import pytest
from support import needs, write_tree

from hardcase import ProblemError, UsageError, load_problem

SECOND_MAX = """\
function: "second_max(xs: list[int]) -> int"
tests:
  - {args: [[1, 5, 3]], returns: 3}
  - {args: {xs: [3, 3, 1]}, returns: 1}
"""
RIGHT = "def second_max(xs):\n    print('thinking')\n    return sorted(set(xs))[-2]\n"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", RIGHT + "if __name__ == '__main__':\n    print(second_max(eval(input())))"),
        ("pypy", "class Solution:\n    def second_max(self, xs): return sorted(set(xs))[-2]"),
        ("javascript", "const second_max = xs => [...new Set(xs)].sort().at(-2); console.log(1)"),
        (
            "javascript",
            "class Solution { second_max(xs) { return [...new Set(xs)].sort().at(-2) } }",
        ),
        (
            "cpp",
            "class Solution { public: int second_max(vector<int>& xs) {"
            " set<int> s(xs.begin(), xs.end()); cout << 1; return *++s.rbegin(); } };",
        ),
        (
            "cpp",
            "#include <bits/stdc++.h>\n#define int long long\nusing namespace std;\n"
            "int second_max(vector<int> xs) { set<int> s(xs.begin(), xs.end());"
            " return *++s.rbegin(); }\nsigned main() { return 7; }",
        ),
        (
            "cpp",
            "#include <set>\n#include <vector>\n#define int long long\nusing namespace std;\n"
            "int second_max(vector<int> xs) { set<int> s(xs.begin(), xs.end());"
            " return *++s.rbegin(); }\nsigned main() { return 7; }",
        ),
        (
            "cpp",
            "// #include <vector>\n// class Solution {\nint second_max(vector<int> xs) {"
            " set<int> s(xs.begin(), xs.end()); return *++s.rbegin(); }",
        ),
        (
            "java",
            "/**\n * No class is needed.\n */\n// A class would do too.\n"
            "int second_max(List<Integer> xs) { TreeSet<Integer> s = new TreeSet<>(xs);"
            " System.out.println(1); return s.lower(s.last()); }",
        ),
        (
            "java",
            "package week1;\nimport java.util.*;\npublic class Lab {"
            " static int second_max(int[] xs)"
            " { int[] s = Arrays.stream(xs).distinct().sorted().toArray();"
            " return s[s.length - 2]; }"
            " public static void main(String[] a) { throw new Error(); } }",
        ),
    ],
)
def test_a_function_or_a_method_of_solution(grade_on, language, code):
    result = grade_on(SECOND_MAX, code, language)
    assert result.verdict == "AC", result


def test_a_function_in_an_es_module(judge, tmp_path):
    needs("javascript")
    code = "export function second_max(xs) { return [...new Set(xs)].sort().at(-2) }"
    write_tree(tmp_path, {"p.yaml": "format: 1\n" + SECOND_MAX, "a.mjs": code})
    assert judge("grade", "p.yaml", "a.mjs", "--json", cwd=tmp_path).json["verdict"] == "AC"


@pytest.mark.slow
def test_a_compile_error_has_its_own_line_number_and_quotes_no_other_line(grade_on):
    code = "// innocent\n// innocent\n// innocent\nint second_max(vector<int> xs) { return x; }"
    said = grade_on(SECOND_MAX, code, "cpp").compiler_output
    assert ":4:" in said and "innocent" not in said


def test_reading_input_outside_a_main_guard_is_explained(grade_on):
    result = grade_on(SECOND_MAX, RIGHT + "print(second_max(eval(input())))")
    assert result.verdict == "RTE" and "main guard" in result.cases[0].message


ECHO = r"""
function: "echo(a: long, b: float, c: bool, d: list[list[str]]) -> list[list[str]]"
tests:
  - args: [-9007199254740993, 1e-7, yes, [["é \"\\\n\x01,]", no, "007"], [], [""]]]
    returns: [["é \"\\\n\x01,]", no, "007"], [], [""]]
"""


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "def echo(a, b, c, d): return (a, b, c) == (-2**53 - 1, 1e-7, True) and d"),
        (
            "javascript",
            "function echo(a, b, c, d) { return a === -(2n**53n) - 1n && b === 1e-7 && c && d }",
        ),
        (
            "cpp",
            "auto echo(long long a, double b, bool c, vector<vector<string>> d) {"
            " assert(a == -(1LL << 53) - 1 && b == 1e-7 && c); return d; }",
        ),
        (
            "java",
            "Object echo(long a, double b, boolean c, String[][] d) {"
            " return a == -(1L << 53) - 1 && b == 1e-7 && c ? d : null; }",
        ),
    ],
)
def test_values_cross_unchanged(grade_on, language, code):
    result = grade_on(ECHO, code, language)
    assert result.verdict == "AC", result


def test_a_failure_reads_as_a_call_and_shows_what_was_printed(grade_on):
    case = grade_on(SECOND_MAX, RIGHT.replace("set(xs)", "xs")).cases[-1]
    assert (case.verdict, case.message) == ("WA", "second_max([3, 3, 1]) returned 3, expected 1")
    assert case.evidence.printed == "thinking"


@pytest.mark.parametrize(
    ("code", "verdict", "words"),
    [
        ("def second_max(xs): return xs[9]", "RTE", "second_max([1, 5, 3]) raised IndexError"),
        ("def other(xs): pass", "RTE", "does not define second_max"),
        ("def second_max(xs): print(3)", "WA", "returned None, expected 3; printing a value"),
        ("def second_max(xs): return '3'", "WA", "returned '3', expected 3"),
        ("def second_max(xs): return [3]", "WA", "returned [3], expected 3"),
        ("def second_max(xs): return 3 if 5 in xs else True", "WA", "returned True, expected 1"),
        ("def second_max(xs): return bytearray(2**30)", "MLE", "second_max([1, 5, 3])"),
        ("def second_max(xs) pass", "CE", ""),
    ],
)
def test_each_way_to_fail(grade_on, code, verdict, words):
    result = grade_on(SECOND_MAX, code)
    assert result.verdict == verdict
    assert words in (result.cases[-1].message if words else "")


@pytest.mark.parametrize(
    ("kind", "answer", "right", "wrong"),
    [
        ("float", "0.3", "0.1 + 0.2", "0.3001"),
        ("set[int]", "[1, 2]", "{2, 1}", "[1, 2, 2]"),
        ("dict[int, list[str]]", "{1: [a]}", "{1: ['a']}", "{1: ['b']}"),
        ("tuple[int, str]", "[1, a]", "1, 'a'", "1, 'a', 2"),
        ("int | None", "null", "None", "0"),
        ("bigint", str(10**400), "10**400", "10**400 + 1"),
    ],
)
def test_values_are_compared_as_their_type(grade_on, kind, answer, right, wrong):
    problem = f'function: "f() -> {kind}"\ntests: [{{args: [], returns: {answer}}}]'
    assert [grade_on(problem, f"def f(): return {x}").verdict for x in (right, wrong)] == [
        "AC",
        "WA",
    ]


def test_a_checker_gets_the_returned_value_as_json(grade_on, tmp_path):
    checker = "import json, sys\nexit(42 if sum(json.load(sys.stdin)) == 5 else 43)"
    write_tree(tmp_path, {"c.py": checker})
    problem = (
        'function: "f(n: int) -> list[int]"\nchecker: c.py\ntests: [{args: [5], returns: [5]}]'
    )
    verdicts = [grade_on(problem, f"def f(n): return {x}").verdict for x in ("2, 3", "[1]", "5")]
    assert verdicts == ["AC", "WA", "WA"]


def test_a_language_that_cannot_answer_is_refused_by_name(grade_on):
    with pytest.raises(UsageError, match=r"Java.* not C$"):
        grade_on(SECOND_MAX, "int main() {}", "c")
    with pytest.raises(UsageError, match=r"has a set\[int\], which C\+\+"):
        grade_on('function: "f() -> set[int]"\ntests: [{args: [], returns: []}]', "int f;", "cpp")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('function: "f(xs) -> int"', "xs needs a type"),
        ('function: "f(x: int)"', "the returned value needs a type"),
        ('function: "f(x: int) -> int"\ntests: [{args: [1, 2], returns: 1}]', "one value for each"),
        (
            'function: "f(x: int) -> int"\ntests: [{args: [5000000000], returns: 1}]',
            "declare a long",
        ),
        ('function: "f(x: int) -> int"\ninput: "n: int 1..2"', "has no field x"),
        ("function: f\ntests: [{code: 'assert ('}]", "not Python"),
    ],
)
def test_a_mistake_in_the_problem_file_is_named(tmp_path, text, words):
    (tmp_path / "p.yaml").write_text(f"format: 1\n{text}")
    with pytest.raises(ProblemError, match=words):
        load_problem(tmp_path / "p.yaml")


WITH_FORMAT = """\
format: 1
function: "longest(xs: list[int], word: str) -> int"
input: |
  n: int 1..30
  xs: array n of int 0..50
  word: string 1..3 of [a-c]
samples: [{args: [[1, 2], ab], returns: 4}]
tests: [{name: drawn, draw: {n: 3}}]
"""


@pytest.mark.slow
def test_a_format_gives_gen_stress_and_shrinking(tmp_path, judge):
    files = {
        "problems/p.yaml": WITH_FORMAT,
        "reference/p/accepted/a.py": "def longest(xs, word): return max(xs) + len(word)",
    }
    write_tree(tmp_path, files)
    assert judge("gen", cwd=tmp_path).returncode == 0
    assert (tmp_path / "testdata/p/sample-1.in").read_text() == "2\n1 2\nab\n"
    assert (
        "longest(std::vector<int> xs, std::string word)" in judge("show", "p", cwd=tmp_path).stdout
    )
    (tmp_path / "wrong.py").write_text("def longest(xs, word): return max(xs[:3]) + len(word)")
    found = judge("stress", "p", "wrong.py", "--budget", "100", "--json", cwd=tmp_path).json
    assert found["message"] == "longest([0, 0, 0, 1], 'a') returned 1, expected 2"
