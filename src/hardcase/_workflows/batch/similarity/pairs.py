"""Ranking pairs of programs for one problem by the uncommon runs of tokens that they share."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from hardcase._files.decoding import decode_text
from hardcase._workflows.batch.similarity.tokens import (
    RUN_LENGTH,
    TokenSequence,
    lexer_name,
    tokens_of,
)

MOST_CHARACTERS = 50_000  # of each program
_FEWEST_RUNS = 30  # a shorter program is scored as if it had this many
_ALWAYS_UNCOMMON = 4  # in a small class, a run that this many programs have is still evidence
_RARE = 40  # a pair is looked at only if it shares a run that at most this many programs have
_CANDIDATES_EACH = 8

Span = tuple[int, int]


class Work(Struct, frozen=True):
    """One submission's program."""

    id: str
    submitter: str
    language: str
    text: str


class SimilarSide(Struct, frozen=True):
    works: Sequence[Work]  # with the same tokens; the first is the one shown
    shared: Sequence[Span]  # in its text


class SimilarPair(Struct, frozen=True, kw_only=True):
    problem: str
    similarity: float  # from 0 to 1
    left: SimilarSide
    right: SimilarSide
    are_copies: bool = False  # every work on both sides has the same tokens


class _DistinctProgram:
    """The works that have the same tokens. They count once, however many they are."""

    def __init__(self, tokens: TokenSequence) -> None:
        self.tokens = tokens
        self.runs = tokens.runs()
        self.evidence = set(self.runs)
        self.works: list[Work] = []

    def side(self, works: Sequence[Work], shared: Collection[int]) -> SimilarSide:
        tokens = tokens_of(works[0].text, works[0].language)
        ranges: list[list[int]] = []
        for start in (at for at, run in enumerate(self.runs) if run in shared):
            if ranges and start <= ranges[-1][1]:
                ranges[-1][1] = start + RUN_LENGTH
            else:
                ranges.append([start, start + RUN_LENGTH])
        spans = [(tokens.spans[first][0], tokens.spans[end - 1][1]) for first, end in ranges]
        return SimilarSide(works, spans)


def text_of(files: Iterable[bytes]) -> str:
    return "\n".join(decode_text(content).text for content in files)[:MOST_CHARACTERS]


def similar_pairs(
    problem: str, works: Iterable[Work], starter_code: Sequence[str], most: int, least: float
) -> list[SimilarPair]:
    """Return the `most` best pairs of those with a similarity of `least` or more."""
    by_lexer: dict[str, dict[tuple[str | int, ...], _DistinctProgram]] = {}
    for work in works:
        tokens = tokens_of(work.text, work.language)
        programs = by_lexer.setdefault(lexer_name(work.language), {})
        if tokens.values not in programs:
            programs[tokens.values] = _DistinctProgram(TokenSequence(tokens.values, ()))
        programs[tokens.values].works.append(work)
    scored = [
        found
        for programs in by_lexer.values()
        for found in _scored(list(programs.values()), starter_code)
        if found[0] >= least
    ]
    pairs = []
    best = heapq.nlargest(most, scored, key=lambda s: (s[0], s[1] is s[2], len(s[1].works)))
    for similarity, one, other in best:
        shared = one.evidence & other.evidence
        left, right = (one.works[:1], one.works[1:]) if one is other else (one.works, other.works)
        pairs.append(
            SimilarPair(
                problem=problem,
                similarity=similarity,
                left=one.side(left, shared),
                right=other.side(right, shared),
                are_copies=one is other,
            )
        )
    return pairs


def _scored(
    programs: list[_DistinctProgram], starter_code: Sequence[str]
) -> Iterator[tuple[float, _DistinctProgram, _DistinctProgram]]:
    language = programs[0].works[0].language
    given = {run for text in starter_code for run in tokens_of(text, language).runs()}
    holders: dict[int, list[int]] = {}
    for index, program in enumerate(programs):
        for run in program.evidence - given:
            holders.setdefault(run, []).append(index)
    commonest = max(_ALWAYS_UNCOMMON, len(programs) // 2)
    # A run that two programs have weighs 1, and less the more that have it.
    weights = {
        run: 1 / math.log2(max(2, len(having)))
        for run, having in holders.items()
        if len(having) <= commonest
    }
    for program in programs:
        is_only_starter_code = program.evidence <= given and bool(program.evidence)
        program.evidence = {run for run in program.evidence if run in weights}
        if len(_submitters(program)) > 1 and program.tokens.values and not is_only_starter_code:
            # Short programs are often the same by chance, so they follow the strong pairs.
            yield max(0.5, min(1.0, len(program.runs) / _FEWEST_RUNS)), program, program
    sizes = [max(_FEWEST_RUNS, sum(map(weights.__getitem__, p.evidence))) for p in programs]
    candidates = set()
    for index, program in enumerate(programs):
        counts: Counter[int] = Counter()
        for run in program.evidence:
            if len(holders[run]) <= _RARE:
                counts.update(holders[run])
        for other, _ in counts.most_common(_CANDIDATES_EACH + 1):
            candidates.add((min(index, other), max(index, other)))
    for first, second in sorted(candidates):
        one, another = programs[first], programs[second]
        if one is not another and len(_submitters(one) | _submitters(another)) > 1:
            shared = math.fsum(map(weights.__getitem__, one.evidence & another.evidence))
            yield min(1.0, shared / min(sizes[first], sizes[second])), one, another


def _submitters(program: _DistinctProgram) -> set[str]:
    return {work.submitter for work in program.works}
