"""Two accepted references that give different answers."""

from __future__ import annotations

import textwrap
from contextlib import suppress

from hardcase._blob import Blob, MemoryBlob
from hardcase._errors import HardcaseError
from hardcase._judging.engine import Engine
from hardcase._judging.evidence import abridged
from hardcase._judging.kept_inputs import where_kept
from hardcase._problem.model import Case, Problem, Reference
from hardcase._programs.references import reference_source
from hardcase._workflows.stress import shrink_case

_SHRINKING_S = 5.0


def is_open_to_dispute(problem: Problem, case_name: str) -> bool:
    """Whether the test's answer is only what the main reference printed."""
    plan, task = problem.authoring.plan, problem.judging.task
    if not (problem.authoring.main_reference and task.has_one_output and task.needs_answers):
        return False
    if plan is None:
        return problem.judging.answering_solution is not None
    return any(recipe.name == case_name and recipe.output is None for recipe in plan.recipes)


def describe_disagreement(
    engine: Engine, problem: Problem, other: Reference, case: Case, output: Blob
) -> str:
    """Show the smallest input found on which `other` departs from the main reference.

    `case` is a test where it does, and `output` what it printed there.
    """
    main = problem.authoring.main_reference
    assert main
    given, theirs, ours = case.input.read(), abridged(output), abridged(case.answer)
    alone = problem.with_judging(cases=(case,), scoring=None)
    with suppress(HardcaseError):  # the test itself will do
        found = shrink_case(engine, alone, reference_source(other), case, budget_s=_SHRINKING_S)
        if found and found.validated and found.expected is not None:
            given, theirs, ours = found.input, found.got, found.expected
    blocks = {
        "The smallest such input found": abridged(MemoryBlob(given)),
        f"{main.name} prints": ours,
        f"{other.name} prints": theirs,
    }
    return "\n".join(
        [
            f"{main.name} and {other.name} disagree on test {case.name}; either may be wrong.",
            *(
                f"{title}:\n{textwrap.indent(text.rstrip(), '  ')}"
                for title, text in blocks.items()
            ),
            f"The input {where_kept(given)}",
        ]
    )
