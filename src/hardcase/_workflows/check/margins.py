"""How far references stay from the time limit, and which limits would suit them."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from hardcase._judging.results import Timing
from hardcase._judging.time_limit.inference import round_up
from hardcase._problem.model import Margins, Problem


class TimeBound(Struct, frozen=True):
    """A measured time that the limit must stay above (lower) or below (upper)."""

    side: str
    timing: Timing
    time_factor: float  # of the reference's language
    reference: str

    @property
    def base_s(self) -> float:
        return self.timing.cpu_s / self.time_factor


def binding_margins(problem: Problem) -> Margins:
    """The margins that a reference fails for missing."""
    if not problem.authoring.margins.advisory:
        return problem.authoring.margins
    usual = Margins()
    return Margins(
        accepted=min(problem.authoring.margins.accepted, usual.accepted),
        too_slow=min(problem.authoring.margins.too_slow, usual.too_slow),
    )


def breach(side: str, timing: Timing, limit_s: float, margins: Margins) -> str | None:
    took = f"takes {'over ' if timing.cut_off else ''}{timing.cpu_s:.3f} s on {timing.case}"
    if side == "lower" and (timing.cut_off or timing.cpu_s * margins.accepted > limit_s):
        return (
            f"{took}, but must stay within {limit_s / margins.accepted:.3g} s"
            f" (the limit of {limit_s:g} s / {margins.accepted:g})"
        )
    if side == "upper" and not timing.cut_off and timing.cpu_s < limit_s * margins.too_slow:
        return (
            f"{took} at most, but must exceed {limit_s * margins.too_slow:.3g} s"
            f" (the limit of {limit_s:g} s * {margins.too_slow:g})"
        )
    return None


def suitable_range(
    bounds: Sequence[TimeBound], margins: Margins
) -> tuple[float | None, float | None]:
    """Return the least and the greatest limit that keep the margins, where they are known."""
    fast = [bound for bound in bounds if bound.side == "lower"]
    slow = [bound for bound in bounds if bound.side == "upper" and not bound.timing.cut_off]
    known = fast and not any(bound.timing.cut_off for bound in fast)
    return (
        max(bound.base_s for bound in fast) * margins.accepted if known else None,
        min(bound.base_s for bound in slow) / margins.too_slow if slow else None,
    )


def suggest(problem: Problem, least_s: float | None, most_s: float | None) -> float | None:
    if least_s is None:
        return None
    steps = filter(
        None,
        (problem.authoring.margins.resolution_s, problem.authoring.margins.finest_resolution_s),
    )
    candidates = (round_up(least_s, step_s) for step_s in steps)
    return next((limit for limit in candidates if most_s is None or limit <= most_s), None)
