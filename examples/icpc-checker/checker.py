"""The ICPC convention: `checker INPUT ANSWER FEEDBACK/ < output` exits 42 (right) or 43 (wrong)."""

import sys
from pathlib import Path


def reject(reason):
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


n = int(Path(sys.argv[1]).read_text())
is_prime = Path(sys.argv[2]).read_text().split() == ["prime"]
words = sys.stdin.buffer.read().split()
if words == [b"prime"]:
    if not is_prime:
        reject(f"{n} is not prime")
elif len(words) != 2 or not all(word.isdigit() and len(word) < 20 for word in words):
    reject("expected two integers, or the word prime")
else:
    a, b = map(int, words)
    if min(a, b) < 2 or a * b != n:
        reject(f"{a} and {b} are not two factors of {n} above 1")
sys.exit(42)
