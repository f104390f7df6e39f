"""The course file, rosters, and the way from scores to marks."""

from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from reports.made_up import row

from hardcase._contest.course_file import read_course
from hardcase._contest.roster_file import read_roster
from hardcase._contest.upload import filled_worksheet
from hardcase._errors import UsageError
from hardcase._intake.course_systems import read_label
from hardcase._workflows.batch.class_review import marks_of_rows
from hardcase._workflows.batch.rows import ProblemInfo

PROBLEMS = {"sum": ProblemInfo(name="sum", title="Sum", tests=(), max_score=1.0)}
SUMMARY = SimpleNamespace(problems=PROBLEMS, broken={})
CANVAS = """\
Student,ID,SIS Login ID,Section,Week 2 (70),Week 3 (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,"1,000.00",(read only)
"Lind, Ada",123,007,"A ""1""
B",4.00,{},80.00
"Lind, Ada",124,ada2,A,,{},
"Ek, Bo",125,bo,A,,EX,
"""
MOODLE = """\
Identifier,Full name,Group,Grade,Maximum Grade,Grade can be changed
Participant 1,Ada Lind,Red,{},10.00,Yes
Participant 2,Bo Ek,Red,{},10.00,Yes
Participant 3,Cy Ng,Blue,,10.00,No
"""


def handed_in(exported_name, verdicts="AC AC AC"):
    label, made = read_label(exported_name), row(exported_name, verdicts)
    who = {"student": label.student, "submitter": label.submitter, "submitter_number": label.number}
    submission = replace(made.submission, **who, handed_in_at=label.time, late=label.late)
    return replace(made, submission=submission)


@pytest.fixture
def marked(tmp_path):
    def marked(rows, course="", roster=None, column=None, encoding="utf-8"):
        (tmp_path / "course.yaml").write_text(f"format: 1\n{course}")
        rules = read_course(tmp_path / "course.yaml")
        if roster:
            (tmp_path / "roster.csv").write_bytes(roster.encode(encoding))
            roster = read_roster(tmp_path / "roster.csv", column, needs_times=bool(rules.deadline))
        marks = marks_of_rows(rows, (), SUMMARY, rules, roster, print)
        sheet = filled_worksheet(roster, marks, rules) if roster and roster.system else None
        return marks.students, sheet

    return marked


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_canvas_is_matched_by_number_and_gets_nothing_but_the_new_marks(marked, encoding):
    rows = [handed_in("lindada_LATE_124_456789_a.py"), handed_in("ekbo_125_456790_a.py")]
    course = "late_penalty: {percent: 25}\nnothing_handed_in: zero"
    _, sheet = marked(rows, course, CANVAS.format("3", ""), "week 3", encoding)
    assert sheet.content == (
        "Student,ID,SIS Login ID,Section,Week 3 (71)\n,,,,Manual Posting\n"
        '    Points Possible,,,,"1,000.00"\n"Lind, Ada",123,007,"A ""1""\nB",0.00\n'
        '"Lind, Ada",124,ada2,A,750.00\n'
    ).encode(encoding)
    assert sheet.left_alone == [("Ek, Bo", "excused in Canvas")]
    assert sheet.replaced == [("Lind, Ada", "the file had 3")]


def test_a_deadline_with_canvas_says_what_counts_as_late(marked, capsys):
    marked([handed_in("lindada_124_456789_a.py")], "deadline: 2026-03-01", CANVAS, "week 3")
    assert "only what it marks as late is late" in capsys.readouterr().out


def test_canvas_needs_to_be_told_which_assignment(marked):
    with pytest.raises(UsageError, match=r"--column must name .* Week 2 \(70\), Week 3 \(71\)"):
        marked([], roster=CANVAS)


def test_a_moodle_group_marks_its_members_and_not_the_participant_with_its_number(marked):
    names = ("Red_3", "Green_2", "Cy Ng_3")
    students, sheet = marked(
        [handed_in(f"{n}_assignsubmission_file") for n in names], "", MOODLE.format("", "")
    )
    assert sheet.content.decode() == MOODLE.format("10.00", "10.00")
    assert sheet.left_alone == [("Cy Ng", "Moodle has locked the grade")]
    assert [s.unmatched for s in students if s.unmatched] == ["number 2 is Bo Ek's in roster.csv"]


def test_a_worksheet_in_another_language_and_code_page(marked):
    text = "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in7;Jörg Öz;{};10\n"
    rows = [handed_in("Jörg Öz_7_assignsubmission_file")]
    _, sheet = marked(rows, "", text.format(""), "Bewertung", "cp1252")
    assert sheet.content == text.format("10,00").encode("cp1252")


def test_a_name_that_two_students_have_is_not_guessed_but_can_be_stated(marked):
    roster = "Class 3b\n\nSurname;First name;Username\nLind;Ada;al1\nLind;Ada;al2\nEk;Bo;be\n"
    rows = [row("ada lind", "AC AC AC"), row("EK_bo", "AC AC AC")]
    students, _ = marked(rows, roster=roster)
    assert [(s.detail, s.total) for s in students if s.entry] == [("al1", 0), ("al2", 0), ("be", 1)]
    students, _ = marked(rows, "students: {ada lind: al2}", roster)
    assert [(s.detail, s.total) for s in students] == [("al1", 0), ("al2", 1), ("be", 1)]


