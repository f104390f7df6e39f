"""The HTML pages, in a real browser."""

import pytest
from reports.made_up import MARKUP, MARKUP_AS_SHOWN, check_report, result, row, save_gradebook

from hardcase._blob import MemoryBlob
from hardcase._intake.hand_in import Skipped
from hardcase._judging.compare import compare
from hardcase._judging.results import Evidence
from hardcase._problem.model import Comparison, Source
from hardcase._report.html.check import check_page
from hardcase._report.html.grade import grade_page
from hardcase._report.html.pages import points

CLASS = [
    row("s10", "AC WA WA", message="off by one"),
    row("s9", "AC AC TLE", student="José"),
    row("s11", "AC WA RTE"),
    row("s2"),
    row("t2", "AC AC AC", problem="other", student="José"),
]


def names(page):
    return page.locator("tr.entry a").all_inner_texts()


def save(path, text):
    path.write_text(text, "utf-8")
    return path


def wrong_answer(answer, output, text="print(1)"):
    difference = compare(MemoryBlob(answer.encode()), MemoryBlob(output.encode()), Comparison())
    evidence = Evidence(input=text, stderr=text, difference=difference)
    graded = result("AC WA", message=difference.message, evidence=evidence, submission=text)
    return grade_page(graded, Source(text, {text: text.encode()}))


def test_the_gradebook_sorts_and_filters(visit, tmp_path):
    page = visit(save_gradebook(tmp_path / "index.html", CLASS))
    assert names(page) == ["s10", "s9", "s11", "s2", "t2"]
    page.get_by_role("button", name="Submission", exact=True).click()
    assert names(page) == ["s2", "s9", "s10", "s11", "t2"]
    page.locator("th", has_text="Passed").click()
    page.locator("th", has_text="Passed").click()
    assert names(page) == ["s2", "t2", "s9", "s10", "s11"]
    page.locator("#verdicts [value=WA]").click()
    assert names(page) == ["s10", "s11"]
    page.locator("#verdicts [value=WA]").click()
    page.fill("#search", "jose")
    assert names(page) == ["t2", "s9"]
    page.select_option("#problem", "sum")
    assert (names(page), page.inner_text("#count")) == (["s9"], "1 of 5")
    page.locator("tr.entry .verdict").click()
    assert "large (TLE)" in page.inner_text("tr.detail")

    (tmp_path / "feedback").mkdir()
    save(tmp_path / "feedback/page.html", "<h1>Feedback</h1>")
    page.get_by_role("link", name="s9").click()
    page.wait_for_url("**/feedback/page.html")


def test_the_gradebook_groups_by_failed_tests_and_by_student(visit, tmp_path):
    page = visit(save_gradebook(tmp_path / "index.html", CLASS))
    page.get_by_role("button", name="By failed tests").click()
    groups = [group.locator("dd").all_inner_texts()[:2] for group in page.locator(".group").all()]
    assert groups == [["small, large", "s10, s11"], ["large", "s9"]]
    page.get_by_role("button", name="List them").first.click()
    assert names(page) == ["s10", "s11"]
    page.click("#picked")
    page.locator("[data-view=tests]").click()
    failed_by = page.locator("tbody td:nth-child(3)").all_inner_texts()
    assert failed_by[:3] == ["0 of 4", "2 of 4", "3 of 4"]
    page.locator("[data-view=students]").click()
    cells = page.locator("tbody tr", has_text="José").locator("td").all_inner_texts()
    assert cells == ["José", "1", "1 AC", "0 TLE", ""]


def test_a_student_with_no_known_problem_is_listed(visit, tmp_path):
    rows = [*CLASS, row("zed", problem="", origin="zed/hw.py")]
    page = visit(save_gradebook(tmp_path / "index.html", rows))
    page.locator("[data-view=students]").click()
    cells = page.locator("tbody tr", has_text="zed").locator("td").all_inner_texts()
    assert cells == ["zed", "0", "", "", "no known problem: hw.py"]


