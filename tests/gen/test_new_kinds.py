import pytest
from support import write_tree

from hardcase import load_problem


@pytest.mark.parametrize("language", ["python", "cpp"])
@pytest.mark.parametrize("kind", ["checker", "interactor", "function"])
@pytest.mark.slow
def test_each_kind_starts_as_a_working_problem(tmp_path, judge, kind, language):
    made = judge("new", "p", "--kind", kind, "--language", language, "--json", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    assert judge("grade", "p", made.json["files"][1], cwd=tmp_path).returncode == 0


def test_subtasks_start_with_points(tmp_path, judge):
    solution = judge("new", "p", "--kind", "subtasks", "--json", cwd=tmp_path).json["files"][1]
    assert judge("grade", "p", solution, "--json", cwd=tmp_path).json["score"] == 100


def test_one_testlib_header_at_the_top_serves_the_set(tmp_path, engine):
    files = {
        "testlib.h": "int accepted() { return 0; }",
        "problems/p.yaml": "format: 1\nchecker: check/p.cpp\nsamples: [{input: 1, output: 1}]",
        "problems/check/p.cpp": '#include "testlib.h"\nint main() { return accepted(); }',
    }
    (checker,) = load_problem("p", root=write_tree(tmp_path, files)).judging.checkers
    assert checker.protocol == "testlib"
    assert engine.build_helper(checker.source).name.endswith("p.cpp")
