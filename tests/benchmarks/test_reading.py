"""Benchmarks in the ways that they are stored, and as they go wrong."""

import gzip
import io
import json
import os
import pickle
import tracemalloc

import pytest
from benchmarks.records import (
    CODE_CONTESTS,
    EVALPLUS,
    HUMANEVAL,
    MBPP,
    apps,
    lines,
    livecodebench,
    packed,
    taco,
    write_lines,
)
from support import unavailable, write_tree

import hardcase
from hardcase import ProblemError, UsageError
from hardcase._files import records as json_records
from hardcase._problem import plain_data

SECOND = HUMANEVAL | {"task_id": "HumanEval/1", "prompt": "# é\u2028\ndef double(n):\n"}
TWO = lines(HUMANEVAL, SECOND)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", TWO),
        ("a.jsonl", "\ufeff" + TWO.replace("\n", "\r\n\r\n")),
        ("a.jsonl", TWO.encode("utf-16")),
        ("A.JSONL.GZ", gzip.compress(TWO.encode())),
        ("a.json", json.dumps([HUMANEVAL, SECOND], indent=2, ensure_ascii=False)),
    ],
    ids=["plain", "windows", "utf-16", "gzip", "array"],
)
def test_every_way_of_storing_gives_the_same_tasks(tmp_path, name, content):
    path = write_tree(tmp_path, {name: content}) / name
    tasks = hardcase.load_benchmark(path)
    assert [tasks.record(task) for task in tasks] == [HUMANEVAL, SECOND]
    assert hardcase.load_problem(f"{path}#1").statement == SECOND["prompt"]
    assert list(pickle.loads(pickle.dumps(tasks))) == ["HumanEval/0", "HumanEval/1"]


@pytest.mark.parametrize("read_size", range(1, 12))
def test_a_record_may_be_cut_anywhere_between_two_reads(monkeypatch, read_size):
    records = [{"a": [-1.5e10, True, None, float("-inf"), "\u00e9\\\n"], "n": n} for n in range(3)]
    monkeypatch.setattr(json_records, "_READ_CHARACTERS", read_size)
    file = io.BufferedReader(io.BytesIO(json.dumps(records, indent=1).encode()))
    found = [(each.member, each.line, each.value) for each in json_records.read_records(file)]
    assert found == [(n, 2 + 10 * n, record) for n, record in enumerate(records)]


def test_a_task_goes_by_its_usual_spellings_and_no_other_benchmarks(tmp_path):
    humaneval = hardcase.load_benchmark(write_lines(tmp_path / "h.jsonl", HUMANEVAL))
    assert all(task in humaneval for task in ("HumanEval/0", "HumanEval_0", 0, "000"))
    assert "Mbpp/0" not in humaneval
    mbpp = hardcase.load_benchmark(write_lines(tmp_path / "m.jsonl", MBPP))
    assert mbpp["Mbpp/11"].id == "11" and mbpp.get("HumanEval/11") is None
    assert list(hardcase.load_benchmark(write_lines(tmp_path / "t.jsonl", taco(), taco()))) == [
        *"01"
    ]


def test_apps_folders_and_files_in_parts(tmp_path):
    tests = apps([["1", "2"]], [["3"]])["input_output"]
    write_tree(tmp_path, {"test/0042/question.txt": "Add.", "test/0042/input_output.json": tests})
    for spec in (tmp_path / "test/0042", f"{tmp_path}/test#42"):
        assert hardcase.load_problem(spec).judging.cases[0].input.read() == b"1\n2"
    write_tree(tmp_path / "parts", {"test2.jsonl": lines(SECOND), "test.jsonl": lines(HUMANEVAL)})
    assert list(hardcase.load_benchmark(tmp_path / "parts")) == ["HumanEval/0", "HumanEval/1"]


