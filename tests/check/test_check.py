from xml.etree import ElementTree

import pytest
from packages.building import CRASH, DOUBLE, WRONG, burning, unless
from support import write_tree

from hardcase._formats.load import load_problem
from hardcase._workflows.check.run import CheckOptions, check

# Python gets five times the limit: 0.4 s.
PROBLEM = "format: 1\nlimits: {time: 0.08}\ninput: 'n: int 1..9'\ntests: tests\n"
TESTS = {f"tests/t{n}.in": f"{n}\n" for n in (1, 2, 3)} | {
    f"tests/t{n}.ans": f"{2 * n}\n" for n in (1, 2, 3)
}


def problem_file(folder, references, text="", files=None):
    references = {"accepted/ok.py": DOUBLE} | references
    sources = {f"reference/p/{name}": text for name, text in references.items() if text}
    write_tree(folder, {"p.yaml": PROBLEM + text, **TESTS, **sources, **(files or {})})
    return folder / "p.yaml"


def checked(engine, folder, name, source, text="", **options):
    problem = load_problem(problem_file(folder, {name: source}, text))
    report = check(engine, problem, CheckOptions(**{"runs": 1} | options))
    return report, next(each for each in report.references if each.name == name)


@pytest.mark.parametrize(
    ("folder", "source", "fault"),
    [
        ("accepted", unless([3], "n = 0"), "WA on t3 (line 1: expected 6, got 0)"),
        ("accepted", "def", "does not compile"),
        ("wrong_answer", unless([3], "n = 0"), None),
        ("wrong_answer", DOUBLE, "expected WA, got only AC"),
        ("wrong_answer", "print(1 // (3 - int(input())))", "RTE on t3"),
        ("run_time_error", CRASH, None),
        ("run_time_error", WRONG, "WA on t1 and 2 more"),
        ("memory_limit_exceeded", CRASH, "RTE on t1"),
        ("rejected", DOUBLE, "got only AC"),
    ],
)
def test_the_folder_is_the_claim(tmp_path, engine, folder, source, fault):
    report, reference = checked(engine, tmp_path, f"{folder}/x.py", source)
    assert report.status == reference.status == ("failed" if fault else "ok")
    assert not fault or fault in reference.faults[0]


@pytest.mark.parametrize(
    ("folder", "seconds", "text", "options", "fault"),
    [
        ("accepted", 0.22, "", {}, "must stay within 0.2 s"),
        ("accepted", 0.22, "margins: {accepted: 1}", {}, None),
        ("accepted", 0.22, "", {"accepted_margin": 1}, None),
        ("accepted", 0.22, "", {"time_limit_s": 1}, None),
        ("time_limit_exceeded", 0.42, "", {}, "must exceed 0.6 s"),
        ("time_limit_exceeded", 0.42, "", {"too_slow_margin": 1}, None),
        ("time_limit_exceeded", 0.22, "", {}, "expected TLE, got only AC"),
    ],
)
def test_margins(tmp_path, engine, folder, seconds, text, options, fault):
    source = unless([2], burning(seconds))
    _, reference = checked(engine, tmp_path, f"{folder}/x.py", source, text, **options)
    assert reference.slowest.case == "t2"
    assert fault in reference.faults[0] if fault else not reference.faults


def test_the_slowest_test_is_repeated_and_a_limit_suggested(tmp_path, engine):
    source = unless([2], burning(0.26))
    report, reference = checked(engine, tmp_path, "accepted/x.py", source, runs=3)
    runs = reference.slowest.runs_s
    assert (len(runs), reference.slowest.cpu_s) == (3, sorted(runs)[1])
    assert report.least_time_limit_s == pytest.approx(reference.slowest.cpu_s * 2 / 5)
    assert report.suggested_time_limit_s == 1


def test_a_too_slow_reference_runs_until_it_is_proven_so(tmp_path, engine):
    source = f"n = int(input())\nif n == 1: {burning(0.42)}\nwhile n == 2: pass\nprint(2 * n)"
    _, reference = checked(engine, tmp_path, "time_limit_exceeded/x.py", source)
    assert [(case.verdict, case.cut_off) for case in reference.cases] == [
        ("TLE", False),
        ("TLE", True),
    ]
    assert reference.status == "ok"


def test_all_finds_what_lies_behind_a_timeout(tmp_path, engine):
    source = "n = int(input())\nwhile n == 1: pass"
    _, reference = checked(engine, tmp_path, "time_limit_exceeded/x.py", source, run_all=True)
    assert "WA on t2" in reference.faults[0]


@pytest.mark.parametrize(
    ("references", "text", "files", "status", "said"),
    [
        ({"wrong_answer/x.py": WRONG}, "", {}, 0, "Suggested time limit"),
        ({"wrong_answer/x\x1b[2J.py": DOUBLE}, "", {}, 1, "wrong_answer/x\\x1b[2J.py"),
        ({"accepted/ok.py": None}, "", {}, 1, "no accepted reference"),
        ({}, "", {"tests/t1.in": "01\n"}, 1, "test t1 is invalid"),
        ({}, "limit: 3", {}, 2, "p.yaml:5"),
        ({}, "checker: c.py", {"c.py": "raise SystemExit(0)"}, 3, "ERROR"),
    ],
)
def test_exit_statuses(tmp_path, judge, references, text, files, status, said):
    done = judge("check", problem_file(tmp_path, references, text, files), "--time-limit", "5")
    assert done.returncode == status
    assert said in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_reports_of_several_problems(tmp_path, judge):
    paths = [
        problem_file(tmp_path / "good", {}),
        problem_file(tmp_path / "unreadable", {}, "nonsense: 1"),
        problem_file(tmp_path / "bad", {"accepted/x.py": WRONG}),
    ]
    html, junit = tmp_path / "check.html", tmp_path / "check.xml"
    done = judge("check", *paths, "--json", "--html", html, "--junit", junit, "--time-limit", "5")
    assert (done.returncode, done.json["ok"], len(done.json["errors"])) == (2, False, 1)
    assert [each["status"] for each in done.json["problems"]] == ["ok", "failed"]
    assert "WA on t1 and 2 more" in html.read_text()
    assert len(ElementTree.parse(junit).findall(".//failure")) == 1
