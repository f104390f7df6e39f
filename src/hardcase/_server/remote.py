"""Sending the server's grading to a Dask cluster, by the same means as a batch."""

from __future__ import annotations

import threading
from collections.abc import Callable

from hardcase._judging.grade import GradeOptions
from hardcase._judging.results import Result
from hardcase._problem.model import Problem, Source
from hardcase._workflows.batch import Assignment, Grader, Job


class RemoteGrader:
    """Each of the queue's threads waits on one job, with a grader of its own."""

    def __init__(self, make_grader: Callable[[], Grader]) -> None:
        self._make_grader = make_grader
        self._local = threading.local()
        self._lock = threading.Lock()
        self._assignments: dict[str, tuple[Problem, Assignment]] = {}

    def __call__(self, problem: Problem, source: Source, options: GradeOptions) -> Result:
        if not hasattr(self._local, "grader"):
            self._local.grader = self._make_grader()
        grader: Grader = self._local.grader
        with self._lock:
            known, assignment = self._assignments.get(problem.id, (None, None))
            if known is not problem or assignment is None:
                assignment = Assignment(problem.id, grader.infer_time_limit(problem), options)
                self._assignments[problem.id] = problem, assignment
        job = Job(
            key=assignment.program_key(source),
            problem=problem.id,
            source=source,
            options=options,
            languages=assignment.languages_needed(source.language or ""),
        )
        results: list[Result] = []
        grader.run(
            iter([job]), {problem.id: assignment}, lambda _, grade: results.append(grade.result)
        )
        return results[0]
