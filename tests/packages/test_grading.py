import pytest
from packages.building import (
    DOUBLE,
    MODERN,
    WRONG,
    burning,
    cases,
    checker,
    graded,
    package,
    unless,
    write_package,
)

from hardcase._errors import HardcaseError
from hardcase._judging.grade import grade
from hardcase._problem.programs import Source


@pytest.mark.parametrize(
    ("flags", "answer", "output", "verdict"),
    [
        ("", "Yes 1\n", " yES\n\n1", "AC"),
        ("", "1.0\n", "1\n", "WA"),
        ("case_sensitive", "Yes\n", "yes\n", "WA"),
        ("space_change_sensitive", "a b\n", "A B\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("space_change_sensitive", "a b", "a b", "AC"),
        ("float_absolute_tolerance 0.5", "100\n", "1.004e2\n", "AC"),
        ("float_absolute_tolerance 0.5", "100\n", "101\n", "WA"),
        ("float_relative_tolerance 0.5", "100\n", "149\n", "AC"),
        ("float_relative_tolerance 0.5", "0\n", "0.1\n", "WA"),
        ("float_tolerance 0.5", "0 100\n", "0.1 149\n", "AC"),
        ("float_tolerance 0.5", "1\n", "nan\n", "WA"),
    ],
)
def test_the_default_validator(tmp_path, engine, flags, answer, output, verdict):
    files = {"problem.yaml": f"validator_flags: {flags}", "data/secret/a.ans": answer}
    problem = package(tmp_path, files | {"data/secret/a.in": output.encode().hex() + "\n"})
    echo = "import sys; sys.stdout.buffer.write(bytes.fromhex(input()))"
    assert graded(engine, problem, echo).verdict == verdict


def test_every_legacy_validator_must_accept(tmp_path, engine):
    files = {
        "problem.yaml": "validation: custom\nvalidator_flags: x",
        "data/secret/testdata.yaml": "output_validator_flags: y",
        "output_validators/a.py": checker("assert arguments == ['x', 'y']"),
        "output_validators/b/b.py": checker("if n == 2: sys.exit(43)"),
        "output_validators/README": "not a program",
    }
    result = graded(engine, package(tmp_path, files | cases(secret__a=1, secret__b=2)), DOUBLE)
    assert [case.verdict for case in result.cases] == ["AC", "WA"]


@pytest.mark.parametrize(
    "files",
    [
        {"output_validator/v.py": checker("assert {{k}} == 3")},
        {"output_validator/inner/v.py": checker("")},
        {
            "output_validator/__init__.py": "",
            "output_validator/__main__.py": "import rules",
            "output_validator/rules.py": checker(""),
        },
        {
            "output_validator/build": "#!/bin/sh\ncc -o run v.c\n",
            "output_validator/v.c": "#include <stdio.h>\nint main(){return 42+(getchar()!=50);}",
        },
    ],
    ids=["constants", "nested", "module", "build-script"],
)
def test_forms_of_output_validator(tmp_path, engine, files):
    files = {"problem.yaml": MODERN + "constants: {k: 3}", "data/secret/a.ans": "unused", **files}
    problem = package(tmp_path, files | {"data/secret/a.in": "1\n"})
    assert [graded(engine, problem, text).verdict for text in (DOUBLE, WRONG)] == ["AC", "WA"]


def test_a_checker_that_cannot_run_never_gives_a_verdict(tmp_path, judge):
    files = {"problem.yaml": "validation: custom", "output_validators/v.sno": "END"}
    write_package(tmp_path, files | {"a.py": DOUBLE})
    done = judge("grade", tmp_path, tmp_path / "a.py")
    assert done.returncode in (2, 3)
    assert "snobol" in done.stdout + done.stderr


def test_arguments_files_and_included_code(tmp_path, engine):
    files = {
        "problem.yaml": MODERN + "constants: {two: 2}",
        "include/python3/factor.py": "FACTOR = {{two}}",
        "include/default/factor.py": "FACTOR = 0",
        "data/secret/a.yaml": "args: [in/number.txt]",
        "data/secret/a.files/in/number.txt": "1",
    }
    text = "import factor, sys\nprint(factor.FACTOR * int(open(sys.argv[1]).read()))"
    assert graded(engine, package(tmp_path, files), text).verdict == "AC"


@pytest.mark.parametrize("name", ["main.py", "private/main.py", "grader.py"])
def test_an_included_driver_is_the_entry_point(tmp_path, judge, name):
    driver = "import sys\nsys.path.append(sys.path[0] + '/..')\n"
    driver += "from solution import twice\nprint(twice(int(input())))"
    files = {f"include/python3/{name}": driver, "solution.py": "def twice(n): return 2 * n"}
    write_package(tmp_path, files)
    assert judge("grade", tmp_path, tmp_path / "solution.py").returncode == 0


def test_a_driver_may_search_for_the_submission(tmp_path, engine):
    driver = (
        "import pathlib, runpy\nme = pathlib.Path(__file__)\n"
        "(found,) = set(me.parent.parent.rglob('*.py')) - {me}\n"
        "print(runpy.run_path(str(found))['times'](int(open('factor.txt').read())))"
    )
    files = {"include/python3/private/main.py": driver, "include/python3/factor.txt": "2"}
    text = "def times(factor): return factor * int(input())"
    assert graded(engine, package(tmp_path, files), text).verdict == "AC"


def test_only_the_listed_languages_are_taken(tmp_path, engine):
    problem = package(tmp_path, {"problem.yaml": MODERN + "languages: [cpp, kotlin]"})
    with pytest.raises(HardcaseError, match="only cpp"):
        graded(engine, problem, DOUBLE)


def test_every_language_gets_the_same_limits(tmp_path, engine):
    problem = package(tmp_path, {"problem.yaml": "limits: {memory: 100}", ".timelimit": "0.2"})
    result = graded(engine, problem, unless([1], burning(0.3)))
    assert (result.verdict, result.limits.time_s, result.limits.memory_mib) == ("TLE", 0.2, 100)


@pytest.mark.parametrize(("text", "verdict"), [("", "AC"), (MODERN, "OLE")])
def test_only_the_newer_form_counts_stderr_as_output(tmp_path, engine, text, verdict):
    problem = package(tmp_path, {"problem.yaml": text + "limits: {output: 1}"})
    noisy = unless([1], "import sys; sys.stderr.write('x' * 1_500_000)")
    assert graded(engine, problem, noisy).verdict == verdict


def test_the_package_is_left_as_it_was(tmp_path, judge):
    files = {".timelimit": None, "problem.yaml": MODERN, "submissions/accepted/a.py": DOUBLE}
    folder = write_package(tmp_path, files | {"output_validator/v.py": checker("")})

    def snapshot():
        return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}

    before = snapshot()
    assert judge("check", folder).returncode == 0
    assert judge("grade", folder, folder / "submissions/accepted/a.py").returncode == 0
    assert "Double" in judge("show", folder).stdout
    assert snapshot() == before


def test_the_sources_are_in_the_working_folders_of_the_solution_and_the_validator(tmp_path, engine):
    looks = (
        "import glob; assert {open(each).read()[:6] for each in glob.glob('*.py')} >= {'#mine\\n'}"
    )
    files = {
        "problem.yaml": MODERN,
        "include/python3/table.py": "FACTOR = 2",
        "output_validator/check.py": checker(f"{looks}; assert open('own.txt').read() == 'jury'"),
        "output_validator/own.txt": "jury",
    }
    code = b"#mine\nprint(int(open('table.py').read()[-1]) * int(input()))"
    # None of these may stand in for the validator's files.
    forged = {"own.txt": b"x", "input": b"7", "feedback/nextpass.in": b"1"}
    source = Source("mine", {"mine.py": code, **forged}, "python", "mine.py")
    assert grade(engine, package(tmp_path, files), source).verdict == "AC"
