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
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from hardcase._problem.testlib_outcome import Outcome, are_full_points, lesser, testlib_outcome

# Not resolved: some tools build in a folder of links to these files.
HERE = Path(__file__).absolute().parent
ACCEPTED, REJECTED = 42, 43  # any other status, as after an exception, is the judge's own failure


def with_fraction(fraction: float) -> Outcome:
    if not 0 <= fraction <= 1:
        raise ValueError(f"the score {fraction} is not from 0 to 1")
    return Outcome(fraction > 0, None, fraction)


def command(program: dict[str, Any], *arguments: object) -> list[str]:
    path = HERE / program["path"]
    start = [sys.executable, str(path)] if program["python"] else [str(path)]
    return start + [str(argument) for argument in arguments]


class ValidatorCall:
    """One call of the output validator."""

    def __init__(self, given: str, answer: str, feedback: Path, all_or_nothing: bool) -> None:
        self.given, self.answer, self.feedback = given, answer, feedback
        self.all_or_nothing = all_or_nothing

    def judge(self, programs: dict[str, Any], output: Path) -> Outcome:
        interactor, checker = programs.get("interactor"), programs.get("checker")
        first = Outcome(True)
        with output.open("wb") as file:
            if not interactor:
                shutil.copyfileobj(sys.stdin.buffer, file)
        if interactor:
            first = self.full_or_rejected(self.run(interactor, output), interactor, can_rerun=False)
            if not first.accepted or interactor["protocol"] == "icpc":
                return first
        if not checker:
            return first
        with output.open("rb") as stdin:
            second = self.full_or_rejected(
                self.run(checker, output, stdin), checker, can_rerun=True
            )
        return lesser(first, second)

    def run(self, program: dict[str, Any], output: Path, stdin: IO[bytes] | None = None) -> Outcome:
        if program["protocol"] == "testlib":
            arguments = command(program, self.given, output, self.answer)
            done = subprocess.run(arguments, stderr=subprocess.PIPE, check=False)
            if output != Path(self.answer):
                self.say(done.stderr)
            found = testlib_outcome(done.returncode, done.stderr.decode(errors="replace"))
            if program["percent"] and found.points is not None:
                return with_fraction(found.points / 100)
            return found
        if program["protocol"] == "cms":
            arguments = command(program, self.given, self.answer, output)
            done = subprocess.run(arguments, capture_output=True, check=False)
            self.say(done.stderr)
            done.check_returncode()
            return with_fraction(float(done.stdout.split()[0]))
        arguments = command(program, self.given, self.answer, f"{self.feedback}/")
        status = subprocess.run(arguments, stdin=stdin, check=False).returncode
        if status not in (ACCEPTED, REJECTED):
            raise ValueError(f"it exited with status {status}")
        return Outcome(
            status == ACCEPTED, self.take("score.txt"), self.take("score_multiplier.txt")
        )

    def full_or_rejected(self, given: Outcome, program: dict[str, Any], can_rerun: bool) -> Outcome:
        """Reject an output that earns only part of the points of an all-or-nothing test."""
        if not given.accepted or not self.all_or_nothing:
            return given
        if given.fraction is not None and given.fraction < 1:
            return Outcome(False)
        points = given.points
        if points is None or program["protocol"] != "testlib":
            return given
        best = None
        if can_rerun and points > 0:
            with suppress(ValueError):
                best = self.run(program, Path(self.answer))
        if (full := are_full_points(points, best)) is None:
            raise ValueError("nothing says how many points are full marks")
        return given if full else Outcome(False)

    def say(self, text: bytes) -> None:
        with (self.feedback / "judgemessage.txt").open("ab") as message:
            message.write(text)

    def take(self, name: str) -> float | None:
        if not (self.feedback / name).exists():
            return None
        score = float((self.feedback / name).read_text())
        (self.feedback / name).unlink()
        return score


def write_score(given: Outcome, feedback: Path, rule: str, most: str) -> None:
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
    if result.accepted:
        write_score(result, feedback, rule, most)
    else:
        (feedback / "nextpass.in").unlink(missing_ok=True)
    return ACCEPTED if result.accepted else REJECTED


if __name__ == "__main__":
    sys.exit(main())
