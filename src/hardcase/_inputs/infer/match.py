"""Reading examples by a layout, and collecting what each field holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from hardcase._inputs.infer.examples import Example
from hardcase._inputs.infer.layout import ROOT, Bindings, Choice, Layout, Loop, Row


class MismatchError(Exception):
    """An example does not follow the layout."""


class Matches:
    """The tokens of each field, over all the instances of its scope.

    A scope is the whole file, a loop's body or an option of a choice. Each example, round or line
    of that kind is one instance.
    """

    def __init__(self) -> None:
        self.cells: dict[int, list[Any]] = defaultdict(list)  # by field, one for each instance
        self.parents: dict[int, int] = {}  # the scope that each scope is in
        self.owners: dict[int, list[int]] = defaultdict(list)  # each instance's parent instance
        self.rounds: dict[int, list[int]] = defaultdict(list)  # by loop, for each time it is run
        self.lines: list[str] = []  # those read, spaced as a format would write them

    def add(self, layout: Layout, example: Example) -> None:
        """Read one more example. Raises MismatchError, after which these matches are of no use."""
        self.owners[ROOT].append(0)
        if self.advance(layout, example, 0, {}, ROOT) != len(example.lines):
            raise MismatchError

    def advance(
        self, layout: Layout, example: Example, at: int, bindings: Bindings, scope: int
    ) -> int:
        """Read from line `at`, and return the number of the next line."""
        for part in layout:
            if isinstance(part, Loop):
                at = self._loop(part, example, at, bindings, scope)
                continue
            # An empty array at the end of a file is an empty line, which has been tidied away.
            ended = at == len(example.lines)
            tokens = [] if ended else example.lines[at]
            is_text = isinstance(part, Row) and part.is_text
            if is_text and not ended:
                tokens = [example.texts[at]]
            self.lines.append(" ".join(tokens))
            if isinstance(part, Choice):
                self._choice(part, tokens, bindings, scope)
            else:
                self._row(part, tokens, bindings)
            at += not ended
        return at

    def _choice(self, choice: Choice, tokens: list[str], bindings: Bindings, scope: int) -> None:
        for option in choice.options:
            if tokens and tokens[0] == option.tag:
                self.parents[option.id] = scope
                self.owners[option.id].append(len(self.owners[scope]) - 1)
                self._row(option.row, tokens[1:], bindings)
                return
        raise MismatchError

    def _row(self, row: Row, tokens: list[str], bindings: Bindings) -> None:
        start, stop = len(row.head), len(tokens) - len(row.tail)
        if stop < start or (row.array is None and stop != start):
            raise MismatchError
        cells: list[Any] = tokens
        if row.array is not None:
            cells = [*tokens[:start], tokens[start:stop], *tokens[stop:]]
        for field, cell in zip(row.fields, cells, strict=True):
            bindings[field] = cell
            self.cells[field].append(cell)
        if row.length and row.length.value(bindings) != stop - start:
            raise MismatchError

    def _loop(self, loop: Loop, example: Example, at: int, bindings: Bindings, scope: int) -> int:
        lines, owners = example.lines, self.owners[loop.id]
        self.parents[loop.id] = scope
        owner = len(self.owners[scope]) - 1
        times = loop.times.value(bindings) if loop.times else None
        if times is not None and not 0 <= times <= len(lines) - at + 1:
            raise MismatchError
        if times and self._plain_rows(loop.body, lines[at : at + times], times):
            owners += [owner] * times
            self.rounds[loop.id].append(times)
            return at + times
        terminator = list(loop.terminator) if loop.terminator else None
        done = 0
        while done < times if times is not None else at < len(lines) and lines[at] != terminator:
            bindings[loop.id] = done = done + 1
            owners.append(owner)
            at, before = self.advance(loop.body, example, at, bindings, loop.id), at
            if times is None and at == before:
                raise MismatchError
        self.rounds[loop.id].append(done)
        if terminator:
            if at == len(lines):
                raise MismatchError
            self.lines.append(" ".join(terminator))
        return at + bool(terminator)

    def _plain_rows(self, body: Layout, lines: list[list[str]], times: int) -> bool:
        """Read lines of single tokens a column at a time. False if the body is anything else."""
        row = body[0]
        if len(body) > 1 or not isinstance(row, Row) or row.array or row.is_text or not row.head:
            return False
        if len(lines) < times or set(map(len, lines)) != {len(row.head)}:
            raise MismatchError
        for at, field in enumerate(row.head):
            self.cells[field] += map(itemgetter(at), lines)
        self.lines += map(" ".join, lines)
        return True


def matches_of(layout: Layout, examples: Iterable[Example]) -> Matches | None:
    """What each field holds in the examples. None unless they all follow the layout."""
    matches = Matches()
    try:
        for example in examples:
            matches.add(layout, example)
    except MismatchError:
        return None
    return matches
