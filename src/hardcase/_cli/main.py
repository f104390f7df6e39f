"""The entry point. It imports nothing until it can answer Ctrl-C without a traceback."""

import atexit
import gc
import os
import sys

INTERRUPTED = 130


def _exit_at_once(status: int) -> None:
    """Without freeing each object first. A grade has closed its files and ended its threads."""
    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, AttributeError):  # the usual way out deals with a closed stream
        return
    os._exit(status)


def main() -> None:
    gc.disable()  # until the imports are done: they make no garbage
    try:
        from hardcase._cli.quick_imports import import_libraries

        import_libraries()
        from hardcase._cli.commands import run_command

        status = run_command()
        if sys.argv[1:2] == ["grade"]:
            _exit_at_once(status)
        sys.exit(status)
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
