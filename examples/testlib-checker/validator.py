"""testlib's convention: `validator < input` exits 0 (valid) or 3 (invalid)."""

import re
import sys


def require(condition, reason):
    if not condition:
        print(reason, file=sys.stderr)
        sys.exit(3)


text = sys.stdin.buffer.read()
require(re.fullmatch(rb"N N\nN( N)*\n".replace(b"N", rb"[1-9]\d{0,3}"), text), "wrong layout")
count, target, *numbers = map(int, text.split())
require(2 <= count == len(numbers) <= 1000, "n is not the number of integers, from 2 to 1000")
require(max(numbers) <= 1000, "an integer is above 1000")
require(any(target - x in numbers[:i] for i, x in enumerate(numbers)), "no pair has the sum")
