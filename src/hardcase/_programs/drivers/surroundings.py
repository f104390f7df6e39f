"""What a test and a submission would share as one process, besides the objects that they pass.

That is redirected streams, patched modules, the environment, random seeds, warnings, logs and
files. Watching costs time on each call, so all but the streams are watched only if the test's text
hints at them. `Surroundings` is the test's side, and `TAKE` the submission's.
"""

from __future__ import annotations

import builtins
import os
import sys
from operator import is_

from hardcase._programs.drivers import proxies
from hardcase._programs.drivers.link import FRAMES_A_CALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

_STREAMS = {"sys": ["stdin", "stdout", "stderr"], "builtins": ["input", "print", "open"]}
_OF_FILES = ("open", "tempfile", "tmp_path", "tmpdir", "pathlib", "shutil", "os")
_CODE_ENDINGS = (".py", ".pyc", ".pth", ".so", ".zip")  # the test might import such a file
_open, _scandir, _sleep = open, os.scandir, __import__("time").sleep


def _holder(path: str) -> Any:
    """The module or class of a dotted name."""
    first, *others = path.split(".")
    found = __import__(first)
    for name in others:
        if not hasattr(found, name):
            __import__(f"{found.__name__}.{name}")
        found = getattr(found, name)
    return found


def _link_frames() -> int:
    return int(FRAMES_A_CALL * proxies.link.is_serving)


class _Folder:
    """The working folder, and its files as both sides last had them."""

    def __init__(self, private: Collection[str] = ()) -> None:
        self.path, self._private = os.getcwd(), private
        self._known = self._listing("")

    def _listing(self, within: str) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for entry in _scandir(f"{self.path}/{within}"):
            if within + entry.name in self._private:
                continue
            if entry.is_dir(follow_symlinks=False):
                found.update(
                    {within + entry.name: "folder", **self._listing(f"{within}{entry.name}/")}
                )
            elif entry.is_file(follow_symlinks=False) and (within or entry.name[0] != "."):
                with _open(entry.path, "rb") as file:
                    found[within + entry.name] = file.read()
        return found

    def changes(self) -> list[tuple[str, Any]]:
        """Each path with its bytes, "folder", or None if it is gone."""
        before, self._known = self._known, self._listing("")
        gone = [(name, None) for name in sorted(before, reverse=True) if name not in self._known]
        return gone + [(name, now) for name, now in self._known.items() if before.get(name) != now]

    def apply(self, changes: list[tuple[str, Any]]) -> None:
        for name, content in changes:
            path = f"{self.path}/{name}"
            if os.path.normpath(name) in self._private:
                continue
            if content is None:
                (os.rmdir if self._known[name] == "folder" else os.unlink)(path)
            elif content == "folder":
                os.mkdir(path)
            else:
                with _open(path, "wb") as file:
                    file.write(content)
        self._known = self._listing("")


