"""gen, list, show and new, as a user runs them."""

import pytest
from support import write_tree

from hardcase._formats.load import load_problem


def test_gen_and_check(fresh, judge):
    checked = judge("gen", "--check", cwd=fresh.root)
    assert (checked.returncode, "sample-1.in is missing" in checked.stdout) == (1, True)
    assert not (fresh.root / "testdata").exists()
    made = judge("gen", "double", "--root", fresh.root, "--json", "--jobs", "1")
    assert (made.returncode, made.json["ok"], made.json["problems"][0]["tests"]) == (0, True, 4)
    assert judge("gen", "--check", cwd=fresh.root / "generators").returncode == 0


def test_failure_is_one_message(made, judge):
    made.write("generators/number.py", "exit(7)")
    run = judge("gen", cwd=made.root)
    assert (run.returncode, run.stdout) == (3, "")
    assert "generators/number.py" in run.stderr and "status 7" in run.stderr
    assert "Traceback" not in run.stderr


def test_extra_tests_leave_the_pinned_ones_alone(made, judge, tmp_path):
    before = made.snapshot(".")

    def extra(seed, folder):
        run = judge("gen", "--seed", seed, "--count", "3", "--out", folder, cwd=made.root)
        assert run.returncode == 0, run.stderr
        return [
            (int(c.input.read()), int(c.answer.read())) for c in load_problem(folder).judging.cases
        ]

    tests = extra("1", tmp_path / "a")
    assert len(tests) == 3 and all(answer == 2 * number for number, answer in tests)
    assert (10**10, 2 * 10**10) not in tests  # `n: max` is the same for every seed
    assert extra("1", tmp_path / "b") == tests != extra("2", tmp_path / "c")
    assert judge("gen", "--out", made.data, cwd=made.root).returncode == 2
    assert judge("gen", "--seed", "1", cwd=made.root).returncode == 2
    assert made.snapshot(".") == before


def test_list_shows_the_rest_when_one_problem_is_broken(fresh, judge):
    fresh.write("problems/broken.yaml", "format: 1\ntitel: x\n")
    run = judge("list", "--json", cwd=fresh.root)
    broken, double = run.json["problems"]
    assert (run.returncode, double["title"], double["tests"]) == (2, "Double", 4)
    assert "problems/broken.yaml:2" in broken["error"] and broken["error"] in run.stderr


def test_show_takes_bounds_from_the_format_and_needs_no_data(fresh, judge):
    fresh.edit("problems/double.yaml", "10^10", "77")
    fresh.edit("problems/double.yaml", "title: Double", 'title: "Dou\\e[2Jble"')
    text = judge("show", "double", cwd=fresh.root).stdout
    assert "up to 77." in text and "0 ≤ n ≤ 77" in text and "Dou\\x1b[2Jble" in text
    shown = judge("show", "double", "--json", cwd=fresh.root).json
    assert shown["bounds"] == [{"name": "n", "min": 0, "max": 77}]
    assert shown["samples"] == [{"input": "2\n", "output": "4\n", "note": ""}]


def test_show_keeps_secret_tests_secret(tmp_path, judge):
    files = {"sample.in": "open\n", "sample.ans": "1\n", "2.in": "hidden\n", "2.ans": "2\n"}
    write_tree(tmp_path / "tests", files)
    text = judge("show", tmp_path / "tests").stdout
    assert "2 tests" in text and "open" in text and "hidden" not in text


@pytest.mark.parametrize(("language", "file"), [("python", "solution.py"), ("cpp", "solution.cpp")])
def test_new_works_at_once_and_never_overwrites(tmp_path, judge, language, file):
    solution = f"reference/random/accepted/{file}"
    assert (
        solution
        in judge("new", "random", "--language", language, "--json", cwd=tmp_path).json["files"]
    )
    assert judge("grade", "random", solution, cwd=tmp_path).returncode == 0
    (tmp_path / solution).write_text("mine")
    again = judge("new", "random", "--language", language, cwd=tmp_path)
    assert (again.returncode, (tmp_path / solution).read_text()) == (2, "mine")


def test_new_refuses_a_path_for_an_id(tmp_path, judge):
    run = judge("new", "../Two Sums", cwd=tmp_path)
    assert (run.returncode, "two-sums" in run.stderr, list(tmp_path.iterdir())) == (2, True, [])
