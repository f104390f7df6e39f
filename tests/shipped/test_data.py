"""The committed tests of the three problems reach as far as their statements allow."""

import functools

import pytest
from support import REPO

from hardcase._formats.load import load_problem, problem_ids
from hardcase._workflows.audit.coverage import duplicates

PROBLEMS = ["blood-donation", "book-delivery", "grand-line"]
each_problem = pytest.mark.parametrize("problem_id", PROBLEMS)


@functools.cache
def shipped(problem_id):
    return load_problem(problem_id, root=REPO)


def inputs(problem_id):
    return [case.input.read() for case in shipped(problem_id).judging.cases]


def answers(problem_id):
    return {
        token for case in shipped(problem_id).judging.cases for token in case.answer.read().split()
    }


def test_these_are_all_the_problems():
    assert sorted(problem_ids(REPO)) == PROBLEMS


def test_the_data_is_under_six_megabytes():
    files = [path for path in (REPO / "testdata").rglob("*") if path.is_file()]
    assert 0 < sum(path.stat().st_size for path in files) < 6_000_000


@each_problem
def test_thirty_to_fifty_different_tests(problem_id):
    cases = shipped(problem_id).judging.cases
    assert 30 <= len(cases) <= 50
    assert duplicates(cases) == ()


@each_problem
def test_both_ends_of_every_bound_are_reached(problem_id):
    reaches = shipped(problem_id).authoring.input_format.reach(inputs(problem_id))
    assert len(reaches) >= 4
    assert [reach for reach in reaches if not reach.reached] == []


@pytest.mark.parametrize(
    ("problem_id", "rows", "queries"), [("blood-donation", 100, 10000), ("book-delivery", 1000, 20)]
)
def test_both_sizes_are_at_their_bound_at_once(problem_id, rows, queries):
    sizes = set()
    for content in inputs(problem_id):
        lines = content.splitlines()
        sizes.add((int(lines[0]), int(lines[int(lines[0]) + 1])))
    assert (rows, queries) in sizes


def test_grand_line_has_every_size():
    assert {int(content.split()[0]) for content in inputs("grand-line")} == set(range(3, 17))


@pytest.mark.parametrize(
    ("problem_id", "least", "greatest"),
    [("blood-donation", 0, 1000), ("grand-line", 2, 15 * 9999), ("book-delivery", 0, 181 * 6)],
)
def test_the_least_and_greatest_possible_answers_occur(problem_id, least, greatest):
    numbers = [int(token) for token in answers(problem_id) - {b"impossible"}]
    assert (min(numbers), max(numbers)) == (least, greatest)


def test_some_book_never_arrives():
    assert b"impossible" in answers("book-delivery")


@each_problem
def test_the_references_cover_both_languages_and_many_mistakes(problem_id):
    paths = [reference.path for reference in shipped(problem_id).authoring.references]
    assert {path.suffix for path in paths if path.parent.name == "accepted"} == {".cpp", ".py"}
    assert sum(path.parent.name == "wrong_answer" for path in paths) >= 6
    assert any(path.parent.name == "time_limit_exceeded" for path in paths)
