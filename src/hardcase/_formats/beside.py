"""Finding the problem that a source file answers, from what lies beside it."""

from __future__ import annotations

import os
import re
from pathlib import Path

from hardcase._blob import FileBlob
from hardcase._errors import NoTestsError, UsageError
from hardcase._formats.folder.file_naming import role_of
from hardcase._formats.load import load_problem
from hardcase._problem.model import Case, Problem
from hardcase._programs.languages import language_for_file
from hardcase._text import shown_path, visible

_TEST_FOLDERS = (
    "tests",
    "test",
    "testcases",
    "samples",
    "sample",
    "examples",
    "data",
    "input",
    "in",
)


def problem_beside(source: Path) -> Problem:
    """Raises NoTestsError if there is none, and UsageError if it cannot be told which is meant."""
    source = Path(os.path.abspath(source))
    folder = source.parent
    if path := _stated_problem(source):
        return _load(path)
    names = sorted(os.listdir(folder))
    usual = [name for name in names if name.lower() in _TEST_FOLDERS and (folder / name).is_dir()]
    for parent in (folder, *(folder / name for name in usual)):
        for name in sorted(os.listdir(parent)):
            own = name.lower() == source.stem.lower() and name not in usual
            if own and (parent / name).is_dir() and parent / name != source:
                return _load(parent / name)
    loose = any(role_of(name) for name in names if name != "a.out" and (folder / name).is_file())
    if not (loose or usual):
        raise NoTestsError(
            f"found no tests beside {shown_path(source)}: expected files such as 1.in and 1.ans,"
            " there or in a folder called tests; or name the problem before the source"
        )
    alone = len(usual) == 1 and not loose and not usual[0].lower().startswith("in")
    problem = _load(folder / usual[0] if alone else folder)
    if (
        problem.storage.tests_folder != problem.storage.location
    ):  # a problem file says which tests are its own
        return problem
    others = {Path(name).stem for name in names if language_for_file(name)} - {source.stem}
    return _narrowed(problem, source, others, usual)


def _load(path: Path) -> Problem:
    shown = shown_path(path)
    return load_problem(shown if os.sep in shown else os.path.join(os.curdir, shown))


def _stated_problem(source: Path) -> Path | None:
    """A problem file beside it, or the problem among whose own solutions it lies."""
    places = [source.with_suffix(".yaml"), source.with_name("problem.yaml")]
    above = source.parents
    if len(above) > 2 and above[1].name == "submissions":
        places.append(above[2] / "problem.yaml")
    if len(above) > 3 and above[2].name == "reference":
        places += [above[3] / "problems" / f"{above[1].name}.yaml", above[3] / "problem.yaml"]
    return next((path for path in places if path.is_file()), None)


def _narrowed(problem: Problem, source: Path, others: set[str], usual: list[str]) -> Problem:
    """A contest's folder may hold the tests of several problems, named after their sources."""

    def is_near(case: Case) -> bool:
        assert isinstance(case.input, FileBlob)
        parts = Path(case.input.path).relative_to(source.parent).parts
        return len(parts) == 1 or parts[0] in usual

    near = [*filter(is_near, (*problem.judging.cases, *problem.authoring.unanswered))]
    own = {case.name for case in near if _is_named_after(case, source.stem)}
    # 1.in beside 2.cpp may be a first test as well as the first problem's.
    claimed = {case.name for case in near if any(_is_named_after(case, stem) for stem in others)}
    lettered = len(source.stem) == 1 and all(re.match(r"(?i)[a-z][-_.]?\d", c.name) for c in near)
    if own and (claimed or not source.stem.isdigit()):
        wanted = own
    elif claimed or lettered or not near:
        example = visible(min(claimed or [case.name for case in near or problem.judging.cases]))
        raise UsageError(
            f"the tests beside {shown_path(source)}, such as {example}, seem to be another"
            f" problem's; name their folder before the source, or call them"
            f" {source.stem}-1.in and so on"
        )
    else:
        wanted = {case.name for case in near}
    if len(wanted) == len(problem.judging.cases) + len(problem.authoring.unanswered):
        return problem
    return problem.with_judging(
        cases=tuple(case for case in problem.judging.cases if case.name in wanted)
    ).with_authoring(
        unanswered=tuple(case for case in problem.authoring.unanswered if case.name in wanted)
    )


def _is_named_after(case: Case, stem: str) -> bool:
    boundary = r"(?!\d)" if stem[-1:].isdigit() else r"(?![^\W\d_])"
    return bool(re.search(rf"(?i)(?:^|/){re.escape(stem)}{boundary}", case.name))
