"""`judge batch` on HumanEval against the `human-eval` package, and its memory as samples grow.

    python benchmarks/humaneval.py HumanEval.jsonl.gz ENVIRONMENT [--only speed memory] [--jobs 2]

ENVIRONMENT is a virtual environment with the `human-eval` package. Both are whole commands with
as many workers; the judge has its sandbox on and an empty results folder. `--answers` is a file of
models' samples, none of which times out; the judge grades copies once, so leave them out. Without
it a sample is the task's canonical solution, or for three in ten a wrong one. The part `memory`
runs only when it is named.
Exits 1 if a target is missed.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WRONG = ("    return None\n", "    return []\n", "    return undefined_name\n")
OFFICIAL = (
    "import sys; from human_eval.evaluation import evaluate_functional_correctness as run;"
    " run(sys.argv[1], [1], int(sys.argv[2]), problem_file=sys.argv[3])"
)
# ru_maxrss would start from this script's size, so the judge reports its own peak as it exits.
MEASURED_JUDGE = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
from hardcase._cli.main import main
main()
"""


def report(what, figure, unit="", *, at_least=None, at_most=None):
    holds = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
    target = f">= {at_least}" if at_least else f"<= {at_most}" if at_most else ""
    print(f"{what:52} {figure:9.2f} {unit:3} {target:8} {'' if holds else 'MISSED'}", flush=True)
    return holds


def write_samples(benchmark, path, count, distinct):
    """Each task's samples lie together, as they do when a model writes them."""
    with gzip.open(benchmark, "rt") as file:
        tasks = [json.loads(line) for line in file]
    count = count or len(tasks) * distinct
    with open(path, "w") as file:
        for number in range(count):
            task, variant = tasks[number * len(tasks) // count], number % distinct
            body = (task["canonical_solution"],) * 7 + WRONG
            sample = {
                "task_id": task["task_id"],
                "completion": f"{body[variant % 10]}# {variant}\n",
            }
            print(json.dumps(sample), file=file)
    return count


def timed(argv):
    started = time.perf_counter()
    run = subprocess.run(argv, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return time.perf_counter() - started, run


def judge(options, samples, *more):
    """Return the seconds, the peak megabytes and the summary of one whole command."""
    argv = [sys.executable, "-c", MEASURED_JUDGE, "batch", options.benchmark, samples, *more]
    took_s, run = timed([*argv, "--out", f"{samples}.out", "--json", "--jobs", str(options.jobs)])
    peak_mb = int(run.stderr.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return took_s, peak_mb, json.loads(run.stdout)


def measure_speed(options):
    if options.answers:
        count = Path("ten.jsonl").write_text(text := options.answers.read_text()) and text.count(
            "\n"
        )
    else:
        count = write_samples(options.benchmark, "ten.jsonl", None, options.samples)
    judge_s, _, summary = judge(options, "ten.jsonl")
    python = options.environment / "bin/python"
    official_s, _ = timed(
        [python, "-c", OFFICIAL, "ten.jsonl", str(options.jobs), options.benchmark]
    )
    with open("ten.jsonl_results.jsonl") as file:
        passed = sum(json.loads(line)["passed"] for line in file)
    assert summary["verdicts"]["AC"] == passed, (summary["verdicts"], passed)
    report(f"{count:,} samples, {passed:,} pass: human-eval", official_s, "s")
    report("  judge", judge_s, "s")
    return report("  throughput against human-eval", official_s / judge_s, at_least=4)


def measure_memory(options):
    peaks_mb = []
    for count in (10_000, 100_000):
        write_samples(options.benchmark, f"{count}.jsonl", count, options.distinct)
        _, peak_mb, summary = judge(options, f"{count}.jsonl", "--feedback", "none")
        assert summary["graded"] == count
        report(f"{count:,} samples: the judge's peak memory", peak_mb, "MB")
        peaks_mb.append(peak_mb)
    return report("  100,000 against 10,000", peaks_mb[1] / peaks_mb[0], at_most=1.1)


def main():
    parts = {"speed": measure_speed, "memory": measure_memory}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("benchmark", type=os.path.abspath)
    parser.add_argument("environment", type=lambda path: Path(path).absolute())
    parser.add_argument("--only", nargs="+", choices=parts, default=["speed"])
    parser.add_argument("--answers", type=lambda path: Path(path).absolute(), help="real samples")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--samples", type=int, default=10, help="for each task, in `speed`")
    parser.add_argument(
        "--distinct",
        type=int,
        default=10,
        help="different samples of each task in `memory`; with 1000 all differ, which takes long",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hardcase-bench-") as folder:
        os.chdir(folder)
        os.environ["HARDCASE_CACHE"] = f"{folder}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        write_samples(options.benchmark, "warm-up.jsonl", 10, 10)
        judge(options, "warm-up.jsonl")
        held = [parts[name](options) for name in options.only]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
