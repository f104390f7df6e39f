"""Making test data from a problem's plan.

`case_maker.py` makes one test from its recipe: the input, the checks on it, and the answer.
`pinned.py` does that for each recipe whose stored test is stale, and `soundness.py` then looks for
faults that no one test shows. The format's `PlanStore` knows what is stale, and replaces the data
all at once. `saving.py` adds a test that a search found; `extra.py` makes more into a plain folder.
"""

from hardcase._workflows.generate.extra import generate_extra
from hardcase._workflows.generate.pinned import generate
from hardcase._workflows.generate.results import Generated
from hardcase._workflows.generate.saving import (
    can_save,
    check_can_save,
    grouping_warning,
    save_case,
)

__all__ = [
    "Generated",
    "can_save",
    "check_can_save",
    "generate",
    "generate_extra",
    "grouping_warning",
    "save_case",
]
