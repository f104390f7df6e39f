import subprocess
import sys
import zipfile

import pytest

from hardcase._blob import FileBlob, tidied
from hardcase._errors import ProblemError
from hardcase._formats.folder.load import next_test_paths
from hardcase._formats.load import load_problem


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("given", "answer", "name"),
    [
        ("#.in", "#.ans", "#"),
        ("#.in", "#.out", "#"),
        ("#.in", "#.a", "#"),
        ("#.IN", "#.OUT", "#"),
        ("#", "#.a", "#"),
        ("#.dat", "#.ans", "#"),
        ("#.in", "#.txt", "#"),
        ("#.input", "#.expected", "#"),
        ("input#.txt", "output#.txt", "#"),
        ("Input_#.TXT", "Answer_#.TXT", "#"),
        ("input#.in", "output#.out", "#"),
        ("input#.txt", "expected_output#.txt", "#"),
        ("in#", "out#", "#"),
        ("test#.txt", "ans#.txt", "#"),
        ("#.in.txt", "#.out.txt", "#"),
        ("test#Input.txt", "test#Output.txt", "test#"),
        ("task.in.#", "task.out.#", "task-#"),
        ("input.#", "output.#", "#"),
        ("input/input#.txt", "output/output#.txt", "#"),
        ("in/#.txt", "out/#.txt", "#"),
        ("test_inputs/#.txt", "test_outputs/#.txt", "test/#"),
        ("in/#.in", "out/#.out", "#"),
        ("#/input.txt", "#/output.txt", "#"),
        ("#/in", "#/ans", "#"),
        ("set 1/main-#.in", "set 1/main-#.ans", "set 1/main-#"),
        ("fill-in-#.in", "fill-in-#.ans", "fill-in-#"),
        ("I.#", "O.#", "#"),
        ("i#.txt", "o#.txt", "#"),
        ("#.i", "#.o", "#"),
        ("i/#", "o/#", "#"),
        ("task.i#", "task.o#", "task-#"),
        ("task.in#", "task.ou#", "task-#"),
        ("task.IN#", "task.OUT#", "task-#"),
        ("#.inp", "#.cor", "#"),
        ("Test#/task.INP", "Test#/task.OUT", "Test#/task"),
        ("тест#.in", "тест#.ans", "тест#"),
    ],
)
def test_namings_in_natural_order(tmp_path, given, answer, name):
    numbers = ["2", "9", "10"]
    make(tmp_path, {given.replace("#", n): f"i{n}\n" for n in numbers})
    make(tmp_path, {answer.replace("#", n): f"a{n}\n" for n in numbers})
    make(tmp_path, dict.fromkeys(["README.md", "main.cpp", "a.out", "._2.in", "__MACOSX/3.in"], ""))
    problem = load_problem(tmp_path)
    assert [
        (case.name, case.input.read(), case.answer.read()) for case in problem.judging.cases
    ] == [(name.replace("#", n), f"i{n}\n".encode(), f"a{n}\n".encode()) for n in numbers]
    assert problem.warnings == ()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_files_read_as_clean_ones(tmp_path, encoding, newline):
    for name in ("1.in", "1.ans"):
        (tmp_path / name).write_bytes(f"2{newline}{newline}é 1".encode(encoding))
    (case,) = load_problem(tmp_path).judging.cases
    assert case.input.read() == case.answer.read() == "2\n\né 1\n".encode()


def test_line_ends_across_chunks():
    assert b"".join(tidied([b"a\r", b"\nb\r", b"\r", b"\nc\r", b"d\r"])) == b"a\nb\nc\nd\n"


def test_binary_data_is_left_alone(tmp_path):
    (tmp_path / "1.in").write_bytes(b"\x03\0\0\0\r\n\xff\r")
    assert FileBlob(tmp_path / "1.in", tidy=True).read() == b"\x03\0\0\0\r\n\xff\r"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["1.in", "input1.txt", "1.ans"], r"1\.in and input1\.txt could both be the input"),
        (["notes.txt"], "has no tests"),
    ],
)
def test_refusals(tmp_path, files, message):
    with pytest.raises(ProblemError, match=message):
        load_problem(make(tmp_path, dict.fromkeys(files, "1\n")))


