import importlib.util
import json
import shutil
import signal
import socket
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from batch.classroom import (
    RIGHT,
    RIGHT_IN_C,
    SUM_YAML,
    corpus,
    grades_stored,
    make_problem,
    require,
    rows_of,
    start_judge,
    verdicts_of,
    wait_until,
    write_records,
)
from batch.loopback_cluster import Cluster
from support import write_tree

from hardcase._errors import UsageError
from hardcase._formats.load import load_problem
from hardcase._jobs.cluster import ClusterAddress
from hardcase._jobs.executors import open_executor
from hardcase._jobs.job import Job
from hardcase._judging.grade import GradeOptions
from hardcase._problem.source import source_from_text

SLOWLY = "import time; time.sleep(0.1)\n"
CHECKER = "import sys\nsys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n"


@pytest.fixture(autouse=True)
def dask():
    require(importlib.util.find_spec("distributed"), "dask.distributed")


def deliveries(address):
    """Count, by worker, the problems that have arrived there."""
    from distributed import Client

    with Client(address, set_as_default=False) as client:
        return Counter(event["worker"] for _, event in client.get_events("hardcase"))


@pytest.mark.slow
def test_a_worker_killed_mid_run_costs_no_submission_its_one_result(judge, tmp_path):
    sources, verdicts = corpus(18, SLOWLY)
    records = write_records(tmp_path / "in.jsonl", sources)
    problem = make_problem(tmp_path / "client", SUM_YAML + "checker: check.py\n")
    write_tree(tmp_path / "client", {"check.py": CHECKER})
    out = tmp_path / "out"
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        for name in ("one", "two"):
            cluster.start_worker(name)
        cluster.await_workers("one", "two")
        listeners = cluster.listeners()
        assert len(listeners) >= 5 and set(listeners) == {"127.0.0.1"}

        command = ("batch", problem, records, "--scheduler", cluster.address, "--json")
        with start_judge(*command, "--out", out) as run:
            wait_until(lambda: "two" in {grade.worker for grade in grades_stored(out)}, "a grade")
            cluster.kill("two")
            assert len(grades_stored(out)) < len(sources)
            stdout, stderr = run.communicate(timeout=300)
        assert (run.returncode, "Traceback" in stderr) == (0, False), stderr
        assert json.loads(stdout)["graded"] == len(sources)

        write_records(tmp_path / "in.jsonl", sources | {"late": RIGHT})
        assert judge(*command, "--out", out).json["graded"] == 1
        assert list(deliveries(cluster.address).values()) == [1, 1]

    rows = rows_of(out)
    assert {row["worker"] for row in rows.values()} == {"one", "two"}
    assert {row["isolation"] for row in rows.values()} <= {"namespaces", "landlock"}
    judge("batch", problem, records, "--out", tmp_path / "local", "--jobs", "6")
    assert verdicts_of(out) == verdicts_of(tmp_path / "local") == verdicts | {"late": "AC"}


@pytest.mark.slow
def test_a_worker_that_stops_answering_holds_up_nothing(tmp_path):
    sources, verdicts = corpus(12, SLOWLY)
    records, out = write_records(tmp_path / "in.jsonl", sources), tmp_path / "out"
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        for name in ("one", "two", "three"):
            cluster.start_worker(name, "--no-nanny")
        cluster.await_workers("one", "two", "three")
        cluster.processes["three"].send_signal(signal.SIGSTOP)  # before it is asked anything
        command = ("batch", make_problem(tmp_path), records, "--scheduler", cluster.address)
        with start_judge(*command, "--out", out) as run:
            wait_until(lambda: "two" in {grade.worker for grade in grades_stored(out)}, "a grade")
            cluster.processes["two"].send_signal(signal.SIGSTOP)  # with work in hand
            _, stderr = run.communicate(timeout=120)
    assert (run.returncode, verdicts_of(out)) == (0, verdicts), stderr


@pytest.mark.slow
def test_threads_can_each_wait_for_a_job_of_their_own(tmp_path):
    """As the server's do."""
    problem = load_problem(make_problem(tmp_path))
    sources, verdicts = corpus(6)
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        cluster.start_worker("one", "--no-nanny")
        options = {"jobs": None, "sandbox": "required", "patience_s": 120, "warn": print}
        with open_executor(ClusterAddress(cluster.address), **options) as executor:

            def verdict(code):
                source = source_from_text(code, language="python")
                done = executor.grade(Job(problem=problem, source=source, options=GradeOptions()))
                return done.worker, done.result.verdict

            with ThreadPoolExecutor(3) as threads:
                found = list(threads.map(verdict, sources.values()))
    assert found == [("one", each) for each in verdicts.values()]


