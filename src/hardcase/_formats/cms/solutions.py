"""The sol/ folder: graders, solutions, and the claims in their `@check` comments."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from hardcase._files.decoding import decode_text
from hardcase._files.package_folder import PackageFolder
from hardcase._formats.cms.programs import language_at, program_named
from hardcase._formats.icpc.languages import language_by_ending
from hardcase._problem.claims import ACCEPTED, ANY, FOLDER_CLAIMS, REJECTED, verdicts
from hardcase._problem.model import Claim, Group, Reference
from hardcase._programs.graders import by_language

# By what follows `@check-`, the verdicts of which some test must have one.
_REQUIRED = {
    "accepted": ANY,
    "partial-score": ANY,
    "zero": REJECTED,
    "wrong-answer": verdicts(["WA"]),
    "time-limit-exceeded": verdicts(["TLE"]),
    "wall-time-limit-exceeded": verdicts(["TLE"]),
    "memory-limit-exceeded": verdicts(["MLE"]),
    "runtime-error": verdicts(["RTE"]),
}
_NO_SOLUTION = r"(grader|stub|template)\..*|.*lib\.pas"
_LEAST_SCORE = 1e-4


def read_graders(folder: PackageFolder, stem: str) -> dict[str, dict[str, bytes]]:
    wanted = rf"{stem}\.\w+|.*\.(h|hpp)|.*lib\.pas"
    names = {posixpath.basename(path): path for path in folder.names("sol/*")}
    found = {
        name: _code(folder, path) for name, path in names.items() if re.fullmatch(wanted, name)
    }
    return by_language(found)


def _code(folder: PackageFolder, path: str) -> bytes:
    """Tasks share a header by linking to it."""
    target = (folder.root / path).resolve()
    return target.read_bytes() if target.name == posixpath.basename(path) else folder.content(path)


def read_solutions(
    folder: PackageFolder, scoring: Group
) -> tuple[tuple[Reference, ...], Reference | None]:
    """Return them all, and the main one."""
    main_path, references = program_named(folder, "sol/solution", "sol/soluzione"), {}
    for path in folder.names("sol/[!.]*"):
        name = posixpath.basename(path)
        if re.fullmatch(_NO_SOLUTION, name) or not language_by_ending(name):
            continue
        claims = tuple(_claims(folder, path, scoring))
        references[path] = Reference(
            name=f"accepted/{name}" if path == main_path else path,
            path=folder.file(path),
            claims=(FOLDER_CLAIMS["accepted"],) if path == main_path else claims,
            language=language_at(folder, path),
            borrows_within=folder.root,
        )
    return tuple(references.values()), references.get(main_path or "")


def _claims(folder: PackageFolder, path: str, scoring: Group) -> Iterator[Claim]:
    groups = [each for each in scoring.members if isinstance(each, Group)]
    for kind, patterns in re.findall(
        r"@check-([\w-]+):(.*)", decode_text(folder.content(path)).text
    ):
        for pattern in patterns.removesuffix("*/").split():
            matching = [group for group in groups if fnmatchcase(group.name, pattern)]
            if kind not in _REQUIRED or not matching:
                folder.warn(path, f"@check-{kind}: {pattern} names no known result and subtask")
                continue
            for group in matching:
                most = group.max_score or 0.0
                scores = {
                    "accepted": (most, most),
                    "partial-score": (_LEAST_SCORE, most - _LEAST_SCORE),
                }
                yield Claim(
                    permitted=ACCEPTED if kind in scores else ANY,
                    required=_REQUIRED[kind],
                    scope=group.name,
                    cases=frozenset(case.name for case in group.cases()),
                    score=scores.get(kind) if most else None,
                    exhaustive=True,
                    stated_in="its @check comments",
                )
