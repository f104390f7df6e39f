import shutil

import pytest
from support import write_tree

from hardcase._errors import ProblemError, UsageError
from hardcase._formats.load import load_problem

PAIR = {"tests/1.in": "1\n", "tests/1.out": "2\n"}
MARKS = [
    ("task-maker", "task.toml", "time_limit = 1\n"),
    ("DMOJ", "init.yml", "archive: a.zip\ntest_cases: []\n"),
    ("Library Checker", "info.toml", "title = 'A'\ntimelimit = 2.0\n"),
    ("Hydro", "config.yaml", "time: 1000ms\nmemory: 256m\n"),
    ("UOJ", "problem.conf", "use_builtin_judger on\nn_tests 1\n"),
    ("SYZOJ", "data.yml", 'inputFile: "#.in"\n'),
    ("QDUOJ", "info", '{"spj": false, "test_cases": {}}'),
    ("TPS", "problem.json", '{"type": "Batch", "has_checker": true}'),
    ("ejudge", "problem.cfg", "[problem]\nshort_name = A\n"),
    ("Sinol", "config.yml", "title: A\nscores: {1: 100}\n"),
    ("pisek", "config", "[task]\nversion=v3\n"),
]


@pytest.mark.parametrize(("judge", "file", "text"), MARKS)
def test_refused_by_name_however_it_is_reached(tmp_path, judge, file, text):
    write_tree(tmp_path / "contest/a", PAIR)
    (tmp_path / "contest/a" / file).write_text(text.replace("\n", "\r\n"), encoding="utf-16")
    write_tree(tmp_path / "contest/b", PAIR)
    for folder in ("contest", "contest/a"):
        shutil.make_archive(tmp_path / folder.replace("/", "-"), "zip", tmp_path / folder)
    for name in (
        "contest",
        "contest/a",
        "contest/a/tests",
        f"contest/a/{file}",
        "contest.zip",
        "contest-a.zip",
    ):
        with pytest.raises(ProblemError, match=f" an? {judge}"):
            load_problem(tmp_path / name)
    assert len(load_problem(tmp_path / "contest/b").judging.cases) == 1


def test_hydro_is_no_icpc_package_and_fps_is_one_file(tmp_path):
    write_tree(tmp_path, {"h/problem.yaml": "title: A\n", "h/testdata/1.in": "", "x.xml": "<fps>"})
    for name, judge in {
        "h": "Hydro",
        "h/problem.yaml": "Hydro",
        "h/testdata": "Hydro",
        "x.xml": "FPS",
    }.items():
        with pytest.raises(ProblemError, match=f"{judge} .*cannot read yet"):
            load_problem(tmp_path / name)


def test_the_way_out_that_the_message_gives(tmp_path):
    write_tree(
        tmp_path, PAIR | {MARKS[0][1]: MARKS[0][2], "problem.yaml": "format: 1\ntests: tests"}
    )
    assert len(load_problem(tmp_path).judging.cases) == 1


def test_files_that_only_share_a_name_mark_nothing(tmp_path):
    write_tree(
        tmp_path, PAIR | {file: "theme: dark\n" for _, file, _ in MARKS if "orig" not in file}
    )
    assert len(load_problem(tmp_path / "tests").judging.cases) == 1


def test_a_task_of_a_file_that_has_none(tmp_path):
    write_tree(tmp_path, {"p.yaml": "format: 1\nsamples: [{input: 1, output: 2}]"})
    with pytest.raises(UsageError, match=r"p\.yaml holds no benchmark's tasks .* for #2 to name"):
        load_problem(f"{tmp_path}/p.yaml#2")


def test_folders_beside_our_own_problem_file(tmp_path):
    text = "title: A\nlimits: {time: 3}\ntests: tests\n"
    write_tree(tmp_path, PAIR | {"mine/1.in": "", "mine/1.ans": "", "problem.yaml": text})
    with pytest.raises(ProblemError, match="`format: 1` is missing"):
        load_problem(tmp_path)
    (tmp_path / "problem.yaml").write_text("format: 1\n" + text)
    assert [load_problem(tmp_path / name).judging.limits.time_s for name in ("tests", "mine")] == [
        3,
        1,
    ]
