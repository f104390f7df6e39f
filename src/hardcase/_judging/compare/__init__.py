"""The built-in comparison of output with an answer, which is also the ICPC default validator.

Both sides are streamed, so memory stays flat however long a file, line or token is.
"""

from __future__ import annotations

from msgspec.structs import replace

from hardcase._blob import Blob, MemoryBlob
from hardcase._judging.compare.streams import SingleSpaced, first_mismatch, normal_form
from hardcase._judging.results import Difference
from hardcase._problem.model import Comparison

_SMALL_BYTES = 1 << 14


def compare(answer: Blob, output: Blob, rule: Comparison) -> Difference | None:
    """Return the first difference that the rule does not allow."""
    if type(answer) is MemoryBlob and type(output) is MemoryBlob:
        if answer.content == output.content:
            return None
    elif first_mismatch(answer.chunks(), output.chunks()) is None:
        return None
    if rule.rule == "line_tokens":
        answer, output, rule = (
            SingleSpaced(answer),
            SingleSpaced(output),
            replace(rule, rule="lines"),
        )
    answer, output = _held_if_small(answer), _held_if_small(output)
    offsets = _mismatch(answer, output, rule)
    if offsets is None:
        return None
    from hardcase._judging.compare.difference import describe

    return describe(answer, output, rule, *offsets)


def _held_if_small(blob: Blob) -> Blob:
    head = blob.read(_SMALL_BYTES + 1)
    return MemoryBlob(head) if len(head) <= _SMALL_BYTES else blob


def _mismatch(answer: Blob, output: Blob, rule: Comparison) -> tuple[int, int] | None:
    """Return where the two part, as an offset into the normal form of each."""
    offset = first_mismatch(normal_form(answer, rule), normal_form(output, rule))
    if offset is None:
        return None
    if rule.absolute_tolerance is None and rule.relative_tolerance is None:
        return offset, offset
    from hardcase._judging.compare.tolerance import tolerant_mismatch

    return tolerant_mismatch(answer, output, rule)
