"""What a group adds to a format. Every grade loads this module, so it imports little."""

from typing import NamedTuple


class GroupCondition(NamedTuple):
    """One line by which a group narrows the format, such as `n <= 100` or `roads is a path`."""

    text: str
    group: str = ""
    place: str = "group"  # the file and line that state it
