"""What a teacher would not expect is said, or does not happen."""

import csv

import pytest
from support import write_tree

RIGHT = "print(3)"


@pytest.fixture
def batch(judge, tmp_path):
    write_tree(tmp_path, {"t/1.in": "1 2\n", "t/1.ans": "3\n"})

    def run(folder, files, *options, out="out"):
        write_tree(tmp_path / folder, files)
        done = judge("batch", "t", folder, "--out", out, *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        with (tmp_path / out / "results.csv").open(encoding="utf-8-sig") as table:
            return {row["submission"]: row["verdict"] for row in csv.DictReader(table)}, done.stderr

    return run


def test_an_unused_module_is_not_a_rival_program(batch):
    files = {"cy/lab1.py": RIGHT, "cy/utils.py": "def f():\n    pass\n", "ada.py": RIGHT}
    assert batch("class", files)[0] == {"ada": "AC", "cy": "AC"}


def test_submissions_that_leave_the_reports_are_named(batch):
    assert batch("class", {"ada.py": RIGHT, "bo.py": RIGHT})[1] == ""
    assert "2 submissions of the last run (ada, bo)" in batch("late", {"cy.py": RIGHT})[1]


def test_the_guess_about_folders_is_announced_and_can_be_overruled(batch):
    files = {f"{who}/{name}.py": f"{RIGHT} # {name}" for who in ("ada", "bo") for name in "xy"}
    rows, warnings = batch("class", files)
    assert len(rows) == 4
    assert "--folders students" in warnings
    assert set(batch("class", files, "--folders", "students")[0]) == {
        *("ada", "ada/y.py", "bo", "bo/y.py")
    }
    rows, _ = batch("models", {"a/17.py": RIGHT, "b/17.py": RIGHT}, "--folders", "groups")
    assert set(rows) == {"a/17", "b/17"}


def test_earlier_results_are_not_a_student(batch):
    files = {"ada.py": RIGHT, "bo.py": RIGHT}
    batch("class", files, out="class/first")
    assert set(batch("class", files, out="class/second")[0]) == {"ada", "bo"}
