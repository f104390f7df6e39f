"""What the second release (3a6950b) wrote for a class and a contest. Never regenerate it."""

import csv
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from server.running import Server, Visitor, text_of

from hardcase._contest.course_file import read_course
from hardcase._formats.native.contest_file import read_contest
from hardcase._workflows.batch.results_folder import open_store


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("release-0.2"), tmp_path / "stored")


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_course_file_opens_whole(stored):
    course = read_course(stored / "course.yaml")
    first = course.problems["sum"]
    assert (first.weight, first.aliases) == (3, ("q1",))
    assert first.starter_code == (b"# Write your answer below.\n",)
    assert (course.title, course.attempt, course.nothing_handed_in) == ("Week 3", "last", "zero")
    assert course.deadline == datetime(2026, 3, 1, 23, 59)
    assert [course.late_penalty.percent_after(days) for days in (0, 1, 9)] == [0, 15, 50]
    assert course.students == {"Bo Ek": "bo@example.org"}
    assert [(each.points, each.deadline) for each in course.overrides] == [
        (1.5, None),
        (None, datetime(2026, 3, 4, 23, 59)),
    ]


def test_a_contest_file_opens_whole(stored):
    contest = read_contest(stored / "set")
    assert contest.problems == ("sum", "pair", "double")
    assert (contest.start, contest.duration_minutes) == ("2026-03-06T10:00:00+01:00", 300)
    assert contest.credits.source == "Spring Cup"
    assert contest.credits.line == "By The problem committee · Licence: CC BY-SA"


def test_a_class_s_results_open_whole_and_a_rerun_gives_the_same_marks(stored, judge):
    out = stored / "results"
    rows, students = table(out / "results.csv"), table(out / "students.csv")
    upload = (out / "upload" / "Grades.csv").read_bytes()
    with open_store(out, on_wait=print) as store:
        found = [(row.submission.id, row.verdict, row.passed) for row in store.rows({})]
    assert found == [(row["submission"], row["verdict"], int(row["passed"])) for row in rows]
    with closing(sqlite3.connect(out / "results.sqlite")) as database:
        earlier = set(database.execute("SELECT key, grade FROM grades"))

    command = ("batch", "auto", "class", "--root", "set", "--out", "results")
    done = judge(*command, "--roster", "Grades.csv", "--sandbox", "auto", cwd=stored)
    assert done.returncode == 0, done.stderr
    assert (out / "upload" / "Grades.csv").read_bytes() == upload
    for old, new in zip(students, table(out / "students.csv"), strict=True):
        assert list(new.items())[: len(old)] == list(old.items())
    assert sorted(row["submission"] for row in table(out / "results.csv")) == sorted(
        row["submission"] for row in rows
    )
    with closing(sqlite3.connect(out / "results.sqlite")) as database:
        assert earlier <= set(database.execute("SELECT key, grade FROM grades"))


def test_a_server_s_data_opens_whole(stored):
    server = Server(stored / "set", "--data", stored / "server", "--reset-organiser")
    with server:
        organiser = server.organiser()
        gradebook = organiser.get("/organiser/gradebook.csv").content
        # The stored start is a moment, so the penalties are the same in every time zone.
        assert gradebook == (stored / "site-gradebook.csv").read_bytes()
        bo = Visitor(server).signed_in("bo", "a-password")
        assert "'(' was never closed" in text_of(bo.get("/my/4"))
        assert bo.get("/my/1").status_code == 404
        api = server.client()
        graded = api.get("/api/submissions/c7d9faed-e844-4b87-bd06-c8bff4a50205").json()
        assert (graded["verdict"], graded["secret_verdicts"]) == ("AC", ["AC", "AC"])
