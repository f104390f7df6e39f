"""The rules by which results become ranks and marks, for `batch` and the site alike.

Nothing here runs a program or knows where results are stored. A contest has `ContestRules`, by
which `scoreboard.py` ranks its submissions. A class has a `Course` and perhaps a `Roster`:
`students.py` matches hand-ins to people, `marks.py` chooses the attempt that counts and applies
weights, deadlines and overrides, and `upload.py` puts the marks into the course system's own file.
`gradebook.py` writes every table that is meant for a spreadsheet.
"""
