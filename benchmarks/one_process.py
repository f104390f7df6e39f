"""The verdicts of function tests against those of plain Python, on other people's code.

    python benchmarks/one_process.py samples BENCHMARK SAMPLES [--linked] [--part 0/4]
    python benchmarks/one_process.py exercism exercism-python/exercises [--mutants 4] [--part 0/4]

`samples` takes HumanEval or MBPP with a model's answers. Plain Python runs the answer and the test
as one file, in the sandbox. With --linked, every test takes the general way, in a process of its
own. `exercism` grades each exercise's example, its stub and some mutants of the example, and plain
Python is pytest, outside the sandbox. With --no-reference the judge is not given the example. Each
difference is listed, and makes the exit status 1.
"""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

import hardcase
from hardcase._formats.benchmarks.layout import code_case
from hardcase._judging.engine import Engine
from hardcase._judging.grade import grade
from hardcase._judging.run import RunOptions, run_once
from hardcase._problem.in_memory import input_blob
from hardcase._problem.programs import Source
from hardcase._workflows.audit.mutation.mutants import mutants_of

PLAIN = (
    "import sys\ncode = sys.stdin.read()\nsys.stdin.close()\nexec(code, {})\nprint('\\nthe end')"
)
LIMIT_S = 10


def samples(options, engine):
    """Yield a name, whether plain Python passes, and the judge's result."""
    tasks = hardcase.load_benchmark(options.paths[0])
    rows = [json.loads(line) for line in options.paths[1].read_text().splitlines()]
    rows = [row for row in rows if row["task_id"] in tasks][options.part]
    plain = Source("plain", {"main.py": PLAIN.encode()}, "python", environment=sys.prefix)

    def one(row):
        problem, code = tasks[row["task_id"]], row.get("completion") or row.get("solution") or ""
        task, test = problem.judging.task, problem.judging.cases[0].input.read().decode()
        whole = f"{task.python.preamble}\n{task.python.prompt}{code}\n{test}"
        limit = RunOptions(time_limit_s=problem.judging.limits.time_s, memory_limit_mib=4096)
        run = run_once(engine, plain, lambda: input_blob(whole), limit)
        if options.linked:
            problem = problem.with_judging(cases=(code_case(f"_ = 0\n{test}"),))
        result = grade(engine, problem, Source("sample", {"main.py": code.encode()}, "python"))
        return f"{row['task_id']} {row.get('model')}", run.output.endswith(b"the end\n"), result

    return map(one, rows)


def passes_pytest(files):
    import pytest

    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        if not (child := os.fork()):
            os.chdir(folder)
            for descriptor in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
            signal.setitimer(signal.ITIMER_PROF, LIMIT_S)
            signal.alarm(4 * LIMIT_S)
            os._exit(pytest.main(["-x", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]))
        return os.waitpid(child, 0)[1] == 0


def exercism(options, engine):
    for settings in sorted(options.paths[0].glob("*/*/.meta/config.json"))[options.part]:
        folder, named = settings.parent.parent, json.loads(settings.read_text())["files"]
        name, test_name = named["solution"][0], next(x for x in named["test"] if "_test." in x)
        files = {each.name: each.read_bytes() for each in folder.glob("*.py")}
        example = (folder / (named.get("example") or named["exemplar"])[0]).read_bytes()
        test = files[test_name].decode()
        helpers = {x: code for x, code in files.items() if x not in (name, test_name)}
        shared = {x: code for x, code in helpers.items() if x[:-3].encode() in example}
        private = {x: code for x, code in helpers.items() if x not in shared}
        source = Source(name, {name: example}, "python", entry=name)
        problem = hardcase.problem_from_record(
            {"test": test, "time_limit_s": LIMIT_S, "task_id": name[:-3]}
        )
        problem = problem.with_judging(
            task=replace(
                problem.judging.task,
                reference=None if options.no_reference else source,
                test_files=private,
                shared_files=shared,
            )
        )
        mutants = mutants_of(source, "python")
        mutants = random.Random(0).sample(mutants, min(options.mutants, len(mutants)))
        programs = {"example": example, "stub": files[name]}
        programs |= {
            f"{x.line()}: {x.before_and_after()[1]}": x.source().files[name] for x in mutants
        }
        for label, code in programs.items():
            result = grade(engine, problem, replace(source, files={name: code}))
            yield f"{folder.name} {label}", passes_pytest(files | {name: code}), result


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=["samples", "exercism"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--linked", action="store_true")
    parser.add_argument("--no-reference", action="store_true")
    parser.add_argument("--mutants", type=int, default=4)
    parser.add_argument("--part", default="0/1", help="every nth, from the kth on, as k/n")
    options = parser.parse_args()
    first, step = map(int, options.part.split("/"))
    options.part = slice(first, None, step)
    total = passed = different = 0
    with Engine(1, "required") as engine:
        for name, plainly, result in globals()[options.kind](options, engine):
            total, passed = total + 1, passed + plainly
            if plainly != (result.verdict == "AC") or result.verdict == "JE":
                different += 1
                said = result.message or (result.cases and result.cases[-1].message)
                print(f"{name}: plainly {plainly}, here {result.verdict}: {said}"[:500], flush=True)
    print(f"{total - different} of {total} agree; {passed} pass in plain Python")
    return int(different > 0)


if __name__ == "__main__":
    sys.exit(main())
