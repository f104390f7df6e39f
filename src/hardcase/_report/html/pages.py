"""What the HTML pages share. Each is one file that needs no network and loads nothing."""

from __future__ import annotations

import base64
import functools
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from hardcase._report.verdict_names import VERDICT_NAMES
from hardcase._text import PART_OF_NAMES, counted, visible

GENERATOR = '<meta name="generator" content="hardcase">'
VERDICT_WORDS = {verdict: name.capitalize() for verdict, name in VERDICT_NAMES.items()}
_TEMPLATES = Path(__file__).with_name("templates")


def one_line(text: str) -> str:
    return visible(text, keep=PART_OF_NAMES)


def several_lines(text: str) -> str:
    return visible(text, keep=PART_OF_NAMES + "\n\t")


def points(score: float | None) -> str:
    """To four decimals, as the gradebook's script shows them."""
    return "" if score is None else f"{round(score, 4):.12g}"


def template(name: str) -> jinja2.Template:
    return environment().get_template(name)


@functools.cache
def environment(*own_folders: Path) -> jinja2.Environment:
    """The reports' templates and filters, for pages that have folders of their own too."""
    loader = jinja2.FileSystemLoader([*own_folders, _TEMPLATES])

    @functools.cache
    def asset(name: str) -> Markup:
        return Markup(loader.get_source(made, name)[0])

    def script_hash(name: str) -> str:
        return base64.b64encode(hashlib.sha256(asset(name).encode()).digest()).decode()

    made = jinja2.Environment(
        loader=loader,
        autoescape=True,
        finalize=_finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(
        asset=asset, script_hash=script_hash, words=VERDICT_WORDS, generator=Markup(GENERATOR)
    )
    made.filters.update(counted=counted, points=points, seconds=_seconds, mib=_mib, shown=one_line)
    return made


def _finalize(value: object) -> object:
    """Escaping stops markup; this stops control characters, which could hide or reorder text."""
    return several_lines(value) if type(value) is str else value


def _seconds(value: float) -> str:
    return f"{value:.3f} s"


def _mib(kib: int) -> str:
    return f"{kib / 1024:.1f} MiB"
