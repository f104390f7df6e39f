import json
import os
import re
import subprocess
import sys
import zipfile

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict
from packages.building import CRASH, DOUBLE, WRONG, burning, graded, unless
from support import write_tree

from hardcase._blob import MemoryBlob
from hardcase._errors import ProblemError, UsageError
from hardcase._formats.icpc.export.standalone import comparer
from hardcase._formats.load import load_problem
from hardcase._judging.compare import compare
from hardcase._judging.grade import grade
from hardcase._problem.model import Comparison
from hardcase._programs.references import reference_source
from hardcase._statements.read import parse, statement_tree
from hardcase._statements.write.latex import latex_statement
from hardcase._statements.write.markdown import markdown_of
from hardcase._workflows.check.run import CheckOptions, check
from hardcase._workflows.export import export

VERSIONS = pytest.mark.parametrize("version", ["legacy", "2025-09"])
NAMES = ("easy-1", "easy-2", "hard-3", "hard-4", "last-5")
TESTS = {f"tests/{name}.in": f"{name[-1]}\n" for name in NAMES} | {
    f"tests/{name}.ans": f"{2 * int(name[-1])}\n" for name in NAMES
}


def ours(folder, text, files=None):
    head = "format: 1\ninput: 'n: int 1..9'\ntests: tests\n"
    accepted = {"reference/p/accepted/a.py": DOUBLE}
    write_tree(folder, {"p.yaml": head + text, **TESTS, **accepted, **(files or {})})
    return load_problem(folder / "p.yaml")


def reopened(engine, problem, out, version):
    export(engine, problem, out, version)
    return load_problem(out)


@VERSIONS
def test_a_shipped_problem_keeps_its_tests_limits_and_verdicts(tmp_path, engine, judge, version):
    out = tmp_path / "grandline"
    done = judge("export", "grand-line", "--out", out, "--format", version, "--json")
    assert done.returncode == 0
    assert "opened here, the limit is still 64 MiB" in done.json["warnings"][0]
    original, copy = load_problem("grand-line"), load_problem(out)
    for read in (
        lambda problem: [(case.input.read(), case.answer.read()) for case in problem.judging.cases],
        lambda problem: [(case.comparison, case.public) for case in problem.judging.cases],
        lambda problem: sorted(reference.name for reference in problem.authoring.references),
        lambda problem: (problem.title, problem.judging.limits.allowances),
        lambda problem: (problem.authoring.margins.accepted, problem.authoring.margins.too_slow),
    ):
        assert read(copy) == read(original)
    wrong = next(
        each for each in copy.authoring.references if each.name.startswith("wrong_answer/")
    )
    here, there = (grade(engine, each, reference_source(wrong)) for each in (original, copy))
    assert (there.verdict, len(there.cases), there.limits) == ("WA", len(here.cases), here.limits)
    validator = [sys.executable, "-I", "-S", out / "input_validators/input_format.py"]
    valid = copy.judging.cases[0].input.read()
    statuses = [subprocess.run(validator, input=text).returncode for text in (valid, valid + b" ")]
    assert statuses == [42, 43]


@pytest.mark.parametrize("version", ["legacy", "2025-09", "domjudge"])
def test_groups_give_the_same_scores(tmp_path, engine, version):
    problem = ours(
        tmp_path,
        """groups:
        - {name: easy, points: 20, scoring: sum}
        - {name: hard, points: 30, scoring: sum, requires: easy}
        - {name: last, points: 50, requires: hard}""",
    )
    copy = reopened(engine, problem, tmp_path / "out", version)
    for wrong, points in {0: 100, 1: 10, 4: 35, 5: 50}.items():
        text = unless([wrong], "n = -1")
        assert [graded(engine, each, text).score for each in (problem, copy)] == [points, points]


@VERSIONS
def test_every_folder_of_references_finds_a_place(tmp_path, engine, version):
    files = {
        "reference/p/accepted/my sol.py": "from _shared import twice\nprint(twice(int(input())))",
        "reference/p/accepted/_shared.py": "def twice(n): return 2 * n",
        "reference/p/brute_force/b.py": DOUBLE,
        "reference/p/rejected/c.py": CRASH,
        "reference/p/rejected/d.py": WRONG,
        "reference/p/memory_limit_exceeded/e.py": "x = b'x' * (200 << 20)",
    }
    problem = ours(tmp_path, "limits: {memory: 64}", files)
    copy = reopened(engine, problem, tmp_path / "out", version)
    report = check(engine, copy, CheckOptions(runs=1))
    assert [each.status for each in report.references] == ["ok"] * 6


@VERSIONS
def test_a_rule_that_the_default_validator_lacks(tmp_path, engine, version):
    problem = ours(tmp_path, "compare: {rule: lines, tolerance: 0.5, exact_integers: true}")
    copy = reopened(engine, problem, tmp_path / "out", version)
    ends = {"' \\n\\n'": "AC", "'.0'": "WA"}
    for end, verdict in ends.items():
        assert graded(engine, copy, f"print(2 * int(input()), end={end})").verdict == verdict


