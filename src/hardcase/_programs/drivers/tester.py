"""Runs one test's code, in a process of its own that converses with the submission's.

The file `.test` in the working folder has the code and its settings. With a path as its argument,
this instead loads that program itself, as plain Python would. That is only done with a reference,
to tell a test that cannot cross the link from one that the reference really fails.
"""

from __future__ import annotations

import builtins
import json
import os
import sys
import types

from hardcase._programs.drivers import assertion_code, find_tests, guarded_link, load_solution
from hardcase._programs.drivers.lending import DECORATED, TEST_MODULES
from hardcase._programs.drivers.submission_module import module_of, write_source
from hardcase._programs.drivers.surroundings import Surroundings
from hardcase._programs.drivers.tally import Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_OFTEN_PATCHED = ("input", "print", "open")


class _OuterNames(dict):  # type: ignore[type-arg]
    """The test's built-ins. What neither it nor Python has, the submission is asked for."""

    def __init__(self, find: Callable[[str], Any], code: assertion_code.AssertionCode) -> None:
        super().__init__(vars(builtins))
        for name in _OFTEN_PATCHED:
            del self[name]
        self._find, self._code = find, code
        self.theirs: dict[str, str] = {}  # the test's name, and the submission's
        self.imports: dict[str, str] = {}  # the reference's, on which a test may lean

    def take(self, names: dict[str, str], test: dict[str, Any]) -> None:
        """Make these names the submission's, whoever else has them."""
        self.theirs.update(names)
        for name in names:
            test.pop(name, None)
            self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        if name not in self.theirs:
            if name in _OFTEN_PATCHED:
                return getattr(builtins, name)
            # It must not be the submission's own `math` that says what is close.
            if name in self.imports or self._code.is_library(name):
                exec(self.imports.get(name, f"import {name}"), {}, self)
                return self[name]
        value = self._find(self.theirs.get(name, name))
        if callable(value):  # a variable may change, so it is asked for each time
            self[name] = value
        return value


def _connect(settings: Any, code: Any, tally: Tally, test: dict[str, Any]) -> Callable[[str], Any]:
    """Load the submission in its process, and return how to look up its names."""
    link = guarded_link.GuardedLink(settings["object_sources"], is_reference=settings["records"])
    link.expects_stop_iteration = "StopIteration" in code.words
    link.tries_attributes = not code.words.isdisjoint(("hasattr", "AttributeError"))
    link.table.keeps_all = "id" in code.called
    link.table.frees_objects = "__del__" in settings["source"]
    tally.link = link
    DECORATED.update(code.decorated_classes())

    def find(name: str) -> Any:
        tally.reach()
        return link.find(name)

    link.arrange("load", code.imports())
    words = code.words.union(settings["helper_words"])
    sources = write_source(settings["source"], code, words)
    if any(f"{quote}{name}{quote}" in code.text for name in sources for quote in "'\""):
        tally.reach()
    private = [*settings["private_files"], *sources]
    surroundings = Surroundings(link, words, code.patched_holders(), private)
    surroundings.follow(words, settings["source"])
    surroundings.offer_classes(test, code.record_classes())
    link.before = surroundings.update
    for name in code.submission_modules:
        sys.modules[name] = module_of(
            name, tally, find, words, os.path.abspath(sources[0]) if sources else ""
        )
    return find


def _load_here(code: Any, tally: Tally) -> Callable[[str], Any]:
    namespace = load_solution.load(sys.argv[1], code.imports())
    sys.modules.update(dict.fromkeys(code.submission_modules, sys.modules["solution"]))
    tally.reach()
    return lambda name: load_solution.find(namespace, name)


def _run(settings: Any, tally: Tally) -> None:
    if settings["files"]:
        sys.path.append(os.getcwd())
        sys.dont_write_bytecode = True  # new files here are copied to the submission
        TEST_MODULES.update(x[:-3] for x in settings["files"] if x.endswith(".py"))
    known = (*settings["names"], *settings["reference_defines"])
    code = tally.code = assertion_code.AssertionCode(settings["test"], known, settings["modules"])
    module = types.ModuleType("__main__")
    module.__file__ = os.path.abspath("test.py")
    test, started = vars(module), set[str]()
    find = _load_here(code, tally) if sys.argv[1:] else _connect(settings, code, tally, test)
    sys.modules["__main__"] = module
    sys.argv[1:] = []
    outer = test["__builtins__"] = _OuterNames(find, code)
    outer.imports = dict(settings["reference_imports"])

    def take(names: dict[str, str]) -> None:
        for name in names.values():
            if tally.link and name not in tally.link.names():
                tally.link.arrange("find", name)  # which says what is missing
        outer.take(names, test)

    outer.update(__check__=tally, __started__=started.add, __take__=take)
    exec(settings["setup"], test)
    started.update(test)  # a function of the set-up is no test, whatever its name
    outer.take({name: name for name in settings["names"]}, test)
    compiled = code.compiled(settings["runs_all"])
    tally.expect(code.checks)
    try:
        exec(compiled, test)
    except SystemExit as error:
        if error.code or (tally.link and error in tally.link.errors):
            raise
    find_tests.run_tests(module, started, tally)


def main() -> None:
    with open(".test", "rb") as file:
        settings = json.loads(file.read())
    os.unlink(".test")
    tally = Tally(settings["runs_all"])
    try:
        _run(settings, tally)
    except find_tests.TestFault as fault:
        tally.has_reached = False
        tally.failed(fault)
    except BaseException as error:
        tally.running = ""
        tally.failed(error)
    tally.end()
