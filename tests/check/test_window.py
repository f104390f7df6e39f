"""The programs here use CPU time by the clock, so that their times are the same on any machine."""

import pytest
from support import write_tree

from hardcase._formats.load import load_problem
from hardcase._workflows.check.run import CheckOptions, check

PROBLEM = "format: 1\nlimits: {time: 0.1}\ninput: 'n: int 1..1000'\n"
FILES = {"p.yaml": PROBLEM + "tests: tests", "tests/a.in": "1000\n", "tests/a.ans": "0\n"}
TAKES = """#include <stdio.h>
#include <time.h>
int main(void) { double n; scanf("%%lf", &n); while (clock() < (%s) * 1e6) continue; puts("0"); }"""


def checked(engine, folder, fast, slow, **options):
    references = {"accepted/a.c": TAKES % fast, "time_limit_exceeded/b.c": TAKES % slow}
    write_tree(folder / "reference/p", references)
    problem = load_problem(write_tree(folder, FILES) / "p.yaml")
    return check(engine, problem, CheckOptions(runs=1, **options))


@pytest.mark.slow
def test_a_reference_that_was_cut_off_is_predicted(engine, tmp_path):
    report = checked(engine, tmp_path, "0.02", "n * n * 6e-6")
    assert report.references[1].predicted_cpu_s == pytest.approx(6, rel=0.4)
    assert report.most_time_limit_s == pytest.approx(4, rel=0.4)
    assert (report.most_time_limit_predicted, report.bounds_advice) == (True, "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slow", "advice"), [("n * n * 1.2e-7", "Raising n to "), ("n * 1.2e-4", "No bound would")]
)
def test_an_empty_window_names_the_bound_that_opens_it(engine, tmp_path, slow, advice):
    report = checked(engine, tmp_path, "n * 6e-5", slow)
    assert report.suggested_time_limit_s is None
    assert report.bounds_advice.startswith(advice)


def test_a_limit_that_is_tried_hides_neither_a_time_nor_a_factor(engine, tmp_path):
    code = "import time\nwhile time.process_time() < 0.2: pass\nprint(0)"
    write_tree(tmp_path, FILES | {"reference/p/accepted/a.py": code})
    options = CheckOptions(runs=1, time_limit_s=0.05)
    report = check(engine, load_problem(tmp_path / "p.yaml"), options)
    assert (report.status, report.time_factors) == ("failed", {"python": 5})
    assert report.least_time_limit_s == pytest.approx(0.2 * 2 / 5, rel=0.2)


def test_no_limit_is_suggested_above_what_is_known_to_fail_a_slow_reference(engine, tmp_path):
    files = FILES | {"p.yaml": "format: 1\nlimits: {time: 0.1}\ntests: tests"}
    references = {"accepted/a.c": TAKES % "0", "time_limit_exceeded/b.c": TAKES % "0.5"}
    write_tree(tmp_path / "reference/p", references)
    report = check(
        engine, load_problem(write_tree(tmp_path, files) / "p.yaml"), CheckOptions(runs=1)
    )
    assert (report.suggested_time_limit_s, report.most_time_limit_s) == (0.1, None)
