"""The site's templates, and the files that its pages load."""

from __future__ import annotations

import hashlib
import importlib.util
from functools import cache
from pathlib import Path
from typing import Any

from hardcase._problem.contest import problem_letter
from hardcase._report.html.pages import environment
from hardcase._server.sources import language_name
from hardcase._server.times import field_time, shown_duration, shown_time

_STATIC = Path(__file__).with_name("static")
_STYLES = ("base.css", "result.css", "statement.css", "site.css")
_ACE_MODES = {
    "c": "c_cpp",
    "cpp": "c_cpp",
    "pypy": "python",
    "go": "golang",
    "bash": "sh",
    "mono": "csharp",
}
_pages = environment(Path(__file__).with_name("templates"), _STATIC)
template = _pages.get_template


@cache
def assets() -> dict[str, Path | str]:
    """By name, the text or the file. Ace comes from django-ace, which is not imported."""
    package = importlib.util.find_spec("django_ace")
    if package is None or package.origin is None:
        raise ModuleNotFoundError(name="django-ace")
    ace = Path(package.origin).with_name("static") / "django_ace" / "ace"
    text_of: Any = _pages.globals["asset"]
    return {
        **{f"ace/{path.name}": path for path in sorted(ace.glob("*.js"))},
        **{path.name: path.read_text("utf-8") for path in sorted(_STATIC.glob("*.js"))},
        "site.css": "".join(map(str, map(text_of, _STYLES))),
    }


@cache
def assets_address() -> str:
    """It changes with their content, so that a browser may keep them for good."""
    stamps = [each.stat().st_size if isinstance(each, Path) else each for each in assets().values()]
    return f"/assets/{hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]}"


def ace_mode(language_id: str) -> str:
    mode = _ACE_MODES.get(language_id, language_id)
    return mode if f"ace/mode-{mode}.js" in assets() else "text"


def _sentence(text: str) -> str:
    """Reasons are written to follow a colon; on a page each stands alone."""
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".?!")


_pages.globals.update(assets_address=assets_address, ace_mode=ace_mode, letter=problem_letter)
_pages.filters.update(
    when=shown_time,
    field_time=field_time,
    duration=shown_duration,
    language=language_name,
    sentence=_sentence,
)
_pages.globals["ui"] = template("parts.html").module
