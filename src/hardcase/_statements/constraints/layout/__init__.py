"""The lines of the input and the names of their values.

An `outline` comes from a block of names or from `prose`. `binding` fits it to the samples, a line
at a time with `line_shapes`, and `fields` says which field each name of a formula means.
"""
