"""What a benchmark's reader provides, and the parts of a problem that the readers make alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._files.records import parse
from hardcase._problem import plain_data
from hardcase._problem.claims import FOLDER_CLAIMS
from hardcase._problem.function_tasks import Assertions
from hardcase._problem.model import Allowance, Case, Limits, Problem, Reference
from hardcase._problem.new_tests import NewTest
from hardcase._problem.programs import Source

_REFERENCES_KEPT = 3  # some tasks come with thousands of solutions


class Layout(Struct, frozen=True, kw_only=True):
    """A benchmark's record. A subclass has the keys that it reads as its fields."""

    benchmark: ClassVar[str]
    marks: ClassVar[tuple[str, ...]]  # a record with these keys has this layout
    id_keys: ClassVar[tuple[str, ...]] = ("task_id",)  # with none, a task's id is its position
    code_keys: ClassVar[tuple[str, ...]] = ()  # of a sample, if its harness reads only these
    # Parts of the tests that have a score of their own, each with the names of its tests.
    test_sets: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    # By name, the text of files that go with tests as code.
    test_files: Any = None
    shared_files: Any = None

    @classmethod
    def fits(cls, record: Mapping[str, Any]) -> bool:
        return all(key in record for key in cls.marks)

    def problem(self, task_id: str) -> Problem:
        """Raises ValueError if the record is faulty."""
        raise NotImplementedError

    def with_tests(self, tests: Sequence[NewTest]) -> dict[str, Any]:
        """The keys that change when the record gets more tests, with their new values."""
        raise NotImplementedError


def limits(time_s: float, *, total_time_s: float | None = None) -> Limits:
    """The harnesses give every language the same time, and set no memory limit below this."""
    return Limits(
        time_s=time_s,
        total_time_s=total_time_s,
        memory_mib=4096,
        output_mib=256,
        allowances={"*": Allowance(time_factor=1.0, extra_memory_mib=0)},
    )


def text_blob(text: str) -> MemoryBlob:
    return MemoryBlob(text.encode("utf-8", "replace"))


def code_case(code: str) -> Case:
    return Case("tests", text_blob(code.removeprefix("\ufeff")), EMPTY)


def value_lines(values: Iterable[Any]) -> MemoryBlob:
    """The arguments of calls, or what they return, as a function task holds them."""
    return MemoryBlob(b"".join(plain_data.dumps(value) + b"\n" for value in values))


def as_json(line: str) -> Any:
    """A line of plain data as JSON can hold it, with lists for tuples and sets."""

    def listed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: listed(each) for key, each in value.items()}
        return list(map(listed, value)) if isinstance(value, list | tuple | set) else value

    return listed(plain_data.loads(line.encode()))


def with_files(problem: Problem, layout: Layout) -> Problem:
    """Add a record's `test_files` and `shared_files`. Raises ValueError if they are faulty."""
    task = problem.judging.task
    for key in ("test_files", "shared_files"):
        if not (given := getattr(layout, key)):
            continue
        if not isinstance(task, Assertions):
            raise ValueError(f"`{key}` goes with tests as code")
        try:
            texts = convert(
                parse(given) if isinstance(given, str) else given, dict[str, str | None]
            )
        except (ValueError, ValidationError):
            raise ValueError(f"`{key}` must map the names of files to their text") from None
        # A table gives every row the names of all rows, with null where it has no such file.
        files = {name: text_blob(text).content for name, text in texts.items() if text is not None}
        for name in files:
            if not task.can_have_file(name):
                raise ValueError(f"{key}: {name!r} is taken, or is not a plain name of a file")
        task = replace(task, **{key: files})
        problem = problem.with_judging(task=task)
    return problem


def with_solutions(problem: Problem, codes: Iterable[str], language: str = "python") -> Problem:
    """Add a record's own solutions as accepted references. The first is the main one."""
    # No harness asks its solutions to stay well below the limit.
    claim = replace(FOLDER_CLAIMS["accepted"], time_bound=None)
    references = list(problem.authoring.references)
    for code in codes:
        if code.strip() and len(references) < _REFERENCES_KEPT:
            name = f"accepted/solution-{len(references) + 1}"
            source = Source(name, {"main": text_blob(code).content}, language)
            references.append(Reference(name=name, path=Path(name), claims=(claim,), source=source))
    main = references[0] if references else None
    if main and isinstance(task := problem.judging.task, Assertions):
        problem = problem.with_judging(task=replace(task, reference=main.source))
    return problem.with_authoring(references=tuple(references), main_reference=main)
