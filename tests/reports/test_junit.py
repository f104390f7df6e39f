from xml.etree import ElementTree

import pytest
from batch.classroom import WRONG, make_problem
from reports.made_up import MARKUP, MARKUP_AS_SHOWN, check_report, result

from hardcase._judging.results import Evidence, Verdict
from hardcase._report.tables.junit import check_junit, grade_junit


def outcomes(xml):
    root = ElementTree.fromstring(xml.encode())
    tests = list(root.iter("testcase"))
    found = {test.get("name"): "".join(child.tag for child in test) for test in tests}
    for element in (root, *root):
        assert int(element.get("tests")) == len(tests)
        for count, tag in {"failures": "failure", "errors": "error", "skipped": "skipped"}.items():
            assert int(element.get(count)) == list(found.values()).count(tag)
    return found


@pytest.mark.parametrize(
    ("graded", "expected"),
    [
        (result("AC AC AC"), {"sample": "", "small": "", "large": ""}),
        (result("AC TLE"), {"sample": "", "small": "failure", "remaining tests": "skipped"}),
        (result("AC WA JE"), {"sample": "", "small": "failure", "large": "error"}),
        (result("", verdict=Verdict.CE), {"build": "failure", "remaining tests": "skipped"}),
        (result("", verdict=Verdict.JE), {"judge": "error", "remaining tests": "skipped"}),
        (
            result("WA AC AC", verdict=Verdict.AC),
            {"sample": "system-out", "small": "", "large": ""},
        ),
    ],
)
def test_a_grade_fails_in_ci_exactly_when_its_verdict_does(graded, expected):
    assert outcomes(grade_junit(graded)) == expected


def test_a_check_has_a_test_for_each_reference():
    assert outcomes(check_junit([check_report()])) == {
        "test data": "",
        "accepted/fast.py": "",
        "accepted/slow.c": "failure",
        "accepted/a.hs": "skipped",
    }


def test_any_output_leaves_the_file_well_formed():
    evidence = Evidence(stderr="\0\ufffe\udc80]]>")
    xml = grade_junit(result("RTE", message=MARKUP, evidence=evidence, submission="\udcff"))
    failure = ElementTree.fromstring(xml.encode()).find(".//failure")
    assert failure.get("message") == MARKUP_AS_SHOWN
    assert failure.text.endswith("stderr:\n\\x00\\ufffe\\udc80]]>")


def test_the_options_of_grade(judge, tmp_path):
    (tmp_path / "a.py").write_text(WRONG)
    command = ("grade", make_problem(tmp_path), tmp_path / "a.py")
    run = judge(*command, "--junit", tmp_path / "new/j.xml", "--html", tmp_path / "g.html")
    assert run.returncode == 1
    assert outcomes((tmp_path / "new/j.xml").read_text())["negative"] == "failure"
    assert "<mark>-81818</mark>" in (tmp_path / "g.html").read_text("utf-8")

    refused = judge(*command, "--junit", tmp_path / "a.py/j.xml")
    assert (refused.returncode, refused.stdout) == (2, "")
