"""What a reward function needs: code from chat answers, records of any shape, and ways to stop."""

import asyncio
import json
import time

import pytest

import hardcase
from hardcase import Submission

RIGHT = "def twice(n):\n    return 2 * n\n"
DRAFT = "def twice(n):\n    return n\n"
USAGE = "assert twice(3) == 7\n"


def fenced(code, tag="python"):
    return f"```{tag}\n{code}```\n"


@pytest.mark.parametrize(
    "answer",
    [
        RIGHT,
        f"{fenced(RIGHT)}To test it:\n{fenced(USAGE)}Output:\n{fenced('6', '')}",
        fenced(RIGHT, "") + fenced(">>> twice(2)\n4\n"),
        fenced(RIGHT) + fenced(f"def test_it():\n    {USAGE}test_it()\n"),
        fenced(RIGHT) + "Example usage:\n" + fenced("print(twice(int(input())))\n"),
        fenced(RIGHT) + fenced("# You can call it so\nprint(twice(int(input())))\n"),
        fenced(RIGHT) + fenced("from mine import twice\nclass T(TestCase):\n    def test(s): 0\n"),
        fenced(f"def add(a, b): return a\n{DRAFT}")
        + fenced("from numpy import add\ndef twice(n): return add(n, n)\n"),
        f"{fenced(DRAFT)}No, rather:\n{fenced(RIGHT)}",
        f"<think>{fenced(DRAFT)}No.</think>{fenced(RIGHT)}",
        f"{fenced(DRAFT)}</think>\n{RIGHT}",
        f"<answer>{fenced(RIGHT).strip()}</answer>",
        f"<answer>\n{RIGHT}</answer>",
        f"Here is `twice`: {fenced(RIGHT)}".replace("\n", "\r\n"),
        f"```python\n{RIGHT.strip()}```",
        f"{RIGHT}```\nThat is all.",
        "1. Write:\n   ```py\n   def twice(n):\n       return 2 * n\n   ```\n",
        fenced("import math\nK = 2\n") + fenced("def twice(n): return math.prod([K, n])\n"),
        fenced(RIGHT + USAGE) + fenced("def twice_again(n): return n + n\n"),
        fenced(RIGHT) + "```python\ndef twice(n):\n    return (n +",
    ],
)
def test_the_code_of_a_chat_answer_is_what_defines_the_function(answer):
    names = {}
    exec(hardcase.code_in_markdown(answer), names)
    assert names["twice"](4) == 8


def test_unfinished_reasoning_holds_no_answer():
    assert hardcase.code_in_markdown(f"<think>Perhaps:\n{fenced(RIGHT)}") == ""


def test_other_languages_and_whole_programs():
    function = "int twice(int n) { return 2 * n; }\n"
    answer = fenced(function, "cpp") + fenced("int main() { twice(2); }\n", "cpp")
    assert hardcase.code_in_markdown(answer, "cpp") == function
    program = "print(2 * int(input()))\n"
    assert hardcase.code_in_markdown(fenced(program) + fenced("4\n", "")) == program


def test_a_program_may_come_in_steps():
    answer = fenced(RIGHT) + "Then read the input:\n" + fenced("print(twice(int(input())))\n")
    assert "input()" in hardcase.code_in_markdown(answer)
    with pytest.raises(hardcase.UsageError, match="not a list"):
        hardcase.code_in_markdown([{"content": answer}])


@pytest.mark.parametrize(
    ("record", "code"),
    [
        ({"tests": [{"input": 3, "expected_output": 6}]}, "print(2 * int(input()))"),
        ({"test": "\ufeffassert twice(3) == 6\r\n"}, RIGHT),
        (
            {"tests": {"inputs": ["3"], "outputs": ["6"], "fn_name": float("nan")}},
            "print(2 * int(input()))",
        ),
        (
            {
                "tests": [{"input": '[3]\n"a"', "output": "[6]", "testtype": "functional"}],
                "metadata": {"func_name": "f"},
            },
            "def f(xs, s): return [2 * xs[0] * len(s)]",
        ),
    ],
)
def test_other_spellings_of_pairs(record, code):
    answers = [Submission(each, "python") for each in (code, code.replace("2", "3"))]
    results = hardcase.grade_many(hardcase.problem_from_record(record), answers)
    assert [each.verdict for each in results] == ["AC", "WA"]


@pytest.mark.parametrize(
    "record",
    [
        {"test": "def test_it():\n    assert twice(1) == 2 2"},
        {"task_id": 1, "test_list": ["assert twice(1) == 2 2"]},
        {"prompt": "", "entry_point": "twice", "test": "def check(f):\n    assert f(1) == 2 2"},
    ],
)
def test_a_test_that_is_not_python_is_no_fault_of_the_answer(record):
    result = hardcase.grade(hardcase.problem_from_record(record), Submission(RIGHT, "python"))
    assert (result.verdict, "not valid Python" in result.cases[0].message) == ("JE", True)


class Row:
    """As a pandas row: no Mapping, with arrays for lists and NaN for what it lacks."""

    def items(self):
        import numpy

        tests = numpy.array(["assert twice(1) == 2", "assert twice(0) == 0"], dtype=object)
        return {"task_id": numpy.int64(3), "test_list": tests, "code": float("nan")}.items()


CALLS = {"inputs": [[1], [0]], "outputs": [2, 0], "fn_name": "twice"}
STREAMS = {"inputs": ["1\n", "0\n"], "outputs": ["2\n", "0\n"]}
PYTEST = (
    "from solution import *\ndef test_a(): assert twice(1) == 2\ndef test_b(): assert not twice(0)"
)


@pytest.mark.parametrize(
    "record",
    [
        CALLS,
        STREAMS,
        {"tests": json.dumps(STREAMS)},
        {"tests": json.dumps([{"input": "1", "output": "2"}, {"input": "0", "output": "0"}])},
        {"reward_model": {"ground_truth": json.dumps(CALLS)}},
        {"input_output": json.dumps(CALLS | {"inputs": ["1", "0"], "outputs": ["2", "0"]})},
        {"test_cases": ["assert twice(1) == 2", "assert twice(0) == 0"]},
        {"test": PYTEST},
        Row(),
    ],
)
def test_records_as_training_sets_have_them(record):
    problem = hardcase.problem_from_record(record)
    main = "if __name__ == '__main__': print(twice(int(input())))"
    answers = (Submission(code + main, "python") for code in (RIGHT, DRAFT))
    results = hardcase.grade_many(problem, answers, run_all=True, sandbox="auto")
    assert [(each.verdict, each.share_passed) for each in results] == [("AC", 1), ("WA", 0.5)]


ENDLESS = Submission("if input() == '2':\n    while True: pass\nprint(1)", "python")
SLOW = hardcase.problem_from_tests([("1", "1"), ("2", "1")], time_limit_s=100)


def test_a_deadline_ends_the_whole_grade():
    result = hardcase.grade(SLOW, ENDLESS, deadline_s=1)
    assert result.verdict == "TLE" and "deadline of 1 s" in result.message
    assert hardcase.grade(SLOW, Submission("print(1)", "python"), deadline_s=60).verdict == "AC"


def test_cancelling_ends_the_run_and_frees_its_job():
    async def main(judge):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(judge.grade_async(SLOW, ENDLESS), 0.3)
        return await judge.grade_async(SLOW, Submission("print(1)", "python"))

    started = time.monotonic()
    with hardcase.Judge(jobs=1) as judge:
        assert asyncio.run(main(judge)).verdict == "AC"
    assert time.monotonic() - started < 50
