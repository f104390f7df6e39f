"""--scheduler and its TLS options, which reach a command as one `cluster`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hardcase._errors import UsageError
from hardcase._jobs.cluster import ClusterAddress

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def cluster_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
    @click.option("--tls-ca-file", type=_FILE, help="The cluster's certificate authority.")
    @click.option("--tls-cert", type=_FILE, help="This client's certificate for the cluster.")
    @click.option("--tls-key", type=_FILE, help="This client's private key for the cluster.")
    @functools.wraps(command)
    def with_cluster(scheduler: str | None, **others: Any) -> None:
        tls = [others.pop(name) for name in ("tls_ca_file", "tls_cert", "tls_key")]
        if scheduler is None and any(tls):
            raise UsageError("the --tls options need --scheduler")
        command(cluster=None if scheduler is None else ClusterAddress(scheduler, *tls), **others)

    return with_cluster
