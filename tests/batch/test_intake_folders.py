import gzip
import io
import os
import random
import tarfile

import pytest
from batch.classroom import RIGHT, RIGHT_IN_C, WRONG
from batch.week import zipped

from hardcase._errors import UsageError
from hardcase._intake.listing import StudentListing
from hardcase._intake.names import NameDecoder
from hardcase._intake.problem_names import ProblemNames
from hardcase._intake.rules import IntakeRules
from hardcase._intake.submissions import read_submissions
from hardcase._programs.languages import language_named

PROBLEMS = ["grand-line", "book-delivery", "sum", "sum-2"]
DAMAGED_ARCHIVES = 400


def take_in(location, *, auto=False, language=None, encoding=None):
    rules = IntakeRules(
        problems=ProblemNames(PROBLEMS if auto else ["sum"]),
        auto=auto,
        decoder=NameDecoder(encoding),
        language=language and language_named(language),
    )
    found = list(read_submissions(location, rules))
    listings = {each.hand_in.id: each for each in found if isinstance(each, StudentListing)}
    skipped = {each.path: each.reason for each in found if not isinstance(each, StudentListing)}
    assert len(listings) + len(skipped) == len(found)
    return listings, skipped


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


def programs_of(listing):
    """Each program's files. Where one source can be read in several ways, the fullest."""
    return list({each.origin: sorted(each.files) for each in listing.programs}.values())


def files_of(listings):
    return {name: sum(programs_of(each), []) for name, each in listings.items()}  # noqa: RUF017


def reasons_of(listing):
    return "; ".join(f"{file.path}: {file.reason}" for file in listing.files if file.reason)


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
    assert set(skipped) == {"__MACOSX", ".DS_Store", "grades.csv"}
    assert {file.path: file.kind for file in hand_ins["cy"].files} == {
        ".git": "litter",
        "answer.py": "source",
        "report.pdf": "document",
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
        (
            {"a/draft.py": RIGHT, "a/final.py": WRONG, "b/x.py": RIGHT, "b/x (1).py": WRONG},
            ["a", "b"],
        ),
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
    (listing,) = export(files)[0].values()
    assert (listing.hand_in.student, programs_of(listing)[0]) == (student, program)
    assert listing.programs[0].late == any("LATE" in name for name in files)


@pytest.mark.parametrize(
    ("heads", "students"),
    [
        (["Lab 1_first_same", "Lab 1_second_same"], ["first_same", "second_same"]),
        (["Lab_1_a_b", "Lab_1_c"], ["a_b", "c"]),
    ],
)
def test_blackboard_s_title_is_what_all_names_share(export, heads, students):
    found, _ = export({f"{head}_attempt_2025-03-01-10-11-12_a.py": RIGHT for head in heads})
    assert [each.hand_in.student for each in found.values()] == students


@pytest.mark.parametrize(
    ("files", "program"),
    [
        ({"a.py": "b = 1  # as in b.py", "b.py": WRONG}, ["a.py"]),
        ({"a.py": "import b", "b.py": "", "old/b.py": "", "venv/b.py": ""}, ["a.py", "b.py"]),
        ({"a.py": "from b.c import d", "b/__init__.py": "", "b/c.py": "d = 1"}, None),
        (
            {"A.java": "void main() { PrimeTest.f(); }", "PrimeTest.java": "class PrimeTest {}"},
            None,
        ),
        ({"A.java": "void main() { /* see B */ }", "B.java": "class B {}"}, ["A.java"]),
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
def test_a_program_has_the_files_that_it_uses(export, files, program):
    others = {"bob.py": RIGHT, "cy.py": RIGHT}
    hand_ins, _ = export({f"ada/{name}": text for name, text in files.items()} | others)
    own = [each for each in hand_ins["ada"].programs if each.path == next(iter(files))]
    assert sorted(own[-1].files) == (program or sorted(files))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"ada/essay.docx": b"PK"}, "essay.docx: not a source file"),
        ({"ada.scala": "puts 1"}, "ada.scala: not in a language"),
        ({"ada.zip": b"PK\x03\x04 cut off"}, "ada.zip: the archive is damaged"),
        ({"ada.rar": b"Rar!"}, "only zip, tar and tar.gz"),
        ({"ada/main.py": "#" * (5 << 20), "ada/part.py": RIGHT}, "main.py: larger than"),
        ({"ada.zip": zipped({"../main.py": RIGHT})}, "leads out of the archive"),
        (
            {"ada.zip": zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})})},
            "too many archives",
        ),
    ],
)
def test_an_unusable_file_is_listed_with_its_reason(export, files, reason):
    hand_ins, _ = export(files | {"bob.py": RIGHT, "cy.py": RIGHT})
    assert list(hand_ins) == ["ada", "bob", "cy"]
    assert reason in reasons_of(hand_ins["ada"])
    assert not reasons_of(hand_ins["bob"])


