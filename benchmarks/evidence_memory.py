"""The judge's peak memory, against the number of samples and the size of a benchmark.

    python benchmarks/evidence_memory.py [--tasks 500]

The samples repeat 100 programs, so that reading and reporting are measured on all and grading on
those. The large benchmark is gzipped, with a test of 4 MB and one sample for each task.
Needs Linux. Exits 1 if memory grows by more than a quarter.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_GROWTH = 1.25
TEST_BYTES = 4_000_000
# ru_maxrss would start from this script's size, so the judge reports its own peak as it exits.
MEASURED_JUDGE = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
from hardcase._cli.main import main
main()
"""


def peak_mib(tasks, test_bytes, samples):
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        with gzip.open(work / "tasks.jsonl.gz", "wt", compresslevel=1) as file:
            for number in range(tasks):
                tests = {"input": [f"{number}\n".ljust(test_bytes, "7")], "output": [str(number)]}
                print(json.dumps({"name": f"task {number}", "public_tests": tests}), file=file)
        with open(work / "samples.jsonl", "w") as file:
            for number in range(samples):
                code = f"print(input())  # {number % 100}"
                record = {"name": f"task {number % tasks}", "solution": code, "seed": number}
                print(json.dumps(record), file=file)
        arguments = ["batch", "tasks.jsonl.gz", "samples.jsonl", "--out", "out", "--jobs", "2"]
        done = subprocess.run(
            [sys.executable, "-c", MEASURED_JUDGE, *arguments, "--feedback", "none", "--json"],
            capture_output=True,
            text=True,
            cwd=work,
            check=True,
        )
    assert json.loads(done.stdout)["verdicts"] == {"AC": samples}
    peak = int(re.search(r"VmHWM:\s*(\d+)", done.stderr)[1]) / 1024
    print(
        f"{tasks:,} tasks, {tasks * test_bytes / 1e6:,.0f} MB, {samples:,} samples: {peak:.0f} MiB"
    )
    return peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=500)
    tasks = parser.parse_args().tasks
    few, many = (peak_mib(20, 10, samples) for samples in (10_000, 100_000))
    small, large = (peak_mib(count, TEST_BYTES, count) for count in (20, tasks))
    sys.exit(max(many / few, large / small) > MOST_GROWTH)


if __name__ == "__main__":
    main()
