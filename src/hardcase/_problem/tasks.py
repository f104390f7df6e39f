"""The kinds of task: what a problem says of how a submission gets a test and answers it."""

from __future__ import annotations

import re

from msgspec import Struct

from hardcase._problem.programs import Helper

MAX_PROCESSES = 32  # of a communication task


class Task(Struct, frozen=True):
    """How a submission gets a test and answers it. `_judging/tasks` has a file for each kind."""

    @property
    def interactor(self) -> Helper | None:
        return None

    @property
    def passes(self) -> int:
        """The most times that a submission runs for one test."""
        return 1

    @property
    def has_one_output(self) -> bool:
        """Whether a test has one output, which can be judged with no program running."""
        return self.interactor is None and self.passes == 1

    @property
    def needs_answers(self) -> bool:
        return self.interactor is None

    @property
    def has_own_rule(self) -> bool:
        """Whether it decides what is right by itself, and not by the problem's comparison."""
        return False

    @property
    def function_name(self) -> str:
        """The name that a submission must define, if it is to be called and not run."""
        return ""

    @property
    def takes_outputs(self) -> bool:
        """Whether a submission may be outputs, with no program."""
        return False

    @property
    def input_is_free_text(self) -> bool:
        """Whether new inputs may be made from the look of the tests, where no format is given."""
        return True

    @property
    def description(self) -> str:
        """What a solver must know of it, unless it only reads and writes the standard streams."""
        return ""


class StandardStreams(Task, frozen=True):
    """The input is standard input, and the output is standard output."""


class NamedFiles(Task, frozen=True):
    """The input and the output are files in the working folder. None keeps the standard stream."""

    input_name: str | None
    output_name: str | None

    @property
    def description(self) -> str:
        given, written = self.input_name or "standard input", self.output_name or "standard output"
        return f"Read {given} and write {written}."

    def __post_init__(self) -> None:
        for name in (self.input_name, self.output_name):
            if name is not None and not re.fullmatch(r"\w[\w .+-]{0,99}", name):
                raise ValueError(f"{name[:100]!r} is not a plain file name, such as input.txt")
        if self.input_name == self.output_name:
            raise ValueError("the input and the output need files of different names")


class Interactive(Task, frozen=True):
    """The submission converses with a program of the problem's."""

    program: Helper
    writes_answers: bool = False  # what it writes for the main solution is the test's answer

    @property
    def interactor(self) -> Helper:
        return self.program

    @property
    def needs_answers(self) -> bool:
        return self.writes_answers


class Communication(Task, frozen=True):
    """CMS's manager converses, through named pipes, with processes of the submission."""

    manager: Helper
    processes: int = 1
    standard_streams: bool = False  # else each process gets its two pipes' paths as arguments

    @property
    def interactor(self) -> Helper:
        return self.manager

    @property
    def description(self) -> str:
        runs = f" It is started {self.processes} times at once." * (self.processes > 1)
        return f"The solution converses with a manager.{runs}"


class OutputOnly(Task, frozen=True):
    """The submission is an output for each test. A program is run to make them, as `each` says."""

    each: Task = StandardStreams()

    @property
    def takes_outputs(self) -> bool:
        return True

    @property
    def description(self) -> str:
        return "Hand in an output file for each input, named after it."


class MultiPass(Task, frozen=True):
    """The checker or interactor may ask for another run, on an input of its own making."""

    each_pass: Task
    max_passes: int

    @property
    def interactor(self) -> Helper | None:
        return self.each_pass.interactor

    @property
    def description(self) -> str:
        return self.each_pass.description

    @property
    def passes(self) -> int:
        return self.max_passes


def task_with(interactor: Helper | None, max_passes: int, files: NamedFiles | None = None) -> Task:
    each_pass = Interactive(interactor) if interactor else files or StandardStreams()
    return MultiPass(each_pass, max_passes) if max_passes > 1 else each_pass
