"""The programs of ours that run inside the sandbox, beside a submission or its tests.

They are copied there side by side, so the Python ones import only the standard library and each
other. `call_function.*` calls a function on given arguments, `run_script.py` starts a script as a
benchmark's harness would, and `warm_*` is the process of which Python runs are forks.

Tests that are Python code run in one process (`tester.py`) and the submission in another
(`object_server.py`), so that expected values are out of its reach. A link joins them, and makes
them behave as one. Only one side runs at a time. Immutable data crosses by value. A list, dict or
other container exists on both sides under one number, and whatever a side has changed goes with
its next message, so identity and sharing hold (`object_table.py`). Any other object stays where it
is, and the other side gets a proxy (`proxies.py`). Most calls need none of that (`plain_calls.py`).
The test's end, `guarded_link.py`, limits what the submission can reach and what its objects can be
asked. `surroundings.py` carries what else one process would share: redirected streams, patched
modules, seeds and files.
"""
