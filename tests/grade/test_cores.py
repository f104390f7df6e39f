import os
import subprocess
import sys

import pytest

from hardcase._judging.cores import physical_cores, quota_cores


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    ("usable", "cores"), [(range(8), 4), ({0, 1, 2, 3}, 4), ({0, 1, 4, 5}, 2), ({0, 4, 7}, 2)]
)
def test_threads_of_one_core_count_once(tmp_path, usable, cores):
    siblings = {f"cpu{n}/topology/thread_siblings_list": f"{n % 4},{n % 4 + 4}\n" for n in range(8)}
    write(tmp_path, siblings)
    assert physical_cores(usable, tmp_path) == cores


def test_without_a_topology_no_more_cores_than_are_usable(tmp_path):
    assert physical_cores({0}, tmp_path) == 1


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, None),
        ({"cpu.max": "max 100000\n"}, None),
        ({"cpu.max": "250000 100000\n"}, 2),
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, None),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
    ],
)
def test_a_containers_quota_is_rounded_down(tmp_path, files, cores):
    write(tmp_path, files)
    assert quota_cores(tmp_path) == cores


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_a_judge_held_to_one_core_runs_one_job():
    script = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        " from hardcase._judging.cores import default_jobs; print(default_jobs())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b"1\n"
