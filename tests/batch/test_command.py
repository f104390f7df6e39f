import json
import os
import sqlite3
from contextlib import closing

import pytest
from batch.classroom import (
    CRASHING,
    RIGHT,
    RIGHT_IN_C,
    SUM_YAML,
    WRONG,
    csv_of,
    make_problem,
    rows_of,
    verdicts_of,
    write_records,
)
from support import write_tree

from hardcase._cli.batch_progress import _ProgressLog


def test_a_class_gets_one_row_each_and_every_report(judge, tmp_path):
    folder, out = tmp_path / "class", tmp_path / "class" / "results"
    write_tree(
        folder,
        {
            "ada.py": RIGHT,
            "bob/sum.c": RIGHT_IN_C,
            "cy.py": WRONG,
            "di.py": CRASHING,
            "ed.c": "int main( {",
            "flo.py": " \n",
            "gus.py": "\0\1\2",
            "hal\x1b[2J.py": "",
            "notes.txt": "",
        },
    )
    problem = make_problem(tmp_path)
    run = judge("batch", problem, folder, "--out", out)

    assert run.returncode == 0, run.stderr
    assert verdicts_of(out) == {
        "ada": "AC",
        "bob": "AC",
        "cy": "WA",
        "di": "RTE",
        "ed": "CE",
        "flo": "CE",
        "gus": "CE",
        "hal\x1b[2J": "CE",
    }
    rows = rows_of(out)
    assert [case["verdict"] for case in rows["cy"]["cases"]] == ["AC", "WA", "AC"]
    assert (rows["cy"]["failed_case"], rows["cy"]["passed"]) == ("negative", 2)
    assert (rows["flo"]["unreadable"], rows["flo"]["message"]) == (True, "flo.py is empty")
    assert not rows["ed"]["unreadable"] and "error" in rows["ed"]["message"]
    assert rows["ada"]["isolation"] in ("namespaces", "landlock")
    table = csv_of(out)
    assert list(table[0])[:4] == ["submission", "problem", "verdict", "score"]
    assert [row["score"] for row in table] == ["1", "1"] + ["0"] * 6
    assert all((out / row["feedback"]).is_file() for row in table)
    assert "notes.txt: not a source file" in run.stdout and "flo.py is empty" in run.stdout
    assert "\x1b" not in run.stdout + run.stderr

    again = judge("batch", problem, folder, "--out", out, "--json").json
    assert (again["schema"], again["submissions"], again["graded"], again["reused"]) == (1, 8, 0, 5)
    assert again["verdicts"] == {"AC": 2, "WA": 1, "RTE": 1, "CE": 4}
    assert {item["path"] for item in again["skipped"]} == {
        *("notes.txt", "results", "flo.py", "gus.py", "hal\x1b[2J.py")
    }
    assert rows_of(out) == rows


