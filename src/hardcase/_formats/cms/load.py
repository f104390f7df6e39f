"""From a CMS task's folder to a Problem."""

from __future__ import annotations

from collections.abc import Mapping

from hardcase._blob import EMPTY, Blob, FileBlob, MemoryBlob
from hardcase._files.package_folder import PackageFolder
from hardcase._formats.cms.programs import program_named, read_helper
from hardcase._formats.cms.scoring import read_scoring
from hardcase._formats.cms.solutions import read_graders, read_solutions
from hardcase._formats.cms.statement import FOLDERS, with_statement
from hardcase._formats.cms.test_list import ListOfTests
from hardcase._formats.foreign import NO_ALLOWANCES
from hardcase._problem.model import (
    CMS_INPUT,
    MAX_MEMORY_LIMIT_MIB,
    MAX_TIME_LIMIT_S,
    Authoring,
    Case,
    Comparison,
    GeneratedInput,
    Judging,
    Limits,
    Margins,
    Presentation,
    Problem,
    Storage,
)
from hardcase._problem.programs import Helper, Source
from hardcase._problem.tasks import (
    MAX_PROCESSES,
    Communication,
    NamedFiles,
    OutputOnly,
    StandardStreams,
    Task,
)
from hardcase._problem.yaml_file import read_yaml
from hardcase._problem.yaml_node import Node
from hardcase._programs.references import reference_source

_EXAMPLE_FOLDERS = (*FOLDERS, "att")
_ITALIAN_KEYS = {
    "nome_breve": "name",
    "nome": "title",
    "timeout": "time_limit",
    "memlimit": "memory_limit",
}
_USUAL_KEYS = ("time_limit", "memory_limit", "name", "title", "infile", "output_only")
_WHITE_DIFF = Comparison(rule="line_tokens")
_UNLIMITED_S, _UNLIMITED_MIB = 60.0, 2048  # where a task sets no limit


def load_task(folder: PackageFolder) -> Problem:
    # task-maker writes task.yaml from this file, and only it reads this one.
    for_task_maker = folder.find("task.yaml.orig") is not None
    file = "task.yaml" + ".orig" * for_task_maker
    entries = read_yaml(folder.file(file), name=f"{folder.shown}/{file}", lenient=True).entries()
    settings = {
        _ITALIAN_KEYS.get(key, key): node
        for key, node in entries.items()
        if not node.is_null or key in ("infile", "outfile")
    }
    if settings.keys().isdisjoint(_USUAL_KEYS):
        raise folder.error(file, f"it has none of a task's settings, such as {_USUAL_KEYS[0]}")
    if controller := program_named(folder, "check/controller"):
        raise folder.error(controller, "task-maker's controllers are not supported")
    manager = program_named(folder, "check/manager", "cor/manager")
    checker = None if manager else program_named(folder, "check/checker", "cor/correttore")
    graders = read_graders(folder, "stub" if manager else "grader")
    task = _task(folder, settings, manager, for_task_maker, has_stub=bool(graders))
    listed = ListOfTests(folder, for_task_maker=for_task_maker)
    validators = _validators(folder, listed)
    name = settings["name"].text().replace("/", "-") if "name" in settings else folder.root.name
    cases, generated = _cases(folder, listed, validators, name)
    scoring = read_scoring(
        folder,
        settings,
        listed,
        cases,
        for_task_maker=for_task_maker,
        has_partial_scores=bool(manager or checker),
    )
    references, main = read_solutions(folder, scoring)
    answers_pending = task.needs_answers and any(case.answer is EMPTY for case in cases)
    if answers_pending and main is None:
        raise folder.error(
            "output", "answers are missing, and there is no sol/solution to make them"
        )
    problem = Problem(
        id=name,
        presentation=Presentation(title=settings["title"].text() if "title" in settings else name),
        judging=Judging(
            limits=_limits(folder, file, settings),
            cases=tuple(cases),
            answering_solution=reference_source(main) if main and answers_pending else None,
            inputs_pending=generated,
            scoring=scoring,
            checkers=(Helper(read_helper(folder, checker), "cms"),) if checker else (),
            task=task,
            languages=frozenset(graders) or None,
            includes=graders,
            defines=("EVAL",),
            submission_stem=name if graders else "",
            foreign_toolchains=True,
        ),
        authoring=Authoring(
            margins=Margins(accepted=1.0, too_slow=1.0),
            comparison=_WHITE_DIFF,
            time_limit_origin=file,
            validators=tuple(Helper(each, "cms") for each in validators),
            references=references,
            main_reference=main,
        ),
        storage=Storage(location=folder.root, secret_paths=(folder.root,)),
    )
    return with_statement(problem, folder).with_warnings(*dict.fromkeys(folder.warnings))


