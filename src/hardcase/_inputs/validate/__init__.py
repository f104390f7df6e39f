"""Reading an input strictly by its format, and saying where it departs from it.

`read.py` turns a format into closures, once. These modules import only each other and the nodes,
so that `standalone.py` can join them into the validator of an exported package.
"""
