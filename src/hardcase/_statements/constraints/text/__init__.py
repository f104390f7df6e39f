"""From a statement's document tree to sentences of words and terms.

`notation` gives LaTeX, HTML and Unicode one spelling, and `damage` mends what copying did.
`tokens` and `term_parser` find the formulas. A `Sentence` then stands for each term by a capital
and a number, as in `N0 ≤ V2 ≤ N4`, so that one pattern fits any formula in that place.
"""
