from pathlib import Path

import pytest
from support import REPO, write_tree

NEGATIVE = "if (best < 0) best = 0"
FORMAT = "input: |\n  n: int 1..200\n  a: array n of int -1000..1000\n"
GENERATOR = """import random, sys
size, rng = int(sys.argv[1]), random.Random(sys.argv[2])
n = rng.randint(size // 2, size)
print(n)
print(*(rng.randint(1, 9) for _ in range(n)))
"""
VALIDATOR = """#include <stdio.h>
int main(void) { int n; return scanf("%d", &n) != 1 || REFUSED ? 43 : 42; }
"""
GENERATED = 'tests:\n  - {name: random, generator: "numbers_of.py 100 {seed}"}\n'


@pytest.mark.slow
def test_all_pairs_shortest_paths_comes_down_to_four_cities_and_one_query(judge):
    wrong = REPO / "reference/blood-donation/wrong_answer/all_pairs_shortest_paths.cpp"
    done = judge("stress", "blood-donation", wrong, "--json", cwd=REPO)
    found = done.json
    assert (done.returncode, found["verdict"], found["sizes"]) == (1, "WA", {"N": 4, "Q": 1})
    assert (found["expected"], found["got"]) == ("1\n", "0\n")
    assert Path(found["path"]).read_text() == found["input"]


def test_the_report_shows_the_input_and_both_outputs(greatest):
    done = greatest.make().stress(NEGATIVE)
    assert done.returncode == 1
    assert done.stdout.startswith(
        "input\n  1\n  -1\nexpected\n  -1\ngot\n  0\n\n"
        "WA  wrong answer: line 1: expected -1, got 0\n"
    )


def test_shrinking_keeps_the_verdict(greatest):
    crash_or_wrong = 'if (n > 2) { fputs("\\033[2Jboom", stderr); abort(); } best++'
    greatest.make(FORMAT + "tests:\n  - {name: large, draw: {n: 150}}\n")
    done = greatest.judge("grade", "greatest", greatest.program(crash_or_wrong), "--shrink")
    assert "input\n  3\n  0 0 0\nexpected\n  0\nstderr\n  \\x1b[2Jboom\n\nRTE" in done.stdout
    assert "(test large)" in done.stdout


def test_finding_nothing_is_reported_as_just_that(greatest):
    done = greatest.make().stress("", "--budget", 0.5, "--json")
    assert done.returncode == 0
    assert [done.json[key] for key in ("input", "expected", "got", "verdict")] == [None] * 4
    assert done.json["tried"] > 0
    assert greatest.stress("", "--budget", 0.2).stdout.startswith("Nothing found: no failure on ")


def test_a_small_space_of_inputs_is_used_up(greatest):
    greatest.make(
        "input: |\n  n: int 1..2\n  a: array n of int 0..1\ntests: [{name: t, draw: {}}]\n"
    )
    found = greatest.stress("", "--json").json
    assert (found["tried"], found["exhausted"]) == (6, True)


@pytest.mark.slow
def test_a_seed_gives_the_same_search_with_any_number_of_jobs(greatest):
    greatest.make(FORMAT.replace("1000", "9") + "tests: [{name: t, draw: {}}]\n")
    fault = "if (n > 1 && (a[0] + a[1] * 7) % 9 == 5) best++"
    runs = [
        greatest.stress(fault, "--seed", seed, "--jobs", jobs, "--json").json
        for seed, jobs in ((5, 1), (5, 3), (6, 3))
    ]
    first, again, other = ((run["tried"], run["found_bytes"], run["input"]) for run in runs)
    assert first == again != other


def test_a_saved_case_survives_gen_and_catches_the_program(greatest):
    greatest.make()
    wrong = greatest.program(NEGATIVE)
    assert greatest.judge("grade", "greatest", wrong).returncode == 0
    assert greatest.stress(NEGATIVE, "--save", "--json").json["saved_as"] == "stress-mine"
    assert greatest.judge("gen", "--force").returncode == 0
    last = greatest.judge("grade", "greatest", wrong, "--json").json["cases"][-1]
    assert (last["name"], last["verdict"]) == ("stress-mine", "WA")


def test_against_can_expose_the_reference_itself(greatest):
    greatest.make(reference_fault=NEGATIVE)
    found = greatest.stress(NEGATIVE, "--against", greatest.program("", "brute.c"), "--json").json
    assert (found["input"], found["against"]) == ("1\n-1\n", "brute.c")


