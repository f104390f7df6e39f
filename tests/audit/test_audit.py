"""`judge audit` on a small problem whose tests have known gaps."""

import json
import shutil

import pytest
from support import REPO, write_tree

from hardcase._formats.load import load_problem
from hardcase._workflows.audit.context import AuditContext
from hardcase._workflows.audit.extremes import larger_answer
from hardcase._workflows.stress import FailureSearch

PROBLEM = """\
format: 1
title: Least
input: |
  n: int 1..4
  a: array n of int 1..500
tests:
{tests}
"""
LEAST = """\
input()
least = 10**6
for number in map(int, input().split()):
    if number < least:
        least = number
print(least)
"""
WEAK_TESTS = {"first": "2\\n1 7\\n", "again": "2\\n1 7\\n", "middle": "3\\n9 4 6\\n"}
TAKES_THE_FIRST = "input()\nprint(input().split()[0])\n"
IGNORES_THE_LAST = "input()\na = list(map(int, input().split()))\nprint(min(a[:-1] or a))\n"


def make_set(judge, folder, files):
    plan = "\n".join(f'  - {{name: {name}, input: "{text}"}}' for name, text in WEAK_TESTS.items())
    write_tree(
        folder,
        {
            "problems/least.yaml": PROBLEM.format(tests=plan),
            "reference/least/accepted/scan.py": LEAST,
            **files,
        },
    )
    made = judge("gen", cwd=folder)
    assert made.returncode == 0, made.stderr
    return folder


def audit(judge, folder, *args):
    run = judge("audit", "--json", "--budget", 40, *args, cwd=folder)
    (report,) = run.json["problems"]
    return run.returncode, report


def mutants(report):
    return {each["after"]: each for mutation in report["mutations"] for each in mutation["mutants"]}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def weak_set(judge, tmp_path_factory):
    wrong = {
        "reference/least/wrong_answer/takes_the_first.py": TAKES_THE_FIRST,
        "reference/least/wrong_answer/ignores_the_last.py": IGNORES_THE_LAST,
    }
    return make_set(judge, tmp_path_factory.mktemp("weak"), wrong)


@pytest.fixture(scope="module")
def weak_report(judge, weak_set):
    before = snapshot(weak_set)
    status, report = audit(judge, weak_set)
    assert (status, report["status"]) == (1, "failed")
    assert snapshot(weak_set) == before
    return report


@pytest.mark.slow
def test_unreached_bounds_come_with_an_input_that_reaches_them(weak_report):
    inputs = {hole["id"]: hole["input"].split() for hole in weak_report["holes"]}
    bounds = {(each["name"], each["side"]): each for each in weak_report["unreached_bounds"]}
    assert set(bounds) == {("n", "min"), ("n", "max"), ("a", "max")}
    assert bounds["a", "max"]["nearest"] == "9"
    assert inputs[bounds["n", "max"]["hole"]][0] == "4"
    assert "500" in inputs[bounds["a", "max"]["hole"]]


def test_duplicates_are_named(weak_report):
    assert weak_report["duplicates"] == [["first", "again"]]


def test_which_tests_catch_which_wrong_reference(weak_report):
    ignores_the_last, takes_the_first = weak_report["wrong_references"]
    assert takes_the_first["caught_by"] == [{"case": "middle", "verdict": "WA"}]
    assert (ignores_the_last["outcome"], ignores_the_last["caught_by"]) == ("hole", [])
    (hole,) = (each for each in weak_report["holes"] if each["id"] == ignores_the_last["hole"])
    numbers = list(map(int, hole["input"].split()[1:]))
    assert numbers[-1] < min(numbers[:-1])


def test_only_a_mutant_that_a_test_rejects_counts_as_caught(weak_report):
    outcomes = {after: each["outcome"] for after, each in mutants(weak_report).items()}
    assert outcomes == {
        "least = 100": "hole",
        "least = 1000": "not-told-apart",
        "least = 10000": "not-told-apart",
        "least = 100000": "not-told-apart",
        "if number <= least:": "not-told-apart",
    }
    assert weak_report["score"]["fraction"] == 0
    assert mutants(weak_report)["least = 1000"]["inputs_tried"] > 0


