"""The kinds of task in which a driver of ours starts the submission's code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from hardcase._inputs.format import InputFormat
from hardcase._problem import plain_data
from hardcase._problem.programs import Source
from hardcase._problem.signature import Signature
from hardcase._problem.tasks import Task
from hardcase._text import decode

# "lenient": a benchmark's official rule accepts it, though it is plainly not the answer.
Match = Literal["right", "lenient", "wrong"]


class PythonSetup(Struct, frozen=True, kw_only=True):
    """What a Python submission is given besides its own text."""

    prompt: str = ""  # the start of the program, which a submission completes
    preamble: str = ""  # runs first in the submission's namespace, as pre-imports do
    packages: bool = False  # it may import the packages that are installed beside the judge


class Call:
    """One call of a function, from its three lines of plain data. Each is read when first used."""

    def __init__(self, arguments: bytes, expected: bytes, returned: bytes) -> None:
        self._arguments, self._expected, self._returned = arguments, expected, returned
        self.identical = expected == returned

    @cached_property
    def arguments(self) -> Any:
        return plain_data.loads(self._arguments)

    @cached_property
    def expected(self) -> Any:
        return plain_data.loads(self._expected)

    @cached_property
    def returned(self) -> Any:
        # Building a set of many chosen numbers can take hours, and it could not be right anyway.
        if len(self._returned) > 20 * len(self._expected) + (1 << 18):
            return plain_data.Opaque(f"a value of {len(self._returned):,} bytes")
        try:
            return plain_data.loads(self._returned)
        except ValueError:
            return plain_data.Opaque("something that cannot be read")


class ValueRule(Struct, frozen=True):
    """Whether a returned value is right. Unless a subclass says otherwise, if it is equal."""

    def match(self, call: Call, earlier: Sequence[Call]) -> Match:
        return "right" if call.returned == call.expected else "wrong"


class TextRule(Struct, frozen=True):
    """Whether a program's output is right, where the built-in comparison cannot say."""

    def match(self, answer: bytes, output: bytes) -> Match:
        raise NotImplementedError


class Function(Task, frozen=True, kw_only=True):
    """The submission defines a function, or a method of `Solution`, whose results are judged.

    With a signature, a test is one call, in any language that has a driver. Without one it is for
    Python, and each line of a test is a call on the same loaded program, in plain data.
    """

    name: str
    signature: Signature | None = None
    input_format: InputFormat | None = None  # in which tests hold the arguments, if not as JSON
    rule: ValueRule | None = None  # None: equal as the signature's type
    python: PythonSetup = PythonSetup()
    # Each call's own time limit: these seconds, or this many times what the reference took.
    call_limit_s: float | None = None
    call_limit_factor: float = 0.0
    # A returned table of millions of items crosses as its hash. Only a reference can answer so.
    hashes_large_tables: bool = False

    @property
    def has_own_rule(self) -> bool:
        return self.rule is not None

    @property
    def function_name(self) -> str:
        return self.name

    @property
    def input_is_free_text(self) -> bool:
        return False

    @property
    def description(self) -> str:
        signature = self.signature
        if signature and signature.methods:
            return f"Define {signature}."
        wanted = f"Define {signature or self.name}, alone or as a method of a class Solution."
        if signature and signature.changes is not None:
            return f"{wanted} It must change {signature.parameters[signature.changes][0]} in place."
        return wanted


class Assertions(Task, frozen=True, kw_only=True):
    """Each test is Python code, which runs apart from the submission and calls into it."""

    names: tuple[str, ...] = ()  # the submission's, even where Python or `setup` has such a name
    setup: str = ""  # runs before each test, in the test's process
    # It shows where a test expects objects and where data, and that the test can be run at all.
    reference: Source | None = None
    test_files: Mapping[str, bytes] = {}  # beside the test, and out of the submission's reach
    shared_files: Mapping[str, bytes] = {}  # beside both
    python: PythonSetup = PythonSetup()

    def can_have_file(self, name: str) -> bool:
        """Whether one more of the `test_files` or `shared_files` may have this name."""
        is_plain = (
            0 < len(name.encode(errors="replace")) < 256 and name.isprintable() and "/" not in name
        )
        taken = (*self.test_files, *self.shared_files, "main.py", "solution.py", "submission.py")
        return is_plain and name[0] != "." and name not in taken

    @property
    def helper_code(self) -> str:
        files = {**self.shared_files, **self.test_files}
        return "\n".join(decode(each) for name, each in files.items() if name.endswith(".py"))

    @property
    def has_own_rule(self) -> bool:
        return True

    @property
    def function_name(self) -> str:
        return next(iter(self.names), "")

    @property
    def has_one_output(self) -> bool:
        return False

    @property
    def needs_answers(self) -> bool:
        return False

    @property
    def input_is_free_text(self) -> bool:
        return False

    @property
    def description(self) -> str:
        return (
            f"Define {', '.join(self.names) or 'what the tests use'} in Python; assertions test it."
        )


class Script(Task, frozen=True, kw_only=True):
    """A program on the standard streams, started and judged as a benchmark's harness does it."""

    rule: TextRule
    python: PythonSetup = PythonSetup()
    # Python only: its statements become a function's body, and SystemExit is then a normal end.
    # "unguarded" first takes them out of a final `if __name__ == "__main__"`. "if needed" wraps
    # only a program that does not compile otherwise, as one with `return` outside a function.
    wrapping: Literal["none", "function", "unguarded", "if needed"] = "none"
    module_name: str = "__main__"
    # Patterns of Python programs that the harness fails though they may be right, each with why.
    harness_faults: tuple[tuple[str, str], ...] = ()
    ignores_exit_status: bool = False  # the harness does

    @property
    def has_own_rule(self) -> bool:
        return True

    @property
    def description(self) -> str:
        return "Read standard input and write standard output."
