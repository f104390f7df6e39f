"""Runs the programs beside it, and answers for them by the problem package format's rules.

adapter.json names the programs, each with its convention (icpc or testlib). A test group may
pass one argument to say what becomes of a checker's score:

    partial      it is passed on (without an argument, it is dropped)
    up_to=P      score.txt gets the test's points, out of P
    always=P     score.txt gets P, whatever the checker says
"""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, Any

# Not resolved: some tools build in a folder of links to these files.
HERE = Path(__file__).absolute().parent
ACCEPTED, REJECTED, BROKEN = 42, 43, 1
TESTLIB_REJECTIONS = (1, 2, 4, 8)
TESTLIB_POINTS = 7


def command(program: dict[str, Any], *arguments: object) -> list[str]:
    path = HERE / program["path"]
    start = [sys.executable, str(path)] if program["python"] else [str(path)]
    return start + [str(argument) for argument in arguments]


def run_testlib(arguments: list[str], feedback: Path) -> int:
    done = subprocess.run(arguments, stderr=subprocess.PIPE, check=False)
    with (feedback / "judgemessage.txt").open("ab") as message:
        message.write(done.stderr)
    points = re.match(rb"\s*points (\S+)", done.stderr)
    if done.returncode == TESTLIB_POINTS and points:
        (feedback / "score.txt").write_bytes(points[1])
        return ACCEPTED
    if percent := re.match(rb"partially correct \((\d+)\)", done.stderr):
        (feedback / "score_multiplier.txt").write_text(str(int(percent[1]) / 100))
        return ACCEPTED
    # Python also exits with 1 when it crashes.
    if done.returncode in TESTLIB_REJECTIONS and b"Traceback (most recent" not in done.stderr:
        return REJECTED
    return ACCEPTED if done.returncode == 0 else BROKEN


def run_icpc(arguments: list[str], stdin: IO[bytes] | None = None) -> int:
    status = subprocess.run(arguments, stdin=stdin, check=False).returncode
    return status if status in (ACCEPTED, REJECTED) else BROKEN


def judge(programs: dict[str, Any], test: str, answer: str, feedback: Path, output: Path) -> int:
    interactor, checker = programs.get("interactor"), programs.get("checker")
    output.touch()
    if interactor and interactor["protocol"] == "icpc":
        return run_icpc(command(interactor, test, answer, f"{feedback}/"))
    if interactor:
        status = run_testlib(command(interactor, test, output, answer), feedback)
        if status != ACCEPTED or not checker:
            return status
    else:
        with output.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
    assert checker
    if checker["protocol"] == "testlib":
        return run_testlib(command(checker, test, output, answer), feedback)
    with output.open("rb") as stdin:
        return run_icpc(command(checker, test, answer, f"{feedback}/"), stdin)


def settle_score(feedback: Path, rule: str, accepted: bool) -> None:
    if accepted and rule == "partial":
        return
    given = {}
    for name in ("score.txt", "score_multiplier.txt"):
        if (feedback / name).exists():
            given[name] = float((feedback / name).read_text())
            (feedback / name).unlink()
    kind, _, points = rule.partition("=")
    if accepted and kind == "up_to":
        share = given.get("score_multiplier.txt", 1.0)
        (feedback / "score.txt").write_text(f"{given.get('score.txt', float(points) * share)}\n")
    elif accepted and kind == "always":
        (feedback / "score.txt").write_text(f"{points}\n")


def main() -> int:
    programs = json.loads((HERE / "adapter.json").read_text())
    if "validator" in programs:
        validator = programs["validator"]
        status = subprocess.run(command(validator, *sys.argv[1:]), check=False).returncode
        valid = status == (0 if validator["protocol"] == "testlib" else ACCEPTED)
        return ACCEPTED if valid else REJECTED
    feedback = Path(sys.argv[3])
    with tempfile.TemporaryDirectory(dir=feedback) as folder:
        status = judge(programs, sys.argv[1], sys.argv[2], feedback, Path(folder, "output"))
    settle_score(feedback, "".join(sys.argv[4:5]), status == ACCEPTED)
    return status


if __name__ == "__main__":
    sys.exit(main())