PIECES = st.sampled_from([" ", "\n", "\t", "\r", "a", "A", "1", "1.0", "1.2", "-", "e9", "999"])


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.tuples(PIECES, PIECES, st.integers(0, 4)), max_size=6),
    st.builds(
        Comparison,
        rule=st.sampled_from(["tokens", "lines", "exact"]),
        ignore_case=st.booleans(),
        absolute_tolerance=st.sampled_from([None, 0.2]),
        relative_tolerance=st.sampled_from([None, 0.1]),
        exact_integers=st.booleans(),
    ),
)
def test_the_stand_alone_comparer_agrees_with_ours(pieces, rule):
    answer = "".join(piece for piece, _, _ in pieces).encode()
    output = "".join(piece if keep else other for piece, other, keep in pieces).encode()
    accepted = compare(MemoryBlob(answer), MemoryBlob(output), rule) is None
    assert (comparer.fault(answer, output, asdict(rule)) is None) == accepted


def test_the_answer_validator_knows_the_exported_answers(tmp_path, engine):
    export(engine, ours(tmp_path, ""), tmp_path / "out", "2025-09")
    validator = [sys.executable, "-I", "-S", tmp_path / "out/answer_validators/pinned_answers.py"]
    known, other = tmp_path / "tests/easy-1.in", tmp_path / "p.yaml"
    tries = [(known, b"2\n"), (known, b"3\n"), (other, b"3\n"), (other, b"3\r\n")]
    statuses = [subprocess.run([*validator, test], input=text).returncode for test, text in tries]
    assert statuses == [42, 43, 42, 43]


def test_markdown_becomes_latex():
    markdown = "## In\n\n**5%** of `a_i` ≤ $a_i*b*c$, at $5 or $6 \\input{x}\n\n- one\n\n    x_1\n"
    assert to_latex("A & B", markdown) == (
        "%% plainproblemname: A & B\n\\problemname{A \\& B}\n\n\\section*{In}\n\n"
        "\\textbf{5\\%} of \\texttt{a\\_i} \\ensuremath{\\leq} $a_i*b*c$,"
        " at \\$5 or \\$6 {\\textbackslash}input\\{x\\}\n\n"
        "\\begin{itemize}\n\\item one\n\nx\\_1\n\n\\end{itemize}\n"
    )


def to_latex(title, markdown):
    return latex_statement(title, parse(markdown), {})


def test_symbols_that_plastex_has_no_command_for_stay_as_they_are():
    assert to_latex("A", "2 \N{MULTIPLICATION SIGN} 3").endswith("2 \N{MULTIPLICATION SIGN} 3\n")


def test_images_and_list_numbers_are_kept(tmp_path, engine):
    statement = (
        "![a](<pics/my map.PNG>) ![b](gone.png) ![c](../x.png)\n\n3. c\n4. d\n\nAnd\n\n1. a\n1. b"
    )
    write_tree(tmp_path, {"x.png": "private"})
    problem = ours(
        tmp_path / "p", f"statement: {json.dumps(statement)}", {"pics/my map.PNG": "image"}
    )
    warnings = export(engine, problem, tmp_path / "out", "2025-09").warnings
    assert sorted(os.listdir(tmp_path / "out/statement")) == ["my_map.png", "problem.en.tex"]
    assert [warning.split()[2] for warning in warnings] == ["gone.png", "../x.png"]
    text = markdown_of(statement_tree(load_problem(tmp_path / "out")))
    assert "![](<my_map.png>)" in text
    assert re.findall(r"(?m)^\d\. \w", text) == ["3. c", "4. d", "1. a", "2. b"]


@pytest.mark.parametrize(
    ("shown", "expected"), [("", "<3\n>6\n"), (', output: "<a\\n>b"', "<a\n>b\n")]
)
def test_an_interactive_sample_is_a_conversation(tmp_path, engine, shown, expected):
    interactor = "import sys\nprint(open(sys.argv[1]).read()[0], flush=True)\ninput()\nsys.exit(42)"
    text = f"interactor: i.py\nsamples: [{{input: 3 secret{shown}}}]"
    copy = reopened(engine, ours(tmp_path, text, {"i.py": interactor}), tmp_path / "out", "2025-09")
    assert [sample.input for sample in copy.presentation.samples] == [expected]


def test_a_warning_when_only_an_allowance_lets_the_solution_pass(tmp_path, engine):
    slow = {"reference/p/accepted/a.py": unless([1], burning(0.3))}
    problem = ours(tmp_path, "limits: {time: 0.2}\nlanguages: {python: {time_factor: 9}}", slow)
    warnings = export(engine, problem, tmp_path / "out", "2025-09").warnings
    assert any("within the package's 0.2 s" in each and "a.py: TLE" in each for each in warnings)


