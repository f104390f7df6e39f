"""A small working problem, for a setter to turn into their own."""

from __future__ import annotations

import os
import re
from pathlib import Path

from hardcase._workflows.scaffold.files import new_problem_folder, write_new_files

SOLUTIONS = {"python": "solution.py", "cpp": "solution.cpp"}
KINDS = ("plain", "checker", "interactor", "subtasks", "function")
_TEMPLATES = Path(__file__).parent / "templates"


def scaffold(
    problem_id: str, root: str | os.PathLike[str] | None, language: str, kind: str = "plain"
) -> dict[Path, str]:
    """Write the problem file, a solution and what else the kind needs; return what each is."""
    folder = new_problem_folder(problem_id, root)
    solution = SOLUTIONS[language]
    # The suffix keeps the generator of a problem called `random` from hiding that module.
    generator = f"{problem_id.replace('-', '_')}_inputs.py"
    files = {
        folder / "problems" / f"{problem_id}.yaml": "problem.yaml",
        folder / "reference" / problem_id / "accepted" / solution: solution,
    }
    roles = ["statement, input format and test plan", "the solution"]
    program = f"{problem_id}.{kind}.py"
    if kind == "plain":
        files[folder / "generators" / generator] = "generator.py"
        roles.append("a generator")
    elif (_TEMPLATES / kind / "program.py.txt").exists():
        files[folder / "problems" / program] = "program.py"
        roles.append(f"the {kind}")
    values = {
        "ID": problem_id,
        "TITLE": re.sub("[-_]+", " ", problem_id).title().strip(),
        "SOLUTION": solution,
        "GENERATOR": generator,
        "PROGRAM": program,
    }
    contents = {path: _filled(kind, name, values).encode() for path, name in files.items()}
    write_new_files(problem_id, folder, contents)
    return dict(zip(files, roles, strict=True))


def _filled(kind: str, template: str, values: dict[str, str]) -> str:
    places = (_TEMPLATES / folder / f"{template}.txt" for folder in (kind, "plain"))
    text = next(filter(Path.exists, places)).read_text(encoding="utf-8")
    return re.sub("@([A-Z]+)@", lambda match: values[match[1]], text)
