"""What problem.yaml, domjudge-problem.ini, .timelimit and .memlimit say."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from hardcase._formats.foreign import NO_ALLOWANCES
from hardcase._formats.icpc.folder import IcpcFolder
from hardcase._formats.icpc.languages import our_languages
from hardcase._formats.icpc.settings import Settings, parse_number, read_settings
from hardcase._formats.native.rules_section import read_limits
from hardcase._problem.model import Limits, Margins
from hardcase._programs.languages import language_named
from hardcase._text import did_you_mean

Version = Literal["legacy", "2023-07-draft", "2025-09"]

# What `export` adds for us alone: the format cannot give a slower language more time or memory.
ALLOWANCES_FILE = "hardcase.yaml"

_VERSIONS: dict[str, Version] = {
    "legacy": "legacy",
    "legacy-icpc": "legacy",
    "2023-07-draft": "2023-07-draft",
    "2023-07": "2023-07-draft",
    "2025-09-draft": "2025-09",
    "2025-09": "2025-09",
}
# Packages mix the versions' keys. Each key means one thing, so it is honoured in any version.
_KEYS = (
    *("problem_format_version", "type", "name", "uuid", "version", "keywords", "embargo_until"),
    *("author", "credits", "source", "source_url", "license", "rights_owner"),
    *("limits", "validation", "validator_flags", "grading", "scoring"),
    *("languages", "allow_file_writing", "constants"),
)
_GRADING_KEYS = (
    *("objective", "show_test_data_groups"),
    *("accept_score", "reject_score", "range", "on_reject"),  # from before testdata.yaml
)
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_VALIDATIONS = ("default", "custom", "interactive", "multi-pass", "score")
_DEFAULT_MEMORY_MIB = 2048
_LARGEST_LIMIT = 10**7
_Amount = Annotated[float, Meta(gt=0, le=_LARGEST_LIMIT)]
_OURS = Limits()


class _LimitsSection(Struct):
    """`limits` in problem.yaml. None means that the default depends on the version or a file."""

    time_limit: _Amount | None = None
    time_resolution: _Amount = 1.0
    time_multipliers: object = None
    time_multiplier: _Amount | None = None
    time_safety_margin: _Amount | None = None
    memory: _Amount | None = None
    output: _Amount = _OURS.output_mib
    code: _Amount = _OURS.source_kib
    compilation_time: _Amount = _OURS.build_time_s
    compilation_memory: _Amount = _OURS.build_memory_mib
    validation_time: _Amount = _OURS.helper_time_s
    validation_memory: _Amount = _OURS.helper_memory_mib
    validation_output: _Amount = _OURS.helper_output_mib
    validation_passes: _Amount = 2


class _MultipliersSection(Struct):
    ac_to_time_limit: _Amount | None = None
    time_limit_to_tle: _Amount | None = None


class Metadata(Struct, frozen=True, kw_only=True):
    """A package's settings, whichever version and file they came from."""

    version: Version
    title: str
    scored: bool
    output_only: bool
    interactive: bool
    max_passes: int
    custom_checker: bool | None  # None: the package has one if its folder is there
    checker_scores: bool
    checker_args: tuple[str, ...]
    grading: Settings
    limits: Limits
    time_limit_origin: str
    margins: Margins
    languages: frozenset[str] | None
    constants: Mapping[str, str]


def read_metadata(package: IcpcFolder) -> Metadata:
    item = package.item("problem.yaml")
    settings = read_settings(package, item) if item else Settings(package, "problem.yaml", {})
    version = _version(settings)
    settings.warn_of_unknown(_KEYS)
    limits = settings.section("limits").convert(_LimitsSection)
    multipliers = settings.section("limits").section("time_multipliers")
    grading = settings.section("grading" if "grading" in settings else "scoring")
    grading.warn_of_unknown(_GRADING_KEYS)
    validation = _known_words(settings, "validation", _VALIDATIONS)
    kinds = _known_words(settings, "type", _TYPES) | validation
    if "submit-answer" in kinds and kinds & {"interactive", "multi-pass"}:
        raise settings.error("type", "cannot be submit-answer, and interactive or multi-pass too")
    if {"scoring", "pass-fail"} <= kinds:
        raise settings.error("type", "cannot be both pass-fail and scoring")
    ini = _read_ini(package)
    if not item and not ini:
        package.warn(
            "problem.yaml", "it is missing, so any tolerance, checker or scoring is unknown"
        )
    custom = _custom_checker(version, kinds)
    _refuse_installed_scripts(package, ini, custom)
    time_s, time_limit_origin = _time_limit(package, limits, ini)
    return Metadata(
        version=version,
        title=_title(settings) or ini.get("name", ""),
        scored="scoring" in kinds or ("score" in kinds and "pass-fail" not in kinds),
        output_only="submit-answer" in kinds,
        interactive="interactive" in kinds,
        max_passes=math.ceil(limits.validation_passes) if "multi-pass" in kinds else 1,
        custom_checker=custom,
        checker_scores="score" in kinds,
        checker_args=settings.words("validator_flags")
        or tuple(ini.get("special_compare_args", "").split()),
        grading=grading,
        limits=_with_allowances(package, _limits(settings, limits, version, time_s)),
        time_limit_origin=time_limit_origin,
        margins=_margins(limits, multipliers.convert(_MultipliersSection), version),
        languages=_languages(settings),
        constants=_constants(settings.section("constants")),
    )


def _version(settings: Settings) -> Version:
    name = settings.text("problem_format_version", "legacy")
    if name not in _VERSIONS:
        raise settings.error(
            "problem_format_version",
            f"is {name!r}, which is not supported (legacy, 2023-07-draft and 2025-09 are)",
        )
    return _VERSIONS[name]


