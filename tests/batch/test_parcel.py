import shutil

import pytest
from support import write_tree

from hardcase._errors import JudgeError
from hardcase._formats.load import load_problem
from hardcase._judging.grade import GradeOptions
from hardcase._workflows.batch.assignments import Assignment
from hardcase._workflows.batch.cluster import parcel

TESTS = {"1.in": "1 2\r\n", "1.ans": "", "2.in": "9 " * 300_000 + "\n", "2.ans": "1 2\n"}


def parcel_of(folder, files):
    write_tree(folder, files)
    return parcel.Parcel(Assignment("sum", load_problem(folder), GradeOptions()))


def test_a_problem_arrives_whole_and_needs_none_of_the_senders_files(tmp_path, monkeypatch):
    monkeypatch.setattr(parcel, "SHIPMENT_BYTES", 1000)
    shipments = list(parcel_of(tmp_path / "sum", TESTS).shipments())
    shutil.rmtree(tmp_path / "sum")
    for shipment in shipments:
        parcel.store_shipment(tmp_path / "arrived", shipment)
    parcel.verify(tmp_path / "arrived")
    cases = parcel.unpack(tmp_path / "arrived").cases
    assert len(shipments) > 2
    assert [(case.input.read(), case.answer.read()) for case in cases] == [
        (b"1 2\n", b""),
        (TESTS["2.in"].encode(), b"1 2\n"),
    ]


def test_the_key_follows_the_content_and_not_the_place(tmp_path):
    key = parcel_of(tmp_path / "a/sum", TESTS).key
    assert parcel_of(tmp_path / "b/sum", TESTS).key == key
    assert parcel_of(tmp_path / "a/sum", TESTS | {"1.ans": "3\n"}).key != key


def test_a_test_that_changes_on_the_way_is_noticed(tmp_path):
    packed = parcel_of(tmp_path / "sum", TESTS)
    write_tree(tmp_path / "sum", {"2.in": "changed\n"})
    for shipment in packed.shipments():
        parcel.store_shipment(tmp_path / "arrived", shipment)
    with pytest.raises(JudgeError, match="changed while"):
        parcel.verify(tmp_path / "arrived")
