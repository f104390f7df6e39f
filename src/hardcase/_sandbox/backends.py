"""The ways to run a program, best first."""

from __future__ import annotations

import os
import sys

from msgspec import Struct

from hardcase._errors import UsageError

SUPERVISOR = os.path.join(os.path.dirname(__file__), "supervisor")
_NAMES = ("namespaces", "landlock", "none", "psutil")


class Backend(Struct, frozen=True):
    name: str

    @property
    def isolation(self) -> str:
        return "none" if self.name == "psutil" else self.name

    @property
    def launcher(self) -> tuple[str, ...]:
        if self.name != "psutil":
            return (SUPERVISOR,)
        paths = [os.path.abspath(path) for path in sys.path if path]
        script = (
            f"import sys; sys.path[:] = {paths!a}; import {__package__}.portable as p; p.main()"
        )
        return (sys.executable, "-I", "-c", script)

    @property
    def obstacle(self) -> str | None:
        """Why it is not even worth trying here."""
        if self.name == "psutil":
            return None
        if sys.platform != "linux":
            return "it needs Linux"
        if not os.access(SUPERVISOR, os.X_OK):
            return "the supervisor was not built, as there was no C compiler at installation"
        return None


def candidates(sandbox: str) -> list[Backend]:
    """HARDCASE_BACKEND names the one to start from."""
    if sandbox not in ("auto", "required", "off"):
        raise UsageError(f"sandbox must be auto, required or off, not {sandbox!r}")
    first = os.environ.get("HARDCASE_BACKEND") or _NAMES[0]
    if first not in _NAMES:
        raise UsageError(f"HARDCASE_BACKEND must be one of {', '.join(_NAMES)}, not {first!r}")
    backends = map(Backend, _NAMES[_NAMES.index(first) :])
    return [each for each in backends if sandbox != "off" or each.isolation == "none"]
