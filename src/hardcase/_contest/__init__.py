"""The rules by which results become ranks and marks, for `batch` and the site alike.

Nothing here runs a program or knows where results are stored. A contest has `ContestRules`, by
which `scoreboard.py` ranks its teams. A class has a `Course` and perhaps a `Roster`:
`students.py` matches hand-ins to people, `attempts.py` chooses the attempt that counts, and
`marks.py` applies weights, deadlines and overrides. Each handed-in file has a fate (`fates.py`). A
mark that an ungraded file could raise is not settled: `upload.py` leaves it out of the course
system's file, and `needs_you.py` says what would settle it.
`gradebook.py` writes every table that is meant for a spreadsheet.
"""
