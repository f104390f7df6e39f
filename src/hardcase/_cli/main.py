"""The entry point. It imports nothing until it can answer Ctrl-C without a traceback."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    gc.disable()  # until the imports are done: they make no garbage
    try:
        from hardcase._cli.quick_imports import import_libraries

        import_libraries()
        from hardcase._cli.commands import run_command

        sys.exit(run_command())
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
