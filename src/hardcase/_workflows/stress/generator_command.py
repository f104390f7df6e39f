"""A generator given as a command line, as a contestant would type it."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hardcase._errors import JudgeError, UsageError
from hardcase._judging.generators import InputGenerator
from hardcase._problem.plan import Recipe
from hardcase._problem.programs import Source
from hardcase._programs.imports import read_program
from hardcase._programs.languages import language_for_file, language_named, languages
from hardcase._text import visible

_SHELL_OPERATORS = ("|", "||", "&&", ";", "<", ">", ">>")
_SEED_VARIABLES = ("$i", "$RANDOM", "$seed", "$1", "{}", "%d")
_TRIAL_SEEDS = range(1, 7)  # a generator of tiny inputs may repeat itself a few times by chance
_MOST_EXECUTABLE_BYTES = 64 << 20


class GeneratorCommand(Struct, frozen=True):
    path: Path
    source: Source
    args: tuple[str, ...]

    def recipe(self, generator: InputGenerator) -> tuple[Recipe, str | None]:
        """Find how to make it give varied inputs. Return that, and a warning if nothing does."""
        generator.build(self.path, self.source)
        given = Recipe(name="--generator", generator=self.path, args=self.args)
        seeded = replace(given, args=(*self.args, "{seed}"))
        ways = [given] if any("{seed}" in arg for arg in self.args) else [given, seeded]
        working, errors = [], []
        for way in ways:
            try:
                if _varies(generator, way):
                    return way, None
                working.append(way)
            except JudgeError as error:
                errors.append(error)
        if not working:
            raise errors[0]
        return working[0], (
            f"the generator {self.source.name} printed the same input on {len(_TRIAL_SEEDS)} runs;"
            " let it take its seed from an argument, {seed}, and not from the clock"
        )


def _varies(generator: InputGenerator, recipe: Recipe) -> bool:
    inputs = (generator.input(replace(recipe, seed=seed)) for seed in _TRIAL_SEEDS)
    first = next(inputs)
    return any(other != first for other in inputs)


def parse_generator_command(command: str) -> GeneratorCommand:
    """Read `--generator`. The program runs in the sandbox, so no shell is involved."""
    try:
        words = [command] if os.path.isfile(command) else shlex.split(command)
    except ValueError as cause:
        raise UsageError(f"--generator: {cause}") from cause
    if operator := next((word for word in words if word in _SHELL_OPERATORS), None):
        raise UsageError(
            f"--generator takes one program and its arguments, not a shell's {operator}"
        )
    if variable := next((word for word in words if word in _SEED_VARIABLES), None):
        raise UsageError(f"--generator: write {{seed}} in place of {variable}")
    interpreter = None
    if len(words) > 1 and (not os.path.isfile(words[0]) or _language_run_by(words[0])):
        interpreter = words.pop(0) if os.path.isfile(words[1]) else None
    path = Path(words[0] if words else "")
    if not path.is_file():
        raise UsageError(
            f"--generator: {visible(command)!r} names no file; give a program and its arguments,"
            " as in 'gen.py {seed} 10'"
        )
    return GeneratorCommand(path, _source(path, interpreter), tuple(words[1:]))


def _language_run_by(interpreter: str) -> str | None:
    name = os.path.basename(interpreter)
    named = language_named(name) or language_named(name.rstrip("0123456789."))
    return named.id if named else next((k for k, v in languages().items() if name in v.tool), None)


def _source(path: Path, interpreter: str | None) -> Source:
    language = _language_run_by(interpreter) if interpreter else None
    if language or (language_for_file(path.name) and not interpreter):
        return read_program(path, language=language)
    if interpreter and os.path.basename(interpreter) not in ("sh", "bash"):
        raise UsageError(f"--generator: {visible(interpreter)} is no language that hardcase knows")
    if path.stat().st_size > _MOST_EXECUTABLE_BYTES:
        raise UsageError(f"--generator: {path} is too large; give its source instead")
    # A compiled program or a shell script.
    start = f"#!/bin/{os.path.basename(interpreter)}\n".encode() if interpreter else b""
    return Source(str(path), {"run": start + path.read_bytes()})
