"""The HTML pages, in a real browser."""

import re

import pytest
from batch import week
from reports.made_up import MARKUP, MARKUP_AS_SHOWN, check_report, result, row, save_gradebook
from support import write_tree

from hardcase._blob import MemoryBlob
from hardcase._intake.hand_in import Skipped
from hardcase._judging.compare import compare
from hardcase._judging.results import Evidence
from hardcase._problem.model import Comparison
from hardcase._problem.programs import Source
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
    assert (names(page), page.inner_text("#count")) == (["s9"], "1 of 5 submissions")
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
    assert cells == ["zed", "0", "", "", "not graded: hw.py (it names no problem of the course)"]


def test_a_class_opens_on_students_and_shows_similar_work_side_by_side(visit, tmp_path):
    page = visit(save_gradebook(tmp_path / "index.html", CLASS, by_student=True))
    link = page.get_by_role("link", name="José")
    assert link.get_attribute("href") == "students/Jos%C3%A9.html"
    page.get_by_role("button", name="Similar work").click()
    page.wait_for_selector(".sides")
    assert page.locator(".sides pre").all_inner_texts() == [f"{CLASS[0].submission.id} = 1"] * 2


def test_the_address_holds_the_view_and_counts_are_of_what_is_shown(visit, tmp_path):
    rows = [*CLASS, row("draft", "WA WA WA", student="José", problem="other")]
    page = visit(save_gradebook(tmp_path / "index.html", rows, by_student=True))
    assert page.inner_text("#count") == "4 of 4 students"
    assert page.inner_text("#verdicts [value=WA]") == "WA 2"  # the draft does not count
    page.locator("[data-view=submissions]").click()
    page.locator("#verdicts [value=WA]").click()
    page.fill("#search", "s1")
    page.locator("[data-view=tests]").click()
    page.locator("tr.entry", has_text="small").first.click()
    assert page.inner_text("#picked") == "Failed small ✕"
    page.go_back()
    page.go_back()
    page.reload()
    assert (names(page), page.input_value("#search")) == (["s10", "s11"], "s1")


def test_a_student_s_page_has_one_mark_in_plain_words_and_fits_a_phone(visit, judge, tmp_path):
    work = {
        "average.py": "print(" + repr(MARKUP + "W" * 200) + ")",
        "leap.py": "def is_leap(year):\n    print(True)\n",
        "vowels.py": week.VOWELS,
        "very_" * 20 + "long.py": week.BROKEN,
    }
    files = {f"class/Ada_1_assignsubmission_file/{name}": text for name, text in work.items()}
    files["class/Bo_2_assignsubmission_file/q.py"] = f"print({MARKUP!r})"
    files["Grades.csv"] = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ada,,51\n"
    write_tree(tmp_path, week.PROBLEMS | files)
    judge("batch", "auto", "class", "--out", "out", "--roster", "Grades.csv", cwd=tmp_path)
    page = visit(tmp_path / "out/students/Ada.html", width=320)
    assert page.inner_text("#mark strong") == "50 of 51"
    assert page.locator("header .number").all_inner_texts() == ["0 of 0.5", "0 of 0.5", "50 of 50"]
    row_of_leap = page.locator("tr", has_text="is_leap(2024)").first
    assert row_of_leap.locator("td").all_inner_texts() == ["is_leap(2024)", "True", "None"]
    assert not re.search(r"\b(AC|WA|RTE|CE|null)\b", page.inner_text("main"))
    assert "line 2" in page.inner_text("#not-graded")
    for file in ("students/Ada.html", "index.html"):
        page = visit(tmp_path / "out" / file, width=320)
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert page.locator("img, #injected").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320, file
    assert "- {student: Bo, file: q.py, problem: average}" in page.inner_text("#needs-you")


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
