"""The distribution of one field's values, and sampling from it."""

from __future__ import annotations

from msgspec import Struct

from hardcase._inputs.draw.random_source import RandomSource

SPREADS = (
    "random",
    "min",
    "max",
    "low",
    "high",
    "extremes",
    "edgy",
    "scales",
    "equal",
    "few",
    "rare-low",
    "rare-high",
)
_POSITIONS = 1 << 64


class Distribution(Struct, frozen=True, kw_only=True):
    # Requirements: drawing fails if they cannot be met.
    only: tuple[int, int] | None = None
    symbols: tuple[int, ...] = ()
    # Preferences: they are ignored where the format rules them out.
    spread: str = "random"
    arrangement: str = ""
    structure: str = ""  # of a matrix, or of a graph's spanning tree
    width: int | None = None  # keep within this many steps of the anchor
    anchor: str = "low"  # or "zero", "high"
    step: int = 1  # prefer multiples of this


class Sampler:
    """Samples one field for one input. `equal` and `few` choose their values once per input."""

    def __init__(self, distribution: Distribution, rng: RandomSource) -> None:
        self.distribution = distribution
        self._rng = rng
        self._uniform = (distribution.spread, distribution.width, distribution.step) == (
            "random",
            None,
            1,
        )
        self._pool: list[int] = []
        if distribution.spread in ("equal", "few"):
            count = 1 if distribution.spread == "equal" else rng.between(2, 4)
            self._pool = rng.many_between(0, _POSITIONS - 1, count)
        if distribution.spread.startswith("rare"):
            self._rarity = rng.choice((3, 10, 25))
            self._exact = rng.percent(50)

    def window(self, low: int, high: int) -> tuple[int, int]:
        """The part of a range that the distribution prefers."""
        distribution = self.distribution
        if distribution.width is None:
            return low, high
        centre = {"low": low, "high": high, "zero": min(max(0, low), high)}[distribution.anchor]
        return max(low, centre - distribution.width * distribution.step), min(
            high, centre + distribution.width * distribution.step
        )

    def many(self, low: int, high: int, count: int) -> list[int]:
        if self.distribution.spread == "random" and self.distribution.step == 1:
            return self._rng.many_between(*self.window(low, high), count)
        if self.distribution.spread in ("min", "max", "equal"):
            return [self.one(low, high)] * count
        return [self.one(low, high) for _ in range(count)]

    def one(self, low: int, high: int) -> int:
        if self._uniform:
            return low + self._rng.below(high - low + 1)
        low, high = self.window(low, high)
        step = self.distribution.step
        if step > 1 and -(-low // step) <= high // step:
            return step * self._spread(-(-low // step), high // step)
        return self._spread(low, high)

    def _spread(self, low: int, high: int) -> int:
        spread, rng = self.distribution.spread, self._rng
        if spread == "random":
            return low + rng.below(high - low + 1)
        if spread in ("min", "max"):
            return low if spread == "min" else high
        if self._pool:
            return low + rng.choice(self._pool) * (high - low + 1) // _POSITIONS
        if spread == "extremes":
            return low if rng.percent(50) else high
        if spread == "edgy":
            return self._near_a_boundary(low, high)
        if spread == "scales":
            centre = min(max(0, low), high)
            upwards = centre == low or (centre != high and rng.percent(50))
            return (
                centre + rng.scaled(high - centre) if upwards else centre - rng.scaled(centre - low)
            )
        near = rng.below(min(max((high - low) // 20, 1), high - low) + 1)
        if spread in ("low", "high"):
            return low + near if spread == "low" else high - near
        if not rng.percent(self._rarity):
            return high if spread == "rare-low" else low
        near = 0 if self._exact else near
        return low + near if spread == "rare-low" else high - near

    def _near_a_boundary(self, low: int, high: int) -> int:
        rng = self._rng
        kind = rng.below(4)
        if kind == 3:
            point = 1 << rng.below(max(-low, high).bit_length() + 1)
            point = -point if low < 0 and rng.percent(50) else point
        else:
            point = (low, high, 0)[kind]
        return min(max(point + rng.choice((0, 0, -1, 1)), low), high)
