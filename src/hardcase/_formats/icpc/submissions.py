"""The jury's submissions, and what each version of the format takes them to claim."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hardcase._formats.icpc.expectations import Expectations
from hardcase._formats.icpc.folder import IcpcFolder, Item
from hardcase._formats.icpc.languages import language_of_files, our_languages
from hardcase._formats.icpc.metadata import Metadata
from hardcase._formats.interface import head_of
from hardcase._problem.claims import ACCEPTED, ANY, FOLDER_CLAIMS, REJECTED, TIMED_OUT, verdicts
from hardcase._problem.model import Claim, Reference

_WRONG, _CRASHED = verdicts(["WA"]), verdicts(["RTE"])
_NOT_COMPILED = Claim(permitted=frozenset(), required=frozenset(), overall=frozenset({"CE"}))
# Neither version has these folders, but DOMjudge does.
_DOMJUDGE_CLAIMS = {
    "compiler_error": _NOT_COMPILED,
    "no_output": Claim(permitted=ACCEPTED | _WRONG, required=_WRONG, overall=_WRONG),
    "output_limit": FOLDER_CLAIMS["output_limit_exceeded"],
}
_LEGACY_CLAIMS = {
    **FOLDER_CLAIMS,
    **_DOMJUDGE_CLAIMS,
    "accepted": Claim(permitted=ACCEPTED, required=ANY, time_bound="lower"),
    "partially_accepted": Claim(
        permitted=frozenset(), required=frozenset(), overall=ACCEPTED, full_score=False
    ),
    "wrong_answer": Claim(permitted=ACCEPTED | _WRONG, required=_WRONG, overall=_WRONG),
    "time_limit_exceeded": Claim(
        permitted=ACCEPTED | _WRONG | TIMED_OUT,
        required=TIMED_OUT,
        overall=TIMED_OUT,
        time_bound="upper",
    ),
    "run_time_error": Claim(permitted=ANY, required=_CRASHED),
}
_MODERN_CLAIMS = {
    **{name: replace(claim, time_bound=None) for name, claim in FOLDER_CLAIMS.items()},
    **_DOMJUDGE_CLAIMS,
    "accepted": Claim(permitted=ACCEPTED, required=ANY),
    "brute_force": Claim(permitted=ACCEPTED | TIMED_OUT | _CRASHED, required=TIMED_OUT | _CRASHED),
    "rejected": Claim(permitted=ANY, required=REJECTED),
}
_SCORE_TAG = rb"@EXPECTED_SCORE@:[ \t]*(\d+(?:\.\d+)?)"
_EXPECTED_TAG = rb"@EXPECTED_(?:RESULTS|SCORE)@:[ \t]*([\w, \t-]+)"
_DOMJUDGE_VERDICTS = {
    **dict.fromkeys(("CORRECT", "ACCEPTED"), ("AC",)),
    **dict.fromkeys(("WRONG-ANSWER", "NO-OUTPUT"), ("WA",)),
    **dict.fromkeys(("TIMELIMIT", "TIME-LIMIT-EXCEEDED"), ("TLE",)),
    **dict.fromkeys(("RUN-ERROR", "RUN-TIME-ERROR"), ("RTE",)),
    "OUTPUT-LIMIT": ("OLE",),
    "MEMORY-LIMIT": ("MLE",),
    "COMPILER-ERROR": ("CE",),
}


def read_references(
    package: IcpcFolder, metadata: Metadata, case_names: list[str], group_names: list[str]
) -> tuple[Reference, ...]:
    root = package.folder("submissions")
    if root is None:
        return ()
    expectations = Expectations(package, case_names, group_names)
    references: list[Reference] = []
    folders = list(package.members(root))
    claims = _default_claims(metadata, [folder.name for folder in folders])
    for folder in folders:
        if folder.is_folder:
            default = _folder_claim(folder.name, claims)
            references += _folder_references(package, metadata, expectations, folder, default)
        elif folder.name != "submissions.yaml":
            package.remark(folder.relative, "ignored, as it is in no folder of submissions/")
    expectations.remark_on_unused()
    # Accepted ones first: the time limit, which the others need, may come from them.
    return tuple(sorted(references, key=lambda each: not each.name.startswith("accepted/")))


def _default_claims(metadata: Metadata, folders: list[str]) -> dict[str, Claim]:
    if metadata.version != "legacy":
        return _MODERN_CLAIMS
    if metadata.scored and "partially_accepted" not in folders:
        # Before that folder was in use, whatever was AC overall went into accepted/.
        return _LEGACY_CLAIMS | {"accepted": replace(_LEGACY_CLAIMS["accepted"], overall=ACCEPTED)}
    return _LEGACY_CLAIMS


def _folder_references(
    package: IcpcFolder,
    metadata: Metadata,
    expectations: Expectations,
    folder: Item,
    default: Claim | None,
) -> Iterator[Reference]:
    legacy = metadata.version == "legacy"
    for item in package.members(folder, optional=True):
        name = f"{folder.name}/{item.name}"
        found = package.walk(item) if item.is_folder else [(item.name, item)]
        # What cannot be read is reported when the submission is built, not at every grade.
        heads = {path: head_of(Path(file.target)) for path, file in found}
        language, entry = expectations.program(name)
        entry = entry or expectations.domjudge_entry(item.relative)
        claims = expectations.claims(name, default, legacy=legacy)
        yield Reference(
            name=name,
            path=Path(package.root, item.relative),
            claims=claims or _tagged_claims(b"\n".join(heads.values())),
            language=our_languages(language)[0]
            if language
            else language_of_files(heads, legacy=legacy),
            entry=entry,
            constants=metadata.constants,
            links_within=package.root,
        )


def _folder_claim(folder: str, claims: dict[str, Claim]) -> Claim | None:
    """Archives also have runtime_error/ and wrong-answer/."""
    spelling = re.sub("[-_]", "", folder.lower())
    return next((claims[name] for name in claims if name.replace("_", "") == spelling), None)


def _tagged_claims(content: bytes) -> tuple[Claim, ...]:
    tag = re.search(_EXPECTED_TAG, content)
    words = tag[1].decode().upper().replace("_", "-").replace(",", " ").split() if tag else []
    names = [name for word in words for name in _DOMJUDGE_VERDICTS.get(word, ())]
    if not names:
        return ()
    claim = Claim(permitted=frozenset(), required=frozenset(), overall=verdicts(names))
    # DOMjudge scores a rejected submission too, which the format rules out. It shows two decimals.
    if names == ["AC"] and (points := re.search(_SCORE_TAG, content)):
        claim = replace(claim, score=(float(points[1]) - 0.005, float(points[1]) + 0.005))
    return (claim,)
