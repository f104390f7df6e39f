"""Making mutants: copies of a program with one small mistake each.

`cpp.py` and `python.py` walk a tree-sitter syntax tree and yield an `Edit` for each slip that a
person might make there. `edits.py` has the slips that both languages share, and `mutants.py`
applies them.
"""
