"""The executor that runs jobs on the workers of a Dask cluster.

No files are shared. `worker_pool.py` asks each worker whether it has the sandbox and a job's
toolchains, and sends it the judging part of the problem once (`packed_problem.py`), which the
worker keeps in its cache under a hash of the content. `executor.py` keeps two Dask tasks in flight
for each thread, bundles quick jobs, and moves work away from a worker that dies or falls silent.
"""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct


class ClusterAddress(Struct, frozen=True):
    """The scheduler, and the files of Dask's --tls-* options. Without, its settings hold."""

    scheduler: str
    ca_file: Path | None = None
    cert: Path | None = None
    key: Path | None = None