def test_auto_grades_several_problems_and_a_broken_one_stops_nothing(judge, tmp_path):
    make_problem(tmp_path)
    absolute = SUM_YAML.replace("-81818", "81818")
    write_tree(tmp_path, {"problems/size.yaml": absolute, "problems/broken.yaml": "format: ["})
    records = [
        {"id": name, "problem": problem, "language": "python", "source": WRONG}
        for name, problem in [
            *(("a", "sum"), ("b", "size"), ("b", "size"), ("c", "broken"), ("d", "sun")),
            *(("e", None), ("size/f", None)),
        ]
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    run = judge("batch", "auto", "in.jsonl", "--out", "out", cwd=tmp_path)

    rows = rows_of(tmp_path / "out")
    assert {name: (row["problem"], row["verdict"], row["score"]) for name, row in rows.items()} == {
        "a": ("sum", "WA", 0),
        "b": ("size", "AC", 1),
        "b#2": ("size", "AC", 1),
        "c": ("broken", "JE", None),
        "d": ("sun", "CE", 0),
        "e": ("", "CE", 0),
        "size/f": ("size", "AC", 1),
    }
    assert "did you mean sum?" in rows["d"]["message"]
    assert run.returncode == 3 and "broken.yaml" in run.stdout


def test_auto_with_a_folder_for_each_problem(judge, tmp_path):
    write_tree(
        tmp_path,
        {
            "set/plus/1.in": "1 -4\n",
            "set/plus/1.ans": "-3\n",
            "set/size/1.in": "1 -4\n",
            "set/size/1.ans": "3\n",
            "class/ada/plus.py": WRONG,
            "class/ada/size.py": WRONG,
            "class/bob_plus.py": RIGHT,
        },
    )
    judge("batch", "auto", "class", "--out", "out", "--root", "set", cwd=tmp_path)
    assert verdicts_of(tmp_path / "out") == {"ada/plus": "WA", "ada/size": "AC", "bob_plus": "AC"}


def test_paths_that_are_not_utf8(judge, tmp_path):
    write_tree(tmp_path, {"p\udce9/t\udce9.in": "1 -4\n", "p\udce9/t\udce9.ans": "-3\n"})
    write_tree(tmp_path, {"class/Jos\udce9.py": WRONG})
    run = judge("batch", "p\udce9", "class", "--out", "o\udce9", "--json", cwd=tmp_path)
    assert run.json["verdicts"] == {"WA": 1}
    assert "--name-encoding" in run.stderr
    assert [row["failed_case"] for row in rows_of(tmp_path / "o\udce9").values()] == ["t\\udce9"]


def test_points_reach_the_gradebook(judge, tmp_path):
    groups = "groups: [{name: negative, points: 30}, {name: large, points: 70}]\n"
    records = write_records(tmp_path / "in.jsonl", {"a": RIGHT, "b": WRONG, "c": "("})
    judge("batch", make_problem(tmp_path, SUM_YAML + groups), records, "--out", tmp_path / "out")
    scores = [(row["score"], row["max_score"]) for row in csv_of(tmp_path / "out")]
    assert scores == [("100", "100"), ("70", "100"), ("0", "100")]


def test_a_missing_compiler_is_no_verdict_and_is_tried_again(judge, tmp_path):
    write_tree(tmp_path, {"class/ada.py": RIGHT, "class/bob.c": RIGHT_IN_C})
    command = ("batch", make_problem(tmp_path), tmp_path / "class", "--out", tmp_path / "out")
    run = judge(*command, env={"PATH": str(tmp_path)})
    assert (run.returncode, verdicts_of(tmp_path / "out")) == (3, {"ada": "AC", "bob": "JE"})
    assert "gcc" in run.stdout and csv_of(tmp_path / "out")[1]["score"] == ""

    run = judge(*command, "--json")
    assert (run.returncode, run.json["graded"], run.json["verdicts"]) == (0, 1, {"AC": 2})


def _store_of(out, version):
    out.mkdir()
    with closing(sqlite3.connect(out / "results.sqlite")) as database:
        application = int.from_bytes(b"hrdc") if version else 0
        database.executescript(
            f"CREATE TABLE t (c); PRAGMA application_id = {application};"
            f" PRAGMA user_version = {version}"
        )


@pytest.mark.parametrize(
    ("prepare", "reason"),
    [
        (lambda out: _store_of(out, 2), "has format 2"),
        (lambda out: _store_of(out, 0), "another program's database"),
        (lambda out: write_tree(out, {"results.sqlite": "not SQLite" * 50}), "is damaged"),
        (lambda out: write_tree(out, {"index.html": "my own"}), "is not from a batch"),
    ],
)
def test_a_results_folder_that_is_not_ours_is_left_alone(judge, tmp_path, prepare, reason):
    out = tmp_path / "out"
    prepare(out)
    before = {path: path.read_bytes() for path in out.iterdir()}
    records = write_records(tmp_path / "in.jsonl", {"a": RIGHT})
    run = judge("batch", make_problem(tmp_path), records, "--out", out)
    assert (run.returncode, "Traceback" in run.stderr) == (2, False)
    assert reason in run.stderr
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("sum", "missing"), "missing"),
        (("sum", "essays"), "essays holds no submission; ada.pdf: not a source file"),
        (("sun", "essays"), "did you mean sum?"),
        (("sum", "essays", "--language", "pyton"), "did you mean python?"),
        (("sum", "essays", "--name-encoding", "hex"), "not a text encoding"),
    ],
)
def test_bad_usage(judge, tmp_path, arguments, reason):
    make_problem(tmp_path)
    write_tree(tmp_path, {"essays/ada.pdf": "%PDF-"})
    run = judge("batch", *arguments, "--out", "out", cwd=tmp_path)
    assert (run.returncode, run.stdout, "Traceback" in run.stderr) == (2, "", False)
    assert reason in run.stderr


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read anything")
def test_a_file_that_we_may_not_read_is_not_the_students_fault(judge, tmp_path):
    write_tree(tmp_path, {"class/ada.py": RIGHT, "class/bob.py": RIGHT})
    (tmp_path / "class/bob.py").chmod(0)
    run = judge("batch", make_problem(tmp_path), tmp_path / "class", "--out", tmp_path / "out")
    assert (run.returncode, verdicts_of(tmp_path / "out")) == (3, {"ada": "AC", "bob": "JE"})


