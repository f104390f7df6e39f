"""Searching for an input on which a program fails, or is slowest.

`sources` makes inputs, in the order of a `schedule`. The `oracle` validates each and has the
trusted solution answer it. `search` runs the program until it fails, and `reduction` shrinks that
input; `slowest` looks for the costliest one instead. Other workflows use only the names below.
"""

from hardcase._workflows.stress.candidate import CandidateInput
from hardcase._workflows.stress.finding import judge_under_test
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.public import Counterexample, public_counterexample
from hardcase._workflows.stress.results import Finding
from hardcase._workflows.stress.run import shrink_case
from hardcase._workflows.stress.search import FailureSearch
from hardcase._workflows.stress.sources.inference import InferenceSettings

__all__ = [
    "CandidateInput",
    "Counterexample",
    "FailureSearch",
    "Finding",
    "GeneratorCommand",
    "InferenceSettings",
    "StressOracle",
    "TrustedFailedError",
    "judge_under_test",
    "public_counterexample",
    "shrink_case",
]
