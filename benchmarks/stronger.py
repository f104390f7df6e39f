"""How much of what EvalPlus's extra tests catch is caught by `judge audit BENCHMARK --fix`.

    python benchmarks/stronger.py BENCHMARK LABELS --solutions MODEL... --check MODEL...

LABELS is a samples file in which each record also has `model`, and `base` and `plus`: whether it
passes the benchmark, and the benchmark's EvalPlus version too. The audit sees only the samples of
the --solutions, with no labels. Those of the --check models that pass `base` are then graded on its
result. Prints a line of JSON for each sample that `plus` or the result rejects, and the totals.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import hardcase


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("benchmark")
    parser.add_argument("labels", type=Path)
    parser.add_argument("--solutions", nargs="*", default=[])
    parser.add_argument("--check", nargs="+", required=True)
    parser.add_argument("--part", default="0/1", help="every nth task, from the kth on, as k/n")
    parser.add_argument("--jobs", default="1")
    options = parser.parse_args()
    first, step = map(int, options.part.split("/"))
    tasks = hardcase.load_benchmark(options.benchmark)
    rows = [json.loads(line) for line in options.labels.read_text().splitlines()]
    ids = list(dict.fromkeys(row["task_id"] for row in rows))[first::step]
    rows = [row for row in rows if row["task_id"] in ids]
    with tempfile.TemporaryDirectory() as name:
        folder, keys = Path(name), ("task_id", "model", "completion", "solution")
        seen = [
            {x: row[x] for x in keys if x in row}
            for row in rows
            if row["model"] in options.solutions
        ]
        command = [sys.executable, "-c", "from hardcase._cli.main import main; main()", "audit"]
        command += [write_lines(folder / "tasks.jsonl", map(tasks.record, ids)), "--json"]
        command += ["--solutions", write_lines(folder / "seen.jsonl", seen)] * bool(seen)
        command += ["--fix", "--out", folder / "out.jsonl", "--jobs", options.jobs]
        reports = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)["tasks"]
        stronger = hardcase.load_benchmark(folder / "out.jsonl")
    count = Counter(report["status"] for report in reports)
    count["tests added"] = sum(len(report["added"]) for report in reports)
    status = {report["task"]: report["status"] for report in reports}
    with hardcase.Judge(jobs=1) as judge:
        for row in (row for row in rows if row["base"] and row["model"] in options.check):
            code, task = row.get("solution") or row["completion"], stronger[row["task_id"]]
            result = judge.grade(
                task, hardcase.Submission(code, "python", whole_program="solution" in row)
            )
            is_rejected, label = result.verdict != "AC", "right" if row["plus"] else "wrong"
            count.update([label, *[f"{label}, rejected"] * is_rejected])
            if is_rejected or not row["plus"]:
                said = result.cases[-1].message[:200] if result.cases else result.message
                print(
                    json.dumps([task.id, row["model"], label, is_rejected, status[task.id], said])
                )
    print(json.dumps(count))


if __name__ == "__main__":
    main()
