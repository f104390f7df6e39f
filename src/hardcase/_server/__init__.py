"""The site and the HTTP APIs of `judge serve`.

`app.py` joins the `routes/` behind `guard.py`, which checks hosts, tokens and sizes. The routes
share one `Service`. A submission is committed to SQLite (`store.py`) before it is acknowledged,
waits in `work_queue.py`, where owners take turns, and is graded by an executor of `_jobs`; what has
no result at the next start is queued again. Ranks come from the rules of `_contest`.
"""
