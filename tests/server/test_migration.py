"""Format 1, as the second release wrote it, becomes the first contest."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from server.running import PASSWORD, Server, Visitor, in_minutes, text_of

pytest.importorskip("alembic")
from hardcase._judging import results
from hardcase._server.db import Database, report
from hardcase._server.db.migrations import migrate

RELEASED = Path(__file__).parent.parent / "compatibility" / "release-0.2"
FOUND = '{"input":"-1 0","expected":"-1","got":"1","verdict":"WA","message":"m","validated":false}'


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(RELEASED / "set", tmp_path / "set")
    shutil.copytree(RELEASED / "server", tmp_path / "set" / ".hardcase-data")
    return tmp_path / "set"


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def schema(path):
    with closing(sqlite3.connect(path)) as database:
        return {
            "".join(str(row).split()).replace("\\n", "").replace("\\t", "")
            for row in database.execute("SELECT name, sql FROM sqlite_master")
        }


def test_it_keeps_a_copy_and_has_the_schema_of_a_new_folder(folder, tmp_path):
    for each in (data := folder / ".hardcase-data", tmp_path / "new"):
        Database(each).close()
    assert dump(data / "hardcase.format-1.sqlite") == dump(
        shutil.copy(RELEASED / "server/hardcase.sqlite", tmp_path)
    )
    assert schema(data / "hardcase.sqlite") == schema(tmp_path / "new" / "hardcase.sqlite")


def test_one_that_is_cut_short_changes_nothing(folder, monkeypatch):
    def cut_short(connection, found):
        migrate(connection, found)
        raise KeyboardInterrupt

    before = dump(path := folder / ".hardcase-data" / "hardcase.sqlite")
    monkeypatch.setattr("hardcase._server.db.migrations.migrate", cut_short)
    with pytest.raises(KeyboardInterrupt):
        Database(path.parent)
    assert dump(path) == before


def test_everything_in_it_is_still_there_and_next_week_s_file_leaves_it_alone(folder):
    server = Server(folder, "--reset-organiser")
    server.sql("UPDATE contents SET counterexample = ? WHERE submission = 1", FOUND.encode())
    server.sql("UPDATE submissions SET verdict = NULL, rejudgings = 1 WHERE id = 2")
    sessions = server.sql("SELECT * FROM sessions WHERE user != 1")
    ((result,),) = server.sql("SELECT result FROM contents WHERE submission = 1")
    with server:
        assert server.sql("SELECT * FROM sessions") == sessions
        assert server.sql("PRAGMA foreign_key_check") == []
        organiser, ada = server.organiser(), Visitor(server).signed_in("ada", PASSWORD)
        assert "Input -1 0 Expected -1" in text_of(ada.get("/my/1"))
        assert "Accepted" in ada.settled("/my/2")
        assert report.result_in(result) == msgspec.json.decode(result, type=results.Result)
        run = server.client().get("/submissions/c8dd3f19-1efa-4d40-85c1-8bf53f0d0ec5")
        assert run.json()["stdout"] == "7\n"
        feed = server.client().get("/api/contests/first/event-feed?stream=false").text
        assert feed.count('"type":"submissions"') == feed.count('"type":"judgements"') == 5

        file, released = folder / "contest.yaml", (RELEASED / "site-gradebook.csv").read_bytes()
        file.write_text(file.read_text().replace("Spring", "Vernal"))  # the saved times still hold
        assert organiser.get("/organiser/gradebook.csv").content == released
        file.write_text(re.sub("start: .*", f"start: {in_minutes(9999)}", file.read_text()))
        assert organiser.get("/organiser/contests/first/gradebook.csv").content == released
        assert "Upcoming Vernal Cup" in text_of(ada.get("/contests"))


def test_a_stored_report_has_every_field_of_a_result():
    for stored, own in (
        (report._StoredReport, results.Result),
        (report._StoredTest, results.CaseResult),
        (report._StoredEvidence, results.Evidence),
        (report._StoredDifference, results.Difference),
        (report._StoredGroup, results.GroupResult),
        (report._StoredLimits, results.AppliedLimits),
    ):
        assert set(own.__struct_fields__) - set(stored.__struct_fields__) <= {"unjudged"}
