"""Our own way to store a problem: one YAML file, with its programs and data in a problem set."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import NoTestsError
from hardcase._formats.folder.load import with_folder_tests
from hardcase._formats.native import groups_section, plan_section, rules_section
from hardcase._formats.native.manifest import FILE_NAME, DamagedManifestError, read_manifest
from hardcase._formats.native.pinned_data import pinned_cases
from hardcase._formats.native.problem_set import is_installed, root_of
from hardcase._formats.native.references import find_references, with_claimed_scores
from hardcase._inputs.format import InputFormat
from hardcase._problem.model import (
    Authoring,
    Case,
    Judging,
    Presentation,
    Problem,
    Reference,
    Storage,
    ValidatorTest,
)
from hardcase._problem.plan import Plan, Recipe
from hardcase._problem.programs import Helper
from hardcase._problem.tasks import OutputOnly, StandardStreams, task_with
from hardcase._problem.yaml_file import Node, read_yaml
from hardcase._text import did_you_mean, shown_path

FORMAT = 1
_SET_FOLDERS = ("problems", "reference", "generators", "testdata")
_KEYS = (
    *("format", "title", "statement", "limits", "languages", "margins", "input", "validators"),
    *(
        "compare",
        "checker",
        "interactor",
        "passes",
        "files",
        "function",
        "test_files",
        "shared_files",
    ),
    *("grader", "communication", "output_only"),
    *("samples", "solution", "tests", "groups", "scores"),
)


def load_problem_file(path: Path, *, with_data: bool) -> Problem:
    document = read_yaml(path, name=shown_path(path))
    _check_format(document)
    fields = {
        key: node
        for key, node in document.fields(_KEYS).items()
        if node.value != "" and not node.is_null
    }
    problem = _read_rules(path, fields)
    if "function" in fields:
        from hardcase._formats.native.function_section import with_reference

        problem = with_reference(problem)
    problem = _add_tests(problem, path, document, fields, with_data)
    if "scores" in fields:
        problem = with_claimed_scores(problem, fields["scores"])
    return replace(problem, warnings=(*document.document.warnings, *problem.warnings))


def _check_format(document: Node) -> None:
    if not document.is_mapping:
        raise document.must_be("a mapping that starts with `format: 1`")
    if "format" not in document.entries():
        near = did_you_mean("format", list(document.entries()))
        if near and document.entries().keys() - _KEYS:
            document.fields(_KEYS)
        raise document.error(f"`format: {FORMAT}` is missing; add it as the first line")
    node = document.required("format")
    if (version := node.integer(1)) > FORMAT:
        raise node.error(
            f"this is format {version}, but this hardcase knows only {FORMAT}; upgrade hardcase"
        )


def _read_rules(path: Path, fields: Mapping[str, Node]) -> Problem:
    """Everything but the tests."""
    root = root_of(path)
    problem_id = path.parent.name if path.name == "problem.yaml" else path.stem

    def helpers(key: str) -> tuple[Helper, ...]:
        nodes = fields[key].one_or_many() if key in fields else []
        if len(nodes) > 1 and key != "validators":
            raise fields[key].must_be("one program")
        return tuple(rules_section.read_helper(node, path.parent, root) for node in nodes)

    checkers, interactors = helpers("checker"), helpers("interactor")
    comparison = rules_section.read_comparison(fields.get("compare"))
    if checkers and comparison != rules_section.read_comparison(None):
        raise fields["compare"].error("`compare` has no effect beside a `checker`; remove one")
    passes = fields["passes"].integer(1, 100) if "passes" in fields else 1
    if passes > 1 and not any(helper.protocol == "icpc" for helper in checkers + interactors):
        raise fields["passes"].error("several passes need a checker or interactor (protocol icpc)")
    files = rules_section.read_files(fields["files"]) if "files" in fields else None
    if files and interactors:
        raise fields["files"].error("a solution talks to an `interactor`, so it has no `files`")
    input_format = _input_format(fields["input"]) if "input" in fields else None
    task = task_with(interactors[0] if interactors else None, passes, files)
    if "function" in fields:
        from hardcase._formats.native.function_section import read_function

        if task != StandardStreams():
            raise fields["function"].error("a `function` has no `interactor`, `passes` or `files`")
        task = read_function(fields["function"], input_format)
        if checkers and not task.has_one_output:
            raise fields["checker"].error("assertions judge by themselves, so they take no checker")
    for key in (each for each in ("test_files", "shared_files") if each in fields):
        from hardcase._formats.native.function_section import with_files

        task = with_files(task, key, fields[key], path.parent, root)
    if "communication" in fields:
        if task != StandardStreams() or checkers:
            raise fields["communication"].error(
                "the manager is the only judge of this kind of task"
            )
        task = rules_section.read_communication(fields["communication"], path.parent, root)
    if "output_only" in fields and fields["output_only"].flag():
        if not task.has_one_output or "function" in fields:
            raise fields["output_only"].error("this kind of task has no output to hand in")
        task = OutputOnly(task)
    if interactors and interactors[0].protocol == "cms":
        raise fields["interactor"].error("CMS's manager is written as `communication`")
    graders = {}
    if "grader" in fields:
        if "function" in fields:
            raise fields["grader"].error("a `function` brings its own grader")
        graders = rules_section.read_graders(fields["grader"], path.parent, root)
    references, warnings = find_references(root / "reference" / problem_id, root)
    return Problem(
        id=problem_id,
        warnings=tuple(warnings),
        presentation=Presentation(
            title=fields["title"].text().strip() if "title" in fields else problem_id,
            statement=fields["statement"].text() if "statement" in fields else "",
            image_folders=(path.parent, root),
        ),
        judging=Judging(
            limits=rules_section.read_limits(fields.get("limits"), fields.get("languages")),
            checkers=checkers,
            task=task,
            includes=graders,
            languages=frozenset(graders) or None,
            submission_stem="solution" * bool(graders),
        ),
        authoring=Authoring(
            margins=rules_section.read_margins(fields.get("margins")),
            comparison=comparison,
            validators=helpers("validators"),
            input_format=input_format,
            references=references,
            main_reference=_main_reference(fields.get("solution"), references, root, problem_id),
        ),
        storage=Storage(
            location=path, secret_paths=(path, *(root / name for name in _SET_FOLDERS))
        ),
    )


def _input_format(node: Node) -> InputFormat:
    if node.is_mapping or node.is_list:
        raise node.document.error(node.key_line, "the input format is text: write `input: |`")
    first_line = node.line + (node.style in ("|", ">"))
    return InputFormat(node.lines(), origin=node.document.name, first_line=first_line)


def _solution_name(node: Node, problem_id: str) -> str:
    name = node.text().replace("\\", "/").removeprefix(f"reference/{problem_id}/").rstrip("/")
    return name if "/" in name else f"accepted/{name}"


def _solution_so_far(data_folder: Path) -> str:
    try:
        manifest = read_manifest(data_folder)
    except DamagedManifestError:
        return ""
    return (manifest and manifest.solution) or ""


def _main_reference(
    node: Node | None, references: tuple[Reference, ...], root: Path, problem_id: str
) -> Reference | None:
    accepted = {each.name: each for each in references if each.name.startswith("accepted/")}
    if node is None or not references:  # a set may be handed out without its references
        # A newly added reference must not take over the answers by coming first in the alphabet.
        earlier = _solution_so_far(root / "testdata" / problem_id) if len(accepted) > 1 else ""
        return accepted.get(earlier) or next(iter(accepted.values()), None)
    name = _solution_name(node, problem_id)
    if name not in accepted:
        raise node.error(
            f"the solution must be a program in reference/{problem_id}/accepted/,"
            f" and {node.text()} is not{did_you_mean(name, list(accepted))}"
        )
    return accepted[name]


def _add_tests(
    problem: Problem, path: Path, document: Node, fields: Mapping[str, Node], with_data: bool
) -> Problem:
    root = root_of(path)
    nothing = Node(document.document, "", document.line)
    written = None
    if "function" in fields:
        from hardcase._formats.native.function_section import FunctionTests

        written = FunctionTests(problem.judging.task, problem.authoring.input_format)
    samples, recipes = plan_section.read_samples(
        fields.get("samples", nothing), written, interactive=not problem.judging.task.needs_answers
    )
    tests = fields.get("tests", nothing)
    saved_folder = path.with_name(f"{problem.id}.saved")
    saved: list[Recipe] = []
    given: tuple[Case, ...] = ()
    warnings: list[str] = []
    if isinstance(tests.value, str) and not tests.is_null:
        folder = rules_section.find_path(tests, path.parent, root)
        if not folder.is_dir():
            raise tests.must_be("a list of tests or a folder")
        try:
            problem = with_folder_tests(problem, folder, shown_path(folder))
        except NoTestsError:
            if any(folder.iterdir()):
                raise
            problem = problem.with_storage(tests_folder=folder)  # `stress --save` may fill it
        given = problem.judging.cases
        if clash := {case.name for case in given} & {recipe.name for recipe in recipes}:
            raise tests.error(
                f"the folder's test {min(clash)} has the name of one of the `samples`"
            )
    else:
        saved = plan_section.read_saved(saved_folder)
        has_format = problem.authoring.input_format is not None
        recipes += plan_section.read_tests(tests, root, written, has_format=has_format) + saved
        plan_section.check_names_differ(recipes)
        if not recipes and not has_format:
            raise document.error("the problem has no tests; add `samples`, `tests` or `input`")

    names = [each.name for each in recipes] + [case.name for case in given]
    groups = groups_section.read_groups(
        fields.get("groups", nothing),
        samples=names[: len(samples)],
        tests=names[len(samples) :],
        saved={recipe.name for recipe in saved},
    )
    if not problem.authoring.validators and (
        idle := [each for each in groups if each.group.validator_args]
    ):
        document.document.warn(
            fields["groups"].key_line,
            f"group {idle[0].group.name} has validator_args, but there are no `validators` to take"
            " them; the `input` format does not, so state the group's bounds in its `where`",
        )
    if not problem.authoring.input_format and (
        narrow := [g.group for g in groups if g.group.conditions]
    ):
        raise fields["groups"].error(
            f"the `where` of group {narrow[0].name} narrows the `input` format, but there is none"
        )
    if groups:
        args = groups_section.validator_args(groups)
        conditions = groups_section.conditions(groups)
        recipes = [
            replace(recipe, validator_args=args[recipe.name], conditions=conditions[recipe.name])
            for recipe in recipes
        ]
        given = tuple(
            replace(case, validator_args={"*": args[case.name]}, conditions=conditions[case.name])
            for case in given
        )

    solution = problem.authoring.main_reference.name if problem.authoring.main_reference else None
    plan = Plan(
        root=root,
        data_folder=root / "testdata" / problem.id,
        saved_folder=saved_folder,
        recipes=tuple(recipes),
        solution=_solution_name(fields["solution"], problem.id)
        if "solution" in fields
        else solution,
        read_only=is_installed(root),
    )
    if given or problem.authoring.unanswered or not recipes or _is_written_out(problem, plan):
        cases = (*(_written_case(problem, recipe) for recipe in recipes), *given)
        problem = problem.with_judging(cases=cases)
    elif with_data:
        cases, warnings = pinned_cases(problem, plan)
        problem = problem.with_judging(cases=cases).with_authoring(plan=plan)
    else:
        cases = tuple(problem.case_of(recipe, EMPTY, EMPTY) for recipe in recipes)
        problem = problem.with_authoring(plan=plan)
    return replace(
        problem.with_presentation(samples=tuple(samples))
        .with_authoring(validator_tests=_samples_as_outputs(problem))
        .with_judging(scoring=groups_section.scoring_of(groups, cases) if groups else None),
        warnings=(*problem.warnings, *warnings),
    )


def _samples_as_outputs(problem: Problem) -> tuple[ValidatorTest, ...]:
    """The checker must accept a sample's output. Other answers may be notes for the checker."""
    samples = [case for case in problem.judging.cases if case.name.startswith("sample-")]
    tests = (ValidatorTest("valid_output", case, case.answer) for case in samples)
    return tuple(tests) if problem.judging.checkers else ()


def _is_written_out(problem: Problem, plan: Plan) -> bool:
    """Whether the file itself holds every test, so that there is nothing to generate."""
    if plan.solution and (
        problem.authoring.main_reference or (plan.data_folder / FILE_NAME).exists()
    ):
        return False
    return all(
        recipe.text is not None
        and (recipe.output is not None or not problem.judging.task.needs_answers)
        for recipe in plan.recipes
    )


def _written_case(problem: Problem, recipe: Recipe) -> Case:
    return problem.case_of(recipe, MemoryBlob(recipe.text or b""), MemoryBlob(recipe.output or b""))
