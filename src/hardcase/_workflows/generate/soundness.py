"""Faults of a plan that no one test shows: generators that vary or do not, and equal tests."""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import closing

from msgspec.structs import replace

from hardcase._errors import JudgeError
from hardcase._judging.engine import Engine
from hardcase._judging.generators import generator_source
from hardcase._problem.model import Problem
from hardcase._problem.plan import Recipe, derive_seed
from hardcase._text import shown_path
from hardcase._workflows.generate.case_maker import CaseMaker

_OTHER_SEEDS = 3  # a generator of tiny inputs may repeat itself once or twice by chance
_READS_CLOCK = rb"\btime\s*\(|\bnow\s*\(|\bNow\(|currentTimeMillis"


def probe_generators(
    engine: Engine,
    problem: Problem,
    maker: CaseMaker,
    recipes: Sequence[Recipe],
    input_hashes: Mapping[str, str],
) -> list[str]:
    """Run each command again. Raise if its input changes; warn if its seed changes nothing."""
    commands: dict[object, list[Recipe]] = {}
    for recipe in recipes:
        if recipe.generator:
            commands.setdefault((recipe.generator, recipe.args), []).append(recipe)
    paths = {recipe.generator for recipe in recipes if recipe.generator}
    files = [text for path in paths for text in generator_source(problem, path).files.values()]
    if any(re.search(_READS_CLOCK, text) for text in files):
        time.sleep(1.02 - time.time() % 1)  # srand(time(0)) repeats itself within a second

    def made(recipe: Recipe) -> str:
        return hashlib.sha256(maker.input(recipe)).hexdigest()

    def probe(family: list[Recipe]) -> str | None:
        first = family[0]
        name = shown_path(first.generator) if first.generator else ""
        hashes = {input_hashes[recipe.name] for recipe in family}
        if made(first) != input_hashes[first.name]:
            raise JudgeError(
                f"the generator {name} is not repeatable: two runs for test {first.name}"
                f" ({first.origin}) gave different inputs. Take all its randomness from a"
                " {seed} argument, and none from the clock or the order of a hash table"
            )
        if not first.is_seeded or len(hashes) > 1:
            return None
        others = (replace(first, seed=derive_seed(first.seed, n)) for n in range(_OTHER_SEEDS))
        try:
            if any(made(other) not in hashes for other in others):
                return None
        except JudgeError:  # on a seed that the plan does not use, which shows that seeds matter
            return None
        return f"the generator {name} ignores its seed for test {first.name} ({first.origin})"

    with closing(engine.in_order(probe, list(commands.values()))) as warnings:
        return [warning for warning in warnings if warning]


def equal_tests(input_hashes: Mapping[str, str]) -> list[str]:
    by_input: dict[str, list[str]] = {}
    for name, sha256 in input_hashes.items():
        by_input.setdefault(sha256, []).append(name)
    return [
        f"tests {', '.join(names[:-1])} and {names[-1]} have the same input"
        for names in by_input.values()
        if len(names) > 1
    ]
