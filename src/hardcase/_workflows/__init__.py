"""What each command does, apart from reading options and showing results.

A workflow takes an `Engine` and a `Problem` and returns a frozen result. It never asks which format
or kind of task it has, and uses another workflow only through that one's `__init__.py`.
"""
