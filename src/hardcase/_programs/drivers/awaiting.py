"""Awaiting across a link. Each side has its own event loop, and the one that waits polls."""

from __future__ import annotations

import asyncio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

_EAGER_POLLS, _PAUSE_S = 20, 0.001
_tasks: dict[int, asyncio.Future[Any]] = {}
_own_loop: list[asyncio.AbstractEventLoop] = []


def wait_for(link: Any, awaitable: object) -> Generator[Any, None, Any]:
    """The `__await__` of a proxy."""
    polls, cancel = 0, False
    while not (outcome := link.ask("poll", (awaitable, cancel))):
        polls, cancel = polls + 1, False
        try:
            yield from asyncio.sleep(_PAUSE_S if polls > _EAGER_POLLS else 0).__await__()
        except asyncio.CancelledError:
            cancel = True
    return outcome[0]


def poll(awaitable: Any, cancel: bool) -> tuple[Any, ...]:
    """Let an awaitable of this side go on a little. Return its result in a tuple, if done."""
    running = asyncio._get_running_loop()
    if not (running or _own_loop):
        _own_loop.append(asyncio.new_event_loop())
    loop = running or _own_loop[0]
    if id(awaitable) not in _tasks:
        _tasks[id(awaitable)] = asyncio.ensure_future(awaitable, loop=loop)
    task = _tasks[id(awaitable)]
    if cancel:
        task.cancel()
    if not running:
        loop.call_soon(loop.stop)
        loop.run_forever()
    return (_tasks.pop(id(awaitable)).result(),) if task.done() else ()