def test_links_and_pipes_are_not_opened(tmp_path):
    (tmp_path / "private.py").write_text(RIGHT)
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "ada.py").symlink_to(tmp_path / "private.py")
    (folder / "bob").symlink_to(tmp_path)
    os.mkfifo(folder / "cy.py")
    hand_ins, _ = take_in(folder)
    assert files_of(hand_ins) == {"ada": [], "bob": [], "cy": []}
    assert "link" in reasons_of(hand_ins["ada"]) and "link" in reasons_of(hand_ins["bob"])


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
    assert {
        n: (h.hand_in.student, *(p.named for p in h.programs)) for n, h in hand_ins.items()
    } == {
        "ada_grand-line": ("ada", "grand-line"),
        "bob": ("bob", "book-delivery", "grand-line"),
        "cy": ("cy", "sum-2"),
        "sum/di": ("di", "sum"),
        "sum/ed": ("ed", "sum"),
        "summer": ("summer", None),
        "flo_sum_grand-line": ("flo grand-line", None),
    }


def test_language_settles_only_what_the_names_leave_open(export):
    files = {"ada.py": RIGHT, "bob.c": RIGHT_IN_C, "cy.txt": RIGHT, "README.txt": "Lab 1"}
    hand_ins, skipped = export(files, language="pypy")
    assert {name: h.programs[0].language for name, h in hand_ins.items()} == {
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


def test_a_canvas_program_gets_the_helper_that_was_handed_in_with_it(tmp_path):
    names = ("9000_main.py", "9001_part.py", "9500_main-1.py", "9501_part-1.py", "9502_sum-2.py")
    files = {f"ada_1_{name}": "import part" if "main" in name else name for name in names}
    files["ada_1_9503_a.tar-1.gz"] = gzip.compress(tarred("b.py"))
    (tmp_path / "a.zip").write_bytes(zipped(files))
    programs = {p.path: p for p in take_in(tmp_path / "a.zip", auto=True)[0]["ada_1"].programs}
    assert programs["main.py"].files["part.py"] == b"9001_part.py"
    assert programs["main-1.py"].files["part.py"] == b"9501_part-1.py"
    assert programs["sum-2.py"].named == "sum-2"
    assert "a.tar-1.gz/b.py" in programs


def tarred(name):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(RIGHT)
        archive.addfile(entry, io.BytesIO(RIGHT.encode()))
    return content.getvalue()


def test_no_damage_to_a_students_archive_reaches_the_rest_of_the_class(tmp_path):
    originals = [
        zipped({"é/main.py": RIGHT, "a.zip": zipped({"b.py": ""})}),
        tarred("é/main.py")[:2048],
    ]
    rng = random.Random(0)
    for number in range(DAMAGED_ARCHIVES):
        content = bytearray(originals[number % 2])
        for _ in range(rng.randint(1, 4)):
            content[rng.randrange(len(content))] = rng.choice((0, 255, rng.randrange(256)))
        (tmp_path / f"{number}.zip").write_bytes(content)
    hand_ins, _ = take_in(tmp_path)
    assert len(hand_ins) == DAMAGED_ARCHIVES
    assert sum(bool(each.programs) for each in hand_ins.values()) > DAMAGED_ARCHIVES / 10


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
    assert [(p.path, p.is_auxiliary) for p in found["bo"].programs] == [
        ("main.rb", True),
        ("sum.py", False),
    ]
    assert [p.language for name in ("ada", "di") for p in found[name].programs] == ["c", "perl"]
    assert "not in a language that this judge knows" in reasons_of(found["cy"])
