"""How well formats are inferred for real contest packages, and how many bugs they expose.

    python benchmarks/infer.py FOLDER... --results FILE [--only PART] [--match PATTERN]

Every folder with `data/sample/*.in` under the FOLDERs is a problem. Results are appended to FILE,
and whatever is there already is not measured again. docs/inference.md gives the method.
"""

import argparse
import fnmatch
import json
import re
import sys
import time
from functools import cached_property, partial
from pathlib import Path
from statistics import mean, median

from msgspec.structs import replace

from hardcase._blob import EMPTY, FileBlob, MemoryBlob
from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem
from hardcase._inputs.draw.draw import draw
from hardcase._inputs.draw.field import DeadEndError
from hardcase._inputs.draw.random_source import RandomSource
from hardcase._inputs.draw.styles import random_style
from hardcase._inputs.format import InputFormat
from hardcase._inputs.write import write
from hardcase._judging.build import build_solution
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import Verdict
from hardcase._judging.validation import InputValidator
from hardcase._problem.model import Case, Judging, Problem
from hardcase._programs.program import BuildError
from hardcase._programs.references import reference_source
from hardcase._workflows.infer import infer_format
from hardcase._workflows.stress import judge_under_test
from hardcase._workflows.stress.run import StressOptions, stress

PARTS = ("explain", "draw", "expose", "accuse")
BUDGET_S, SMALL_BYTES = 5.0, 200
TIME_LIMIT_S = 2.0  # for a package that states none, as inferring one takes minutes
DRAWS, MOST_VALUES = 20, 100_000
WRONG = ("wrong_answer/", "run_time_error/")


class Package:
    def __init__(self, engine, folder):
        self.engine, self.folder = engine, folder
        paths = sorted(path for path in (folder / "data").rglob("*.in") if path.is_file())
        paths = [path for path in paths if {"sample", "secret"} & set(path.parts)]
        self.inputs = [Case(str(path), FileBlob(path), EMPTY) for path in paths]
        self.samples = [case for case in self.inputs if "/data/sample/" in case.name]

    @cached_property
    def distinct_inputs(self):
        return list({case.input.sha256(): case for case in self.inputs}.values())

    @cached_property
    def problem(self):
        problem = load_problem(str(self.folder))
        limits = replace(
            problem.judging.limits, time_s=problem.judging.limits.time_s or TIME_LIMIT_S
        )
        return problem.with_judging(limits=limits, scoring=None)

    @cached_property
    def validator(self):
        """None unless the jury's validators all run here, and accept the samples."""
        validator = InputValidator(self.engine, self.problem)
        samples = [case for case in self.problem.judging.cases if case.public]
        works = self.problem.authoring.validators and not validator.warnings and samples
        return validator if works and not any(map(validator.fault, samples)) else None

    def is_valid(self, data):
        """Whether the input is within the bounds of any test group."""
        groups = {repr(case.validator_args): case for case in self.problem.judging.cases}
        cases = (replace(case, input=MemoryBlob(data)) for case in groups.values())
        return any(self.validator.fault(case) is None for case in cases)

    def inferred(self, cases):
        bare = Problem(id=self.folder.name, judging=Judging(cases=tuple(cases)))
        return infer_format(self.engine, bare, probe=False).format

    def passed(self, reference, cases):
        source = reference_source(reference)
        program = build_solution(self.engine, self.problem, source)
        limits = applied_limits(self.problem, program.language)
        judge = judge_under_test(self.engine, self.problem, program, limits)
        verdicts = self.engine.in_order(lambda case: judge.attempt(case).verdict, cases)
        return [case for case, each in zip(cases, verdicts, strict=True) if each is Verdict.AC]

    def from_samples(self):
        """What a contestant has, with the problem's own rule for comparing output."""
        cases = tuple(case for case in self.problem.judging.cases if case.public)
        return self.problem.with_judging(cases=cases).with_authoring(validators=(), references=())

    def stressed(self, problem, reference):
        """The finding, and when a failure under SMALL_BYTES was first in hand."""
        source, problem = reference_source(reference), problem.with_presentation(statement="")
        for each in (self.problem.authoring.main_reference, reference):  # so that no build is timed
            self.passed(each, self.from_samples().cases[:1])
        started, small_s = time.monotonic(), []

        def on_input(doing):
            size = re.fullmatch(r"shrinking: (\d+) bytes", doing)
            if size and int(size[1]) < SMALL_BYTES:
                small_s.append(time.monotonic() - started)

        options = StressOptions(budget_s=BUDGET_S)
        if not problem.authoring.validators:
            options = replace(options, against=reference_source(problem.authoring.main_reference))
        try:
            result = stress(self.engine, problem, source, options, on_input)
        except HardcaseError as error:
            return {"found": False, "error": str(error)[:300]}
        finding, total_s = result.search.finding, time.monotonic() - started
        row = {"found": finding is not None, "tried": result.search.tried, "total_s": total_s}
        if finding:
            row["valid"] = self.is_valid(finding.input)
            row["small_s"] = min([*small_s, total_s]) if len(finding.input) < SMALL_BYTES else None
            row |= {"input": finding.input[:SMALL_BYTES].decode("latin-1")}
            row |= {"verdict": finding.verdict, "assumptions": finding.assumptions[1:]}
        return row


def explain(package, _done):
    started = time.process_time()
    text = package.inferred(package.inputs)
    cpu_s = time.process_time() - started
    faults = (InputFormat(text or "").fault(case.input.read()) for case in package.distinct_inputs)
    fault = next(filter(None, faults), None) if text else "no format"
    return {"format": text, "fault": fault, "cpu_s": cpu_s}


