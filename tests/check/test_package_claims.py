"""What each version of the package format takes a submission to claim."""

import pytest
from packages.building import CRASH, DOUBLE, MODERN, WRONG, burning, cases, checker, package, unless
from support import graded, write_tree

from hardcase._workflows.check.run import CheckOptions, check

TESTS = cases(sample__a=0, secret__easy__a=1, secret__hard__a=2)
LOOPS = "while n: pass"


def doing(first, second):
    return f"n = int(input())\nif n == 1:\n    {first}\nif n == 2:\n    {second}\nprint(2 * n)\n"


def checked(engine, folder, files):
    problem = package(folder, {"submissions/accepted/ok.py": DOUBLE} | files)
    report = check(engine, problem, CheckOptions(runs=1))
    return report, {each.name: each for each in report.references}


@pytest.mark.parametrize(
    ("folder", "text", "legacy", "modern"),
    [
        ("accepted", doing("pass", "n = 9"), "failed", "failed"),
        ("wrong_answer", doing("pass", "n = 9"), "ok", "ok"),
        ("wrong_answer", DOUBLE, "failed", "failed"),
        ("wrong_answer", doing("1 / 0", "n = 9"), "failed", "failed"),
        ("time_limit_exceeded", doing("n = 9", LOOPS), "ok", "failed"),
        ("time_limit_exceeded", doing(LOOPS, "n = 9"), "ok", "failed"),
        ("time_limit_exceeded", doing("1 / 0", LOOPS), "failed", "failed"),
        ("run_time_error", doing("n = 9", "1 / 0"), "ok", "failed"),
        ("runtime_error", CRASH, "ok", "ok"),
        ("rejected", WRONG, "ok", "ok"),
        ("brute_force", DOUBLE, "ok", "failed"),
        ("partially_accepted", DOUBLE, "failed", "failed"),
        ("compiler_error", "def", "ok", "ok"),
        ("compiler_error", DOUBLE, "failed", "failed"),
        ("mixed", "# @EXPECTED_RESULTS@: RUN-ERROR, WRONG-ANSWER\n" + WRONG, "ok", "ok"),
        ("mixed", "# @EXPECTED_RESULTS@: TIMELIMIT\n" + WRONG, "failed", "failed"),
        ("drafts", WRONG, "skipped", "skipped"),
    ],
)
@pytest.mark.slow
def test_folders(tmp_path, engine, folder, text, legacy, modern):
    files = {".timelimit": "0.2", f"submissions/{folder}/x.py": text, **TESTS}
    statuses = [
        checked(engine, tmp_path / name, files | {"problem.yaml": head})[1][f"{folder}/x.py"].status
        for name, head in (("legacy", ""), ("modern", MODERN))
    ]
    assert statuses == [legacy, modern]


@pytest.mark.parametrize(("head", "status"), [("", "ok"), (MODERN, "failed")])
def test_a_legacy_multiplier_is_only_advice(tmp_path, engine, head, status):
    files = {
        "problem.yaml": head + "limits: {time_multiplier: 20}",
        ".timelimit": "2",
        "submissions/accepted/x.py": unless([1], burning(0.11)),
    }
    reference = checked(engine, tmp_path, files)[1]["accepted/x.py"]
    assert reference.status == status
    assert "stay within 0.1 s" in (reference.faults + reference.notes)[0]


@pytest.mark.parametrize("head", ["", MODERN])
def test_an_endless_printer_bears_out_a_claim_of_slowness(tmp_path, engine, head):
    flood = "while True: print('x' * 9999)"
    files = {f"submissions/{each}/x.py": flood for each in ("time_limit_exceeded", "rejected")}
    files["problem.yaml"] = head + "limits: {output: 1}"
    report, references = checked(engine, tmp_path, files)
    slow = references["time_limit_exceeded/x.py"]
    assert (report.status, slow.verdict, references["rejected/x.py"].verdict) == (
        "ok",
        "TLE",
        "OLE",
    )
    assert "output limit stops it on secret/a" in slow.notes[0]


def test_a_legacy_claim_goes_by_the_overall_verdict(tmp_path, engine):
    files = {"submissions/wrong_answer/x.py": doing("n = 9", "1 / 0"), **TESTS}
    reference = checked(engine, tmp_path, files)[1]["wrong_answer/x.py"]
    assert reference.status == "ok"
    assert "RTE on secret/hard/a" in reference.notes[0]


@pytest.mark.parametrize(
    ("entries", "fault"),
    [
        ("wrong_answer: {permitted: [AC, WA, RTE]}", None),
        ("wrong_answer/*: {permitted: [AC, WA, RTE]}", "RTE on secret/hard/a"),
        ("{wrong_answer: {permitted: [AC, WA, RTE]}, '*/{x,y}.py': {message: too big}}", None),
        ("wrong_answer: {permitted: [AC, WA, RTE], message: tiny}", "never says 'tiny'"),
        ("wrong_answer: {permitted: [AC, WA, RTE], secret/h*: {required: [RTE]}}", None),
        (
            "wrong_answer: {permitted: [AC, WA, RTE], secret/easy: {required: [RTE]}}",
            "expected RTE on secret/easy, got only AC or WA",
        ),
        ("wrong_answer: {permitted: [AC, WA, RTE], score: [20, 30]}", None),
        ("wrong_answer: {permitted: [AC, WA, RTE], score: 26}", "score of 26, got 25"),
        (
            "wrong_answer: {permitted: [AC, WA, RTE], secret/easy: {score: 50}}",
            "score of 50 on secret/easy, got 25",
        ),
    ],
)
def test_submissions_yaml(tmp_path, engine, entries, fault):
    files = {
        "problem.yaml": MODERN + "type: scoring",
        "data/secret/easy/test_group.yaml": "{max_score: 50, score_aggregation: sum}",
        "data/secret/hard/test_group.yaml": "max_score: 50",
        "output_validator/v.py": checker("if output == '18': write('judgemessage.txt', 'too big')"),
        "submissions/submissions.yaml": entries,
        "submissions/wrong_answer/x.py": doing("n = 9", "1 / 0"),
        **TESTS,
        **cases(secret__easy__b=3),
    }
    faults = checked(engine, tmp_path, files)[1]["wrong_answer/x.py"].faults
    assert len(faults) == bool(fault)
    assert not fault or fault in faults[0]


