import io
import os
import random
import tarfile
import zipfile

import pytest
from batch.classroom import RIGHT, RIGHT_IN_C, WRONG

from hardcase._errors import UsageError
from hardcase._intake.hand_in import HandIn
from hardcase._intake.names import NameDecoder
from hardcase._intake.problem_names import ProblemNames
from hardcase._intake.rules import IntakeRules
from hardcase._intake.submissions import read_submissions
from hardcase._programs.languages import language_named

PROBLEMS = ["grand-line", "book-delivery", "sum", "sum-2"]
DAMAGED_ARCHIVES = 400


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def take_in(location, *, auto=False, language=None, encoding=None):
    rules = IntakeRules(
        problems=ProblemNames(PROBLEMS if auto else ["sum"]),
        auto=auto,
        decoder=NameDecoder(encoding),
        language=language and language_named(language),
    )
    found = list(read_submissions(location, rules))
    hand_ins = [item for item in found if isinstance(item, HandIn)]
    assert len({hand_in.id for hand_in in hand_ins}) == len(hand_ins)
    skipped = {item.path: item.reason for item in found if not isinstance(item, HandIn)}
    return {hand_in.id: hand_in for hand_in in hand_ins}, skipped


@pytest.fixture(params=["folder", "zip", "tar.gz"])
def export(request, tmp_path):
    """Read the same files as a folder and as each kind of archive."""

    def read(files, **options):
        files = {k: v.encode() if isinstance(v, str) else v for k, v in files.items()}
        location = tmp_path / f"class.{request.param}"
        if request.param == "zip":
            location.write_bytes(zipped(files))
            return take_in(location, **options)
        folder = location if request.param == "folder" else tmp_path / "packed"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        if request.param == "tar.gz":
            with tarfile.open(location, "w:gz") as archive:
                archive.add(folder, ".")
        return take_in(location, **options)

    return read


def files_of(hand_ins):
    return {name: sorted(hand_in.files) for name, hand_in in hand_ins.items()}


def test_a_file_or_folder_or_zip_for_each_student(export):
    hand_ins, skipped = export(
        {
            "s10.py": RIGHT,
            "s9.c": RIGHT_IN_C,
            "cy/answer.py": RIGHT,
            "cy/report.pdf": b"%PDF-",
            "cy/.git/hook.py": WRONG,
            "di.zip": zipped({"work/main.py": RIGHT, "__MACOSX/work/._main.py": b"\0"}),
            "ed.py.txt": RIGHT,
            "FLO.PY": RIGHT,
            "__MACOSX/._s10.py": b"\0",
            ".DS_Store": b"\0",
            "grades.csv": "a,b",
        }
    )
    assert list(files_of(hand_ins).items()) == [
        ("cy", ["answer.py"]),
        ("di", ["main.py"]),
        ("ed", ["ed.py"]),
        ("FLO", ["FLO.PY"]),
        ("s9", ["s9.c"]),
        ("s10", ["s10.py"]),
    ]
    assert set(skipped) == {
        *("__MACOSX", ".DS_Store", "grades.csv", "cy/report.pdf", "cy/.git", "di.zip/__MACOSX")
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"hw/ada.py": RIGHT, "hw/bob.py": RIGHT, "__MACOSX/hw/._a": ""}, ["ada", "bob"]),
        ({"hw/all/ada/main.py": RIGHT, "hw/all/bob/main.py": RIGHT}, ["ada", "bob"]),
        ({"hw/ada.c": RIGHT_IN_C, "hw/bob.c": "not a program"}, ["ada", "bob"]),
        ({"hw/main.py": RIGHT, "hw/bob.py": WRONG}, ["bob", "main"]),
        ({"ada/main.py": "import part", "ada/part.py": RIGHT}, ["ada"]),
        ({"ada/src/Main.java": "class Main { void main() {} }"}, ["ada"]),
        ({"ada.py": RIGHT, "ada.c": RIGHT_IN_C}, ["ada.c", "ada.py"]),
        (
            {"a/1.py": RIGHT, "a/2.py": WRONG, "b/1.py": RIGHT, "b/2.py": WRONG, "c/1.py": RIGHT},
            ["a/1", "a/2", "b/1", "b/2", "c/1"],
        ),
    ],
)
def test_the_layout_is_recognised(export, files, expected):
    assert list(export(files)[0]) == expected


