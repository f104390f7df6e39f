"""The rule that turns the facts of a run into a verdict."""

from __future__ import annotations

import re

from hardcase._judging.results import Verdict
from hardcase._programs.languages import Language
from hardcase._sandbox.facts import Run, RunLimits
from hardcase._text import decode, visible

_SIGNALS = {
    "SIGSEGV": "segmentation fault: it used memory that is not its own",
    "SIGBUS": "bus error: it used memory that is not its own",
    "SIGFPE": "arithmetic error, such as a division by zero",
    "SIGABRT": "aborted",
    "SIGILL": "illegal instruction, often a function that ends without returning a value",
    "SIGTRAP": "trap, often a function that ends without returning a value",
    "SIGSYS": "it made a system call of a foreign ABI, which the sandbox forbids",
    "SIGXFSZ": "it made a file larger than its memory limit",
    "SIGKILL": "killed",
}
# Where programs say why they gave up, most specific first. A language may add its own.
_ERROR_LINES = (
    r"(?m)^(\S+:\d+:\d+: runtime error: .*)",
    r"(?m)^terminate called after throwing an instance of (.*(?:\n +what\(\):.*)?)",
    r"(Assertion .* failed)",
    r'(?m)^Exception in thread "[^"]*" (.*)',
    r"(?m)^thread .* (panicked at .*\n.*)",
    r"(?m)^((?:panic|fatal error|fatal runtime error): .*)",
    r"(?m)^((?:\w+\.)*\w*(?:Error|Exception|Interrupt|Iteration)\b(?: \[\w+\])?(?::.*)?)$",
)
_MAX_ERROR_CHARS = 200


def failure(
    run: Run, limits: RunLimits, language: Language | None = None
) -> tuple[Verdict, str] | None:
    """None means that the run ended well, and its output decides."""
    if run.stopped is None and run.exit_code == 0:
        return None
    if run.stopped == "memory":
        return Verdict.MLE, f"used more than {limits.memory_mib} MiB of memory"
    if run.stopped == "output":
        did = "printed or wrote to files" if limits.count_files else "printed"
        return Verdict.OLE, f"{did} more than {limits.output_bytes / (1 << 20):g} MiB"
    if run.stopped == "cpu":
        return Verdict.TLE, f"used more than {limits.cpu_s:g} s of CPU time"
    if run.stopped == "idle":
        return Verdict.TLE, (
            f"idle: asleep or waiting for input until the wall clock stopped it at"
            f" {run.wall_s:.1f} s"
        )
    if run.stopped == "wall":
        return Verdict.JE, (
            f"the machine is too busy: even run alone, the program got only {run.cpu_s:.2f} s"
            f" of CPU time before the wall clock stopped it at {run.wall_s:.1f} s"
        )
    stderr = decode(run.stderr)
    if _ran_out_of_memory(stderr, language):
        return _out_of_memory(limits)
    words = _error_line(stderr, language)
    return Verdict.RTE, f"{words} ({_ending(run, brief=True)})" if words else _ending(run)


def thread_failure(run: Run, limits: RunLimits, language: Language) -> tuple[Verdict, str] | None:
    """The verdict, in place of WA, for a run that exited with 0 and whose output was rejected.

    Some runtimes exit with 0 after an exception has ended the thread that did all the work.
    """
    stderr = decode(run.stderr)
    if not (language.thread_crash and re.search(language.thread_crash, stderr)):
        return None
    if _ran_out_of_memory(stderr, language):
        return _out_of_memory(limits)
    return Verdict.RTE, f"{_error_line(stderr, language) or 'an uncaught error'} (in a thread)"


def _ran_out_of_memory(stderr: str, language: Language | None) -> bool:
    return bool(language and language.out_of_memory and re.search(language.out_of_memory, stderr))


def _out_of_memory(limits: RunLimits) -> tuple[Verdict, str]:
    return Verdict.MLE, f"ran out of memory under a limit of {limits.memory_mib} MiB"


def describe_failure(run: Run, limits: RunLimits) -> str:
    found = failure(run, limits)
    return found[1] if found else "exited with status 0"


def _ending(run: Run, *, brief: bool = False) -> str:
    if run.signal is None:
        return f"exit status {run.exit_code}" if brief else f"exited with status {run.exit_code}"
    import signal

    name = next(
        (each.name for each in signal.Signals if each == run.signal), f"signal {run.signal}"
    )
    return name if brief else f"{_SIGNALS.get(name, 'ended by a signal')} ({name})"


def _error_line(stderr: str, language: Language | None) -> str:
    finding = re.search(r"(?m)^SUMMARY: (\w+Sanitizer: \S{1,60})", stderr)
    if finding and not re.search("(?m)^.{0,600}(Assertion|terminate called)", stderr):
        # The summary often names a line of the C library. The first of the program's own helps.
        frames = re.findall(
            r"(?m)^ +#\d+ .* (?:\S{0,300}/scratch/|\./)?([^/\s]+:\d+)(?::\d+)?$", stderr
        )
        return visible(finding[1] + "".join(f" at {frame[:100]}" for frame in frames[:1]))
    own = [language.error_line] if language and language.error_line else []
    for pattern in (*own, *_ERROR_LINES):
        if found := re.findall(pattern, stderr):
            words = " ".join(re.sub(r"\S*/(?:program|scratch)/(\./)?", "", found[-1][:600]).split())
            return visible(words[:_MAX_ERROR_CHARS])
    return ""
