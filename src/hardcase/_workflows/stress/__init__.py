"""Searching for an input on which a program fails, or is slowest.

Other workflows use only the names below.
"""

from hardcase._workflows.stress.candidates import CandidateInput
from hardcase._workflows.stress.finding import judge_under_test
from hardcase._workflows.stress.generator_command import GeneratorCommand
from hardcase._workflows.stress.inference import InferenceSettings
from hardcase._workflows.stress.oracle import StressOracle, TrustedFailedError
from hardcase._workflows.stress.public import Counterexample, public_counterexample
from hardcase._workflows.stress.results import Finding
from hardcase._workflows.stress.search import FailureSearch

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
]
