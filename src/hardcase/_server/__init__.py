"""The site and the HTTP APIs of `judge serve`.

`app.py` joins the `routes/` and the `contest_api/` behind `guard.py`, which checks hosts, tokens
and sizes. They share one `Service`, whose state is in `db/`. `access.py` alone decides what someone
may see of a contest, for the pages and the API alike. A submission is committed before it is
acknowledged, waits in `work_queue.py`, where owners take turns, and is graded by an executor of
`_jobs`; what has no verdict at the next start is queued again. Ranks and marks come from the rules
of `_contest`.

Pages are rendered here, and work without scripts. `visit.py` makes each form act once, and
`app.py` gives a refused one back filled in. `static/site.js` keeps a page's live parts fresh by
asking for them again, and `static/editor.js` puts Ace in place of the text box.
"""