@pytest.mark.parametrize(("rule", "total"), [("first", 0), ("best", 0.9), ("last", 0.7)])
def test_which_attempt_counts_and_what_lateness_costs(marked, rule, total):
    days = {"09": "AC AC AC", "01": "AC WA AC", "02": "AC AC AC"}
    rows = [handed_in(f"L_al_attempt_2026-03-{d}-10-00-00_a.py", v) for d, v in days.items()]
    course = (
        f"attempt: {rule}\ndeadline: 2026-03-01\nlate_penalty: {{percent_per_day: 10, at_most: 30}}"
    )
    (student,), _ = marked(rows, course)
    assert student.total == pytest.approx(total)
    (student,), _ = marked(
        rows[:1], course + "\noverrides: [{student: al, deadline: 2026-03-09, reason: Ill}]"
    )
    assert student.total == 1


EXTENDED = """\
Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Feedback comments
Participant 1,Ada L.,"{}",{},10.00,"Wednesday, 4 March 2026, 9:00 AM",{}
"""


@pytest.mark.parametrize(
    ("day", "mark", "remarks"),
    [
        ("Friday, 6", "10.00", "10 of 10 (deadline 2026-03-06 23:59: extension in Moodle)"),
        ("Monday, 2", "8.00", "8 of 10 (deadline 2026-03-02 23:59: extension in Moodle, 2 days"),
    ],
)
def test_moodle_s_number_decides_its_extension_holds_and_it_gets_a_summary(
    marked, day, mark, remarks
):
    status = f"Submitted for grading - Extension granted until: {day} March 2026, 11:59 PM - "
    rows = [handed_in("Ada Lind-Ek_1_assignsubmission_file")]
    course = "deadline: 2026-03-01\nlate_penalty: {percent_per_day: 10}"
    worksheet = EXTENDED.format(status, "", "Neat! Automatic marking: sum 0 of 10.")
    text = marked(rows, course, worksheet)[1].content.decode()
    start = EXTENDED.format(status, mark, f"Neat! Automatic marking: sum {remarks}").rstrip()
    assert text.replace('"Neat', "Neat").startswith(start)


@pytest.mark.parametrize(
    ("text", "encoding", "outcome"),
    [
        ("Name,Surname,Email\nAnna,Rossi,a@example.org", "utf-8", "Anna Rossi"),
        ("Given name,Family name\nGina,Berg", "utf-8", "Gina Berg"),
        ("Full name,Surname\nGina Berg,Berg", "utf-8", "Gina Berg"),
        ("Username;Name\nru1;Ольга Иванова", "cp1251", "Ольга Иванова"),
        ("Username,Name\rm1,José Núñez\rm2,Françoise Hélène", "mac-roman", "line 2: .*not UTF-8"),
        ('username,name\nada,"Ada Lind\nbo,Bo Ek\n', "utf-8", "line 2: a quote is left open"),
        ('username,name\nada,"Ada\nbo,Bo"\n', "utf-8", "line 2: a name goes on"),
        ("username,name\nada,Lind, Ada\n", "utf-8", "line 2 has more cells"),
    ],
)
def test_a_roster_is_read_rightly_or_refused_with_its_line(marked, text, encoding, outcome):
    if outcome.startswith("line"):
        with pytest.raises(UsageError, match=outcome):
            marked([], roster=text, encoding=encoding)
    else:
        assert [each.name for each in marked([], roster=text, encoding=encoding)[0]] == [outcome]


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_workbook_is_a_roster(ending):
    roster = read_roster(Path(__file__).with_name(f"roster.{ending}"), None, needs_times=True)
    assert [(e.line, e.name, e.other_names, e.handed_in_at) for e in roster.entries] == [
        (4, "Ольга Иванова", ("20261234",), datetime(2026, 3, 1, 23, 59)),
        (5, "Pat O'Brien", ("7",), None),
    ]


def test_brightspace_gives_the_time():
    assert read_label("12-5 - Ada - Mar 1, 2025 111 PM").time == datetime(2025, 3, 1, 13, 11)


@pytest.mark.parametrize(
    ("course", "message"),
    [
        ("deadline: 01/02/2026", "course.yaml:2: deadline must be a date and time"),
        ("problems: {a: {aliases: q1}, b: {aliases: Q_1}}", "'Q_1' already stands for a"),
        ("overrides: [{student: ada, problem: sum, points: 8, reason: x}]", "more than the 1 that"),
        ("overrides: [{student: ada, points: 1.5, reason: x}]", "the 1 that the whole is worth"),
        ("rules: {prompts: true}", "allow_prompts"),
        ("overrides: [{student: ada, points: 1}]", "`reason:` is missing"),
        ("overrides: [{student: adda, points: 1, reason: x}]", "no student is called 'adda'"),
        ("overrides: [{student: ada, problem: sun, points: 1, reason: x}]", "no problem 'sun'"),
    ],
)
def test_a_mistake_in_the_course_file_is_named(marked, course, message):
    with pytest.raises(UsageError, match=message):
        marked([row("ada", "AC AC AC")], course)


def test_a_newer_course_file_is_refused(tmp_path):
    (tmp_path / "course.yaml").write_text("format: 2\nsomething: new\n")
    with pytest.raises(UsageError, match="has format 2"):
        read_course(tmp_path / "course.yaml")
