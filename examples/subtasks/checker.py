"""An ICPC checker gives part of a test's points through score_multiplier.txt."""

import sys
from pathlib import Path

feedback = Path(sys.argv[3])


def reject(reason):
    (feedback / "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


n = int(Path(sys.argv[1]).read_text())
fewest = sum(map(int, Path(sys.argv[2]).read_text().split()))
words = sys.stdin.buffer.read().split()
if len(words) != 3 or not all(word.isdigit() and len(word) < 20 for word in words):
    reject("expected three counts")
ones, threes, fours = map(int, words)
if ones + 3 * threes + 4 * fours != n:
    reject(f"the coins are not worth {n}")
extra = ones + threes + fours - fewest
if extra > 1:
    reject(f"{extra} coins too many")
if extra == 1:
    (feedback / "score_multiplier.txt").write_text("0.5\n")
sys.exit(42)
