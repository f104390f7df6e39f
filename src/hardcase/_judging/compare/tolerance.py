"""Comparison in which numbers may differ by a tolerance."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import compress
from operator import gt, mul, ne, sub

from hardcase._blob import Blob
from hardcase._judging.compare import streams
from hardcase._judging.compare.long_token import LongToken
from hardcase._judging.compare.streams import Chunks, between, first_mismatch, normal_form
from hardcase._problem.model import Comparison

# Over these bytes alone float() reads just the package format's numbers: no nan, inf, _ or hex.
_NUMBER_BYTES = b"0123456789+-.eE"
_BATCH_BYTES = 1 << 16


def as_number(token: bytes) -> float | None:
    """A token beyond the range of a double is text."""
    if token.translate(None, _NUMBER_BYTES):
        return None
    try:
        value = float(token)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def is_integer(token: bytes) -> bool:
    return token.lstrip(b"+-").isdigit()


def tolerant_mismatch(answer: Blob, output: Blob, rule: Comparison) -> tuple[int, int] | None:
    """Return where the two part, as an offset into the normal form of each."""
    wrong = _first_wrong_token(_batches(answer, rule), _batches(output, rule), rule)
    if rule.rule != "tokens":
        shapes = [streams.skeleton(normal_form(blob, rule)) for blob in (answer, output)]
        if (offset := first_mismatch(*shapes)) is not None:
            shape = streams.skeleton(normal_form(answer, rule))
            before, gap = streams.position(between(shape, 0, offset), b"x")
            if wrong is None or before <= wrong:
                expected, got = (
                    gap + (streams.token_end(normal_form(blob, rule), before - 1) if before else 0)
                    for blob in (answer, output)
                )
                return expected, got
    if wrong is None:
        return None
    expected, got = (streams.token_start(normal_form(b, rule), wrong) for b in (answer, output))
    shared = first_mismatch(
        between(normal_form(answer, rule), expected), between(normal_form(output, rule), got)
    )
    return expected + (shared or 0), got + (shared or 0)


def _batches(blob: Blob, rule: Comparison) -> Iterator[list[bytes]]:
    """The tokens in non-empty lists. One too long to hold is replaced by a short placeholder."""
    unfinished = b""
    long: LongToken | None = None
    for piece in _pieces(blob.chunks()):
        tokens = (piece.lower() if rule.ignore_case else piece).split()
        if not piece[:1].isspace():
            unfinished += tokens.pop(0)
        if long or len(unfinished) > _BATCH_BYTES:
            long = long or LongToken()
            long.add(unfinished)
            unfinished = b""
        ends_in_token = not piece[-1:].isspace()
        if ends_in_token and not tokens:
            continue
        if finished := long.placeholder(rule.exact_integers) if long else unfinished:
            tokens.insert(0, finished)
        unfinished, long = tokens.pop() if ends_in_token else b"", None
        if tokens:
            yield tokens


def _pieces(chunks: Chunks) -> Iterator[bytes]:
    for chunk in chunks:
        for start in range(0, len(chunk), _BATCH_BYTES):
            yield chunk[start : start + _BATCH_BYTES]
    yield b" "


def _first_wrong_token(
    answer: Iterator[list[bytes]], output: Iterator[list[bytes]], rule: Comparison
) -> int | None:
    expected: list[bytes] = []
    got: list[bytes] = []
    passed = 0
    while True:
        expected, got = expected or next(answer, []), got or next(output, [])
        size = min(len(expected), len(got))
        if size == 0:
            return passed if expected or got else None
        if not _all_agree(expected[:size], got[:size], rule):
            return passed + next(i for i in range(size) if not _agree(expected[i], got[i], rule))
        passed += size
        expected, got = expected[size:], got[size:]


def _all_agree(expected: list[bytes], got: list[bytes], rule: Comparison) -> bool:
    """The same as `_agree` for every pair, with the usual pairs settled by loops in C."""
    differing = list(map(ne, expected, got))
    if not all(differing):
        expected, got = list(compress(expected, differing)), list(compress(got, differing))
    if not expected:
        return True
    if b"".join(expected + got).translate(None, _NUMBER_BYTES):
        return False
    if rule.exact_integers and any(map(is_integer, expected)):
        return False
    try:
        wanted = list(map(float, expected))
        errors = list(map(abs, map(sub, wanted, map(float, got))))
    except ValueError:
        return False
    if math.isfinite(sum(errors)):
        absolute, relative = rule.absolute_tolerance or 0.0, rule.relative_tolerance or 0.0
        if max(errors) <= absolute:
            return True
        allowed = map(mul, map(abs, wanted), [relative] * len(wanted))
        beyond = compress(range(len(errors)), map(gt, errors, allowed))
        return all(errors[i] <= absolute or _agree(expected[i], got[i], rule) for i in beyond)
    return all(_agree(one, other, rule) for one, other in zip(expected, got, strict=True))


def _agree(expected: bytes, got: bytes, rule: Comparison) -> bool:
    if expected == got:
        return True
    wanted, value = as_number(expected), as_number(got)
    if wanted is None or value is None or (rule.exact_integers and is_integer(expected)):
        return False
    error = abs(value - wanted)
    allowed = max(rule.absolute_tolerance or 0.0, (rule.relative_tolerance or 0.0) * abs(wanted))
    if error <= allowed:
        return True
    # In binary 0.4 - 0.3 exceeds 0.1, so a near miss is settled in decimal.
    near_miss = error - allowed <= 4 * math.ulp(max(abs(value), abs(wanted)))
    return near_miss and _agree_in_decimal(expected, got, rule)


def _agree_in_decimal(expected: bytes, got: bytes, rule: Comparison) -> bool:
    import decimal

    context = decimal.Context(prec=1000, traps=[])
    wanted, value, absolute, relative = map(
        context.create_decimal,
        (
            expected.decode(),
            got.decode(),
            repr(rule.absolute_tolerance or 0.0),
            repr(rule.relative_tolerance or 0.0),
        ),
    )
    error = context.subtract(value, wanted).copy_abs()
    return error <= absolute or error <= context.multiply(relative, wanted.copy_abs())
