"""Running an accepted reference under the sanitizers, once for each input."""

from __future__ import annotations

import re
import threading
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hardcase import _cache
from hardcase._errors import HardcaseError, ToolchainError
from hardcase._files.atomic import write_atomically
from hardcase._judging.build import build_solution
from hardcase._judging.case import Attempt, CaseJudge
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._judging.results import Verdict
from hardcase._problem.claims import ACCEPTED
from hardcase._problem.digest import Digester
from hardcase._problem.model import Case, Problem, Reference
from hardcase._programs.languages import language_of
from hardcase._programs.references import reference_source
from hardcase._text import decode, visible

# A run goes on after undefined behaviour, which may come before a memory error. A vector is
# checked where it is used, since the library's own assertions also refuse the harmless `&v[n]`.
_FLAGS = ("-fsanitize-recover=undefined", "-U_GLIBCXX_ASSERTIONS", "-D_GLIBCXX_SANITIZE_VECTOR")
# The sanitizer's own larger frames and allocations can cause these.
_NO_FAULT = "stack-overflow|ABRT|out-of-memory|allocation-size-too-big"
_UNDEFINED = r"(?m)^(?:\S*/)?([^/\s]+:\d+):\d+: runtime error: (.{1,200})"
_OUT_OF_BOUNDS = "out of bounds|insufficient space"


class SanitizerFinding(Struct, frozen=True):
    message: str
    is_memory_error: bool

    def text(self, reference: Reference, case: Case) -> str:
        kind = "a memory error" if self.is_memory_error else "undefined behaviour"
        return f"{reference.name} has {kind} on test {case.name}: {self.message}"


def is_accepted(reference: Reference) -> bool:
    return any(claim.permitted == ACCEPTED and not claim.scope for claim in reference.claims)


class SanitizedReference:
    """One reference's sanitizer build, made when first needed. Threads may share it."""

    def __init__(self, engine: Engine, problem: Problem, reference: Reference) -> None:
        self._engine, self._problem, self._reference = engine, problem, reference
        self._lock = threading.Lock()
        self._is_built = False
        self._judge: CaseJudge | None = None
        self.why_not_run = ""  # on some test or on all, though its language has sanitizers

    def finding(self, case: Case) -> SanitizerFinding | None:
        with self._lock:
            if not self._is_built:
                self._is_built = True
                self._build()
        if (judge := self._judge) is None:
            return None
        file = self._findings.path / Digester().key((case.input, case.args, case.files))
        with suppress(OSError, msgspec.DecodeError):
            known: SanitizerFinding | None = _DECODER.decode(file.read_bytes())
            return known
        attempt = judge.attempt(case, check=False)
        found = self._read(attempt)
        if found is None and attempt.verdict is not Verdict.AC:
            self.why_not_run = f"it gets {attempt.verdict} with them on {case.name}"
            self._judge = None if attempt.verdict is Verdict.TLE else self._judge
            return None
        with suppress(OSError):
            write_atomically(file, [msgspec.json.encode(found)])
        return found

    def _build(self) -> None:
        problem = self._problem.with_limits(time_s=max(self._problem.judging.limits.time_s or 1, 1))
        try:
            source = reference_source(self._reference)
            if not language_of(source).debug_build:
                return
            build_solution(self._engine, problem, source, jury=problem.judging.foreign_toolchains)
        except HardcaseError:  # whoever builds it in the usual way says so
            return
        try:
            source = replace(source, flags=(*source.flags, *_FLAGS))
            program = build_solution(self._engine, problem, source, debug=True)
        except HardcaseError as error:
            is_ours = isinstance(error, ToolchainError)
            self.why_not_run = str(error) if is_ours else "it does not compile with them"
            return
        limits = applied_limits(problem, program.language, debug=True)
        self._judge = CaseJudge(self._engine, problem, program, limits, evidence="none")
        self._as_given = program.as_given
        key = Digester().key((program.key, program.renamed, problem.judging.task))
        self._findings = _cache.obtain("sanitized", key, lambda folder: None)

    def _read(self, attempt: Attempt) -> SanitizerFinding | None:
        stderr = self._as_given(decode(attempt.execution.run.stderr))
        undefined = [f"{what} at {place}" for place, what in re.findall(_UNDEFINED, stderr)]
        if overruns := [each for each in undefined if re.search(_OUT_OF_BOUNDS, each)]:
            return SanitizerFinding(visible(overruns[0]), True)
        if summary := re.search(rf"(?m)^SUMMARY: AddressSanitizer: (?!{_NO_FAULT})(\S+)", stderr):
            place = re.search(r"Sanitizer: \S+( at \S+)", attempt.result.message)
            return SanitizerFinding(visible(summary[1] + (place[1] if place else "")), True)
        return SanitizerFinding(visible(undefined[0]), False) if undefined else None


_DECODER = msgspec.json.Decoder(SanitizerFinding | None)
