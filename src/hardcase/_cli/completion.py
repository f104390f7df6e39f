"""judge completion"""

from __future__ import annotations

import click

from hardcase._cli.output import emit


@click.command("completion", short_help="Print a shell's completion script.")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and problems in SHELL.

    \b
    bash, zsh:  eval "$(judge completion bash)"
    fish:       judge completion fish | source
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    emit(completer(context.find_root().command, {}, "judge", "_JUDGE_COMPLETE").source())
