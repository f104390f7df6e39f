"""How well statements are read, and how many real bugs that exposes.

    python benchmarks/statements.py FOLDER... --results FILE [--only PART] [--no-statement]

Under the FOLDERs, a case is an ICPC package, or a folder with `statement.*`, `samples/` and
`validator.py`, which exits 42 on a valid input; with `right.*` and `wrong.*` it is a real bug too.
Results are appended to FILE, and whatever is there already is not measured again.
docs/reading.md gives the method.
"""

import argparse
import fnmatch
import json
import re
import sys
import time
from functools import cached_property
from pathlib import Path
from statistics import mean, median

from infer import Package

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem
from hardcase._formats.statement_file import read_statement_file, with_statement
from hardcase._inputs.analysis.roles import roles_of
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style
from hardcase._inputs.format import InputFormat
from hardcase._inputs.write import write
from hardcase._judging.build import build_trusted
from hardcase._judging.engine import Engine
from hardcase._judging.validation import InputValidator
from hardcase._problem.model import Case
from hardcase._problem.programs import Helper
from hardcase._programs.imports import read_program
from hardcase._programs.references import reference_source
from hardcase._statements.constraints import known_format
from hardcase._statements.read import parse
from hardcase._workflows.infer import infer_format
from hardcase._workflows.stress.extreme_styles import largest_style
from hardcase._workflows.stress.run import StressOptions, stress

PARTS = ("read", "draw", "expose", "accuse")
BUDGET_S, DRAWS, MOST_VALUES = 5.0, 20, 5_000_000


class FolderCase:
    def __init__(self, engine, folder, reads):
        self.engine, self.folder, self.reads = engine, folder, reads

    @cached_property
    def problem(self):
        """What a contestant has."""
        problem = load_problem(str(self.folder / "samples"))
        file = read_statement_file(next(self.folder.glob("statement.*")))
        return with_statement(problem, file)[0] if self.reads else problem

    @cached_property
    def validator(self):
        helper = Helper(read_program(self.folder / "validator.py"))
        return InputValidator(self.engine, self.problem.with_authoring(validators=(helper,)))

    def is_valid(self, data):
        return self.validator.fault(Case("drawn", MemoryBlob(data), EMPTY)) is None

    def pair(self, part):
        paths = [next(self.folder.glob(f"{name}.*"), None) for name in ("wrong", "right")]
        return list(map(read_program, paths)) if part == "expose" and all(paths) else None


class PackageCase:
    def __init__(self, engine, folder, reads):
        self.engine, self.package, self.reads = engine, Package(engine, folder), reads
        self.is_valid = self.package.is_valid

    @property
    def validator(self):
        return self.package.validator

    @cached_property
    def problem(self):
        problem = self.package.from_samples()
        return problem if self.reads else problem.with_presentation(statement="")

    def pair(self, part):
        """A second accepted solution that passes the samples, and the first."""
        authoring, samples = self.package.problem.authoring, self.problem.judging.cases
        for other in authoring.references if part == "accuse" and authoring.main_reference else ():
            if other.name.startswith("accepted/") and other != authoring.main_reference:
                try:
                    if len(self.package.passed(other, samples)) == len(samples):
                        return list(map(reference_source, (other, authoring.main_reference)))
                except HardcaseError:
                    continue
        return None


def read(case, _part):
    problem = case.problem
    parse.cache_clear()
    started = time.process_time()
    known = known_format(problem)
    return {"cpu_s": time.process_time() - started, "complete": bool(known and known.is_complete)}


def drawn(spec, style, seed):
    try:
        return draw(spec, style, RandomSource(seed), most_values=MOST_VALUES)
    except DeadEndError:
        return None


def could_be_larger(case, text):
    """Whether the validator allows any size to go one past the format's bound."""
    spec = InputFormat(text).spec
    for name in dict.fromkeys(spec.fields[key].name for key in sorted(roles_of(spec).sizes)):
        field = re.escape(name.removesuffix(".length"))
        wider = InputFormat(
            re.sub(rf"(\b{field}: \w+ \S+?\.\.[\d*^]+)(?=,| |$)", r"\1+1", text, flags=re.M)
        )
        if wider.text != text:
            try:
                data = wider.draw({"sizes": "min", name: "max"}, 0)
            except HardcaseError:
                continue
            if InputFormat(text).fault(data) and case.is_valid(data):
                return True
    return False


