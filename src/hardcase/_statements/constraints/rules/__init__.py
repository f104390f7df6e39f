"""Rules on fields, as `clauses` that stand or fall together.

`comparisons` makes them of `a ≤ b`, and `conditions` writes those that are no plain bound.
"""
