"""Having the Python driver make a list of calls on one loaded program."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import asdict

from hardcase._blob import Blob, MemoryBlob
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.results import Verdict
from hardcase._problem import plain_data
from hardcase._problem.function_tasks import PythonSetup
from hardcase._problem.model import Case
from hardcase._programs import driver
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Run, RunLimits

DRIVER = "call_function.py"
TIMEOUT, RAISED = b"timeout", b"raised "  # how the line of a call that failed starts
_READS_INPUT = "; standard input is closed, so put code that reads it under a main guard"


class CallSettings(Struct, frozen=True, kw_only=True):
    """The first line that the driver reads."""

    functions: Sequence[str]  # one for all the calls, or one for each
    limits_s: Sequence[float] = ()  # of CPU time, for each call
    goes_on: bool = False  # after a call has failed
    most_timeouts: int = 2  # if it goes on
    exact: bool = False  # an object of a subclass of data is no data
    timed: bool = False  # each line ends with a tab and the call's seconds
    hashes: bool = False  # a very large table is given as its hash
    traceback: bool = True  # of the first exception, on standard error
    imports: Sequence[Sequence[str]] = ()  # the test's, as `load_solution.load` takes them
    signature: object = None  # as `typed_calls.load` takes it

    def with_calls(self, calls: Sequence[bytes]) -> Blob:
        return MemoryBlob(
            b"\n".join([plain_data.dumps(list(map(list, asdict(self).items()))), *calls, b""])
        )


def run_calls(
    engine: Engine,
    program: Program,
    setup: PythonSetup,
    calls: Sequence[bytes],
    settings: CallSettings,
    limits: RunLimits,
    case: Case | None = None,
) -> tuple[Run, list[bytes]]:
    """Return the run, and a line for each call that it finished. `case` may bring files."""
    files = case.files if case else {}
    run = engine.run(
        driver.started_by(program, DRIVER, setup).with_test_files(files),
        settings.with_calls(calls),
        limits,
        (),
        files,
    )
    return run, run.stdout.read().split(b"\n")[:-1][: len(calls)]


def has_failed(line: bytes) -> bool:
    return line.startswith((TIMEOUT, RAISED))


def failure_of_call(call: str, line: bytes, limit_s: float = 0.0) -> Evaluation:
    """What to say of a call whose line `has_failed`."""
    if line.startswith(TIMEOUT):
        return Evaluation(Verdict.TLE, f"{call}: used more than {limit_s:g} s of CPU time")
    said = "an exception"
    with suppress(ValueError):
        said = str(plain_data.loads(line[len(RAISED) : 4000], exact=True))
    verdict = Verdict.MLE if said.startswith("MemoryError") else Verdict.RTE
    return Evaluation(verdict, with_input_hint(f"{call} raised {said}"))


def with_input_hint(message: str) -> str:
    return message + _READS_INPUT * ("I/O operation on closed file" in message)
