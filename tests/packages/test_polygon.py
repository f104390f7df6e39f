"""Polygon packages. Their programs are in Python, and follow testlib's convention."""

import shutil

import pytest
from support import write_tree

from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem
from hardcase._judging.grade import grade
from hardcase._problem.source import source_from_text

CHECKER = """\
import sys
given, output, answer = (open(path).read().split() for path in sys.argv[1:])
if output != answer and output == [answer[0].lstrip("-")]:
    print("points 50 the sign is missing", file=sys.stderr)
    sys.exit(7)
sys.exit(output != answer)
"""
VALIDATOR = """\
import sys
line = sys.stdin.buffer.read()
sys.exit(b"\\r" in line or (sys.argv[1:] == "--testset tests --group 1".split() and b"-" in line))
"""
RIGHT = "print(2 * int(input()))"
XML = """\
<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="twice">
<names><name language="russian" value="Дважды"/><name language="english" value="Twice"/></names>
<judging input-file="" output-file=""><testset name="tests">
  <time-limit>2500</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="manual" sample="true" group="0" points="0"/>
    <test method="generated" cmd="gen 5" group="1" points="0"/>
    <test method="generated" cmd="gen 6" group="1" points="20"/>
    <test method="generated" cmd="files" from-file="4" group="2" points="30"/>
    <test method="generated" cmd="gen -8" group="2" points="50"/>
  </tests>
  <groups><group name="1" points-policy="complete-group"/>
    <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies>
  </group></groups>
</testset></judging>
<files><executables>
  <executable><source path="files/gen.py" type="python.3"/><binary path="gen.exe"/></executable>
  <executable><source path="files/files.py" type="python.3"/></executable>
</executables></files>
<assets>
  <checker><source path="files/check.py" type="python.3"/>
    <testset><tests><test/></tests></testset></checker>
  <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
  <solutions>
    <solution tag="main"><source path="solutions/ok.py" type="python.3"/></solution>
    <solution tag="wrong-answer"><source path="solutions/bad.py" type="python.3"/>
      <extra-tags><extra-tag group="1" tag="accepted"/></extra-tags></solution>
    <solution tag="do-not-run"><source path="solutions/absent.py" type="python.3"/></solution>
  </solutions>
</assets></problem>
"""
FILES = {
    "tests/01": "1\r\n",
    "files/gen.py": "import sys; print(sys.argv[1])",
    "files/files.py": "open('04', 'w').write('7\\n')",
    "files/check.py": CHECKER,
    "files/val.py": VALIDATOR,
    "solutions/ok.py": RIGHT,
    "solutions/bad.py": "print(max(2 * int(input()), 0))",
    "statement-sections/english/legend.tex": "Double \\textbf{$n$}.",
    "statement-sections/english/example.01": "1\r\n",
    "statement-sections/english/example.01.a": "2\r\n",
}


def package(folder, *changes, **files):
    text = XML
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return write_tree(folder, {**FILES, "problem.xml": text, **files})


def graded(engine, folder, code):
    return grade(engine, load_problem(folder), source_from_text(code, language="python"))


@pytest.mark.slow
def test_a_standard_package_is_made_whole_checked_and_exported(judge, tmp_path):
    folder = package(tmp_path / "twice")
    before = sorted(folder.rglob("*"))
    shown = judge("show", folder).stdout
    assert "Twice" in shown and "Double" in shown
    report = judge("check", folder, "--runs", 1)
    assert report.returncode == 0 and "2 references as claimed" in report.stdout, report.stdout
    assert judge("export", folder, "--out", tmp_path / "icpc").returncode == 0
    assert (
        judge("grade", tmp_path / "icpc", folder / "solutions/bad.py", "--json").json["score"] == 50
    )
    assert sorted(folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("code", "score"),
    [
        (RIGHT, 100),
        ("n = int(input()); print(2 * n if n != 5 else 0)", 0),
        ("n = int(input()); print(2 * n if n != 7 else 0)", 70),
    ],
)
def test_groups_follow_their_policy_and_dependencies(engine, tmp_path, code, score):
    assert graded(engine, package(tmp_path), code).score == score


def test_a_checker_s_points_are_a_percentage_only_where_the_package_says_so(engine, tmp_path):
    unsigned = "print(abs(2 * int(input())))"
    assert graded(engine, package(tmp_path), unsigned).score == 100
    percent = ("<judging ", '<judging treat-points-from-checker-as-percent="true" ')
    assert graded(engine, package(tmp_path, percent), unsigned).score == 75


def test_the_interactor_writes_the_answers(engine, tmp_path):
    interactor = "import sys; print(open(sys.argv[1]).read(), end='', flush=True)\n"
    interactor += "open(sys.argv[2], 'w').write(input())"
    added = '<interactor><source path="files/i.py" type="python.3"/></interactor><validators>'
    folder = package(tmp_path, ("<validators>", added), **{"files/i.py": interactor})
    assert [graded(engine, folder, code).score for code in (RIGHT, "print(input())")] == [100, 0]


def test_a_contest_s_zip_stands_for_its_problems(judge, tmp_path):
    package(tmp_path / "c" / "problems" / "twice")
    listing = '<contest><problems><problem index="A" url="x/twice"/></problems></contest>'
    archive = shutil.make_archive(
        tmp_path / "cup$linux", "zip", write_tree(tmp_path / "c", {"contest.xml": listing})
    )
    solution = tmp_path / "c/problems/twice/solutions/ok.py"
    assert judge("grade", f"{archive}#a", solution, "--json").json["problem"] == "twice"
    assert "A twice" in judge("grade", archive, solution).stderr
    assert "PASS  twice" in judge("check", archive, "--runs", 1).stdout


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("<judging ", '<judging run-count="2" ', "run-twice"),
        ('cmd="gen 6"', 'cmd="other 6"', "needs other, which has no source"),
        ('cmd="gen 6"', 'cmd="gen -6"', "cannot make test 03 of twice: files/val.py rejects"),
        ('tag="main"', 'tag="accepted"', "no main solution"),
        ("files/check.py", "../outside.py", "outside the package"),
        ("complete-group", "best-test", "unknown points-policy"),
        ("</assets>", "", "not XML"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(engine, tmp_path, old, new, reason):
    (tmp_path / "outside.py").write_text(CHECKER)
    with pytest.raises(HardcaseError, match=reason):
        graded(engine, package(tmp_path / "p", (old, new)), RIGHT)
