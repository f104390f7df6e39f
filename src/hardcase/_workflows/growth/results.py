"""What `growth` reports. The field names are also the keys of the JSON output."""

from __future__ import annotations

from msgspec import Struct

from hardcase._judging.results import AppliedLimits, Verdict


class SizeGrowth(Struct, frozen=True, kw_only=True):
    """One size of the input, such as n."""

    name: str
    bound: int | None  # None: nothing states it
    # With the other sizes at their bounds. None: no value is, or the runs cannot tell.
    largest_within_limit: int | None = None


class GrowthPoint(Struct, frozen=True, kw_only=True):
    """The best run on one input."""

    sizes: dict[str, int]
    cpu_s: float
    memory_kib: int
    verdict: Verdict  # AC says only that it ended well; after TLE it needs more than `cpu_s`
    fitted_cpu_s: float = 0.0
    varied: str = ""  # the size that was changed alone, if they did not all rise together


class Growth(Struct, frozen=True, kw_only=True):
    """How one program's time grows."""

    problem: str
    submission: str
    language: str
    isolation: str
    limits: AppliedLimits
    summary: str
    growth: str | None = None  # such as "n log n"; None if the runs do not settle it
    rivals: tuple[str, ...] = ()  # the growths that fit about as well, where they disagree
    # At the bounds. The figure is None where the range is wide, and both where a bound is unknown.
    predicted_cpu_s: float | None = None
    predicted_range_s: tuple[float, float] | None = None
    predicted_at: dict[str, int] = {}  # the slowest of the largest valid inputs
    measured_at_bounds: bool = False
    within_limit: bool | None = None  # None: it could go either way
    start_up_s: float = 0.0
    shape: str = ""  # of the inputs, in the words of a draw request
    sizes: tuple[SizeGrowth, ...] = ()
    points: tuple[GrowthPoint, ...] = ()
    warnings: tuple[str, ...] = ()
