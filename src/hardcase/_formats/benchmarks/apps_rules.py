"""When the harnesses of APPS and TACO accept an output. Each tries ever looser comparisons."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hardcase._formats.benchmarks.comparing import as_text, is_close, strictly
from hardcase._problem.function_tasks import Call, Match, TextRule, ValueRule


class AppsValueRule(ValueRule, frozen=True):
    """The stored answer or its first element: some problems wrap each answer in a list."""

    def match(self, call: Call, earlier: Sequence[Call]) -> Match:
        got, wanted = call.returned, call.expected
        got = list(got) if isinstance(got, tuple) else got
        if got == wanted:
            return "right"
        if not (isinstance(wanted, list) and wanted):
            return "wrong"
        if got != wanted[0] and isinstance(got, list) and got and isinstance(got[0], tuple):
            try:
                got = [list(row) for row in got]
            except TypeError:
                return "wrong"
        if got != wanted[0]:
            return "wrong"
        return "right" if len(wanted) == 1 else "lenient"


class AppsTextRule(TextRule, frozen=True):
    """In the end, the same set of lines, each taken as a set of tokens."""

    def match(self, answer: bytes, output: bytes) -> Match:
        wanted, got = as_text(answer), as_text(output)
        lines = got.splitlines()
        if wanted.strip() in ("\n".join(lines).strip(), "\n".join(map(str.strip, lines)).strip()):
            return "right"
        wanted_lines, lines = _answer_lines(wanted), list(filter(None, lines))
        accepted = (
            lines == wanted_lines
            or _close_numbers(lines, wanted_lines)
            or _same_sets(filter(None, map(str.split, lines)), map(str.split, wanted_lines))
        )
        return strictly(wanted, got) if accepted else "wrong"


class TacoTextRule(TextRule, frozen=True):
    """APPS's steps, given one string where they expect lines.

    So characters take the place of lines, and then the characters of each token that of a line's
    tokens. An answer of 1 and 0 on two lines thus accepts "00 11".
    """

    def match(self, answer: bytes, output: bytes) -> Match:
        wanted = as_text(answer)
        got = as_text(output).replace("\r\n", "\n").replace("\r", "\n")
        if wanted.strip() == got.strip():
            return "right"
        wanted_lines = _answer_lines(wanted)
        accepted = _close_numbers(got, wanted_lines) or _same_sets(
            set(got.split()), map(str.split, wanted_lines)
        )
        return strictly(wanted, got) if accepted else "wrong"


def _answer_lines(answer: str) -> list[str]:
    return [line.strip() for line in answer.split("\n") if line]


def _close_numbers(got: Sequence[str], wanted: Sequence[str]) -> bool:
    try:
        pairs = zip(map(float, got), map(float, wanted), strict=True)
        return all(is_close(a, b, 1e-5, 1e-8) for a, b in pairs)
    except ValueError:
        return False


def _same_sets(got: Iterable[Iterable[str]], wanted: Iterable[Iterable[str]]) -> bool:
    sides = [set(map(frozenset, side)) for side in (got, wanted)]
    if sides[0] == sides[1]:
        return True
    try:
        first, second = (
            {frozenset(round(float(token), 3) for token in line) for line in side} for side in sides
        )
    except ValueError:
        return False
    return first == second
