"""hardcase's rules for output against the official code of APPS, TACO and LiveCodeBench.

    python benchmarks/evidence_rules.py APPS TACO LIVECODEBENCH

Each argument is a clone of that benchmark's repository, whose comparison is imported and run here.
The pairs of answer and output are random, and near to each other. Exits 1 if a verdict differs.
"""

import contextlib
import importlib
import importlib.util
import inspect
import random
import sys
from collections import Counter
from pathlib import Path

from hardcase._formats.benchmarks.apps_rules import AppsTextRule, TacoTextRule
from hardcase._formats.benchmarks.livecodebench import LiveCodeBenchTextRule

PAIRS = 3000
TOKENS = [
    *("0", "1", "2", "11", "01", "-0", "1.0", "1e0", "0.3333", "0.33331", "0.3339", "1000000"),
    *("1000001", "YES", "yes", "a", "nan", "inf", "1_0", "10"),
]
GAPS = [" ", " ", "\n", "\n", "\n", "  ", " \n", "\n\n", "\r\n", "\t", "\n \n"]


def pairs():
    chance = random.Random(1)

    def changed(parts):
        parts, at = list(parts), chance.randrange(len(parts))
        match chance.randrange(4):
            case 0:
                parts[at] = chance.choice(GAPS if at % 2 else TOKENS)
            case 1:
                parts[::2] = chance.sample(parts[::2], len(parts[::2]))
            case 2:
                parts += parts[-2:]
            case 3:
                parts[1::2] = chance.choices(["\n", " ", ""], k=len(parts) // 2)
        return parts

    for _ in range(PAIRS):
        count = chance.randint(1, 4)
        answer = [each for _ in range(count) for each in map(chance.choice, (TOKENS, GAPS))]
        yield "".join(answer), "".join(changed(changed(answer)))


def load(name, path):
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def official_rules(apps_clone, taco_clone, live_clone):
    sys.path.append(str(taco_clone))
    # Both need pyext, of which TACO has a copy. It still uses a name that Python has dropped.
    inspect.getargspec = inspect.getfullargspec
    sys.modules["pyext"] = importlib.import_module("metrics.pyext2")
    taco = importlib.import_module("metrics.testing_util")
    apps = load("apps_harness", apps_clone / "eval/testing_util.py")
    apps.reliability_guard = lambda: None  # it would blank this process's own functions
    live = load("live_harness", live_clone / "lcb_runner/evaluation/testing_util.py")

    def printing(output):
        return f"print({output!r}, end='')"

    def by_apps(answer, output):
        problem = {"input_output": {"inputs": [""], "outputs": [answer]}}
        with contextlib.redirect_stdout(None):
            return apps.run_test(problem=problem, test=printing(output)) == [True]

    def by_taco(answer, output):
        return taco.compare_std_results(output.replace("\r\n", "\n"), answer)

    def by_live(answer, output):
        return live.grade_stdio(printing(output), [""], [answer], 6)[0] == [True]

    return {AppsTextRule(): by_apps, TacoTextRule(): by_taco, LiveCodeBenchTextRule(): by_live}


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    differences = 0
    for ours, theirs in official_rules(*map(Path, sys.argv[1:])).items():
        matches = Counter()
        for answer, output in pairs():
            match = ours.match(answer.encode(), output.encode())
            matches[match] += 1
            if (match != "wrong") != bool(theirs(answer, output)):
                differences += 1
                print(f"  {answer!r} and {output!r}: {match} here only")
        print(f"{type(ours).__name__}: {dict(matches)}")
    print(f"{differences} differences")
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()
