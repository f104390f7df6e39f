"""A real browser, for the tests of pages."""

import importlib.util
import shutil
from contextlib import contextmanager

from batch.classroom import require

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@contextmanager
def launched():
    require(importlib.util.find_spec("playwright"), "playwright")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()