class Surroundings:
    def __init__(self, link: Any, words: set[str], holders: list[str], private: list[str]) -> None:
        """`words` are the names in the test, and `holders` the modules that it may patch.

        The `private` files are the test's alone.
        """
        self._link, self._private = link, private
        self._steps: list[Callable[[], object]] = []
        if "seed" in words:
            self._share_seeds(["random", *["numpy.random"] * ("numpy" in words)])
        if not words.isdisjoint(
            ("assertWarns", "assertWarnsRegex", "warns", "warnings", "recwarn")
        ):
            self._share("warnings", lambda warning: __import__("warnings").warn(warning))
        if not words.isdisjoint(("assertLogs", "assertNoLogs", "caplog")):
            logger = __import__("logging").getLogger
            self._share("logs", lambda name, level, text: logger(name).log(level, "%s", text))
        if not words.isdisjoint(("environ", "setenv", "delenv")):
            self._watch_value("environment", lambda: tuple(os.environ.items()))
        if not words.isdisjoint(_OF_FILES):
            self._share_folder()
        self._streams = sys.stdin, sys.stdout, sys.stderr, input, print, open
        self._stream_steps = [self._watch(path, names) for path, names in _STREAMS.items()]
        for path in holders:
            try:
                names = [
                    x
                    for x in vars(_holder(path))
                    if x[0] != "_" and x not in _STREAMS.get(path, ())
                ]
            except Exception:  # it only looks like the name of a module
                continue
            self._steps.append(self._watch(path, names))

    def follow(self, words: set[str], source: str) -> None:
        """Watch the settings that the test may change, and that the submission's source may use."""
        if "setrecursionlimit" in words:
            self._watch_value("recursion limit", lambda: sys.getrecursionlimit() - _link_frames())
        if "seed" in words and "random" in source:  # the test may draw numbers after seeding
            self._watch_value("random state", __import__("random").getstate)
        if "prec" in words or "rounding" in words:
            context = __import__("decimal").getcontext
            self._watch_value("decimal context", lambda: (context().prec, context().rounding))
        if "sleep" in words and "thread" in source.lower():
            time: Any = __import__("time")
            clock, sleep = time.monotonic, time.sleep

            def sleep_there(seconds: float) -> None:
                """Meanwhile the submission's threads can call the test's functions."""
                until = clock() + seconds
                self._share("sleep", seconds)
                sleep(max(until - clock(), 0))

            time.sleep = sleep_there

    def _share(self, *parts: Any) -> Any:
        return self._link.arrange("share", *parts)

    def update(self) -> None:
        """Send what the test has changed since the last time."""
        streams = sys.stdin, sys.stdout, sys.stderr, builtins.input, builtins.print, builtins.open
        if streams != self._streams:
            self._streams = streams
            for watch in self._stream_steps:
                watch()
        for step in self._steps:
            step()

    def offer_classes(self, namespace: dict[str, Any], names: list[str]) -> None:
        """Give the submission the test's classes of plain records, as one file would."""
        waiting = set(names)

        def step() -> None:
            for name in waiting.intersection(namespace):
                waiting.remove(name)
                self._link.arrange("offer", name, namespace[name])

        self._steps += [step] * bool(names)

    def _watch(self, path: str, names: list[str]) -> Callable[[], None]:
        members = vars(_holder(path))
        first = list(map(members.get, names))
        sent = first.copy()

        def step() -> None:
            if not all(map(is_, map(members.get, names), sent)):
                for at, name in enumerate(names):
                    if (now := members.get(name)) is not sent[at]:
                        sent[at] = now
                        self._share("attribute", path, name, *[now] * (now is not first[at]))

        return step

    def _watch_value(self, what: str, value: Callable[[], Any]) -> None:
        sent = [value()]

        def step() -> None:
            if (now := value()) != sent[0]:
                before, sent[0] = sent[0], now
                self._share(what, before, now)

        self._steps.append(step)

    def _share_seeds(self, paths: list[str]) -> None:
        def seeding_both(path: str, seed: Any) -> Any:
            def both(*arguments: Any, **keywords: Any) -> None:
                seed(*arguments, **keywords)
                self._share("seed", path, arguments, keywords)

            return both

        for path in paths:
            _holder(path).seed = seeding_both(path, _holder(path).seed)

    def _share_folder(self) -> None:
        folder = _Folder(self._private)
        theirs = self._share("folder")
        self._link.folders = (
            (folder.path, theirs)
            if type(theirs) is str and theirs not in ("", folder.path)
            else None
        )

        def take() -> None:
            changes = self._share("changed files")
            for name, _ in changes:
                if type(name) is not str or name[:1] in ("", ".", "/") or ".." in name.split("/"):
                    raise self._link.fail("sent something unreadable")
            folder.apply([each for each in changes if not each[0].endswith(_CODE_ENDINGS)])

        self._steps.append(lambda: (changes := folder.changes()) and self._share("files", changes))
        self._watch_value("working folder", os.getcwd)
        self._link.after = take


_originals: dict[tuple[str, str], Any] = {}
_own_folder: list[_Folder] = []


def _take_attribute(path: str, name: str, *value: Any) -> None:
    """With no value, the original comes back."""
    try:
        holder = _holder(path)
    except ImportError:  # so the submission does not use it
        return
    original = _originals.setdefault((path, name), vars(holder).get(name))
    setattr(holder, name, value[0] if value else original)


def _take_environment(before: Any, now: Any) -> None:
    for name, _ in set(before) - set(now):
        os.environ.pop(name, None)
    os.environ.update(set(now) - set(before))


def _take_decimal_context(_: Any, now: tuple[int, str]) -> None:
    context = __import__("decimal").getcontext()
    context.prec, context.rounding = now


def _send_warnings(warn: Any) -> None:
    warnings: Any = __import__("warnings")
    warnings.simplefilter("always")
    warnings.showwarning = lambda warning, *_: warn(warning)


def _send_logs(log: Any) -> None:
    logging: Any = __import__("logging")
    handler = logging.Handler()
    handler.emit = lambda record: log(record.name, record.levelno, record.getMessage())
    logging.root.addHandler(handler)
    logging.root.setLevel(0)


def _start_folder() -> str:
    _own_folder.append(_Folder())
    return _own_folder[0].path


TAKE: dict[str, Callable[..., Any]] = {
    "attribute": _take_attribute,
    "environment": _take_environment,
    "seed": lambda path, arguments, keywords: _holder(path).seed(*arguments, **keywords),
    "random state": lambda _, now: _holder("random").setstate(now),
    "recursion limit": lambda _, now: sys.setrecursionlimit(now + _link_frames()),
    "decimal context": _take_decimal_context,
    "sleep": _sleep,
    "warnings": _send_warnings,
    "logs": _send_logs,
    "folder": _start_folder,
    "working folder": lambda _, now: os.chdir(now),
    "files": lambda changes: _own_folder[0].apply(changes),
    "changed files": lambda: _own_folder[0].changes(),
}
