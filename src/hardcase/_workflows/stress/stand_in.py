"""Learning which inputs are too large for a trusted solution that is only a brute force."""

from __future__ import annotations

import threading

from hardcase._inputs.records import cells_of
from hardcase._text import counted
from hardcase._workflows.stress.offers import Offer, Offers

_Size = tuple[int, int]  # values, then bytes

_ANSWERS_OWED = 3  # a solution that fails before giving this many is simply broken


class StandIn:
    """Safe to share between threads."""

    def __init__(self, offers: Offers) -> None:
        self._offers = offers
        self._lock = threading.Lock()
        self._answers = self._failures = 0
        self._largest_answered: _Size = (0, 0)
        self._too_large: _Size | None = None
        self._first_reason = ""

    @property
    def warnings(self) -> tuple[str, ...]:
        if not self._failures:
            return ()
        larger = ", and larger ones were left out" if self._too_large else ""
        return (f"{counted(self._failures, 'input')} got no answer{larger}: {self._first_reason}",)

    def is_too_large(self, offer: Offer) -> bool:
        return self._too_large is not None and self._size(offer) >= self._too_large

    def answered(self, offer: Offer) -> None:
        size = self._size(offer)
        with self._lock:
            self._answers += 1
            self._largest_answered = max(self._largest_answered, size)

    def excuse(self, offer: Offer, reason: str) -> bool:
        """Note a failure, and return whether the search may go on."""
        size = self._size(offer)
        with self._lock:
            self._failures += 1
            self._first_reason = self._first_reason or reason.partition("\n")[0]
            if size > self._largest_answered:  # else it was not the size that troubled it
                self._too_large = min(self._too_large or size, size)
            return self._answers >= _ANSWERS_OWED

    def _size(self, offer: Offer) -> _Size:
        spec, record = self._offers.spec, self._offers.parsed(offer.data)
        values = len(cells_of(spec, record).codes) if spec and record else len(offer.data.split())
        return values, len(offer.data)
