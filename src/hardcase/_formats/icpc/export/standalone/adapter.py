"""Runs the programs beside it, and answers for them by the problem package format's rules.

adapter.json names the programs, each with its convention (icpc, testlib or cms). A test group may
pass one argument to say what becomes of a checker's score:

    partial      it is passed on (without an argument, it is dropped)
    up_to=P      score.txt gets the test's points, out of P
    always=P     score.txt gets P, whatever the checker says

Where the score is not used, part of the points is a wrong answer. The exceptions are the inputs
in adapter.json's `partly_scored`, which earn part of their points in another group.
"""

from __future__ import annotations

import hashlib
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, Any, NamedTuple

# Not resolved: some tools build in a folder of links to these files.
HERE = Path(__file__).absolute().parent
ACCEPTED, REJECTED, BROKEN = 42, 43, 1
TESTLIB_REJECTIONS = (1, 2, 4, 8)
TESTLIB_POINTS = 7
TESTSYS_PARTIAL_BASE = 50
TESTLIB_WORDS = ("ok ", "wrong answer ", "wrong output format ", "points ", "FAIL ", "unexpected ")
# Python also exits with 1 when it crashes.
CRASH = r"(?m)^(Traceback \(most recent|\w+Error\b.*:)"


class Judgement(NamedTuple):
    status: int
    points: float | None = None
    fraction: float | None = None


def read_testlib(status: int, stderr: str) -> Judgement:
    """_pc(n) exits with n, which may be another outcome's status too, so its words decide."""
    for number, line in enumerate(stderr.split("\n")):
        found = re.search(r"partially correct \((\d{1,9})\)", line)
        if found and not line.startswith(TESTLIB_WORDS):
            percent = int(found[1])
            statuses = (percent % 256, (percent + TESTSYS_PARTIAL_BASE) % 256)
            if status in statuses or (number, found.start()) == (0, 0):
                return Judgement(ACCEPTED, None, percent / 100) if percent else Judgement(REJECTED)
    if status in TESTLIB_REJECTIONS and not re.search(CRASH, stderr):
        return Judgement(REJECTED)
    points = re.findall(r"(?m)^points (\S+)", stderr) or re.findall(r"points (\S+)", stderr)
    if status == TESTLIB_POINTS and points:
        # quitpi gives a text for a scorer to read, and no points of its own.
        return Judgement(ACCEPTED, 0.0 if "points_info=" in points[-1] else float(points[-1]))
    return Judgement(ACCEPTED if status == 0 else BROKEN)


def with_fraction(fraction: float) -> Judgement:
    if not 0 <= fraction <= 1:
        return Judgement(BROKEN)
    return Judgement(ACCEPTED, None, fraction) if fraction else Judgement(REJECTED)


def command(program: dict[str, Any], *arguments: object) -> list[str]:
    path = HERE / program["path"]
    start = [sys.executable, str(path)] if program["python"] else [str(path)]
    return start + [str(argument) for argument in arguments]


