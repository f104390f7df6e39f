"""The warm Python process's side of its exchange with the supervisor, which warm.c lays out."""

from __future__ import annotations

import _socket
import ctypes
import os
import sys

_CHANNEL, _RULES = 3, 4
_FILES = (0, 1, 2), (0, 1, 2, _RULES)  # that a child receives, without Landlock and with it
_MESSAGE_BYTES, _CHILD_FAILED = 1 << 14, 127
_CLONE = {"x86_64": 56, "aarch64": 220}[os.uname().machine]
_LANDLOCK_RESTRICT_SELF = 446
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_GET_TID_ADDRESS = 1, 4, 40
_SIGKILL, _SIGCHLD = 9, 17
_CLONE_PARENT, _CLONE_CHILD_CLEARTID, _CLONE_CHILD_SETTID = 0x8000, 0x200000, 0x1000000

_libc = ctypes.PyDLL(None)
_syscall, _prctl = _libc.syscall, _libc.prctl
_set_stack_size = _libc.pthread_attr_setstacksize
_set_thread_defaults = _libc.pthread_setattr_default_np
_thread_defaults = ctypes.create_string_buffer(128)
_libc.pthread_getattr_default_np(_thread_defaults)


def _words(*numbers: int) -> tuple[ctypes.c_long, ...]:
    """Arguments are made ready beforehand, as each page that a run touches has to be copied."""
    return tuple(map(ctypes.c_long, numbers))


def _thread_id_address() -> int:
    """Where the C library keeps the thread's id. Its own `fork` has the kernel update that too."""
    address = ctypes.c_long()
    _prctl(*_words(_PR_GET_TID_ADDRESS, ctypes.addressof(address), 0, 0, 0))
    if not address.value or ctypes.c_int.from_address(address.value).value != os.getpid():
        raise SystemExit("this C library's threads are not understood")
    return address.value


def _refuse_anything_shared() -> None:
    """Forks share open files and shared mappings, through which one run could reach the next."""
    with open("/proc/self/maps", "rb") as file:
        if any(line.split()[1][1::2] == b"ws" for line in file):
            raise SystemExit("a module has mapped shared memory")
    if len(os.listdir("/proc/self/fd")) > _CHANNEL + 2:  # one is the listing's own
        raise SystemExit("a module has left a file open")


def fork_for_each_run() -> list[str]:
    """Return only in a child, which is then confined and has its streams, with its command."""
    _refuse_anything_shared()
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, _CHANNEL)
    room = _socket.CMSG_SPACE(4 * 4)
    flags = _CLONE_PARENT | _CLONE_CHILD_CLEARTID | _CLONE_CHILD_SETTID | _SIGCHLD
    address = _thread_id_address()
    # Processors differ on which of the last two arguments is the address.
    clone = _words(_CLONE, flags, 0, 0, address, address)
    be_dumpable = _words(_PR_SET_DUMPABLE, 1, 0, 0, 0)
    announce = _words(_PR_SET_PDEATHSIG, _SIGKILL, 0, 0, 0)
    (stack_size,) = _words(0)
    enter_rules = _words(_LANDLOCK_RESTRICT_SELF, _RULES, 0)
    streams, with_rules = (bytes((ctypes.c_int * len(each))(*each)) for each in _FILES)
    receive, close = channel.recvmsg, channel.close
    encoding = sys.getfilesystemencoding()
    os.closerange(0, 3)  # so that the streams which a child receives take these numbers
    if _prctl(*_words(_PR_SET_DUMPABLE, 0, 0, 0, 0)):
        os._exit(1)
    # There is one thread and it holds no lock, so nothing needs mending after the fork.
    while child := _syscall(*clone):
        if child < 0:
            os._exit(1)
    try:
        if _prctl(*be_dumpable) or _prctl(*announce):
            raise OSError
        message, ((_, _, files),), cut_short, _ = receive(_MESSAGE_BYTES, room)
        if cut_short or files not in (streams, with_rules):
            raise OSError
        if files == with_rules:
            if _syscall(*enter_rules):
                raise OSError
            os.close(_RULES)
        argv: list[str] = message.decode(encoding, "surrogateescape").split("\0")
        # The C library took this from the stack limit as it started.
        stack_size.value = int(argv.pop(0))
        _set_stack_size(_thread_defaults, stack_size)
        _set_thread_defaults(_thread_defaults)
        close()
    except BaseException:
        try:
            os.write(_CHANNEL, b"!")
        finally:
            os._exit(_CHILD_FAILED)
    return argv
