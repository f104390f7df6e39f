"""Grading many submissions into a results folder that a later run goes on from.

`run.py` is the order of work. `_intake` reads the submissions, and `registration.py` enters each in
the store under a key of all that shapes its grade (`assignments.py`). Only those whose key has no
grade yet become jobs, and each result is committed as it comes. `class_review.py` then turns the
rows into marks by the rules of `_contest`, and looks for similar work. The reports are `_report`'s.
"""
