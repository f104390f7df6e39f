import shutil

import pytest
from support import write_tree

from hardcase._errors import JudgeError
from hardcase._formats.load import load_problem
from hardcase._jobs.cluster import packed_problem

TESTS = {"1.in": "1 2\r\n", "1.ans": "", "2.in": "9 " * 300_000 + "\n", "2.ans": "1 2\n"}


def packed_from(folder, files):
    write_tree(folder, files)
    return packed_problem.PackedProblem(load_problem(folder))


def test_a_problem_arrives_whole_and_needs_none_of_the_senders_files(tmp_path, monkeypatch):
    monkeypatch.setattr(packed_problem, "MESSAGE_BYTES", 1000)
    messages = list(packed_from(tmp_path / "sum", TESTS).messages())
    shutil.rmtree(tmp_path / "sum")
    for message in messages:
        packed_problem.store_message(tmp_path / "arrived", message)
    packed_problem.verify(tmp_path / "arrived")
    cases = packed_problem.unpack(tmp_path / "arrived").judging.cases
    assert len(messages) > 2
    assert [(case.input.read(), case.answer.read()) for case in cases] == [
        (b"1 2\n", b""),
        (TESTS["2.in"].encode(), b"1 2\n"),
    ]


def test_the_key_follows_the_content_and_not_the_place(tmp_path):
    key = packed_from(tmp_path / "a/sum", TESTS).key
    assert packed_from(tmp_path / "b/sum", TESTS).key == key
    assert packed_from(tmp_path / "a/sum", TESTS | {"1.ans": "3\n"}).key != key


def test_a_test_that_changes_on_the_way_is_noticed(tmp_path):
    packed = packed_from(tmp_path / "sum", TESTS)
    write_tree(tmp_path / "sum", {"2.in": "changed\n"})
    for message in packed.messages():
        packed_problem.store_message(tmp_path / "arrived", message)
    with pytest.raises(JudgeError, match="changed while"):
        packed_problem.verify(tmp_path / "arrived")
