"""`judge batch` against the bare interpreter, at two sizes, in a browser and on Dask.

    python benchmarks/batch.py [--sizes 1000 10000] [--jobs 2] [--only local browser cluster corpus]

Every submission is a distinct small Python program with three tests; one in ten is wrong. The
judge's time is that of the whole command, with the sandbox on, an empty results folder and all
reports written. Bare runs the same interpreter with -I -S on the same tests, with as many jobs,
and checks nothing. The parts `cluster` and `corpus` run only when they are named.
Needs Linux, and for two parts Chromium and Dask. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parent.parent / "tests"))
sys.path.remove(str(Path(__file__).parent.resolve()))  # this file would hide tests/batch

from batch.loopback_cluster import Cluster

TESTS = [("1 2\n", "3\n"), ("-5 3\n", "-2\n"), ("1000000 1\n", "1000001\n")]
CORPUS, CORPUS_DISTINCT = 100_000, 100
PARTS = ("local", "browser", "cluster", "corpus")
# ru_maxrss would start from this script's size, so the judge reports its own peak as it exits.
MEASURED_JUDGE = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
from hardcase._cli.main import main
main()
"""
QUIET_CHROMIUM = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def program(number):
    total = "abs(a + b)" if number % 10 == 9 else "a + b"
    return f"a, b = map(int, input().split())\nv{number} = {total}\nprint(v{number})\n"