class ValidatorCall:
    """One call of the output validator."""

    def __init__(self, given: str, answer: str, feedback: Path, all_or_nothing: bool) -> None:
        self.given, self.answer, self.feedback = given, answer, feedback
        self.all_or_nothing = all_or_nothing

    def judge(self, programs: dict[str, Any], output: Path) -> Judgement:
        interactor, checker = programs.get("interactor"), programs.get("checker")
        first = Judgement(ACCEPTED)
        with output.open("wb") as file:
            if not interactor:
                shutil.copyfileobj(sys.stdin.buffer, file)
        if interactor:
            first = self.whole(self.run(interactor, output), interactor, can_rerun=False)
            if first.status != ACCEPTED or interactor["protocol"] == "icpc":
                return first
        if not checker:
            return first
        with output.open("rb") as stdin:
            second = self.whole(self.run(checker, output, stdin), checker, can_rerun=True)
        # A checker cannot give back what the interactor has taken away.
        points, fraction = (
            min((score for score in scores if score is not None), default=None)
            for scores in ((first.points, second.points), (first.fraction, second.fraction))
        )
        if points is not None and fraction is not None:
            return Judgement(second.status, points * fraction)
        return Judgement(second.status, points, fraction)

    def run(
        self, program: dict[str, Any], output: Path, stdin: IO[bytes] | None = None
    ) -> Judgement:
        if program["protocol"] == "testlib":
            arguments = command(program, self.given, output, self.answer)
            done = subprocess.run(arguments, stderr=subprocess.PIPE, check=False)
            if output != Path(self.answer):
                self.say(done.stderr)
            found = read_testlib(done.returncode, done.stderr.decode(errors="replace"))
            if program["percent"] and found.points is not None:
                return with_fraction(found.points / 100)
            return found
        if program["protocol"] == "cms":
            arguments = command(program, self.given, self.answer, output)
            done = subprocess.run(arguments, capture_output=True, check=False)
            self.say(done.stderr)
            if done.returncode:
                return Judgement(BROKEN)
            return with_fraction(float(done.stdout.split()[0]))
        arguments = command(program, self.given, self.answer, f"{self.feedback}/")
        status = subprocess.run(arguments, stdin=stdin, check=False).returncode
        status = status if status in (ACCEPTED, REJECTED) else BROKEN
        return Judgement(status, self.take("score.txt"), self.take("score_multiplier.txt"))

    def whole(self, given: Judgement, program: dict[str, Any], can_rerun: bool) -> Judgement:
        """Reject an output that earns only part of the points of an all-or-nothing test."""
        if given.status != ACCEPTED or not self.all_or_nothing:
            return given
        if given.fraction is not None and given.fraction < 1:
            return Judgement(REJECTED)
        points = given.points
        if points is None or program["protocol"] != "testlib":
            return given
        # testlib's points have no stated maximum, so the checker is asked what the answer earns.
        best = self.run(program, Path(self.answer)) if can_rerun and points > 0 else None
        if best and best.status == ACCEPTED:
            most = math.inf if best.points is None else best.points
            full = points > most or math.isclose(points, most, rel_tol=1e-9, abs_tol=1e-6)
        elif points < 1 or points in (1, 100):
            full = points >= 1
        else:
            self.say(b"nothing says how many points are full marks\n")
            return Judgement(BROKEN)
        return given if full else Judgement(REJECTED)

    def say(self, text: bytes) -> None:
        with (self.feedback / "judgemessage.txt").open("ab") as message:
            message.write(text)

    def take(self, name: str) -> float | None:
        if not (self.feedback / name).exists():
            return None
        score = float((self.feedback / name).read_text())
        (self.feedback / name).unlink()
        return score


def write_score(given: Judgement, feedback: Path, rule: str, most: str) -> None:
    points, fraction = given.points, given.fraction if rule == "partial" else None
    if rule == "up_to" and points is None:
        points = float(most) * (1.0 if given.fraction is None else given.fraction)
    elif rule not in ("partial", "up_to"):
        points = float(most) if rule == "always" else None
    for name, score in (("score.txt", points), ("score_multiplier.txt", fraction)):
        if score is not None:
            (feedback / name).write_text(f"{score}\n")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def main() -> int:
    programs = json.loads((HERE / "adapter.json").read_text())
    if "validator" in programs:
        validator = programs["validator"]
        passed = sys.argv[1:]
        if validator["protocol"] == "cms":  # it wants a file, and the number of a subtask
            passed = [each.replace("input.txt", "/dev/stdin") for each in passed]
            passed = passed or ["/dev/stdin", "1"]
        status = subprocess.run(command(validator, *passed), check=False).returncode
        valid = status == (ACCEPTED if validator["protocol"] == "icpc" else 0)
        return ACCEPTED if valid else REJECTED
    given, answer, feedback = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    rule, _, most = "".join(sys.argv[4:5]).partition("=")
    partly_scored = rule in ("partial", "up_to") or (
        digest(Path(given).read_bytes()) in programs["partly_scored"]
    )
    with tempfile.TemporaryDirectory(dir=feedback) as folder:
        test = ValidatorCall(given, answer, feedback, all_or_nothing=not partly_scored)
        result = test.judge(programs, Path(folder, "output"))
    if result.status == ACCEPTED:
        write_score(result, feedback, rule, most)
    else:
        (feedback / "nextpass.in").unlink(missing_ok=True)
    return result.status


if __name__ == "__main__":
    sys.exit(main())
