"""The ways to store a problem, one package each.

A format says whether it recognises a path, and reads it into the model; some also write.
interface.py has what one must provide, and load.py asks each in turn. A folder that none recognises
is a plain folder of tests. Nothing above this layer asks where a problem came from.
"""
