"""Our API, and the real clients of the two others. Each is always given this server's address."""

import base64
import importlib.util
import io
import shutil
import zipfile

import pytest
from batch.classroom import RIGHT, WRONG, require
from server.running import SECRETS

PYTHON, CPP, C = 71, 54, 50


@pytest.fixture
def api(server):
    return server.client()


@pytest.fixture
def judge0_run(api):
    def run(code, language=PYTHON, **fields):
        body = {"source_code": code, "language_id": language, **fields}
        return api.post("/submissions?wait=true&fields=*", json=body)

    return run


def test_ours_grades_and_keeps_secret_tests_secret(api):
    assert [each["id"] for each in api.get("/api/problems").json()] == ["pair", "sum"]
    body = {"problem": "sum", "language": "python", "source": WRONG}
    answer = api.post("/api/submissions?wait=true", json=body)
    assert (answer.json()["verdict"], answer.json()["secret_verdicts"]) == ("WA", ["WA"])
    assert not any(secret in answer.text for secret in SECRETS)
    assert api.get(f"/api/submissions/{answer.json()['token']}").json() == answer.json()
    assert (
        "cobol" in api.post("/api/submissions", json=body | {"language": "cobol"}).json()["error"]
    )
    assert "POST /run_code" in api.get("/docs").text
    assert "/api/submissions" in api.get("/openapi.json").json()["paths"]


def test_the_judge0_client_works_by_changing_only_the_address(server):
    require(importlib.util.find_spec("judge0"), "judge0")
    import judge0

    client = judge0.Client(endpoint=server.url)
    cases = [("1 2", "3"), ("5 5", "10  \n\n"), ("-1 -1", "-2")]
    results = judge0.run(client=client, source_code=WRONG, language=judge0.PYTHON, test_cases=cases)
    assert [str(each.status) for each in results] == ["Accepted", "Accepted", "Wrong Answer"]
    code = '#include <cstdio>\nint main() { puts("héllo"); }'
    done = judge0.run(client=client, source_code=code, language=judge0.CPP)
    assert (done.stdout, done.exit_code) == ("héllo\n", 0) and done.memory > 0


@pytest.mark.parametrize(
    ("code", "language", "status"),
    [
        ("while True: pass", PYTHON, "Time Limit Exceeded"),
        ("import time; time.sleep(60)", PYTHON, "Time Limit Exceeded"),
        ("print(", PYTHON, "Runtime Error (NZEC)"),
        ("int main() { *(volatile int *)0 = 1; }", C, "Runtime Error (SIGSEGV)"),
        ("int main( {", C, "Compilation Error"),
    ],
)
def test_judge0_s_statuses(judge0_run, code, language, status):
    answer = judge0_run(code, language, cpu_time_limit=0.3, wall_time_limit=2)
    assert answer.json()["status"]["description"] == status


def test_safe_options_arguments_and_files_reach_the_program(judge0_run):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("data/n.txt", "7")
        files.writestr("twice.h", "#define TWICE(n) (2 * (n))\n")
    code = """#include <fstream>
#include <iostream>
#include "twice.h"
int main(int, char **v) { int n; std::ifstream("data/n.txt") >> n;
  std::cout << __cplusplus << ' ' << TWICE(n) + MORE << ' ' << v[1]; }"""
    answer = judge0_run(
        code,
        CPP,
        compiler_options="-std=c++14 -O1 -DMORE=1",
        command_line_arguments="'a $b'",
        additional_files=base64.b64encode(archive.getvalue()).decode(),
    )
    assert answer.json()["stdout"] == "201402 15 a $b", answer.text


def test_judge0_s_callers_may_be_as_careless_as_judge0_lets_them(api, judge0_run):
    form = {"source_code": "ZWNobyBoaQ", "language_id": "46", "stdin": ""}  # echo hi
    answer = api.post("/submissions/?wait=true&base64_encoded=true", data=form)
    assert (answer.status_code, answer.json()["stdout"]) == (201, "aGkK")
    code = "#ifdef ONLINE_JUDGE\n#error\n#endif\nint main() { return __STDC_VERSION__ != 199901; }"
    assert judge0_run(code, C, compiler_options="--std=c99").json()["status_id"] == 3


