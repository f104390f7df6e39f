"""`pytest --hardcase`: a problem set as tests, one for each reference and each problem's data.

pytest imports this module in every project where hardcase is installed, so it holds only the
options. `collection.py` has the rest, and is loaded when `--hardcase` is given.
"""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("hardcase")
    group.addoption("--hardcase", action="store_true", help="check the problems of a problem set")
    group.addoption(
        "--hardcase-fail-on-skip", action="store_true", help="fail a reference that cannot run here"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("hardcase"):
        config.pluginmanager.import_plugin("hardcase._pytest_plugin.collection")
