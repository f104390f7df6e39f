"""What a problem is, whichever way it was stored."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from hardcase._blob import Blob
from hardcase._problem.contest import Credits
from hardcase._problem.plan import Plan, Recipe
from hardcase._problem.programs import Helper, Source
from hardcase._problem.tasks import StandardStreams, Task

if TYPE_CHECKING:
    from hardcase._inputs.format import InputFormat
    from hardcase._inputs.syntax.group_condition import GroupCondition


MAX_TIME_LIMIT_S = 3600
MAX_MEMORY_LIMIT_MIB = 1 << 20
CMS_INPUT = "input.txt"  # the file in which a CMS validator or manager finds the input
MarkupName = Literal["markdown", "latex", "html", "text"]


class Allowance(Struct, frozen=True):
    """What a slower runtime gets on top of the limits. None keeps the language's own value."""

    time_factor: float | None = None
    extra_memory_mib: int | None = None


class Limits(Struct, frozen=True, kw_only=True):
    time_s: float | None = 1.0  # None: it is to be inferred from the references' times
    total_time_s: float | None = None  # for all of a submission's tests together
    memory_mib: int = 256
    output_mib: int = 64
    output_counts_stderr: bool = False
    file_writing: bool = True  # whether a submission may write in its working folder
    source_kib: int = 1024
    source_limit_binds_references: bool = False
    build_time_s: float = 60.0
    build_memory_mib: int = 2048
    # For the problem's own programs: checkers, interactors, validators and generators.
    helper_time_s: float = 60.0
    helper_memory_mib: int = 2048
    helper_output_mib: int = 64
    # By language id; "*" stands for every language that is not named.
    allowances: Mapping[str, Allowance] = {}


class Margins(Struct, frozen=True, kw_only=True):
    """How far from the time limit the references must stay, as factors."""

    accepted: float = 2.0  # slowest accepted run * this <= the limit
    too_slow: float = 1.5  # the limit * this <= a too-slow reference's slowest run
    resolution_s: float = 1.0  # an inferred limit is a multiple of this
    finest_resolution_s: float | None = 0.1  # for a suggested limit, where no such multiple fits
    advisory: bool = False  # they only derive the limit, so `check` holds to the usual ones at most


class Comparison(Struct, frozen=True, kw_only=True):
    """The built-in rule for comparing output with an answer."""

    rule: Literal["tokens", "line_tokens", "lines", "exact"] = "tokens"
    ignore_case: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    exact_integers: bool = False


class Case(Struct, frozen=True):
    """One test."""

    name: str
    input: Blob
    answer: Blob
    public: bool = False  # a sample, or marked for full feedback: students may see it
    comparison: Comparison = Comparison()
    args: tuple[str, ...] = ()  # for the submission
    files: Mapping[str, Blob] = {}  # placed in the submission's working folder
    checker_args: tuple[str, ...] = ()
    # By validator name; "*" stands for every validator that is not named.
    validator_args: Mapping[str, tuple[str, ...]] = {}
    hint: str = ""
    conditions: tuple[GroupCondition, ...] = ()  # of all the groups that it is in


class GeneratedInput(Struct, frozen=True):
    """How a package makes a test's input that it does not hold."""

    generator: Source
    args: tuple[str, ...]
    file_names: tuple[str, ...] = ()  # it writes a file of one of these names, instead of printing
    files: Mapping[str, Blob] = {}  # for it to read, by their paths in its working folder
    folder_name: str = ""  # if it must run in a folder of this name

    @property
    def command(self) -> str:
        return " ".join((self.generator.name, *self.args))


class LegacyGrading(Struct, frozen=True, kw_only=True):
    """How a group of a legacy package turns its members' results into its own."""

    stop_at_rejection: bool = True
    accept_score: float = 1.0
    reject_score: float = 0.0
    lowest_score: float = float("-inf")
    highest_score: float = float("inf")
    minimize: bool = False
    scored: bool = True  # False: a pass-fail problem, which takes only the verdict
    score_required: bool = False  # the checker must score every test that it accepts
    flags: tuple[str, ...] = ()  # for the scorer
    scorer: Helper | None = None  # which the format calls a grader; None for the default one


