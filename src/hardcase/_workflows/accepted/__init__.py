"""Testing the accepted references themselves, since the answers rest on one of them.

`sanitizers.py` runs those in C and C++ with the sanitizers on, as a program that overruns an array
may print anything. `disagreement.py` describes two that differ, without taking either side.
`gen` uses both before it pins an answer, and `check` uses them on the pinned data.
"""

from hardcase._workflows.accepted.disagreement import describe_disagreement, is_open_to_dispute
from hardcase._workflows.accepted.sanitizers import SanitizedReference, is_accepted

__all__ = ["SanitizedReference", "describe_disagreement", "is_accepted", "is_open_to_dispute"]
