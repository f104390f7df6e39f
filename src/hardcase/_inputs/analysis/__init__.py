"""What follows from a format alone: each field's role, its real bounds, and its wording.

`guards.py` gathers the conditions on each field, and interval arithmetic finds the range that they
leave. Drawing uses both to avoid dead ends.
"""
