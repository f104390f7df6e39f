"""The ICPC Contest API, release 2026-01, for the field's scoreboards, resolvers and clients.

`callers.py` tells who is asking. `objects.py` renders a contest's objects as that caller may see
them, by the same `ContestAccess` as the pages use, and both the endpoints (`routes.py`) and the
event feed (`feed.py`) take them from there, so that the two cannot disagree.
"""