def test_a_class_opens_on_students_and_shows_similar_work_side_by_side(visit, tmp_path):
    page = visit(save_gradebook(tmp_path / "index.html", CLASS, by_student=True))
    link = page.get_by_role("link", name="José")
    assert link.get_attribute("href") == "students/Jos%C3%A9.html"
    page.get_by_role("button", name="Similar work").click()
    page.wait_for_selector(".sides")
    assert page.locator(".sides pre").all_inner_texts() == [f"{CLASS[0].submission.id} = 1"] * 2


def test_points_are_rounded():
    assert [points(each) for each in (20 / 3, 100.0, 1234567.5)] == ["6.6667", "100", "1234567.5"]


@pytest.mark.slow
def test_ten_thousand_rows_are_searched_and_sorted_whole_but_drawn_in_part(visit, tmp_path):
    rows = [row(f"s{n}", "AC WA AC" if n % 2 else "AC AC AC") for n in range(10_000)]
    page = visit(save_gradebook(tmp_path / "index.html", rows))
    drawn = page.locator("tr.entry").count()
    assert 300 <= drawn <= 1000
    page.click("#more")
    assert page.locator("tr.entry").count() == 2 * drawn
    page.locator("th", has_text="Submission").click()
    page.locator("th", has_text="Submission").click()
    assert page.locator("tr.entry a").first.inner_text() == "s9999"
    page.fill("#search", "s8765")
    assert names(page) == ["s8765"]


def test_a_grade_shows_both_sides_lined_up_at_the_first_difference(visit, tmp_path):
    answer = "".join(f"{n} ok\n" for n in range(1, 501))
    output = "\n" + answer.replace("400 ok", "400 no")
    page = visit(save(tmp_path / "grade.html", wrong_answer(answer, output)))
    assert page.locator(".diff .first td").all_inner_texts() == ["400", "400 ok", "401", "400 no"]
    left, right = (mark.bounding_box() for mark in page.locator("mark").all())
    assert page.locator("mark").all_inner_texts() == ["ok", "no"]
    assert left["y"] == right["y"] and left["x"] < right["x"]

    page = visit(save(tmp_path / "short.html", wrong_answer("1\n2\n", "1\n")))
    assert page.locator(".diff .first td").all_inner_texts() == ["2", "2", "", "(no more lines)"]


def test_a_check_plots_each_time_against_the_references_own_limit(visit, tmp_path):
    page = visit(save(tmp_path / "check.html", check_page([check_report()])))

    def middle(locator):
        box = locator.bounding_box()
        return pytest.approx(box["x"] + box["width"] / 2, abs=1)

    fast, slow, skipped = page.locator("summary").all()
    assert [lane.locator("circle").count() for lane in (fast, slow, skipped)] == [3, 3, 0]
    assert middle(slow.locator("circle").nth(2)).expected == middle(slow.locator("line.limit"))
    # 0.5 s of 5 s, and 0.1 s of 1 s
    assert middle(fast.locator("circle").nth(2)).expected == middle(slow.locator("circle").nth(1))
    assert "too near the limit" in page.inner_text("main")


def test_users_text_stays_text_and_every_page_fits_a_phone_in_the_dark(visit, tmp_path):
    long = MARKUP + "W" * 200
    rows = [row(long, "WA", message=long, problem=long, student=long, notes=(long,)), row("b")]
    files = [
        save_gradebook(tmp_path / "index.html", rows, [Skipped(long, "hidden")]),
        save(tmp_path / "grade.html", wrong_answer("1", long, text=long)),
        save(tmp_path / "check.html", check_page([check_report(long, long)])),
    ]
    for file in files:
        page = visit(file, width=360, scheme="dark")
        for view in page.locator("nav button:visible").all() or [None]:
            if view:
                view.click()
            assert page.locator("img, #injected").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") == 360, file.name
        assert MARKUP_AS_SHOWN in page.inner_text("main")
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert background == "rgb(20, 23, 27)"