@pytest.mark.parametrize(
    ("files", "student", "program"),
    [
        pytest.param(
            {
                "Ada Lind_4711_assignsubmission_file/sum.py": RIGHT,
                "Ada Lind_4711_assignsubmission_onlinetext/onlinetext.html": "<p>",
            },
            "Ada Lind",
            ["sum.py"],
            id="moodle",
        ),
        pytest.param(
            {"Ada Lind_4711_assignsubmission_file_sum.py": RIGHT},
            "Ada Lind",
            ["sum.py"],
            id="moodle-flat",
        ),
        pytest.param(
            {
                "lindada_LATE_123_456789_main-1.py": "import part",
                "lindada_LATE_123_456790_part-2.py": RIGHT,
            },
            "lindada",
            ["main.py", "part.py"],
            id="canvas",
        ),
        pytest.param(
            {
                "Lab 1_alind_attempt_2025-03-01-10-11-12.txt": "Name: Ada",
                "Lab 1_alind_attempt_2025-03-01-10-11-12_my_sum.py": RIGHT,
            },
            "alind",
            ["my_sum.py"],
            id="blackboard",
        ),
        pytest.param(
            {"1234-567 - Ada Lind - Mar 1, 2025 1011 AM/sum.py": RIGHT, "index.html": "<p>"},
            "Ada Lind",
            ["sum.py"],
            id="brightspace",
        ),
        pytest.param(
            {
                "assignment_1_export/submission_7/a.py": RIGHT,
                "assignment_1_export/submission_metadata.yml": (
                    "submission_7:\n  :submitters:\n  - :name: Ada Lind\n    :sid: '1'\n"
                    "  :created_at: !ruby/object:Time {at: 1}\n"
                ),
            },
            "Ada Lind",
            ["a.py"],
            id="gradescope",
        ),
    ],
)
def test_course_systems(export, files, student, program):
    (hand_in,) = export(files)[0].values()
    assert (hand_in.student, sorted(hand_in.files), hand_in.fault) == (student, program, "")
    assert ("late" in hand_in.notes) == any("LATE" in name for name in files)


@pytest.mark.parametrize(
    ("files", "program"),
    [
        ({"main.py": RIGHT, "draft.py": WRONG}, ["main.py"]),
        ({"sum.py": RIGHT, "main.py": WRONG}, ["sum.py"]),
        ({"mine.py": RIGHT, "main.py": "\n"}, ["mine.py"]),
        ({"mine.py": RIGHT, "test_mine.py": "import mine"}, ["mine.py"]),
        ({"mine.py": RIGHT, "mine.zip": zipped({"mine.py": RIGHT})}, ["mine.py"]),
        ({"mine.py": RIGHT, "venv/lib/main.py": WRONG}, ["mine.py"]),
        ({"solution.py": RIGHT, "old.py": "import sys  # an old solution"}, ["solution.py"]),
        ({"a.py": "from b.c import d", "b/__init__.py": "", "b/c.py": "d = 1"}, None),
        (
            {
                "run.cpp": '#include "api.h"\nint main() { return n::add(); }',
                "api.h": "namespace n { int add(); }",
                "sums.cpp": "namespace n {\n  int add() { return 0; }\n}",
            },
            None,
        ),
        ({"a.c": RIGHT_IN_C, "scrap.c": "int unfinished("}, ["a.c"]),
    ],
)
def test_the_program_is_told_from_what_lies_beside_it(export, files, program):
    others = {"bob.py": RIGHT, "cy.py": RIGHT}
    hand_ins, _ = export({f"ada/{name}": text for name, text in files.items()} | others)
    assert sorted(hand_ins["ada"].files) == (program or sorted(files))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"ada/essay.docx": b"PK"}, "no source file among 1 file: essay.docx"),
        ({"ada.scala": "puts 1"}, "ada.scala: not in a language"),
        ({"ada.zip": b"PK\x03\x04 cut off"}, "ada.zip: the archive is damaged"),
        ({"ada.rar": b"Rar!"}, "only zip, tar and tar.gz"),
        ({"ada/one.py": RIGHT, "ada/two.py": WRONG}, "2 programs (one.py, two.py)"),
        ({"ada/main.py": "#" * (5 << 20), "ada/part.py": RIGHT}, "main.py: larger than"),
        ({"ada.zip": zipped({"../main.py": RIGHT})}, "leads out of the archive"),
        (
            {"ada.zip": zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})})},
            "too many archives",
        ),
    ],
)
def test_an_unusable_hand_in_keeps_its_row_and_gives_its_reason(export, files, reason):
    hand_ins, _ = export(files | {"bob.py": RIGHT, "cy.py": RIGHT})
    assert list(hand_ins) == ["ada", "bob", "cy"]
    assert reason in hand_ins["ada"].fault
    assert not hand_ins["bob"].fault


