"""An inferred limit in the cache: measured once, and kept until the problem changes."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from hardcase import _cache
from hardcase._errors import HardcaseError
from hardcase._files.atomic import write_atomically
from hardcase._judging.engine import Engine
from hardcase._judging.time_limit.inference import CPYTHON, PYPY, InferredLimit, ReferenceTimer
from hardcase._problem.digest import Digester
from hardcase._problem.model import Problem, Reference
from hardcase._programs.languages import language_of
from hardcase._programs.references import reference_source

_KIND = "time-limits"
_FILE = "limit.json"
_RULE_VERSION = "2"


def with_time_limit(engine: Engine, problem: Problem, language: str | None = None) -> Problem:
    """Return `problem` with a time limit, and with a warning that says so if it was inferred.

    With `language`, the limit need only be right for that language.
    """
    if problem.judging.limits.time_s is not None:
        return problem
    inferred = StoredLimit(engine, problem, language).obtain(ReferenceTimer(engine, problem))
    return inferred.applied_to(problem).with_warnings(announcement(problem, inferred))


def announcement(problem: Problem, inferred: InferredLimit) -> str:
    return f"{problem.id}: the time limit is {inferred.limit_s:g} s ({inferred.origin})"


class StoredLimit:
    """One problem's place in the cache. A limit that leaves CPython out is stored apart."""

    def __init__(self, engine: Engine, problem: Problem, language: str | None = None) -> None:
        self._for_cpython = language in (None, CPYTHON)
        whole = _key(engine, problem)
        self._keys = [whole] if self._for_cpython else [whole, _cache.content_key(whole, PYPY)]

    def find(self) -> InferredLimit | None:
        for entry in filter(None, (_cache.lookup(_KIND, key) for key in self._keys)):
            with contextlib.suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode((entry.path / _FILE).read_bytes(), type=InferredLimit)
        return None

    def obtain(self, timer: ReferenceTimer) -> InferredLimit:
        """Of several judges that ask at once, one measures and the others wait for it."""

        def measure(folder: Path) -> InferredLimit:
            inferred = timer.infer(for_cpython=self._for_cpython)
            write_atomically(folder / _FILE, [msgspec.json.encode(inferred)])
            return inferred

        def fill(folder: Path) -> None:
            measure(folder)

        if found := self.find():
            return found
        entry = _cache.obtain(_KIND, self._keys[-1], fill)
        return self.find() or measure(entry.path)

    def replace(self, inferred: InferredLimit) -> None:
        entry = _cache.obtain(_KIND, self._keys[-1], lambda folder: None)
        with contextlib.suppress(OSError):  # it is then measured again
            write_atomically(entry.path / _FILE, [msgspec.json.encode(inferred)])


def _key(engine: Engine, problem: Problem) -> str:
    shape = (
        problem.judging,
        problem.authoring.margins,
        [list(_reference_shape(engine, reference)) for reference in problem.authoring.references],
    )
    # A home folder, and so the cache, may be shared by machines of different speeds.
    return _cache.content_key(_RULE_VERSION, os.uname().nodename, Digester().key(shape))


def _reference_shape(engine: Engine, reference: Reference) -> Iterator[object]:
    yield reference.name, reference.claims
    with contextlib.suppress(HardcaseError):  # one that cannot run counts by its name alone
        yield (source := reference_source(reference))
        if any(claim.time_bound == "lower" for claim in reference.claims):
            language = language_of(source).id
            yield engine.fingerprint(language)
            if language == CPYTHON:
                yield engine.fingerprint(PYPY)
