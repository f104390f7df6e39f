"""A real Dask scheduler and workers, listening on loopback only."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import psutil
from batch.classroom import wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster(contextlib.ExitStack):
    def __init__(self, folder, *options):
        super().__init__()
        self._folder, self._options = folder, options
        self.processes = {}

    def start_scheduler(self):
        file = self._folder / "scheduler.json"
        self._start("scheduler", "scheduler", "--port", "0", "--scheduler-file", file)

        def address():
            assert self.processes["scheduler"].poll() is None, self.log("scheduler")
            with contextlib.suppress(OSError, ValueError):
                return json.loads(file.read_text())["address"]

        self.address = wait_until(address, "the scheduler")

    def start_worker(self, name, *options, **environment):
        """Each worker has a cache and a working folder of its own, as on a machine of its own."""
        arguments = ("--name", name, "--nthreads", "1", "--local-directory", ".", *options)
        self._start(name, "worker", self.address, *arguments, **environment)

    def await_workers(self, *names):
        for name in names:
            wait_until(lambda: "Registered to" in self.log(name), f"worker {name}")  # noqa: B023

    def log(self, name):
        return (self._folder / name / "log").read_text()

    def listeners(self):
        parents = [psutil.Process(p.pid) for p in self.processes.values() if p.poll() is None]
        found = []
        for process in [*parents, *(c for parent in parents for c in parent.children(True))]:
            with contextlib.suppress(psutil.Error):
                found += [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
        return found

    def kill(self, name):
        process = self.processes[name]
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _start(self, name, *arguments, **environment):
        folder = self._folder / name
        folder.mkdir()
        with open(folder / "log", "w") as log:
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, (*arguments, *LOOPBACK, *self._options))],
                cwd=folder,
                env=os.environ
                | {"HARDCASE_CACHE": str(folder / "cache"), "DASK_TEMPORARY_DIRECTORY": str(folder)}
                | environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.callback(self.kill, name)