class Group(Struct, frozen=True, kw_only=True):
    """Tests that are scored together. A test may belong to several groups; it runs once."""

    name: str
    members: tuple[Case | Group, ...]
    description: str = ""  # for the statement
    max_score: float | None = None  # None: unbounded; 0: judged, but worth nothing
    aggregation: Literal["pass-fail", "sum", "min"] = "pass-fail"
    requires: tuple[str, ...] = ()  # earlier groups whose tests must all be accepted
    validator_args: tuple[str, ...] = ()  # with which the validators hold an input to its bounds
    conditions: tuple[GroupCondition, ...] = ()  # by which it narrows the input format
    strict: bool = False  # a checker's score that has no place here is a judge error
    legacy: LegacyGrading | None = None  # takes the place of the three fields above

    @property
    def gives_points(self) -> bool:
        """A legacy pass-fail package has groups too, but takes only their verdict."""
        return self.legacy is None or self.legacy.scored

    def partly_scored_cases(self) -> set[str]:
        """The tests within this group that may earn part of their points and still be accepted."""
        names = set()
        for group in self.groups():
            pass_fail = group.aggregation == "pass-fail" and group.max_score != 0
            if group.legacy.scored if group.legacy else group.strict or not pass_fail:
                names |= {member.name for member in group.members if isinstance(member, Case)}
        return names

    def cases(self) -> Iterator[Case]:
        for member in self.members:
            if isinstance(member, Group):
                yield from member.cases()
            else:
                yield member

    def groups(self) -> Iterator[Group]:
        """Yield this group, then every group inside it."""
        yield self
        for member in self.members:
            if isinstance(member, Group):
                yield from member.groups()


def same_score(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-6)


class Claim(Struct, frozen=True, kw_only=True):
    """What a reference says of its own results."""

    permitted: frozenset[str]  # every test's verdict is one of these
    required: frozenset[str]  # some test's verdict is one of these
    # Where juries went by a submission's one verdict, any of these makes the claim hold.
    overall: frozenset[str] = frozenset()
    scope: str = ""  # the group or pattern that the claim is about; empty for the whole problem
    cases: frozenset[str] | None = None  # the tests in that scope; None for all
    score: tuple[float, float] | None = None  # inclusive, of the group named by `scope`
    full_score: bool | None = None  # whether it gets the best score that there is
    message: str = ""  # the checker says this on some test
    time_bound: Literal["lower", "upper"] | None = None  # what its times are to the time limit
    exhaustive: bool = False  # worth running every test even after one has timed out
    stated_in: str = "submissions.yaml"  # if it has a scope

    def covers(self, case_name: str) -> bool:
        return self.cases is None or case_name in self.cases


class Reference(Struct, frozen=True, kw_only=True):
    name: str  # folder and file, as in "accepted/held_karp.cpp"
    path: Path
    claims: tuple[Claim, ...]
    language: str | None = None
    entry: str | None = None
    constants: Mapping[str, str] = {}  # replace {{name}} in its files
    borrows_within: Path | None = None  # it may use headers and modules found in this folder
    links_within: Path | None = None  # if it is a folder, its links may lead anywhere in this one
    source: Source | None = None  # if the problem holds it as text, and `path` is only its name


class ValidatorTest(Struct, frozen=True):
    """A test of the problem's own validators and checkers, never shown to a submission."""

    kind: Literal["invalid_input", "invalid_output", "valid_output"]
    case: Case
    output: Blob | None = None


class Sample(Struct, frozen=True):
    input: str
    output: str
    note: str = ""


