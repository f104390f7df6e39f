"""Crashes, floods and other machines."""

import importlib.util
import json
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from batch.classroom import RIGHT, corpus, require, wait_until
from batch.loopback_cluster import Cluster
from server.running import Server, make_problem_set, text_of

from hardcase._server.refusals import RefusedError
from hardcase._server.work_queue import WorkQueue

# Records each time that a submission is given a verdict.
COUNT_GRADES = """
CREATE TABLE gradings (token);
CREATE TRIGGER counted AFTER UPDATE OF verdict ON submissions
BEGIN INSERT INTO gradings VALUES (new.token); END;
"""


@pytest.mark.slow
def test_after_a_kill_each_acknowledged_submission_is_graded_once(tmp_path):
    sources, verdicts = corpus(9, "import time; time.sleep(0.15)\n")
    path = tmp_path / ".hardcase-data" / "hardcase.sqlite"
    with (
        Server(make_problem_set(tmp_path), "--jobs", "2") as server,
        closing(sqlite3.connect(path)) as database,
    ):
        database.executescript(COUNT_GRADES)
        organiser, api, expected = server.organiser(), server.client(), {}
        for name, code in sources.items():
            body = {"problem": "sum", "language": "python", "source": code}
            expected[api.post("/api/submissions", json=body).json()["token"]] = verdicts[name]
        run = api.post("/submissions", json={"source_code": "print(7)", "language_id": 71}).json()

        def graded():
            return [token for (token,) in database.execute("SELECT token FROM gradings")]

        wait_until(graded, "a grade")
        server.kill()
        assert len(graded()) < len(expected)
        server.start(server.port)
        assert "password" not in server.log() and organiser.get("/").status_code == 200
        wait_until(lambda: len(graded()) >= len(expected), "every grade")
        wait_until(lambda: api.get(f"/submissions/{run['token']}").json()["stdout"], "the run")
        assert sorted(graded()) == sorted(expected)
        assert {t: api.get(f"/api/submissions/{t}").json()["verdict"] for t in expected} == expected


def test_owners_take_turns_and_background_work_waits_for_them():
    queue, gate, order = WorkQueue(1), threading.Event(), []
    queue.add("flood", gate.wait)
    last = [queue.add("flood", lambda: order.append("flood")) for _ in range(3)][-1]
    queue.add("other", lambda: order.append("other"))
    searched = threading.Event()
    queue.add_to_background(searched.set)
    with pytest.raises(RefusedError, match="at most 3 of yours"):
        queue.check_room("flood", 3)
    queue.check_room("other", 3)
    assert not searched.wait(0.1)
    gate.set()
    last.result(30)
    assert order == ["other", "flood", "flood", "flood"] and searched.wait(30)
    queue.close()


def test_a_full_queue_a_high_rate_and_a_large_body_are_refused(tmp_path):
    with Server(make_problem_set(tmp_path), "--jobs", "1") as server:
        (ann,), api = server.learners(server.organiser(), "ann"), server.client()
        api.post(
            "/submissions", json={"source_code": "import time; time.sleep(9)", "language_id": 71}
        )
        wait_until(lambda: api.get("/workers").json()[0]["size"] == 0, "the sleeper to start")
        pages = [ann.post("/problems/sum", code=RIGHT, language="python") for _ in range(11)]
        assert [page.status_code for page in pages] == [303] * 5 + [503] * 5 + [429]
        assert "queue is full" in text_of(pages[5]) and "map(int" in pages[5].text
        assert "Waiting in the queue" in text_of(ann.get("/my/1"))
        headers = {"content-type": "application/json"}
        for content in (b" " * (17 << 20), iter([b" " * (1 << 20)] * 17)):
            assert api.post("/run_code", content=content, headers=headers).status_code == 413
        assert api.post("/run_code", content="[" * 100_000, headers=headers).status_code == 400


def test_a_toolchain_that_is_installed_later_needs_no_restart(tmp_path, monkeypatch):
    tool = tmp_path / "bin" / "lateperl"
    tool.parent.mkdir()
    late = {"name": "Late", "extensions": [".late"], "tool": [str(tool)]}
    late["run"] = ["{tool}", "{program}/{entry}"]
    (tmp_path / "l.yaml").write_text(json.dumps({"format": 1, "languages": {"late": late}}))
    monkeypatch.setenv("HARDCASE_LANGUAGES", str(tmp_path / "l.yaml"))
    require(shutil.which("perl"), "perl")
    with Server(make_problem_set(tmp_path / "set")) as server:
        body = {"code": "print 7", "language": "late"}
        assert server.client().post("/run_code", json=body).json()["status"] == "SandboxError"
        tool.symlink_to(shutil.which("perl"))
        answer = server.client().post("/run_code", json=body).json()
        assert answer["run_result"]["stdout"] == "7", answer


@pytest.mark.slow
def test_it_does_not_start_without_a_sandbox_or_on_data_that_it_cannot_use(judge, tmp_path):
    with Server(make_problem_set(tmp_path)):
        assert "another server is using" in judge("serve", "--port", 0, cwd=tmp_path).stderr
    done = judge("serve", "--port", 0, cwd=tmp_path, env={"HARDCASE_BACKEND": "none"}, timeout=30)
    assert done.returncode != 0 and "sandbox" in done.stderr
    with closing(sqlite3.connect(tmp_path / ".hardcase-data" / "hardcase.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    assert "is format 2" in judge("serve", "--port", 0, cwd=tmp_path).stderr


@pytest.mark.slow
def test_a_cluster_does_the_grading(tmp_path):
    require(importlib.util.find_spec("distributed"), "dask.distributed")
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        cluster.start_worker("one")
        with Server(make_problem_set(tmp_path / "set"), "--scheduler", cluster.address) as server:
            (ann,) = server.learners(server.organiser(), "ann")
            cluster.await_workers("one")
            assert "Accepted" in ann.settled(ann.submit("pair", RIGHT))
    assert (tmp_path / "one" / "cache" / "cluster-problems").is_dir()
