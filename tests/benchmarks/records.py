"""Small tasks in each benchmark's layout."""

import base64
import json
import pickle
import zlib

HUMANEVAL = {
    "task_id": "HumanEval/0",
    "prompt": 'def half(n):\n    return n // 2\n\n\ndef double(n):\n    """Twice n."""\n',
    "entry_point": "double",
    "canonical_solution": "    return 2 * n\n",
    "test": "def check(candidate):\n    assert half(candidate(70707)) == 70707\n",
}
MBPP = {
    "task_id": 11,
    "text": "Add two numbers.",
    "code": "def sum(a, b):\r\n\treturn a + b",
    "test_setup_code": "first = 1",
    "test_list": ["assert sum(first, 2) == 3"],
    "challenge_test_list": ["assert False"],
}
EVALPLUS = {
    "task_id": "HumanEval/0",
    "prompt": 'def size(n):\n    """The absolute value."""\n',
    "entry_point": "size",
    "canonical_solution": "    return abs(n)\n",
    "test": "def check(candidate):\n    pass\n",
    "base_input": [[1], [2]],
    "plus_input": [[0], [-3]],
    "atol": 0,
}
ADD = "print(sum(map(int, input().split())))\n"


def apps(inputs=("1 2\n",), outputs=("3\n",), **more):
    tests = {"inputs": list(inputs), "outputs": list(outputs), **more}
    return {"id": 7, "question": "Add.", "input_output": json.dumps(tests), "solutions": ""}


def taco(*args, **more):
    record = apps(*args, **more)
    del record["id"]
    return record | {"skill_types": "[]", "source": "codeforces"}


CODE_CONTESTS = {
    "name": "1_A. Add",
    "description": "Add.",
    "public_tests": {"input": ["1 2\n"], "output": ["3\n"]},
    "private_tests": {"input": ["5 5\n"], "output": ["10\n"]},
    "generated_tests": {"input": ["-1 -1\n"], "output": ["-2\n"]},
    "solutions": {"language": [1, 3], "solution": ["print 3", ADD]},
    "time_limit": {"seconds": 1, "nanos": 0},
    "memory_limit_bytes": 256_000_000,
    "input_file": "",
    "output_file": "",
}


def packed(value):
    return base64.b64encode(zlib.compress(pickle.dumps(value))).decode()


def livecodebench(public, private, **metadata):
    def tests(pairs):
        kind = "functional" if metadata else "stdin"
        return json.dumps([{"input": i, "output": o, "testtype": kind} for i, o in pairs])

    return {
        "question_id": "abc1_a",
        "question_title": "Add",
        "question_content": "Add.",
        "public_test_cases": tests(public),
        "private_test_cases": packed(tests(private)),
        "metadata": json.dumps(metadata),
    }


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write_lines(path, *records):
    path.write_text(lines(*records))
    return path