class Judging(Struct, frozen=True, kw_only=True):
    """All that has a say in a verdict, and nothing else.

    It is hashed whole for cache keys, and is all that a cluster's worker is sent.
    """

    task: Task = StandardStreams()
    limits: Limits = Limits()
    cases: tuple[Case, ...] = ()  # in the order of judging
    scoring: Group | None = None  # None: pass or fail
    checkers: tuple[Helper, ...] = ()  # all must accept; none means the built-in comparison
    allows_prompts: bool = False  # text that asks for input is no part of the output
    allows_sentences: bool = False  # the answer may stand among words
    inputs_pending: Mapping[str, GeneratedInput] = {}  # by test name
    answering_solution: Source | None = None  # if it has yet to answer the tests
    languages: frozenset[str] | None = None  # None: all
    # Files added to a submission, by language id; "*" stands for every language not named.
    includes: Mapping[str, Mapping[str, bytes]] = {}
    # The submitted and included files are in the working folders of the solution and the checker.
    shares_sources: bool = False
    defines: tuple[str, ...] = ()  # macros that every solution is built with
    submission_stem: str = ""  # the name, without its ending, by which a grader finds it
    # Its programs were written for another judge's toolchains. A missing standard header is then
    # forgiven, Python may mean PyPy, and a reference or validator that cannot run here is skipped.
    foreign_toolchains: bool = False

    @property
    def data_pending(self) -> bool:
        """Whether `_judging/pending_data.py` has yet to make inputs or answers."""
        return bool(self.answering_solution or self.inputs_pending)

    @property
    def accepts_its_answers(self) -> bool:
        """Whether whatever a solution prints is sure to be accepted once it is the answer."""
        return self.task.has_one_output and not self.checkers


class Presentation(Struct, frozen=True, kw_only=True):
    """The statement, and what a solver is shown with it."""

    title: str = ""
    statement: str = ""  # as it was written; `_statements` reads it when it is wanted
    markup: MarkupName = "markdown"
    image_folders: tuple[Path, ...] = ()  # to find its images in; each lies within the last
    credits: Credits = Credits()
    samples: tuple[Sample, ...] = ()


class Authoring(Struct, frozen=True, kw_only=True):
    """What makes new tests and checks the problem itself: for gen, check, stress and audit."""

    input_format: InputFormat | None = None
    validators: tuple[Helper, ...] = ()
    validator_tests: tuple[ValidatorTest, ...] = ()
    comparison: Comparison = Comparison()  # for new inputs; each case carries its own
    references: tuple[Reference, ...] = ()
    main_reference: Reference | None = None
    plan: Plan | None = None
    margins: Margins = Margins()
    time_limit_origin: str = ""  # the file that gave the time limit, or how it was inferred
    statement_origin: str = ""  # the file that gave the statement, if the problem had none
    where: tuple[str, ...] = ()  # rules of the input that the user typed, to add or correct
    unanswered: tuple[Case, ...] = ()  # inputs with no answer, which can be run but not judged
    withheld_inputs: frozenset[str] = frozenset()  # by SHA-256; a search must not use these
    remarks: tuple[str, ...] = ()  # untidiness that matters to `check` but not to a grade


class Storage(Struct, frozen=True, kw_only=True):
    """Where a problem's files are on this machine."""

    location: Path | None = None  # the YAML file, folder or zip
    tests_folder: Path | None = None  # if its tests are plain files, to which one can be added
    secret_paths: tuple[Path, ...] = ()  # kept from submissions even inside a toolchain's folder
    lease: object = None  # keeps its files in the cache, if they were unpacked or made there


class Problem(Struct, frozen=True, kw_only=True):
    """A problem, ready to grade against. Each `with_…` returns a copy with those fields changed."""

    id: str
    judging: Judging = Judging()
    presentation: Presentation = Presentation()
    authoring: Authoring = Authoring()
    storage: Storage = Storage()
    warnings: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.presentation.title

    @property
    def statement(self) -> str:
        return self.presentation.statement

    def case_of(self, recipe: Recipe, given: Blob, answer: Blob) -> Case:
        """The test that a recipe of the plan stands for."""
        return Case(
            recipe.name,
            given,
            answer,
            public=recipe.public,
            comparison=self.authoring.comparison,
            validator_args={"*": recipe.validator_args} if recipe.validator_args else {},
            hint=recipe.hint,
            conditions=recipe.conditions,
        )

    def with_judging(self, **changes: object) -> Problem:
        return replace(self, judging=replace(self.judging, **changes))

    def with_limits(self, **changes: object) -> Problem:
        return self.with_judging(limits=replace(self.judging.limits, **changes))

    def with_presentation(self, **changes: object) -> Problem:
        return replace(self, presentation=replace(self.presentation, **changes))

    def with_authoring(self, **changes: object) -> Problem:
        return replace(self, authoring=replace(self.authoring, **changes))

    def with_storage(self, **changes: object) -> Problem:
        return replace(self, storage=replace(self.storage, **changes))

    def with_warnings(self, *more: str) -> Problem:
        return replace(self, warnings=(*self.warnings, *more))
