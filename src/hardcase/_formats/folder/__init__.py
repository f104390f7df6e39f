"""A plain folder of input and answer files."""
