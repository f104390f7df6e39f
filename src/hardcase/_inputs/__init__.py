"""The input language: a problem's input format, and all that can be done with one.

`syntax` parses a format's text into a `Spec`. An input's values are a *record*, which `validate`
reads from bytes and `write.py` writes back. `draw` makes valid records, `shrink` makes a failing
one smaller, and `infer` finds a format from examples. `InputFormat` is what a problem holds.
"""
