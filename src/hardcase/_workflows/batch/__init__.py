"""Grading many submissions: intake, the store of results, and local or cluster graders.

Other workflows and the server use only the names below.
"""

from hardcase._workflows.batch.assignments import Assignment
from hardcase._workflows.batch.course.spreadsheet import read_spreadsheet
from hardcase._workflows.batch.jobs import Grader, Job

__all__ = ["Assignment", "Grader", "Job", "read_spreadsheet"]
