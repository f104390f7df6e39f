"""Turning a view into the rules that a supervisor sets up: triples of kind, path and target."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from hardcase._sandbox.facts import View

_MAX_LINKS = 40
_OWN_PACKAGE = os.path.dirname(os.path.dirname(__file__))  # an installed copy has answers in it


def system_libraries() -> tuple[str, ...]:
    """What a dynamically linked program needs in order to start."""
    machine = os.uname().machine
    by_machine = [f"{folder}/{machine}-linux-gnu" for folder in ("/lib", "/usr/lib")]
    libraries = by_machine if os.path.isdir(by_machine[1]) else ["/lib", "/usr/lib"]
    loaders = ["/lib64", "/usr/lib64", f"/lib/ld-linux-{machine}.so.1", "/etc/ld.so.cache"]
    return (*libraries, *loaders, "/usr/lib/locale", "/nix/store")


def rules(view: View, secrets: Iterable[str], isolation: str) -> tuple[str, ...]:
    if isolation == "none":
        return ()
    links: dict[str, str] = {}
    shown = _outermost(_resolve(path, links) for path in view.shown if os.path.exists(path))
    unwanted = map(os.path.realpath, (_OWN_PACKAGE, *view.hidden, *secrets))
    hidden = _outermost(
        path
        for path in unwanted
        if any(_inside(path, folder) for folder in shown) and os.path.exists(path)
    )
    readable = shown if isolation == "landlock" else ()
    triples = [triple for path in readable for triple in _around(path, hidden)]
    triples += [("show", path, "") for path in shown]
    triples += [("hide", path, "") for path in hidden]
    triples += [
        ("link", path, target)
        for path, target in links.items()
        if not any(_inside(path, folder) for folder in shown)
    ]
    return tuple(word for triple in triples for word in triple)


def _inside(path: str, folder: str) -> bool:
    return path.startswith(folder.rstrip("/") + "/")


def _outermost(paths: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(set(paths)):
        if not any(_inside(path, folder) for folder in kept):
            kept.append(path)
    return kept


def _resolve(path: str, links: dict[str, str]) -> str:
    """Return the real path, noting each link on the way, so that the old name works inside."""
    real, pending, followed = "/", path.split("/"), 0
    while pending:
        step = os.path.normpath(os.path.join(real, pending.pop(0)))
        if os.path.islink(step) and followed < _MAX_LINKS:
            followed += 1
            target = os.readlink(step)
            links[step] = os.path.realpath(step) if ".." in target else target
            real = "/" if target.startswith("/") else real
            pending = target.split("/") + pending
        else:
            real = step
    return real


def _around(path: str, hidden: list[str]) -> Iterator[tuple[str, str, str]]:
    """Landlock cannot take a path back, so allow everything beside the hidden ones instead."""
    if path in hidden:
        return
    if not any(_inside(secret, path) for secret in hidden):
        yield "read", path, ""
        return
    yield "list", path, ""
    with os.scandir(path) as entries:
        children = sorted(entry.path for entry in entries if not entry.is_symlink())
    for child in children:
        yield from _around(child, hidden)