def test_links_and_pipes_are_not_opened(tmp_path):
    (tmp_path / "private.py").write_text(RIGHT)
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "ada.py").symlink_to(tmp_path / "private.py")
    (folder / "bob").symlink_to(tmp_path)
    os.mkfifo(folder / "cy.py")
    hand_ins, _ = take_in(folder)
    assert {name: bool(h.fault) and not h.files for name, h in hand_ins.items()} == {
        "ada": True,
        "bob": True,
        "cy": True,
    }
    assert "link" in hand_ins["ada"].fault and "link" in hand_ins["bob"].fault


def test_auto_takes_the_problem_from_the_path(export):
    hand_ins, _ = export(
        {
            "ada_grand-line.py": RIGHT,
            "bob/GrandLine.py": RIGHT,
            "bob/book_delivery (1).py": WRONG,
            "cy/sum-2/main.py": RIGHT,
            "sum/di.py": RIGHT,
            "sum/ed/main.py": RIGHT,
            "summer.py": RIGHT,
            "flo_sum_grand-line.py": RIGHT,
        },
        auto=True,
    )
    assert {name: (h.student, h.problem) for name, h in hand_ins.items()} == {
        "ada_grand-line": ("ada", "grand-line"),
        "bob/grand-line": ("bob", "grand-line"),
        "bob/book-delivery": ("bob", "book-delivery"),
        "cy/sum-2": ("cy", "sum-2"),
        "sum/di": ("di", "sum"),
        "sum/ed": ("ed", "sum"),
        "summer": ("summer", None),
        "flo_sum_grand-line": ("flo grand-line", None),
    }


def test_under_auto_a_broken_answer_keeps_its_row_and_spoils_no_other(export):
    hand_ins, _ = export(
        {
            "ada/sum.c": '#include "io.h"\n' + RIGHT_IN_C,
            "ada/io.h": "",
            "ada/grand-line.c": "unfinished",
            "ada/book-delivery.py": "#" * (5 << 20),
            "ada/sum-2.scala": "puts 1",
            "bob/main.py": "import sum",
            "bob/sum.py": RIGHT,
            "bob/grand-line.py": "",
        },
        auto=True,
    )
    assert files_of(hand_ins) == {
        "ada/sum": ["io.h", "sum.c"],
        "ada/grand-line": ["grand-line.c"],
        "ada/book-delivery": [],
        "ada/sum-2": [],
        "bob/sum": ["main.py", "sum.py"],
        "bob/grand-line": ["grand-line.py"],
    }
    assert "larger than" in hand_ins["ada/book-delivery"].fault


def test_language_settles_only_what_the_names_leave_open(export):
    files = {"ada.py": RIGHT, "bob.c": RIGHT_IN_C, "cy.txt": RIGHT, "README.txt": "Lab 1"}
    hand_ins, skipped = export(files, language="pypy")
    assert {name: h.language for name, h in hand_ins.items()} == {
        "ada": "pypy",
        "bob": "c",
        "cy": "pypy",
    }
    assert list(skipped) == ["README.txt"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp850", ["José Muñoz", "Jürgen"]),
        ("cp866", ["Иванов", "Пётр"]),
        ("cp932", ["山田太郎", "さくら"]),
        ("utf-8", ["Zoë", "李明"]),
    ],
)
def test_names_in_a_code_page(tmp_path, encoding, names):
    raw = [name.encode(encoding) for name in names]
    placeholders = [letter * len(name) for letter, name in zip("QZ", raw, strict=True)]
    content = zipped({f"{placeholder}.py": RIGHT for placeholder in placeholders})
    for placeholder, name in zip(placeholders, raw, strict=True):
        content = content.replace(placeholder.encode(), name)
    (tmp_path / "class.zip").write_bytes(content)
    assert set(take_in(tmp_path / "class.zip")[0]) == set(names)
    assert set(take_in(tmp_path / "class.zip", encoding=encoding)[0]) == set(names)


UUID = "3f2b8c1e-9d4a-4b7e-8a51-0c6d2e7f9a10"


