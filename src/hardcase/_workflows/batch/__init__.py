"""Grading many submissions: intake, the store of results, and local or cluster graders."""