def _known_words(settings: Settings, key: str, known: tuple[str, ...]) -> set[str]:
    words = {word for entry in settings.words(key) for word in entry.replace(",", " ").split()}
    for word in sorted(words.difference(known)):
        hint = did_you_mean(word, list(known))
        raise settings.error(key, f"has {word!r}, which is not supported{hint}")
    return words


def _custom_checker(version: Version, kinds: set[str]) -> bool | None:
    if kinds & {"custom", "interactive", "multi-pass", "score"}:
        return True
    return False if version == "legacy" or "default" in kinds else None


def _title(settings: Settings) -> str:
    if not settings.is_mapping("name"):
        return settings.text("name")
    names = settings.section("name")
    return names.text("en") or names.text(next(iter(names.values), ""))


def _limits(
    settings: Settings, limits: _LimitsSection, version: Version, time_s: float | None
) -> Limits:
    return Limits(
        time_s=time_s,
        source_limit_binds_references=True,
        memory_mib=math.ceil(limits.memory or _memory_limit(settings.package)),
        output_mib=math.ceil(limits.output),
        output_counts_stderr=version != "legacy",
        file_writing=settings.flag("allow_file_writing", default=version == "legacy"),
        source_kib=math.ceil(limits.code),
        build_time_s=limits.compilation_time,
        build_memory_mib=math.ceil(limits.compilation_memory),
        helper_time_s=limits.validation_time,
        helper_memory_mib=math.ceil(limits.validation_memory),
        helper_output_mib=math.ceil(limits.validation_output),
        allowances=NO_ALLOWANCES,
    )


def _with_allowances(package: IcpcFolder, limits: Limits) -> Limits:
    item = package.item(ALLOWANCES_FILE)
    if item is None:
        return limits
    settings = read_settings(package, item)
    if settings.number("format", 1) > 1:
        raise settings.error("format", "is newer than this hardcase knows; upgrade hardcase")
    settings.warn_of_unknown(("format", "languages", "memory_added"))
    added_mib = int(settings.number("memory_added", 0))
    if not 0 <= added_mib < limits.memory_mib:
        raise settings.error("memory_added", "must be less than the memory limit in problem.yaml")
    allowances = read_limits(None, settings.values.get("languages")).allowances
    known = {name: each for name, each in allowances.items() if name == "*" or language_named(name)}
    return replace(limits, memory_mib=limits.memory_mib - added_mib, allowances=known)


def _margins(limits: _LimitsSection, multipliers: _MultipliersSection, version: Version) -> Margins:
    accepted, too_slow = (5.0, 2.0) if version == "legacy" else (2.0, 1.5)
    return Margins(
        accepted=multipliers.ac_to_time_limit or limits.time_multiplier or accepted,
        too_slow=multipliers.time_limit_to_tle or limits.time_safety_margin or too_slow,
        resolution_s=limits.time_resolution,
        finest_resolution_s=None,
        advisory=version == "legacy",
    )


def _read_ini(package: IcpcFolder) -> dict[str, str]:
    item = package.item("domjudge-problem.ini")
    values = {}
    for line in package.text(item.relative).splitlines() if item else ():
        key, equals, value = (part.strip() for part in line.partition("="))
        if equals and not key.startswith((";", "#")):
            quote = value[:1]
            quoted = quote in ("'", '"')
            values[key.lower()] = value[1:].partition(quote)[0] if quoted else _uncommented(value)
    return values


def _uncommented(value: str) -> str:
    return value.partition(";")[0].partition("#")[0].strip()


def _time_limit(
    package: IcpcFolder, limits: _LimitsSection, ini: dict[str, str]
) -> tuple[float | None, str]:
    if limits.time_limit:
        return limits.time_limit, "problem.yaml"
    if ini.get("timelimit"):
        origin, text = "domjudge-problem.ini", ini["timelimit"]
    elif item := package.item(".timelimit"):
        origin, text = ".timelimit", package.text(item.relative).strip()
    else:
        return None, ""
    return _amount(package, origin, text, "time", "seconds"), origin


def _memory_limit(package: IcpcFolder) -> float:
    if not (item := package.item(".memlimit")):
        return _DEFAULT_MEMORY_MIB
    return _amount(package, item.relative, package.text(item.relative).strip(), "memory", "MiB")


def _amount(package: IcpcFolder, file: str, text: str, kind: str, unit: str) -> float:
    amount = parse_number(text)
    if amount is None or not 0 < amount <= _LARGEST_LIMIT:
        raise package.error(
            file, f"the {kind} limit {text[:40]!r} is not a usable number of {unit}"
        )
    return amount


def _refuse_installed_scripts(
    package: IcpcFolder, ini: dict[str, str], custom: bool | None
) -> None:
    """DOMjudge can name a script of its own installation, which a package does not hold."""
    for key, default in (("special_compare", "compare"), ("special_run", "run")):
        if ini.get(key, "") not in ("", default) and not custom:
            raise package.error(
                "domjudge-problem.ini",
                f"{key} names the script {ini[key]!r} of a DOMjudge server, which is not supported",
            )


def _languages(settings: Settings) -> frozenset[str] | None:
    codes = settings.words("languages")
    if not codes or codes == ("all",):
        return None
    return frozenset(language for code in codes for language in our_languages(code))


def _constants(constants: Settings) -> dict[str, str]:
    table: dict[str, str] = {}
    for name in constants.values:
        if constants.is_mapping(name):
            variants = constants.section(name)
            if "value" not in variants:
                raise constants.error(name, "has no key named value")
            table |= {f"{name}.{variant}": variants.text(variant) for variant in variants.values}
        else:
            table[f"{name}.value"] = constants.text(name)
        table[name] = table[f"{name}.value"]
    return table