@pytest.mark.slow
def test_an_unfit_worker_never_yields_a_verdict(judge, tmp_path):
    """The client has neither sandbox nor compiler, and needs none."""
    write_tree(tmp_path, {"sum/1.in": "1 2\n", "sum/1.ans": "3\n", "class/c.c": RIGHT_IN_C})
    write_tree(tmp_path / "class", {f"p{n}.py": f"# {n}\n{RIGHT}" for n in range(4)})
    out = tmp_path / "out"
    bare = {"HARDCASE_BACKEND": "none", "PATH": str(tmp_path)}
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        cluster.start_worker("no-sandbox", "--no-nanny", HARDCASE_BACKEND="none")
        cluster.start_worker("no-compiler", "--no-nanny", PATH=str(tmp_path))
        cluster.await_workers("no-sandbox", "no-compiler")
        command = ("batch", tmp_path / "sum", tmp_path / "class", "--out", out)
        command += ("--scheduler", cluster.address)
        run = judge(*command, "--wait-for-workers", "0", env=bare)

        with start_judge(*command, "--wait-for-workers", "300") as orphan:
            next(line for line in orphan.stderr if "waiting up to" in line)
            cluster.kill("scheduler")
            last_words = orphan.stderr.read()
            orphan.wait()
        assert (orphan.returncode, last_words.count("\n")) == (3, 1), last_words
        assert "lost the Dask scheduler" in last_words
    rows = rows_of(out)
    assert (run.returncode, rows["c"]["verdict"], rows["c"]["score"]) == (3, "JE", None)
    assert "no worker can grade c" in rows.pop("c")["message"]
    assert {(row["verdict"], row["worker"]) for row in rows.values()} == {("AC", "no-compiler")}
    assert "worker no-sandbox gets no python submissions: a sandbox is required" in run.stderr
    assert "worker no-compiler gets no c submissions" in run.stderr


@pytest.mark.slow
def test_tls_and_workers_that_come_late_and_replace_each_other(judge, tmp_path):
    require(shutil.which("openssl"), "openssl")
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    subprocess.run(
        ["openssl", *request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    tls = ("--tls-ca-file", cert, "--tls-cert", cert, "--tls-key", key)
    sources, verdicts = corpus(6, SLOWLY)
    records, out = write_records(tmp_path / "in.jsonl", sources), tmp_path / "out"
    with Cluster(tmp_path, "--protocol", "tls", *tls) as cluster:
        cluster.start_scheduler()
        assert cluster.address.startswith("tls://127.0.0.1:")
        command = ("batch", make_problem(tmp_path), records, "--out", out)
        command += ("--scheduler", cluster.address, "--wait-for-workers", "120")
        refused = judge(*command, "--scheduler", cluster.address.replace("tls:", "tcp:"))
        assert (refused.returncode, "cannot reach" in refused.stderr) == (2, True)
        with start_judge(*command, *tls) as run:
            assert "waiting up to 120 s for a worker" in run.stderr.readline()
            cluster.start_worker("late", "--no-nanny")
            wait_until(lambda: grades_stored(out), "a grade")
            cluster.kill("late")
            cluster.start_worker("later", "--no-nanny")
            run.communicate(timeout=300)
    assert (run.returncode, verdicts_of(out)) == (0, verdicts)
    assert {row["worker"] for row in rows_of(out).values()} == {"late", "later"}


def test_a_scheduler_that_is_not_there(judge, tmp_path):
    records = write_records(tmp_path / "in.jsonl", {"a": RIGHT})
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        run = judge(
            *("batch", make_problem(tmp_path), records, "--out", tmp_path / "out"),
            *("--scheduler", address),
            env={"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"},
        )
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert f"cannot reach the Dask scheduler at {address}" in run.stderr


@pytest.mark.parametrize(
    ("address", "with_tls", "reason"),
    [
        ("", False, "cannot use the scheduler address"),
        ("127.0.0.1:port", False, "cannot use the scheduler address"),
        ("http://127.0.0.1:8787", False, "unknown address scheme"),
        ("tls://127.0.0.1:8786", False, "needs --tls-ca-file"),
        ("tcp://127.0.0.1:8786", True, "starts with tls://"),
    ],
)
def test_an_address_that_cannot_work_is_refused_before_connecting(address, with_tls, reason):
    from distributed import Security

    from hardcase._jobs.cluster.connection import _check_address

    with pytest.raises(UsageError, match=reason):
        _check_address(address, Security(require_encryption=with_tls))
