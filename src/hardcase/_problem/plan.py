"""How a problem of a problem set makes its tests."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from hardcase._inputs.syntax.group_condition import GroupCondition

MAX_SEED = 2**31 - 1  # so that atoi() can read it
BOUND = r"\{[^{}\s]*\w\.(?:min|max|total)\b[^{}\s]*\}"  # as in {n.max} or {n.max//2-1}
NAME_RULE = "up to 80 letters, digits and - _ . +, starting with a letter or digit"


def is_name(text: str) -> bool:
    """Whether a test may have this name, which is also its files'."""
    return len(os.fsencode(text)) <= 200 and re.fullmatch(r"[^\W_][\w.+-]{0,79}", text) is not None


def derive_seed(*parts: object) -> int:
    import hashlib

    digest = hashlib.sha256("\0".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:4]) & MAX_SEED


class Recipe(Struct, frozen=True, kw_only=True):
    """How one pinned test's input is made: by exactly one of `text`, `generator` and `draw`."""

    name: str
    seed: int = 0  # derived from the recipe, so that reordering the plan changes nothing
    text: bytes | None = None
    generator: Path | None = None
    args: tuple[str, ...] = ()  # "{seed}" stands for the seed, and "{n.max}" for a bound
    draw: Mapping[str, object] | None = None  # a request to the input format
    output: bytes | None = None  # what the author says the output is
    origin: str = ""  # the file and line that ask for it
    public: bool = False
    hint: str = ""
    validator_args: tuple[str, ...] = ()
    conditions: tuple[GroupCondition, ...] = ()  # of all the groups that the test is in

    @property
    def label(self) -> str:
        return f"test {self.name}" + (f" ({self.origin})" if self.origin else "")

    @property
    def is_seeded(self) -> bool:
        return self.draw is not None or any("{seed}" in arg for arg in self.args)

    @property
    def follows_the_format(self) -> bool:
        """Whether its input is made again when the input format changes."""
        return self.draw is not None or any(re.search(BOUND, arg) for arg in self.args)

    @property
    def seeded_args(self) -> tuple[str, ...]:
        return tuple(arg.replace("{seed}", str(self.seed)) for arg in self.args)


class Plan(Struct, frozen=True, kw_only=True):
    """Where a problem of a problem set gets its test data from."""

    root: Path  # of the problem set
    data_folder: Path
    saved_folder: Path  # inputs that stress and audit added; each is a recipe
    recipes: tuple[Recipe, ...]
    solution: str | None = None  # the main reference's name, even where its file is withheld
    read_only: bool = False  # bundled with an installed copy


class Change(Struct, frozen=True):
    """How a stored file stood against what the plan gives."""

    file: str
    state: Literal["missing", "different", "unplanned"]
