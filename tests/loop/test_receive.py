import http.client
import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from hardcase import ProblemError, load_problem
from hardcase._formats.companion import parse_problem, save_problem
from hardcase._problem.tasks import NamedFiles
from hardcase._server.companion import MOST_BODY_MIB, CompanionListener

SENT = {
    "name": "A. Two Numbers",
    "group": "Practice",
    "url": "https://judge.example/a",
    "interactive": False,
    "memoryLimit": 64,
    "timeLimit": 1500,
    "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "4 5\r\n", "output": "9"}],
    "testType": "single",
    "input": {"type": "stdin"},
    "output": {"type": "stdout"},
    "languages": {"java": {"mainClass": "Main", "taskClass": "ATwoNumbers"}},
    "batch": {"id": "b", "size": 1},
}


def post(port, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
    try:
        connection.request("POST", "/", body, {"Content-Type": "application/json"} | headers)
        return connection.getresponse().status
    finally:
        connection.close()


def saved(folder, **changes):
    return save_problem(parse_problem(json.dumps(SENT | changes).encode()), folder)


def test_a_contest_arrives_and_is_graded(desk, tmp_path):
    command = [Path(sys.executable).with_name("judge"), "receive", "--port", "0", "--once"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as listening:
        try:
            port = int(re.search(r"port (\d+)", listening.stderr.readline())[1])
            for name in ("A. Two Numbers", "B. Två tal"):
                body = json.dumps(SENT | {"name": name, "batch": {"id": "b", "size": 2}})
                assert post(port, body, Origin="chrome-extension://abcdef") == 200
            assert listening.wait(20) == 0
        finally:
            listening.kill()
        assert "b-två-tal: B. Två tal (2 samples)" in listening.stdout.read()
    result = desk("grade", "a-two-numbers", "sum.py", "--json").json
    assert (result["verdict"], result["total_cases"]) == ("AC", 2)
    limits = load_problem(tmp_path / "a-two-numbers").judging.limits
    assert (limits.time_s, limits.memory_mib) == (1.5, 64)


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (SENT, {"Origin": "https://page.example"}, 403),
        (SENT, {"Origin": "http://localhost:8000"}, 403),
        (SENT, {"Origin": "null"}, 403),
        (SENT, {"Host": "page.example:10043"}, 403),
        (SENT, {"Content-Type": "text/plain"}, 415),
        (SENT, {"Content-Length": str((MOST_BODY_MIB << 20) + 1)}, 413),
        (SENT | {"tests": "none"}, {}, 400),
        (SENT | {"timeLimit": -1}, {}, 400),
    ],
)
def test_only_the_extension_is_heard(body, headers, status):
    with CompanionListener(0, parse_problem) as listener:
        threading.Thread(target=listener.handle_request, daemon=True).start()
        assert post(listener.server_address[1], json.dumps(body).encode(), **headers) == status
        assert isinstance(listener.arrivals.get(timeout=20), str)


@pytest.mark.parametrize(
    "name", ["../../up", "/etc/x", "-rf", ".", "a\nchecker: x", "\0", "no", "007"]
)
def test_a_name_is_text_and_never_a_path(tmp_path, name):
    folder = Path(saved(tmp_path / "out", name=name).folder)
    assert folder.parent == tmp_path / "out" and re.fullmatch(r"\w[\w-]*", folder.name)
    problem = load_problem(folder)
    assert (problem.title, problem.judging.checkers) == (" ".join(name.split()), ())


def test_file_names_are_kept_unless_they_are_paths(tmp_path):
    streams = {"input": {"type": "file", "fileName": "a.in"}, "output": {"type": "stdout"}}
    assert load_problem(saved(tmp_path, **streams).folder).judging.task == NamedFiles("a.in", None)
    with pytest.raises(ProblemError, match="not a plain file name"):
        saved(tmp_path, output={"type": "file", "fileName": "../a.out"})


def test_nothing_is_overwritten(tmp_path):
    first = saved(tmp_path)
    assert (saved(tmp_path).folder, saved(tmp_path).new) == (first.folder, False)
    assert saved(tmp_path, tests=[{"input": "0", "output": "0"}]).folder == f"{first.folder}-2"
    assert len(load_problem(first.folder).judging.cases) == 2


def test_an_interactive_sample_is_no_answer(tmp_path):
    received = saved(tmp_path, interactive=True)
    problem = load_problem(received.folder)
    assert (len(problem.judging.cases), len(problem.authoring.unanswered)) == (0, 2)
    assert "interactive" in received.warnings[0]
