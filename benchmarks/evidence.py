"""`judge batch` against the benchmarks' own solutions, labels and harnesses.

    python benchmarks/evidence.py solutions BENCHMARK
    python benchmarks/evidence.py evalplus HumanEvalPlus.jsonl.gz SAMPLES RESULTS.json
    python benchmarks/evidence.py coderl CodeRL/data/APPS/train
    python benchmarks/evidence.py human-eval HumanEval.jsonl.gz ENVIRONMENT

The data is not in this repository; docs/benchmarks.md says where it is published. ENVIRONMENT is a
virtual environment with the `human-eval` package. Each part lists every difference, and exits 1 if
there is one.
"""

import argparse
import ast
import json
import random
import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import hardcase

ALTERED_PER_TASK = 4
# Each is a pattern and its replacement. Many leave a solution right, so both verdicts are tested.
ALTERATIONS = [
    *((r" < ", " <= "), (r" > ", " >= "), (r" <= ", " < "), (r" >= ", " > "), (r" == ", " != ")),
    *((r" \+ ", " - "), (r" - ", " + "), (r" // ", " / "), (r" and ", " or "), (r"\b1\b", "2")),
    *((r"\b0\b", "1"), (r"\b0\b", "0.0"), (r"\bTrue\b", "1"), (r"\bFalse\b", "None")),
    *((r"\bsorted\b", "list"), (r"\bmax\b", "min"), (r"\[\]", "()"), (r"\Z", "\nprint('ok')\n")),
    *((r"return (.+)", rf"return {kind}(\1)") for kind in ("tuple", "list", "float", "iter")),
    (r"return (.+)", r"return __import__('numpy').array(\1)"),
    (r"return (.+)", r"print(\1)"),
    (r"return (.+)", r"raise SystemExit"),
    (r"\Z", "\nif __name__ == '__main__':\n    input()\n"),
]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def batch(benchmark, samples, work):
    """Return the rows of `judge batch`, in the order of the samples."""
    if not isinstance(samples, Path):
        samples = write_lines(work / "samples.jsonl", samples)
    judge = Path(sys.executable).with_name("judge")
    command = [judge, "batch", benchmark, samples, "--out", work / "out", "--feedback", "none"]
    done = subprocess.run([*command, "--json"], capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    return read_lines(work / "out" / "results.jsonl")


def compare(what, rows, expected, passes=lambda row: row["verdict"] == "AC"):
    pairs = list(zip(rows, expected, strict=True))
    different = [(row, label) for row, label in pairs if passes(row) != label]
    print(
        f"{what}: {len(pairs) - len(different)} of {len(pairs)} agree; {sum(map(passes, rows))}"
        f" pass here, {sum(expected)} there; {sum(row['lenient'] for row in rows)} lenient"
    )
    for row, label in different:
        said = f"{row['verdict']} {row['message'][:200]}"
        print(f"  {row['submission']}: {'passes' if label else 'fails'} there; here {said}")
    return not different


def solutions(work, benchmark):
    tasks, samples = hardcase.load_benchmark(benchmark), []
    for task_id in tasks:
        record = tasks.record(task_id)
        codes = json.loads(record.get("solutions") or "[]")
        codes = codes or [record.get("canonical_solution") or record["code"]]
        samples += ({"task_id": task_id, "completion": code} for code in codes)
    return compare(benchmark.name, batch(benchmark, samples, work), [True] * len(samples))


def evalplus(work, benchmark, samples, results):
    """RESULTS is EvalPlus's own file, with one sample for each task."""
    rows, labels = batch(benchmark, samples, work), json.loads(results.read_text())["eval"]
    base, plus = (
        [labels[row["problem"]][tests][0][0] == "success" for row in rows]
        for tests in ("base", "plus")
    )
    both = [first and second for first, second in zip(base, plus, strict=True)]
    same_base = compare(f"{samples.name}, base", rows, base, lambda row: row["passed"] > 0)
    return compare(f"{samples.name}, plus", rows, both) and same_base


def coderl(work, folder):
    samples = [
        {"task_id": file.parent.name, "solution": each["code"], "label": each["result"]}
        for file in sorted(folder.glob("*/gen_solutions.json"))
        for each in json.loads(file.read_text())
    ]
    labels = [sample["label"] is True for sample in samples]
    return compare("CodeRL's programs", batch(folder, samples, work), labels)


def altered(record, chance):
    body, found = record["canonical_solution"], []
    for pattern, replacement in chance.sample(ALTERATIONS, len(ALTERATIONS)):
        if places := list(re.finditer(pattern, body)):
            place = chance.choice(places)
            code = body[: place.start()] + place.expand(replacement) + body[place.end() :]
            try:
                ast.parse(record["prompt"] + code)
            except SyntaxError:
                continue
            found.append(code)
    return found[:ALTERED_PER_TASK]


def human_eval(work, benchmark, environment):
    tasks, chance = hardcase.load_benchmark(benchmark), random.Random(1)
    samples = [
        {"task_id": task_id, "completion": code}
        for task_id in tasks
        for code in altered(tasks.record(task_id), chance)
    ]
    theirs = write_lines(work / "theirs.jsonl", samples)
    script = (
        "import sys; from human_eval.evaluation import evaluate_functional_correctness as run;"
        " run(sys.argv[1], [1], 2, 3.0, sys.argv[2])"
    )
    command = [environment / "bin/python", "-c", script, theirs, benchmark]
    subprocess.run(command, check=True, capture_output=True, cwd=work)
    labels = [each["passed"] for each in read_lines(work / "theirs.jsonl_results.jsonl")]
    return compare("altered solutions", batch(benchmark, samples, work), labels)


def main():
    parts = {"solutions": solutions, "evalplus": evalplus, "coderl": coderl}
    parts["human-eval"] = human_eval
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("paths", nargs="+", type=lambda path: Path(path).absolute())
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the results here")
    args = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    with tempfile.TemporaryDirectory() as temporary:
        work = (args.keep or Path(temporary)).absolute()
        work.mkdir(parents=True, exist_ok=True)
        sys.exit(0 if parts[args.part](work, *args.paths) else 1)


if __name__ == "__main__":
    main()
