"""An ICPC checker asks for another pass by writing its input to nextpass.in, and accepting."""

import sys
from pathlib import Path

feedback = Path(sys.argv[3])


def reject(reason):
    (feedback / "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


words = sys.stdin.buffer.read().split()
if Path(sys.argv[1]).read_text().startswith("send"):
    if len(words) > 10 or not all(len(word) == 1 and word.isdigit() for word in words):
        reject("expected at most 10 cards from 0 to 9")
    cards = sorted((word.decode() for word in words), key="5280917463".index)
    (feedback / "nextpass.in").write_text(" ".join(["receive", *cards]) + "\n")
elif words != Path(sys.argv[2]).read_bytes().split():
    reject("another number was received")
sys.exit(42)
