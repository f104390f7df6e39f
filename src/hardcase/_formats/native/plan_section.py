"""The `samples` and `tests` of a problem file, and its saved inputs, as recipes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Sample
from hardcase._problem.plan import MAX_SEED, NAME_RULE, Recipe, derive_seed, is_name
from hardcase._problem.yaml_node import Node
from hardcase._text import did_you_mean, natural_key, shown_path

MAX_TESTS = 10_000
_TEST_KEYS = ("name", "input", "generator", "draw", "count", "seed", "output", "public", "hint")


class TestText(Protocol):
    """How a test's input and output may be written, besides as `input` and `output`."""

    input_key: str
    output_key: str

    def input(self, node: Node) -> bytes: ...

    def output(self, node: Node) -> bytes: ...


def _written(
    item: Node, keys: Iterable[str], other: TestText | None
) -> tuple[dict[str, Node], bytes | None, bytes | None]:
    """Return a test's fields, and its input and its output where they are written out."""
    fields = item.fields((*keys, other.input_key, other.output_key) if other else keys)
    given, output = (_data(fields[key]) if key in fields else None for key in ("input", "output"))
    for key, usual in ((other.input_key, "input"), (other.output_key, "output")) if other else ():
        if key in fields and usual in fields:
            raise fields[key].error(f"give `{key}` or `{usual}`, not both")
    if other and other.input_key in fields:
        given = other.input(fields[other.input_key])
    if other and other.output_key in fields:
        output = other.output(fields[other.output_key])
    return fields, given, output


def read_samples(
    node: Node, other: TestText | None, *, interactive: bool
) -> tuple[list[Sample], list[Recipe]]:
    samples, recipes = [], []
    for number, item in enumerate(node.items(), 1):
        fields, given, output = _written(item, ("input", "output", "note"), other)
        if given is None:
            given = _data(item.required(other.input_key if other else "input"))
        # A conversation has no one output, so there it is only an illustration.
        if output is None:
            output = (
                b""
                if interactive
                else _data(item.required(other.output_key if other else "output"))
            )
        note = fields["note"].text().strip() if "note" in fields else ""
        samples.append(Sample(given.decode(), output.decode(), note))
        recipes.append(
            Recipe(
                name=f"sample-{number}",
                text=given,
                output=None if interactive else output,
                origin=_origin(item),
                public=True,
            )
        )
    return samples, recipes


def read_tests(node: Node, root: Path, other: TestText | None, *, has_format: bool) -> list[Recipe]:
    recipes: list[Recipe] = []
    generators: dict[str, Path] = {}
    for number, item in enumerate(node.items(), 1):
        recipes += _recipes(item, number, root, other, has_format, generators)
        if len(recipes) > MAX_TESTS:
            raise item.error(f"the plan has more than {MAX_TESTS:,} tests")
    return recipes


def read_saved(folder: Path) -> list[Recipe]:
    names = os.listdir(folder) if folder.is_dir() else []
    recipes = []
    for name in sorted(
        (n[:-3] for n in names if n.endswith(".in") and n[0] != "."), key=natural_key
    ):
        path = folder / f"{name}.in"
        if not is_name(name):
            raise ProblemError(f"{shown_path(path)}: a test's name has {NAME_RULE}")
        text = FileBlob(path, tidy=True).read()
        recipes.append(Recipe(name=name, text=text, origin=shown_path(path)))
    return recipes


def check_names_differ(recipes: list[Recipe]) -> None:
    seen: dict[str, Recipe] = {}
    for recipe in recipes:
        # Some file systems do not tell cases apart.
        if (other := seen.setdefault(recipe.name.casefold(), recipe)) is not recipe:
            raise ProblemError(
                f"{recipe.origin}: there is already a test named {other.name} ({other.origin})"
            )


