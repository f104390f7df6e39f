"""A week of a course through the real command, from Moodle's download to the files to upload."""

import csv
import json
import zipfile

import pytest
from batch.classroom import RIGHT, SUM_YAML, WRONG, rows_of
from support import write_tree

DOUBLE = "print(2 * int(input()))\n"
COURSE = """\
format: 1
problems:
  sum: {weight: 3, aliases: [first]}
  double: {weight: 1}
deadline: 2026-03-01
late_penalty: {percent_per_day: 10}
overrides:
  - {student: cy@example.org, problem: sum, points: 1.5, reason: Only the sign is wrong}
files:
  - {student: Cy Ng, file: q2.py, problem: double}
"""
WORKSHEET = """\
\ufeffIdentifier;Full name;Email address;Grade;Maximum Grade;Last modified (submission)\r
Participant 11;Ada Lind;ada@example.org;{};20,00;"Sunday, 1 March 2026, 11:59 PM"\r
Participant 12;Bo Ek;bo@example.org;{};20,00;"Tuesday, 3 March 2026, 12:00 AM"\r
Participant 13;Cy Ng;cy@example.org;{};20,00;-\r
Participant 14;Di Oz;di@example.org;{};20,00;-\r
Participant 15;=Ed Py;ed@example.org;;20,00;-\r
"""
NOTEBOOK = {"cells": [{"cell_type": "code", "source": ["%pip install x\n", DOUBLE]}]}


def moodle(student, file, plugin="file"):
    return f"class/{student}_assignsubmission_{plugin}/{file}"


