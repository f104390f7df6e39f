"""Holding a problem to its own claims: valid tests, and references that do what their folder says.

`data.py` validates the tests. `examination.py` runs one reference on as many tests as its `claims`
need, and `accepted.py` adds the sanitizers' findings. From all their times, `window.py` works out
which time limits would do.
"""
