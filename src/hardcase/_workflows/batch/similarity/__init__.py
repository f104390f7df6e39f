"""Finding programs that are alike, as evidence for a teacher to read.

A program's first 50,000 characters become Pygments tokens, and then runs of ten tokens, in which it
only matters which names are the same (`tokens.py`). Runs in the starter code are left out, and so
are those that most programs have; the others weigh less the more programs have them. Similarity is
the shared weight as a part of the smaller program's (`pairs.py`). Programs with equal tokens count
once, and languages are compared apart.
"""
