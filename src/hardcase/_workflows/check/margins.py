"""How far references stay from the time limit."""

from __future__ import annotations

from msgspec import Struct

from hardcase._judging.results import Timing
from hardcase._problem.model import Case, Margins, Problem, Reference


class TimeBound(Struct, frozen=True):
    """A measured time that the limit must stay above (lower) or below (upper)."""

    side: str
    timing: Timing
    time_factor: float  # of the reference's language
    reference: Reference
    language: str
    cases: tuple[Case, ...]  # that the claim is about
    predicted_s: float | None = None  # for a run that was cut off

    @property
    def base_s(self) -> float:
        """The time as it bears on the problem's own limit, without the language's factor."""
        return (self.predicted_s or self.timing.cpu_s) / self.time_factor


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
