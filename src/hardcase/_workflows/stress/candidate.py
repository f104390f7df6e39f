"""An input that a search may try."""

from __future__ import annotations

from hashlib import blake2b

from msgspec import Struct

from hardcase._judging.kept_inputs import where_kept
from hardcase._problem.model import Case
from hardcase._problem.plan import Recipe
from hardcase._workflows.stress.stages import Stage

LARGE_BYTES = 10_000


class CandidateInput(Struct, frozen=True):
    """An input to try, not yet known to be valid."""

    data: bytes
    origin: str
    test: Case | None = None  # the test whose settings it is judged under
    is_pinned: bool = False  # it is that test, unchanged
    recipe: Recipe | None = None  # if a generator made it
    is_guess: bool = False  # it was made with no declared format to go by
    is_largest: bool = False  # its sizes are at their bounds
    has_answer: bool = True  # False: the trusted solution is too slow for it
    answer_s: float = 0.0  # how long that solution took
    stage: Stage | None = None  # if an inferred format made it

    def whereabouts(self) -> str:
        """For an error message: where the input came from, and the file that now holds it."""
        return f"\nThe input ({self.origin}) {where_kept(self.data)}"


def fingerprint(data: bytes) -> bytes:
    return blake2b(data, digest_size=12).digest()
