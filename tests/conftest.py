import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from hardcase._judging.engine import Engine


def pytest_configure(config):
    """Keep the tests away from the user's own cache and languages."""
    # A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(config, "workerinput"):
        return
    folder = Path(tempfile.mkdtemp(prefix="hardcase-tests-"))
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    (folder / "languages.yaml").write_text("format: 1\nlanguages:\n")
    os.environ["HARDCASE_LANGUAGES"] = str(folder / "languages.yaml")
    os.environ["HARDCASE_CACHE"] = os.environ.get("HARDCASE_TEST_CACHE") or str(folder / "cache")


@pytest.fixture(scope="session")
def engine():
    with Engine(jobs=2) as shared:
        yield shared


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        assert self.stdout, self.stderr
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def judge():
    """Run the real command."""

    def run(*args, cwd=None, env=None, timeout=200, input=""):
        done = subprocess.run(
            [Path(sys.executable).with_name("judge"), *map(str, args)],
            cwd=cwd,
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert "fault in hardcase itself" not in done.stderr, done.stderr
        return Finished(done.args, done.returncode, done.stdout, done.stderr)

    return run
