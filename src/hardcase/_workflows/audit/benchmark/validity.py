"""Which new inputs are within a task's contract, as far as its solutions show.

A statement seldom says whether 0 or an empty list is allowed, and a few tests have many properties
by chance. Solutions that were written apart agree where the task has a meaning, and scatter where
it has none. So the more doubtful an input is, the more of them must agree on it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from hardcase._workflows.audit.benchmark.votes import Vote

LEAST_WITNESSES = 3  # fewer solutions than this agree too easily
_NEARLY_ALL = 0.85


class InputDoubt(Struct, frozen=True):
    """A property that every test has, perhaps by chance, and an input lacks."""

    text: str
    is_grave: bool  # the function may well have no meaning without it


Doubts = Callable[[bytes], frozenset[InputDoubt]]


def on_valid_inputs(votes: Sequence[Vote], crashes: Iterable[bytes], doubts: Doubts) -> list[Vote]:
    """`crashes` are the inputs on which the leading solution failed, and so had no vote."""
    doubted = [(vote, doubts(vote.input)) for vote in votes]
    # Each of these lacks a property without which the solutions fall apart.
    suspect = [its for its in map(doubts, crashes) if len(its) == 1]
    suspect += (its for vote, its in doubted if vote.is_split)
    relied_on: set[InputDoubt] = set()
    for its in sorted(suspect, key=len):
        relied_on |= its if relied_on.isdisjoint(its) else set()
    wrong = {
        each.names
        for vote, its in doubted
        if not its and vote.answer is not None
        for each in vote.dissenters
    }

    def is_valid(vote: Vote, its: frozenset[InputDoubt]) -> bool:
        if any(each.is_grave for each in its):
            return is_beyond_doubt(vote, wrong)
        return not its or (vote.answer is not None and vote.voters >= LEAST_WITNESSES)

    return [vote for vote, its in doubted if relied_on.isdisjoint(its) and is_valid(vote, its)]


def is_beyond_doubt(vote: Vote, wrong: Iterable[tuple[str, ...]] = ()) -> bool:
    """Whether nearly all agree. Solutions that are known to be `wrong` may dissent."""
    agreeing = vote.voters - len(vote.dissenters)
    against = len({each.names for each in vote.dissenters}.difference(wrong))
    is_clear = agreeing >= max(LEAST_WITNESSES, _NEARLY_ALL * (agreeing + against))
    return is_clear and vote.answer is not None
