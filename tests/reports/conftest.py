import chromium
import pytest


@pytest.fixture(scope="module")
def browser():
    with chromium.launched() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Open a file offline. It must load nothing else, and raise no error or dialog."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    visited, requests, trouble = set(), set(), []
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def visit(path, *, width=1200, scheme="light"):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto(path.as_uri())
        visited.add(page.url)
        return page

    yield visit
    visited.add(page.url)
    context.close()
    assert (trouble, requests - {url.partition("#")[0] for url in visited}) == ([], set())