class Measurements:
    def __init__(self, folder, jobs):
        self.folder, self.jobs = folder, jobs
        self.missed = False
        self.problem = folder / "sum"
        self.problem.mkdir()
        for number, (given, answer) in enumerate(TESTS):
            (self.problem / f"{number}.in").write_text(given)
            (self.problem / f"{number}.ans").write_text(answer)

    def report(self, what, figure, unit="", *, at_least=None, at_most=None):
        holds = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
        self.missed |= not holds
        target = f">= {at_least}" if at_least else f"<= {at_most}" if at_most else ""
        verdict = "" if not target else "ok" if holds else "MISSED"
        print(f"{what:62} {figure:9.2f} {unit:3} {target:8} {verdict}", flush=True)

    def submissions(self, size):
        folder = self.folder / f"class-{size}"
        if not folder.exists():
            folder.mkdir()
            for number in range(size):
                (folder / f"s{number}.py").write_text(program(number))
        return folder

    def bare(self, size):
        python = os.path.realpath(sys.executable)

        def lane(files):
            for file in files:
                for number in range(len(TESTS)):
                    streams = [
                        (os.POSIX_SPAWN_OPEN, 0, self.problem / f"{number}.in", os.O_RDONLY, 0),
                        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                    ]
                    argv = [python, "-I", "-S", file]
                    child = os.posix_spawn(python, argv, {}, file_actions=streams)
                    assert os.waitpid(child, 0)[1] == 0

        files = sorted(self.submissions(size).iterdir())
        started = time.perf_counter()
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(lane, (files[first :: self.jobs] for first in range(self.jobs))))
        return time.perf_counter() - started

    def judge(self, submissions, size, out, *options):
        """Return the seconds and the peak megabytes of one whole command."""
        command = [sys.executable, "-c", MEASURED_JUDGE, "batch", self.problem, submissions]
        started = time.perf_counter()
        run = subprocess.run(
            [*command, "--out", self.folder / out, "--json", *options],
            capture_output=True,
            text=True,
        )
        took_s = time.perf_counter() - started
        assert run.returncode == 0, run.stderr
        summary = json.loads(run.stdout)
        assert summary["graded"] == size
        assert summary["verdicts"] == {"AC": size - size // 10, "WA": size // 10}
        return took_s, int(run.stderr.split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def local(self, size, out, jobs):
        return self.judge(self.submissions(size), size, out, "--jobs", str(jobs))


def measure_local(measurements, sizes):
    each_s = []
    for size in sizes:
        judge_s, peak_mb = measurements.local(size, f"local-{size}", measurements.jobs)
        each_s.append(judge_s / size)
        measurements.report(f"{size:,} submissions: judge", judge_s, "s")
        if size == sizes[0]:  # bare has no start-up to spread, so one size tells its rate
            bare_each_s = measurements.bare(size) / size
            measurements.report("  bare", bare_each_s * size, "s")
        measurements.report("  throughput against bare", bare_each_s / each_s[-1], at_least=3)
        measurements.report("  the judge's peak memory", peak_mb, "MB", at_most=200)
    what = f"time for each submission, {sizes[-1]:,} against {sizes[0]:,}"
    measurements.report(what, each_s[-1] / each_s[0], at_most=1.1)


def measure_browser(measurements, size):
    from playwright.sync_api import sync_playwright

    gradebook = measurements.folder / f"local-{size}" / "index.html"
    if not gradebook.exists():
        measurements.local(size, gradebook.parent.name, measurements.jobs)
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM).new_page()
        steps = {
            "open": lambda: page.goto(gradebook.as_uri()),
            "sort by name": lambda: page.locator("th").first.click(),
            "filter": lambda: page.fill("#search", "s1"),
            "clear the filter": lambda: page.fill("#search", ""),
            "group by failed tests": lambda: page.click("[data-view=groups]"),
        }
        for step, act in steps.items():
            started = time.perf_counter()
            act()
            page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
            took_s = time.perf_counter() - started
            measurements.report(f"gradebook of {size:,} rows: {step}", took_s, "s", at_most=1)
            if step == "clear the filter":
                assert page.inner_text("#count") == f"{size:,} of {size:,} submissions"


def measure_cluster(measurements, size):
    local_s, _ = measurements.local(size, "two-jobs", 2)
    with Cluster(measurements.folder) as cluster:
        cluster.start_scheduler()
        for name in ("one", "two"):
            cluster.start_worker(name)
        cluster.await_workers("one", "two")
        submissions = measurements.submissions(size)
        dask_s, peak_mb = measurements.judge(
            submissions, size, "dask", "--scheduler", cluster.address
        )
    measurements.report(f"{size:,} submissions: two local jobs", local_s, "s")
    measurements.report(f"{size:,} submissions: two Dask workers of one thread", dask_s, "s")
    measurements.report("  throughput against two local jobs", local_s / dask_s, at_least=0.7)
    measurements.report("  the client's peak memory", peak_mb, "MB", at_most=200)


def measure_corpus(measurements):
    """Copies are graded once, so this weighs all that is not grading: intake, store and reports."""
    records = measurements.folder / "corpus.jsonl"
    with open(records, "w") as file:
        for number in range(CORPUS):
            source = program(number % CORPUS_DISTINCT)
            print(json.dumps({"id": number, "language": "python", "source": source}), file=file)
    took_s, peak_mb = measurements.judge(
        records, CORPUS, "corpus", "--jobs", str(measurements.jobs)
    )
    what = f"{CORPUS:,} records, {CORPUS_DISTINCT} distinct"
    measurements.report(f"{what}: time for each", 1000 * took_s / CORPUS, "ms")
    measurements.report("  the judge's peak memory", peak_mb, "MB", at_most=200)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs=2, default=[1000, 10_000])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS[:2])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hardcase-bench-") as folder:
        os.environ["HARDCASE_CACHE"] = f"{folder}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        measurements = Measurements(Path(folder), arguments.jobs)
        measurements.local(10, "warm-up", measurements.jobs)
        if "local" in arguments.only:
            measure_local(measurements, arguments.sizes)
        if "browser" in arguments.only:
            measure_browser(measurements, arguments.sizes[-1])
        if "cluster" in arguments.only:
            measure_cluster(measurements, arguments.sizes[0])
        if "corpus" in arguments.only:
            measure_corpus(measurements)
    return int(measurements.missed)


if __name__ == "__main__":
    sys.exit(main())
