"""The warm Python process: `python warm_python.py MODULE...`, of which each run is a fork.

Until `fork_for_each_run` returns, no file of a submission is read. After that, this is one run,
which goes on as `python SCRIPT ...` or `python -c CODE ...` would. For any other command, and
wherever it cannot be sure of doing the same, it starts that command afresh.
"""

import sys

_AT_START = dict(sys.modules)  # all that a program would find imported
_FOLDER = sys.path.pop(0)

import builtins  # noqa: E402
import os  # noqa: E402

# A program may replace what is in the real module, and this code goes on after it has.
globals()["__builtins__"] = dict(vars(builtins))
_CACHED_FINDERS = dict(sys.path_importer_cache)
sys.path.append(_FOLDER)

from hardcase._programs.drivers.warm_modules import LoadedModules  # noqa: E402

_loaded = LoadedModules(_AT_START, _FOLDER)  # it must see each import from here on

import ctypes  # noqa: E402
import gc  # noqa: E402

from hardcase._programs.drivers.warm_exit import Exit  # noqa: E402
from hardcase._programs.drivers.warm_fork import fork_for_each_run  # noqa: E402
from hardcase._programs.drivers.warm_rehearsal import fill_gaps_in_the_heap, rehearse  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, NoReturn

_PROGRAM_FOLDER = os.path.dirname(_FOLDER)
_TOOL = sys.orig_argv[0]
_ENVIRONMENT = dict(os.environb)
_Function: "Any" = type(fork_for_each_run)
_importers: "Any" = sys.modules["_frozen_importlib_external"]


def _read(path: str) -> bytes:
    """As the drivers do, since a file object would touch many more pages."""
    file = os.open(path, os.O_RDONLY)
    try:
        content = b""
        while more := os.read(file, os.fstat(file).st_size + 1):
            content += more
        return content
    finally:
        os.close(file)


def _compiled_drivers() -> "dict[str, tuple[bytes, CodeType]]":
    """Those that are started as scripts. The others are imported."""
    names = [x for x in os.listdir(_FOLDER) if x.endswith(".py") and x[:-3] not in sys.modules]
    sources = {f"{_FOLDER}/{x}": _read(f"{_FOLDER}/{x}") for x in names if x[:5] != "warm_"}
    return {
        path: (source, compile(source, path, "exec", dont_inherit=True))
        for path, source in sources.items()
    }


def _new_main() -> "Any":
    main = type(sys)("__main__")
    if "__annotations__" in globals():
        main.__annotations__ = {}
    vars(main)["__builtins__"] = builtins
    return main


def _discount_own_frame() -> None:
    """Leave a program as many levels of recursion as it would have without this script under it."""
    address = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))()
    state = (ctypes.c_int * 24).from_address(address)
    limit, mark = sys.getrecursionlimit(), 54321
    set_limit = ctypes.pythonapi.Py_SetRecursionLimit
    set_limit(mark)
    # In PyThreadState, the levels that remain come just before the limit.
    remaining_at = list(state).index(mark) - 1
    if not 0 < mark - state[remaining_at] < 5:
        raise SystemExit("this Python counts recursion in an unknown way")
    state[remaining_at] += 1
    set_limit(limit)


def _start_afresh(argv: list[str]) -> "NoReturn":
    import _signal  # type: ignore[import-not-found]

    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # which Python ignores
        _signal.signal(number, _signal.SIG_DFL)
    os.execve(argv[0], argv, _ENVIRONMENT)


def _reopen_piped_input() -> None:
    """The stream that was made at start-up remembers that it could seek."""
    try:
        os.lseek(0, 0, os.SEEK_CUR)
    except OSError:
        old: Any = sys.stdin
        new: Any = open(0, encoding=old.encoding, errors=old.errors, newline="\n", closefd=False)  # noqa: SIM115
        new.buffer.raw.name = "<stdin>"
        sys.stdin = sys.__stdin__ = new  # type: ignore[misc]


def _program(argv: list[str]) -> "Any":
    """Make `__main__` for the command, and return its code as a function."""
    if argv[0] != _TOOL or len(argv) < 2:
        _start_afresh(argv)
    main = _blank_main.pop()
    try:
        if argv[1] == "-c":  # the check for syntax errors
            code = compile(argv[2], "<string>", "exec", dont_inherit=True)
            folder, sys.argv = "", ["-c", *argv[3:]]
            main.__loader__ = builtins.__loader__
        elif argv[1].startswith(_PROGRAM_FOLDER) and argv[1].endswith(".py"):
            path, source = argv[1], _read(argv[1])
            known_source, code = _drivers.get(path, _NO_DRIVER)
            if source == known_source:
                _loaded.trust_drivers()
            else:
                source.decode()  # a file must be valid throughout, which `compile` does not check
                code = compile(source, path, "exec", dont_inherit=True)
            folder, sys.argv = path.rpartition("/")[0], argv[1:]
            main.__loader__ = _importers.SourceFileLoader("__main__", path)
            main.__file__, main.__cached__ = path, None
        else:
            _start_afresh(argv)
        sys.path.insert(0, folder)
        if _loaded.clashes_with(folder, _PROGRAM_FOLDER):
            _start_afresh(argv)
    except Exception:  # Python's own words for it are the right ones
        _start_afresh(argv)
    sys.orig_argv = argv
    _loaded.refresh_those_at_start()
    _reopen_piped_input()
    sys.modules["__main__"] = main
    return _Function(code, main.__dict__)


if sys.implementation.name != "cpython" or sys.version_info < (3, 11):
    raise SystemExit("only CPython 3.11 or newer is kept warm")
if not os.environ.get("PYTHONHASHSEED", "").isdigit():
    raise SystemExit("each run would have the same random seed for hashes")
_loaded.load(sys.argv[1:])
_drivers = _compiled_drivers()
_NO_DRIVER: "Any" = (None, None)
_blank_main = [_new_main()]  # only the run may keep it, or its objects would outlast it
_own_main = sys.modules["__main__"]
_exit = Exit(_loaded)
_discount_own_frame()
sys.path.remove(_FOLDER)
sys.path_importer_cache.clear()
sys.path_importer_cache.update(_CACHED_FINDERS)
rehearse()
_loaded.hide("make_calls")
# Frozen objects are left alone by the collector, so their pages stay shared.
gc.collect()
gc.freeze()
fill_gaps_in_the_heap()

_run = [_program(fork_for_each_run())]
gc.freeze()
try:
    try:
        _run.pop()()
    finally:
        _exit.suspend_tracing()
except SystemExit as _request:
    _exit.prepare(_request.code)
    raise
except BaseException as _error:
    # A bare `raise` adds no frame, so the traceback starts in the program.
    _error.__traceback__ = _error.__traceback__ and _error.__traceback__.tb_next
    _exit.prepare_for_error(_error)
    raise
_exit.prepare(0)
