"""Parsing a format into the nodes of `nodes.py`.

`parse.py` takes the lines and their indentation, and hands each field and expression to its own
parser. Every field and block gets an id, its place in the list of values that expressions read.
"""
