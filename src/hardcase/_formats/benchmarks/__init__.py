"""Code benchmarks, in the layouts in which they are published. One task is one problem.

`storage.py` reads records from files, and `layouts.py` tells from a record's keys whose it is. Each
benchmark has a file with a `Layout`, whose fields are those keys and which makes the `Problem`,
and beside it the rule by which its own harness accepts an answer. `Benchmark` indexes the tasks by
id, and reads one only when it is asked for.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from hardcase._formats.benchmarks.files import APPS_MARK, DATA_ENDINGS, data_files, task_folders
from hardcase._formats.interface import Location

if TYPE_CHECKING:
    from hardcase._problem.model import Problem


def recognise(location: Location) -> str | None:
    if location.has(APPS_MARK) and any(map(location.has, ("input_output.json", "solutions.json"))):
        return "an APPS problem"
    # A folder of tasks counts only when FOLDER#TASK names it, and its entries are then listed.
    names_a_task = location.part and location.names is not None
    if location.path.is_file() or names_a_task:
        return benchmark_name(location.path)
    return None


def read(location: Location, *, with_data: bool) -> Problem:
    from hardcase._formats.benchmarks.benchmark import read_task

    is_one_folder = location.has(APPS_MARK)
    return read_task(location.path, location.shown, "" if is_one_folder else location.part)


def benchmark_name(path: Path) -> str | None:
    """Return the benchmark that a file or folder holds, by the keys of its first record."""
    if not (path.is_dir() or path.name.lower().endswith(DATA_ENDINGS)):
        return None
    if path.is_dir() and not (task_folders(path, 1) or data_files(path)):
        return None
    from hardcase._formats.benchmarks.benchmark import first_layout

    layout = first_layout(path)
    return f"a benchmark in the layout of {layout.benchmark}" if layout else None
