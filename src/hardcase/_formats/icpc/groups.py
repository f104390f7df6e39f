"""How a package's folders of tests are scored."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from hardcase._formats.icpc.data import LEGACY_GRADING_KEYS, SCORING_KEYS, Folder
from hardcase._formats.icpc.folder import IcpcFolder
from hardcase._formats.icpc.metadata import Metadata
from hardcase._formats.icpc.programs import read_scorer
from hardcase._formats.icpc.settings import Settings, parse_number
from hardcase._problem.model import Case, Group, LegacyGrading
from hardcase._text import did_you_mean

_Aggregation = Literal["pass-fail", "sum", "min"]
_AGGREGATIONS: tuple[_Aggregation, ...] = ("pass-fail", "sum", "min")
_SCORER_FLAGS = (
    *("worst_error", "no_errors", "first_error", "always_accept", "sum", "avg", "min", "max"),
    *("ignore_sample", "accept_if_any_accepted"),
)
_DRAFT_KEYS = {"score": "max_score", "aggregation": "score_aggregation"}


def read_groups(package: IcpcFolder, metadata: Metadata, data: Folder) -> Group | None:
    """Return None where the first failed test settles the result."""
    legacy_use = _first_use(data, LEGACY_GRADING_KEYS)
    modern_use = _first_use(data, SCORING_KEYS)
    if modern_use and not metadata.scored:
        package.warn(modern_use[0].file, f"ignoring {modern_use[1]}, as the type is not scoring")
    elif modern_use and legacy_use:
        raise legacy_use[0].error(
            legacy_use[1], f"cannot be mixed with {modern_use[1]} in {modern_use[0].file}"
        )
    elif metadata.scored and not legacy_use and (modern_use or metadata.version != "legacy"):
        return _modern_root(package, data)
    defaults = LegacyGrading(
        scored=metadata.scored,
        score_required=metadata.checker_scores,
        minimize=metadata.grading.choice("objective", "max", "min") == "min",
    )
    root = _legacy_group(metadata, data, _legacy_rules(metadata, metadata.grading, defaults))
    plain = all(
        rules.stop_at_rejection and not rules.flags and not rules.scorer
        for rules in (group.legacy for group in root.groups())
        if rules
    )
    return None if plain and not metadata.scored else root


def _first_use(data: Folder, keys: tuple[str, ...]) -> tuple[Settings, str] | None:
    files = (folder.settings for folder in data.folders() if folder.settings)
    return next(((file, key) for file in files for key in keys if key in file), None)


def _legacy_group(metadata: Metadata, folder: Folder, inherited: LegacyGrading) -> Group:
    rules = _legacy_rules(metadata, folder.settings, inherited) if folder.settings else inherited
    # ignore_sample is only defined at the root, where it tells sample/ from secret/.
    passed_on = replace(rules, flags=tuple(flag for flag in rules.flags if flag != "ignore_sample"))
    members = tuple(
        _legacy_group(metadata, member, rules if rules.scorer else passed_on)
        if isinstance(member, Folder)
        else member
        for member in folder.members
        if isinstance(member, Case) or any(True for _ in member.cases())
    )
    bounded = math.isfinite(rules.highest_score) and not rules.minimize
    return Group(
        name=folder.name,
        members=members,
        max_score=rules.highest_score if bounded else None,
        legacy=rules,
    )


def _legacy_rules(metadata: Metadata, settings: Settings, rules: LegacyGrading) -> LegacyGrading:
    if "on_reject" in settings:
        policy = settings.choice("on_reject", "break", "continue", "first_error", "grade")
        rules = replace(rules, stop_at_rejection=policy in ("break", "first_error"))
    if "grading" in settings:
        custom = settings.choice("grading", "default", "custom") == "custom"
        rules = replace(rules, scorer=read_scorer(settings.package, metadata) if custom else None)
    if "range" in settings:
        ends = [parse_number(word) for word in settings.words("range")]
        if len(ends) != 2 or ends[0] is None or ends[1] is None or ends[0] > ends[1]:
            raise settings.error("range", "must be the lowest and the highest score")
        rules = replace(rules, lowest_score=ends[0], highest_score=ends[1])
    if "grader_flags" in settings:
        rules = replace(rules, flags=settings.words("grader_flags"))
        for flag in rules.flags if rules.scorer is None else ():
            if flag not in _SCORER_FLAGS:
                hint = did_you_mean(flag, list(_SCORER_FLAGS))
                raise settings.error("grader_flags", f"has {flag!r}, which is not supported{hint}")
    return replace(
        rules,
        accept_score=settings.number("accept_score", rules.accept_score),
        reject_score=settings.number("reject_score", rules.reject_score),
    )


def _modern_root(package: IcpcFolder, data: Folder) -> Group:
    groups: list[Group] = []
    earlier: list[str] = ["sample"]
    for folder in data.members:
        if isinstance(folder, Folder) and folder.name == "sample":
            samples = tuple(folder.cases())
            groups.append(Group(name="sample", members=samples, max_score=0.0, aggregation="sum"))
        elif isinstance(folder, Folder):
            groups.append(_modern_group(package, folder, earlier, None))
    best = groups[-1].max_score if groups else 0.0
    return Group(name="", members=tuple(groups), max_score=best, aggregation="sum")


def _modern_group(
    package: IcpcFolder, folder: Folder, earlier: list[str], parent: Group | None
) -> Group:
    settings = _scoring_settings(package, folder)
    default: _Aggregation = "pass-fail" if parent else "sum"
    aggregation = settings.choice("score_aggregation", *dict.fromkeys((default, *_AGGREGATIONS)))
    unbounded = settings.text("max_score", "unbounded" if parent else "") == "unbounded"
    max_score = None if unbounded else settings.number("max_score", 100.0)
    if max_score is not None and max_score < 0:
        raise settings.error("max_score", "cannot be negative")
    if max_score is None and parent and parent.aggregation == "pass-fail":
        max_score = 0.0  # only its verdict counts
    if max_score is None and aggregation == "pass-fail":
        raise settings.error("max_score", "must be a number in a pass-fail group")
    requires = settings.words("require_pass")
    for name in requires:
        if name not in earlier:
            hint = did_you_mean(name, earlier)
            raise settings.error("require_pass", f"has {name}, which is no earlier group{hint}")
    group = Group(
        name=folder.name,
        members=(),
        max_score=max_score,
        aggregation=aggregation,
        requires=requires,
        strict=True,
    )
    members = tuple(_modern_members(package, folder, earlier, group))
    if len({isinstance(member, Group) for member in members}) > 1:
        raise package.error(
            f"data/{folder.name}", "it holds both groups and tests outside any group"
        )
    earlier.append(folder.name)
    return replace(group, members=members)


def _modern_members(
    package: IcpcFolder, folder: Folder, earlier: list[str], group: Group
) -> Iterator[Case | Group]:
    for member in folder.members:
        if isinstance(member, Case):
            yield member
        elif member.settings is None or not _is_group(member.settings, group):
            yield from _modern_members(package, member, earlier, group)
        elif any(True for _ in member.cases()):
            yield _modern_group(package, member, earlier, group)
        else:
            raise package.error(f"data/{member.name}", "this group has no tests")


def _is_group(settings: Settings, parent: Group) -> bool:
    """Only the drafts nested groups; further down, a file may just hold arguments."""
    return parent.name == "secret" or any(key in settings for key in SCORING_KEYS)


def _scoring_settings(package: IcpcFolder, folder: Folder) -> Settings:
    settings = folder.settings or Settings(package, f"data/{folder.name}", {})
    if "scoring" not in settings:
        return settings
    draft = settings.section("scoring")
    draft.warn_of_unknown((*_DRAFT_KEYS, "max_score", "require_pass", "require-pass"))
    renamed = {
        _DRAFT_KEYS.get(key, key.replace("-", "_")): value for key, value in draft.values.items()
    }
    return Settings(package, settings.file, {**settings.values, **renamed})