@pytest.fixture(scope="module")
def week(judge, tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    files = {
        "set/sum/sample/1.in": "1 2\n",
        "set/sum/sample/1.ans": "3\n",
        "set/sum/secret/1.in": "-70707 -11111\n",
        "set/sum/secret/1.ans": "-81818\n",
        "set/double/sample/1.in": "21\n",
        "set/double/sample/1.ans": "42\n",
        "course.yaml": COURSE,
        moodle("Ada Lind_11", "q1.py"): RIGHT,
        moodle("Ada Lind_11", "q2.py"): 'print(2 * int(input("A number ")))\n',
        moodle("Bo Ek_12", "first.py"): RIGHT,
        moodle("Bo Ek_12", "Untitled.ipynb"): json.dumps(NOTEBOOK),
        moodle("Cy Ng_13", "q1.py"): WRONG,
        moodle("Cy Ng_13", "q2.py"): "print('no')\n",
        moodle("Di Oz_14", "sum.docx"): "",
        moodle("Di Oz_14", "onlinetext.html", "onlinetext"): (
            "<p>if 1 &lt; 2:</p><p>&nbsp; print(2 * int(input()))</p>"
        ),
        moodle("Zed Qi_99", "double.py"): DOUBLE,
    }
    write_tree(folder, files)
    (folder / "grades.csv").write_bytes(WORKSHEET.format(*[""] * 4).encode())
    command = ("batch", "auto", "class", "--root", "set", "--out", "out")
    command += ("--roster", "grades.csv", "--json")
    first = judge(*command, "--course", "course.yaml", "--allow-prompts", cwd=folder)
    assert first.returncode == 0, first.stderr
    return folder / "out", judge(*command, cwd=folder)


def test_files_are_matched_by_alias_and_by_sample_and_the_row_says_so(week):
    rows = rows_of(week[0])
    assert {name: row["verdict"] for name, row in rows.items()} == {
        "Ada Lind_11/sum": "AC",
        "Ada Lind_11/double": "AC",
        "Bo Ek_12/sum": "AC",
        "Bo Ek_12/double": "AC",
        "Cy Ng_13/sum": "WA",
        "Cy Ng_13/double": "WA",
        "Di Oz_14/double": "AC",
        "Zed Qi_99/double": "AC",
    }
    assert rows["Ada Lind_11/sum"]["notes"] == [
        "matched by the samples: q1.py passes 1 of 1 sample of sum"
    ]
    assert rows["Bo Ek_12/sum"]["notes"] == []
    assert rows["Cy Ng_13/double"]["notes"] == ["the teacher assigned q2.py to double"]


def test_a_rerun_without_the_course_option_keeps_the_overrides_and_grades_nothing(week):
    out, rerun = week
    assert "as the last run did" in rerun.stderr
    assert "keeping --allow-prompts from the last run" in rerun.stderr
    assert json.loads(rerun.stdout)["graded"] == 0
    with open(out / "students.csv", encoding="utf-8-sig", newline="") as file:
        totals = {row["student"]: row["total"] for row in csv.DictReader(file)}
    expected = {"Ada Lind": "4", "Bo Ek": "3.2", "Cy Ng": "1.5", "Di Oz": "1", "Zed Qi": "1"}
    assert totals == expected | {"'=Ed Py": "0"}


def test_the_worksheet_comes_back_with_the_marks_and_all_else_unchanged(week):
    out, rerun = week
    filled = WORKSHEET.format("20,00", "16,00", "7,50", "")
    assert (out / "upload" / "grades.csv").read_bytes() == filled.encode()
    summary = json.loads(rerun.stdout)
    assert [each["student"] for each in summary["unmatched"]] == ["Zed Qi_99"]
    assert [each["student"] for each in summary["upload"]["left_alone"]] == ["=Ed Py", "Di Oz"]


def test_a_file_that_was_not_graded_shows_wherever_the_mark_does(week):
    out, rerun = week
    summary = json.loads(rerun.stdout)
    assert [(each["student"], each["file"]) for each in summary["needs_you"]] == [
        *(("Di Oz", "sum.docx"), ("Zed Qi", ""))
    ]
    assert [each["file"] for each in summary["upload"]["not_graded"]] == ["sum.docx"]
    for name in ("index.html", "students.csv", "files.csv", "results.csv", "students/Di-Oz.html"):
        assert "sum.docx" in (out / name).read_text("utf-8"), name
    assert "Your mark is not ready" in (out / "students/Di-Oz.html").read_text("utf-8")


def test_each_student_gets_one_page_with_nothing_secret_and_nobody_else(week):
    with zipfile.ZipFile(week[0] / "upload" / "feedback.zip") as archive:
        pages = {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}
        assert archive.namelist()[0] == "Ada Lind_11_assignsubmission_file_feedback.html"
    assert sorted(pages) == ["11", "12", "13"]
    assert "Only the sign is wrong" in pages["13"]
    assert "Your mark: <strong>16 of 20</strong>" in pages["12"]
    assert "2 days late: 20% off" in pages["12"]
    assert not any(word in pages["13"] for word in ("70707", "81818", "Ada"))


def test_a_failing_input_is_shown_on_request_and_is_no_secret_test(judge, tmp_path):
    problem = SUM_YAML + "input: |\n  a: int -99999..99999999, b: int -99999..99\n"
    files = {"problems/sum.yaml": problem, "reference/sum/accepted/a.py": RIGHT}
    write_tree(tmp_path, files | {"class/cy.py": "print(3)\n"})
    assert judge("gen", cwd=tmp_path).returncode == 0
    run = judge("batch", "sum", "class", "--out", "out", "--failing-inputs", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    page = (tmp_path / "out" / "feedback" / "cy.html").read_text()
    assert "A small input on which it fails" in page
    assert "70707" not in page


def test_a_students_name_tells_no_problem(judge, week, tmp_path):
    files = {
        moodle("Ann Sum_11", "q2.py"): DOUBLE,
        moodle("Bo Sum_12", "sum.py"): RIGHT,
        moodle("Bo Sum_12", "draft.py"): "print('no')\n",
        moodle("Bo Sum_12", "onlinetext.html", "onlinetext"): "<p>print(1)</p>",
    }
    write_tree(tmp_path, files)
    root = week[0].parent / "set"
    done = judge("batch", "auto", "class", "--root", root, "--out", "out", cwd=tmp_path)
    graded = [
        (r["student"], r["problem"], r["verdict"]) for r in rows_of(tmp_path / "out").values()
    ]
    assert sorted(graded) == [
        ("Ann Sum", "double", "AC"),
        ("Bo Sum", "", "CE"),
        ("Bo Sum", "", "CE"),
        ("Bo Sum", "sum", "AC"),
    ]
    assert "onlinetext.html (it passes no problem's sample)" in done.stdout


def test_a_surname_on_a_plain_folder_tells_no_problem(judge, week, tmp_path):
    files = {"Ann Sum/q1.py": RIGHT, "Ann Sum/q2.py": DOUBLE, "Bo Sum/main.py": WRONG}
    write_tree(tmp_path / "class", files)
    root = week[0].parent / "set"
    judge("batch", "auto", "class", "--root", root, "--out", "out", cwd=tmp_path)
    rows = rows_of(tmp_path / "out").values()
    assert sorted((r["student"], r["problem"], r["verdict"]) for r in rows) == [
        ("Ann Sum", "double", "AC"),
        ("Ann Sum", "sum", "AC"),
        ("Bo", "sum", "WA"),
    ]
