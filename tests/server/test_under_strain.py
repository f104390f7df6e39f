"""Crashes, floods and other machines."""

import importlib.util
import json
import random
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from batch.classroom import RIGHT, corpus, require, wait_until
from batch.loopback_cluster import Cluster
from server.running import Server, make_problem_set, text_of

pytest.importorskip("sqlalchemy")
from hardcase._server.db import Database
from hardcase._server.refusals import RefusedError
from hardcase._server.work_queue import WorkQueue


@pytest.mark.slow
def test_after_kills_at_any_moment_nothing_acknowledged_is_lost_and_the_feed_has_no_gap(tmp_path):
    import httpx

    sources, verdicts = corpus(40, "import time; time.sleep(0.05)\n")
    choose, expected, heard, token = random.Random(0), {}, [], {}
    with Server(make_problem_set(tmp_path), "--jobs", "2") as server:
        organiser = server.organiser()
        learners = server.learners(organiser, *(f"u{n}" for n in range(10)))
        api, base = server.client(), "/api/contests/practice"
        run = api.post("/submissions", json={"source_code": "print(7)", "language_id": 71}).json()

        def listen():
            feed = api.get(f"{base}/event-feed", params={"stream": "false"} | token)
            heard.extend(map(json.loads, feed.text.splitlines()))
            token["since_token"] = heard[-1]["token"]
            return [
                (e["data"]["submission_id"], e["data"]["judgement_type_id"])
                for e in heard
                if e["type"] == "judgements"
            ]

        def submit(number, name):
            """Someone who gets no answer sends the same form again."""
            fields = {"code": sources[name], "language": "python", "once": name}
            with suppress(httpx.TransportError):
                answer = learners[number % 10].post("/problems/sum", **fields)
                expected[answer.headers["location"].removeprefix("/my/")] = verdicts[name]
                return True

        waiting = list(enumerate(sources))
        for _ in range(3):
            listen()
            killer = threading.Timer(choose.uniform(0.03, 0.2), server.kill)
            killer.start()
            while waiting and submit(*waiting[0]):
                waiting.pop(0)
            killer.join()
            server.start(server.port)
        assert all(submit(*each) for each in waiting) and len(expected) == len(sources)
        assert "password" not in server.log() and organiser.get("/").status_code == 200
        wait_until(lambda: len(listen()) >= len(expected), "every grade")
        wait_until(lambda: api.get(f"/submissions/{run['token']}").json()["stdout"], "the run")
        assert sorted(listen()) == sorted(expected.items())
        assert sorted(e["id"] for e in heard if e["type"] == "submissions") == sorted(expected)


def test_work_goes_on_once_a_full_disk_has_room(tmp_path):
    db, queue = Database(tmp_path), WorkQueue(1)
    db.executions.add({"run": b"{}"})

    def finish(most_pages):
        with db.executions._write() as session:  # SQLite then fails as it does on a full disk
            session.connection().exec_driver_sql(f"PRAGMA max_page_count = {most_pages[0]}")
            db.executions.finish("run", bytes(100_000))

    room = [1]
    with pytest.raises(RefusedError, match="disk is full"):
        finish(room)
    done = queue.add("api", lambda: queue.once_there_is_room(lambda: finish(room)))
    wait_until(lambda: queue.is_disk_full, "the refusal")
    assert db.executions.waiting() == ["run"]
    room[0] = 10_000
    done.result(30)
    assert db.executions.waiting() == [] and not queue.is_disk_full
    queue.close()
    db.close()


def test_the_oldest_finished_runs_make_way_for_new_ones(tmp_path, monkeypatch):
    monkeypatch.setattr("hardcase._server.db.executions.MOST_KEPT_BYTES", 3500)
    with closing(Database(tmp_path)) as db:
        db.executions.add({"waiting": b"{}"})
        for token in "abcde":
            db.executions.add({token: b"{}"})
            db.executions.finish(token, bytes(1000))
        assert [t for t in ("waiting", *"abcde") if db.executions.get(t)] == ["waiting", *"cde"]


@pytest.mark.slow
def test_a_call_ends_with_its_caller_and_one_that_cannot_start_in_time_gets_504(tmp_path):
    import httpx

    hanging = {"code": "import time; time.sleep(99)", "language": "python", "run_timeout": 99}
    with Server(make_problem_set(tmp_path), "--jobs", "1") as server:
        api = server.client()
        with ThreadPoolExecutor(4) as pool:
            calls = [
                pool.submit(api.post, "/run_code", json=hanging, timeout=9.5) for _ in range(3)
            ]
            wait_until(lambda: api.get("/workers").json()[0]["size"] == 2, "the calls")
            quick = {"code": "print(1)", "language": "python"}
            assert api.post("/run_code", json=quick | {"compile_timeout": 0.1}).status_code == 504
        assert {type(call.exception()) for call in calls} == {httpx.ReadTimeout}
        assert api.post("/run_code", json=quick).json()["status"] == "Success"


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
        pages = [
            ann.post("/problems/sum", code=RIGHT, language="python", page="/problems/sum")
            for _ in range(11)
        ]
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
        database.execute("PRAGMA user_version = 3")
    assert "is format 3" in judge("serve", "--port", 0, cwd=tmp_path).stderr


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
