import base64
import shutil
import subprocess
import sys

import pytest
import yaml
from support import unavailable, write_tree

from hardcase import ProblemError, load_problem
from hardcase._formats.native.contest_file import read_contest
from hardcase._statements.formulas import mathml, parse_formula
from hardcase._statements.write.html import html_of
from hardcase._workflows.statement import handout_of

DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SUM = r"""
format: 1
title: 'Sums & "more" #1'
statement: |
  Add up to {n.max} numbers, $|a_i| \le {a.max}$, or `{a.max}`.
  #panic("x") <script>1</script> $5 or $6.

  $$\sum_{i=1}^n \left\lfloor \frac{a_i}{2} \right\rfloor + \binom{n}{2}$$

  ![](dot.png) ![](../../outside.png)
input: |
  n: int 1..200000
  a: array n of int 0..10^9
samples: [{input: "1\n7", output: 7, note: Just $7$.}]
tests: [{name: small, input: "1\n1", output: 1}, {name: large, input: "1\n2", output: 2}]
groups:
  - {name: small, points: 30, description: $n = 1$}
  - {name: large, points: 70, requires: small}
"""
CONTEST = """\
format: 1
title: Spring Cup
problems: [sum-up, echo]
authors: [The committee]
license: CC BY-SA
start: 2027-03-06 10:00+01:00
duration: 2:30
"""


@pytest.fixture
def cup(tmp_path):
    (tmp_path / "outside.png").write_bytes(DOT)
    files = {
        "contest.yaml": CONTEST,
        "problems/sum-up.yaml": SUM,
        "problems/dot.png": DOT,
        "problems/echo.yaml": "format: 1\ntitle: Echo\nstatement: Say it.\n"
        "input: 'n: int 1..10^9'\nsamples: [{input: 1, output: 1}]",
        "problems/unlisted.yaml": "format: 1\nsamples: [{input: 1, output: 1}]",
    }
    return write_tree(tmp_path / "cup", files)


def test_a_page_is_self_contained_and_keeps_text_as_text(cup, judge):
    done = judge("statement", "sum-up", "--out", "s.html", cwd=cup)
    page = (cup / "s.html").read_text()
    assert done.stderr.count("warning") == 1 and "outside.png is left out" in done.stderr
    assert page.count('src="data:image/png;base64,') == page.count("src=") == 1
    assert "<script>" not in page and "&lt;script&gt;1&lt;/script&gt; $5 or $6" in page
    assert mathml(parse_formula(r"2 \cdot 10^{5}")) in page
    assert "<code>1000000000</code>" in page and page.count("1000000000") == 1
    assert all(words in page for words in ("Subtasks", ">30<", "Requires small", "Sample output 1"))


def test_bounds_are_listed_where_the_statement_does_not_give_them(cup):
    body = html_of(handout_of(load_problem("echo", root=cup)).body, {})
    assert f"1 ≤ n ≤ {mathml(parse_formula('10^{9}'))}" in body


@pytest.mark.parametrize(
    "latex",
    [r"\href{javascript:x}{y}", r"\text{<b onclick=x>}", r"\style{color:red}{x}", r"\class{a}{x}"],
)
def test_a_formula_brings_no_markup(latex):
    formula = parse_formula(latex)
    text = "" if formula is None else mathml(formula)
    assert not any(markup in text for markup in ("<b", "href=", " style=", "class="))


def test_a_booklet_has_letters_and_page_numbers(cup, judge):
    pytest.importorskip("typst")
    if not shutil.which("pdftotext"):
        unavailable("pdftotext is not installed")
    done = judge("statement", "--out", "b.pdf", "--json", cwd=cup)
    assert done.json["problems"] == ["sum-up", "echo"] and "does not list unlisted" in done.stderr
    text = subprocess.check_output(["pdftotext", "-layout", cup / "b.pdf", "-"], text=True)
    cover, first, second, _ = text.split("\f")
    assert all(words in cover for words in ("Spring Cup", "6 March 2027", "B. Echo", "CC BY-SA"))
    assert all(words in first for words in ('A. Sums & "more" #1', '#panic("x")', "∑", "2/3"))
    assert "B. Echo" in second and "3/3" in second.replace(" ", "")


def test_the_whole_contest_is_exported_for_domjudge(cup, judge):
    pytest.importorskip("typst")
    assert judge("export", "--out", "out", cwd=cup).returncode == 0
    contest, problems, first = (
        yaml.safe_load((cup / "out" / name).read_text())
        for name in ("contest.yaml", "problems.yaml", "sumup/problem.yaml")
    )
    assert (contest["name"], contest["duration"]) == ("Spring Cup", "2:30:00")
    assert contest["start_time"] == "2027-03-06T10:00:00+01:00"
    assert [(each["label"], each["id"]) for each in problems] == [("A", "sumup"), ("B", "echo")]
    assert (first["license"], first["author"]) == ("cc by-sa", "The committee")
    # It refuses a pass-fail problem in a contest with points.
    assert contest["scoreboard_type"] == "score"
    assert yaml.safe_load((cup / "out/echo/problem.yaml").read_text())["type"] == "scoring"
    assert load_problem(cup / "out/echo").judging.scoring.gives_points
    assert (cup / "out/echo/problem.pdf").read_bytes().startswith(b"%PDF")
    assert load_problem(cup / "out/sumup").judging.scoring.max_score == 100
    assert "--force" in judge("export", "--out", "out", cwd=cup).stderr
    assert (
        "not an exported contest" in judge("export", "--out", "problems", "--force", cwd=cup).stderr
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("problems: [ecko]", "did you mean echo"),
        ("problems: [echo, echo]", "listed twice"),
        ("start: 2027-03-06 10:00", "offset from UTC"),
        ("duration: 5", "hours and minutes"),
        ("license: MIT", "must be one of"),
    ],
)
def test_a_mistake_in_the_contest_file_is_named(cup, line, words):
    (cup / "contest.yaml").write_text(f"format: 1\n{line}")
    with pytest.raises(ProblemError, match=rf"contest\.yaml:2.*{words}"):
        read_contest(cup)


def test_another_tools_contest_file_is_left_alone(cup):
    (cup / "contest.yaml").write_text("name: theirs\npenalty_time: 20")
    contest = read_contest(cup)
    assert (len(contest.problems), "not used" in contest.warnings[0]) == (3, True)


def test_a_statement_past_the_limits_is_refused_but_can_be_graded(cup, judge):
    nested = "format: 1\nsamples: [{input: 1, output: 1}]\nstatement: '" + "> " * 40 + "x'"
    write_tree(cup, {"deep.yaml": nested, "echo.py": "print(input())"})
    done = judge("statement", "deep.yaml", "--out", "s.html", cwd=cup)
    assert done.returncode == 2 and "deep: the statement is nested more than 32" in done.stderr
    assert judge("grade", "deep.yaml", "echo.py", cwd=cup).returncode == 0


def test_a_packages_latex_is_read_only_to_be_shown(tmp_path, judge):
    files = {"problem.yaml": "", "problem_statement/problem.tex": "\\problemname{A} a~\\emph{b}"}
    write_tree(tmp_path, files | {"data/secret/1.in": "1", "data/secret/1.ans": "1"})
    script = "import hardcase, sys; print(hardcase.load_problem('.').title, *sys.modules)"
    title, *modules = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()
    assert title == b"A" and b"hardcase._statements" not in modules
    assert "\na *b*\n" in judge("show", tmp_path).stdout
