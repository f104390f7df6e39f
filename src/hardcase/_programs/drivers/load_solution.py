"""Loading a Python submission as a module. This runs in the submission's own process."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


def settings() -> Any:
    with open(os.path.join(os.path.dirname(__file__), "settings.json"), "rb") as file:
        return json.load(file)


def new_module(path: str, name: str = "solution") -> dict[str, Any]:
    """Return the namespace. Unless it is `__main__`, a main guard keeps its code from running."""
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    sys.path[0] = os.path.dirname(path)
    sys.argv[:] = [path]
    exec(settings()["preamble"], vars(module))
    return vars(module)


def load(path: str) -> dict[str, Any]:
    namespace = new_module(path)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    sys.stdin.close()  # a function gets its input as arguments
    exec(code, namespace)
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

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(os.path.dirname(__file__)):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def leave(status: int) -> NoReturn:
    """End at once: threads and exit handlers have no say once the calls are over."""
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105 (importing contextlib would slow every run)
            stream.flush()
        except Exception:
            pass
    os._exit(status)
