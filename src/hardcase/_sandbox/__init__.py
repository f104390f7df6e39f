"""A command and limits in, measured facts out."""
