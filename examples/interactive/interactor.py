"""Called like an ICPC checker, but its stdin and stdout are joined to the solution's."""

import re
import sys
from pathlib import Path


def reject(reason):
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    sys.exit(43)


secret = int(Path(sys.argv[1]).read_text())
for drops in range(11):
    move = re.fullmatch(rb"\s*(drop|floor) +(\d{1,9})\s*", sys.stdin.buffer.readline(100))
    if not move:
        reject("expected `drop x` or `floor f`")
    floor = int(move[2])
    if move[1] == b"floor":
        if floor != secret:
            reject(f"the floor is {secret}, not {floor}")
        if sys.stdin.buffer.read(100).strip():
            reject("there is more output after the answer")
        sys.exit(42)
    if drops < 10:
        try:
            with open(1, "w", closefd=False) as solution:
                print("breaks" if floor >= secret else "holds", file=solution)
        except BrokenPipeError:
            reject("the solution ended without an answer")
reject("more than 10 drops")
