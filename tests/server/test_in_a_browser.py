"""The site in Chromium, used clumsily: double clicks, Back, two tabs, and a server that stops."""

import re
from datetime import UTC, datetime, timedelta

import chromium
import pytest
from batch.classroom import RIGHT, WRONG
from server.running import PASSWORD

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


class Person:
    """One browser profile. No page may be wider than its window, or load from elsewhere."""

    def __init__(self, browser, server, trouble, **device):
        self.context = browser.new_context(base_url=server.url, timezone_id="UTC", **device)
        self.context.set_default_timeout(60_000)
        own = (server.url, "data:")
        self.context.on("request", lambda r: r.url.startswith(own) or trouble.append(r))
        self.context.on("weberror", lambda error: trouble.append(error.error))
        self.context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        self.context.on("console", lambda m: "Failed to load" in m.text or trouble.append(m.text))
        self.page = self.context.new_page()

    def sees(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (
            self.page.url
        )

    def follows(self, *links):
        for link in links:
            self.page.get_by_role("link", name=link).first.click()

    def sends(self, button, answer, fields=None):
        """Fill in a form, and press its button twice."""
        for label, value in (fields or {}).items():
            field = self.page.get_by_label(re.compile(f"^{label}")).first
            if isinstance(value, tuple):
                field.set_input_files(
                    {"name": value[0], "mimeType": "text/csv", "buffer": value[1]}
                )
            elif isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)
        self.page.get_by_role("button", name=button, exact=True).first.dblclick()
        self.sees(answer)

    def signs_in(self, name, password=PASSWORD, address="/"):
        if address:
            self.page.goto(address)
        self.sends("Sign in", "Sign out", {"Username": name, "Password": password})
        return self

    def code(self):
        self.page.locator(".ace_content").wait_for()
        return self.page.evaluate("ace.edit('editor').getValue()")

    def writes(self, code):
        self.page.locator(".ace_scroller").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(code)

    def submits(self, code, verdict):
        self.writes(code)
        self.page.get_by_role("button", name="Submit").dblclick()
        self.page.locator("#outcome").get_by_text(verdict).first.wait_for()


@pytest.fixture(scope="module")
def browser():
    with chromium.launched() as launched:
        yield launched


@pytest.fixture
def person(browser, server):
    trouble, people = [], []
    yield lambda **device: people.append(Person(browser, server, trouble, **device)) or people[-1]
    for each in people:
        each.context.close()
    assert trouble == []


def at(minutes):
    return f"{datetime.now(UTC) + timedelta(minutes=minutes):%Y-%m-%dT%H:%M}"


def test_code_is_never_lost_and_never_passes_to_the_next_user(server, organiser, person):
    server.learners(organiser, "ann", "bob")
    ann = person().signs_in("ann", address="/contests/practice/problems/sum")
    page, keys = ann.page, ann.page.keyboard
    page.locator(".ace_scroller").click()
    page.wait_for_function("ace.edit('editor').session.getMode().$id == 'ace/mode/python'")
    keys.type("if input():\nprint(x)\n")
    keys.press("Tab")
    keys.type(" ")
    typed = "if input():\n    print(x)\n         "
    assert ann.code() == typed
    keys.press("Control+Enter")
    ann.sees("NameError")
    assert (
        page.locator(
            ".ace_gutter-cell:has(.ace_error), .ace_gutter-cell.ace_error"
        ).first.inner_text()
        == "2"
    )
    keys.press("Escape")
    keys.press("Tab")
    keys.press("Tab")
    assert not page.evaluate("document.getElementById('editor').contains(document.activeElement)")

    page.get_by_text("Your own input", exact=True).click()
    page.get_by_label("Your own input").fill("4 5")
    page.get_by_label("Language").select_option("c")
    keys.press("Escape")
    page.get_by_label("Your own input").press("Control+Enter")
    ann.sees("Compile error")
    page.reload()
    ann.follows("Scoreboard")
    page.go_back()
    kept = [page.get_by_label(name).input_value() for name in ("Language", "Your own input")]
    assert (ann.code(), kept) == (typed, ["c", "4 5"]) and server.sql(
        "SELECT * FROM submissions"
    ) == []

    other_tab = ann.context.new_page()
    other_tab.goto(page.url)
    page.get_by_label("Language").select_option("python")
    server.kill()
    ann.writes(WRONG)
    other_tab.wait_for_function("code => ace.edit('editor').getValue() == code", arg=WRONG)
    other_tab.close()
    ann.sends("Submit", "No answer came")
    server.start(server.port)
    ann.sends("Submit", "Wrong answer")
    assert len(server.sql("SELECT * FROM submissions")) == 1

    server.sql("DELETE FROM sessions WHERE user_id != 1")
    ann.writes("# after the session")
    page.get_by_role("button", name="Run the samples").click(no_wait_after=True)
    ann.signs_in("bob", address=None)
    assert (ann.code(), page.evaluate("localStorage.length")) == ("", 0)
    ann.sends("Sign out", "You are signed out")
    page.go_back()
    ann.signs_in("ann", address=None)
    assert ann.code() == "# after the session"
    ann.follows("Edit")
    ann.sees("Undo brings back")
    assert ann.code() == WRONG
    page.get_by_role("button", name="Undo").click()
    assert ann.code() == "# after the session"


