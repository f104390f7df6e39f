"""The errors that reach users. Each message names the file and the cause."""


class HardcaseError(Exception):
    """Base of every error that hardcase raises on purpose."""


class UsageError(HardcaseError):
    """The request cannot be met as given: a missing source, an unknown language (exit 2)."""


class ProblemError(HardcaseError):
    """The problem's files are malformed, stale or unsupported (exit 2)."""


class JudgeError(HardcaseError):
    """A generator, reference, checker or the machine failed (exit 3)."""


class ToolchainError(UsageError):
    """A language's compiler or runtime is not installed (exit 2)."""


class NoTestsError(ProblemError):
    """A folder holds no tests, which only a command that makes its own can accept (exit 2)."""
