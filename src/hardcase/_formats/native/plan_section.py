"""The `samples` and `tests` of a problem file, and its saved inputs, as recipes."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

from msgspec.structs import replace

from hardcase._blob import FileBlob
from hardcase._errors import ProblemError
from hardcase._problem.in_memory import clean_bytes
from hardcase._problem.model import Recipe, Sample
from hardcase._problem.yaml_node import Node
from hardcase._text import did_you_mean, natural_key, shown_path

MAX_TESTS = 10_000
MAX_SEED = 2**31 - 1  # so that atoi() can read it
NAME_RULE = "up to 80 letters, digits and - _ . +, starting with a letter or digit"
_MAKERS = ("input", "generator", "draw")
_TEST_KEYS = ("name", *_MAKERS, "count", "seed", "output", "public", "hint")


def is_name(text: str) -> bool:
    return len(os.fsencode(text)) <= 200 and re.fullmatch(r"[^\W_][\w.+-]{0,79}", text) is not None


def derive_seed(*parts: object) -> int:
    digest = hashlib.sha256("\0".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:4]) & MAX_SEED


def is_seeded(recipe: Recipe) -> bool:
    return recipe.draw is not None or any("{seed}" in arg for arg in recipe.args)


def read_samples(node: Node, *, interactive: bool) -> tuple[list[Sample], list[Recipe]]:
    samples, recipes = [], []
    for number, item in enumerate(node.items(), 1):
        fields = item.fields(("input", "output", "note"))
        given = _data(item.required("input"))
        # A conversation has no one output, so there it is only an illustration.
        output = b"" if interactive and "output" not in fields else _data(item.required("output"))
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


def read_tests(node: Node, root: Path, *, has_format: bool) -> list[Recipe]:
    recipes: list[Recipe] = []
    generators: dict[str, Path] = {}
    for item in node.items():
        recipes += _recipes(item, root, has_format, generators)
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


def _recipes(item: Node, root: Path, has_format: bool, generators: dict[str, Path]) -> list[Recipe]:
    fields = item.fields(_TEST_KEYS)
    name = item.required("name").text()
    if not is_name(name):
        raise fields["name"].must_be(NAME_RULE)
    if sum(key in fields for key in _MAKERS) != 1:
        raise item.error(f"test {name} needs exactly one of `input`, `generator` and `draw`")
    recipe = Recipe(
        name=name,
        origin=_origin(item),
        output=_data(fields["output"]) if "output" in fields else None,
        public="public" in fields and fields["public"].flag(),
        hint=fields["hint"].text().strip() if "hint" in fields else "",
    )
    if "input" in fields:
        recipe = replace(recipe, text=_data(fields["input"]))
    elif "generator" in fields:
        generator, args = _command(fields["generator"], root, generators)
        recipe = replace(recipe, generator=generator, args=args)
    elif has_format:
        recipe = replace(recipe, draw=_request(fields["draw"]))
    else:
        raise fields["draw"].error("`draw` needs an `input:` format to draw from")

    count = fields["count"].integer(1, MAX_TESTS) if "count" in fields else 1
    seed = fields["seed"].integer(0, MAX_SEED) if "seed" in fields else None
    if not is_seeded(recipe) and (count > 1 or seed is not None):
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
