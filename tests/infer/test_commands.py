"""`infer`, `stress` and `grade --shrink` on problems that declare no format."""

import json
import textwrap

import pytest
from support import write_tree

# The greatest of some numbers. Each variant is the right program with one fault put in.
PROGRAM = """#include <stdio.h>
#include <stdlib.h>
int n; long long a[9999], best;
int main(void) {
    if (scanf("%d", &n) != 1) return 9;
    for (int i = 0; i < n && scanf("%lld", a + i) == 1; i++) if (a[i] > best) best = a[i];
    FAULT;
    printf("%lld\\n", best);
}
"""
VALIDATOR = """#include <stdio.h>
int main(void) {
    int n, x;
    if (scanf("%d", &n) != 1 || n < 2 || n > 300) return 43;
    while (n--) if (scanf("%d", &x) != 1 || x < 0 || x > 5000) return 43;
    return scanf("%d", &x) == 1 ? 43 : 42;
}
"""
SAMPLES = {"samples/1.in": "5\n12 40 41 70 95\n", "samples/1.ans": "95\n"}
PACKAGE = {
    "p/problem.yaml": "name: Greatest\n",
    "p/data/sample/1.in": SAMPLES["samples/1.in"],
    "p/data/sample/1.ans": "95\n",
    "p/submissions/accepted/right.c": PROGRAM.replace("FAULT", ""),
    "p/input_validators/bounds.c": VALIDATOR,
}


@pytest.fixture
def run(judge, tmp_path):
    def run(*args, fault="", files=None):
        programs = {"right.c": PROGRAM.replace("FAULT", ""), "a.c": PROGRAM.replace("FAULT", fault)}
        write_tree(tmp_path, {**SAMPLES, **PACKAGE, **programs, **(files or {})})
        return judge(*args, cwd=tmp_path)

    return run


STRESS = ("stress", "samples", "a.c", "--against", "right.c", "--budget", 999)


def test_the_printed_format_can_be_pasted_into_a_problem_file(run):
    printed = run("infer", "samples").stdout
    assert printed.startswith("n: int 1..10\na: array n of int 1..100")
    assert "# the range of n is a guess: the examples have 5\n" in printed
    assert run("infer", "samples", "--json").json["format"] == printed
    files = {"own.yaml": "format: 1\ntests: samples\ninput: |\n" + textwrap.indent(printed, "  ")}
    found = run("stress", "own.yaml", *STRESS[2:], "--json", fault="best = 0", files=files).json
    assert (found["input"], found["validated"], found["inferred"]) == ("1\n1\n", True, False)


def test_infer_probes_a_packages_validator(run):
    assert run("infer", "p").stdout == "n: int 2..300\na: array n of int 0..5000\n"
    assert run("infer", "p", "--no-probe").stdout == run("infer", "samples").stdout


def test_a_finding_from_samples_is_tiny_marked_and_keeps_their_properties(run):
    done = run(*STRESS, fault="best = a[0]")
    assert (done.returncode, done.stdout.split("the trusted")[0]) == (1, "input\n  3\n  2 3 4\n")
    assert "the two programs differ on this input" in done.stdout
    assert "wrong answer" not in done.stdout
    assert "n may be 3, below the examples' 5" in done.stdout
    assert "sorted" not in done.stdout


def test_a_finding_names_the_property_that_it_has_to_break(run):
    files = {"samples/1.in": "3\n12 40 95\n"}
    found = run(*STRESS, "--json", fault="best = a[n - 1]", files=files).json
    assert (found["validated"], found["inferred"], found["inferred_from"]) == (False, True, 1)
    assert any("a is sorted" in each for each in found["assumptions"])


@pytest.mark.parametrize("seed", [0, 2])
def test_values_far_past_the_samples_are_reached(run, seed):
    found = run(*STRESS, "--seed", seed, "--json", fault="best = (short)best").json
    assert found["expected"] == "32768\n"


def test_inputs_that_crash_the_trusted_solution_accuse_nobody(run):
    files = {"right.c": PROGRAM.replace("FAULT", "if (n < 2) abort()")}
    done = run(*STRESS, "--budget", 1.5, "--json", fault="if (n < 2) best++", files=files)
    assert (done.returncode, done.json["input"]) == (0, None)


def test_a_validator_vouches_for_a_packages_finding(run):
    found = run("stress", "p", "a.c", "--budget", 999, "--json", fault="if (!best) best++").json
    assert (found["input"], found["validated"], found["assumptions"]) == ("2\n0 0\n", True, [])


def test_grade_shrinks_a_packages_test(run):
    files = {
        "p/data/secret/1.in": "200\n" + " ".join(map(str, range(200))) + "\n",
        "p/data/secret/1.ans": "199\n",
    }
    done = run(
        "grade", "p", "a.c", "--shrink", "--json", fault="if (best > 150) best--", files=files
    )
    assert (done.json["shrunk"]["sizes"], done.json["shrunk"]["expected"]) == ({"n": 2}, "151\n")


def test_slowest_goes_to_the_bounds_that_the_validator_allows(run):
    fault = "if (n > 290) for (;;)"
    found = run("stress", "p", "a.c", "--slowest", "--time-limit", 0.2, "--json", fault=fault).json
    assert (found["verdict"], found["sizes"]["n"] > 290) == ("TLE", True)


def test_a_generators_inputs_are_shrunk(run, tmp_path):
    (tmp_path / "empty").mkdir()
    files = {"gen.sh": "echo 60; seq -s ' ' $(($1 % 900 + 1)) $(($1 % 900 + 60))\n"}
    args = ("stress", "empty", *STRESS[2:], "--generator", "sh gen.sh", "--json")
    found = run(*args, fault="best = a[0]", files=files).json
    assert (found["sizes"], found["found_bytes"] > 100) == ({"n": 3}, True)


UNEXPLAINED = {"in": "5\n12 40 41 70 95 å\n", "ans": "95\n"}  # a format has only ASCII


def test_with_no_format_inputs_are_changed_and_shrunk_under_the_validator(run):
    files = {f"p/data/sample/1.{kind}": text for kind, text in UNEXPLAINED.items()}
    assert run("infer", "p", "--json", files=files).json["format"] is None
    args = ("stress", "p", "a.c", "--budget", 999, "--json")
    found = run(*args, fault="if (best != 95) best++", files=files).json
    assert (found["input"].split()[:3], found["validated"]) == (["2", "0", "0"], True)


def test_a_search_that_could_try_next_to_nothing_says_how_to_get_further(run):
    done = run("stress", "samples", "a.c")
    assert (done.returncode, "give one with --against FILE" in done.stdout) == (0, True)
    files = {f"samples/1.{kind}": text for kind, text in UNEXPLAINED.items()}
    advice = run(*STRESS, "--json", files=files).json["advice"]
    assert "no format could be inferred" in advice
    assert "--generator" in advice


def test_a_format_and_no_tests_is_enough(run):
    files = {"own.yaml": "format: 1\ninput: |\n  n: int 1..9\n  a: array n of int 1..9\n"}
    found = run("stress", "own.yaml", *STRESS[2:], "--json", fault="best = 0", files=files).json
    assert found["input"] == "1\n1\n"


def test_a_large_sample_leaves_the_search_its_small_inputs(run):
    values = [10_000 + 7919 * at % 20_000 for at in range(30_011)]
    sample = f"{len(values)}\n{' '.join(map(str, values))}\n"
    files = {"samples/1.in": sample, "samples/1.ans": f"{max(values)}\n"}
    done = run(*STRESS, "--json", fault="if (a[0] == best) best--", files=files)
    assert json.loads(done.stdout)["found_bytes"] < 200
