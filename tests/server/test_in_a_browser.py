import chromium
import pytest
from batch.classroom import WRONG

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.slow
def test_a_contest_from_the_keyboard_on_a_phone(server):
    with chromium.launched() as browser:
        page = browser.new_page(base_url=server.url, viewport={"width": 360, "height": 700})
        trouble = []
        page.on("request", lambda r: r.url.startswith((server.url, "data:")) or trouble.append(r))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

        def shows(text):
            page.get_by_text(text).first.wait_for(timeout=100_000)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url

        def sign_in(name, password):
            shows("The organiser makes the accounts")
            page.get_by_label("Username").press_sequentially(f"{name}")
            page.keyboard.press("Tab")
            page.keyboard.type(f"{password}\n")
            shows("A. Pair")

        page.goto("/")
        sign_in("organiser", server.password)
        page.get_by_role("link", name="Organiser", exact=True).click()
        page.get_by_label("Learners may ask").check()
        page.get_by_role("button", name="Save").click()
        shows("Accounts")
        page.get_by_label("Username", exact=True).fill("ann")
        page.get_by_label("Full name").fill(MARKUP)
        page.keyboard.press("Enter")
        shows("shown only now")
        password = page.locator("td code").inner_text()
        page.get_by_role("button", name="Sign out").click()

        sign_in("ann", password)
        page.get_by_text("A. Pair").click()
        shows("Print the sum")
        page.get_by_label("Your code").fill(f"import time; time.sleep(0.7)  # {MARKUP}\n{WRONG}")
        page.get_by_role("button", name="Run on the samples").click()
        shows("The samples pass")
        page.get_by_label("Your code").press("Control+Enter")
        shows("of 3 tests run")
        shows("Wrong answer")
        page.get_by_role("link", name="Scoreboard").click()
        shows(MARKUP)
        assert page.locator("tr.me").inner_text().split()[-3:] == ["70", "1", "try"]
        page.goto("/docs")
        shows("SandboxFusion")
    assert trouble == []