def share_valid(package, text):
    """Half are drawn as `stress` draws, and half uniformly. A failure to draw counts as invalid."""
    if text is None:
        return 0.0
    spec, valid = InputFormat(text).spec, 0
    for seed in range(DRAWS):
        rng = RandomSource(seed)
        # A uniform draw that would be too large is replaced by one with sizes near 100.
        for style in ({},) * (seed % 2) + (random_style(spec, rng, 100 if seed % 2 else 1 + seed),):
            try:
                data = write(spec, draw(spec, style, rng, most_values=MOST_VALUES))
            except DeadEndError:
                continue
            valid += package.is_valid(data)
            break
    return valid / DRAWS


def drawn(package, done):
    if not package.validator:
        return None
    text = done["format"] if done else package.inferred(package.inputs)
    from_samples = package.inferred(package.samples)
    return {"tests": share_valid(package, text), "samples": share_valid(package, from_samples)}


def can_be_stressed(package):
    return package.validator and package.problem.authoring.main_reference


def passes(package, reference):
    """The names of the tests that it passes; None if it fails a sample."""
    samples = package.from_samples().cases
    if len(package.passed(reference, samples)) < len(samples):
        return None
    return [case.name for case in package.passed(reference, package.problem.judging.cases)]


def expose(package, reference, names):
    if names is None:
        return None
    problem = package.problem
    passed = [case for case in problem.judging.cases if case.name in names]
    return {
        "validator": package.stressed(problem.with_judging(cases=tuple(passed)), reference),
        "samples": package.stressed(package.from_samples(), reference),
    }


def accuse(package, _done):
    """Stress a second accepted solution against the first, from the samples alone."""
    if not can_be_stressed(package):
        return None
    problem = package.problem
    for reference in problem.authoring.references:
        if reference.name.startswith("accepted/") and reference != problem.authoring.main_reference:
            try:
                samples = package.from_samples().cases
                if len(package.passed(reference, samples)) == len(samples):
                    row = package.stressed(package.from_samples(), reference)
                    return {"reference": reference.name, **row}
            except (BuildError, HardcaseError):
                continue
    return None


def measure(package, name, parts, results, log):
    def once(key, compute):
        if key not in results:
            try:
                results[key] = compute()
            except (BuildError, HardcaseError) as error:
                print(f"{key}: skipped: {str(error)[:100]!r}", file=sys.stderr)
                results[key] = None
            print(json.dumps([key, results[key]]), file=log, flush=True)
        return results[key]

    for part, function in (("explain", explain), ("draw", drawn), ("accuse", accuse)):
        if part in parts:
            once(f"{part} {name}", lambda f=function: f(package, results.get(f"explain {name}")))
    if "expose" in parts and any(
        (package.folder / "submissions" / kind).is_dir() for kind in WRONG
    ):
        try:
            references = package.problem.authoring.references if can_be_stressed(package) else ()
        except HardcaseError:
            references = ()
        for reference in references:
            if reference.name.startswith(WRONG):
                key = f"{name} {reference.name}"
                names = once(f"passes {key}", partial(passes, package, reference))
                once(f"expose {key}", partial(expose, package, reference, names))


def report(results):
    """Print each figure beside its target, and return whether all the targets are met."""
    rows = {p: [v for k, v in results.items() if v and k.startswith(f"{p} ")] for p in PARTS}
    met = []

    def line(title, values, unit, target=None):
        if values:
            goal = "" if target is None else f" (target {target}%)"
            print(f"{title}: {100 * mean(values):.0f}% of {len(values)} {unit}{goal}")
            met.append(100 * mean(values) >= (target or 0))

    def is_exposed(row):
        return bool(row.get("valid") and row["small_s"] and row["small_s"] <= BUDGET_S)

    line("a format explains every test", [not r["fault"] for r in rows["explain"]], "problems", 90)
    line("drawn inputs valid, from all tests", [r["tests"] for r in rows["draw"]], "problems", 80)
    line("drawn inputs valid, from the samples", [r["samples"] for r in rows["draw"]], "problems")
    for mode, title, target in (
        ("validator", "with the validator", 60),
        ("samples", "from the samples", 40),
    ):
        searches = [row[mode] for row in rows["expose"]]
        line(f"exposed {title}", list(map(is_exposed, searches)), "wrong submissions", target)
        if times := [row["total_s"] for row in searches if is_exposed(row)]:
            print(f"  median time to the end of shrinking: {median(times):.1f} s")
    invalid = [r["samples"].get("valid") is False for r in rows["expose"]]
    line("shown an invalid input, from the samples", invalid, "wrong submissions")
    accused = [row.get("valid") is False for row in rows["accuse"]]
    line("accused on an invalid input, from the samples", accused, "right solutions")
    return all(met)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--match", default="*", help="a pattern for the problems' folder names")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    args.results.touch()
    results = dict(map(json.loads, args.results.read_text().splitlines()))
    seen, names = set(), []
    with Engine(args.jobs, "auto") as engine, args.results.open("a") as log:
        for root in args.folders:
            for sample in sorted(root.resolve().glob("**/data/sample")):
                package = Package(engine, sample.parent.parent)
                # Practice problems come back in every contest.
                inputs = frozenset(case.input.read() for case in package.samples)
                is_wanted = fnmatch.fnmatch(package.folder.name, args.match)
                if inputs and inputs not in seen and is_wanted:
                    seen.add(inputs)
                    names.append(f"{root.name}/{package.folder.name}")
                    measure(package, names[-1], args.only or PARTS, results, log)
    chosen = {key: row for key, row in results.items() if key.split(" ")[1] in names}
    sys.exit(0 if report(chosen) else 1)


if __name__ == "__main__":
    main()
