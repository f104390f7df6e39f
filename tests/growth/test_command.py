"""The programs here use CPU time by the clock, so that their growth is the same on any machine."""

import pytest
from support import write_tree

import hardcase

PROBLEM = """format: 1
limits: {time: 0.1}
input: |
  n: int 1..2000
  a: array n of int 1..1000000
samples: [{input: "1\\n5", output: 0}]
"""
TAKES = """#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    int n, falls = 1;
    scanf("%%d", &n);
    for (int i = 0, before = 1e9, x; i < n; i++) scanf("%%d", &x), falls &= x <= before, before = x;
    while (clock() < (%s) * CLOCKS_PER_SEC) continue;
    puts("0");
}"""


def files(folder, seconds):
    write_tree(folder, {"p.yaml": PROBLEM, "a.c": TAKES % seconds})
    return folder / "p.yaml", folder / "a.c"


@pytest.mark.slow
def test_the_slowest_shape_is_found_and_start_up_is_not_growth(tmp_path, judge):
    problem, source = files(tmp_path, "0.005 + falls * n * n * 1e-6")
    done = judge("growth", problem, source, "--json", "--html", tmp_path / "a.html")
    found = done.json
    assert (done.returncode, found["growth"], found["within_limit"]) == (1, "n²", False)
    assert found["predicted_cpu_s"] == pytest.approx(4, rel=0.3)
    assert found["sizes"][0]["largest_within_limit"] == pytest.approx(300, rel=0.15)
    assert max(point["cpu_s"] for point in found["points"]) < 0.2
    assert found["summary"].startswith("grows as n²; passes up to n = ")
    assert found["summary"] in (tmp_path / "a.html").read_text()


def test_a_quick_program_is_measured_at_the_bounds_and_given_no_growth(tmp_path):
    found = hardcase.growth(*files(tmp_path, "0"), budget_s=2)
    assert (found.measured_at_bounds, found.within_limit, found.growth) == (True, True, None)
    assert found.sizes[0].largest_within_limit == 2000


def test_a_crash_at_some_size_is_never_within_the_limit(tmp_path, judge):
    done = judge("growth", *files(tmp_path, "n > 500 ? *(volatile int *)0 : 0"), "--budget", 2)
    assert (done.returncode, "gets RTE at n = 501; ends well at n = 500" in done.stdout) == (
        1,
        True,
    )
    assert "within the limit" not in done.stdout


def test_grade_points_to_it_after_a_time_out(tmp_path, judge):
    files(tmp_path, "9")
    done = judge("grade", "p.yaml", "a.c", "--time-limit", "0.02", cwd=tmp_path)
    assert done.stdout.endswith("growth  judge growth p.yaml a.c --time-limit 0.02\n")


def test_bounds_come_from_the_statement_and_none_is_guessed(tmp_path, judge):
    text = "# A\n\nTime limit: 2 seconds\n\n## Input\n\nThe first line contains $n$ (%s). "
    text += "The second line contains $n$ integers $a_i$ ($1 \\le a_i \\le 9$).\n"
    files = {"t/1.in": "3\n1 2 3\n", "t/1.out": "0\n", "a.c": TAKES % "0"}

    def run(more):
        write_tree(tmp_path, files | more)
        return judge("growth", "t", "a.c", "--budget", 1, "--json", cwd=tmp_path)

    assert "--statement FILE" in run({}).stderr
    found = run({"statement.md": text % "$1 \\le n \\le 3000$"}).json
    assert (found["sizes"][0]["bound"], found["limits"]["time_s"]) == (3000, 2)
    found = run({"statement.md": text % "$1 \\le n$"}).json
    assert (found["sizes"][0]["bound"], found["predicted_cpu_s"], found["within_limit"]) == (
        None,
    ) * 3


@pytest.mark.slow
def test_a_program_that_lies_idle_is_never_within_the_limit(tmp_path):
    problem, source = files(tmp_path, "n > 500 ? sleep(99) : 0")
    found = hardcase.growth(problem, source, budget_s=2)
    assert (found.within_limit, found.summary[:16]) == (False, "gets TLE at n = ")


def test_where_cannot_seem_to_raise_a_declared_bound(tmp_path, judge):
    done = judge("growth", *files(tmp_path, "0"), "--where", "n <= 2·10^5")
    assert (done.returncode, "holds n to 2,000" in done.stderr) == (2, True)


def test_a_test_that_is_slower_than_any_drawn_input_withdraws_the_prediction(tmp_path):
    problem, source = files(tmp_path, "n == 1234")
    test = "1234\\n" + " ".join(["1"] * 1234)
    problem.write_text(PROBLEM + f'tests: [{{name: odd, input: "{test}", output: 0}}]')
    found = hardcase.growth(problem, source, budget_s=1)
    assert (found.within_limit, found.predicted_cpu_s) == (False, None)
    assert found.summary.startswith("gets TLE on the test odd,")


@pytest.mark.slow
def test_a_time_out_under_the_default_limit_names_the_statements_own(tmp_path, judge):
    tree = {"t/1.in": "1\n", "t/1.out": "0\n", "a.c": TAKES % "9"}
    write_tree(tmp_path, tree | {"t/statement.md": "# A\n\nTime limit: 3 seconds\n"})
    assert "give --time-limit 3" in judge("grade", "t", "a.c", cwd=tmp_path).stderr
