"""Making valid inputs from a format, the same on every machine for one seed.

A *style* gives each field a distribution; it comes from a plan's request, or at random for a
search. `draw.py` goes through the format in order, and `field.py` samples each value within what
the guards leave. At a dead end it tries again, letting values stray further from the style.
Mutating and resizing edit a record freely, and drawing then repairs it.
"""
