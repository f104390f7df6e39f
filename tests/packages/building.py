"""Small packages for tests. Their problem is to double a number."""

from hardcase._formats.icpc.load import load_package
from hardcase._judging.grade import GradeOptions, grade
from hardcase._problem.source import source_from_text

MODERN = "problem_format_version: 2025-09\nname: Double\nuuid: x\n"
DOUBLE = "print(2 * int(input()))\n"
WRONG = "print(-1)\n"
CRASH = "raise SystemExit(1)\n"


def unless(numbers, statement):
    """A solution that does `statement` on these inputs, and is right on the rest."""
    return f"n = int(input())\nif n in {numbers!r}:\n    {statement}\nprint(2 * n)\n"


def burning(seconds):
    """A statement that takes this much CPU time in all, however busy the machine is."""
    return f"import time; any(time.process_time() > {seconds} for _ in iter(int, 1))"


def cases(**numbers):
    """`secret__a=3` gives data/secret/a.in and its answer."""
    files = {}
    for name, number in numbers.items():
        stem = "data/" + name.replace("__", "/")
        files |= {f"{stem}.in": f"{number}\n", f"{stem}.ans": f"{2 * number}\n"}
    return files


def write_package(folder, files):
    """Fill in a limit and a test unless `files` has them; None leaves a file out."""
    defaults = {"problem.yaml": "name: Double\n", ".timelimit": "5\n"}
    if not any(name.startswith("data/") and name.endswith(".in") for name in files):
        defaults |= cases(secret__a=1)
    for name, content in (defaults | files).items():
        if content is not None:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def package(folder, files):
    return load_package(write_package(folder, files))


def graded(engine, problem, text, language="python", **options):
    source = source_from_text(text, language=language)
    return grade(engine, problem, source, GradeOptions(**options))


def checker(body):
    """An ICPC output validator; `body` has n, output, arguments and write(file, text)."""
    return (
        "import sys\n"
        "n = int(open(sys.argv[1]).read())\n"
        "output, arguments = sys.stdin.read().strip(), sys.argv[4:]\n"
        "def write(name, text):\n"
        "    with open(sys.argv[3] + name, 'w') as file:\n"
        "        file.write(str(text))\n"
        f"{body}\n"
        "sys.exit(42 if output == str(2 * n) else 43)\n"
    )
