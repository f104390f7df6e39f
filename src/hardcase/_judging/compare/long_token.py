"""A token too long to hold, boiled down to a short one that compares as it would."""

from __future__ import annotations

import hashlib
import math
import os
import re

_SALT = os.urandom(16)  # so that no program can print a placeholder in place of its token
_KEPT_DIGITS = 800  # more than can affect the nearest double
_LONGEST_SHAPE = len(b"-0.0e-0")


class LongToken:
    def __init__(self) -> None:
        self._digest = hashlib.sha256(_SALT)
        self._shape = b""  # the token with a 0 for each run of digits
        self._digits = b""  # the first significant ones
        self._point = 0  # the value is 0.DIGITS times ten to the power of this and the exponent
        self._exponent = b""

    def add(self, piece: bytes) -> None:
        self._digest.update(piece)
        for match in re.finditer(rb"(?s)[0-9]+|.", piece):
            if len(self._shape) > _LONGEST_SHAPE:
                return
            if not match[0].isdigit():
                self._shape += match[0].lower()
                continue
            self._shape = self._shape.removesuffix(b"0") + b"0"
            self._add_digits(match[0])

    def _add_digits(self, run: bytes) -> None:
        if b"e" in self._shape:
            self._exponent = (self._exponent + run).lstrip(b"0")[:20]
            return
        significant = run if self._digits else run.lstrip(b"0")
        self._point += len(significant) - (len(run) if b"." in self._shape else 0)
        self._digits += significant[: _KEPT_DIGITS - len(self._digits)]

    def placeholder(self, exact_integers: bool) -> bytes:
        is_number = re.fullmatch(rb"[+-]?(0?\.0|0\.?)(e[+-]?0)?", self._shape)
        if is_number and not (exact_integers and self._shape.lstrip(b"+-") == b"0"):
            exponent = int(self._exponent or b"0") * (-1 if b"e-" in self._shape else 1)
            sign = b"-" if self._shape.startswith(b"-") else b""
            number = b"%s0.%se%d" % (sign, self._digits, self._point + exponent)
            if math.isfinite(float(number)):
                return number
        return b"#" + self._digest.hexdigest().encode()
