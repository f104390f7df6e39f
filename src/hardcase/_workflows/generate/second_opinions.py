"""What the sanitizers and the other accepted references say of an answer, before it is pinned."""

from __future__ import annotations

import threading
from contextlib import suppress

from msgspec.structs import replace

from hardcase import _cache
from hardcase._blob import Blob
from hardcase._errors import HardcaseError, JudgeError
from hardcase._judging.build import build_trusted
from hardcase._judging.case import CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.kept_inputs import where_kept
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import Verdict
from hardcase._problem.digest import Digester
from hardcase._problem.model import Case, Problem, Reference
from hardcase._programs.references import reference_source
from hardcase._workflows.accepted import (
    SanitizedReference,
    describe_disagreement,
    is_accepted,
    is_open_to_dispute,
)


class SecondOpinions:
    """Gathers them for each answer, from any thread."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem
        accepted = filter(is_accepted, problem.authoring.references)
        self._accepted = [(each, SanitizedReference(engine, problem, each)) for each in accepted]
        self._lock = threading.Lock()
        self._judges: dict[str, CaseJudge | None] = {}
        # By reference, a folder with an empty file for each test whose answer it has confirmed.
        self._agreements: dict[str, _cache.Entry] = {}
        self._findings: dict[tuple[str, bool], str] = {}  # by reference and kind, the first
        self._dispute: tuple[int, Reference, Case, Blob] | None = None  # on the smallest input

    def ask(self, case: Case, *, is_new: bool) -> None:
        """Raises JudgeError if the reference that made a new answer has a memory error.

        What the sanitizers find is cached, and so is a reference's agreement.
        """
        for reference, sanitized in self._accepted:
            is_main = reference == self._problem.authoring.main_reference
            if found := sanitized.finding(case):
                text = found.text(reference, case)
                if is_new and is_main and found.is_memory_error:
                    kept = where_kept(case.input.read(), f"{case.name}.in")
                    raise JudgeError(f"{text}\nIts answers are not pinned. The input {kept}")
                self._findings.setdefault((reference.name, found.is_memory_error), text)
            if not is_main and (reference.name, True) not in self._findings:
                self._compare(reference, case)

    def conclude(self) -> list[str]:
        """Return warnings. Raises JudgeError if a reference disagreed with an answer."""
        if self._dispute and (self._dispute[1].name, True) not in self._findings:
            text = describe_disagreement(self._engine, self._problem, *self._dispute[1:])
            ending = "No new answer is pinned until one is mended or leaves accepted/."
            raise JudgeError("\n".join([text, *self._findings.values(), ending]))
        return [*self._findings.values()] + [
            f"{reference.name} was not checked by the sanitizers: {sanitized.why_not_run}"
            for reference, sanitized in self._accepted
            if sanitized.why_not_run
        ]

    def _compare(self, reference: Reference, case: Case) -> None:
        judge = is_open_to_dispute(self._problem, case.name) and self._judge_of(reference)
        if not judge:
            return
        agreement = self._agreements[reference.name].path / Digester().key(case)
        if agreement.exists():
            return
        attempt, size = judge.attempt(case), case.input.size()
        if attempt.verdict is Verdict.AC:
            with suppress(OSError):
                agreement.touch()
        with self._lock:
            if attempt.verdict is Verdict.TLE:  # that is for `check` to report
                self._judges[reference.name] = None
            elif attempt.verdict is Verdict.WA and (not self._dispute or size < self._dispute[0]):
                self._dispute = size, reference, case, attempt.execution.output

    def _judge_of(self, reference: Reference) -> CaseJudge | None:
        with self._lock:
            if reference.name not in self._judges:
                self._judges[reference.name] = None
                with suppress(HardcaseError):  # one that cannot run here has no opinion
                    program = build_trusted(
                        self._engine, self._problem, reference_source(reference)
                    )
                    rules = replace(self._problem.judging, cases=(), scoring=None)
                    key = Digester().key((program.key, rules))
                    self._agreements[reference.name] = _cache.obtain("agreed", key, lambda _: None)
                    limits = applied_limits(self._problem, program.language)
                    self._judges[reference.name] = CaseJudge(
                        self._engine, self._problem, program, limits, evidence="none"
                    )
            return self._judges[reference.name]
