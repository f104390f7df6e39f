"""How many programs this machine can run at once without slowing each other."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

_CPUS = Path("/sys/devices/system/cpu")
_CGROUP = Path("/sys/fs/cgroup")


def default_jobs() -> int:
    """One a physical core: programs that share a core's threads inflate each other's CPU time."""
    linux = hasattr(os, "sched_getaffinity")
    usable = os.sched_getaffinity(0) if linux else range(os.cpu_count() or 1)
    cores = len(usable) if len(usable) <= 2 else physical_cores(usable)
    return min(cores, quota_cores() or cores)


def physical_cores(usable: Collection[int], cpus: Path = _CPUS) -> int:
    # Unlike psutil, this tells which cores are ours, and costs no import.
    with suppress(OSError):
        return len({(cpus / f"cpu{n}/topology/thread_siblings_list").read_bytes() for n in usable})
    import psutil

    return min(len(usable), psutil.cpu_count(logical=False) or len(usable))


def quota_cores(cgroup: Path = _CGROUP) -> int | None:
    """A container sees all of its host's cores, though it may be given the time of only a few."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # absent, or "max"
            words = b" ".join((cgroup / name).read_bytes() for name in names).split()
            quota, period = map(int, words)
            if quota > 0:
                return max(1, quota // period)
    return None
