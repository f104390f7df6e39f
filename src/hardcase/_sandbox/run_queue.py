"""Several brief runs of one program, which the supervisor works through without waiting for us."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from hardcase._blob import Blob
from hardcase._sandbox.cancel import Cancelled
from hardcase._sandbox.facts import Command, Run, RunLimits
from hardcase._sandbox.sandbox import Sandbox, explained
from hardcase._sandbox.worker import SupervisorError, input_file

Outcome = TypeVar("Outcome")


def run_queue(
    sandbox: Sandbox,
    command: Command,
    limits: RunLimits,
    tests: Callable[[], Iterable[tuple[Blob, bytes]]],
    on_run: Callable[[int, Run], Outcome],
) -> list[Outcome]:
    """Run on each input in turn, up to the first run that is slow, fails or prints other bytes
    than those given with its input, which hold no zero. So it may end early, even with no run.

    `on_run` gets a run and its index while the next is going, and must start no program.
    """
    if sandbox.pool.backend.name == "psutil":
        return []

    def work() -> list[Outcome]:
        worker, reusable, queued = None, False, 0
        outcomes: list[Outcome] = []
        try:
            for stdin, expected in tests():
                worker = worker or sandbox.pool.take(command)
                descriptor = input_file(stdin)
                try:
                    if not worker.enqueue(
                        command,
                        limits,
                        descriptor,
                        expected,
                        first=not queued,
                        only_job=sandbox.jobs == 1,
                    ):
                        break
                finally:
                    os.close(descriptor)
                queued += 1
            for index in range(queued):
                assert worker
                run = worker.finish(more_follow=index + 1 < queued)
                if worker.interrupted:
                    raise Cancelled
                # What only the wall clock stops is left for `Sandbox.run`, which tries it alone.
                if run.stopped not in ("cancelled", "wall"):
                    outcomes.append(on_run(index, run))
            reusable = True
        except (OSError, SupervisorError) as error:
            raise explained(error, worker) from error
        finally:
            if worker:
                sandbox.pool.give_back(worker, reusable=reusable, further_runs=len(outcomes) - 1)
        return outcomes

    return sandbox.admit(work)
