"""Making test data from a problem's plan."""

from hardcase._workflows.generate.extra import generate_extra
from hardcase._workflows.generate.pinned import generate
from hardcase._workflows.generate.results import Change, Generated
from hardcase._workflows.generate.saving import (
    can_save,
    check_can_save,
    grouping_warning,
    save_case,
)

__all__ = [
    "Change",
    "Generated",
    "can_save",
    "check_can_save",
    "generate",
    "generate_extra",
    "grouping_warning",
    "save_case",
]
