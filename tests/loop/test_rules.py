"""Named files, and rules given on the command line."""

import pytest
from msgspec.structs import replace
from support import graded

from hardcase import ProblemError, load_problem, problem_from_tests
from hardcase._problem.tasks import NamedFiles

READ = "n = sum(map(int, open('a.in').read().split()))\n"


@pytest.mark.parametrize(
    ("names", "code", "verdict", "words"),
    [
        (("a.in", "a.out"), READ + "print(n, file=open('a.out', 'w')); print('x')", "AC", ""),
        (("a.in", "a.out"), READ + "print(n + 1, file=open('a.out', 'w'))", "WA", "got 4"),
        (("a.in", "a.out"), READ + "print(n)", "WA", "no file a.out; it wrote to standard output"),
        (("a.in", "a.out"), READ + "print(n, file=open('A.OUT', 'w'))", "WA", "it wrote A.OUT"),
        (("a.in", "a.out"), "print(input())", "RTE", "EOFError"),
        (("a.in", "a.out"), "import os; os.symlink('a.in', 'a.out')", "WA", "no file a.out"),
        (("a.in", "a.out"), "open('a.out', 'w').write('3' + ' ' * 1_500_000)", "AC", ""),
        (("a.in", "a.out"), "open('a.out', 'w').write('3' + ' ' * 3_000_000)", "OLE", "2 MiB"),
        (("a.in", None), READ + "print(n)", "AC", ""),
        ((None, "a.out"), "print(len(input()), file=open('a.out', 'w'))", "AC", ""),
    ],
)
def test_named_files(engine, names, code, verdict, words):
    problem = problem_from_tests([("1 2", "3")], time_limit_s=5)
    problem = problem.with_judging(
        task=NamedFiles(*names), limits=replace(problem.judging.limits, output_mib=2)
    )
    (case,) = graded(engine, "python", code, problem=problem).cases
    assert (case.verdict, words in case.message) == (verdict, True), case.message


def test_files_in_a_problem_file_serve_gen_too(desk, tmp_path):
    files = {
        "problems/p.yaml": "format: 1\nfiles: {input: a.in, output: a.out}\n"
        "tests: [{name: t, input: 4 5}]",
        "reference/p/accepted/a.py": READ + "print(n, file=open('a.out', 'w'))",
    }
    assert desk("gen", files=files).returncode == 0
    assert (tmp_path / "testdata/p/t.ans").read_text() == "9\n"
    assert "a.out" in desk("show", "p").stdout
    assert "no named files" in desk("export", "p", "--out", "out").stderr


@pytest.mark.parametrize("files", ["{input: ../a}", "{input: a, output: a}", "a.in", "{}"])
def test_a_bad_file_name_is_refused(tmp_path, files):
    (tmp_path / "p.yaml").write_text(
        f"format: 1\nfiles: {files}\nsamples: [{{input: 1, output: 1}}]"
    )
    with pytest.raises(ProblemError, match=r"p\.yaml:2"):
        load_problem(tmp_path / "p.yaml")


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("print('3.0000001 yes')", ["--tolerance", "1e-6"]),
        ("print('3 YES')", ["--ignore-case"]),
        ("print('3 yes', file=open('o.txt', 'w'))", ["--files", "-", "o.txt"]),
        ("print('three')", ["--checker", "icpc.py"]),
        ("print('three')", ["--checker", "lib.py", "--checker-protocol", "testlib"]),
    ],
)
def test_each_option_changes_the_verdict(desk, code, options):
    files = {"a.py": code, "tests/1.out": "3 yes\n", "icpc.py": "exit(42)", "lib.py": "exit(0)"}
    assert desk("grade", "tests", "a.py", files=files).returncode == 1
    assert desk("grade", "tests", "a.py", *options).returncode == 0


def test_rules_reach_the_tests_of_groups_and_the_replay_command(desk):
    files = {
        "p.yaml": "format: 1\ntests: [{name: a, input: 1, output: 3}]\n"
        "groups: [{name: a, points: 7}]",
        "a.py": "print(3.01)",
    }
    assert (
        desk("grade", "p.yaml", "a.py", "--tolerance", "0.1", "--json", files=files).json["score"]
        == 7
    )
    shown = desk("grade", "p.yaml", "a.py", "--tolerance", "0.001").stdout
    assert shown.endswith("judge grade p.yaml a.py --case a --tolerance 0.001\n")
