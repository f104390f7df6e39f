"""What release 0.1 stored. Its `gen` and `batch` wrote the fixtures: never regenerate them."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from batch.classroom import rows_of

from hardcase._formats.load import load_problem
from hardcase._workflows.batch.results_folder import open_store


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("release-0.1"), tmp_path / "stored")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def grades(out):
    with closing(sqlite3.connect(out / "results.sqlite")) as database:
        return dict(database.execute("SELECT key, grade FROM grades"))


def test_a_problem_set_opens_whole(stored):
    problem = load_problem("double", root=stored / "set")
    assert [(case.name, case.public) for case in problem.judging.cases] == [
        *(("sample-1", True), ("small", True), ("large-max", False)),
        *(("large-drawn", False), ("large-made", False), ("found-1", False)),
    ]
    assert all(
        2 * int(case.input.read()) == int(case.answer.read()) for case in problem.judging.cases
    )
    assert [
        (each.name, each.max_score, each.requires) for each in problem.judging.scoring.members
    ] == [*(("samples", 0, ()), ("small", 40, ()), ("large", 60, ("small",)))]
    limits = problem.judging.limits
    assert (limits.time_s, limits.memory_mib, limits.allowances["python"].time_factor) == (
        2,
        128,
        2,
    )
    assert (problem.authoring.comparison.rule, problem.judging.cases[1].hint) == (
        "lines",
        "Try an odd number.",
    )
    assert (len(problem.authoring.references), problem.warnings) == (2, ())


def test_its_data_is_made_again_byte_for_byte(stored, judge):
    before = contents(stored / "set")
    for option in ("--check", "--force"):
        assert judge("gen", option, "--root", stored / "set").returncode == 0
        assert contents(stored / "set") == before


def test_batch_results_open_whole(stored):
    with open_store(stored / "results", on_wait=print) as store:
        found = {
            row.submission.id: (row.verdict, row.score, len(row.cases), row.message)
            for row in store.rows({})
        }
        assert [each.path for each in store.skipped()] == ["notes.txt"]
    assert found == {
        name: (row["verdict"], row["score"], len(row["cases"]), row["message"])
        for name, row in rows_of(stored / "results").items()
    }


def test_running_the_batch_again_regrades_and_loses_nothing(stored, judge):
    out = stored / "results"
    rows, earlier = rows_of(out), grades(out)
    options = ("--root", stored / "set", "--out", out, "--sandbox", "auto", "--json")
    summary = judge("batch", "double", stored / "class", *options).json
    assert (summary["graded"], summary["reused"]) == (3, 0)
    for name, row in rows_of(out).items():
        assert row.keys() >= rows[name].keys()
        for key in ("verdict", "score", "passed", "feedback"):
            assert row[key] == rows[name][key]
    assert rows_of(out).keys() == rows.keys()
    # Verdicts were mended since. Under new keys, no machine can reuse an old grade.
    assert earlier.items() < grades(out).items()
    assert len(grades(out)) == 2 * len(earlier)
    assert judge("batch", "double", stored / "class", *options).json["reused"] == 3
