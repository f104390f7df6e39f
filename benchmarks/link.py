"""What the link between a test and a submission costs: one call, and a million integers.

    python benchmarks/link.py [--only NAME...] [--rounds 5]

Each figure is the wall time of a whole grade with the sandbox on, less that of a grade whose test
makes one small call, and is the median of some rounds. Exits 1 if a target is missed.
"""

import argparse
import statistics
import sys
import time

import hardcase

SOLUTION = """
def inc(n): return n + 1
def shout(text): return text.upper()
def swap(pair): return pair[1], pair[0]
def total(xs): return sum(xs)
def ordered(xs): return sorted(xs)
def sort(xs): xs.sort()
def invert(table): return {value: key for key, value in table.items()}
def count(n): return list(range(n))
def limit_of(stack): return stack.limit
class Stack:
    limit = 9
    def __init__(self): self.items = []
    def push(self, x): self.items.append(x); return len(self.items)
"""
# Each is the body of a loop over n, and makes one call.
CALLS = {
    "integer": "assert inc(n) == n + 1",
    "string": "assert shout(f'word {n}') == f'WORD {n}'",
    "tuple": "assert swap((n, 'a')) == ('a', n)",
    "method": "assert stack.push(n) == n + 1",
    "list in": "assert total([n, 1, 2, 3, 4]) == n + 10",
    "list in and out": "assert ordered([n, -1, -2, -3, -4]) == [-4, -3, -2, -1, n]",
    "list changed": "xs = [n, -1, -2, -3, -4]; sort(xs); assert xs[4] == n",
    "dict in and out": "assert invert({'a': n, 'b': -1}) == {n: 'a', -1: 'b'}",
    "keyword": "assert inc(n=n) == n + 1",
    "attribute": "assert stack.limit == 9",
    "object in": "assert limit_of(stack) == 9",
    "object out": "assert Stack() is not stack",
}
MILLION = {
    "million out": "assert count(10**6) == list(range(10**6))",
    "million in and out": "xs = list(range(10**6))\nassert ordered(xs) == xs",
}
COUNT, CALL_US, MILLION_S = 20_000, 20, 0.3


def seconds(judge, test):
    record = {"test": f"stack = Stack()\nassert inc(0) == 1\n{test}", "time_limit_s": 30}
    problem = hardcase.problem_from_record(record)
    started = time.perf_counter()
    result = judge.grade(problem, hardcase.Submission(SOLUTION, "python"))
    assert result.verdict == "AC", result
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=[*CALLS, *MILLION], default=[*CALLS, *MILLION])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    missed = False
    with hardcase.Judge(jobs=1, sandbox="required") as judge:
        for _ in range(30):  # until Python is kept warm
            seconds(judge, "")
        for name in options.only:
            test = MILLION.get(name) or f"for n in range({COUNT}): {CALLS[name]}"
            took = [seconds(judge, test) - seconds(judge, "") for _ in range(options.rounds)]
            scale, unit, target = (
                (1e6 / COUNT, "µs", CALL_US) if name in CALLS else (1, "s", MILLION_S)
            )
            figure = statistics.median(took) * scale
            missed |= figure >= target
            print(f"{name:20} {figure:7.2f} {unit:2} < {target} {'MISSED' * (figure >= target)}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
