"""Measuring how strong a problem's tests are, and finding the tests that they lack.

`run.py` goes through four stages, each with a share of one time budget. `coverage.py` reads the
inputs for duplicates and for bounds that none reaches. `wrong_references.py` and `mutant_trials.py`
run the programs that the tests ought to reject. `holes.py` then tries every one that passed on the
holes found so far, on the inputs of a stress test, and on those of `extremes.py`: the largest sizes
at their bounds, and the largest answer that a hill climb reaches. A failing input is shrunk, and is
a hole once the program has failed on it three times and a mutant's original has passed it.
"""
