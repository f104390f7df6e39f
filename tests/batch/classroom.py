"""A small problem and programs for it, shared by the batch and report tests."""

import csv
import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

from support import unavailable, write_tree

from hardcase._workflows.batch.store import _unpacked

RIGHT = "print(sum(map(int, input().split())))\n"
WRONG = "print(abs(sum(map(int, input().split()))))\n"  # fails `negative`
CRASHING = "raise SystemExit(4)\n"
RIGHT_IN_C = """#include <stdio.h>
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\\n", a + b); }
"""
SUM_YAML = """\
format: 1
title: Sum
limits: {time: 2, memory: 256}
samples:
  - {input: "1 2\\n", output: "3\\n"}
tests:
  - {name: negative, input: "-70707 -11111\\n", output: "-81818\\n"}
  - {name: large, input: "90909000 1\\n", output: "90909001\\n"}
"""
JUDGE = Path(sys.executable).with_name("judge")


def make_problem(folder, text=SUM_YAML):
    write_tree(folder, {"problems/sum.yaml": text})
    return folder / "problems" / "sum.yaml"


def write_records(path, sources, language="python"):
    records = ({"id": name, "language": language, "source": text} for name, text in sources.items())
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def corpus(count, prelude=""):
    """Return distinct programs by id, and the verdict that each must get."""
    kinds = [(RIGHT, "AC"), (WRONG, "WA"), (CRASHING, "RTE")]
    sources = {f"s{n}": f"# {n}\n{prelude}{kinds[n % 3][0]}" for n in range(count)}
    return sources, {f"s{n}": kinds[n % 3][1] for n in range(count)}


def rows_of(out):
    rows = [json.loads(line) for line in (out / "results.jsonl").read_text().splitlines()]
    by_id = {row["submission"]: row for row in rows}
    assert len(by_id) == len(rows), "a submission has two rows"
    return by_id


def verdicts_of(out):
    return {name: row["verdict"] for name, row in rows_of(out).items()}


def csv_of(out):
    with open(out / "results.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def start_judge(*args):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([JUDGE, *map(str, args)], start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def grades_stored(out):
    """Return the grades that a running batch has committed so far."""
    try:
        uri = f"file:{out / 'results.sqlite'}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as database:
            return [_unpacked(grade) for (grade,) in database.execute("SELECT grade FROM grades")]
    except sqlite3.OperationalError:
        return []


def wait_until(condition, what):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return found


def require(is_present, what):
    if not is_present:
        unavailable(f"{what} is not installed")
