"""Importing libraries without the modules that they load and a command seldom uses.

Those are a sixth of a small grade's time.
"""

import _datetime  # type: ignore[import-not-found]
import importlib
import os
import sys
from types import ModuleType
from typing import Any

_DEFERRED = (
    *("gettext", "inspect", "ntpath", "platform", "textwrap", "urllib.parse"),
    *("msgspec.inspect", "msgspec.msgpack", "msgspec.toml", "msgspec.yaml"),
)


class _DeferredModule(ModuleType):
    """Stands for a module until it is used. Unlike LazyLoader, threads may share it.

    Its methods are what the libraries ask of such modules on every start.
    """

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)

    def cleandoc(self, text: str) -> object:
        """Of `inspect`, for each option's help, which is one line."""
        return text.lstrip() if text.isprintable() else self.__getattr__("cleandoc")(text)

    def gettext(self, text: str) -> str:
        """The command speaks only English."""
        return text

    def ngettext(self, one: str, several: str, count: int) -> str:
        return one if count == 1 else several

    def system(self) -> str:
        """Of `platform`, for `uuid`."""
        return os.uname().sysname

    def quote_from_bytes(self, *args: object) -> object:
        """Of `urllib.parse`, which `pathlib` imports by name."""
        return self.__getattr__("quote_from_bytes")(*args)


def import_libraries() -> None:
    stand_ins: dict[str, ModuleType | None] = {name: _DeferredModule(name) for name in _DEFERRED}
    stand_ins["typing_extensions"] = None  # msgspec takes it if it is there, for older Pythons
    stand_ins["datetime"] = _datetime  # the same classes, without their copies in Python
    for name, stand_in in stand_ins.items():
        sys.modules.setdefault(name, stand_in)  # type: ignore[arg-type]
    try:
        import pathlib  # noqa: F401

        import click  # noqa: F401
        import msgspec  # noqa: F401
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name, False) is stand_in:
                del sys.modules[name]
