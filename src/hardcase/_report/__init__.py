"""Results as people read them, by medium: `terminal`, `html` and `tables`.

Each module takes one workflow's frozen result and returns text or writes a file. None prints.
"""