def test_a_log_gets_the_rate_and_the_time_left(capsys, monkeypatch):
    clock = iter([0.0, 1.0, 10.0, 11.0])
    monkeypatch.setattr("hardcase._cli.batch_progress.monotonic", lambda: next(clock))
    log = _ProgressLog("grading", 1000)
    for count in (5, 15, 1):
        log.advance(count)
    assert capsys.readouterr().err == "grading: 20 of 1,000, 2.0 a second, 0:08:10 left\n"


def test_swapped_arguments_get_a_hint(tmp_path, judge):
    write_tree(tmp_path, {"class/ada.py": RIGHT, "tests/1.in": "1 2", "tests/1.ans": "3"})
    done = judge("batch", tmp_path / "class", tmp_path / "tests", "--out", tmp_path / "out")
    assert (done.returncode, "the problem comes before" in done.stderr) == (2, True)


def test_a_broken_line_is_named_once(tmp_path, judge):
    records = write_records(tmp_path / "a.jsonl", {"ada": RIGHT})
    records.write_text("nonsense\n" + records.read_text())
    done = judge(
        "batch", make_problem(tmp_path), records, "--out", tmp_path / "out", "--sandbox", "auto"
    )
    assert "  line 1: not JSON" in done.stdout


def test_rule_options_apply_and_a_change_of_them_regrades(tmp_path, judge):
    records = write_records(tmp_path / "a.jsonl", {"ada": RIGHT.replace("))))", "))) + 1e-7)")})
    command = (
        "batch",
        make_problem(tmp_path),
        records,
        "--out",
        tmp_path / "out",
        "--sandbox",
        "auto",
    )
    for options, verdict in (((), "WA"), (("--tolerance", "1e-5"), "AC")):
        judge(*command, *options)
        assert verdicts_of(tmp_path / "out") == {"ada": verdict}


def test_a_source_in_another_encoding_gets_a_note_and_an_option(tmp_path, judge):
    write_tree(tmp_path, {"tests/1.in": "", "tests/1.ans": "你好"})
    (tmp_path / "ada.py").write_bytes("print('你好' * 2)".encode("gbk"))
    command = (
        "batch",
        tmp_path / "tests",
        tmp_path / "ada.py",
        "--out",
        tmp_path / "out",
        "--sandbox",
        "auto",
    )
    judge(*command)
    assert "--source-encoding" in rows_of(tmp_path / "out")["ada"]["notes"][0]
    (tmp_path / "ada.py").write_bytes("print('你好')".encode("gbk"))
    judge(*command, "--source-encoding", "gbk")
    assert verdicts_of(tmp_path / "out") == {"ada": "AC"}
    assert "is not a text encoding" in judge(*command, "--source-encoding", "hex").stderr
