"""Grading: from a problem and a source to a result.

`grade.py` builds the source and goes through the tests. `case.py` judges one test, and is the only
way from a run to a verdict: the problem's kind of task (`tasks/`) runs the program through the
`Engine`, `verdict.py` reads the facts of the run, and `compare/` or a checker judges the output.
`scoring.py` turns the tests' results into points.
"""
