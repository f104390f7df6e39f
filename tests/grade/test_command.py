"""judge grade, as a learner uses it."""

import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import write_tree

from hardcase import __version__

JUDGE = Path(sys.executable).with_name("judge")
FILES = {
    **{f"my tests/{n}.in": f"{n}\n" for n in range(1, 13)},
    **{f"my tests/{n}.ans": f"{2 * n}\n" for n in range(1, 13)},
    "right.py": "print(2 * int(input()))",
    # The earlier failure is the slower one, so that a second job finds the later one first.
    "wrong.py": "import sys, time\nn = int(input())\ntime.sleep(0.3 * (n == 9))\n"
    "print('\\x1b[2Jnote', file=sys.stderr)\nprint(2 * n + (n > 8))",
    "empty.py": " \n",
    "binary.py": b"\x7fELF\0\0",
    "notes.txt": "print(2)",
    "huge.py": "#" * (2 << 20),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("learner"), FILES)


def test_json_has_the_promised_shape(judge, folder, engine):
    done = judge("grade", "my tests", "right.py", "--json", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    head = {key: done.json[key] for key in ("schema", "problem", "verdict", "isolation")}
    assert head == {
        "schema": 1,
        "problem": "my tests",
        "verdict": "AC",
        "isolation": engine.isolation,
    }
    assert [case["name"] for case in done.json["cases"]] == [str(n) for n in range(1, 13)]
    assert {"verdict", "cpu_s", "wall_s", "memory_kib", "message"} < set(done.json["cases"][0])


@pytest.mark.parametrize(("options", "ran"), [(["-j1"], 9), (["-j4"], 9), (["--all"], 12)])
def test_it_stops_at_the_first_failure_in_test_order(judge, folder, options, ran):
    done = judge("grade", "my tests", "wrong.py", "--json", *options, cwd=folder)
    assert (done.returncode, done.json["verdict"]) == (1, "WA")
    assert [case["verdict"] for case in done.json["cases"]] == ["AC"] * 8 + ["WA"] * (ran - 8)


def test_the_report_explains_the_failure_and_replays_it(judge, folder):
    report = judge("grade", "my tests", "wrong.py", "--time-limit", "3", cwd=folder).stdout
    for part in ("test 9: line 1: expected 18, got 19", "input\n  9", r"\x1b[2Jnote", "s of 3 s"):
        assert part in report
    assert "\x1b" not in report
    _, *replay = shlex.split(report.rpartition("replay")[2])
    again = judge(*replay, "--json", cwd=folder).json
    assert ([case["name"] for case in again["cases"]], again["limits"]["time_s"]) == (["9"], 3)


def test_given_limits_are_exact_and_the_problems_get_an_allowance(judge, folder):
    def limits(*options):
        done = judge("grade", "my tests", "right.py", "--case", "1", "--json", *options, cwd=folder)
        return done.json["limits"]["time_s"], done.json["limits"]["memory_mib"]

    assert limits() == (5, 288)
    assert limits("--time-limit", "2", "--memory-limit", "64") == (2, 64)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["grand-lin", "right.py"], "did you mean grand-line"),
        (["my tests", "rigth.py"], "did you mean right.py"),
        (["my tests", "empty.py"], "empty.py is empty"),
        (["my tests", "binary.py"], "compiled program"),
        (["my tests", "huge.py"], "larger than"),
        (["my tests", "notes.txt"], "--language"),
        (["my tests", "right.py", "--language", "pyton"], "did you mean python"),
        (["my tests", "right.py", "--case", "13"], "no test '13'"),
        (["my tests", "right.py", "--time-limit", "nan"], "--time-limit"),
        (["my tests", "right.py", "--time-limit", "1s"], "no unit"),
        (["my tests", "right.py", "--html", "right.py"], "would be overwritten"),
        (["my tests", "right.py", "--junit", "my tests/1.ans"], "would be overwritten"),
        (["my tests", "right.py", "--jobs", "0"], "--jobs"),
        (["my tests", "right.py", "--debug"], "C and C++"),
    ],
)
def test_bad_usage_gets_one_clear_message(judge, folder, arguments, complaint):
    done = judge("grade", *arguments, cwd=folder)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_an_unwritable_cache_is_named(judge, folder):
    done = judge("grade", "my tests", "right.py", cwd=folder, env={"HARDCASE_CACHE": "/dev/null/x"})
    assert done.returncode == 3
    assert "HARDCASE_CACHE" in done.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")
def test_a_full_disk_under_the_report_is_a_judge_fault(folder):
    with open("/dev/full", "w") as full:
        argv = [JUDGE, "grade", "my tests", "right.py"]
        done = subprocess.run(argv, cwd=folder, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert "No space left" in done.stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_is_for_terminals_unless_declined(folder, no_color):
    ours, theirs = pty.openpty()
    env = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([JUDGE, "grade", "my tests", "right.py"], cwd=folder, stdout=theirs, env=env)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"accepted" in shown
    assert (b"\x1b[" in shown) == (not no_color)


def test_version_help_and_a_misspelt_command(judge):
    assert judge("--version").stdout == f"hardcase {__version__}\n"
    assert {"grade", "gen", "check", "stress", "batch"} < set(judge("--help").stdout.split())
    done = judge("grde")
    assert done.returncode == 2
    assert "did you mean grade" in done.stderr


def test_completion_in_a_real_shell(folder):
    script = (
        'eval "$(judge completion bash)"; COMP_WORDS=(judge grade gra); COMP_CWORD=2;'
        ' _judge_completion judge; echo "${COMPREPLY[@]}"'
    )
    env = os.environ | {"PATH": f"{JUDGE.parent}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], cwd=folder, env=env, capture_output=True)
    assert done.stdout == b"grand-line\n"


@pytest.mark.parametrize("module", ["click", "hardcase._judging.engine"])
def test_ctrl_c_during_start_up_prints_no_traceback(judge, folder, tmp_path, module):
    hook = (
        "import signal, sys\nsys.addaudithook(lambda event, about: event == 'import'"
        f" and about[0] == {module!r} and signal.raise_signal(signal.SIGINT))"
    )
    write_tree(tmp_path, {"sitecustomize.py": hook})
    done = judge("grade", "my tests", "right.py", cwd=folder, env={"PYTHONPATH": tmp_path})
    assert (done.returncode, done.stderr.strip()) == (130, "interrupted")


def test_a_piped_source_and_a_page_written_to_a_pipe(judge, folder):
    options = ("--language", "python", "--html", "/dev/stdout")
    done = judge("grade", "my tests", "/dev/stdin", *options, cwd=folder, input=FILES["right.py"])
    assert (done.returncode, done.stderr) == (0, "")
    verdict, page = done.stdout.split("<!", 1)
    assert "accepted" in verdict
    assert FILES["right.py"] in page and page.endswith("</html>")


def test_a_page_on_standard_output_does_not_empty_the_file_that_it_goes_to(folder, tmp_path):
    log = write_tree(tmp_path, {"log": "earlier\n"}) / "log"
    with log.open("a") as file:
        command = [JUDGE, "grade", "my tests", "right.py", "--html", "/dev/stdout"]
        subprocess.run(command, cwd=folder, stdout=file, check=True)
    assert log.read_text().startswith("earlier\nAC") and log.read_text().endswith("</html>")
