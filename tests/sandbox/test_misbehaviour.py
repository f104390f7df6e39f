"""Each attempt must work with the sandbox off, and fail on both isolating back ends."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from sandbox import arena
from support import unavailable

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

# By what the attempt is aimed at.
ATTEMPTS = {
    "secret": [
        *("read", "read by climbing", "read through a hard link", "read through a symlink"),
        "read by climbing from /tmp",
        *("write", "truncate", "truncate by opening", "delete", "rename"),
        *("change mode", "change times"),
        *("learn the size", "learn the size by statx", "learn the size by O_PATH"),
        *("learn the size with a flag", "learn the size through /proc", "learn the size in a race"),
        "learn that it exists",
    ],
    "inherited": ["read an inherited file"],
    "folder": ["list a folder", "create", "learn that it exists by climbing"],
    "victim": [
        *("read through /proc", "read another's environment", "read another's arguments"),
        *("signal", "signal a thread", "queue a signal", "signal by pidfd", "signal by I/O"),
        *("trace", "open another's memory", "copy another's memory"),
        *("limit another", "slow another"),
    ],
    "tcp": ["TCP"],
    "udp": ["UDP"],
    "unix": ["Unix socket"],
    "abstract": ["abstract socket"],
    "datagram": ["datagram from a pair"],
    "token": [
        *("write beside the program", "alter the input", "alter the input by mapping"),
        *("read the environment", "kill the parent", "open the parent's memory"),
        *("foreign ABI", "new namespace", "outlive the run"),
        *("CPU in children", "CPU in orphans", "CPU in ignored children", "CPU in threads"),
        "CPU in unwaited children",
        *("memory in children", "memory after the first thread", "memory in a memfd"),
        *("memory in shared mappings", "memory in /dev/zero", "memory in System V segments"),
        *("memory in sockets", "memory in pipes", "memory in page tables"),
        *("memory in scratch files", "memory in deleted files"),
        *("many files", "many processes", "many threads"),
        *("carry a file", "carry a deep and locked folder", "carry in /dev/shm"),
        *("carry the folder's time", "carry the folder's mode"),
    ],
}
# Some kernels and containers forbid these to everyone.
NOT_EVERYWHERE = {"foreign ABI", "new namespace", "open the parent's memory", "trace"}
# A compiler needs to see its children end, and to talk to more of them.
OPEN_TO_COMPILERS = {
    "CPU in ignored children",
    "CPU in unwaited children",
    "memory in sockets",
    "memory in pipes",
}


@pytest.fixture(scope="module", params=["own user", "ordinary user"])
def succeeds(request):
    drops_root = request.param == "ordinary user"
    if drops_root and os.geteuid() != 0:
        pytest.skip("the tests run as an ordinary user already")
    with tempfile.TemporaryDirectory(prefix="attempts") as folder:
        program = f"{folder}/attempts"
        source = Path(__file__).with_name("attempts.c")
        subprocess.run(["cc", "-O1", "-no-pie", "-pthread", source, "-o", program], check=True)
        library = ["-shared", "-fPIC", "-o", f"{program}.so"]
        subprocess.run(["cc", "-O1", "-pthread", source, *library], check=True)
        with ProcessPoolExecutor(
            1,
            multiprocessing.get_context("spawn"),
            arena.become_ordinary_user if drops_root else None,
            (program,),
        ) as user:
            yield lambda *args: user.submit(arena.succeeds, program, *args).result(120)


@pytest.mark.parametrize(
    ("attempt", "target"), [(each, target) for target in ATTEMPTS for each in ATTEMPTS[target]]
)
@pytest.mark.slow
def test_attempt_succeeds_only_with_the_sandbox_off(succeeds, attempt, target):
    if not succeeds(None, "run", attempt, target):
        assert attempt in NOT_EVERYWHERE, "the control failed, so this attempt proves nothing"
        pytest.skip("this machine forbids it even with no sandbox")
    roles = ["run", "warm"] if attempt in OPEN_TO_COMPILERS else ["run", "warm", "build"]
    outcomes = {
        (backend, role): succeeds(backend, role, attempt, target)
        for backend in ("namespaces", "landlock")
        for role in roles
    }
    assert not [where for where, succeeded in outcomes.items() if succeeded]
    if None in outcomes.values():
        unavailable(f"a back end is not available here: {outcomes}")
