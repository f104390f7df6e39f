"""Having a problem's own solution answer the tests that were stored without answers."""

from __future__ import annotations

import threading
from pathlib import Path

from msgspec.structs import replace

from hardcase import _cache
from hardcase._blob import FileBlob
from hardcase._errors import JudgeError
from hardcase._judging.build import build_trusted
from hardcase._judging.engine import Engine
from hardcase._problem.digest import Digester
from hardcase._problem.model import Problem
from hardcase._problem.rules import with_each_case
from hardcase._programs.references import reference_source
from hardcase._version import __version__

# The latest problems by identity, so that grading many submissions hashes the inputs once.
_RECENT_KEPT = 8
_recent: dict[int, tuple[Problem, Problem]] = {}
_recent_lock = threading.Lock()


def with_answers(engine: Engine, problem: Problem) -> Problem:
    """Return the problem with its answers, made once into the cache. Raises JudgeError."""
    if not problem.answers_pending:
        return problem
    if known := _recent.get(id(problem)):
        return known[1]
    answered = _answered(engine, problem)
    with _recent_lock:
        if len(_recent) >= _RECENT_KEPT:
            del _recent[next(iter(_recent))]
        _recent[id(problem)] = problem, answered
    return answered


def _answered(engine: Engine, problem: Problem) -> Problem:
    from hardcase._judging.oracle import ReferenceOracle

    assert problem.main_reference
    program = build_trusted(engine, problem, reference_source(problem.main_reference))

    def fill(folder: Path) -> None:
        oracle = ReferenceOracle(engine, problem, program)
        for number, case in enumerate(problem.cases):
            try:
                oracle.answer(case).save(folder / str(number))
            except JudgeError as cause:
                raise JudgeError(f"{problem.id} has no answer to {case.name}: {cause}") from cause

    inputs = [(case.input, case.args, case.files) for case in problem.cases]
    key = Digester().key((__version__, program.bundle.key, problem.task, inputs))
    entry = _cache.obtain("answers", key, fill)
    files = {case.name: entry.path / str(number) for number, case in enumerate(problem.cases)}
    answered = with_each_case(
        problem, lambda case: replace(case, answer=FileBlob(files[case.name]))
    )
    return replace(answered, answers_pending=False, lease=(problem.lease, entry))
