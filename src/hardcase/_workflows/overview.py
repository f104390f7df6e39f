"""What `list` and `show` say of a problem. The field names are also the keys of their JSON."""

from __future__ import annotations

import os

from msgspec import Struct
from msgspec.structs import asdict

from hardcase._blob import Blob
from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem, problem_set
from hardcase._judging.limits import applied_limits
from hardcase._problem.model import Comparison, Problem, Sample
from hardcase._programs.driver import declarations
from hardcase._programs.languages import languages
from hardcase._statements.read import statement_tree
from hardcase._statements.write.markdown import markdown_of
from hardcase._text import decode

_SAMPLES_SHOWN = 5
_SAMPLE_BYTES = 2000


class ProblemSummary(Struct, frozen=True, kw_only=True):
    id: str
    title: str = ""
    time_limit_s: float | None = None  # None: a package's limit that is yet to be inferred
    memory_limit_mib: int | None = None
    tests: int = 0
    kinds: tuple[str, ...] = ()  # of "checker", "interactive", "multi-pass" and "scored"
    error: str | None = None  # why the problem cannot be loaded


class Listing(Struct, frozen=True):
    root: str
    problems: tuple[ProblemSummary, ...]


class LanguageLimits(Struct, frozen=True):
    language: str
    time_limit_s: float
    memory_limit_mib: int


class GroupSummary(Struct, frozen=True):
    name: str
    points: float | None
    tests: int
    requires: tuple[str, ...]


class Overview(ProblemSummary, frozen=True, kw_only=True):
    statement: str
    constraints: tuple[str, ...]
    bounds: tuple[object, ...]
    samples: tuple[Sample, ...]
    output_limit_mib: int
    languages: tuple[LanguageLimits, ...]  # those whose limits differ from the problem's
    comparison: Comparison | None  # None: a checker or interactor decides
    max_passes: int
    task: str  # empty where a program only reads and writes the standard streams
    declarations: dict[str, str]  # of the function to define, by language
    groups: tuple[GroupSummary, ...]


def list_problems(root: str | os.PathLike[str] | None) -> Listing:
    """One broken problem does not hide the others."""
    folder, files = problem_set(root)
    from hardcase._formats.sources import load_contest

    files = {name: files[name] for name in load_contest(folder).problems} | files
    summaries = []
    for problem_id, file in files.items():
        try:
            summaries.append(summarize(load_problem(file, with_data=False)))
        except HardcaseError as cause:
            summaries.append(ProblemSummary(id=problem_id, error=str(cause)))
    return Listing(str(folder), tuple(summaries))


def summarize(problem: Problem) -> ProblemSummary:
    kinds = {
        "checker": bool(problem.judging.checkers),
        "interactive": problem.judging.task.interactor is not None,
        "multi-pass": problem.judging.task.passes > 1,
        "scored": problem.judging.scoring is not None and problem.judging.scoring.max_score != 0,
    }
    return ProblemSummary(
        id=problem.id,
        title=problem.title or problem.id,
        time_limit_s=problem.judging.limits.time_s,
        memory_limit_mib=problem.judging.limits.memory_mib,
        tests=len(
            problem.authoring.plan.recipes if problem.authoring.plan else problem.judging.cases
        ),
        kinds=tuple(kind for kind, applies in kinds.items() if applies),
    )


def overview(problem: Problem) -> Overview:
    form = problem.authoring.input_format
    summary = summarize(problem)
    compares = not (
        problem.judging.checkers
        or problem.judging.task.interactor
        or problem.judging.task.has_own_rule
    )
    groups = list(problem.judging.scoring.groups())[1:] if problem.judging.scoring else []
    return Overview(
        **asdict(summary),
        statement=_readable_statement(problem),
        constraints=form.constraints() if form else (),
        bounds=form.bounds() if form else (),
        samples=problem.presentation.samples or _public_tests(problem),
        output_limit_mib=problem.judging.limits.output_mib,
        languages=_language_limits(problem),
        comparison=problem.authoring.comparison if compares else None,
        task=problem.judging.task.description,
        declarations=declarations(problem.judging.task),
        max_passes=problem.judging.task.passes,
        groups=tuple(
            GroupSummary(group.name, group.max_score, len(list(group.cases())), group.requires)
            for group in (groups if "scored" in summary.kinds else [])
        ),
    )


def _readable_statement(problem: Problem) -> str:
    if problem.presentation.markup in ("latex", "html"):
        # The terminal would spell out TeX's special spaces.
        return markdown_of(statement_tree(problem)).translate({0xA0: " ", 0x2009: " ", 0x200B: ""})
    form = problem.authoring.input_format
    return form.fill(problem.statement) if form else problem.statement


def _public_tests(problem: Problem) -> tuple[Sample, ...]:
    def start(blob: Blob) -> str:
        head = blob.read(_SAMPLE_BYTES + 1)
        return decode(head[:_SAMPLE_BYTES]) + ("…\n" if len(head) > _SAMPLE_BYTES else "")

    public = [
        case
        for case in problem.judging.cases
        if case.public and not (problem.judging.task.interactor or problem.judging.data_pending)
    ]
    return tuple(Sample(start(case.input), start(case.answer)) for case in public[:_SAMPLES_SHOWN])


def _language_limits(problem: Problem) -> tuple[LanguageLimits, ...]:
    if problem.judging.limits.time_s is None:
        return ()
    found = []
    for language in languages().values():
        is_named = language.id in (
            *problem.judging.limits.allowances,
            *(problem.judging.languages or ()),
        )
        is_allowed = problem.judging.languages is None or language.id in problem.judging.languages
        if is_allowed and (is_named or not language.secondary):
            limits = applied_limits(problem, language)
            if limits.time_factor != 1 or limits.extra_memory_mib:
                found.append(LanguageLimits(language.id, limits.time_s, limits.memory_mib))
    return tuple(found)