def draws(case, _part):
    """Inputs as a search draws them, and one of the largest sizes."""
    known = known_format(case.problem)
    text = (
        known.format.text if known else infer_format(case.engine, case.problem, probe=False).format
    )
    row = {"format": text, "complete": bool(known and known.is_complete), "valid": False}
    if text is None:
        return row
    spec = InputFormat(text).spec
    styles = [random_style(spec, RandomSource(seed), 1 + 2 * seed) for seed in range(DRAWS)]
    inputs = [write(spec, r) for seed, s in enumerate(styles) if (r := drawn(spec, s, seed))]
    invalid = next((data for data in inputs if not case.is_valid(data)), None)
    if invalid or len(inputs) < DRAWS // 2:
        return row | {"invalid": (invalid or b"too few")[:300].decode()}
    largest = drawn(spec, largest_style(spec, 1, RandomSource(0)), 0)
    is_reached = largest and case.is_valid(write(spec, largest)) and not could_be_larger(case, text)
    return row | {
        "valid": True,
        "largest": bool(is_reached and not (known and known.unknown_maxima)),
    }


def searched(case, part):
    if not (pair := case.pair(part)):
        return None
    for source in pair:  # so that no build is timed
        build_trusted(case.engine, case.problem, source)
    options = StressOptions(budget_s=BUDGET_S, against=pair[1])
    try:
        search = stress(case.engine, case.problem, pair[0], options).search
    except HardcaseError as error:
        return {"found": False, "error": str(error)[:300]}
    row = {"found": bool(search.finding), "tried": search.tried, "search_s": search.search_s}
    if finding := search.finding:
        row |= {"valid": case.is_valid(finding.input), "conclusion": finding.conclusion}
        row |= {
            "verdict": finding.verdict,
            "input": finding.input[:200].decode(),
            "notes": finding.notes,
        }
    return row


def report(results):
    """Print each figure beside its target, and return whether all the targets are met."""
    rows = {p: [v for k, v in results.items() if v and k.startswith(f"{p} ")] for p in PARTS}
    met = []

    def line(title, values, least=0, most=100):
        if values:
            goal = f" (target {least}%)" if least else f" (target {most:g}%)" if most < 100 else ""
            print(f"{title}: {sum(values)} of {len(values)}, {100 * mean(values):.0f}%{goal}")
            met.append(least <= 100 * mean(values) <= most)

    def is_invalid(row):
        return row.get("valid") is False

    def is_blamed(row):
        return is_invalid(row) and row["conclusion"] == "wrong"

    bugs, right, formats = rows["expose"], rows["accuse"], rows["draw"]
    line("real bugs exposed by a valid input", [row.get("valid", False) for row in bugs], least=85)
    line("an invalid input is shown", list(map(is_invalid, bugs)), most=3)
    line("  and called wrong", list(map(is_blamed, bugs)))
    line("the format draws only valid inputs", [row["valid"] for row in formats])
    line("  and reaches the largest size", [row.get("largest", False) for row in formats], least=75)
    line(
        "a format that is said to be complete draws an invalid input",
        [not row["valid"] for row in formats if row["complete"]],
    )
    line(
        "a right solution is called wrong on an invalid input",
        list(map(is_blamed, right)),
        most=round(200 / 41, 1),
    )
    line("  or said to differ on one", list(map(is_invalid, right)))
    line("the statement is read in full", [row["complete"] for row in rows["read"]])
    if times := sorted(row["cpu_s"] for row in rows["read"]):
        print(f"reading takes {median(times):.3f} s, and at most {times[-1]:.3f} s (target 0.3 s)")
        met.append(times[-1] < 0.3)
    return all(met)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--match", default="*", help="a pattern for the cases' folder names")
    parser.add_argument("--no-statement", action="store_true", help="use the samples alone")
    parser.add_argument(
        "--seconds", type=float, default=float("inf"), help="start no case after this"
    )
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    args.results.touch()
    results = dict(map(json.loads, args.results.read_text().splitlines()))
    measures = {"read": read, "draw": draws, "expose": searched, "accuse": searched}
    found = [
        (path.parent, kind)
        for root in args.folders
        for name, kind in (("samples", FolderCase), ("problem.yaml", PackageCase))
        for path in sorted(root.resolve().glob(f"**/{name}"))
        if fnmatch.fnmatch(path.parent.name, args.match)
    ]
    deadline = time.monotonic() + args.seconds
    with Engine(args.jobs, "auto") as engine, args.results.open("a") as log:
        for folder, kind in found:
            case = kind(engine, folder, not args.no_statement)
            for part in args.only or PARTS:
                if (key := f"{part} {folder.name}") in results:
                    continue
                if time.monotonic() > deadline:
                    sys.exit(2)
                try:
                    results[key] = (
                        measures[part](case, part) if part == "read" or case.validator else None
                    )
                except HardcaseError as error:
                    print(f"{key}: skipped: {str(error)[:100]!r}", file=sys.stderr)
                    results[key] = None
                print(json.dumps([key, results[key]]), file=log, flush=True)
    names = {folder.name for folder, _ in found}
    sys.exit(0 if report({k: row for k, row in results.items() if k.split(" ")[1] in names}) else 1)


if __name__ == "__main__":
    main()
