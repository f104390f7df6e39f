"""The public Python API."""

import itertools
import multiprocessing
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import REPO

import hardcase
from hardcase import Judge, Submission

DOUBLE = hardcase.problem_from_tests([("1", "2"), ("5", "10")])


def times(factor):
    return Submission(f"print({factor} * int(input()))", "python", f"times {factor}")


@pytest.fixture(scope="module")
def api():
    with Judge(jobs=2) as shared:
        yield shared


def test_every_public_name_exists_and_is_documented():
    manual = (REPO / "docs/api.md").read_text()
    for name in hardcase.__all__:
        assert getattr(hardcase, name)
        assert name in manual


def test_the_manuals_example_prints_what_it_says(tmp_path):
    example = re.search(r"```python\n(.*?)```", (REPO / "docs/api.md").read_text(), re.S)[1]
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", example], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == re.findall(r"# → (.*)", example)


def test_threads_share_a_judge_and_nothing_is_printed(api, capfd):
    factors = [2, 3] * 8
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda factor: api.grade(DOUBLE, times(factor)), factors))
    assert [result.verdict for result in results] == ["AC", "WA"] * 8
    assert capfd.readouterr() == ("", "")


def test_workers_are_reused_until_the_judge_closes():
    def children():
        return {child.pid for child in psutil.Process().children()}

    before = children()
    with Judge(jobs=1) as judge:
        judge.grade(DOUBLE, times(2))
        workers = children() - before
        judge.grade(DOUBLE, times(3))
        assert children() - before == workers != set()
    assert children() <= before
    with pytest.raises(hardcase.UsageError, match="closed"):
        judge.grade(DOUBLE, times(2))


def test_grade_many_is_lazy_ordered_and_reads_in_the_callers_thread(api):
    readers = set()

    def endless():
        for factor in itertools.count():
            readers.add(threading.current_thread())
            yield times(factor)

    results = list(itertools.islice(api.grade_many(DOUBLE, endless()), 4))
    assert [result.submission for result in results] == [f"times {n}" for n in range(4)]
    assert [result.verdict for result in results] == ["WA", "WA", "AC", "WA"]
    assert readers == {threading.current_thread()}


def test_one_bad_submission_does_not_stop_the_rest(api, tmp_path):
    given = [Submission("", "python"), tmp_path / "none.py", Submission("x", "cobol"), times(2)]
    results = list(api.grade_many(DOUBLE, given))
    assert [result.verdict for result in results] == ["CE", "CE", "CE", "AC"]
    assert "cobol" in results[2].message


def test_results_before_a_failing_iterator_are_not_lost(api):
    def failing():
        yield times(2)
        raise KeyError

    results = api.grade_many(DOUBLE, failing())
    assert next(results).verdict == "AC"
    with pytest.raises(KeyError):
        next(results)


def test_leaving_grade_many_ends_what_is_running(api):
    sleeper = Submission("import time; time.sleep(1000)", "python")
    results = api.grade_many(DOUBLE, [times(2), sleeper, sleeper], time_limit_s=1000)
    assert next(results).verdict == "AC"
    results.close()
    assert api.grade(DOUBLE, times(2)).verdict == "AC"


def test_code_in_place_of_a_path_is_explained(api):
    with pytest.raises(hardcase.UsageError, match=r"Submission\(code, language\)"):
        api.grade(DOUBLE, "print(2)")


def test_no_sandbox_is_said_in_the_result():
    result = hardcase.grade(DOUBLE, times(2), sandbox="off")
    assert result.isolation == "none"
    assert "no sandbox" in result.warnings[0]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_gets_workers_of_its_own():
    assert hardcase.grade(DOUBLE, times(2)).verdict == "AC"
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.starmap(hardcase.grade, [(DOUBLE, times(n)) for n in (2, 3, 2, 3)])
    assert [result.verdict for result in results] == ["AC", "WA"] * 2
    assert hardcase.grade(DOUBLE, times(2)).verdict == "AC"


def test_a_failed_test_in_a_legacy_encoding_is_pointed_out(api):
    problem = hardcase.problem_from_tests([("", "Åsa".encode("cp1252"))])
    result = api.grade(problem, Submission("print('Åsa')", "python"))
    assert "the answer of test 1 is not UTF-8" in result.warnings[-1]


def test_a_judge_that_was_used_before_a_fork_grades_rightly_in_the_children():
    script = """
import multiprocessing, hardcase
judge, code = hardcase.Judge(jobs=2), hardcase.Submission("print(input())", "python")
def verdict(n):
    return judge.grade(hardcase.problem_from_tests([(f"{n}", f"{n}")] * 2), code).verdict
before = verdict(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*{before, *pool.map(verdict, range(8), 1), verdict(0)})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"AC\n", b"")
