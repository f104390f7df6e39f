"""What the name of a reference's folder says about its verdicts."""

from __future__ import annotations

from collections.abc import Iterable

from hardcase._problem.model import Claim

# The package format knows four verdicts. Its judges report the other two as one of those.
_COVERS = {"RTE": ("RTE", "MLE", "OLE"), "WA": ("WA", "OLE")}


def verdicts(names: Iterable[str]) -> frozenset[str]:
    """Return our verdicts that count as one of `names`."""
    return frozenset(verdict for name in names for verdict in _COVERS.get(name, (name,)))


ACCEPTED = verdicts(["AC"])
REJECTED = verdicts(["WA", "TLE", "RTE"])
ANY = ACCEPTED | REJECTED
TIMED_OUT = verdicts(["TLE"])


def _fails_only_by(*names: str) -> Claim:
    return Claim(permitted=ACCEPTED | verdicts(names), required=verdicts(names))


FOLDER_CLAIMS = {
    "accepted": Claim(permitted=ACCEPTED, required=ANY, full_score=True, time_bound="lower"),
    "partially_accepted": Claim(permitted=ANY, required=ANY, full_score=False),
    "wrong_answer": _fails_only_by("WA"),
    "time_limit_exceeded": Claim(
        permitted=ACCEPTED | TIMED_OUT, required=TIMED_OUT, time_bound="upper"
    ),
    "run_time_error": _fails_only_by("RTE"),
    "memory_limit_exceeded": _fails_only_by("MLE"),
    "output_limit_exceeded": _fails_only_by("OLE"),
    "brute_force": Claim(permitted=verdicts(["AC", "TLE", "RTE"]), required=ANY),
    "rejected": Claim(permitted=ANY, required=REJECTED),
}


def folder_claims(folder: str) -> tuple[Claim, ...] | None:
    """Return the claims of a folder under a problem set's reference/, or None if it has none."""
    claim = FOLDER_CLAIMS.get(folder)
    return None if claim is None else (claim,)
