"""The time limit of a package that states none: inferred once, and kept until it changes."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from hardcase import _cache
from hardcase._blob import Blob, FileBlob
from hardcase._errors import HardcaseError, ProblemError
from hardcase._problem.model import Allowance, Problem, Reference
from hardcase._programs.languages import language_of

if TYPE_CHECKING:
    from hardcase._judging.engine import Engine

_KIND = "time-limits"
_FILE = "limit.json"
_RULE_VERSION = "1"


class Inferred(msgspec.Struct, frozen=True):
    limit_s: float
    origin: str
    python_factor: float = 1.0


def with_time_limit(engine: Engine, problem: Problem) -> Problem:
    """Return `problem` with a time limit, and with a warning that says so if it was inferred."""
    if problem.limits.time_s is not None:
        return problem

    def measure(folder: Path) -> None:
        from hardcase._workflows.check.inference import infer

        _write(folder, infer(engine, problem)[0])

    entry = _cache.obtain(_KIND, _key(engine, problem), measure)
    try:
        known = msgspec.json.decode((entry.path / _FILE).read_bytes(), type=Inferred)
    except (OSError, msgspec.DecodeError):
        measure(entry.path)
        known = msgspec.json.decode((entry.path / _FILE).read_bytes(), type=Inferred)
    warning = f"{problem.id}: the time limit is {known.limit_s:g} s ({known.origin})"
    problem = limited(problem, known)
    return replace(problem, warnings=(*problem.warnings, warning))


def limited(problem: Problem, inferred: Inferred) -> Problem:
    allowances = dict(problem.limits.allowances)
    if inferred.python_factor != 1:
        allowances["python"] = Allowance(inferred.python_factor, extra_memory_mib=0)
    return replace(
        problem,
        limits=replace(
            problem.limits,
            time_s=inferred.limit_s,
            time_origin=inferred.origin,
            allowances=allowances,
        ),
    )


def remember(engine: Engine, problem: Problem, inferred: Inferred) -> None:
    """Put a newer measurement in the place of any older one."""
    entry = _cache.obtain(_KIND, _key(engine, problem), lambda folder: None)
    with contextlib.suppress(OSError):  # it is then measured again
        _write(entry.path, inferred)


def _write(folder: Path, inferred: Inferred) -> None:
    draft = folder / f"{os.urandom(8).hex()}.draft"
    draft.write_bytes(msgspec.json.encode(inferred))
    draft.replace(folder / _FILE)


def _key(engine: Engine, problem: Problem) -> str:
    digests: dict[object, str] = {}

    def digest(blob: object) -> str:
        if not isinstance(blob, Blob):
            raise NotImplementedError
        origin = blob.path if isinstance(blob, FileBlob) else blob
        if origin not in digests:
            try:
                digests[origin] = blob.sha256()
            except OSError as error:
                raise ProblemError(f"cannot read {error.filename}: {error.strerror}") from error
        return digests[origin]

    shape = (
        *(problem.cases, problem.limits, problem.margins, problem.task.passes),
        *(problem.checkers, problem.task.interactor, problem.includes, problem.languages),
        [list(_reference_shape(engine, reference)) for reference in problem.references],
    )
    # A home folder, and so the cache, may be shared by machines of different speeds.
    machine = os.uname().nodename
    encoded = msgspec.msgpack.encode(shape, enc_hook=digest, order="deterministic")
    return _cache.content_key(_RULE_VERSION, machine, encoded)


def _reference_shape(engine: Engine, reference: Reference) -> Iterator[object]:
    from hardcase._programs.references import reference_source

    yield reference.name, reference.claims
    with contextlib.suppress(HardcaseError):  # one that cannot run counts by its name alone
        source = reference_source(reference)
        yield source.files, source.language, source.entry
        if any(claim.time_bound == "lower" for claim in reference.claims):
            language = language_of(source).id
            yield engine.fingerprint(language)
            if language == "python":
                yield engine.fingerprint("pypy")