@pytest.mark.parametrize(
    ("language", "code", "status"),
    [
        ("python", "import numpy\nassert numpy.arange(4).sum() == 6", "Success"),
        ("java", "class Main { public static void main(String[] a) { assert false; } }", "Failed"),
    ],
)
def test_run_code_has_numpy_and_java_s_assertions(api, language, code, status):
    require(language == "python" or shutil.which("javac"), "javac")
    answer = api.post("/run_code", json={"code": code, "language": language, "compile_timeout": 99})
    assert answer.json()["status"] == status
    assert ("AssertionError" in answer.json()["run_result"]["stderr"]) == (status == "Failed")


@pytest.mark.parametrize(
    "field",
    [
        {"callback_url": "http://127.0.0.1:9/"},
        {"enable_network": True},
        {"compiler_options": "-fplugin=x.so"},
        {"compiler_options": "-Wl,-T,x"},
        {"compiler_options": "@options"},
        {"cpu_time_limit": 99},
        {"language_id": 70},
        {"additional_files": "bm8gemlw"},
    ],
)
def test_what_is_not_offered_is_refused_by_name(judge0_run, field):
    answer = judge0_run("int main() {}", CPP, **field)
    assert (answer.status_code, list(answer.json())) == (422, list(field))


def test_bytes_that_are_no_text_need_base64(api, judge0_run):
    answer = judge0_run("import os; os.write(1, b'\\xff')").json()
    assert "base64_encoded" in answer["error"]
    asked = {"tokens": f"{answer['token']},unknown", "base64_encoded": "true", "fields": "stdout"}
    assert api.get("/submissions/batch", params=asked).json() == {
        "submissions": [{"stdout": "/w=="}, None]
    }


def test_the_sandbox_fusion_client_works_by_changing_only_the_address(server):
    require(importlib.util.find_spec("sandbox_fusion"), "sandbox-fusion")
    from sandbox_fusion import RunCodeRequest, run_code

    def run(code, language="python", **fields):
        request = RunCodeRequest(code=code, language=language, **fields)
        return run_code(request, endpoint=server.url, max_attempts=1)

    done = run(RIGHT, stdin="1 2")
    assert (done.status, done.run_result.stdout, done.compile_result) == ("Success", "3\n", None)
    done = run("assert 1 == 2")
    assert (done.status, done.run_result.return_code) == ("Failed", 1)
    assert "AssertionError" in done.run_result.stderr
    assert run("while True: pass", run_timeout=0.3).run_result.status == "TimeLimitExceeded"
    done = run("int main( {", "cpp", compile_timeout=60)
    assert (done.status, done.compile_result.return_code, done.run_result) == ("Failed", 1, None)
    helper = base64.b64encode(b"WORD = 'hi'").decode()
    code = "import helper; open('out', 'w').write(helper.WORD)"
    done = run(code, files={"helper.py": helper}, fetch_files=["out", "absent"])
    assert done.files == {"out": base64.b64encode(b"hi").decode()}


@pytest.mark.parametrize("name", ["../x", "/etc/x", "a/../../x"])
def test_a_file_outside_the_working_folder_is_refused(api, name):
    answer = api.post("/run_code", json={"code": "1", "language": "python", "files": {name: ""}})
    assert answer.status_code == 422


def test_a_link_that_the_program_makes_is_not_followed(server, api):
    target = server.folder / "problems" / "sum.yaml"
    code = f"import os\ntry: os.symlink({str(target)!r}, 'out')\nexcept OSError: pass"
    body = {"code": code, "language": "python", "fetch_files": ["out"]}
    answer = api.post("/run_code", json=body).json()
    assert (answer["status"], answer["files"]) == ("Success", {})
