"""`judge new`: the files of a new problem, for a setter to go on from.

`from_template` writes a small working problem. `from_statement` writes what a statement says, with
the tests that `test_plan` chooses. Both go through `files`, which overwrites nothing.
"""

from hardcase._workflows.scaffold.from_template import KINDS, SOLUTIONS, scaffold

__all__ = ["KINDS", "SOLUTIONS", "scaffold"]
