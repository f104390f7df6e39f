"""A task's list of tests and subtasks: gen/cases.gen, gen/GEN, or the files in input/."""

from __future__ import annotations

import itertools
import math
import re
import shlex
from contextlib import suppress

from msgspec import Struct

from hardcase._files.package_folder import PackageFolder
from hardcase._formats.cms.programs import program_named
from hardcase._problem.model import CMS_INPUT

GEN, CASES_GEN = "gen/GEN", "gen/cases.gen"


class ListedTest(Struct, frozen=True):
    copy: str = ""  # a file, or else the generator's arguments
    generator: str | None = None
    args: tuple[str, ...] = ()


class Subtask(Struct):
    points: float
    name: str = ""
    tests: list[int] = []
    needs: list[str] = []
    validator: tuple[str, tuple[str, ...]] | None = None  # its path and arguments


class ListOfTests:
    """`for_task_maker` says whose reading counts where the two tools differ."""

    def __init__(self, folder: PackageFolder, *, for_task_maker: bool) -> None:
        self._folder, self._for_task_maker = folder, for_task_maker
        self.tests: list[ListedTest] = []
        self.subtasks: list[Subtask] = []
        self.file = CASES_GEN if folder.find(CASES_GEN) else GEN
        self.validator = program_named(folder, "gen/validator", "gen/valida")
        self._generator = None
        self._declared: dict[str, dict[str, tuple[str, list[str]]]] = {"GEN": {}, "VAL": {}}
        if not folder.find(self.file):
            names = (f"input/input{number}.txt" for number in itertools.count())
            self.tests = [ListedTest(name) for name in itertools.takewhile(folder.find, names)]
            return
        if self.file == GEN:
            self._generator = program_named(folder, "gen/generator", "gen/generatore")
        read = self._gen_line if self.file == GEN else self._cases_gen_line
        for number, line in enumerate(folder.text(self.file).split("\n"), 1):
            try:
                read(line.strip())
            except ValueError as cause:
                raise folder.error(f"{self.file}:{number}", str(cause)) from cause
        if self.subtasks and sum(len(each.tests) for each in self.subtasks) < len(self.tests):
            raise folder.error(self.file, "a test comes before the first subtask")

    def _gen_line(self, line: str) -> None:
        text, _, comment = line.partition("#")
        directive = re.fullmatch(r"(\s*)(ST|STNAME|STDEP|COPY):\s*(.*)", comment)
        if text.strip():
            self._add(ListedTest("", self._generator, tuple(text.split())))
        elif directive and not (directive[1] and self._for_task_maker):
            kind, value = directive[2], directive[3].partition("#")[0].strip()
            if kind == "COPY":
                self._add(ListedTest(value))
            elif kind == "ST":
                args = (CMS_INPUT, str(len(self.subtasks) + 1))
                validator = (self.validator, args) if self.validator else None
                self.subtasks.append(Subtask(_points(value), validator=validator))
            elif kind == "STNAME":
                self._current().name = value
            else:
                self._current().needs += value.split()

    def _cases_gen_line(self, line: str) -> None:
        text = line.partition("#")[0].strip()
        kind, _, rest = text[1:].strip().replace("\t", " ").partition(" ")
        words = rest.split()
        if not text or (text[0] == ":" and kind == "CONSTRAINT"):  # that only guards the list
            return
        if text[0] != ":":
            self._add(ListedTest("", self._generator, tuple(shlex.split(text))))
        elif kind in self._declared and len(words) > 1:
            self._declared[kind][words[0]] = words[1], words[2:]
        elif kind == "GEN" and words:
            self._generator = self._named("GEN", words[0])[0]
        elif kind == "VAL" and words:
            self._choose_validator(words[0])
        elif kind == "SUBTASK" and words:
            self.subtasks.append(Subtask(_points(words[0]), "".join(words[1:])))
            self._generator = self._named("GEN", "")[0] if self._declared["GEN"] else None
            if self._declared["VAL"]:
                self.validator = self._named("VAL", "")[0]
                self._choose_validator("")
        elif kind == "STDEP":
            self._current().needs += words
        elif kind == "COPY" and words:
            self._add(ListedTest(rest.strip()))
        elif kind == "RUN" and words:
            args = tuple(shlex.split(rest)[1:])
            self._add(ListedTest("", self._named("GEN", words[0])[0], args))
        else:
            raise ValueError(f"cannot read the command {text[:60]}")

    def _named(self, kind: str, name: str) -> tuple[str, list[str]]:
        """With no name, the one called default, or else the first."""
        known = self._declared[kind]
        if name and name not in known:
            raise ValueError(f"no {kind} is called {name}")
        return known.get(name or "default") or next(iter(known.values()))

    def _choose_validator(self, name: str) -> None:
        subtask, (path, variables) = self._current(), self._named("VAL", name)
        values = {
            "INPUT": CMS_INPUT,
            "ST_NUM": str(len(self.subtasks) - 1),
            "ST_NAME": subtask.name,
        }
        wanted = [each.removeprefix("$") for each in variables] or ["INPUT", "ST_NUM"]
        if unknown := [each for each in wanted if each not in values]:
            raise ValueError(f"the validator asks for ${unknown[0]}, which has no value")
        subtask.validator = path, tuple(values[each] for each in wanted)

    def _current(self) -> Subtask:
        if not self.subtasks:
            raise ValueError("this must come within a subtask")
        return self.subtasks[-1]

    def _add(self, test: ListedTest) -> None:
        if self.subtasks:
            self.subtasks[-1].tests.append(len(self.tests))
        self.tests.append(test)


def _points(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(points := float(text)) and points >= 0:
            return points
    raise ValueError(f"{text[:40]!r} is not a number of points")
