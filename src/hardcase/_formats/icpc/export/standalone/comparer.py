"""An output validator for the rules of comparison that the default one lacks."""

from __future__ import annotations

import math
import re
import sys
from decimal import Context
from pathlib import Path
from typing import Any

RULE: dict[str, Any] = {}
NUMBER = re.compile(rb"[+-]?(\d*\.\d+|\d+\.?)([eE][+-]?\d+)?")
INTEGER = re.compile(rb"[+-]?\d+")


def pieces(text: bytes, rule: dict[str, Any]) -> list[bytes]:
    if rule["ignore_case"]:
        text = text.lower()
    if rule["rule"] == "tokens":
        return text.split()
    if rule["rule"] == "line_tokens":
        text = b"\n".join(b" ".join(line.split()) for line in text.split(b"\n")).rstrip()
    if rule["rule"] == "lines":
        text = b"\n".join(line.rstrip() for line in text.split(b"\n")).rstrip()
    return re.split(rb"(\s+)", text)


def agree(expected: bytes, got: bytes, rule: dict[str, Any]) -> bool:
    if expected == got:
        return True
    tolerances = rule["absolute_tolerance"], rule["relative_tolerance"]
    if tolerances == (None, None) or (rule["exact_integers"] and INTEGER.fullmatch(expected)):
        return False
    if not all(NUMBER.fullmatch(each) and math.isfinite(float(each)) for each in (expected, got)):
        return False
    context = Context(prec=1000, traps=[])
    absolute, relative = (context.create_decimal(repr(each or 0.0)) for each in tolerances)
    wanted, value = (context.create_decimal(each.decode()) for each in (expected, got))
    error = context.subtract(value, wanted).copy_abs()
    return error <= absolute or error <= context.multiply(relative, wanted.copy_abs())


def fault(answer: bytes, output: bytes, rule: dict[str, Any]) -> str | None:
    expected, got = pieces(answer, rule), pieces(output, rule)
    for place in range(min(len(expected), len(got))):
        if not agree(expected[place], got[place], rule):
            return f"expected {expected[place][:40]!r}, got {got[place][:40]!r}"
    if len(expected) != len(got):
        return f"the output is too {'short' if len(got) < len(expected) else 'long'}"
    return None


if __name__ == "__main__":
    message = fault(Path(sys.argv[2]).read_bytes(), sys.stdin.buffer.read(), RULE)
    if message:
        Path(sys.argv[3], "judgemessage.txt").write_text(message + "\n")
    sys.exit(43 if message else 42)
