"""What the benchmarks' rules share: closeness, and the strict rule that they are held against."""

from __future__ import annotations

import re

from hardcase._problem.function_tasks import Match

_INTEGER = re.compile(r"[-+]?\d+")
_STRICT_TOLERANCE = 1e-5


def is_close(got: complex, wanted: complex, relative: float, absolute: float) -> bool:
    """As NumPy's `isclose`."""
    is_finite = abs(wanted) != float("inf")
    return got == wanted or (is_finite and abs(got - wanted) <= absolute + relative * abs(wanted))


def as_text(content: bytes) -> str:
    return content.decode("utf-8", "surrogateescape")


def strictly(answer: str, output: str) -> Match:
    """Judge an output that an official rule has accepted: the same tokens, in the same order."""
    wanted, got = answer.split(), output.split()
    same = len(wanted) == len(got) and all(map(_same_token, wanted, got))
    return "right" if same else "lenient"


def _same_token(wanted: str, got: str) -> bool:
    if wanted == got or (_INTEGER.fullmatch(wanted) and _INTEGER.fullmatch(got)):
        return wanted == got
    try:
        # An integer's answer leaves no room for error, however the output writes it.
        tolerance = 0.0 if _INTEGER.fullmatch(wanted) else _STRICT_TOLERANCE
        return is_close(float(got), float(wanted), tolerance, _STRICT_TOLERANCE)
    except ValueError:
        return False
