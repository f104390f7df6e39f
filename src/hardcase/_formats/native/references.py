"""A problem's reference solutions: the folder that each is in says what it claims."""

from __future__ import annotations

import os
import re
from pathlib import Path

from msgspec.structs import replace

from hardcase._problem.claims import ANY, FOLDER_CLAIMS, folder_claims
from hardcase._problem.model import Claim, Problem, Reference
from hardcase._problem.source import is_litter
from hardcase._problem.yaml_node import Node
from hardcase._text import did_you_mean, shown_path

_NOT_PROGRAMS = (
    *("", ".h", ".hh", ".hpp", ".hxx", ".inc"),
    *(".md", ".txt", ".in", ".ans", ".out"),
    *(".o", ".exe", ".class", ".pyc", ".dsym", ".bak", ".orig", ".swp"),
)


def find_references(folder: Path, root: Path) -> tuple[tuple[Reference, ...], list[str]]:
    """Return the references under `folder`, accepted ones first, and warnings."""
    if not folder.is_dir():
        return (), []
    references = []
    for kind in FOLDER_CLAIMS:
        references += [
            Reference(
                name=f"{kind}/{path.name}",
                path=path,
                claims=folder_claims(kind) or (),
                borrows_within=root,
            )
            for path in _programs_in(folder / kind)
        ]
    warnings = [
        f"{shown_path(path)} is not used: a reference goes in a folder named for its verdict"
        + (did_you_mean(path.name, list(FOLDER_CLAIMS)) or ", such as accepted")
        for path in _programs_in(folder)
        if path.name not in FOLDER_CLAIMS
    ]
    return tuple(references), warnings


def with_claimed_scores(problem: Problem, node: Node) -> Problem:
    """Add what `scores` says of each reference: its whole score, or its score in some groups."""
    if problem.judging.scoring is None:
        raise node.error("`scores` needs `groups` with points")
    references = {each.name: each for each in problem.authoring.references}
    groups = [group.name for group in list(problem.judging.scoring.groups())[1:]]
    for key, claimed in node.entries().items():
        named = [name for name in references if key in (name, name.partition("/")[2])]
        if references and len(named) != 1:  # a set may be handed out without its references
            hint = did_you_mean(
                key, [*references, *(name.partition("/")[2] for name in references)]
            )
            raise claimed.error(f"{key} must name one program in reference/{problem.id}/{hint}")
        scopes = claimed.fields(groups) if claimed.is_mapping else {"": claimed}
        claims = tuple(
            Claim(
                permitted=ANY, required=ANY, scope=scope, score=_score(score), stated_in="`scores`"
            )
            for scope, score in scopes.items()
        )
        for name in named:
            references[name] = replace(references[name], claims=references[name].claims + claims)
    main = problem.authoring.main_reference and references[problem.authoring.main_reference.name]
    return problem.with_authoring(references=tuple(references.values()), main_reference=main)


def _score(node: Node) -> tuple[float, float]:
    found = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?)(?: *\.\. *([0-9]+(?:\.[0-9]+)?))?", node.text())
    if not found or float(found[1]) > float(found[2] or found[1]):
        raise node.must_be("a score such as 30, or a range such as 30..50")
    return float(found[1]), float(found[2] or found[1])


def _programs_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    return [
        folder / entry.name
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name)
        if not is_litter(entry.name)
        and not entry.name.startswith("_")  # a module that references share
        and (entry.is_dir() or os.path.splitext(entry.name)[1].lower() not in _NOT_PROGRAMS)
    ]
