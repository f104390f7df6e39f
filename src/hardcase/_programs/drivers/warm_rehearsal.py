"""Doing once, in the warm Python process, what every run does, so that runs copy fewer pages."""

from __future__ import annotations

import ctypes
import io
import os
import sys

_TYPICAL_PROGRAM = """
def main(given: list[int], *rest, **named) -> int:
    found = {each: [each + 1.5, f"{each}"] for each in sorted(given) if each}
    for key, value in found.items():
        print(key, *value, " ".join(map(str, value)).strip())
    return len(found)
assert main([*map(int, map(len, input().split()))]), "a text"
sys.stdin.read(), sys.stdout.flush()
"""
_TIMES_TO_SPECIALISE = 64
_IN_A_ROW = 20  # blocks that follow one another show that the gaps are used up
_MOST_GAP_BYTES = 1 << 18  # of each size


def rehearse() -> None:
    """Fill Python's caches of attributes and the linker's of functions, which a run then reads."""
    streams = sys.stdin, sys.stdout
    with open(__file__) as sys.stdin, open(os.devnull, "w") as sys.stdout:
        exec(compile(_TYPICAL_PROGRAM.encode(), "", "exec"), {"sys": sys})
    sys.stdin, sys.stdout = streams
    with io.FileIO(__file__) as file:
        file.readall().decode().rpartition("/")
    os.listdir()
    if plain_data := sys.modules.get("plain_data"):
        value = ["call", [[1, 2], (1.5, "a"), {"key": None}, {True}], {}]
        for _ in range(_TIMES_TO_SPECIALISE):
            plain_data.loads(plain_data.dumps(value, exact=True))


def fill_gaps_in_the_heap() -> None:
    """Take the free blocks that lie among the objects, so that a run's own objects lie together.

    Otherwise nearly each of its first allocations would make it copy another page.
    """
    # A fork copies the table of every page that the process has, so the free ones go back first.
    if trim := getattr(ctypes.PyDLL(None), "malloc_trim", None):
        trim(0)
    for allocate, sizes in (
        (ctypes.pythonapi["PyObject_Malloc"], range(16, 513, 16)),
        (ctypes.PyDLL(None)["malloc"], (4096, 1024, *range(520, 23, -16))),
    ):
        allocate.restype = ctypes.c_size_t
        for size in sizes:
            last = in_a_row = 0
            for _ in range(_MOST_GAP_BYTES // size):
                address = allocate(size)
                in_a_row = in_a_row + 1 if 0 < address - last <= size + 16 else 0
                last = address
                if in_a_row == _IN_A_ROW:
                    break