@pytest.mark.slow
def test_fix_closes_every_hole_for_good(judge, weak_set, tmp_path):
    folder = shutil.copytree(weak_set, tmp_path / "set")
    fixed = judge("audit", "--fix", "--budget", 40, cwd=folder)
    assert fixed.returncode == 0, fixed.stdout
    assert "exposes wrong_answer/ignores_the_last.py" in fixed.stdout
    assert "line 2: least = 10**6  →  least = 100\n" in fixed.stdout
    assert "first = again" in fixed.stdout
    shutil.rmtree(folder / "testdata")
    assert judge("gen", cwd=folder).returncode == 0
    status, report = audit(judge, folder)
    assert (status, report["holes"], report["unreached_bounds"]) == (0, [], [])
    assert {each["outcome"] for each in report["wrong_references"]} == {"caught"}
    assert mutants(report)["least = 100"]["outcome"] == "caught"
    assert report["score"]["fraction"] == pytest.approx(1 / 5)


@pytest.mark.slow
def test_an_accepted_reference_that_fails_is_not_mutated(judge, weak_set):
    wrong = "reference/least/wrong_answer/takes_the_first.py"
    status, report = audit(judge, weak_set, "--reference", wrong)
    assert status == 1
    assert report["mutations"] == []
    assert "gets WA on middle" in report["faults"][0]


def test_an_unknown_reference_is_refused(judge, weak_set):
    run = judge("audit", "--reference", "accepted/scam.py", cwd=weak_set)
    assert (run.returncode, run.stdout) == (2, "")
    assert "did you mean accepted/scan.py" in run.stderr


@pytest.fixture
def plain_folder(tmp_path):
    files = {"1.in": "3 4\n", "1.ans": "4\n", "2.in": "3 4\r\n", "2.ans": "4\r\n"}
    write_tree(tmp_path / "tests", files)
    return tmp_path


@pytest.mark.slow
def test_a_plain_folder_is_audited_with_a_given_solution(judge, plain_folder):
    code = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); %s }\n'
    body = 'if (a < b) a = b; switch (a) { case 0: case 1: ; } printf("%d", a);'
    write_tree(plain_folder, {"larger.c": code.replace("%s", body)})
    status, report = audit(
        judge, plain_folder, "./tests", "--reference", "larger.c", "--budget", 30
    )
    assert status == 0
    assert report["bounds_checked"] is None
    assert len(report["duplicates"]) == 1
    score = report["score"]
    assert (score["caught"], score["not_built"]) == (1, 2)
    assert score["fraction"] == 1 / 4
    assert not any(hole["validated"] for hole in report["holes"])


def test_a_plain_folder_alone_says_what_is_missing(judge, plain_folder):
    run = judge("audit", "./tests", cwd=plain_folder)
    assert run.returncode == 0
    assert "name one with --reference" in run.stdout


@pytest.fixture
def package(tmp_path):
    return write_tree(
        tmp_path / "double",
        {
            "problem.yaml": "name: Double\n",
            ".timelimit": "1\n",
            "data/secret/1.in": "2\n",
            "data/secret/1.ans": "4\n",
            "submissions/accepted/double.py": "print(int(input()) * 2)\n",
            "submissions/wrong_answer/square.py": "print(int(input()) ** 2)\n",
        },
    )


def test_fix_is_refused_at_once_where_tests_cannot_be_added(judge, package):
    run = judge("audit", package, "--fix")
    assert (run.returncode, run.stdout) == (2, "")
    assert "cannot add a test" in run.stderr


@pytest.mark.slow
def test_a_statement_gives_the_bounds_within_which_holes_are_sought(judge, tmp_path):
    files = {
        "t/1.in": "3\n9 4 6\n",
        "t/1.out": "4\n",
        "scan.py": LEAST,
        "s.md": "## Input\nThe first line has n (1 <= n <= 4). The second has n integers a_i"
        " (700 >= a_i >= 1).\n",
    }
    arguments = "audit", "t", "--reference", "scan.py", "--statement", "s.md", "--budget", "20"
    run = judge(*arguments, "--json", cwd=write_tree(tmp_path, files))
    (report,) = json.loads(run.stdout)["problems"]
    values = [int(each) for hole in report["holes"] for each in hole["input"].split()]
    assert 9 < max(values) <= 700


