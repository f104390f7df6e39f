"""A small working problem, for a setter to turn into their own."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from hardcase._errors import JudgeError, UsageError
from hardcase._formats.stores import set_for_new_problem
from hardcase._text import shown_path

SOLUTIONS = {"python": "solution.py", "cpp": "solution.cpp"}
KINDS = ("plain", "checker", "interactor", "subtasks", "function")
_TEMPLATES = Path(__file__).parent / "templates"


def scaffold(
    problem_id: str, root: str | os.PathLike[str] | None, language: str, kind: str = "plain"
) -> dict[Path, str]:
    """Write the problem file, a solution and what else the kind needs; return what each is.

    They go into `root`, else the nearest problem set, else the current folder.
    """
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", problem_id):
        better = "-".join(re.findall(r"[^\W_]+", problem_id.removesuffix(".yaml").lower()))[:60]
        raise UsageError(
            f"{problem_id!r} cannot be an id: use up to 60 letters, digits, - and _"
            + (f", as in {better}" if better else "")
        )
    folder, problem_files = set_for_new_problem(root)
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
    taken = [file for id_, file in problem_files.items() if id_.lower() == problem_id.lower()]
    taken += [*files, folder / "testdata" / problem_id]
    if existing := next((path for path in taken if os.path.lexists(path)), None):
        raise UsageError(f"{shown_path(existing)} already exists; choose another id")
    values = {
        "ID": problem_id,
        "TITLE": re.sub("[-_]+", " ", problem_id).title().strip(),
        "SOLUTION": solution,
        "GENERATOR": generator,
        "PROGRAM": program,
    }
    _write_all({path: _filled(kind, template, values) for path, template in files.items()})
    return dict(zip(files, roles, strict=True))


def _filled(kind: str, template: str, values: dict[str, str]) -> str:
    places = (_TEMPLATES / folder / f"{template}.txt" for folder in (kind, "plain"))
    text = next(filter(Path.exists, places)).read_text(encoding="utf-8")
    return re.sub("@([A-Z]+)@", lambda match: values[match[1]], text)


def _write_all(texts: dict[Path, str]) -> None:
    written = []
    for path, text in texts.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(text)
        except OSError as cause:
            for done in written:
                with suppress(OSError):
                    done.unlink()
            raise JudgeError(f"cannot write {shown_path(path)}: {cause.strerror}") from cause
