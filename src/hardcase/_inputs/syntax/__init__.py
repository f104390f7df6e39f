"""Parsing the text of an input format."""