def test_inputs_that_are_too_large_for_a_brute_force_are_passed_over(greatest):
    brute = greatest.make().program("if (n > 3) abort()", "brute.c")
    done = greatest.stress(
        "if (n == 2 && a[0] == 1000 && a[1] == -1000) best--", "--against", brute, "--json"
    )
    assert done.json["input"] == "2\n1000 -1000\n"
    assert "got no answer" in done.stderr


def test_a_reference_that_crashes_is_blamed_and_its_input_kept(greatest):
    done = greatest.make(reference_fault="if (n == 3) abort()").stress("")
    assert (done.returncode, done.stdout) == (3, "")
    assert "right.c failed: aborted" in done.stderr
    assert Path(done.stderr.split("is kept in ")[1].strip()).read_text().startswith("3\n")


def test_validator_programs_bind_the_search_and_the_shrinker(greatest):
    only_even = VALIDATOR.replace("REFUSED", "n % 2")
    body = FORMAT + "validators: even.c\ntests: [{name: t, draw: {n: 2}}]\n"
    greatest.make(body, {"problems/even.c": only_even})
    assert greatest.stress("if (n > 2) best++", "--json").json["input"] == "4\n0 0 0 0\n"


def test_with_generators_alone_a_failure_is_shrunk_by_an_inferred_format(greatest):
    greatest.make(GENERATED, {"generators/numbers_of.py": GENERATOR})
    found = greatest.stress("best++", "--json").json
    assert (found["input"], found["shrunk"], found["validated"]) == ("3\n1 1 1\n", True, False)
    refused = greatest.stress("best++", "--save")
    assert (refused.returncode, "nothing vouches for it" in refused.stderr) == (2, True)


def test_with_a_validator_the_generators_are_asked_for_less(greatest):
    some = VALIDATOR.replace("REFUSED", "n < 2")
    files = {"generators/numbers_of.py": GENERATOR, "problems/some.c": some}
    greatest.make(GENERATED + "validators: some.c\n", files)
    assert greatest.stress("best++", "--json").json["input"].startswith("2\n")


@pytest.mark.slow
def test_a_generator_is_asked_for_less_where_nothing_can_be_dropped(greatest):
    counting = "import sys; n = int(sys.argv[1]); print(n); print(*range(n - 1), 2 * n)"
    body = FORMAT.replace("200", "300") + 'tests: [{name: long, generator: "counting.py 300"}]\n'
    greatest.make(body, {"generators/counting.py": counting})
    fault = "if (n > 20 && a[n - 1] == 2 * n && a[n - 2] == n - 2) best++"
    found = greatest.stress(fault, "--from", "tests", "--from", "generators", "--json").json
    assert 20 < found["sizes"]["n"] < 30


def test_a_folder_of_tests_gives_its_smallest_failing_one(greatest):
    tests = {"1.in": "3\n-1 -2 -3\n", "1.ans": "-1\n", "2.in": "1\n-4\n", "2.ans": "-4\n"}
    write_tree(greatest.folder / "data", tests)
    found = greatest.judge("stress", "data", greatest.program(NEGATIVE), "--json").json
    assert (found["input"], found["expected"], found["shrunk"]) == ("1\n-4\n", "-4\n", False)
    assert greatest.judge("stress", "data", greatest.program(""), "--json").json["exhausted"]


def test_a_time_out_is_reported_without_shrinking(greatest):
    found = greatest.make().stress("while (n == 2);", "--time-limit", 0.1, "--json").json
    assert (found["verdict"], found["sizes"], found["shrunk"]) == ("TLE", {"n": 2}, False)


@pytest.mark.parametrize(("name", "text"), [("bad.c", "int main( {"), ("bad.py", "def")])
def test_a_source_that_does_not_build(greatest, name, text):
    write_tree(greatest.make().folder, {name: text})
    done = greatest.judge("stress", "greatest", name, "--json")
    assert (done.returncode, done.json["verdict"], done.json["input"]) == (1, "CE", None)
    assert name in done.json["compiler_output"]


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        (["--from", "format"], "has no format to take inputs from"),
        (["--measure", "memory"], "give both"),
        (["--against", "absent.c"], "absent.c"),
        (["--budget", "nan"], "must be a number"),
    ],
)
def test_bad_usage(greatest, args, reason):
    write_tree(greatest.folder / "data", {"1.in": "1\n1\n", "1.ans": "1\n"})
    done = greatest.judge("stress", "data", greatest.program(""), *args)
    assert (done.returncode, done.stdout) == (2, "")
    assert reason in done.stderr
