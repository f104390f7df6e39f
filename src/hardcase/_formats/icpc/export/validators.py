"""A problem's checker, interactor and input validators, as programs of a package."""

from __future__ import annotations

import inspect
import json
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from importlib import resources

from msgspec.structs import asdict

from hardcase._errors import ProblemError
from hardcase._formats.icpc.default_validator import arguments_for
from hardcase._formats.icpc.export.package_files import PackageFiles, allowed_name
from hardcase._formats.icpc.export.standalone.pinned_answers import digest
from hardcase._problem import testlib_outcome
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Helper, Source
from hardcase._programs.languages import language_of

_RUN_SCRIPT = '#!/bin/sh\nexec python3 "$(dirname "$0")/adapter.py" "$@"\n'
# The only languages that the format lets a build script count on. No one standard takes every
# program, and the other machine's compiler is unknown, so the script tries each in turn.
_COMPILERS = {
    "c": (
        "cc -Wno-error=implicit-function-declaration -Wno-error=implicit-int"
        " -Wno-error=int-conversion -Wno-error=incompatible-pointer-types",
        ("gnu17", "gnu2x"),
    ),
    "cpp": ("c++", ("gnu++17", "gnu++2b", "gnu++2a", "gnu++14", "gnu++11")),
}
_PYTHONS = ("python", "pypy")
_ADAPTABLE = (*_COMPILERS, *_PYTHONS)


def add_input_validators(package: PackageFiles, problem: Problem) -> None:
    if problem.authoring.input_format:
        groups = problem.judging.scoring.groups() if problem.judging.scoring else ()
        narrow = {group.name: group.conditions for group in groups if group.conditions}
        package.add(
            "input_validators/input_format.py",
            problem.authoring.input_format.validator_program(narrow),
        )
        if narrow and not can_name_groups(problem):
            package.warnings.append(
                "the package does not check the groups' `where`: that takes `--group NAME`, which"
                " the problem's own validators would get too"
            )
    for validator in problem.authoring.validators:
        name = validator.source.name.rpartition("/")[2]
        if validator.protocol != "icpc" and language_of(validator.source).id not in _ADAPTABLE:
            package.warnings.append(f"{name} is left out: only C, C++ and Python 3 can be adapted")
            continue
        if any(
            case.validator_args.get(validator.source.name) == () for case in problem.judging.cases
        ):
            package.warnings.append(f"{name} is left out: it is for only some of the groups")
            continue
        folder = package.unused("input_validators", name.partition(".")[0])
        if _needs_no_adapter(validator):
            _add_files(package, folder, validator.source)
        else:
            _add_with_adapter(package, folder, {"validator": validator})
    if not problem.authoring.input_format and not problem.authoring.validators:
        package.warnings.append(
            "the problem has no `input` format or validator, and other tools will ask for one"
        )


def can_name_groups(problem: Problem) -> bool:
    """Every input validator gets a folder's arguments, and only testlib knows `--group`."""
    return all(validator.protocol == "testlib" for validator in problem.authoring.validators)


def add_answer_validator(package: PackageFiles, problem: Problem) -> None:
    """The format has no such part, but BAPCtools wants it where there is no checker."""
    if package.legacy or _output_validators(problem):
        return
    answers: dict[str, list[str]] = {}
    for case in problem.judging.cases:
        answers.setdefault(digest(case.input.read()), []).append(digest(case.answer.read()))
    table = "ANSWERS: dict[str, list[str]] = "
    program = _standalone("pinned_answers.py")
    program = program.replace(table + "{}", table + json.dumps(answers, indent=4))
    package.add("answer_validators/pinned_answers.py", program)


def gives_scores(problem: Problem) -> bool:
    """Whether the checker or interactor might give scores. A wrong yes only adds the adapter."""
    return any(
        helper.protocol != "icpc"
        or any(b"score" in content.lower() for content in helper.source.files.values())
        for helper in _output_validators(problem).values()
    )


def add_output_validator(package: PackageFiles, problem: Problem) -> tuple[str, ...] | None:
    """Return the default validator's arguments, or None if the package has its own."""
    folder = "output_validators/validator" if package.legacy else "output_validator"
    helpers = _output_validators(problem)
    if not helpers:
        if (arguments := arguments_for(problem.authoring.comparison)) is not None:
            return arguments
        rule = f"RULE: dict[str, Any] = {asdict(problem.authoring.comparison)!r}"
        program = _standalone("comparer.py").replace("RULE: dict[str, Any] = {}", rule)
        package.add(f"{folder}/compare.py", program)
        return None
    first, *others = helpers.values()
    if others or gives_scores(problem) or not _needs_no_adapter(first):
        _add_with_adapter(package, folder, helpers, _partly_scored(problem))
    else:
        _add_files(package, folder, first.source)
    return None