def test_submissions_that_are_folders_or_cannot_run(tmp_path, engine):
    files = {
        "problem.yaml": MODERN + "constants: {k: 2}",
        "submissions/submissions.yaml": "accepted/two: {entrypoint: b.py}\n"
        "accepted/*.txt: {language: python3}",
        "submissions/accepted/two/a.py": "K = {{k}}",
        "submissions/accepted/two/b.py": "import a\nprint(a.K * int(input()))",
        "submissions.json": '{"submissions/accepted/three/": {"entry_point": "z.py"}}',
        "submissions/accepted/three/y.py": WRONG,
        "submissions/accepted/three/z.py": DOUBLE,
        "submissions/accepted/plain.txt": DOUBLE,
        "submissions/accepted/old.sno": "END",
        "submissions/accepted/README": "Words.",
        "input_validators/v.sno": "END",
    }
    report, references = checked(engine, tmp_path, files)
    skipped = {name for name, each in references.items() if each.status == "skipped"}
    assert (report.status, skipped) == ("ok", {"accepted/old.sno", "accepted/README"})
    assert "snobol" in references["accepted/old.sno"].notes[0]
    assert references["accepted/README"].notes == ("its language cannot be told from its name",)
    assert not report.validated
    assert any("v.sno: skipped, as the language snobol" in warning for warning in report.warnings)


@pytest.mark.parametrize(
    ("other", "status"), [("rejected", "ok"), ("partially_accepted", "failed")]
)
def test_old_juries_filed_partial_solutions_as_accepted(tmp_path, engine, other, status):
    files = {f"submissions/{each}/x.py": unless([2], "n = 9") for each in ("accepted", other)}
    files["problem.yaml"] = "type: scoring"
    files["data/testdata.yaml"] = "on_reject: continue\ngrader_flags: always_accept"
    reference = checked(engine, tmp_path, files | TESTS)[1]["accepted/x.py"]
    assert (reference.status, reference.score) == (status, 2)
    assert "WA on secret/hard/a" in (reference.faults + reference.notes)[0]


def test_legacy_partial_scores_and_ranges(tmp_path, engine):
    files = {
        "problem.yaml": "type: scoring",
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: always_accept\nrange: 2 3",
        "submissions/partially_accepted/some.py": unless([2], "n = 9"),
        "submissions/partially_accepted/all.py": DOUBLE,
        **TESTS,
    }
    references = checked(engine, tmp_path, files)[1]
    assert references["partially_accepted/some.py"].score == 2
    assert "got all 3" in references["partially_accepted/all.py"].faults[-1]
    assert "scores 1 in sample, outside the range" in references["accepted/ok.py"].faults[0]


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({}, None),
        (cases(secret__a=10), "test secret/a is invalid"),
        ({"data/invalid_input/a.in": "1"}, None),
        ({"data/invalid_input/a.in": "1\n"}, "no validator rejects invalid_input/a"),
        ({**cases(invalid_output__a=1), "data/invalid_output/a.out": "3"}, None),
        ({**cases(invalid_output__a=1), "data/invalid_output/a.out": "2"}, "is accepted"),
        ({**cases(valid_output__a=1), "data/valid_output/a.out": "3"}, "is rejected"),
        ({**cases(sample__a=1), "data/sample/a.out": "3"}, "sample/a is rejected"),
    ],
)
def test_data_and_validators(tmp_path, engine, files, fault):
    given = {"problem.yaml": MODERN, "input_validators/v.ctd": "INT(0, 9) NEWLINE\n"}
    report, _ = checked(engine, tmp_path, given | cases(secret__a=1) | files)
    assert (report.validated, len(report.faults)) == (True, bool(fault))
    assert not fault or fault in report.faults[0]


LACKS_A_HEADER = """#include <cstdio>
int main() { std::array<int, 1> n; scanf("%d", &n[0]); printf("%d", 2 * n[0]); }"""


def test_only_a_jury_is_forgiven_a_missing_header(tmp_path, engine):
    folders = ("accepted", "compiler_error")
    files = {f"submissions/{folder}/x.cpp": LACKS_A_HEADER for folder in folders}
    references = checked(engine, tmp_path, {".timelimit": "2", **files})[1]
    accepted, refused = (references[f"{folder}/x.cpp"] for folder in folders)
    assert (accepted.status, refused.status, refused.verdict) == ("ok", "ok", "CE")
    assert "`grade` calls that CE" in accepted.notes[0]
    assert graded(engine, "cpp", LACKS_A_HEADER).verdict == "CE"


def test_a_submission_may_link_to_a_file_elsewhere_in_the_package(tmp_path, engine):
    files = {
        "attachments/shared.py": "def twice(n): return 2 * n",
        "submissions/accepted/x/main.py": "from shared import twice\nprint(twice(int(input())))",
    }
    write_tree(tmp_path, files)
    (tmp_path / "submissions/accepted/x/shared.py").symlink_to("../../../attachments/shared.py")
    assert checked(engine, tmp_path, {".timelimit": "2"})[1]["accepted/x"].status == "ok"