@pytest.mark.slow
def test_a_validator_gives_a_package_its_bounds_and_proves_its_holes(judge, package):
    validator = (
        "#include <stdio.h>\nint main() { long n;"
        ' scanf("%ld", &n); return 43 - (2 <= n && n <= 37); }'
    )
    write_tree(package, {"input_validators/bounds.c": validator})
    status, report = audit(judge, package.parent, package, "--budget", 25)
    assert (status, report["bounds_checked"]) == (1, 2)
    assert [(each["side"], each["bound"]) for each in report["unreached_bounds"]] == [("max", "37")]
    assert [(hole["input"], hole["validated"]) for hole in report["holes"]] == [("37\n", True)]


@pytest.mark.slow
def test_a_package_whose_tests_miss_a_wrong_submission_fails(judge, package):
    status, report = audit(judge, package.parent, package, "--budget", 25)
    assert status == 1
    assert [each["outcome"] for each in report["wrong_references"]] == ["hole"]
    assert [hole["validated"] for hole in report["holes"]] == [False]
    assert "inferred from 1 example" in report["holes"][0]["assumptions"][0]


@pytest.mark.slow
def test_a_checker_that_breaks_on_a_mutant_has_not_caught_it(judge, package):
    fragile = "import sys\nassert input() == '4'\nsys.exit(42)\n"
    write_tree(
        package,
        {
            "problem.yaml": "name: Double\nvalidation: custom\n",
            "output_validators/fragile/fragile.py": fragile,
        },
    )
    status, report = audit(judge, package.parent, package, "--budget", 25)
    assert (status, report["status"]) == (3, "error")
    assert (report["score"]["caught"], len(report["errors"])) == (0, 2)


@pytest.mark.slow
def test_a_mutant_that_loses_points_is_caught(judge, package):
    halves = (
        "import sys\n"
        "share = '1' if input() == '4' else '0.5'\n"
        "open(sys.argv[3] + '/score_multiplier.txt', 'w').write(share)\n"
        "sys.exit(42)\n"
    )
    settings = "problem_format_version: 2025-09\nname: Double\ntype: scoring\n"
    write_tree(package, {"problem.yaml": settings, "output_validator/halves.py": halves})
    _, report = audit(judge, package.parent, package, "--budget", 25)
    assert mutants(report)["print(int(input()) * 3)"]["caught_by"]["verdict"] == "AC"
    assert mutants(report)["print(int(input()) + 2)"]["outcome"] == "not-told-apart"


@pytest.mark.slow
def test_the_climb_finds_a_larger_answer_than_any_test_has(engine, weak_set):
    problem = load_problem("least", root=weak_set)
    context = AuditContext(engine, problem, 40, lambda spent_s: None)
    largest = larger_answer(context, FailureSearch(engine, problem), [])
    assert problem.authoring.input_format.fault(largest.candidate.data) is None
    assert int(largest.case.answer.read()) == min(map(int, largest.candidate.data.split()[1:])) > 4


def test_mutants_that_do_not_fit_in_the_budget_are_counted(judge, package):
    lines = "".join(f"x{number} = {number}\n" for number in range(1000))
    write_tree(package, {"submissions/accepted/double.py": lines + "print(4)\n"})
    _, report = audit(judge, package.parent, package, "--budget", 1)
    (mutation,) = report["mutations"]
    assert 0 < mutation["not_tried"] == 2002 - len(mutation["mutants"])


@pytest.mark.slow
def test_a_shipped_problem_cut_down_to_its_samples_has_holes(judge, tmp_path):
    whole = (REPO / "problems/blood-donation.yaml").read_text()
    write_tree(tmp_path, {"problems/blood-donation.yaml": whole[: whole.index("\ntests:") + 1]})
    for name in ("accepted/try_each_stop.cpp", "wrong_answer/small_infinity.cpp"):
        path = f"reference/blood-donation/{name}"
        write_tree(tmp_path, {path: (REPO / path).read_bytes()})
    assert judge("gen", cwd=tmp_path).returncode == 0
    status, report = audit(judge, tmp_path, "--budget", 120)
    assert status == 1
    assert len(report["unreached_bounds"]) >= 4
    assert [each["outcome"] for each in report["wrong_references"]] == ["hole"]
    skips_the_last_city = mutants(report)["for (int stop = 0; stop < n - 1; stop++)"]
    assert skips_the_last_city["outcome"] == "hole"
    assert report["score"]["caught"] >= 10