def test_a_benchmark_beside_a_folder_of_tests_does_not_claim_it(tmp_path):
    write_tree(tmp_path, {"a.jsonl": TWO, "0/1.in": "1", "0/1.ans": "2"})
    assert hardcase.load_problem(tmp_path / "0").judging.cases[0].answer.read() == b"2\n"


def test_code_contests_as_parquet_and_as_json_of_its_protocol_buffers(tmp_path):
    try:
        import pyarrow.parquet
    except ModuleNotFoundError:
        unavailable("pyarrow is not installed")
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([CODE_CONTESTS]), tmp_path / "a.parquet")
    problem = hardcase.load_problem(f"{tmp_path}/a.parquet#1_A. Add")
    assert [(case.name, case.public) for case in problem.judging.cases] == [
        *(("public/1", True), ("private/1", False), ("generated/1", False))
    ]
    assert [each.source.language for each in problem.authoring.references] == ["python"]
    listed = {"name": "a", "public_tests": [{"input": "1", "output": "2"}]}
    assert hardcase.problem_from_record(listed).judging.cases[0].answer.read() == b"2"


def test_mbpp_plus_gets_its_tuples_back():
    record = EVALPLUS | {"task_id": "Mbpp/2", "base_input": [[[1], [2]]], "plus_input": {}}
    (case,) = hardcase.problem_from_record(record).judging.cases
    assert plain_data.loads(case.input.read()) == [(1,), (2,)]


def test_an_answer_may_have_any_number_of_digits():
    tests = f'{{"fn_name": "f", "inputs": [[1]], "outputs": [1{"0" * 5000}]}}'
    problem = hardcase.problem_from_record({"input_output": tests})
    assert plain_data.loads(problem.judging.cases[0].answer.read()) == 10**5000


def test_a_pickle_is_never_run(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    record = livecodebench([], []) | {"private_test_cases": packed(MakesAFolder())}
    with pytest.raises(ProblemError, match="never runs"):
        hardcase.problem_from_record(record)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("content", "task", "reason"),
    [
        (TWO, "", r"whole benchmark: name a task, as in .*a.jsonl#HumanEval/0"),
        (TWO, "#HumanEval/2", "has no task 'HumanEval/2'"),
        ("", "#1", "holds no benchmark's tasks"),
        (TWO[:-30], "#1", "line 2: not JSON"),
        (gzip.compress(TWO.encode())[:-12], "#2", "cannot read"),
        (lines({"task_id": 1, "completion": ""}), "#1", "with the keys task_id, completion"),
        (lines(HUMANEVAL | {"test": 5}), "#0", r"Expected `str`, got `int` - at `\$.test`"),
        (lines(HUMANEVAL | {"test": "import unittest"}), "#0", "does not define check"),
        (lines(apps(outputs=[])), "#7", "1 inputs, but 0 outputs"),
        ("[" * 100_000, "#0", "nested too deeply"),
        ("version https://git-lfs.github.com/spec/v1\n", "#0", "Git LFS"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, content, task, reason):
    write_tree(tmp_path, {"a.jsonl": content})
    with pytest.raises((ProblemError, UsageError), match=reason):
        hardcase.load_problem(f"{tmp_path}/a.jsonl{task}")


def test_an_id_that_two_tasks_share_is_refused(tmp_path):
    tasks = hardcase.load_benchmark(write_lines(tmp_path / "a.jsonl", MBPP, MBPP))
    with pytest.raises(ProblemError, match="several tasks"):
        tasks[11]


def test_only_one_task_is_in_memory(tmp_path):
    with gzip.open(tmp_path / "a.jsonl.gz", "wt", compresslevel=1) as file:
        file.writelines(lines(apps(["1 " * 100_000]) | {"id": n}) for n in range(100))
    tracemalloc.start()
    try:
        tasks = hardcase.load_benchmark(tmp_path / "a.jsonl.gz")
        total = sum(len(problem.judging.cases[0].input.read()) for problem in tasks.values())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert total == 20_000_000 and peak < total / 5
