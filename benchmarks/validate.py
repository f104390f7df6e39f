"""How long a declared format takes to validate a million numbers, in each way of laying them out.

    python benchmarks/validate.py

Each figure is the least CPU time of three runs, beside its ratio to a floor that only splits the
same bytes and converts the numbers. Exits 1 if a layout takes two seconds or more.

Then it validates and shrinks inputs of 50 MB, each in a process of its own, and exits 1 if the peak
memory of one, with the input and the interpreter, is 4 times the input's size or more.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hardcase._inputs.format import InputFormat
from hardcase._inputs.shrink import shrink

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
TARGET_MEMORY = 4.0
NEEDLE = 777_777_777  # an input fails if it has this number
SIZE = "n: int 1..10^8\n"
# A format, its n, what comes between items, and item number i.
LARGE = {
    "array": (f"a: array n of {BIG} distinct", 5_000_000, " ", lambda i: f"{10**8 + 7 * i}"),
    "digits": (f"a: array n of {BIG}", 25_000_000, " ", lambda i: "0123456789"[i % 10]),
    "distinct pairs": (
        f"repeat n:\n  x: {BIG}, y: {BIG}\n  distinct x, y",
        2_500_000,
        "\n",
        lambda i: f"{10**8 + i} {10**8 + 7 * i}",
    ),
    "weighted tree": (
        f"t: tree on 0..n, w: {BIG}",
        2_100_000,
        "\n",
        lambda i: f"{i // 3} {i + 1} {10**8 + i}",
    ),
}


class NeedleOracle:
    def first_failing(self, inputs, *, share=1.0):
        return next((each for each in enumerate(inputs) if b"%d" % NEEDLE in each[1]), None)


def write_large(path, count, between, item):
    with path.open("w") as file:
        file.write(f"{count}\n")
        for start in range(0, count, 100_000):
            items = [item(i) for i in range(start, start + 100_000)]
            if start == 300_000:
                items[7] = re.sub(r"\d+$", str(NEEDLE), items[7])
            file.write(between.join(items) + ("\n" if start + 100_000 == count else between))


def measure_large(job, name, path):
    """Print the peak memory as a multiple of the input's size, and the CPU time."""
    text, data, start = SIZE + LARGE[name][0], Path(path).read_bytes(), time.process_time()
    if job == "validate":
        validate(text, data)
    elif len(shrink(InputFormat(text).spec, data, NeedleOracle())) > 50:
        sys.exit("the input was not shrunk")
    peak_kib = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    print(peak_kib * 1024 / len(data), time.process_time() - start)


def memory_missed():
    missed = False
    print(f"\n{'50 MB':26}{'x size':>10}{'time':>9}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for name, (_, *recipe) in LARGE.items():
            write_large(path, *recipe)
            for job in ("validate", "shrink"):
                said = subprocess.check_output([sys.executable, __file__, job, name, path])
                times, cpu_s = map(float, said.split())
                missed |= times >= TARGET_MEMORY
                mark = "  MISSED" if times >= TARGET_MEMORY else ""
                print(f"{f'{job} {name}':26}{times:>10.1f}{cpu_s:>7.1f} s{mark}", flush=True)
    return missed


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
    return int(memory_missed() or missed)


if __name__ == "__main__":
    sys.exit(measure_large(*sys.argv[1:]) if sys.argv[1:] else main())
