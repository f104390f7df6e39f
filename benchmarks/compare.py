"""Comparison speed against cmp, and the judge's peak memory while it compares.

    python benchmarks/compare.py [--megabytes 200]

Each row runs in a process of its own, on files in the page cache, and is the best of three runs.
Exits 1 if a target is missed.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from hardcase._blob import FileBlob
from hardcase._judging.compare import compare
from hardcase._problem.model import Comparison

RUNS = 3
MAX_CMP_RATIO = 3
MIN_SPACING_MB_S = 50
MAX_MEMORY_MB = 100
TOLERANT = {"absolute_tolerance": 1e-6, "relative_tolerance": 1e-6}
LINES = {"rule": "lines"}
ENDINGS = {
    "one number, last digit differs": (b".00000001", b".00000002"),
    "wrong in the last byte": (b"1", b"2"),
}


def rows():
    """Yield name, the blocks that answer and output repeat, the rule and the speed target."""
    rng = random.Random(0)
    numbers = b"".join(b"%d\n" % rng.randrange(10**9) for _ in range(100_000))
    digits = b"".join(b"%d\n" % rng.randrange(10) for _ in range(500_000))
    reals = [rng.uniform(0, 1000) for _ in range(100_000)]
    six, nine = (b"".join(form % real for real in reals) for form in (b"%.6f\n", b"%.9f\n"))
    yield "equal", numbers, numbers, {}, "cmp"
    yield "equal, one token", b"a" * 10**6, b"a" * 10**6, {}, "cmp"
    yield "spaces for line breaks", numbers, numbers.replace(b"\n", b" "), {}, "spacing"
    yield "trailing spaces", numbers, numbers.replace(b"\n", b" \n"), {}, "spacing"
    yield "one digit a line, CRLF", digits, digits.replace(b"\n", b"\r\n"), {}, "spacing"
    yield "trailing spaces, by line", numbers, numbers.replace(b"\n", b" \n"), LINES, "spacing"
    yield "spacing, with a tolerance", six, six.replace(b"\n", b" "), TOLERANT, "spacing"
    yield "one token, case differs", b"a" * 10**6, b"A" * 10**6, {"ignore_case": True}, None
    yield "one number, last digit differs", b"0" * 10**6, b"0" * 10**6, TOLERANT, None
    yield "every real differs a little", six, nine, TOLERANT, None
    yield "wrong in the last byte", numbers, numbers, {}, None


def best(action):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - start)
    return min(times), result


def measure(answer, output, rule):
    """In the child: compare as grading does, where answers are tidied and output is not."""
    blobs = FileBlob(answer, tidy=True), FileBlob(output)
    comparison = msgspec.json.decode(rule, type=Comparison)
    seconds, difference = best(lambda: compare(*blobs, comparison))
    print(json.dumps([seconds, peak_megabytes(), difference is None]))


def peak_megabytes():
    status = Path("/proc/self/status")
    if status.exists():  # ru_maxrss would start from the parent's size
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def run_row(folder, megabytes, name, answer_block, output_block, rule, target):
    paths = [folder / "answer", folder / "output"]
    repeats = max(megabytes * 10**6 // len(answer_block), 1)
    blocks = answer_block, output_block
    for path, block, ending in zip(paths, blocks, ENDINGS.get(name, (b"", b"")), strict=True):
        with path.open("wb") as file:
            file.writelines([*[block] * repeats, ending, b"\n"])
    command = [sys.executable, __file__, "--measure", *paths, json.dumps(rule)]
    seconds, memory, accepted = json.loads(subprocess.check_output(command))
    if accepted != (not name.startswith("wrong")):
        sys.exit(f"{name}: wrong verdict")
    # By the smaller file, so that added spaces do not flatter the figure.
    speed = min(path.stat().st_size for path in paths) / 1e6 / seconds
    met, note = memory < MAX_MEMORY_MB, ""
    if target == "cmp":
        ratio = seconds / best(lambda: subprocess.run(["cmp", *paths], check=True))[0]
        met, note = met and ratio <= MAX_CMP_RATIO, f"{ratio:.2f} x cmp (at most {MAX_CMP_RATIO})"
    elif target == "spacing":
        met, note = met and speed >= MIN_SPACING_MB_S, f"(at least {MIN_SPACING_MB_S} MB/s)"
    print(f"{name:32}{speed:7.0f} MB/s {memory:5.0f} MB  {'ok' if met else 'MISSED':7}{note}")
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=int, default=200, help="size of each answer")
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        return measure(*arguments.measure)
    with tempfile.TemporaryDirectory() as folder:
        met = [run_row(Path(folder), arguments.megabytes, *row) for row in rows()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
