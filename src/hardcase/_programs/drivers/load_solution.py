"""Loading a Python submission as a module. This runs in the submission's own process."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NoReturn


_FOLDER = os.path.dirname(__file__)
_settings: dict[str, Any] = {}


def read_all(file: str | int) -> bytes:
    """Python's file objects would take a good part of a short run's time."""
    descriptor = file if isinstance(file, int) else os.open(file, os.O_RDONLY)
    size = os.fstat(descriptor).st_size
    content = os.read(descriptor, size)
    while len(content) < size and (more := os.read(descriptor, size)):
        content += more
    if descriptor != file:
        os.close(descriptor)
    return content


def settings() -> Any:
    if not _settings:
        _settings.update(json.loads(read_all(f"{_FOLDER}/settings.json").decode()))
    return _settings


def new_module(path: str, name: str = "solution") -> dict[str, Any]:
    """Return the namespace. Unless it is `__main__`, a main guard keeps its code from running."""
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    sys.path.append(sys.path[0])  # some drivers are imported only when they are needed
    sys.path[0] = path.rpartition("/")[0]
    for shadowed in settings()["shadowed"]:  # its own files come before drivers of the same name
        sys.modules.pop(shadowed, None)
    sys.argv[:] = [path]
    if preamble := settings()["preamble"]:
        exec(preamble, vars(module))
    return vars(module)


def load(path: str, imports: Sequence[Sequence[str]] = ()) -> dict[str, Any]:
    """Run the file, and return its namespace.

    `imports` are the test's, each a name and a statement: in one file, a solution may lean on them.
    """
    namespace = new_module(path)
    source = read_all(path)
    code = compile(source, path, "exec", dont_inherit=True)
    sys.stdin.close()  # a function gets its input as arguments
    exec(code, namespace)
    for name, statement in imports:
        if name not in namespace and name.encode() in source:
            try:  # noqa: SIM105 (importing contextlib would slow every run)
                exec(statement, namespace)
            except ImportError:
                pass
    return namespace


def find(namespace: dict[str, Any], name: str) -> Any:
    """A method of `Solution`, or else what the module has of that name."""
    holder = namespace.get("Solution")
    if isinstance(holder, type) and hasattr(holder, name):
        return getattr(holder(), name)
    if name not in namespace:
        raise NameError(f"the submission does not define {name}")
    return namespace[name]


def print_error(error: BaseException) -> None:
    """As Python would, but without the frames of the drivers."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_FOLDER)]
    os.write(2, "".join(report.format()).encode(errors="backslashreplace"))


def leave(status: int) -> NoReturn:
    """End at once: threads and exit handlers have no say once the calls are over."""
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105 (importing contextlib would slow every run)
            stream.flush()
        except BaseException:  # it may be a stream of the test's, which has ended
            pass
    os._exit(status)
