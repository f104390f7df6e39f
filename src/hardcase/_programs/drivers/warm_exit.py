"""Ending a warm run. Python's shutdown writes to every shared page, which is slow.

So it is skipped where nothing could come of it but the flushing of the standard streams.
"""

from __future__ import annotations

import _thread
import atexit
import ctypes
import gc
import os
import sys
from _functools import partial  # type: ignore[import-not-found]
from _weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_NEW_BLOCKS = 20_000  # beyond that, a list of the objects would add to the memory figure
_flush_c_streams = ctypes.PyDLL(None).fflush
_exit_now, _modules, _print_exception = os._exit, sys.modules, sys.excepthook


class Exit:
    """What the process was like before the run, to tell what the run has left to do."""

    def __init__(self, loaded: Any) -> None:
        self._loaded = loaded
        self._stdout, self._stderr = sys.stdout, sys.stderr
        # Calls into C, of which a program's trace or profile hook is not told.
        api = ctypes.pythonapi
        state = ctypes.c_void_p(ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", api))())
        self.suspend_tracing = partial(api.PyThreadState_EnterTracing, state)
        self._resume_tracing = partial(api.PyThreadState_LeaveTracing, state)
        self._most_blocks = sys.getallocatedblocks() + _MOST_NEW_BLOCKS
        if atexit._ncallbacks():
            raise SystemExit("a module has registered an exit handler")

    def prepare(self, status: object) -> None:
        """Exit at once if that changes nothing. Otherwise return, for Python to shut down."""
        try:
            is_plain = status is None or (type(status) is int and 0 <= status < 256)
            if is_plain and self._has_nothing_to_finish():
                self._stdout.flush()
                self._stderr.flush()
                if "_ctypes" in _modules:
                    _flush_c_streams(None)
                _exit_now(status if type(status) is int else 0)
        except Exception:  # the shutdown meets it again, and reports it
            pass
        # A frozen object would keep what it refers to, such as a file to flush, alive for ever.
        self._loaded.release()
        gc.unfreeze()
        atexit.register(self._resume_tracing)  # for the program's own handlers, which run after it

    def prepare_for_error(self, error: BaseException) -> None:
        """Likewise, for an exception that the program did not catch."""
        if isinstance(error, Exception) and getattr(sys, "excepthook", None) is _print_exception:
            _print_exception(type(error), error, error.__traceback__)
            self.prepare(1)
            raise SystemExit(1)
        self.prepare(error)

    def _has_nothing_to_finish(self) -> bool:
        if (
            sys.stdout is not self._stdout
            or sys.stderr is not self._stderr
            or _thread._count()
            or atexit._ncallbacks()
            or "gc" in _modules  # it may have frozen objects of its own
            or not self._loaded.are_all_that_is_imported()
            or sys.getallocatedblocks() > self._most_blocks
        ):
            return False
        objects = gc.get_objects()  # the run's own, as the rest are frozen
        kinds = set(map(type, objects))
        for kind in kinds:
            if hasattr(kind, "__del__"):
                return False
        return not any(issubclass(kind, ref) for kind in kinds) or not any(
            _calls_back(each) for each in objects if issubclass(type(each), ref)
        )


def _calls_back(reference: Any) -> bool:
    """The callbacks by which abstract classes tidy their caches do not matter."""
    callback = reference.__callback__
    return (
        callback is not None and getattr(callback, "__qualname__", "") != "ReferenceType._destroy"
    )