def _limits(folder: PackageFolder, file: str, settings: Mapping[str, Node]) -> Limits:
    time, memory = settings.get("time_limit"), settings.get("memory_limit")
    if not (time and memory):
        folder.warn(file, f"a limit that it lacks is {_UNLIMITED_S:g} s or {_UNLIMITED_MIB} MiB")
    return Limits(
        time_s=time.number(0.001, MAX_TIME_LIMIT_S, "seconds") if time else _UNLIMITED_S,
        memory_mib=memory.integer(1, MAX_MEMORY_LIMIT_MIB, "MiB") if memory else _UNLIMITED_MIB,
        output_mib=256,
        helper_output_mib=256,
        helper_time_s=300.0,  # generators in Python are slow
        allowances=NO_ALLOWANCES,
    )


def _task(
    folder: PackageFolder,
    settings: Mapping[str, Node],
    manager: str | None,
    for_task_maker: bool,
    has_stub: bool,
) -> Task:
    if manager:
        way, processes = settings.get("user_io"), settings.get("num_processes")
        return Communication(
            Helper(read_helper(folder, manager), "cms"),
            processes.integer(1, MAX_PROCESSES) if processes else 1,
            way.choice("fifo_io", "std_io") == "std_io" if way else not has_stub,
        )
    names = [
        (_file_name(settings[key]) if key in settings else "" if for_task_maker else usual) or None
        for key, usual in (("infile", "input.txt"), ("outfile", "output.txt"))
    ]
    try:
        task = NamedFiles(*names) if any(names) else StandardStreams()
    except ValueError as cause:
        raise folder.error("task.yaml", str(cause)) from cause
    output_only = "output_only" in settings and settings["output_only"].flag()
    return OutputOnly(task) if output_only else task


def _file_name(node: Node) -> str:
    return "" if node.is_null else node.text()


def _validators(folder: PackageFolder, listed: ListOfTests) -> list[Source]:
    """The usual one comes first."""
    paths = (listed.validator, *(each.validator[0] for each in listed.subtasks if each.validator))
    usable = []
    for source in (read_helper(folder, path) for path in dict.fromkeys(paths) if path):
        if any(b"TM_SUBTASK" in content for content in source.files.values()):
            folder.warn(source.name, "skipped, as it needs task-maker's environment variables")
        else:
            usable.append(source)
    return usable


def _files_for_generators(folder: PackageFolder) -> dict[str, Blob]:
    """CMS runs a generator in the task's folder, where many read the statement's examples."""
    paths = {
        name: folder.root / name
        for place in (*_EXAMPLE_FOLDERS, "gen")
        for ending in ("txt", "tex", "in")
        for name in folder.names(f"{place}/**/*.{ending}")
    }
    return {
        name: FileBlob(path) for name, path in paths.items() if folder.holds(str(path.resolve()))
    }


def _cases(
    folder: PackageFolder, listed: ListOfTests, validators: list[Source], task_name: str
) -> tuple[list[Case], dict[str, GeneratedInput]]:
    chosen = {test: each.validator for each in listed.subtasks for test in each.tests}
    cases, generated, generators = [], {}, {}
    readable = _files_for_generators(folder) if any(t.generator for t in listed.tests) else {}
    for number, test in enumerate(listed.tests):
        stored, answer = f"input/input{number}.txt", f"output/output{number}.txt"
        # public_testcases shows contestants a test's result, but not the test.
        is_example = test.copy.partition("/")[0] in _EXAMPLE_FOLDERS
        name = "sample-" * is_example + f"{number:03}"
        given: Blob
        if folder.find(stored) or test.copy:
            given = folder.test_file(stored if folder.find(stored) else test.copy)
        elif test.generator:
            if test.generator not in generators:
                generators[test.generator] = read_helper(folder, test.generator)
            generated[name] = GeneratedInput(
                generators[test.generator], test.args, (), readable, task_name
            )
            given = MemoryBlob(f"{number} {generated[name].command}".encode())  # until it is made
        else:
            raise folder.error(listed.file, f"test {number} has no {stored} and no generator")
        path, args = chosen.get(number) or (listed.validator, (CMS_INPUT, "1"))
        others = {each.name: () for each in validators if each.name != path}
        cases.append(
            Case(
                name,
                given,
                folder.test_file(answer) if folder.find(answer) else EMPTY,
                public=is_example,
                comparison=_WHITE_DIFF,
                validator_args={**others, "*": args},
            )
        )
    if not cases:
        raise folder.error(listed.file, "there are no tests, here or in input/")
    return cases, generated
