"""A problem set in continuous integration."""

import re
import shutil
import subprocess
import sys

import pytest
from support import REPO, unavailable, write_tree

PROBLEM = "format: 1\ninput: 'n: int 1..9'\ntests: tests\n"
DOUBLE = "print(2 * int(input()))"
FILES = {
    "tests/1.in": "1\n",
    "tests/1.ans": "2\n",
    "problems/a.yaml": PROBLEM,
    "problems/b.yaml": PROBLEM + "validators: valid.py",
    "problems/valid.py": "import sys, shared; sys.exit(42)",
    "problems/shared.py": "",
    "reference/a/accepted/test_ok.py": DOUBLE,
    "reference/b/accepted/ok.py": DOUBLE,
}


def run_pytest(folder, *args):
    command = [sys.executable, "-m", "pytest", "-v", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_pytest_has_a_test_for_each_reference_and_for_the_data(tmp_path):
    more = {"reference/b/wrong_answer/ok.py": DOUBLE, "problems/c.yaml": "format: 1\nlimit: 1"}
    write_tree(tmp_path, FILES | more)
    said = run_pytest(tmp_path, "--hardcase", "-n", "2")
    assert set(re.findall(r"\] (PASSED|FAILED) problems/(\S+)", said)) == {
        *(("PASSED", name) for name in ("a.yaml::data", "a.yaml::accepted/test_ok.py")),
        *(("PASSED", name) for name in ("b.yaml::data", "b.yaml::accepted/ok.py")),
        *(("FAILED", name) for name in ("b.yaml::wrong_answer/ok.py", "c.yaml::data")),
    }
    assert "expected WA, got only AC" in said and "Traceback" not in said
    assert " 1 failed, " in run_pytest(tmp_path, "--hardcase", "--lf", "-k", "wrong_answer")


def test_pytest_imports_no_reference_that_it_is_given_by_name(tmp_path):
    path = "reference/a/accepted/writes.py"
    write_tree(tmp_path, FILES | {path: f"open({str(tmp_path / 'ran')!r}, 'w')"})
    command = [sys.executable, "-m", "pytest", "--hardcase", path]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "-k writes.py" in done.stderr) == (4, True)
    assert not (tmp_path / "ran").exists()


def test_the_bundled_problems_do_not_stand_in_for_a_set_that_was_not_found(tmp_path, judge):
    write_tree(tmp_path / "round 1", FILES)
    done = judge("check", "--changed-since", "HEAD", cwd=tmp_path)
    assert (done.returncode, "no problem set here or above" in done.stderr) == (2, True)


def test_other_projects_load_nothing_of_ours(tmp_path):
    code = "import sys\ndef test(): print(sorted(m for m in sys.modules if 'hardcase' in m))"
    said = run_pytest(write_tree(tmp_path, {"test_x.py": code}), "-s")
    assert "['hardcase', 'hardcase._pytest_plugin', 'hardcase._version']" in said


def test_only_what_has_changed_is_checked(tmp_path, judge):
    def git(*args):
        who = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *who, *args], cwd=tmp_path, check=True, capture_output=True)

    def checked_after(files):
        git("add", ".")
        git("commit", "--allow-empty", "-m", "before")
        write_tree(tmp_path, files)
        done = judge("check", "--changed-since", "HEAD", "--json", "--runs", 1, cwd=tmp_path)
        return [each["problem"] for each in done.json["problems"]]

    write_tree(tmp_path, FILES)
    git("init")
    assert checked_after({"README.md": "words"}) == []
    assert checked_after({"reference/a/accepted/new.py": DOUBLE}) == ["a"]
    assert checked_after({"problems/shared.py": "x = 1"}) == ["b"]
    refused = judge("check", "--changed-since=--all", cwd=tmp_path)
    assert (refused.returncode, "no such revision" in refused.stderr) == (2, True)


def test_a_skipped_reference_can_fail_the_check_and_the_summary_says_so(tmp_path, judge):
    languages = "format: 1\nlanguages:\n  ruby: {tool: [no-such-tool]}\n"
    write_tree(tmp_path, FILES | {"reference/a/accepted/x|_y_.rb": "p 2", "l.yaml": languages})
    settings = {"cwd": tmp_path, "env": {"HARDCASE_LANGUAGES": tmp_path / "l.yaml"}}
    assert judge("check", "a", **settings).returncode == 0
    assert judge("check", "a", "--fail-on-skip", "--markdown", "s.md", **settings).returncode == 1
    assert r"| accepted/x\|\_y\_.rb | **failed** |" in (tmp_path / "s.md").read_text()


@pytest.mark.slow
def test_the_manuals_workflow_file_passes_actionlint():
    if not shutil.which("actionlint"):
        unavailable("actionlint is not installed")
    workflow = re.search(r"(?s)```yaml\n(on:.*?)```", (REPO / "docs/checking.md").read_text())[1]
    done = subprocess.run(["actionlint", "-"], input=workflow, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