def _recipes(
    item: Node,
    number: int,
    root: Path,
    other: TestText | None,
    has_format: bool,
    generators: dict[str, Path],
) -> list[Recipe]:
    fields, given, output = _written(item, _TEST_KEYS, other)
    name = str(number) if other and "name" not in fields else item.required("name").text()
    if not is_name(name):
        raise fields["name"].must_be(NAME_RULE)
    if (given is not None) + ("generator" in fields) + ("draw" in fields) != 1:
        key = other.input_key if other else "input"
        raise item.error(f"test {name} needs exactly one of `{key}`, `generator` and `draw`")
    recipe = Recipe(
        name=name,
        origin=_origin(item),
        output=output,
        public="public" in fields and fields["public"].flag(),
        hint=fields["hint"].text().strip() if "hint" in fields else "",
    )
    if given is not None:
        recipe = replace(recipe, text=given)
    elif "generator" in fields:
        generator, args = _command(fields["generator"], root, generators)
        recipe = replace(recipe, generator=generator, args=args)
        if recipe.follows_the_format and not has_format:
            raise fields["generator"].error("a bound such as {n.max} needs an `input:` format")
    elif has_format:
        recipe = replace(recipe, draw=_request(fields["draw"]))
    else:
        raise fields["draw"].error("`draw` needs an `input:` format to draw from")

    count = fields["count"].integer(1, MAX_TESTS) if "count" in fields else 1
    seed = fields["seed"].integer(0, MAX_SEED) if "seed" in fields else None
    if not recipe.is_seeded and (count > 1 or seed is not None):
        key = "count" if count > 1 else "seed"
        fix = "pass {seed} to the generator" if recipe.generator else f"remove `{key}`"
        raise fields[key].error(f"test {name} has a {key}, but nothing in it is random; {fix}")
    names = [f"{name}-{number}" for number in range(1, count + 1)] if count > 1 else [name]
    return [
        replace(recipe, name=each, seed=derive_seed(each) if seed is None else seed + index)
        for index, each in enumerate(names)
    ]


def _command(node: Node, root: Path, found: dict[str, Path]) -> tuple[Path, tuple[str, ...]]:
    words = [item.text() for item in node.items()] if node.is_list else _split(node)
    if not words:
        raise node.must_be("a program in generators/ and its arguments")
    for word in words:
        for placeholder in re.findall(r"\{[A-Za-z]+\}", word):
            if placeholder != "{seed}" and did_you_mean(placeholder.lower(), ["{seed}"]):
                raise node.error(f"unknown placeholder {placeholder} (did you mean {{seed}}?)")
        if "\0" in word:
            raise node.error("an argument cannot hold a NUL character")
    if words[0] not in found:
        found[words[0]] = _generator(node, words[0], root)
    return found[words[0]], tuple(words[1:])


def _generator(node: Node, name: str, root: Path) -> Path:
    folder = root / "generators"
    places = [Path(os.path.normpath(base / name)) for base in (folder, root)]
    if not (places := [path for path in places if path.is_relative_to(root) and path != root]):
        raise node.error(f"the generator {name} lies outside the problem set")
    path = next((path for path in places if path.exists()), places[0])
    if not path.exists() and folder.is_dir():
        hint = did_you_mean(name, os.listdir(folder))
        if name.startswith("python"):
            hint = " (name only the generator's file: hardcase knows how to run it)"
        raise node.error(f"there is no generator {name} in {shown_path(folder)}{hint}")
    return path


def _split(node: Node) -> list[str]:
    text = node.text()
    if not any(char in text for char in "'\"\\"):
        return text.split()
    import shlex

    try:
        return shlex.split(text)
    except ValueError as cause:
        raise node.error(f"cannot split the generator's command: {str(cause).lower()}") from cause


def _request(node: Node) -> dict[str, object]:
    if node.value == "random":
        return {}
    return {key: value.text() for key, value in node.entries().items()}


def _data(node: Node) -> bytes:
    return clean_bytes(node.lines().encode("utf-8", "replace"))


def _origin(node: Node) -> str:
    return f"{node.document.name}:{node.line}"