# Says and exits as testlib does. The output is the exit status and what to write on stderr.
ECHOING = """import sys
status, _, said = open(sys.argv[2]).read().strip().partition(" ")
if not said:
    status, said = 7, "points 10"  # for the answer
print("jury 1, team 2\\n" + said, file=sys.stderr)
sys.exit(int(status))
"""
TESTLIB_SCORES = {
    "0 partially correct (0) no": ("WA", 0),
    "50 partially correct (50) half": ("WA", 50),
    "1 partially correct (1) little": ("WA", 1),
    "100 partially correct (100) all": ("AC", 100),
    "1 wrong answer got partially correct (1)": ("WA", 0),
    "7 points 0": ("WA", 0),
    "7 points 4 of 10": ("WA", 4),
    "7 points 10": ("AC", 10),
    "7 points points_info=x info": ("WA", 0),
}


@pytest.mark.parametrize("version", ["legacy", "2025-09", "pass-fail"])
def test_testlib_scores_mean_the_same_once_exported(tmp_path, engine, version):
    text = "format: 1\nchecker: {source: c.py, protocol: testlib}\n"
    text += "tests: [{name: a, input: 1, output: 2}]\n"
    if version != "pass-fail":
        text += "groups: [{name: a, points: 100, scoring: sum}]"
    problem = load_problem(write_tree(tmp_path, {"p.yaml": text, "c.py": ECHOING}) / "p.yaml")
    copy = reopened(engine, problem, tmp_path / "out", version.replace("pass-fail", "2025-09"))
    for said, (verdict, score) in TESTLIB_SCORES.items():
        for each in (problem, copy):
            result = graded(engine, each, f"print({said!r})")
            assert (
                result.score == score if problem.judging.scoring else result.verdict == verdict
            ), said


def test_a_cpp20_checker_builds_once_exported(tmp_path, engine):
    files = {"c.cpp": "template <class T> concept Any = true;\nint main() { return 1; }"}
    problem = ours(tmp_path, "checker: {source: c.cpp, protocol: testlib}", files)
    copy = reopened(engine, problem, tmp_path / "out", "2025-09")
    assert graded(engine, copy, DOUBLE).verdict == "WA"


def test_nothing_is_overwritten_unasked(tmp_path, engine):
    problem, out = ours(tmp_path, ""), tmp_path / "out"
    export(engine, problem, out, "legacy")
    with pytest.raises(UsageError, match="--force"):
        export(engine, problem, out, "2025-09")
    for precious in (tmp_path, tmp_path / "tests", tmp_path / "p.yaml", out / "data/secret"):
        with pytest.raises(UsageError, match="not a package"):
            export(engine, problem, precious, "2025-09", overwrite=True)
    export(engine, problem, out, "2025-09", overwrite=True)
    assert not (out / "problem_statement").exists()


def test_a_failed_export_leaves_the_old_package(tmp_path, engine):
    problem = ours(tmp_path, "groups: [{name: all, points: 0.5, tests: '*'}]")
    export(engine, problem, tmp_path / "a.zip", "legacy")
    before = (tmp_path / "a.zip").read_bytes(), sorted(os.listdir(tmp_path))
    with pytest.raises(ProblemError, match="whole"):
        export(engine, problem, tmp_path / "a.zip", "2025-09", overwrite=True)
    assert ((tmp_path / "a.zip").read_bytes(), sorted(os.listdir(tmp_path))) == before


def test_domjudge_finds_the_tolerance_and_each_tests_points(tmp_path, engine):
    rules = "compare: {absolute_tolerance: 0.001}\ngroups:\n"
    rules += (
        "- {name: easy, points: 30, scoring: sum}\n- {name: hard, points: 70, tests: [hard, last]}"
    )
    export(engine, ours(tmp_path / "p", rules), tmp_path / "a.zip", "domjudge")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:  # it looks at the top of the zip
        settings = yaml.safe_load(archive.read("problem.yaml"))
        folders = {os.path.dirname(name) for name in archive.namelist() if name.endswith(".in")}
        groups = [yaml.safe_load(archive.read(f"{each}/testdata.yaml")) for each in folders]
    assert "float_absolute_tolerance 0.001" in settings["validator_flags"]
    # It gives accept_score once, to a folder whose tests all pass.
    assert sorted(each["accept_score"] for each in groups) == [15, 15, 70]


def test_domjudge_gets_the_kinds_as_words(tmp_path, engine):
    files = {"talk.py": "import sys; n = input; sys.exit(42)  # no score"}
    rules = "interactor: talk.py\npasses: 2\n"
    rules += "groups: [{name: all, points: 5, tests: [easy, hard, last]}]"
    export(engine, ours(tmp_path / "p", rules, files), tmp_path / "out", "domjudge")
    settings = yaml.safe_load((tmp_path / "out/problem.yaml").read_text())
    assert (settings["type"], settings.get("validation")) == (
        "scoring interactive multi-pass",
        None,
    )
    # With scores from the validator, it would pass over a test that timed out.
    assert "validator" not in (tmp_path / "out/data/secret/1-all/testdata.yaml").read_text()
