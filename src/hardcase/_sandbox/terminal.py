"""Running a program on a terminal, and typing each line of input only once it waits for one.

On a terminal, C's library shows a prompt before it reads, which it does not on a file or a pipe.
The program gets no more than the stream: the filter refuses every terminal's ioctl.
"""

from __future__ import annotations

import os
import re
import select
import sys
import termios
import time
import tty
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from hardcase._sandbox.cancel import Cancelled
from hardcase._sandbox.facts import Command, Files, RunLimits
from hardcase._sandbox.sandbox import Sandbox, explained
from hardcase._sandbox.worker import SupervisorError, Worker

_POLL_S = 0.001
_POLLS_TO_BE_SURE = (
    3  # a read that has just got its line looks, for an instant, like one that waits
)
_MOST_BYTES = 4 << 20
_END_OF_FILE = b"\x04"
# A terminal holds 4 KiB of one line. Within a line, the end-of-file key hands over what is there.
_LONG_STRETCH = re.compile(rb"[^\n]{1000}")


def printed_between_reads(
    sandbox: Sandbox, command: Command, limits: RunLimits, files: Files, lines: Sequence[bytes]
) -> list[bytes]:
    """Return what it printed before each line that it waited for, and then the rest.

    Empty if the run fails, or if this machine has no terminals that show a waiting reader.
    """
    is_possible = sys.platform == "linux" and not any(_END_OF_FILE in line for line in lines)
    with ExitStack() as stack:
        try:
            terminal = _Terminal(stack) if is_possible else None
        except (OSError, termios.error):
            terminal = None
        if terminal is None:
            return []
        return sandbox.admit(lambda: _run(sandbox, command, limits, files, terminal, lines))


def _run(
    sandbox: Sandbox,
    command: Command,
    limits: RunLimits,
    files: Files,
    terminal: _Terminal,
    lines: Sequence[bytes],
) -> list[bytes]:
    worker, reusable = None, False
    try:
        worker = sandbox.pool.take(command)
        if files:
            worker.seed(files)
        worker.start(command, limits, terminal.device, terminal.device)
        if (pieces := terminal.converse(worker, lines)) is None:
            return []
        run = worker.finish()
        if worker.interrupted:
            raise Cancelled
        worker.clear()
        reusable = True
        return pieces if run.ok else []
    except (OSError, SupervisorError) as error:
        raise explained(error, worker) from error
    finally:
        if worker:
            sandbox.pool.give_back(worker, reusable=reusable)


class _Terminal:
    """A pseudo-terminal that passes bytes unchanged. `device` is the program's end."""

    def __init__(self, stack: ExitStack) -> None:
        self._keyboard, self.device = os.openpty()
        stack.callback(os.close, self._keyboard)
        stack.callback(os.close, self.device)
        self._probe = os.open(os.ttyname(self.device), os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        stack.callback(os.close, self._probe)
        os.set_blocking(self._keyboard, False)
        tty.setraw(self.device)
        # Only a terminal that reads by lines has an end of file. No other key has a meaning.
        settings = termios.tcgetattr(self.device)
        settings[tty.LFLAG] |= termios.ICANON
        settings[tty.CC] = [b"\0"] * len(settings[tty.CC])
        settings[tty.CC][termios.VEOF] = _END_OF_FILE
        termios.tcsetattr(self.device, termios.TCSANOW, settings)

    def converse(self, worker: Worker, lines: Sequence[bytes]) -> list[bytes] | None:
        """Type and listen until the run ends. None if it prints too much."""
        pieces, unsent, waiting_polls, size = [bytearray()], b"", 0, 0
        events = select.poll()
        for source in (worker.fileno(), self._keyboard):
            events.register(source, select.POLLIN)
        while size <= _MOST_BYTES:
            has_ended = worker.fileno() in dict(events.poll(1000 * _POLL_S * (not unsent)))
            waiting_polls = waiting_polls + 1 if not unsent and self._is_awaited() else 0
            with suppress(BlockingIOError):
                while size <= _MOST_BYTES:
                    pieces[-1] += (chunk := os.read(self._keyboard, 1 << 16))
                    size += len(chunk)
            if has_ended:
                return [*map(bytes, pieces)]
            if waiting_polls >= _POLLS_TO_BE_SURE and len(pieces) <= len(lines):
                unsent, waiting_polls = _LONG_STRETCH.sub(rb"\g<0>\004", lines[len(pieces) - 1]), 0
                pieces.append(bytearray())
            elif waiting_polls >= _POLLS_TO_BE_SURE:
                unsent, waiting_polls = _END_OF_FILE, 0
            try:
                unsent = unsent and unsent[os.write(self._keyboard, unsent[:4096]) :]
            except BlockingIOError:
                time.sleep(_POLL_S)
        return None

    def _is_awaited(self) -> bool:
        """Linux refuses even an empty read of a terminal while another reader sleeps in its own."""
        unread = select.poll()
        unread.register(self._probe, select.POLLIN)
        try:
            if not unread.poll(0):
                os.read(self._probe, 0)
        except BlockingIOError:
            return True
        return False
