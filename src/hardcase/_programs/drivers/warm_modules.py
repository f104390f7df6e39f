"""The modules that the warm Python process has loaded, hidden from a run until it imports them."""

from __future__ import annotations

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_bootstrap: Any = sys.modules["_frozen_importlib"]
# Python calls this, by name, for each import that sys.modules does not answer.
_find_and_load = _bootstrap._find_and_load
_import = builtins.__import__

# What importing a module afresh would have made new.
_REFRESH = {
    "random": lambda module: module.seed(),
    "numpy.random": lambda module: module.seed(),
    "threading": lambda module: module.main_thread()._set_native_id(),
}


class LoadedModules:
    """Notes what each module imports. Importing one later shows just that much in sys.modules."""

    def __init__(self, at_start: dict[str, Any], driver_folder: str) -> None:
        self._at_start, self._driver_folder = at_start, driver_folder
        self._needs: dict[str, set[str]] = {}
        self._loading = ["__main__"]
        self._hidden: dict[str, Any] = {}
        self._brings: dict[str, tuple[str, ...]] = {}  # itself, and all that it needs in turn
        self._attributes: dict[str, tuple[Any, str]] = {}  # to set on a package, for a submodule
        self._drivers: set[str] = set()
        self._untrusted = self._drivers  # unless the run is one of them
        self._listings: dict[str, set[str]] = {}
        self._usual_folders: set[str] = set()
        self._usual_finders = list(sys.meta_path)
        self._shown = len(at_start)
        self._stale = [name for name in _REFRESH if name in at_start]
        for name in sys.modules.keys() - at_start.keys():
            del sys.modules[name]  # to be imported again, and noted, if any module needs it
        builtins.__import__ = self._noting_import
        _bootstrap._find_and_load = self._noting_load

    def load(self, names: list[str]) -> None:
        for name in names:
            try:
                _import(name)
            except ModuleNotFoundError as error:
                if error.name != name:
                    raise

    def hide(self, *self_contained: str) -> None:
        """Importing one of the `self_contained` drivers shows no module but drivers."""
        builtins.__import__ = _import
        extra = sys.modules.keys() - self._at_start.keys()
        # Copies of the names lie side by side, so a run that uses them writes to fewer pages.
        names = {name: name.encode().decode() for name in sorted(extra)}
        self._hidden = modules = {name: sys.modules.pop(name) for name in names.values()}
        self._brings = {x: tuple(map(names.__getitem__, self._closure(x))) for x in modules}
        for name, module in modules.items():
            package, _, last = name.rpartition(".")
            parent = modules.get(package) or self._at_start.get(package)
            with_parent = name in self._brings.get(package, ())
            if parent and not with_parent and vars(parent).get(last) is module:
                delattr(parent, last)
                self._attributes[name] = parent, last
            if (vars(module).get("__file__") or "").startswith(self._driver_folder):
                self._drivers.add(name)
        for name in self._drivers.intersection(self_contained):
            self._brings[name] = tuple(filter(self._drivers.__contains__, self._brings[name]))
        self._usual_folders = set(sys.path)

        def find_and_load(name: str, import_: Any) -> Any:
            return self._show(name) or _find_and_load(name, import_)

        # Tracebacks and warnings leave out the frames of the import system, by this file name.
        own_code, their_code = find_and_load.__code__, _find_and_load.__code__
        find_and_load.__code__ = own_code.replace(co_filename=their_code.co_filename)
        _bootstrap._find_and_load = find_and_load

    def refresh_those_at_start(self) -> None:
        """An environment's .pth files may have imported them."""
        for name in self._stale:
            _REFRESH[name](sys.modules[name])

    def trust_drivers(self) -> None:
        """The run is one of our drivers, so the modules beside it are those that were loaded."""
        self._untrusted = set()
        self._listings[self._driver_folder] = set()

    def clashes_with(self, *folders: str) -> bool:
        """Whether any of these has a module with the name of a loaded one."""
        for folder in folders:
            if folder not in self._listings:
                names = _module_names(folder)
                if folder:  # the working folder can change
                    self._listings[folder] = names
                if not self._brings.keys().isdisjoint(names):
                    return True
        return False

    def are_all_that_is_imported(self) -> bool:
        return len(sys.modules) == self._shown

    def release(self) -> None:
        """Let every module go, so that Python's shutdown finds them unreferenced as usual."""
        _bootstrap._find_and_load = _find_and_load
        for table in (self._hidden, self._attributes, self._at_start):
            table.clear()

    def _show(self, name: str) -> Any:
        # Most extension modules cannot be loaded twice, so only a real rival keeps one hidden.
        if name not in self._hidden or name in self._untrusted or self._another_finder_has(name):
            return None
        names = [each for each in self._brings[name] if each in self._hidden]
        origin = getattr(self._hidden.get(name), "__file__", None) or ""
        if any(origin.startswith(f"{each}/") for each in self._usual_folders.difference(sys.path)):
            return None
        for folder in sys.path:
            if folder not in self._usual_folders:
                listed = self._listings.get(folder)
                if not (_module_names(folder) if listed is None else listed).isdisjoint(names):
                    return None
        for each in names:
            module = self._hidden.pop(each, None)  # another thread may be doing the same
            if module is None or each in sys.modules:
                continue
            if each in _REFRESH:
                _REFRESH[each](module)
            sys.modules[each] = module
            self._shown += 1
            if each in self._attributes:
                setattr(*self._attributes[each], module)
        return sys.modules.get(name)

    def _another_finder_has(self, name: str) -> bool:
        """A finder after the usual ones is never asked for a module that they supply."""
        if not all(each in sys.meta_path for each in self._usual_finders):
            return True
        path = getattr(sys.modules.get(name.rpartition(".")[0]), "__path__", None)
        for finder in sys.meta_path[: sys.meta_path.index(self._usual_finders[-1])]:
            if finder not in self._usual_finders and (
                not hasattr(finder, "find_spec") or finder.find_spec(name, path, None)
            ):
                return True
        return False

    def _closure(self, name: str) -> frozenset[str]:
        found, pending = set(), {name}
        while pending:
            found.add(each := pending.pop())
            pending |= (self._needs[each] & self._hidden.keys()) - found
        return frozenset(found)

    def _noting_load(self, name: str, import_: Any) -> Any:
        self._needs.setdefault(self._loading[-1], set()).add(name)
        needs = self._needs.setdefault(name, {name.rpartition(".")[0]})
        before = set(sys.modules)
        if (package := name.rpartition(".")[0]) and package not in sys.modules:
            _import(package)  # first, so that its modules are not taken for this one's
        self._loading.append(name)
        try:
            return _find_and_load(name, import_)
        finally:
            self._loading.pop()
            for alias in sys.modules.keys() - before - self._needs.keys():
                needs.add(alias)
                self._needs[alias] = {name}

    def _noting_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = _import(name, globals, locals, fromlist, level)
        if level:
            name = _bootstrap._resolve_name(name, globals["__package__"], level)
        needs = self._needs.setdefault(self._loading[-1], set())
        needs.update((name, *(f"{name}.{part}" for part in fromlist or ())))
        return module


def _module_names(folder: Any) -> Any:
    """The names that the folder could supply. For a zip file or the like, that is any name."""
    try:
        return {name.partition(".")[0] for name in os.listdir(folder or ".")}
    except (FileNotFoundError, PermissionError):
        return set()
    except (OSError, TypeError, ValueError):
        return set(sys.stdlib_module_names)