def test_two_contests_and_an_assignment_from_start_to_end(server, person):
    boss, cy, di = person().signs_in("organiser", server.password), person(**PHONE), person()
    boss.follows("Organise", "Accounts")
    roster = f"Username;Name\ncy;{MARKUP}\n".encode()
    boss.sends("Preview", "Nothing has been made yet", {"A CSV file": ("a.csv", roster)})
    boss.sends("Import", "1 account made")
    boss.page.reload()
    cy.signs_in("cy", boss.page.locator(".password").inner_text())

    def make(title, start, end, **more):
        boss.follows("Organise", "New contest")
        times = {"Title": title, "Start": at(start), "End": at(start - 1), "Sum": True}
        boss.sends("Make it", "The end must come after the start", times | more)
        boss.sends("Make it", f"{title} is made", {"End": at(end)})

    def change(**fields):
        boss.follows("Manage", "Settings")
        boss.sends("Save", "is saved", fields)

    # The first contest: a countdown, a question, the freeze and the reveal.
    make("First", 60, 120, Freeze="100", **{"Who sees": "public"})
    boss.follows("People")
    boss.sends("Make a code", "The code is")
    di.page.goto(boss.page.get_by_role("link", name="join?code=").inner_text())
    own = {"Your name": "Di Oz", "Choose a username": "cy", "Choose a password": PASSWORD}
    di.sends("Join", "already an account", own)
    di.sends("Join", "will appear here", {"Choose a username": "di", "Choose a password": PASSWORD})
    change(Start=at(-10), End=at(60))
    di.follows("Sum")
    di.submits(WRONG, "Wrong answer")
    cy.follows("Contests", "First", "Sum")
    cy.submits(RIGHT, "Accepted")
    cy.sees("Latest submissions")
    cy.follows("Questions")
    cy.sends("Send the question", "Your question is sent", {"Question": MARKUP})
    boss.follows("Questions", "Answer")
    boss.sends("Send the answer", "Answered", {"Answer": "No comment.", "Tell everyone": True})
    di.sees("No comment.")
    di.page.get_by_role("button", name="Dismiss").click()
    assert di.code() == WRONG
    server.sql("UPDATE submissions SET submitted = submitted - 300")
    change(End=at(-1))
    boss.follows("Results", "Reveal step by step")
    boss.sees("2 left")
    boss.page.wait_for_load_state()
    for left in ("1 left", "Final standings"):
        boss.page.keyboard.press("ArrowRight")
        boss.sees(left)
    cy.follows("Scoreboard")
    cy.sees("0 + 1 tries")
    boss.sends("Thaw for everyone", "Everyone now sees")
    cy.sees("★ try 1")

    # The second: a clock of one's own, and a rejudge. The first keeps its results.
    make("Second", -5, 600, Kind="points", Pair=True, **{"A clock of their own": "30"})
    cy.follows("Contests", "Second")
    cy.sends("Start my clock", "Your clock is running")
    cy.sees("00:29:")
    cy.follows("Pair")
    cy.submits(WRONG, "Wrong answer")
    boss.follows("Rejudges")
    boss.sends("Judge them again", "1 of 1 judged")
    boss.sends("Apply", "Applied: 0 results changed")
    boss.page.go_back()
    boss.sees("0 results changed")
    cy.follows("Contests", "First", "Scoreboard")
    cy.sees("★ try 1")

    # The assignment: a day late, and back to Canvas.
    make("Homework", -600, -60, Kind="assignment", **{"Worth of Sum": "5"})
    di.follows("Contests", "Homework", "Sum")
    di.sees("this is late")
    di.submits(RIGHT, "Accepted")
    di.follows("Problems")
    di.sees("4.5 of 5")
    boss.follows("Marks")
    export = b"Student,ID,SIS Login ID,Section,Homework (7)\nPoints Possible,,,,10\nDi Oz,3,di,A,\n"
    boss.sends("Fill it in", "1 mark filled in", {"Moodle's": ("a.csv", export)})
    with boss.page.expect_download() as download:
        boss.follows("Download the file")
    assert download.value.path().read_text().endswith("Di Oz,3,di,A,9.00\n")
    counts = "SELECT count(*) FROM contests UNION ALL SELECT count(*) FROM clarifications"
    assert server.sql(f"{counts} UNION ALL SELECT count(*) FROM rejudges") == [(4,), (2,), (1,)]
