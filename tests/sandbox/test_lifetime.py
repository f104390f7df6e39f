"""Choosing a back end, and leaving nothing behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support import engine_on, graded, write_tree

JUDGE = Path(sys.executable).with_name("judge")
FAMILY = "#include <unistd.h>\nint main() { fork(); sleep(100); }"
TESTS = {"t/1.in": "1 2\n", "t/1.ans": "3\n", "t/2.in": "1 2\n", "t/2.ans": "3\n"}

# Runs a command with one system call refused, as a container or a security module might.
REFUSING = r"""
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, FIRST, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SECOND, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){5, code}))
        execv(words[1], words + 1);
    return 99;
}
"""


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def family_of(judge):
    try:
        everyone = psutil.Process(judge.pid).children(recursive=True)
        return sum(each.name() == "main" for each in everyone) >= 4 and everyone
    except psutil.NoSuchProcess:
        return None


@pytest.mark.parametrize("backend", ["namespaces", "landlock", "none", "psutil"])
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_nothing_outlives_the_judge(tmp_path, backend, blow):
    engine_on(backend).close()
    write_tree(tmp_path, TESTS | {"a.c": FAMILY})
    with subprocess.Popen(
        [JUDGE, "grade", "t", "a.c", "--time-limit", "100", "--jobs", "2"],
        cwd=tmp_path,
        env=os.environ | {"HARDCASE_BACKEND": backend, "HARDCASE_CACHE": str(tmp_path / "cache")},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as judge:
        started = eventually(lambda: family_of(judge))
        judge.send_signal(blow)
        assert b"Traceback" not in judge.stderr.read()
    assert judge.returncode == (130 if blow == signal.SIGINT else -blow)
    assert eventually(lambda: all(map(is_gone, started)))
    assert not list((tmp_path / "cache/work").iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="uses seccomp")
@pytest.mark.parametrize(
    ("refused", "isolation"),
    [
        (("SYS_mount", "SYS_mount"), "landlock"),  # as on Ubuntu 24.04
        (("SYS_chroot", "SYS_chroot"), "landlock"),  # the very last step of a run
        (("SYS_mount", "444"), "none"),  # and no Landlock either
    ],
)
def test_a_refused_step_falls_back_to_the_next_back_end(tmp_path, refused, isolation):
    engine_on("landlock").close()
    write_tree(tmp_path, TESTS | {"a.py": "print(3)", "refusing.c": REFUSING})
    flags = [f"-DFIRST={refused[0]}", f"-DSECOND={refused[1]}"]
    subprocess.run(["cc", *flags, "refusing.c", "-o", "refusing"], cwd=tmp_path, check=True)

    def grade(*options):
        argv = ["./refusing", JUDGE, "grade", "t", "a.py", *options]
        return subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)

    done = grade()
    assert done.returncode == 0
    assert f"sandbox: {isolation}" in done.stdout
    assert len(done.stderr.splitlines()) == (isolation == "none")
    assert grade("--sandbox", "required").returncode == (2 if isolation == "none" else 0)


def test_a_killed_idle_worker_is_replaced(any_engine):
    assert graded(any_engine, "python", "print(3)").verdict == "AC"
    for worker in any_engine.sandbox.pool._idle:
        supervisor = psutil.Process(worker._pid)
        everyone = [supervisor, *supervisor.children()]
        supervisor.kill()
        eventually(lambda everyone=everyone: all(map(is_gone, everyone)))
    assert graded(any_engine, "python", "print(3)").verdict == "AC"


def test_grading_many_programs_holds_no_more_files_or_processes(any_engine):
    def held_after(numbers):
        for number in numbers:
            assert graded(any_engine, "python", f"print(3) # {number}").verdict == "AC"
        return psutil.Process().num_fds(), len(psutil.Process().children())

    assert held_after(range(3)) >= held_after(range(3, 12))
