"""`judge grade FILE`, and --watch."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import write_tree

from hardcase import HardcaseError
from hardcase._formats.beside import problem_beside


def pairs(*names):
    return {f"{name}.{ending}": "1\n" for name in names for ending in ("in", "ans")}


@pytest.mark.parametrize(
    ("source", "files", "names"),
    [
        ("sol.py", pairs("1", "2"), ["1", "2"]),
        ("sol.py", pairs("tests/1", "old/2"), ["1"]),
        ("sol.py", pairs("1", "samples/2", "other-problem/3"), ["1", "samples/2"]),
        ("a.py", pairs("a1", "A-2", "ab1", "b1") | {"b.py": "1"}, ["A-2", "a1"]),
        ("a.py", pairs("a/1", "b/2"), ["1"]),
        ("a.py", pairs("tests/A/1", "tests/B/2"), ["1"]),
        ("1.py", pairs("1", "2"), ["1", "2"]),
        ("1.py", pairs("1", "2") | {"2.py": "1"}, ["1"]),
        ("a.py", pairs("x/7") | {"problem.yaml": "format: 1\ntests: x"}, ["7"]),
        ("submissions/accepted/a.py", pairs("data/secret/1") | {"problem.yaml": ""}, ["secret/1"]),
    ],
)
def test_the_tests_beside_a_source(tmp_path, source, files, names):
    write_tree(tmp_path, files | {source: "1"})
    assert sorted(case.name for case in problem_beside(tmp_path / source).judging.cases) == names


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (pairs("elsewhere/1"), "found no tests beside"),
        (pairs("a1", "b1"), "another problem's"),
        (pairs("knapsack1") | {"knapsack.py": "1"}, "another problem's"),
    ],
)
def test_another_problems_tests_are_never_taken(tmp_path, files, words):
    write_tree(tmp_path, files | {"c.py": "1"})
    with pytest.raises(HardcaseError, match=words):
        problem_beside(tmp_path / "c.py")


def test_grade_says_which_tests_it_found(desk):
    done = desk("grade", "sum.py")
    assert (done.returncode, done.stderr) == (0, "1 test from tests: 1\n")
    assert "Missing argument 'FILE'" in desk("grade", "tests").stderr


def test_watch_grades_each_save_of_the_source_or_a_test(desk, tmp_path):
    command = [Path(sys.executable).with_name("judge"), "grade", "sum.py", "--watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--html", "r.html"], cwd=tmp_path, **pipes) as watching:

        def verdict_after(name, text):
            (tmp_path / "saving").write_text(text)
            (tmp_path / "saving").replace(tmp_path / name)
            return json.loads(watching.stdout.readline())["verdict"]

        try:
            assert json.loads(watching.stdout.readline())["verdict"] == "AC"
            assert verdict_after("sum.py", "print(4)") == "WA"
            assert verdict_after("tests/1.out", "4") == "AC"
        finally:
            watching.send_signal(signal.SIGINT)
        assert watching.wait() == 130
