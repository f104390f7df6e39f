"""The messages between the judge and a supervisor, as native/supervisor.h lays them out."""

from __future__ import annotations

import struct

from hardcase._sandbox.facts import Stop

# size, operation, flags, argument count; CPU µs, wall µs, memory KiB, output bytes
REQUEST = struct.Struct("=4I4Q")
REQUEST_START = struct.Struct("=3I")
# size, errno, wait status, stop; CPU µs, wall µs, asleep µs, ended µs, memory KiB, stdout bytes
REPLY = struct.Struct("=4I6Q")

RUN, OPEN_SCRATCH, CLEAR_SCRATCH, WARM_UP = range(4)
KEEP_SCRATCH, COUNT_STDERR, READ_ONLY_SCRATCH, MAY_HANG_UP, COUNT_FILES = 1, 2, 4, 8, 16
WARM, EXPECTS_OUTPUT, QUEUED, ONLY_JOB = 32, 64, 128, 256
STOPS: tuple[Stop | None, ...] = (None, "cpu", "wall", "idle", "memory", "output", "cancelled")

HELD_STDOUT_BYTES = 1 << 16
HELD_STDERR_BYTES = 1 << 15
