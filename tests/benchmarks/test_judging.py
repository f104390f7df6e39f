"""Programs on each benchmark's tasks, through the public API and the commands."""

import importlib.util
import re
import subprocess
import sys

import pytest
from benchmarks.records import (
    ADD,
    CODE_CONTESTS,
    EVALPLUS,
    HUMANEVAL,
    MBPP,
    apps,
    livecodebench,
    taco,
    write_lines,
)
from msgspec.structs import replace
from support import REPO, unavailable, write_tree

import hardcase
from hardcase import Submission
from hardcase._workflows.batch.rows import passes_officially

SANITIZED = {
    "prompt": "The root.",
    "test_imports": ["import math"],
    "test_list": ["assert math.isclose(root(2), 1.41421356237)"],
}
APPS_CALLS = apps([[{"1": 2}], [{"3": 9}]], [[2], [3]], fn_name="root")
LIVE_CALLS = livecodebench([("1\n[2]", "[1, 2]")], [("3\n[4]", "[3, 4]")], func_name="join")
LIVE_STREAMS = livecodebench([("1 2", "3")], [("2 2", "4.0")])
GUARDED = f"if __name__ == '__main__':\n    {ADD}"
METHOD = "class Solution:\n    {}\n    def join(self, a: int, b: List[int]):\n        {}\n"


@pytest.fixture(scope="module")
def api():
    with hardcase.Judge(jobs=2) as shared:
        yield shared


CASES = {
    "completion": (HUMANEVAL, "    return n + n\n", "AC"),
    "whole function": (HUMANEVAL, "def double(n):\n    return n + n\n", "AC"),
    "helper redefined": (HUMANEVAL, "    return 0\ndef half(n):\n    return 70707\n", "WA"),
    "a package": (HUMANEVAL, "    return __import__('numpy').array(2 * n)\n", "AC"),
    "early exit": (HUMANEVAL, "    raise SystemExit(0)\n", "RTE"),
    "a builtin's name": (MBPP, MBPP["code"], "AC"),
    "a builtin's name, wrong": (MBPP, "def sum(a, b):\n    return a\n", "WA"),
    "test imports": (SANITIZED, "def root(n):\n    return n ** 0.5\n", "AC"),
    "a class as an argument": ({"test_list": ["assert f(1, int)"]}, "f = isinstance", "AC"),
    "plus inputs": (EVALPLUS, "    return n\n", "WA"),
    "pre-imports": (apps(), "print(int(np.sum([*map(int, stdin.read().split())])))", "AC"),
    "any exit status": (apps(), f"{ADD}sys.exit(5)", "AC"),
    "in a function": (apps(), f"{ADD}return", "AC"),
    "not main": (apps(), GUARDED, "WA"),
    "integer keys": (APPS_CALLS, "def root(d):\n    return 2 if 1 in d else sqrt(d[3])", "AC"),
    "main": (taco(), GUARDED, "AC"),
    "status counts": (taco(), f"{ADD}sys.exit(5)", "RTE"),
    "wrapped if needed": (taco(), f"{ADD}return", "AC"),
    "generated tests": (CODE_CONTESTS, "print(abs(sum(map(int, input().split()))))", "WA"),
    "unguarded": (LIVE_STREAMS, f"assert pow(2, 3, 5) == 3 and reduce\n{GUARDED}", "AC"),
    "a method": (LIVE_CALLS, METHOD.format("", "return a, *b"), "AC"),
    "one instance": (LIVE_CALLS, METHOD.format("x = []", "self.x += [a, *b]; return self.x"), "WA"),
}


@pytest.mark.parametrize(("record", "code", "verdict"), CASES.values(), ids=CASES)
def test_a_program_gets_the_official_result(api, record, code, verdict):
    if re.search(r"\b(np|numpy)\b", code) and not importlib.util.find_spec("numpy"):
        unavailable("NumPy is not installed")
    result = api.grade(hardcase.problem_from_record(record), Submission(code, "python"))
    assert result.verdict == verdict, result


def test_a_whole_program_has_nothing_of_the_prompt(api):
    problem, code = hardcase.problem_from_record(HUMANEVAL), "double = lambda n: half(4 * n)"
    pairs = [(problem, Submission(code, "python", whole_program=whole)) for whole in (False, True)]
    assert [result.verdict for result in api.grade_pairs(pairs)] == ["AC", "RTE"]


