"""Writing a new problem's files: all of them or none, and over nothing that exists."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hardcase._errors import JudgeError, UsageError
from hardcase._formats.stores import set_for_new_problem
from hardcase._text import shown_path


def new_problem_folder(problem_id: str, root: str | os.PathLike[str] | None) -> Path:
    """The problem set to write to: `root`, else the nearest one, else the current folder."""
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", problem_id):
        better = "-".join(re.findall(r"[^\W_]+", problem_id.removesuffix(".yaml").lower()))[:60]
        raise UsageError(
            f"{problem_id!r} cannot be an id: use up to 60 letters, digits, - and _"
            + (f", as in {better}" if better else "")
        )
    return set_for_new_problem(root)[0]


def write_new_files(problem_id: str, folder: Path, contents: Mapping[Path, bytes]) -> None:
    problem_files = set_for_new_problem(folder)[1]
    taken = [file for id_, file in problem_files.items() if id_.lower() == problem_id.lower()]
    taken += [*contents, folder / "testdata" / problem_id]
    if existing := next((path for path in taken if os.path.lexists(path)), None):
        raise UsageError(f"{shown_path(existing)} already exists; choose another id, or delete it")
    written = []
    for path, content in contents.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                written.append(path)
                file.write(content)
        except OSError as cause:
            for done in written:
                with suppress(OSError):
                    done.unlink()
            raise JudgeError(f"cannot write {shown_path(path)}: {cause.strerror}") from cause
