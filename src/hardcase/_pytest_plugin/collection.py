"""Collecting a problem file as tests, and running each as a part of `judge check`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem, problems_under
from hardcase._judging.engine import Engine
from hardcase._workflows.check.results import CheckReport
from hardcase._workflows.check.run import CheckOptions, check
from hardcase._workflows.generate import generate

_ENGINE = pytest.StashKey[Engine]()


class ProblemWarning(UserWarning):
    """Something about a problem that fails no test."""


def _is_problem(path: Path) -> bool:
    return path.parent.name == "problems" and path in problems_under(path.parent.parent).values()


def _is_of_a_problem(path: Path) -> bool:
    """Whether it holds a problem's programs or data, or is such a program."""
    if path.name in ("reference", "generators", "testdata"):
        return (path.parent / "problems").is_dir()
    return path.parent.name == "problems" and path.suffix == ".py"


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """A solution or a checker that is called test_something.py is no test of pytest's."""
    return _is_of_a_problem(collection_path) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """pytest imports a file that it is given by name, which would run it outside the sandbox."""
    for given in session.config.args:
        path = (session.config.invocation_params.dir / given.partition("::")[0]).resolve()
        if any(map(_is_of_a_problem, (path, *path.parents))):
            raise pytest.UsageError(
                f"{given} is part of a problem, and holds no tests: name the problem's file, or"
                f" choose references with -k, as in -k {path.name}"
            )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ProblemFile | None:
    return ProblemFile.from_parent(parent, path=file_path) if _is_problem(file_path) else None


class ProblemFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield DataTest.from_parent(self, name="data")
        try:
            references = load_problem(self.path, with_data=False).authoring.references
        except HardcaseError:  # the test of its data says why, and the other problems still run
            return
        for reference in references:
            yield ReferenceTest.from_parent(self, name=reference.name)


class _ProblemTest(pytest.Item):
    def check(self, *references: str) -> CheckReport:
        fail_on_skip = self.config.getoption("hardcase_fail_on_skip")
        options = CheckOptions(only=references, fail_on_skip=fail_on_skip)
        return check(self.engine, load_problem(self.path), options)

    @property
    def engine(self) -> Engine:
        if _ENGINE not in self.config.stash:
            # Under xdist the other cores have workers of their own.
            engine = Engine(1 if hasattr(self.config, "workerinput") else None)
            self.config.stash[_ENGINE] = engine
            self.config.add_cleanup(engine.close)
            self.warn_of(*engine.warnings)
        return self.config.stash[_ENGINE]

    def warn_of(self, *texts: str) -> None:
        for text in texts:
            self.warn(ProblemWarning(text))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, HardcaseError | pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.stem}: {self.name}"


class DataTest(_ProblemTest):
    """The tests are valid, and are what the plan makes."""

    def runtest(self) -> None:
        report = self.check()
        problem = load_problem(self.path, with_data=False)
        self.warn_of(*problem.warnings, *report.warnings)
        made = generate(self.engine, problem, check=True)
        changes = [f"{change.file} is {change.state}; run `judge gen`" for change in made.changes]
        if report.faults or changes:
            pytest.fail("\n".join([*report.faults, *changes]))


class ReferenceTest(_ProblemTest):
    """The reference does what its folder claims, clear of the time limit."""

    def runtest(self) -> None:
        report = self.check(self.name)
        for reference in report.references:
            if reference.status == "skipped":
                pytest.skip(reference.notes[0])
            self.warn_of(*reference.notes, *(w for w in report.warnings if w.startswith(self.name)))
            if reference.status != "ok":
                pytest.fail("\n".join([*reference.faults, *report.faults]))
        if not report.references:
            pytest.fail("\n".join(report.faults))
