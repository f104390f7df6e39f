"""An ICPC checker asks for another pass by writing its input to nextpass.in, and accepting."""

import sys
from pathlib import Path

feedback = Path(sys.argv[3])


def reject(reason):
    (feedback / "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


words = sys.stdin.buffer.read().split()
task, *numbers = Path(sys.argv[1]).read_bytes().split()
if task == b"send":
    if len(words) > 10 or not all(len(word) == 1 and word.isdigit() for word in words):
        reject("expected at most 10 cards from 0 to 9")
    cards = sorted((word.decode() for word in words), key="5280917463".index)
    (feedback / "nextpass.in").write_text(" ".join(["receive", *cards]) + "\n")
    (feedback / "sent").write_bytes(numbers[0])  # this folder lasts until the next pass
elif words != [(feedback / "sent").read_bytes()]:
    reject("another number was received")
sys.exit(42)