def _output_validators(problem: Problem) -> dict[str, Helper]:
    helpers = {
        "interactor": problem.judging.task.interactor,
        "checker": next(iter(problem.judging.checkers), None),
    }
    return {role: helper for role, helper in helpers.items() if helper}


def _needs_no_adapter(helper: Helper) -> bool:
    files = helper.source.files
    if helper.protocol != "icpc":
        return False
    if len(files) == 1 or "run" in files or "build" in files:
        return True
    has_no_folders = not any("/" in name for name in files)
    return has_no_folders and language_of(helper.source).id not in _PYTHONS


def _add_files(package: PackageFiles, folder: str, source: Source) -> None:
    for name, content in source.files.items():
        stem, dot, ending = name.rpartition(".")
        renamed = allowed_name(stem) + dot + ending if len(source.files) == 1 and dot else name
        package.add(f"{folder}/{renamed}", content)


def _partly_scored(problem: Problem) -> list[str]:
    """The digests of the inputs on which part of the points is still accepted."""
    groups = problem.judging.scoring.groups() if problem.judging.scoring else ()
    partial_groups = (
        each for each in groups if each.aggregation != "pass-fail" or each.max_score == 0
    )
    cases = (case for group in partial_groups for case in group.members if isinstance(case, Case))
    return sorted({digest(case.input.read()) for case in cases})


def _add_with_adapter(
    package: PackageFiles,
    folder: str,
    helpers: Mapping[str, Helper],
    partly_scored: Sequence[str] = (),
) -> None:
    programs: dict[str, object] = {"partly_scored": partly_scored}
    build = ["#!/bin/sh", "set -e"]
    shares_folder = _can_share_a_folder([helper.source for helper in helpers.values()])
    for role, helper in helpers.items():
        source, language = helper.source, language_of(helper.source)
        home = "." if shares_folder else role
        for name, content in source.files.items():
            package.add(posixpath.normpath(f"{folder}/{home}/{name}"), content)
        code = sorted(name for name in source.files if name.endswith(tuple(language.extensions)))
        mains = [name for name in code if name in ("__main__.py", "main.py")]
        entry = source.entry or (mains or code)[0]
        if language.id in _COMPILERS:
            path = f"{role}.bin"
            units = shlex.join(
                f"{home}/{name}" for name in ([source.entry] if source.entry else code)
            )
            headers = shlex.quote(f"-I{home}/{entry.rpartition('/')[0]}")
            compiler, standards = _COMPILERS[language.id]
            rest = f"-O2 -pthread -DONLINE_JUDGE {headers} -o {path} {units} -lm"
            build.append(" ||\n".join(f"{compiler} -std={each} {rest}" for each in standards))
        elif language.id in _PYTHONS:
            path = f"{home}/{entry}"
        else:
            raise ProblemError(
                f"{source.name} cannot be exported: it needs an adapter, and the package format"
                f" lets an adapter use C, C++ and Python, but not {language.name}"
            )
        python = language.id in _PYTHONS
        programs[role] = {
            "path": path,
            "python": python,
            "protocol": helper.protocol,
            "percent": helper.points_are_percent,
        }
    package.add(f"{folder}/adapter.py", _adapter())
    package.add(f"{folder}/adapter.json", json.dumps(programs, indent=2) + "\n")
    package.add(f"{folder}/build", "\n".join(build) + "\n")
    package.add(f"{folder}/run", _RUN_SCRIPT)


def _can_share_a_folder(sources: list[Source]) -> bool:
    """BAPCtools takes no folders inside a program, so they are a last resort."""
    files = dict.fromkeys(("adapter.py", "adapter.json", "build", "run"), b"")
    return all(
        files.setdefault(name, content) == content
        for source in sources
        for name, content in source.files.items()
    )


def _adapter() -> str:
    """The adapter as one file, with the judge's own reader of testlib in place of its import."""
    reader = inspect.getsource(testlib_outcome).partition("import annotations\n")[2]
    return re.sub("(?m)^from hardcase.*", lambda _: reader, _standalone("adapter.py"))


def _standalone(name: str) -> str:
    return (resources.files(__package__) / "standalone" / name).read_text(encoding="utf-8")