@pytest.mark.parametrize(
    ("name", "submission", "file"),
    [
        (f"lindada_101_5001_Main-{UUID}.java", "lindada_101", "Main.java"),
        ("lindada_101_5001_main-7.py.txt", "lindada_101", "main.py"),
        ("lindada_LATE_1_5_main.py", "lindada_1", "main.py"),
        ("李明_101_5001_main-1.py", "李明_101", "main.py"),
        ("_101_5001_main-1.py", "_101", "main.py"),
        ("anon_aB3xZ_5001_main-1.py", "anon_aB3xZ", "main.py"),
        ("LATE_anon_aB3xZ_5001_main.py", "anon_aB3xZ", "main.py"),
        ("lind_ada101_question_7_5001_main-2.py", "lind_ada101_question_7", "main.py"),
        ("Participant_77_assignsubmission_file/a.py", "Participant_77", "a.py"),
        ("Team 2_31_assignsubmission_file_Main.java", "Team 2_31", "Main.java"),
        ("Default group_assignsubmission_file_Main.java", "Default group", "Main.java"),
    ],
)
def test_each_name_that_canvas_and_moodle_write(tmp_path, name, submission, file):
    (tmp_path / "class.zip").write_bytes(zipped({name: RIGHT}))
    assert files_of(take_in(tmp_path / "class.zip")[0]) == {submission: [file]}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("100_9000_sum.py", "LATE_100_9555_sum-1.py"),
        ("100_9000_sum.py", "LATE_100_9555_fixed.py"),
        ("100_9000_mine.py", "100_10555_mine-1.py"),
        ("100_9000_main-1.py", "100_9555_main-2.py"),
        ("100_9000_mine-7.py", f"100_9555_mine-{UUID}.py"),
    ],
)
def test_the_latest_canvas_attempt_is_graded(tmp_path, earlier, later):
    (tmp_path / "a.zip").write_bytes(zipped({f"ada_{later}": RIGHT, f"ada_{earlier}": WRONG}))
    found, skipped = take_in(tmp_path / "a.zip")
    assert list(found["ada_100"].files.values()) == [RIGHT.encode()]
    assert found["ada_100"].notes == ("late",) * ("LATE" in later)
    assert skipped == {f"ada_{earlier}": "an earlier attempt"}


def test_a_students_own_numbers_are_not_attempts(tmp_path):
    files = {
        "ada_1_9000_try-1.py": RIGHT,
        "ada_1_9001_try-2.py": WRONG,
        "bo_2_9002_sum-2.py": RIGHT,
    }
    (tmp_path / "a.zip").write_bytes(zipped(files))
    found, _ = take_in(tmp_path / "a.zip", auto=True)
    assert [found[f"ada_1/try-{n}.py"].problem for n in (1, 2)] == [None, None]
    assert found["bo_2/sum-2"].problem == "sum-2"


def test_every_rival_program_is_counted(tmp_path):
    files = {"ada/sum_a.py": RIGHT, "ada/sum_b.py": WRONG, "ada/c.py": "print(1)", "bo.py": RIGHT}
    (tmp_path / "a.zip").write_bytes(zipped(files))
    assert "it holds 3 programs" in take_in(tmp_path / "a.zip")[0]["ada"].fault


def test_no_damage_to_a_students_archive_reaches_the_rest_of_the_class(tmp_path):
    tarred = io.BytesIO()
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        entry = tarfile.TarInfo("é/main.py")
        entry.size = len(RIGHT)
        archive.addfile(entry, io.BytesIO(RIGHT.encode()))
    originals = [
        zipped({"é/main.py": RIGHT, "a.zip": zipped({"b.py": ""})}),
        tarred.getvalue()[:2048],
    ]
    rng = random.Random(0)
    for number in range(DAMAGED_ARCHIVES):
        content = bytearray(originals[number % 2])
        for _ in range(rng.randint(1, 4)):
            content[rng.randrange(len(content))] = rng.choice((0, 255, rng.randrange(256)))
        (tmp_path / f"{number}.zip").write_bytes(content)
    hand_ins, _ = take_in(tmp_path)
    assert len(hand_ins) == DAMAGED_ARCHIVES
    assert all(bool(hand_in.fault) != bool(hand_in.files) for hand_in in hand_ins.values())


def test_a_damaged_export_is_refused(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"ada.py": RIGHT})[:-30])
    with pytest.raises(UsageError, match=r"class\.zip: the archive is damaged"):
        take_in(tmp_path / "class.zip")


def test_files_in_secondary_languages_spoil_no_hand_in(export):
    found, _ = export(
        {
            "ada/main.c": RIGHT_IN_C,
            "ada/main.d": "main.o: main.c\n",
            "ada/demo.ts": b"G\0\x11" * 700_000,
            "bo/sum.py": RIGHT,
            "bo/main.rb": "puts 4",
            "cy/main.pl": "main :- write(3).\n",
            "di/main.pl": "print 3;\n",
        }
    )
    assert [(found[name].language, *found[name].files) for name in ("ada", "bo", "di")] == [
        ("c", "main.c"),
        ("python", "sum.py"),
        ("perl", "main.pl"),
    ]
    assert "not in a language that this judge knows" in found["cy"].fault
