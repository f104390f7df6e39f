"""A test that is to be added to a stored task."""

from __future__ import annotations

from msgspec import Struct


class NewTest(Struct, frozen=True):
    """For a function, the input and the answer are lines of plain data."""

    input: str
    answer: str
    assertion: str = ""  # the same as Python code, where the task's tests are code
