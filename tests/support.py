"""What tests in several folders share."""

import functools
import os
from pathlib import Path

import pytest

from hardcase._errors import ToolchainError
from hardcase._programs import locate
from hardcase._programs.languages import languages

REPO = Path(__file__).resolve().parent.parent


def write_tree(folder, files):
    """Write text or bytes by relative path, and return the folder."""
    for name, content in files.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def unavailable(reason):
    """Skip the test, or fail it where everything is meant to be installed."""
    if os.environ.get("HARDCASE_TEST_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


@functools.cache
def _absence(language_id):
    language = languages()[language_id]
    try:
        locate.behind_shim(language, locate.tool_on_path(language))
    except ToolchainError as error:
        return str(error)
    return None


def needs(language_id):
    """Call this at the start of a test."""
    if reason := _absence(language_id):
        unavailable(reason)
