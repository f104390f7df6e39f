"""Writing a batch's reports into its results folder, a row at a time."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from hardcase._errors import JudgeError
from hardcase._files.atomic import write_atomically
from hardcase._report.html.feedback import feedback_page
from hardcase._report.html.gradebook import gradebook_page
from hardcase._report.html.pages import GENERATOR
from hardcase._report.tables.batch import csv_lines, json_lines
from hardcase._report.tables.class_files import (
    FILES_TABLE,
    STUDENTS_FOLDER,
    files_table,
    remove_class_files,
    write_class_files,
)
from hardcase._workflows.batch.class_review import ClassReview
from hardcase._workflows.batch.rows import BatchSummary
from hardcase._workflows.batch.store import BatchStore

Feedback = Literal["public", "full", "none"]
FEEDBACK_FOLDER = "feedback"


def write_reports(
    folder: Path,
    store: BatchStore,
    summary: BatchSummary,
    review: ClassReview,
    feedback: Feedback,
    advance: Callable[[int], object],
) -> None:
    problems, pages, wanted = summary.problems, folder / FEEDBACK_FOLDER, feedback != "none"
    try:
        # First, or a run that is cut short could leave full pages beside a newer gradebook.
        _remove_pages(pages)
        _remove_pages(folder / STUDENTS_FOLDER)
        remove_class_files(folder)
        (folder / FILES_TABLE).unlink(missing_ok=True)
        write_atomically(
            folder / "results.csv", csv_lines(store.rows(problems), with_feedback=wanted)
        )
        _replace(folder / "results.jsonl", json_lines(store.rows(problems), with_feedback=wanted))
        if any(store.files()):
            write_atomically(folder / FILES_TABLE, files_table(store.files()))
        gradebook = gradebook_page(
            summary, store.rows(problems), store.skipped(), review, with_feedback=wanted
        )
        _replace(folder / "index.html", gradebook)
        if wanted:
            pages.mkdir(exist_ok=True)
            for row in store.rows(problems):
                problem = problems.get(row.submission.problem)
                page = feedback_page(row, problem, review, reveal=feedback == "full")
                # The gradebook's links are UTF-8, whatever the locale is.
                (pages / os.fsdecode(row.page.encode())).write_bytes(page.encode())
                advance(1)
        if review.by_student:
            reveal = feedback == "full"
            write_class_files(folder, store, summary, review, with_pages=wanted, reveal=reveal)
    except OSError as error:
        raise JudgeError(
            f"cannot write in {folder}: {error.strerror}; the grades are kept,"
            " and the same command writes the reports"
        ) from error


def _replace(path: Path, parts: Iterable[str]) -> None:
    write_atomically(path, (part.encode() for part in parts))


def _remove_pages(folder: Path) -> None:
    """Remove an earlier run's pages, and nothing that someone else put beside them."""
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".html") and entry.is_file(follow_symlinks=False):
                with open(entry, "rb", buffering=0) as file:
                    is_ours = GENERATOR.encode() in file.read(256)
                if is_ours:
                    os.unlink(entry)
