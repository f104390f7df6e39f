"""Whatever goes wrong, the culprit is named and the old data stays whole."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hardcase._errors import JudgeError, ProblemError
from hardcase._formats.native import data_folder
from hardcase._workflows.generate import save_case

YAML = "problems/double.yaml"
GENERATOR = "generators/number.py"
SOLUTION = "reference/double/accepted/double.py"


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (GENERATOR, "1 / 0", r"(?s)generator .*number\.py \d+` failed on test random-1.*Division"),
        (GENERATOR, "print(", r"number\.py"),
        (GENERATOR, "pass", "it printed nothing"),
        (GENERATOR, "print(-1)", r"number\.py made an invalid input for test random-1 .*minimum"),
        (GENERATOR, "import os; print(int.from_bytes(os.urandom(4), 'big'))", "not repeatable"),
        (GENERATOR, "import time; print(int(time.time()))", "not repeatable"),
        (SOLUTION, "print(int(input()) + 1)", r"double\.py disagrees with .* test sample-1"),
    ],
)
def test_faulty_program(made, file, text, message):
    before = made.snapshot()
    made.write(file, text)
    with pytest.raises(JudgeError, match=message):
        made.generate()
    assert made.snapshot() == before


def test_a_crashing_reference_is_blamed_and_the_input_kept(made):
    before = made.snapshot()
    made.write(SOLUTION, "n = int(input())\nassert n < 10**10\nprint(2 * n)")
    with pytest.raises(
        JudgeError, match=r"reference is at fault on test largest.*double\.py"
    ) as error:
        made.generate()
    assert Path(str(error.value).split("kept in ")[1]).read_text() == "10000000000\n"
    assert made.snapshot() == before


def test_a_checker_that_rejects_the_answers(made):
    made.write("never.py", "exit(43)")
    made.edit(YAML, "samples:", "checker: never.py\nsamples:")
    with pytest.raises(JudgeError, match="gets WA on test sample-1"):
        made.generate()


def test_an_ignored_seed_and_equal_tests_are_named(fresh):
    fresh.write(GENERATOR, "print(2)")
    seed, equal = fresh.generate().warnings
    assert "number.py ignores its seed for test random-1" in seed
    assert equal == "tests sample-1, random-1 and random-2 have the same input"


def test_no_solution(fresh):
    (fresh.root / SOLUTION).unlink()
    with pytest.raises(ProblemError, match=r"put a solution in reference/double/accepted/"):
        fresh.generate()


@pytest.mark.parametrize("writes_that_fit", [0, 2, 4])
def test_full_disk(made, monkeypatch, writes_that_fit):
    before = made.snapshot()
    made.edit("generators/offset.py", "10", "11")
    room = iter(range(writes_that_fit))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(data_folder.os, "fsync", fsync)
    with pytest.raises(JudgeError, match=r"cannot write .*double/.*: No space left"):
        made.generate()
    assert made.snapshot() == before


KILLED = """
import os, pathlib, sys
from hardcase._judging.engine import Engine
from hardcase._formats.load import load_problem
from hardcase._workflows.generate import generate
from hardcase._formats.native import data_folder

def die(*_):
    os.kill(os.getpid(), 9)

if sys.argv[2] == "before the swap":
    data_folder._exchange = die
else:
    data_folder._exchange = lambda *_: False
    rename = pathlib.Path.rename
    pathlib.Path.rename = lambda old, new: (die if old.name == ".double.new" else rename)(old, new)
with Engine() as engine:
    generate(engine, load_problem("double", root=sys.argv[1], with_data=False))
"""


@pytest.mark.parametrize("moment", ["before the swap", "between two renames"])
def test_killed(made, moment):
    before = made.snapshot()
    made.edit(YAML, "n: max", "n: min")
    assert subprocess.run([sys.executable, "-c", KILLED, made.root, moment]).returncode == -9
    made.edit(YAML, "n: min", "n: max")
    assert made.load().judging.cases[-1].input.read() == b"10000000000\n"
    assert made.generate().redone == ()
    assert made.snapshot() == before


def test_without_an_atomic_swap(made, monkeypatch):
    monkeypatch.setattr(data_folder, "_exchange", lambda *_: False)
    made.edit(YAML, "n: max", "n: min")
    made.generate()
    assert made.load().judging.cases[-1].input.read() == b"0\n"
    assert os.listdir(made.root / "testdata") == ["double"]


def test_a_saved_input_becomes_a_test_for_good(made):
    problem = made.load()
    inputs = [b"7\n", b"8\n", b"7\n", b"2\n"]
    names = [save_case(made.engine, problem, "found by/me", content) for content in inputs]
    assert names == ["found-by-me", "found-by-me-2", "found-by-me", "sample-1"]
    assert made.generate(check=True).changes == ()
    assert [case.answer.read() for case in made.load().judging.cases[-2:]] == [b"14\n", b"16\n"]


def test_an_invalid_input_is_not_saved(made):
    before = made.snapshot(".")
    with pytest.raises(ProblemError, match="invalid"):
        save_case(made.engine, made.load(), "bad", b"-1\n")
    assert made.snapshot(".") == before
