"""The `judge` command, with one module for each subcommand.

A module reads its options, calls a workflow, and prints what `_report` makes of the result.
`commands.py` imports only the one that is asked for, and turns errors into exit statuses.
"""
