"""The event feed: one caller's way through a contest's log.

Submissions, judgements and clarifications are sent in the order of the log, each as it is now.
The other objects are few, and partly come from files and the clock, so they are compared with what
was sent last. A caller who reconnects is sent those afresh, as whole collections. A token holds the
place in the log and a digest of what the caller could see there. When that changes, as at the start
or the thaw, the log is gone through again from its beginning.
"""

from __future__ import annotations

import asyncio
import hashlib
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence

import msgspec
from starlette.concurrency import run_in_threadpool

from hardcase._server.contest_api.callers import ApiCaller
from hardcase._server.contest_api.objects import ApiObject, ContestView
from hardcase._server.db.tables import Event
from hardcase._server.refusals import RefusedError

_BATCH, _PAUSE_S, _KEEP_ALIVE_S, _LOOK_AGAIN_S = 500, 0.5, 30, 2
_Line = tuple[str, str | None, object]  # type, id and data
_Setup = dict[str, dict[str | None, ApiObject]]  # by type and id


class EventFeed:
    def __init__(self, view: ContestView, since_token: str | None) -> None:
        self._request, self._db, self._contest = view.caller.request, view.db, view.contest
        self._place, self._sight = 0, _sight(view)
        self._sent: _Setup | None = {}  # None: the caller has some, but we do not know what
        self._looked = 0.0
        latest = self._db.events.latest(self._contest.id)
        self._began_at = latest  # what was withdrawn before then, a new caller has never seen
        if since_token is not None:
            found = re.fullmatch(r"([0-9]{1,18})-([0-9a-f]{8})", since_token)
            if not found or int(found[1]) > latest:
                raise RefusedError(400, "since_token is not one of this feed's")
            self._place, self._sight = int(found[1]), found[2]
            self._sent, self._began_at = None, 0

    async def lines(self, *, stream: bool) -> AsyncIterator[bytes]:
        spoke = time.monotonic()
        while True:
            try:
                chunk, has_more = await run_in_threadpool(self._next)
            except RefusedError:  # the password has changed, or the contest is no longer theirs
                return
            if chunk or time.monotonic() > spoke + _KEEP_ALIVE_S:
                yield chunk or b"\n"
                spoke = time.monotonic()
            if not has_more:
                if not stream:
                    return
                await asyncio.sleep(_PAUSE_S)

    def _next(self) -> tuple[bytes, bool]:
        # The log is read first, so that all that its events refer to is in the view.
        events = self._db.events.after(self._contest.id, self._place, _BATCH)
        if not events and time.monotonic() < self._looked + _LOOK_AGAIN_S:
            return b"", False
        view = ContestView(ApiCaller(self._request), self._contest.slug)
        self._looked = time.monotonic()
        if (sight := _sight(view)) != self._sight:
            self._place, self._sight = 0, sight
            events = self._db.events.after(self._contest.id, 0, _BATCH)
        has_more = len(events) == _BATCH
        first, last = self._setup_changes(_setup(view), has_more)
        chunks = list(map(self._encoded, first))
        for event, lines in zip(events, self._logged(view, events), strict=True):
            chunks += map(self._encoded, lines[:-1])  # a token never passes what is yet to be sent
            self._place = event.id
            chunks += map(self._encoded, lines[-1:])
        chunks += map(self._encoded, last)
        return b"".join(chunks), has_more

    def _setup_changes(self, setup: _Setup, has_more: bool) -> tuple[list[_Line], list[_Line]]:
        """What must come before the log's events, and what after them."""
        state, sent = setup["state"][None], self._sent
        is_ending = state["end_of_updates"] and (sent or {}).get("state") != {None: state}
        if is_ending:  # nothing may follow the end of updates
            setup["state"] = {None: state | {"end_of_updates": None}}
        first: list[_Line] = []
        last: list[_Line] = []
        for kind, objects in setup.items():
            if sent is None:
                first.append((kind, None, objects.get(None, list(objects.values()))))
                continue
            known = sent.get(kind, {})
            first += [(kind, key, data) for key, data in objects.items() if known.get(key) != data]
            last += [(kind, key, None) for key in known if key not in objects]
        if is_ending and not has_more:
            setup["state"] = {None: state}
            last.append(("state", None, state))
        self._sent = setup
        return first, last

    def _logged(self, view: ContestView, events: Sequence[Event]) -> Iterator[list[_Line]]:
        """The lines for each event. Of several about one object, the first says it all."""
        ids: dict[str, set[int]] = defaultdict(set)
        for event in events:
            ids[event.kind].add(event.subject_id or 0)
        found = {
            kind: {each["id"]: each for each in objects(ids[kind])} if ids[kind] else {}
            for kind, objects in (
                ("submissions", view.submissions),
                ("judgements", view.judgements),
                ("clarifications", view.clarifications),
            )
        }
        runs: dict[str, list[_Line]] = defaultdict(list)
        for run in view.runs(ids["judgements"]) if ids["judgements"] else ():
            runs[run["judgement_id"]].append(("runs", run["id"], run))
        done = set()
        for event in events:
            kind, key, lines = event.kind, str(event.subject_id), list[_Line]()
            if kind in found and (kind, key) not in done:
                if data := found[kind].get(key):
                    lines = [(kind, key, data), *(runs[key] if kind == "judgements" else ())]
                elif event.may_withdraw and event.id > self._began_at:
                    gone = view.run_ids(int(key)) if kind == "judgements" else ()
                    lines = [*(("runs", each, None) for each in gone), (kind, key, None)]
            done |= {(kind, key)} if lines else set()
            yield lines

    def _encoded(self, line: _Line) -> bytes:
        kind, key, data = line
        event = {"type": kind, "id": key, "data": data, "token": f"{self._place}-{self._sight}"}
        return msgspec.json.encode(event) + b"\n"


def _setup(view: ContestView) -> _Setup:
    """In an order in which each refers only to those before it."""
    collections = {
        "judgement-types": view.judgement_types(),
        "languages": view.languages(),
        "problems": view.problems(),
        "teams": view.teams(),
        "awards": view.awards(),
    }
    return {
        "contest": {None: view.contest_object()},
        **{kind: {each["id"]: each for each in objects} for kind, objects in collections.items()},
        "state": {None: view.state()},
    }


def _sight(view: ContestView) -> str:
    """A digest of all that decides which of the logged objects the caller sees."""
    access = view.access
    facts = (access.is_organiser, access.team_id, access.may_enter, access.sees_problems)
    more = (access.sees_scoreboard, access.is_frozen)
    return hashlib.sha256(repr((facts, more)).encode()).hexdigest()[:8]
