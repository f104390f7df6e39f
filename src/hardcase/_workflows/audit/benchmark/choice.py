"""Choosing a few tests, of hundreds, that catch the mistakes of programs not yet seen."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import chain

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._workflows.audit.benchmark.inputs import NewInputs
from hardcase._workflows.audit.benchmark.votes import Vote

_ENOUGH_TESTS = 40  # a task with so many gains little from one that is chosen at random


def telling_tests(
    usable: Sequence[Vote],
    catches: Sequence[Collection[int]],
    tests: Sequence[tuple[bytes, bytes]],
    inputs: NewInputs,
    seed: int,
) -> Iterator[int]:
    """Places in `usable`, the most telling first.

    `usable` has the smallest first, `catches` the mutants that each catches, and `tests` the
    task's own inputs and answers.
    """
    traits = [inputs.traits(vote.input, vote.answer or b"") for vote in usable]
    covered = set[Hashable]().union(*(inputs.traits(*each) for each in tests))
    # The smallest input that lacks just one property of the tests is an edge, such as 0 or "".
    smallest = {inputs.doubts(usable[at].input): at for at in reversed(range(len(usable)))}
    edges = sorted(at for doubts, at in smallest.items() if len(doubts) == 1)
    given: set[int] = set()
    for at in chain(edges, _covering(catches, set()), _covering(traits, covered)):
        given.add(at)
        covered |= traits[at]
        yield at
    # Many mistakes show on a good share of all inputs, whatever their traits.
    others = [at for at in _by_turns(usable, RandomSource(seed)) if at not in given]
    yield from others[: max(0, _ENOUGH_TESTS - len(tests) - len(given))]


def _covering(kinds: Sequence[Collection[Hashable]], covered: set[Hashable]) -> Iterator[int]:
    """Places in `kinds`, each the first that adds most to `covered`, while any adds to it."""
    left = {at: new for at, its in enumerate(kinds) if (new := set(its) - covered)}
    while left:
        # A kind that few inputs are of would hardly be met by the way, so it counts for more.
        counts = Counter(kind for its in left.values() for kind in its)
        weights = {kind: 10**6 // math.isqrt(100 * count) for kind, count in counts.items()}
        best = max(left, key=lambda at: sum(map(weights.__getitem__, left[at])))
        yield best
        covered |= left[best]
        left = {at: new for at, its in left.items() if (new := its - covered)}


def _by_turns(votes: Sequence[Vote], rng: RandomSource) -> list[int]:
    """Places in `votes` at random, but each answer in turn, so that a rare one is met early."""
    seen: Counter[bytes | None] = Counter()
    turns = {}
    for at in rng.shuffled(range(len(votes))):
        turns[at] = seen[votes[at].answer]
        seen[votes[at].answer] += 1
    return sorted(turns, key=turns.__getitem__)
