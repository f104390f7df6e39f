"""submissions/submissions.yaml: claims and settings for submissions that match a pattern."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._formats.icpc.folder import IcpcFolder
from hardcase._formats.icpc.settings import Settings, parse_number, read_settings
from hardcase._problem.claims import ANY, TIMED_OUT, verdicts
from hardcase._problem.model import Claim

_FILE = "submissions/submissions.yaml"
_CLAIM_KEYS = ("permitted", "required", "score", "message", "use_for_time_limit")
_PROGRAM_KEYS = ("language", "entrypoint", "authors", "model_solution")
_VERDICTS = ("AC", "WA", "TLE", "RTE")
_ANYTHING = Claim(permitted=ANY, required=ANY)


class Expectations:
    """What submissions.yaml, and DOMjudge's submissions.json, say of each submission."""

    def __init__(self, package: IcpcFolder, case_names: list[str], group_names: list[str]) -> None:
        self._package = package
        self._case_names = case_names
        self._group_names = group_names
        item = package.item(_FILE)
        file = read_settings(package, item) if item else Settings(package, _FILE, {})
        self._entries = {pattern: file.section(pattern) for pattern in file.values}
        details = package.item("submissions.json")
        self._details = read_settings(package, details) if details else Settings(package, "", {})
        self._unused = set(self._entries)
        for entry in self._entries.values():
            entry.warn_of_unknown((*_CLAIM_KEYS, *_PROGRAM_KEYS, *_scopes(entry)))
            for scope in _scopes(entry):
                entry.section(scope).warn_of_unknown(_CLAIM_KEYS)

    def program(self, submission: str) -> tuple[str | None, str | None]:
        """Return the language and the entry point that are given for a submission."""
        language = entry_point = ""
        for _, entry in self._matching(submission):
            language = entry.text("language", language)
            entry_point = entry.text("entrypoint", entry_point)
        return language or None, entry_point or None

    def domjudge_entry(self, path: str) -> str | None:
        """Return the entry point that DOMjudge's submissions.json gives."""
        key = f"{path}/" if f"{path}/" in self._details else path
        return self._details.section(key).text("entry_point") or None

    def claims(self, submission: str, default: Claim | None, *, legacy: bool) -> tuple[Claim, ...]:
        folder = submission.partition("/")[0]
        # An entry named just as a folder replaces keys of its default; any other adds to it.
        claims = []
        if default and folder not in self._entries:
            claims.append(
                default if legacy else _claim(Settings(self._package, _FILE, {}), default)
            )
        for pattern, entry in self._matching(submission):
            if default and pattern == folder:
                claims.append(_claim(entry, default))
            elif any(key in entry for key in _CLAIM_KEYS):
                claims.append(_claim(entry, _ANYTHING))
                if default and entry.text("use_for_time_limit").lower() == "false":
                    self._remark_on_opting_out(pattern, folder)
            for scope in _scopes(entry):
                claims += self._scoped_claims(entry, scope)
        return tuple(claims)

    def remark_on_unused(self) -> None:
        for pattern in sorted(self._unused):
            self._package.remark(_FILE, f"{pattern} matches no submission")

    def _remark_on_opting_out(self, pattern: str, folder: str) -> None:
        if folder not in self._entries or "use_for_time_limit" not in self._entries[folder]:
            self._package.remark(
                _FILE,
                f"use_for_time_limit under {pattern} leaves the claim of {folder} in use;"
                f" set it under {folder} too",
            )

    def _matching(self, submission: str) -> Iterator[tuple[str, Settings]]:
        for pattern, entry in self._entries.items():
            if _matches(pattern, submission):
                self._unused.discard(pattern)
                yield pattern, entry

    def _scoped_claims(self, entry: Settings, scope: str) -> Iterator[Claim]:
        claim = _claim(entry.section(scope), _ANYTHING)
        cases = frozenset(name for name in self._case_names if _matches(scope, name))
        if not cases:
            self._package.remark(_FILE, f"{scope} matches no test")
            return
        yield replace(claim, scope=scope, cases=cases, score=None)
        if claim.score:
            groups = [name for name in self._group_names if _matches(scope, name, below=False)]
            for group in groups or [scope]:
                yield replace(_ANYTHING, scope=group, cases=cases, score=claim.score)


def _scopes(entry: Settings) -> list[str]:
    return [
        key
        for key in entry.values
        if entry.is_mapping(key) and key not in _CLAIM_KEYS + _PROGRAM_KEYS
    ]


def _matches(pattern: str, path: str, *, below: bool = True) -> bool:
    """Whether the pattern matches the path or, if `below`, one of the folders that it is in."""
    from wcmatch import glob

    # The format has `*` and braces, but no `**`.
    paths = [path, *map(str, PurePosixPath(path).parents[:-1] if below else ())]
    try:
        return bool(glob.globfilter(paths, pattern.strip("/"), flags=glob.BRACE | glob.DOTGLOB))
    except Exception as error:  # wcmatch exports no class for braces that expand too far
        raise ProblemError(f"{_FILE}: cannot use the pattern {pattern[:80]}: {error}") from error


def _claim(entry: Settings, default: Claim) -> Claim:
    if default.overall and not any(key in entry for key in _CLAIM_KEYS):
        return default
    permitted = _verdicts(entry, "permitted") or default.permitted or ANY
    required = _verdicts(entry, "required") or default.required or ANY
    use = entry.text("use_for_time_limit", "true")
    if use == "lower":
        permitted -= TIMED_OUT
    elif use == "upper":
        required = TIMED_OUT
    claim = replace(
        default,
        permitted=permitted,
        required=required,
        overall=frozenset(),
        score=_score_range(entry),
        message=entry.text("message"),
        time_bound=None,
        exhaustive=True,
    )
    if use not in ("lower", "upper") and not entry.flag("use_for_time_limit", default=True):
        return claim
    if required == TIMED_OUT:
        return replace(claim, time_bound="upper")
    return claim if permitted & TIMED_OUT else replace(claim, time_bound="lower")


def _verdicts(entry: Settings, key: str) -> frozenset[str]:
    for name in entry.words(key):
        if name not in _VERDICTS:
            raise entry.error(key, f"has {name!r}, which is none of {', '.join(_VERDICTS)}")
    return verdicts(entry.words(key))


def _score_range(entry: Settings) -> tuple[float, float] | None:
    if "score" not in entry:
        return None
    ends = [parse_number(word) for word in entry.words("score")]
    if len(ends) not in (1, 2) or ends[0] is None or ends[-1] is None:
        raise entry.error("score", "must be a number, or a list of the lowest and the highest")
    return ends[0], ends[-1]
