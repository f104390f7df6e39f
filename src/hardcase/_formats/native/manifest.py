"""The manifest of generated test data: what each test was made from, and its hashes.

It holds nothing of the machine that wrote it, so that everyone's `judge gen` writes the same one.
"""

from __future__ import annotations

import hashlib
from pathlib import Path

import msgspec
from msgspec import Struct

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Problem
from hardcase._problem.plan import Plan, Recipe
from hardcase._problem.programs import Source
from hardcase._programs.imports import read_program
from hardcase._programs.references import reference_source
from hardcase._text import shown_path

FILE_NAME = "manifest.json"
FORMAT = 1
INPUT_FORMAT = "the input format"


class ManifestEntry(Struct, frozen=True, omit_defaults=True):
    """One test of the manifest."""

    recipe: str
    input_sha256: str
    answer_sha256: str
    made_for: dict[str, int] = {}  # the bounds that have changed since this input was made


class Manifest(Struct, frozen=True, kw_only=True, omit_defaults=True):
    format: int
    solution: str | None = None
    sources: dict[str, str] = {}  # hashes of the solution and of whatever makes inputs
    draw_version: int = 0
    checks_sha256: str = ""  # of the validators and checkers that passed this data
    bounds: dict[str, int] = {}  # the greatest value of each integer and length
    tests: dict[str, ManifestEntry] = {}

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n"


class _Version(Struct):
    format: int


class DamagedManifestError(ProblemError):
    """The manifest is unreadable, which generating the data again will mend."""


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / FILE_NAME
    try:
        content = clean_bytes(path.read_bytes())
        if (version := msgspec.json.decode(content, type=_Version).format) > FORMAT:
            raise ProblemError(
                f"{shown_path(path)} has format {version}, but this hardcase knows only"
                f" format {FORMAT}; upgrade hardcase"
            )
        return msgspec.json.decode(content, type=Manifest)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as cause:
        raise DamagedManifestError(f"{shown_path(path)} is damaged ({cause})") from cause


def set_aside(folder: Path) -> Path:
    """Where the old data is for a moment, on a system that cannot swap two folders at once."""
    folder = folder.resolve()
    return folder.with_name(f".{folder.name}.old")


def live_folder(plan: Plan) -> Path:
    aside = set_aside(plan.data_folder)
    return aside if not plan.data_folder.exists() and aside.exists() else plan.data_folder


def describe(recipe: Recipe, plan: Plan) -> str:
    """The recipe in words. It changes whenever the recipe does."""
    if recipe.generator:
        words = [source_name(recipe, plan) or "", *recipe.seeded_args]
        text = " ".join(word if word.split() == [word] else repr(word) for word in words)
    elif recipe.draw is not None:
        request = ", ".join(f"{key}: {value}" for key, value in sorted(recipe.draw.items()))
        text = f"draw {{{request}}} with seed {recipe.seed}"
    else:
        text = f"input {_short_hash(recipe.text or b'')}"
    if recipe.follows_the_format:
        text += "".join(f", where {condition.text}" for condition in recipe.conditions)
    return text if recipe.output is None else f"{text}, output {_short_hash(recipe.output)}"


def source_name(recipe: Recipe, plan: Plan) -> str | None:
    """The key in `Manifest.sources` of what makes this recipe's input."""
    if recipe.generator:
        return recipe.generator.relative_to(plan.root).as_posix()
    return None if recipe.draw is None else INPUT_FORMAT


def current_sources(problem: Problem, plan: Plan) -> dict[str, str]:
    """Hash those of the plan's sources that are here: a set may be handed out without them."""
    sources = {}
    for recipe in {recipe.generator: recipe for recipe in plan.recipes}.values():
        if recipe.generator and recipe.generator.exists():
            source = read_program(recipe.generator, within=plan.root)
            sources[source_name(recipe, plan) or ""] = source_hash(source)
    if problem.authoring.input_format and any(each.follows_the_format for each in plan.recipes):
        sources[INPUT_FORMAT] = hashlib.sha256(
            problem.authoring.input_format.text.encode()
        ).hexdigest()
    if main := problem.authoring.main_reference:
        sources[main.name] = source_hash(reference_source(main))
    return dict(sorted(sources.items()))


def source_hash(source: Source) -> str:
    """A checkout that changes line ends changes nothing here."""
    digest = hashlib.sha256()
    for name, content in sorted(source.files.items()):
        content = clean_bytes(content)
        digest.update(b"%s\0%d\0%s" % (name.encode("utf-8", "replace"), len(content), content))
    return digest.hexdigest()


def file_hash(path: Path) -> str | None:
    try:
        return FileBlob(path).sha256()
    except (FileNotFoundError, IsADirectoryError):
        return None


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
