"""From a Polygon package's folder to a Problem."""

from __future__ import annotations

from fnmatch import fnmatch
from xml.etree.ElementTree import Element

from hardcase._files.package_folder import PackageFolder
from hardcase._formats.foreign import NO_ALLOWANCES
from hardcase._formats.polygon.description import PROBLEM_XML, number, program_of, read_xml
from hardcase._formats.polygon.solutions import read_solutions
from hardcase._formats.polygon.statement import with_statement
from hardcase._formats.polygon.testset import read_scoring, read_tests
from hardcase._problem.model import (
    MAX_MEMORY_LIMIT_MIB,
    MAX_TIME_LIMIT_S,
    Authoring,
    Judging,
    Limits,
    Margins,
    Problem,
    Storage,
)
from hardcase._problem.programs import Helper
from hardcase._problem.tasks import Interactive, NamedFiles, StandardStreams, Task
from hardcase._programs.graders import by_language
from hardcase._programs.languages import languages
from hardcase._programs.references import reference_source


def load_package(folder: PackageFolder) -> Problem:
    document = read_xml(folder, PROBLEM_XML)
    judging = document.find("judging")
    testsets = {each.get("name"): each for each in document.iterfind("judging/testset")}
    if judging is None or not testsets:
        raise folder.error(PROBLEM_XML, "it has no judging/testset")
    testset = testsets.get("tests", next(iter(testsets.values())))
    for name in sorted(map(str, testsets.keys() - {testset.get("name")})):
        folder.warn(PROBLEM_XML, f"the testset {name} is not used")
    if judging.get("run-count", "1") != "1":
        raise folder.error(PROBLEM_XML, "run-twice problems (run-count) are not supported")
    percents = judging.get("treat-points-from-checker-as-percent") == "true"

    def helpers(path: str) -> tuple[Helper, ...]:
        found = document.iterfind(f"assets/{path}")
        return tuple(Helper(program_of(folder, each), "testlib", percents) for each in found)

    tests = read_tests(folder, document, testset)
    references, main = read_solutions(folder, document, tests)
    answers_pending = not all(test.has_answer for test in tests)
    if answers_pending and main is None:
        raise folder.error(PROBLEM_XML, "answers are missing, and there is no main solution")
    if not (checkers := helpers("checker")):
        raise folder.error(PROBLEM_XML, "it names no checker")
    graders = _graders(folder, document)
    problem = Problem(
        id=document.get("short-name", "").replace("/", "-") or folder.root.name,
        judging=Judging(
            limits=_limits(folder, testset),
            cases=tuple(test.case for test in tests),
            answering_solution=reference_source(main) if main and answers_pending else None,
            inputs_pending={test.case.name: test.generated for test in tests if test.generated},
            scoring=read_scoring(folder, testset, tests, percents=percents),
            checkers=checkers,
            task=_task(folder, judging, helpers("interactor")),
            includes=graders,
            submission_stem="solution" * bool(graders),
            foreign_toolchains=True,
        ),
        authoring=Authoring(
            margins=Margins(accepted=1.0, too_slow=1.0),
            time_limit_origin=PROBLEM_XML,
            validators=helpers("validators/validator"),
            references=references,
            main_reference=main,
        ),
        storage=Storage(location=folder.root, secret_paths=(folder.root,)),
    )
    return with_statement(problem, folder, document).with_warnings(*dict.fromkeys(folder.warnings))


def _limits(folder: PackageFolder, testset: Element) -> Limits:
    time_ms = number(folder, testset.findtext("time-limit"), "time-limit", MAX_TIME_LIMIT_S * 1000)
    size = number(
        folder, testset.findtext("memory-limit"), "memory-limit", MAX_MEMORY_LIMIT_MIB << 20
    )
    return Limits(
        time_s=max(time_ms, 1) / 1000,
        memory_mib=max(round(size / (1 << 20)), 1),
        output_mib=256,
        helper_output_mib=256,
        allowances=NO_ALLOWANCES,
    )


def _task(folder: PackageFolder, judging: Element, interactors: tuple[Helper, ...]) -> Task:
    if interactors:
        return Interactive(interactors[0], writes_answers=True)
    given, written = judging.get("input-file", ""), judging.get("output-file", "")
    names = [None if each in ("", "stdin", "stdout") else each for each in (given, written)]
    try:
        return NamedFiles(*names) if any(names) else StandardStreams()
    except ValueError as cause:
        raise folder.error(PROBLEM_XML, str(cause)) from cause


def _graders(folder: PackageFolder, document: Element) -> dict[str, dict[str, bytes]]:
    """Resources that are marked to be compiled with solutions."""
    marked = {
        each.get("path", ""): each.get("for-types", "*")
        for each in document.iterfind("files/resources/file")
        if each.find("assets/asset[@name='solution']") is not None
    }
    files = {path.rpartition("/")[2]: folder.content(path) for path in marked}
    includes = by_language(files)
    # A header alone may be the whole of a language's grader.
    for language in languages().keys() - includes.keys():
        if any(fnmatch(f"{language}.", types) for types in marked.values()):
            includes[language] = {
                n: c for n, c in files.items() if languages()[language].is_header(n)
            }
    return {language: each for language, each in includes.items() if each}
