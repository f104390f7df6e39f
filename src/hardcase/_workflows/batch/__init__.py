"""Grading many submissions into a results folder that a later run goes on from.

`run.py` is the order of work. `_intake` lists what was handed in. A record says its own problem;
a student's files do not, so `trials.py` runs each on the samples, and `placement.py` decides from
that evidence which are attempts at which problem, and gives every file its fate. `registration.py`
enters the attempts as rows. A grade is stored under a key of all that shapes it (`assignments.py`),
and `grade_queue.py` runs only the keys that have none. `class_review.py` then turns the rows into
marks by the rules of `_contest`, and looks for similar work. The reports are `_report`'s.
"""
