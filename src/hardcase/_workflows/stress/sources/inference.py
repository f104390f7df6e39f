"""Inferring the format of a problem that declares none, from its tests and its programs."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from hardcase._inputs.infer import infer
from hardcase._inputs.infer.model import LIKELIEST, STEPS, Model, Step
from hardcase._inputs.infer.probe import ProbeBudget, probe_with_solution, probe_with_validator
from hardcase._inputs.syntax.nodes import Spec
from hardcase._problem.model import Case
from hardcase._workflows.stress.oracle import StressOracle


class InferenceSettings(NamedTuple):
    """How much to study the inputs, and what for."""

    # How long to read tests beyond the small ones, and to probe for exact bounds. 0: neither.
    bounds_s: float = 0.0
    needs_answers: bool = True  # if so, nothing is inferred where no solution could answer
    reads_statement: bool = False  # if so, its format is used in place of an inferred one
    cautious: bool = False  # with no validator, keep to every property of the examples

    @property
    def probing(self) -> ProbeBudget:
        if not self.bounds_s:
            return ProbeBudget(runs=160, seconds=1.5, largest_size=100, exact=False)
        return ProbeBudget(1500, min(self.bounds_s, _MOST_PROBING_S), 10**6, exact=True)


QUICK_INFERENCE = InferenceSettings(reads_statement=True)

_MOST_PROBING_S = 20
_SMALL_EXAMPLES_BYTES, _MOST_SMALL_EXAMPLES = 120_000, 150
_BYTES_AFTER_A_MISFIT = _LARGEST_EXAMPLE_BYTES = 12 << 20


class InputInference:
    """A problem's inferred formats, for any thread. Probing waits until it is first needed."""

    def __init__(
        self, models: Sequence[Model], oracle: StressOracle, settings: InferenceSettings
    ) -> None:
        self.models, self._oracle, self._settings = models, oracle, settings
        self.probed_with: Literal["validator", "solution"] | None = (
            "validator" if oracle.has_validators else "solution" if oracle.name else None
        )
        self._lock = threading.Lock()
        self._probed_model: Model | None = None
        self._specs: dict[tuple[Step, bool], Spec] = {}

    @property
    def model(self) -> Model:
        """The best that is known without more probing."""
        return self._probed_model or self.models[0]

    def probe(self) -> Model:
        with self._lock:
            if self._probed_model is None:
                oracle = self._oracle
                if self.probed_with == "validator":
                    self._probed_model = probe_with_validator(
                        self.models, oracle.accepts, self._settings.probing
                    )
                elif self.probed_with == "solution":
                    self._probed_model = probe_with_solution(
                        self.models, oracle.answers, self._settings.probing
                    )
                else:
                    self._probed_model = self.models[0]
            return self._probed_model

    @property
    def best_spec(self) -> Spec:
        if self._oracle.has_validators or self.model.has_full_tests:
            return self.spec(LIKELIEST, after_probing=True)
        return self.spec(STEPS[1 if self._settings.cautious else -1], after_probing=False)

    def spec(self, step: Step, *, after_probing: bool) -> Spec:
        if (step, after_probing) not in self._specs:
            model = self.probe() if after_probing else self.models[0]
            self._specs.setdefault((step, after_probing), model.format(model.hypothesis(step)).spec)
        return self._specs[step, after_probing]


def small_examples(inputs: Iterable[bytes]) -> list[bytes]:
    """As many of these inputs, which come smallest first, as can be studied in a moment."""
    examples: list[bytes] = []
    room = _SMALL_EXAMPLES_BYTES
    for data in inputs:
        room -= len(data)
        if len(data) > _LARGEST_EXAMPLE_BYTES or (
            examples and (room < 0 or len(examples) == _MOST_SMALL_EXAMPLES)
        ):
            break
        if data in examples:
            room += len(data)
        else:
            examples.append(data)
    return examples


def infer_models(examples: list[bytes], cases: Sequence[Case], seconds: float) -> list[Model]:
    """Infer from the examples and, for so many seconds, again with tests that the result refuses.

    Checking a test against a format is many times quicker than studying it.
    """
    examples, deadline = list(examples), time.monotonic() + seconds
    # The largest come first, as they show the most. Groups of tests often share inputs.
    waiting = list({case.input.sha256(): case for case in reversed(cases) if seconds}.values())
    while models := infer(examples):
        misfits = _misfits(models[0], waiting, set(examples), deadline)
        if not misfits:
            break
        examples += misfits
    return models


def _misfits(model: Model, waiting: list[Case], known: set[bytes], deadline: float) -> list[bytes]:
    """A few tests that the format refuses, each for another reason.

    The tests that are looked at move to the end of `waiting`, so that the next call sees others.
    """
    likeliest = model.format(model.hypothesis(LIKELIEST))
    misfits: dict[str, bytes] = {}
    room = _BYTES_AFTER_A_MISFIT
    for _ in range(len(waiting)):
        if time.monotonic() > deadline or room < 0:
            break
        waiting.append(waiting.pop(0))
        data = waiting[-1].input.read()
        room -= len(data) if misfits else 0
        fault = likeliest.fault(data) if data.strip() and data not in known else None
        kind = re.sub(r"\d+|'.*'", "", fault or "")
        if fault and kind not in misfits and likeliest.fault(model.tidy(data)):
            misfits[kind] = data
    return list(misfits.values())
