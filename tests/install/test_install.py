"""The wheel and the launcher."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from support import REPO, write_tree

HELD_KARP = REPO / "reference/grand-line/accepted/held_karp.py"
START = "from hardcase._cli.main import main; main()"


def unpacked_wheel(folder, **env):
    argv = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(argv, cwd=REPO, env=os.environ | env, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        for member in wheel.infolist():
            os.chmod(wheel.extract(member, folder / "site"), member.external_attr >> 16)
    return folder / "site"


def grade_with(site, source, cwd):
    env = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    argv = [
        sys.executable,
        "-c",
        START,
        "grade",
        "grand-line",
        source,
        "--case",
        "sample-1",
        "--json",
    ]
    return subprocess.run(argv, cwd=cwd, env=env, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the supervisor needs Linux")
def test_the_wheel_grades_its_own_problems_and_hides_their_answers(tmp_path, engine):
    site = unpacked_wheel(tmp_path)
    before = sorted(site.rglob("*"))
    result = json.loads(grade_with(site, HELD_KARP, tmp_path).stdout)
    assert (result["verdict"], result["isolation"]) == ("AC", engine.isolation)
    answer = site / "hardcase/_bundled/testdata/grand-line/sample-1.ans"
    assert answer.read_text() == "100\n"
    write_tree(tmp_path, {"cheat.py": f"print(open('{answer}').read())"})
    assert json.loads(grade_with(site, "cheat.py", tmp_path).stdout)["verdict"] == "RTE"
    assert sorted(site.rglob("*")) == before


def test_a_wheel_built_with_no_compiler_grades_with_a_warning(tmp_path):
    done = grade_with(unpacked_wheel(tmp_path, CC="no-such-compiler"), HELD_KARP, tmp_path)
    result = json.loads(done.stdout)
    assert (result["verdict"], result["isolation"]) == ("AC", "none")
    assert done.stderr.count("\n") == done.stderr.count("no sandbox") == 1


@pytest.fixture
def launch(tmp_path):
    """A clone whose uv only records its calls, and lends the Python that runs these tests."""
    clone = write_tree(
        tmp_path / "my clone", {"pyproject.toml": "", "src/hardcase/_sandbox/native/a.c": ""}
    )
    shutil.copy(REPO / "judge.py", clone)
    python = f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'
    uv = f'#!/bin/sh\necho "$1" >> "{tmp_path}/calls"\n'
    write_tree(tmp_path, {"my clone/.venv/bin/python": python, "bin/uv": uv, "click.py": "1 / 0"})
    for script in (clone / ".venv/bin/python", tmp_path / "bin/uv"):
        script.chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    argv = [sys.executable, clone / "judge.py"]
    return lambda *args: subprocess.run(
        [*argv, *args], cwd=tmp_path, env=env, capture_output=True, text=True
    )


def test_the_launcher_sets_up_once_and_again_when_its_needs_change(launch, tmp_path):
    first, second = launch("--version"), launch("grade", "nothing", "x.py")
    assert first.stdout.startswith("hardcase")
    assert first.stderr.count("\n") == first.stderr.count("setting up") == 1
    assert second.returncode == 2
    assert "setting up" not in second.stderr
    assert (tmp_path / "calls").read_text() == "venv\npip\n"
    (tmp_path / "my clone/pyproject.toml").write_text("# changed")
    assert "setting up" in launch("--version").stderr
