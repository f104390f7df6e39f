"""What is known of a problem's inputs: its declared format, or else what its statement gives."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from hardcase._errors import ProblemError, UsageError
from hardcase._inputs.analysis.describe import bound_value
from hardcase._inputs.format import InputFormat
from hardcase._inputs.syntax.group_condition import GroupCondition
from hardcase._problem.model import Problem
from hardcase._statements.constraints.stated_format import StatedFormat, read_format
from hardcase._statements.constraints.statement import problem_tree
from hardcase._statements.constraints.text.damage import as_pasted
from hardcase._statements.constraints.text.notation import MATH, respelled
from hardcase._statements.constraints.text.term_parser import units_of
from hardcase._statements.constraints.text.terms import InexpressibleError, Term, text_of

_SAMPLE_BYTES, _MOST_SAMPLES = 20_000, 12
_CHECKED_BYTES, _LARGEST_SAMPLE_BYTES = 200_000, 12 << 20
_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "=": "=="}


class KnownFormat(Struct, frozen=True):
    format: InputFormat
    stated: StatedFormat | None = None  # None: the problem declares it

    @property
    def is_declared(self) -> bool:
        return self.stated is None

    @property
    def is_complete(self) -> bool:
        """Whether every input of the format is valid, as far as the problem says."""
        return self.stated is None or self.stated.is_complete

    @property
    def unknown_maxima(self) -> tuple[str, ...]:
        """The names, as `format.bounds()` has them, whose greatest value is a guess."""
        return self.stated.unknown_maxima if self.stated else ()

    @property
    def unread(self) -> tuple[str, ...]:
        return tuple(each.quote for each in self.stated.unread) if self.stated else ()


def known_format(problem: Problem) -> KnownFormat | None:
    """None if there is no declared format, and no statement or `--where` that gives any bound."""
    declared, where = problem.authoring.input_format, problem.authoring.where
    if declared:
        conditions = tuple(map(_condition, where))
        for condition in conditions:
            _refuse_if_it_widens(declared, condition)
        return KnownFormat(declared.narrowed(conditions))
    if not problem.judging.task.input_is_free_text or not (problem.statement or where):
        return None
    tests = _smallest_inputs(problem)
    samples = list(_within(tests, _SAMPLE_BYTES))[:_MOST_SAMPLES]
    stated = read_format(problem_tree(problem), where, samples)
    # A larger test may show a misreading, or a kind of line that the smaller ones lack.
    others = list(_within(tests, _CHECKED_BYTES))[len(samples) :]
    if stated and (misfit := next((d for d in others if stated.format.fault(d)), None)):
        stated = read_format(problem_tree(problem), where, [*samples, misfit])
    if where and not stated:
        raise UsageError(
            f"--where does not apply: no layout was found for the inputs of {problem.id}"
        )
    return KnownFormat(stated.format, stated) if stated and stated.has_rules else None


def has_time_limit(problem: Problem) -> bool:
    """False for a plain folder of tests, unless its statement gave one."""
    storage = problem.storage
    is_plain = storage.location in (None, storage.tests_folder) and not problem.authoring.references
    return not is_plain or bool(problem.authoring.time_limit_origin)


def _smallest_inputs(problem: Problem) -> list[bytes]:
    cases = (*problem.judging.cases, *problem.authoring.unanswered)
    heads = [(case.input.read(_CHECKED_BYTES), case) for case in cases[:500]]
    small = sorted(
        {head for head, _ in heads if len(head) < _CHECKED_BYTES}, key=lambda d: (len(d), d)
    )
    written = [sample.input.encode() for sample in problem.presentation.samples]
    large = (case.input.read(_LARGEST_SAMPLE_BYTES) for _, case in heads[:1])
    return small or written or [data for data in large if len(data) < _LARGEST_SAMPLE_BYTES]


def _within(inputs: list[bytes], room_bytes: int) -> Iterator[bytes]:
    for number, data in enumerate(inputs):
        room_bytes -= len(data)
        if room_bytes < 0 < number:
            return
        yield data


def _refuse_if_it_widens(declared: InputFormat, condition: GroupCondition) -> None:
    """It would change nothing, and the user would take the result for one at the wider bound."""
    greatest = {each.name: each.max for each in declared.bounds()}
    for name, bound in re.findall(r"(\w+) *<=? *([\d ^*()+-]+)$", condition.text):
        with suppress(ProblemError):  # narrowing the format says what is wrong with it
            if name in greatest and int(bound_value(declared.spec, bound, "")) > greatest[name] + 1:
                raise UsageError(
                    f"--where can only narrow a declared format, and {declared.origin} holds {name}"
                    f" to {greatest[name]:,}; raise the bound there"
                )


def _condition(text: str) -> GroupCondition:
    """A `--where` as a condition on a declared format, whose names it must use."""

    def name(term: Term) -> str:
        if term.op != "name":
            raise InexpressibleError
        running = [arg for arg in term.args if arg.text in ("i", "j")]
        places = () if running == list(term.args) else term.args
        return term.text + "".join(f"[{text_of(arg, name)}]" for arg in places)

    try:
        units = units_of(MATH + as_pasted(respelled(text)))
        words = [_SIGNS.get(u, u) if isinstance(u, str) else text_of(u, name) for u in units]
        is_formula = re.search("[<≤>≥≠=]", respelled(text)) and "(" not in text
    except InexpressibleError:
        is_formula = False
    return GroupCondition(" ".join(words) if is_formula else text, place="--where")
