import pytest
from support import write_tree

from hardcase import UsageError, load_problem
from hardcase._formats import load
from hardcase._workflows.generate import generate, grouping_warning, save_case

PROBLEM = """\
format: 1
validators: [v.py]
tests: [{name: a, input: 1}, {name: b, input: 12}]
groups:
  - {name: small, points: 1, tests: a, validator_args: 0 9}
  - {name: teens, points: 1, tests: b, validator_args: 10 19}
"""
VALIDATOR = """\
import sys
low, high = map(int, sys.argv[1:] or (0, 99))
exit(42 if low <= int(input()) <= high else 43)
"""


def made(folder, engine, text):
    files = {"problems/p.yaml": text, "problems/v.py": VALIDATOR}
    write_tree(folder, files | {"reference/p/accepted/a.py": "print(input())"})
    generate(engine, load.load_problem("p", root=folder, with_data=False))
    return load_problem("p", root=folder)


def test_a_saved_input_joins_a_group_whose_bounds_it_keeps(tmp_path, engine):
    problem = made(tmp_path, engine, PROBLEM)
    assert [save_case(engine, problem, "x", data) for data in (b"5", b"15")] == ["small-x", "x"]
    with pytest.raises(UsageError, match="within no group's bounds"):
        save_case(engine, problem, "x", b"50")
    groups = load_problem("p", root=tmp_path).judging.scoring.members
    assert [[case.name for case in each.cases()] for each in groups] == [
        ["a", "small-x"],
        ["b", "x"],
    ]
    assert grouping_warning(problem) is None


def test_groups_with_no_stated_bounds_get_a_warning(tmp_path, engine):
    problem = made(tmp_path, engine, PROBLEM.replace("validators: [v.py]\n", ""))
    assert "joins the last group, teens" in grouping_warning(problem)
