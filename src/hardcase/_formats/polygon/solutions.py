"""A package's solutions, and what their tags claim."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from hardcase._files.package_folder import PackageFolder
from hardcase._formats.polygon.description import PROBLEM_XML, source_of
from hardcase._formats.polygon.testset import PolygonTest
from hardcase._problem.claims import ACCEPTED, ANY, FOLDER_CLAIMS
from hardcase._problem.model import Claim, Reference

_TOO_MUCH = frozenset(("TLE", "MLE"))
# By tag, our nearest folder, and the claim where that folder's is another.
_TAGS: dict[str, tuple[str, Claim | None]] = {
    "main": ("accepted", None),
    "accepted": ("accepted", None),
    "rejected": ("rejected", None),
    "wrong-answer": ("wrong_answer", None),
    "presentation-error": ("wrong_answer", None),
    "time-limit-exceeded": ("time_limit_exceeded", None),
    "memory-limit-exceeded": ("memory_limit_exceeded", None),
    "time-limit-exceeded-or-accepted": (
        "brute_force",
        Claim(permitted=ACCEPTED | {"TLE"}, required=ANY),
    ),
    "time-limit-exceeded-or-memory-limit-exceeded": (
        "rejected",
        Claim(permitted=ACCEPTED | _TOO_MUCH, required=_TOO_MUCH),
    ),
}


def read_solutions(
    folder: PackageFolder, document: Element, tests: Sequence[PolygonTest]
) -> tuple[tuple[Reference, ...], Reference | None]:
    """Return them all, and the main one."""
    references, main = [], None
    for solution in document.iterfind("assets/solutions/solution"):
        (path, language), tag = source_of(solution), solution.get("tag", "")
        if tag == "do-not-run":
            continue
        if tag not in _TAGS or not (file := folder.find(path)):
            reason = "no such file" if tag in _TAGS else f"the tag {tag} is not supported"
            folder.warn(path, f"{reason}, so this solution is left out")
            continue
        claims = [_claim(tag)]
        for extra in solution.iterfind("extra-tags/extra-tag"):
            group = extra.get("group", "")
            names = frozenset(test.case.name for test in tests if group and test.group == group)
            if names and extra.get("tag") in _TAGS:
                scoped = replace(_claim(extra.get("tag", "")), scope=group, cases=names)
                claims.append(replace(scoped, full_score=None, time_bound=None))
        references.append(
            Reference(
                name=f"{_TAGS[tag][0]}/{file.name}",
                path=file,
                claims=tuple(claims),
                language=language,
                borrows_within=folder.root,
            )
        )
        main = references[-1] if tag == "main" else main
    return tuple(references), main


def _claim(tag: str) -> Claim:
    name, claim = _TAGS[tag]
    return replace(claim or FOLDER_CLAIMS[name], stated_in=PROBLEM_XML)
