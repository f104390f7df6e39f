"""From a package's folder to a Problem."""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import replace

from hardcase._problem.model import Package, Problem, Reference
from hardcase._problem.package.data import DataReader
from hardcase._problem.package.groups import read_groups
from hardcase._problem.package.metadata import read_metadata
from hardcase._problem.package.programs import read_checkers, read_includes, read_validators
from hardcase._problem.package.statement import read_samples, read_statement
from hardcase._problem.package.submissions import read_references
from hardcase._problem.package.tree import Tree

_FASTEST_FIRST = ("cpp", "c", "rust", "go", "java", "python", "javascript")


def assemble(
    folder: Path, location: Path, *, shown: str, name: str, lease: object = None
) -> Problem:
    tree = Tree(folder, shown)
    metadata = read_metadata(tree)
    if static := tree.folder("static_validator"):
        raise tree.error(static.relative, "static validators are not supported")
    checkers = read_checkers(tree, metadata)
    validators = read_validators(tree, metadata)
    reader = DataReader(tree, metadata, checkers, validators)
    data = reader.tests()
    cases = tuple(data.cases())
    if not cases:
        raise tree.error("data", "there is no test (an .in and an .ans file) in sample/ or secret/")
    if not any(case.name.startswith("secret/") for case in cases):
        tree.warn("data/secret", "there is no test here, so only the samples are judged")
    scoring = read_groups(tree, metadata, data)
    references = read_references(
        tree, metadata, [case.name for case in cases], [each.name for each in data.folders()]
    )
    title, statement = read_statement(tree, metadata)
    problem = Problem(
        id=name,
        title=title,
        statement=statement,
        samples=tuple(read_samples(tree, metadata, data)),
        limits=metadata.limits,
        margins=metadata.margins,
        comparison=cases[-1].comparison,
        cases=cases,
        scoring=scoring,
        checkers=() if metadata.interactive else checkers,
        interactor=checkers[0] if metadata.interactive else None,
        max_passes=metadata.max_passes,
        validators=validators,
        references=references,
        main_reference=_main_reference(references),
        languages=metadata.languages,
        includes=read_includes(tree, metadata),
        location=location,
        secret_paths=(Path(tree.root.target), location.resolve()),
    )
    package = Package(
        version=metadata.version,
        folder=Path(tree.root.target),
        time_limit_origin=metadata.time_limit_origin,
        validator_tests=reader.validator_tests(data),
        remarks=tuple(dict.fromkeys(tree.remarks)),
        lease=lease,
    )
    return replace(problem, package=package, warnings=tuple(dict.fromkeys(tree.warnings)))


def _main_reference(references: tuple[Reference, ...]) -> Reference | None:
    accepted = [each for each in references if each.name.startswith("accepted/")]
    return next(
        (each for language in _FASTEST_FIRST for each in accepted if each.language == language),
        None,
    )