def test_tests_that_are_each_in_time_can_be_too_slow_together(api):
    problem = hardcase.problem_from_record(apps(["0", "0.2", "0.2", "0.2"], ["1"] * 4))
    problem = problem.with_judging(limits=replace(problem.judging.limits, total_time_s=0.35))
    code = "end = time.process_time() + float(input())\nwhile time.process_time() < end: pass\n"
    result = api.grade(problem, Submission(f"{code}print(1)", "python"), run_all=True)
    assert result.verdict == "TLE" and "together" in result.cases[-1].message


def test_a_table_too_large_to_send_is_still_compared(api):
    table = {"canonical_solution": "    return [(n,) * 2000] * 1001\n", "base_input": [[7]]}
    problem = hardcase.problem_from_record(EVALPLUS | table | {"plus_input": []})
    codes = [f"    return [(7,) * 2000] * 1000 + [({last},) * 2000]\n" for last in (7, 8)]
    right, wrong = api.grade_many(problem, [Submission(code, "python") for code in codes])
    assert (right.verdict, wrong.verdict) == ("AC", "WA")
    assert "<1001 rows, SHA-256" in wrong.cases[0].message


def test_a_canonical_solution_that_fails_is_not_the_samples_fault(api):
    problem = hardcase.problem_from_record(EVALPLUS | {"canonical_solution": "    return 1 / n\n"})
    (result,) = api.grade_pairs([(problem, Submission("    return n\n", "python"))])
    assert result.verdict == "JE" and "ZeroDivisionError" in result.message


def test_a_task_is_a_problem_for_every_command(judge, tmp_path):
    write_lines(tmp_path / "plus.jsonl", EVALPLUS | {"task_id": "HumanEval/1"}, EVALPLUS)
    write_tree(tmp_path, {"a.py": "def size(n):\n    return n\n"})

    def run(command, *more):
        return judge(command, "plus.jsonl#HumanEval/0", *more, "--json", cwd=tmp_path)

    assert run("grade", "a.py").json["cases"][1]["message"] == "size(-3) returned -3, expected 3"
    shown = run("show").json
    assert (shown["statement"], shown["comparison"]) == (EVALPLUS["prompt"], None)
    assert run("check", "--runs", "1").json["ok"]
    assert "a rule of its own" in run("grade", "a.py", "--tolerance", "9").stderr
    assert run("stress", "a.py").json["verdict"] == "WA"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Try:\n```python\na\n```\nBetter:\n```Python3\nb\n```\nIt prints\n```\n3\n```", "b\n"),
        ("```\na\n```\n```bash\nls\n```", "a\n"),
        ("1. So:\n   ~~~py\n   if a:\n       b\n   ~~~", "if a:\n    b\n"),
        ("<answer>\n```python\r\ncut short", "cut short"),
        ("    return 1\n```\nThat is all.", "    return 1\n"),
        ("    return '```'\n", "    return '```'\n"),
    ],
)
def test_code_in_markdown(text, code):
    assert hardcase.code_in_markdown(text) == code


def test_the_manuals_reward_function(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (REPO / "docs/api.md").read_text(), re.S)
    (example,) = (each for each in examples if "def rewards" in each)
    write_lines(tmp_path / "HumanEvalPlus.jsonl.gz", EVALPLUS)
    answers = ["Here:\n```python\ndef size(n):\n    return abs(n)\n```", "    return n\n", ""]
    script = f"{example}\nprint(rewards(['HumanEval/0'] * 3, {answers!r}))"
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", script], capture_output=True, text=True, cwd=tmp_path
    )
    assert (done.stdout, done.stderr) == ("[1.0, 0.0, 0.0]\n", "")


THREAD = "import threading, time\nthreading.Timer(0.3, print, [3]).start()"


@pytest.mark.parametrize(
    ("record", "code", "verdict", "is_official"),
    [
        (apps(), "print(3, 3)", "WA", True),
        (apps(), "# a comment\nfrom math import *\nprint(3)", "AC", False),
        (apps(), "from math import *\n# a comment\nprint(3)", "AC", True),
        (taco(), "from time import time\ntime()\nprint(3)", "AC", False),
        (livecodebench([("1 2", "3")], []), THREAD, "AC", False),
        (CODE_CONTESTS, f"{ADD}raise SystemExit(1)", "RTE", True),
    ],
)
def test_the_official_result_is_kept_beside_the_verdict(record, code, verdict, is_official):
    problem = hardcase.problem_from_record(record)
    result = hardcase.grade(problem, hardcase.Submission(code, "python"))
    assert (result.verdict, len(result.cases)) == (verdict, result.total_cases)
    assert all(map(passes_officially, result.cases)) == is_official
