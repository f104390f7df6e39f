"""Which files and folders hold a benchmark's records."""

from __future__ import annotations

import os
from itertools import islice
from pathlib import Path

from hardcase._problem.source import is_litter
from hardcase._text import natural_key

DATA_ENDINGS = (".jsonl", ".ndjson", ".json", ".gz", ".parquet")
APPS_MARK = "question.txt"


def task_folders(folder: Path, most: int | None = None) -> list[Path]:
    """The folders of APPS problems within a folder."""
    inner = (folder / name for name in sorted(os.listdir(folder)) if not is_litter(name))
    return list(islice((each for each in inner if os.path.exists(each / APPS_MARK)), most))


def data_files(folder: Path) -> list[Path]:
    """The parts of a benchmark that is split over files, if a folder holds nothing else."""
    names = [name for name in os.listdir(folder) if not is_litter(name)]
    names = [name for name in names if not name.upper().startswith(("README", "LICENSE"))]
    if not all(name.lower().endswith(DATA_ENDINGS) for name in names):
        return []
    return [folder / name for name in sorted(names, key=lambda n: natural_key(n.split(".")[0]))]
