"""The inputs of a function task that declares no format, inferred from its tests and statement.

A `Shape` (`shapes.py`) says what stands at one place in the arguments: which types, and the shapes
within. `properties.py` lists what all the values seen at a place have in common, such as being
sorted or never negative, and `stated.py` what the statement says of each parameter. A property is
firm if the statement gives it or chance hardly could, and otherwise loose. `format.py` joins them
with the relations between parameters, and with each `--where` (`conditions.py`).
New arguments are drawn from the shapes or made by changing a
test's (`draw.py`), and kept if they have every firm property. `shrink.py` makes them simpler.

`problems.py` turns a problem of any function kind into one whose every test is a single call, and
`search.py` is what a stress test uses.
"""