@pytest.mark.parametrize(
    ("files", "judged", "file"),
    [
        (["1.in", "1.ans", "2.in"], ["1"], "2.in"),
        (["input1.txt", "output1.txt", "input2.txt"], ["1"], "input2.txt"),
        (["1", "1.a", "2"], ["1"], "2"),
        (["I.1", "O.1", "I.2"], ["1"], "I.2"),
        (["2.in"], [], "2.in"),
    ],
)
def test_an_input_without_an_answer_blocks_nothing(tmp_path, files, judged, file):
    problem = load_problem(make(tmp_path, {name: f"{name}\n" for name in files}))
    assert [case.name for case in problem.judging.cases] == judged
    assert [case.input.read().decode() for case in problem.authoring.unanswered] == [f"{file}\n"]
    assert [f"no answer file for {file};" in warning for warning in problem.warnings] == [True]


@pytest.mark.parametrize("file", ["2.q", "q2.txt", "2.in.gz", "more.zip", "1.out", "checker.cpp"])
def test_what_looks_like_a_test_or_a_checker_and_is_not_used_is_named(tmp_path, file):
    make(
        tmp_path,
        dict.fromkeys(["1.in", "1.ans", "sol2.cpp", "1.png", "main.i", "main.o", file], ""),
    )
    problem = load_problem(tmp_path)
    assert [case.name for case in problem.judging.cases] == ["1"]
    assert [f"not used: {file};" in warning for warning in problem.warnings] == [True]


def test_two_namings_side_by_side(tmp_path):
    make(tmp_path, {name: name for name in ("1.in", "1.ans", "I.1", "O.1")})
    answers = [case.answer.read() for case in load_problem(tmp_path).judging.cases]
    assert answers == [b"1.ans\n", b"O.1\n"]


@pytest.mark.parametrize("top", ["", "week 1/tests/"])
def test_a_zip_of_tests(tmp_path, top):
    with zipfile.ZipFile(tmp_path / "sums.zip", "w") as archive:
        archive.writestr(f"{top}1.in", "1 2\r\n")
        archive.writestr(f"{top}1.out", "3")
    problem = load_problem(tmp_path / "sums.zip")
    assert [(case.name, case.answer.read()) for case in problem.judging.cases] == [("1", b"3\n")]
    assert (problem.id, problem.storage.location) == ("sums", tmp_path / "sums.zip")
    assert problem.storage.tests_folder is None


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["9.in", "9.out", "10.in", "sample-1.in", "sample-1.out"], ["11.in", "11.out"]),
        (
            ["input/input07.txt", "output/output07.txt"],
            ["input/input08.txt", "output/output08.txt"],
        ),
        (["I.1", "O.1"], ["I.2", "O.2"]),
        (["easy.in", "easy.ans", "input1.txt"], ["2.in", "2.ans"]),
    ],
)
def test_a_new_test_is_named_like_the_others(tmp_path, files, expected):
    problem = load_problem(make(tmp_path, dict.fromkeys(files, "")))
    assert next_test_paths(problem.storage.tests_folder) == tuple(
        tmp_path / name for name in expected
    )


def test_a_broken_link_is_not_a_silently_missing_test(tmp_path):
    make(tmp_path, {"1.in": "", "1.ans": "", "2.ans": ""})
    (tmp_path / "2.in").symlink_to("gone")
    with pytest.raises(ProblemError, match=r"2\.in is a broken link"):
        load_problem(tmp_path)


def test_ans_wins_over_out_and_a_lone_answer_is_named(tmp_path):
    make(tmp_path, {"1.in": "", "1.out": "mine\n", "1.ans": "right\n", "2.ans": ""})
    (tmp_path / "loop").symlink_to(".")
    problem = load_problem(tmp_path)
    assert [case.answer.read() for case in problem.judging.cases] == [b"right\n"]
    assert "no input file for 2.ans" in problem.warnings[0]


def test_things_lying_about_do_not_become_tests(tmp_path):
    make(tmp_path, {"1.in": "", "1.out": "right\n", "answer.txt": "notes\n"})
    make(tmp_path, dict.fromkeys(["venv/pyvenv.cfg", "venv/x.in", "node_modules/y.in"], ""))
    assert [case.answer.read() for case in load_problem(tmp_path).judging.cases] == [b"right\n"]


def test_samples_are_public(tmp_path):
    make(tmp_path, dict.fromkeys(["sample/1.in", "sample/1.ans", "secret/1.in", "secret/1.a"], ""))
    assert [case.public for case in load_problem(tmp_path).judging.cases] == [True, False]


def test_no_yaml_is_imported(tmp_path):
    make(tmp_path, {"1.in": "", "1.ans": ""})
    code = (
        "import sys; from hardcase._formats.load import load_problem;"
        " load_problem(sys.argv[1]); print('yaml' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]) == b"False\n"
