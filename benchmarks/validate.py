"""How long a declared format takes to validate a million numbers, in each way of laying them out.

    python benchmarks/validate.py

Each figure is the least CPU time of three runs, beside its ratio to a floor that only splits the
same bytes and converts the numbers. Exits 1 if a layout takes two seconds or more.
"""

import sys
import time

from hardcase._inputs.format import InputFormat

RUNS = 3
TARGET_S = 2.0
BIG = "int -10^9..10^9"
LAYOUTS = {
    "array": f"a: array 10^6 of {BIG}",
    "sorted, distinct array": f"a: array 10^6 of {BIG} sorted distinct",
    "permutation": "p: permutation of 1..10^6",
    "array of reals": "a: array 10^6 of real -1000..1000 digits 6",
    "parents": "p: array 10^6 as i of int 1..i",
    "matrix": "a: matrix 1000 by 1000 of int 1..10^9 symmetric diagonal 0",
    "one number a line": f"repeat 10^6:\n  x: {BIG}",
    "pairs under a condition": (
        "n: int 10^5..10^5\nrepeat 5*10^5:\n  l: int 1..n, r: int l..n\n  where r - l != 7"
    ),
    "reals under a condition": (
        "repeat 5*10^5:\n  x: real 0..1 digits 3, y: real x..2 digits 3\n  where x + y > 0.01"
    ),
    "distinct pairs": f"repeat 5*10^5:\n  x: {BIG}, y: {BIG}\n  distinct x, y",
    "operations": (
        'repeat 5*10^5:\n  either:\n    "set", i: int 1..10^5, x: int 0..10^9\n'
        '    "sum", l: int 1..10^5, r: int l..10^5'
    ),
    "many small cases": (
        f"repeat 2*10^5:\n  n: int 4..4\n  total n <= 10^6\n  a: array n of {BIG}"
    ),
    "tree": "t: tree on 1..500001",
    "weighted graph": "g: graph on 1..10^5 edges 333334 simple connected, w: int 1..10^9",
    "forest": "g: graph on 1..10^6 edges 5*10^5 acyclic",
    "DAG": "g: graph on 1..10^5 edges 5*10^5 directed acyclic simple",
}


def least_cpu_s(work, *args):
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        work(*args)
        times.append(time.process_time() - start)
    return min(times)


def floor(data):
    return [float(token) for token in data.split() if not token.isalpha()]


def validate(text, data):
    if fault := InputFormat(text).fault(data):
        sys.exit(f"a drawn input is invalid: {fault}")


def main():
    missed = False
    print(f"{'layout':26}{'numbers':>10}{'time':>9}{'x floor':>9}")
    for name, text in LAYOUTS.items():
        data = InputFormat(text).draw({}, 0)
        cpu_s = least_cpu_s(validate, text, data)
        ratio = cpu_s / least_cpu_s(floor, data)
        missed |= cpu_s >= TARGET_S
        mark = "  MISSED" if cpu_s >= TARGET_S else ""
        print(f"{name:26}{len(floor(data)):>10,}{cpu_s:>7.2f} s{ratio:>9.1f}{mark}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
