"""What `gen` did or found, as terminal text."""

from __future__ import annotations

from hardcase._report.terminal.style import Style
from hardcase._text import counted, visible
from hardcase._workflows.generate.results import Generated

_CHANGES_SHOWN = 10
_STATES = {
    "missing": "is missing",
    "different": "differs from what the plan gives",
    "unplanned": "is not in the plan",
}


def generated_text(result: Generated, style: Style, *, check: bool = False) -> str:
    name = style.bold(visible(result.problem))
    tests = counted(result.tests, "test")
    if result.folder is None:
        return f"{name}: nothing to generate ({tests}, all given)"
    folder = visible(result.folder)
    data = f"{tests}, {_size(result.size_bytes)} in {folder}"
    if check and result.changes:
        shown = result.changes[:_CHANGES_SHOWN]
        lines = [f"{name}: {style.red(counted(len(result.changes), 'difference'))} in {folder}"]
        lines += [f"  {visible(change.file)} {_STATES[change.state]}" for change in shown]
        if left_out := len(result.changes) - len(shown):
            lines.append(f"  and {left_out} more (--json lists them all)")
        return "\n".join(lines)
    if check:
        return f"{name}: {style.green('matches its plan')} ({data})"
    if not result.changes and not result.redone:
        return f"{name}: {style.green('up to date')} ({data})"
    done = [f"made {counted(len(result.redone), 'test')}"] if result.redone else []
    for state, verb in (("different", "changed"), ("unplanned", "removed")):
        files = [c.file for c in result.changes if c.state == state and c.file != "manifest.json"]
        done += [f"{verb} {counted(len(files), 'file')}"] if files else []
    return f"{name}: {style.green(', '.join(done) or 'checked again')} ({data})"


def _size(size_bytes: int) -> str:
    if size_bytes < 1000:
        return counted(size_bytes, "byte")
    return f"{size_bytes / 1e3:.0f} kB" if size_bytes < 999_500 else f"{size_bytes / 1e6:.1f} MB"
