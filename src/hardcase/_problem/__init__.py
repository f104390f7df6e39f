"""What a problem is, whichever way it was stored. Nothing here names a format.

`model.py` has `Problem` and its parts: what judges, the statement, what authors use, and where the
files are. `tasks.py` has the kinds of task, and `plan.py` the recipes of generated tests. The rest
is what all formats need in order to read one: YAML with line numbers, sources, and rules.
"""
