"""A package's tests, and the groups that score them."""

from __future__ import annotations

import re
import shlex
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from msgspec import Struct

from hardcase._blob import EMPTY, Blob, MemoryBlob
from hardcase._files.package_folder import PackageFolder
from hardcase._formats.polygon.description import PROBLEM_XML, number, program_of, source_of
from hardcase._problem.model import Case, GeneratedInput, Group
from hardcase._problem.programs import Source


class PolygonTest(Struct, frozen=True):
    case: Case
    group: str
    points: float | None
    generated: GeneratedInput | None  # if the package lacks its input
    has_answer: bool


def read_tests(folder: PackageFolder, document: Element, testset: Element) -> list[PolygonTest]:
    executables = {
        PurePosixPath(source_of(each)[0]).stem: each
        for each in document.iterfind("files/executables/executable")
    }
    generators: dict[str, Source] = {}

    def generated(test: Element, index: int) -> GeneratedInput:
        try:
            name, *args = shlex.split(test.get("cmd", ""))
        except ValueError as cause:
            raise folder.error(PROBLEM_XML, f"test {index} has no usable cmd") from cause
        if name not in executables:
            raise folder.error(PROBLEM_XML, f"test {index} needs {name}, which has no source here")
        if name not in generators:
            generators[name] = program_of(folder, executables[name])
        written = test.get("from-file")
        names = (written, *("0" * n + str(index) for n in range(3))) if written else ()
        return GeneratedInput(generators[name], tuple(args), names)

    tests = []
    for index, test in enumerate(testset.iterfind("tests/test"), 1):
        given, answer = (_path(folder, testset, kind, index) for kind in ("input", "answer"))
        absent = test.get("method") == "generated" and not folder.find(given)
        recipe = generated(test, index) if absent else None
        # Until it is made, its command stands for an input.
        content: Blob = (
            MemoryBlob(f"{index} {recipe.command}".encode()) if recipe else folder.test_file(given)
        )
        group, points, sample = test.get("group", ""), test.get("points"), test.get("sample")
        has_answer = folder.find(answer) is not None
        args = ("--testset", testset.get("name", "tests"), *(("--group", group) if group else ()))
        case = Case(
            "sample-" * (sample == "true") + f"{index:02}",
            content,
            folder.test_file(answer) if has_answer else EMPTY,
            public=sample == "true",
            validator_args={"*": args},
        )
        worth = None if points is None else number(folder, points, f"test {index}'s points")
        tests.append(PolygonTest(case, group, worth, recipe, has_answer))
    if not tests:
        raise folder.error(PROBLEM_XML, "it lists no tests")
    return tests


def _path(folder: PackageFolder, testset: Element, kind: str, index: int) -> str:
    usual = "tests/%02d" + ".a" * (kind == "answer")
    pattern = (testset.findtext(f"{kind}-path-pattern") or usual).strip()
    if not re.fullmatch(r"[^%]*%0?\d?d[^%]*", pattern):
        raise folder.error(PROBLEM_XML, f"the {kind}-path-pattern needs one %d")
    return pattern % index


def read_scoring(
    folder: PackageFolder, testset: Element, tests: list[PolygonTest], *, percents: bool
) -> Group | None:
    """With `percents`, a checker's score is a share, and a whole group earns its lowest."""
    if not any(test.points for test in tests):
        return None
    declared = {each.get("name", ""): each for each in testset.iterfind("groups/group")}
    needs = {test.group: list[str]() for test in tests}
    for name in needs.keys() & declared.keys():
        wanted = (each.get("group", "") for each in declared[name].iterfind("dependencies/*"))
        needs[name] = [each for each in wanted if each in needs and each != name]
    parts: dict[str, list[Group]] = {}
    for name in _in_order(folder, needs):
        own = [test for test in tests if test.group == name]
        requires = tuple(part.name for needed in needs[name] for part in parts[needed])
        policy = declared[name].get("points-policy") if name in declared else "each-test"
        if policy not in ("complete-group", "each-test"):
            raise folder.error(PROBLEM_XML, f"group {name} has the unknown points-policy {policy}")
        # Our tests share their group's points equally, so each value gets a group.
        whole = policy == "complete-group"
        by_value: dict[float, list[PolygonTest]] = {}
        for test in own:
            by_value.setdefault(0.0 if whole else test.points or 0.0, []).append(test)
        parts[name] = [
            Group(
                name=(name or "tests") + f"-worth-{value:g}" * (len(by_value) > 1),
                members=tuple(test.case for test in alike),
                max_score=round(sum(test.points or 0.0 for test in alike), 9),
                aggregation="sum" if not whole else "min" if percents else "pass-fail",
                requires=requires,
                validator_args=alike[0].case.validator_args["*"],
            )
            for value, alike in by_value.items()
        ]
    groups = tuple(group for each in parts.values() for group in each)
    total = round(sum(group.max_score or 0.0 for group in groups), 9)
    return Group(name="", members=groups, max_score=total, aggregation="sum")


def _in_order(folder: PackageFolder, needs: dict[str, list[str]]) -> list[str]:
    """As listed, unless a group comes before one that it depends on."""
    names = list(needs)
    if all(names.index(each) < at for at, name in enumerate(names) for each in needs[name]):
        return names
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as cause:
        raise folder.error(PROBLEM_XML, "its groups depend on each other in a circle") from cause
