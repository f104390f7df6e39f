"""The submission as a test sees it through `import solution`, and through `inspect`."""

from __future__ import annotations

import os
import types

from hardcase._programs.drivers import proxies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hardcase._programs.drivers.assertion_code import AssertionCode
    from hardcase._programs.drivers.tally import Tally

_READS_SOURCE = ("getsource", "getsourcelines", "getsourcefile", "getfile", "__file__", "py")
# A test with one of these might run the source, beside the expected values.
_RUNS_CODE = ("exec", "eval", "subprocess", "system", "popen", "runpy", "importlib", "doctest")


def write_source(source: str, code: AssertionCode, words: set[str]) -> list[str]:
    """Put the submission's text where a test that reads it would look. Return the files' names."""
    if words.isdisjoint(_READS_SOURCE) or not words.isdisjoint(_RUNS_CODE):
        return []
    named = (f"{each}.py" for each in sorted(code.submission_modules - {"solution"}))
    names = ["solution.py", *(each for each in named if each in code.text)]
    for name in names:
        with open(name, "w", errors="replace") as file:
            file.write(source)
    if "inspect" in words:
        inspect: Any = __import__("inspect")
        path, own_way = os.path.abspath(names[0]), inspect.getfile
        inspect.getfile = lambda each: path if _is_defined_there(each) else own_way(each)
    return names


def _is_defined_there(value: Any) -> bool:
    return proxies.is_proxy(value) and getattr(value, "__module__", "solution") == "solution"


def module_of(
    name: str, tally: Tally, find: Callable[[str], Any], words: set[str], path: str
) -> types.ModuleType:
    """`path` is that of its source, if the test has been given it."""
    link = tally.link

    def names() -> list[str]:
        tally.reach()
        return link.names()  # type: ignore[no-any-return]

    class Module(types.ModuleType):
        def __getattr__(self, name: str) -> Any:
            if name == "__all__":
                return [each for each in link.names() if each[0] != "_"]
            if name == "__file__" and path:
                if "__file__" in words or "getsource" in words:
                    tally.reach()
                return path
            if name[:2] == "__":
                raise AttributeError(name)
            if name not in names():
                link.errors.append(AttributeError(f"the submission does not define {name}"))
                raise link.errors[-1]
            return find(name)

        def __setattr__(self, name: str, value: object) -> None:
            link.arrange("define", name, value)

        def __delattr__(self, name: str) -> None:
            link.arrange("undefine", name)

        def __dir__(self) -> list[str]:
            return [each for each in names() if each[:2] != "__"]

        if "__doc__" in words or "getdoc" in words:
            __doc__ = property(lambda _: find("__doc__"))
        if "vars" in words or "__dict__" in words:
            __dict__ = property(lambda self: {x: find(x) for x in dir(self)})

    return Module(name)
