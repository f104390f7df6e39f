"""Importing click and msgspec without the modules that they load and a command seldom uses.

Those are a tenth of a small grade's time.
"""

import importlib
import sys
from types import ModuleType
from typing import Any

_DEFERRED = ("inspect", "textwrap", "msgspec.inspect")


class _DeferredModule(ModuleType):
    """Stands for a module until it is used. Unlike LazyLoader, threads may share it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)

    def cleandoc(self, text: str) -> object:
        """What click asks of `inspect` for each option's help, which is one line."""
        return text.lstrip() if text.isprintable() else self.__getattr__("cleandoc")(text)


def import_libraries() -> None:
    stand_ins: dict[str, ModuleType | None] = {name: _DeferredModule(name) for name in _DEFERRED}
    stand_ins["typing_extensions"] = None  # msgspec takes it if it is there, for older Pythons
    for name, stand_in in stand_ins.items():
        sys.modules.setdefault(name, stand_in)  # type: ignore[arg-type]
    try:
        import click  # noqa: F401
        import msgspec  # noqa: F401
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name, False) is stand_in:
                del sys.modules[name]
