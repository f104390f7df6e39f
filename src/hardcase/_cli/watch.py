"""`grade --watch`: grading again whenever the source or a test is saved."""

from __future__ import annotations

import contextlib
import io
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import click
import watchfiles

from hardcase._blob import FileBlob
from hardcase._cli import output
from hardcase._errors import HardcaseError
from hardcase._problem.digest import Digester
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source

_QUIET_MS = 30  # an editor saves in several steps
_FIRST_LOOK_MS = 200


def repeat_on_save(
    file: Path,
    first: tuple[Problem, Source],
    read: Callable[[], tuple[Problem, Source]],
    grade: Callable[[Problem, Source], object],
) -> NoReturn:
    """Go on until Ctrl-C. An error is reported, and the next save tries again."""
    file, current = Path(os.path.abspath(file)), first
    seen = _content_key(*current)
    _grade(grade, lambda: current)
    while True:
        folders = _folders(file, *current)
        changes = watchfiles.watch(
            *folders,
            recursive=False,
            step=_QUIET_MS,
            rust_timeout=_FIRST_LOOK_MS,
            yield_on_timeout=True,
        )
        # The first look finds what was saved before the watch began.
        for number, changed in enumerate(changes):
            if number and not changed:
                continue
            try:
                with contextlib.redirect_stderr(io.StringIO()):  # warnings come with the grade
                    current = read()
                now = _content_key(*current)
            except HardcaseError as error:
                now = str(error)
            # Other files change in these folders too, our own reports among them.
            if now != seen or any(Path(path) == file for _, path in changed):
                seen = now
                click.clear()
                _grade(grade, read)
            if _folders(file, *current) != folders:
                break


def _grade(
    grade: Callable[[Problem, Source], object], read: Callable[[], tuple[Problem, Source]]
) -> None:
    try:
        grade(*read())
    except HardcaseError as error:
        output.complain(str(error))
    output.tell(f"\n{time.strftime('%H:%M:%S')} waiting for the next save; Ctrl-C stops")


def _content_key(problem: Problem, source: Source) -> str:
    judged_by = (
        problem.judging.limits,
        problem.judging.task,
        problem.judging.checkers,
        problem.judging.scoring,
    )
    return Digester().key((source, problem.judging.cases, problem.authoring.unanswered, judged_by))


def _folders(file: Path, problem: Problem, source: Source) -> set[Path]:
    """Folders and not files, since many editors save by replacing the file."""
    base = file if file.is_dir() else file.parents[(source.entry or "").count("/")]
    blobs = (blob for case in problem.judging.cases for blob in (case.input, case.answer))
    files = [Path(blob.path) for blob in blobs if isinstance(blob, FileBlob)]
    files += [file, *(base / name for name in source.files)]
    places = filter(None, (problem.storage.location, problem.storage.tests_folder))
    folders = {path.parent for path in files} | {p if p.is_dir() else p.parent for p in places}
    return {folder for folder in folders if folder.is_dir()}
