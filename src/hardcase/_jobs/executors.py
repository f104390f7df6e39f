"""Choosing where jobs run."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from hardcase._errors import UsageError
from hardcase._jobs.cluster import ClusterAddress
from hardcase._jobs.job import Executor
from hardcase._jobs.local import LocalExecutor
from hardcase._judging.engine import Engine


@contextlib.contextmanager
def open_executor(
    cluster: ClusterAddress | None,
    *,
    jobs: int | None,
    sandbox: str,
    patience_s: float,
    warn: Callable[[str], None],
) -> Iterator[Executor]:
    """`patience_s` is how long a cluster's job waits while no worker can grade its language."""
    if cluster is None:
        with Engine(jobs, sandbox) as engine:
            for warning in engine.warnings:
                warn(warning)
            yield LocalExecutor(engine)
        return
    try:
        from hardcase._jobs.cluster.connection import connect
        from hardcase._jobs.cluster.executor import DaskExecutor
    except ModuleNotFoundError as error:
        raise UsageError(
            f"--scheduler needs {error.name}: install hardcase with its extra, hardcase[cluster]"
        ) from error
    with connect(cluster) as client:
        yield DaskExecutor(
            client, sandbox=sandbox, most_jobs=jobs, patience_s=patience_s, warn=warn
        )
