"""Showing how far a batch has come, how fast it goes and how long it has left."""

from __future__ import annotations

import contextlib
import datetime
import sys
from collections.abc import Callable, Iterator
from time import monotonic

import click


@contextlib.contextmanager
def stage_progress(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """A bar on a terminal. A batch can run for hours, so a log gets a line now and then."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(total=total, desc=label, unit=" submissions", leave=False, smoothing=0.02) as bar:
            yield bar.update
    else:
        yield _ProgressLog(label, total).advance


class _ProgressLog:
    _FIRST_S = 5.0
    _LONGEST_GAP_S = 60.0

    def __init__(self, label: str, total: int | None) -> None:
        self._label = label
        self._total = total
        self._done = 0
        self._started = monotonic()
        self._due_s = self._FIRST_S

    def advance(self, count: int) -> None:
        self._done += count
        elapsed_s = monotonic() - self._started
        if elapsed_s < self._due_s:
            return
        self._due_s = elapsed_s + min(elapsed_s, self._LONGEST_GAP_S)
        rate = self._done / elapsed_s
        line = f"{self._label}: {self._done:,}"
        if self._total:
            left = datetime.timedelta(seconds=round((self._total - self._done) / rate))
            line += f" of {self._total:,}, {rate:.1f} a second, {left} left"
        with contextlib.suppress(OSError):  # a closed log must not end the batch
            click.echo(line, err=True)
