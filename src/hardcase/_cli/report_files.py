"""The --html and --junit options, and saving what they ask for."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

import click

from hardcase._errors import JudgeError


def _checked(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a path that cannot be written now, not after all the judging."""
    if path is None:
        return None
    if path.exists():
        if _holds_other_work(path):
            raise click.BadParameter(f"{path} is not a report, and would be overwritten")
        return path
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise click.BadParameter(f"cannot write in {folder}")
    return path


def _holds_other_work(path: Path) -> bool:
    """`check --html problems/*.yaml` must not cost anyone their first problem."""
    named_as_output = path.suffix.lower() in (".html", ".htm", ".xml") or path.is_relative_to(
        "/dev"
    )
    if named_as_output or not path.is_file():
        return False
    with contextlib.suppress(OSError), path.open("rb") as file:
        head = file.read(256)
        return bool(head) and not (head.startswith(b"<") and b'="hardcase"' in head)
    return True


_FILE = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
html_option = click.option(
    "--html", type=_FILE, callback=_checked, help="Also write the report as an HTML page."
)
markdown_option = click.option(
    "--markdown", type=_FILE, callback=_checked, help="Also write a summary in Markdown."
)
junit_option = click.option(
    "--junit", type=_FILE, callback=_checked, help="Also write the results as JUnit XML."
)


def save_report(path: Path, text: str) -> None:
    """Replace the file whole or not at all."""
    from hardcase._files.atomic import write_atomically

    try:
        if path.is_symlink() or (path.exists() and not path.is_file()):
            # Standard output may go to a file, which must keep what it holds.
            is_stream = path.parent in map(Path, ("/dev", "/dev/fd", "/proc/self/fd"))
            with path.open("ab" if is_stream else "wb") as file:
                file.write(text.encode())
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, [text.encode()])
    except OSError as error:
        raise JudgeError(f"cannot write {path}: {error.strerror}") from error
