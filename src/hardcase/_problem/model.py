"""What a problem is, whichever way it was stored."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from hardcase._blob import Blob

if TYPE_CHECKING:
    from hardcase._inputs.format import InputFormat


class Source(Struct, frozen=True):
    """A program's files, before any build."""

    name: str  # as shown to users: a path or a submission's id
    files: Mapping[str, bytes]  # by relative path with forward slashes
    language: str | None = None  # else told from the file names
    entry: str | None = None  # the main file or class, where there could be several


class Allowance(Struct, frozen=True):
    """What a slower runtime gets on top of the limits. None keeps the language's own value."""

    time_factor: float | None = None
    extra_memory_mib: int | None = None


class Limits(Struct, frozen=True, kw_only=True):
    time_s: float | None = 1.0  # None: a package whose limit is still to be inferred
    memory_mib: int = 256
    output_mib: int = 64
    output_counts_stderr: bool = False
    source_kib: int = 1024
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


class Comparison(Struct, frozen=True, kw_only=True):
    """The built-in rule for comparing output with an answer."""

    rule: Literal["tokens", "lines", "exact"] = "tokens"
    ignore_case: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    exact_integers: bool = False


class Helper(Struct, frozen=True):
    """A checker, interactor or input validator, and the convention that it follows."""

    source: Source
    protocol: Literal["icpc", "testlib"] = "icpc"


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


class Group(Struct, frozen=True, kw_only=True):
    """Tests that are scored together."""

    name: str
    members: tuple[Case | Group, ...]
    max_score: float | None = None
    aggregation: Literal["pass-fail", "sum", "min"] = "pass-fail"
    requires: tuple[str, ...] = ()


class Claim(Struct, frozen=True, kw_only=True):
    """What a reference says of its own verdicts."""

    permitted: frozenset[str]  # every test's verdict is one of these
    required: frozenset[str]  # some test's verdict is one of these


class Reference(Struct, frozen=True, kw_only=True):
    name: str  # folder and file, as in "accepted/held_karp.cpp"
    path: Path
    claims: tuple[Claim, ...]
    language: str | None = None
    entry: str | None = None


class Sample(Struct, frozen=True):
    input: str
    output: str
    note: str = ""


class Recipe(Struct, frozen=True, kw_only=True):
    """How one pinned test's input is made: by exactly one of `text`, `generator` and `draw`."""

    name: str
    seed: int = 0  # derived from the recipe, so that reordering the plan changes nothing
    text: bytes | None = None
    generator: Path | None = None
    args: tuple[str, ...] = ()  # "{seed}" stands for the seed
    draw: Mapping[str, object] | None = None  # a request to the input format


class Plan(Struct, frozen=True, kw_only=True):
    """Where a problem of a problem set gets its test data from."""

    root: Path  # of the problem set
    data_folder: Path
    saved_folder: Path  # inputs that stress and audit added; each is a recipe
    recipes: tuple[Recipe, ...]


class Problem(Struct, frozen=True, kw_only=True):
    """A problem, ready to grade against."""

    id: str
    title: str = ""
    statement: str = ""
    samples: tuple[Sample, ...] = ()
    limits: Limits = Limits()
    margins: Margins = Margins()
    comparison: Comparison = Comparison()  # for new inputs; each case carries its own
    cases: tuple[Case, ...] = ()  # in the order of judging
    scoring: Group | None = None  # None: pass or fail
    checkers: tuple[Helper, ...] = ()  # all must accept; none means the built-in comparison
    interactor: Helper | None = None
    max_passes: int = 1
    validators: tuple[Helper, ...] = ()
    input_format: InputFormat | None = None
    references: tuple[Reference, ...] = ()
    main_reference: Reference | None = None
    plan: Plan | None = None
    languages: frozenset[str] | None = None  # None: all
    # Files added to a submission, by language id; "*" stands for every language not named.
    includes: Mapping[str, Mapping[str, bytes]] = {}
    location: Path | None = None  # the YAML file, folder or zip
    secret_paths: tuple[Path, ...] = ()  # kept from submissions even inside a toolchain's folder
    warnings: tuple[str, ...] = ()
