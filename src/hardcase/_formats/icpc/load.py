"""From a package's folder to a Problem."""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._formats.icpc.data import DataReader
from hardcase._formats.icpc.folder import IcpcFolder
from hardcase._formats.icpc.groups import read_groups
from hardcase._formats.icpc.metadata import read_metadata
from hardcase._formats.icpc.programs import read_checkers, read_includes, read_validators
from hardcase._formats.icpc.statement import read_presentation
from hardcase._formats.icpc.submissions import read_references
from hardcase._problem.model import Authoring, Judging, Problem, Reference, Storage
from hardcase._problem.tasks import OutputOnly, task_with
from hardcase._programs.languages import fastest_first


def load_package(folder: Path, shown: str | None = None) -> Problem:
    package = IcpcFolder(folder, shown or str(folder))
    metadata = read_metadata(package)
    if static := package.folder("static_validator"):
        raise package.error(static.relative, "static validators are not supported")
    checkers = read_checkers(package, metadata)
    validators = read_validators(package, metadata)
    reader = DataReader(package, metadata, checkers, validators)
    data = reader.tests()
    cases = tuple(data.cases())
    if not cases:
        raise package.error(
            "data", "there is no test (an .in and an .ans file) in sample/ or secret/"
        )
    if not any(case.name.startswith("secret/") for case in cases):
        package.warn("data/secret", "there is no test here, so only the samples are judged")
    scoring = read_groups(package, metadata, data)
    references = read_references(
        package, metadata, [case.name for case in cases], [each.name for each in data.folders()]
    )
    task = task_with(checkers[0] if metadata.interactive else None, metadata.max_passes)
    validator_tests = reader.validator_tests(data)
    return Problem(
        id=folder.name,
        warnings=tuple(dict.fromkeys(package.warnings)),
        presentation=read_presentation(package, metadata, data),
        judging=Judging(
            limits=metadata.limits,
            cases=cases,
            scoring=scoring,
            checkers=() if metadata.interactive else checkers,
            task=OutputOnly() if metadata.output_only else task,
            languages=metadata.languages,
            includes=read_includes(package, metadata),
            shares_sources=metadata.version != "legacy",
            foreign_toolchains=True,
        ),
        authoring=Authoring(
            margins=metadata.margins,
            time_limit_origin=metadata.time_limit_origin,
            comparison=cases[-1].comparison,
            validators=validators,
            references=references,
            main_reference=_main_reference(references),
            validator_tests=validator_tests,
            remarks=tuple(dict.fromkeys(package.remarks)),
        ),
        storage=Storage(location=folder, secret_paths=(package.root,)),
    )


def narrowed(problem: Problem, folder: str) -> Problem:
    """The package with only the tests in one folder below data/, to be passed or failed."""
    prefix = folder.removeprefix("data/") + "/"
    if not (cases := tuple(case for case in problem.judging.cases if case.name.startswith(prefix))):
        raise ProblemError(
            f"{problem.storage.location}/{folder} has none of the tests of its ICPC package"
        )
    warning = f"{folder} is part of the package {problem.id}, whose limits and checker apply"
    return replace(
        problem.with_judging(cases=cases, scoring=None).with_authoring(
            references=tuple(
                each for each in problem.authoring.references if each.name.startswith("accepted/")
            )
        ),
        warnings=(*problem.warnings, warning),
    )


def _main_reference(references: tuple[Reference, ...]) -> Reference | None:
    accepted = [each for each in references if each.name.startswith("accepted/")]
    return next(
        (each for language in fastest_first() for each in accepted if each.language == language.id),
        None,
    )
