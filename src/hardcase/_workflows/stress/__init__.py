"""Searching for an input on which a program fails, or is slowest."""
