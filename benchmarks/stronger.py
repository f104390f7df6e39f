"""How much of what EvalPlus's extra tests catch is caught by `judge audit BENCHMARK --fix`.

    python benchmarks/stronger.py BENCHMARK LABELS --solutions MODEL... --check MODEL...

LABELS is a samples file in which each record also has `model`, and `base` and `plus`: whether it
passes the benchmark, and the benchmark's EvalPlus version too. The audit sees only the samples of
the --solutions, with no labels. Those of the --check models that pass `base` are then graded on its
result. A model that is in both lists is left out of the --solutions for its own check.
Prints a line of JSON for each sample that `plus` or the result rejects, and each model's totals.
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


def audited(records, samples, jobs):
    """The stronger benchmark, and the audit's report on each task."""
    keys = ("task_id", "model", "completion", "solution")
    seen = [{key: row[key] for key in keys if key in row} for row in samples]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [sys.executable, "-c", "from hardcase._cli.main import main; main()", "audit"]
        command += [write_lines(folder / "tasks.jsonl", records), "--json"]
        command += ["--solutions", write_lines(folder / "seen.jsonl", seen)] * bool(seen)
        command += ["--fix", "--out", folder / "out.jsonl", "--jobs", jobs]
        reports = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        stronger = hardcase.load_benchmark(folder / "out.jsonl")
    return stronger, {report["task"]: report for report in reports["tasks"]}


def outcome(judge, row, original, stronger, report):
    """The words under which a sample is counted."""
    code = row.get("solution") or row["completion"]
    submission = hardcase.Submission(code, "python", whole_program="solution" in row)
    result, label = judge.grade(stronger, submission), "right" if row["plus"] else "wrong"
    is_rejected = result.verdict != "AC"
    if is_rejected and judge.grade(original, submission).verdict != "AC":
        label, is_rejected = "fails the original here", False
    if is_rejected or label != "right":
        said = result.cases[-1].message[:200] if result.cases else result.message
        print(json.dumps([original.id, row["model"], label, is_rejected, report["status"], said]))
    return [label, *[f"{label}, rejected"] * is_rejected]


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
    checks = {}  # by the models that the audit sees
    for model in options.check:
        checks.setdefault(tuple(x for x in options.solutions if x != model), []).append(model)
    totals = {model: Counter() for model in options.check}
    for seen, models in checks.items():
        samples = [row for row in rows if row["model"] in seen]
        stronger, reports = audited(map(tasks.record, ids), samples, options.jobs)
        for model in models:
            totals[model].update(report["status"] for report in reports.values())
            totals[model]["tests added"] = sum(len(each["added"]) for each in reports.values())
        with hardcase.Judge(jobs=1) as judge:
            for row in (row for row in rows if row["base"] and row["model"] in models):
                task = tasks[row["task_id"]]
                words = outcome(judge, row, task, stronger[task.id], reports[task.id])
                totals[row["model"]].update(words)
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
