"""What grading costs, as ratios to a floor measured in the same run.

    python benchmarks/grade.py [--rounds 3] [--oj-python PYTHON]

The commands that a ratio compares take turns, and the ratio is the median over the rounds. Run it
on an idle machine. --oj-python names a Python that has online-judge-tools and setuptools;
bubblewrap is taken from PATH. Exits 1 if a target is missed.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

JUDGE = str(Path(sys.executable).with_name("judge"))
SUM_C = """#include <stdio.h>
int main(void) { int a, b; if (scanf("%d %d", &a, &b) != 2) return 1; printf("%d\\n", a + b); }
"""
# About a quarter of a second, as on a contest's larger tests.
BUSY_C = SUM_C.replace(
    "printf",
    "unsigned long x = a; for (int i = 0; i < 150000000; i++) x = x * x + i;"
    " volatile unsigned long kept = x; printf",
)
SUM_CPP = """#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> numbers;
    for (long long each; cin >> each;) numbers.push_back(each);
    sort(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), numbers.end(), 0LL) << endl;
}
int edit = %d;
"""
ECHO_C = """#include <unistd.h>
char block[1 << 16];
int main(void) {
    for (unsigned i = 0; i < sizeof block; i++) block[i] = i % 8 == 7 ? '\\n' : '1';
    for (int i = 0; i < 3052; i++) if (write(1, block, sizeof block) < 0) return 1;
}
"""
# Its update check would reach for the network.
OJ = (
    "import onlinejudge_command.update_checking as check; check.run = lambda: True;"
    " from onlinejudge_command.main import main; main()"
)
# GNU time's job: a child's peak memory starts from its parent's, so the parent must be small.
PEAK = (
    "import os, sys; out = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)];"
    " _, status, cost = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ,"
    " file_actions=out), 0); assert not status; print(cost.ru_maxrss)"
)


def seconds(argv, **env):
    start = time.perf_counter()
    subprocess.run(argv, env=os.environ | env, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_mb(argv):
    return int(subprocess.check_output([sys.executable, "-S", "-c", PEAK, *argv])) * 1024 / 1e6


def grade(tests, source="sum.c", jobs=1):
    return [JUDGE, "grade", str(tests), source, "--jobs", str(jobs), "--sandbox", "required"]


def floor(count, program="./sum"):
    return ["./floor", program, "1/0.in", str(count)]


def prepare():
    for count in (1, 16, 500, 2500, 5000):
        os.mkdir(str(count))
        for number in range(count):
            Path(f"{count}/{number}.in").write_text(f"{number} 1\n")
            Path(f"{count}/{number}.out").write_text(f"{number + 1}\n")
    for name, text in {"sum.c": SUM_C, "busy.c": BUSY_C, "echo.c": ECHO_C}.items():
        Path(name).write_text(text)
    # As the judge links it, since a static program starts in about half the time.
    subprocess.run(["gcc", "-O2", "-static", "sum.c", "-o", "sum"], check=True)
    # Some kernels keep a file that was written in large pieces in large folios, and map it sooner.
    shutil.copy("sum", "copy")
    subprocess.run(["gcc", "-O2", Path(__file__).with_name("floor.c"), "-o", "floor"], check=True)


class Table:
    def __init__(self, rounds):
        self.rounds = rounds
        self.missed = False

    def medians(self, one_round, rounds=None):
        one_round()  # fills the caches
        samples = [one_round() for _ in range(rounds or self.rounds)]
        return [statistics.median(column) for column in zip(*samples, strict=True)]

    def row(self, name, value, unit, *, at_most=None, at_least=None):
        met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
        self.missed |= not met
        target = f"<= {at_most}" if at_most else f">= {at_least}" if at_least else ""
        print(f"{name:58} {value:7.2f} {unit:8} {target} {'' if met else 'MISSED'}", flush=True)


def per_test(table, backend):
    def one_round():
        few, few_floor = seconds(grade(500), HARDCASE_BACKEND=backend), seconds(floor(500))
        many, many_floor = seconds(grade(2500), HARDCASE_BACKEND=backend), seconds(floor(2500))
        further = (many - few) / (many_floor - few_floor)
        two_jobs = seconds(grade(500, jobs=2), HARDCASE_BACKEND=backend) / few_floor
        return few / few_floor, further, two_jobs, few_floor, seconds(floor(500, "./copy"))

    report = subprocess.check_output(
        [*grade(1), "--json"], env=os.environ | {"HARDCASE_BACKEND": backend}
    )
    if json.loads(report)["isolation"] != backend:
        print(f"{backend}: not available here")
        return
    whole, further, two_jobs, floor_s, copy_s = table.medians(one_round)
    table.row(f"{backend}: whole command, 500 tiny tests", whole, "x floor", at_most=1.4)
    table.row(f"{backend}: each further test", further, "x floor", at_most=1.15)
    table.row("  the whole command with two jobs", two_jobs, "x floor")
    table.row("  the floor, for one test", floor_s / 500 * 1e3, "ms")
    table.row("  the same loop on a copy of the program's file", copy_s / floor_s, "x floor")


def others(table, oj_python):
    rivals = {}
    if bwrap := shutil.which("bwrap"):
        isolation = "--unshare-all --die-with-parent --ro-bind /usr /usr --ro-bind /lib /lib"
        isolation += " --ro-bind-try /lib64 /lib64 --ro-bind sum /sum --tmpfs /tmp /sum"
        loop = f'for test in 500/*.in; do {bwrap} {isolation} < "$test" || exit; done'
        rivals["bubblewrap from a shell loop, comparing nothing"] = ["sh", "-c", loop]
    if oj_python:
        rivals["online-judge-tools, no sandbox"] = [oj_python, "-c", OJ, "test", "-c./sum", "-d500"]
    for name, argv in rivals.items():
        (ratio,) = table.medians(lambda argv=argv: [seconds(argv) / seconds(floor(500))], 3)
        table.row(f"{name}, 500 tests", ratio, "x floor")
    if len(rivals) < 2:
        print("not run: " + ("bubblewrap " * (not bwrap)) + "online-judge-tools" * (not oj_python))


def edited_cpp(table):
    edits = itertools.count()

    def one_round():
        Path("sum.cpp").write_text(SUM_CPP % next(edits))
        return [seconds(["g++", "-O2", "sum.cpp", "-o", "plain"]) / seconds(grade(1, "sum.cpp"))]

    (ratio,) = table.medians(one_round)
    table.row("edited C++ to its verdict, against g++ -O2", ratio, "x faster", at_least=2.5)


def scaling(table):
    (ratio,) = table.medians(
        lambda: [seconds(grade(16, "busy.c")) / seconds(grade(16, "busy.c", jobs=2))]
    )
    table.row("two jobs on CPU-bound tests", ratio, "x one", at_least=1.7)
    (ratio,) = table.medians(lambda: [seconds(grade(5000)) / seconds(grade(500))])
    table.row("ten times the tests: time", ratio, "x", at_most=10)
    table.row(
        "ten times the tests: memory", peak_mb(grade(5000)) / peak_mb(grade(500)), "x", at_most=1.25
    )


def large_output(table):
    os.mkdir("large")
    Path("large/1.in").write_text("\n")
    with open("large/1.ans", "wb") as answer:
        answer.writelines([b"1111111\n" * 8192] * 3052)
    Path("large.yaml").write_text("format: 1\nlimits: {time: 9, output: 256}\ntests: large\n")
    memory_mb = peak_mb(grade("large.yaml", "echo.c"))
    table.row("the judge's memory on 200 MB of output", memory_mb, "MB", at_most=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--oj-python", type=os.path.abspath)
    options = parser.parse_args()
    table = Table(options.rounds)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["HARDCASE_CACHE"] = f"{folder}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        prepare()
        per_test(table, "namespaces")
        per_test(table, "landlock")
        others(table, options.oj_python)
        edited_cpp(table)
        scaling(table)
        large_output(table)
    return int(table.missed)


if __name__ == "__main__":
    sys.exit(main())
