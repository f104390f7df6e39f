"""Making test data from a problem's plan."""

from hardcase._workflows.generate.extra import generate_extra
from hardcase._workflows.generate.pinned import generate
from hardcase._workflows.generate.results import Change, Generated
from hardcase._workflows.generate.saving import check_can_save, save_case

__all__ = [
    "Change",
    "Generated",
    "check_can_save",
    "generate",
    "generate_extra",
    "save_case",
]
