"""The programs here use CPU time by the clock, so that their times are the same on any machine."""

import re

import pytest
from support import write_tree

from hardcase._formats.load import load_problem
from hardcase._workflows.bounds import bound_warnings
from hardcase._workflows.check.run import CheckOptions, check

PROBLEM = "format: 1\nlimits: {time: %s}\ninput: 'n: int 1..%s'\ntests: tests"
FILES = {"p.yaml": PROBLEM % (0.1, 1000), "tests/a.in": "1000\n", "tests/a.ans": "0\n"}
TAKES = """#include <stdio.h>
#include <time.h>
int main(void) { double n; scanf("%%lf", &n); while (clock() < (%s) * 1e6) continue; puts("0"); }"""


def checked(engine, folder, fast, slow, n=1000, limit_s=0.1):
    references = {"accepted/a.c": TAKES % fast, "time_limit_exceeded/b.c": TAKES % slow}
    write_tree(folder / "reference/p", references)
    files = FILES | {"p.yaml": PROBLEM % (limit_s, n), "tests/a.in": f"{n}\n"}
    return check(engine, load_problem(write_tree(folder, files) / "p.yaml"), CheckOptions(runs=1))


@pytest.mark.slow
def test_a_reference_that_was_cut_off_is_predicted(engine, tmp_path):
    report = checked(engine, tmp_path, "0.02", "n * n * 6e-6")
    assert report.references[1].predicted_cpu_s == pytest.approx(6, rel=0.4)
    assert report.most_time_limit_s == pytest.approx(4, rel=0.4)
    assert (report.most_time_limit_predicted, report.bounds_advice) == (True, "")


@pytest.mark.slow
def test_no_bound_opens_the_window_of_references_that_grow_alike(engine, tmp_path):
    report = checked(engine, tmp_path, "n * 6e-5", "n * 1.2e-4")
    assert report.suggested_time_limit_s is None
    assert report.bounds_advice.startswith("No bound would")


@pytest.mark.slow
@pytest.mark.parametrize(("limit_s", "suits"), [(0.1, "a"), (1.5, "the")])
def test_the_advice_on_an_empty_window_makes_the_check_pass(engine, tmp_path, limit_s, suits):
    times = "n * 4e-5", "n * n * 1e-7"
    report = checked(engine, tmp_path, *times, limit_s=limit_s)
    assert (report.status, report.suggested_time_limit_s) == ("failed", None)
    pattern = rf"Raising n to ([\d,]+), .* would suit {suits} limit of ([\d.]+) s"
    n, advised_s = re.match(pattern, report.bounds_advice).groups()
    assert checked(engine, tmp_path, *times, n.replace(",", ""), advised_s).status == "ok"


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


def test_a_bound_that_its_total_holds_down_is_named(tmp_path):
    text = "t: int 1..5\n  repeat t:\n    n: int 1..9000\n    total n <= 1000"
    files = {"p.yaml": f"format: 1\ninput: |\n  {text}\ntests: tests", "tests/a.in": "1\n1000\n"}
    warnings = bound_warnings(load_problem(write_tree(tmp_path, FILES | files) / "p.yaml"))
    assert "n is declared up to 9,000, but its total holds it to 1,000" in warnings
