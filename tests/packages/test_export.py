import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict
from packages.building import CRASH, DOUBLE, WRONG, graded, unless
from support import write_tree

from hardcase._blob import MemoryBlob
from hardcase._errors import ProblemError, UsageError
from hardcase._formats.icpc.export.latex import to_latex
from hardcase._formats.icpc.export.standalone import comparer
from hardcase._formats.load import load_problem
from hardcase._judging.compare import compare
from hardcase._judging.grade import grade
from hardcase._problem.model import Comparison
from hardcase._programs.references import reference_source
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
        lambda problem: [(case.input.read(), case.answer.read()) for case in problem.cases],
        lambda problem: [(case.comparison, case.public) for case in problem.cases],
        lambda problem: sorted(reference.name for reference in problem.references),
        lambda problem: (problem.title, problem.limits.allowances),
        lambda problem: (problem.margins.accepted, problem.margins.too_slow),
    ):
        assert read(copy) == read(original)
    wrong = next(each for each in copy.references if each.name.startswith("wrong_answer/"))
    here, there = (grade(engine, each, reference_source(wrong)) for each in (original, copy))
    assert (there.verdict, len(there.cases), there.limits) == ("WA", len(here.cases), here.limits)
    validator = [sys.executable, "-I", "-S", out / "input_validators/input_format.py"]
    valid = copy.cases[0].input.read()
    statuses = [subprocess.run(validator, input=text).returncode for text in (valid, valid + b" ")]
    assert statuses == [42, 43]


@VERSIONS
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
        "\\textbf{5\\%} of \\texttt{a\\_i} $\\le$ $a_i*b*c$,"
        " at \\$5 or \\$6 \\textbackslash{}input\\{x\\}\n\n"
        "\\begin{itemize}\n\\item one\n\nx\\_1\n\n\\end{itemize}\n"
    )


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
