"""Opening whatever was named as SUBMISSIONS."""

from __future__ import annotations

import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from hardcase._errors import UsageError
from hardcase._files.zips import is_zip
from hardcase._intake.contents import Upload
from hardcase._intake.embedded_code import is_notebook
from hardcase._intake.hand_in import HandIn, Skipped, UnreadableError
from hardcase._intake.layout import read_class
from hardcase._intake.listing import StudentListing
from hardcase._intake.records.lines import read_record_file
from hardcase._intake.records.samples import read_task_folders
from hardcase._intake.rules import IntakeRules
from hardcase._intake.student import list_files
from hardcase._intake.tree import DiskNode, FileNode, open_archive
from hardcase._programs.languages import language_for_file


def read_submissions(
    location: Path, rules: IntakeRules
) -> Iterator[HandIn | StudentListing | Skipped]:
    """Yield each record or each student's files, and every file that is nobody's."""
    top = DiskNode.top(location, rules.decoder)
    try:
        if top.is_folder:
            yield from _read_folder(top, rules)
            return
        with open(location, "rb") as file:
            yield from _read_file(file, top, rules)
    except UnreadableError as error:
        raise UsageError(str(error)) from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"cannot read {location}: {cause}") from error


def _read_folder(top: FileNode, rules: IntakeRules) -> Iterator[HandIn | StudentListing | Skipped]:
    return read_class(top, rules) if rules.tasks is None else read_task_folders(top, rules)


def _read_file(
    file: io.BufferedReader, top: DiskNode, rules: IntakeRules
) -> Iterator[HandIn | StudentListing | Skipped]:
    head = file.peek(4)
    if top.is_archive or is_zip(head):
        yield from _read_folder(open_archive(file, top.name, "", rules.decoder), rules)
    elif language_for_file(top.name) and rules.tasks is not None:
        raise UsageError(f"{top.name} is one program: name its task, as BENCHMARK#TASK")
    elif language_for_file(top.name) or is_notebook(top.name):
        stem = top.name.rsplit(".", 1)[0]
        hand_in = HandIn(id=stem, origin=top.path, student=stem)
        yield list_files(hand_in, [Upload(top, top.name)], rules)
    else:
        yield from read_record_file(file, top.name, rules)
