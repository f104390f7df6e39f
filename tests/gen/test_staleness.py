"""After any change, grading refuses the data and gen redoes just what the change touched."""

import hashlib
import json
import shutil

import pytest
from support import write_tree

from hardcase._errors import JudgeError, ProblemError, UsageError
from hardcase._formats.load import load_problem
from hardcase._formats.native import pinned_data, problem_file
from hardcase._problem.plan import Change
from hardcase._workflows.generate import save_case

YAML = "problems/double.yaml"
SOLUTION = "reference/double/accepted/double.py"
RANDOM = ("random-1", "random-2")
ALL = ("sample-1", *RANDOM, "largest")


def test_data_is_the_same_wherever_it_is_made(made):
    before = made.snapshot()
    shutil.rmtree(made.data)
    assert made.generate().redone == ALL
    assert made.snapshot() == before
    cases = made.load().judging.cases
    assert [case.public for case in cases] == [True, False, False, False]
    assert [int(c.answer.read()) for c in cases] == [2 * int(c.input.read()) for c in cases]
    assert str(made.root.parent) not in (made.data / "manifest.json").read_text()


def test_nothing_is_redone_without_a_change(made):
    folder = made.data.stat().st_ino
    made.edit(YAML, "title: Double", "title: Twice")
    result = made.generate()
    assert (result.redone, result.changes, made.data.stat().st_ino) == ((), (), folder)


@pytest.mark.parametrize(
    ("file", "old", "new", "reason", "redone"),
    [
        ("generators/number.py", "+", "+ 2 *", "number.py has changed", RANDOM),
        ("generators/offset.py", "10", "11", "number.py has changed", RANDOM),
        (SOLUTION, "2 *", "1 * 2 *", "double.py has changed", ALL),
        (YAML, "count: 2", "count: 3", "random-3 .* has not been generated", ("random-3",)),
        (YAML, "count: 2", "count: 2, seed: 5", "recipe of test random-1", RANDOM),
        (YAML, "n: max", "n: min", "recipe of test largest", ("largest",)),
        (YAML, "10^10", "10^11", "input format has changed", ("largest",)),
        (YAML, "2, output: 4", "3, output: 6", "recipe of test sample-1", ("sample-1",)),
        (YAML, "  - {name: largest, draw: {n: max}}\n", "", "no longer in the plan", ()),
        ("testdata/double/sample-1.in", "2", "3", "sample-1.in differs", ("sample-1",)),
        ("testdata/double/largest.ans", "2", "3", "largest.ans differs", ("largest",)),
        ("testdata/double/manifest.json", "{", "<<<<<<<", "manifest.json is damaged", ALL),
    ],
)
def test_change(made, file, old, new, reason, redone):
    made.edit(file, old, new)
    with pytest.raises(ProblemError, match=f"{reason}.*run `judge gen"):
        made.load()
    assert made.generate().redone == redone
    problem = made.load()
    files = {case.name + suffix for case in problem.judging.cases for suffix in (".in", ".ans")}
    assert {path.name for path in made.data.iterdir()} == files | {"manifest.json"}


def test_the_data_folder_is_no_way_round_the_manifest(made):
    (made.data / "largest.in").unlink()
    with pytest.raises(ProblemError, match=r"largest\.in is missing"):
        load_problem(made.data)


def test_data_that_changes_after_loading_is_not_used(made, monkeypatch):
    held = made.load().judging.cases[-1]
    monkeypatch.setattr(pinned_data, "_HELD_BYTES", 0)
    unchanged, *_, watched = made.load().judging.cases
    made.edit(YAML, "n: max", "n: min")
    made.generate()
    assert (held.input.read(), unchanged.input.read()) == (b"10000000000\n", b"2\n")
    with pytest.raises(JudgeError, match=r"largest\.in has changed"):
        watched.input.read()


def test_a_new_validator_sees_old_tests(made):
    made.write("odd.py", "exit(42 if int(input()) % 2 else 43)")
    made.edit(YAML, "samples:", "validators: odd.py\nsamples:")
    with pytest.raises(ProblemError, match=r"sample-1 .* is invalid"):
        made.generate()


def test_another_toolchain_redoes_everything_but_leaves_the_manifest(made, monkeypatch):
    made.edit(SOLUTION, "print", f"# {made.root}\nprint")  # a manifest that the cache has not seen
    made.generate()
    before = made.snapshot()
    monkeypatch.setattr(type(made.engine), "fingerprint", lambda self, language: "upgraded")
    assert [made.generate().redone, made.generate().redone] == [ALL, ()]
    assert made.snapshot() == before


def test_a_checkout_with_crlf_grades_as_before(made):
    before = [(case.input.read(), case.answer.read()) for case in made.load().judging.cases]
    for path in made.root.rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert [(case.input.read(), case.answer.read()) for case in made.load().judging.cases] == before
    assert made.generate(check=True).changes == ()


def test_a_set_can_be_handed_out_without_its_programs(made):
    for folder in ("reference", "generators"):
        shutil.rmtree(made.root / folder)
    assert tuple(case.name for case in made.load().judging.cases) == ALL
    before = made.snapshot()
    assert made.generate().redone == ()
    assert made.snapshot() == before


def test_a_newer_manifest_is_refused_and_kept(made):
    made.write("testdata/double/manifest.json", json.dumps({"format": 2, "tests": []}))
    for action in (made.load, made.generate):
        with pytest.raises(ProblemError, match="upgrade hardcase"):
            action()


def test_other_files_survive_and_a_stray_input_is_named(made):
    made.write("testdata/double/notes/why.md", "mine")
    made.write("testdata/double/mine.in", "7\n")
    assert "mine.in is not in the plan" in made.load().warnings[0]
    made.edit(YAML, "n: max", "n: min")
    made.generate()
    assert (made.data / "notes/why.md").read_text() == "mine"
    assert made.generate(check=True).changes == (Change("mine.in", "unplanned"),)


def test_check_does_not_trust_the_manifest_and_writes_nothing(made):
    assert made.generate(check=True).changes == ()
    made.write("testdata/double/sample-1.ans", "5\n")
    hashes = (hashlib.sha256(text).hexdigest() for text in (b"4\n", b"5\n"))
    made.edit("testdata/double/manifest.json", *hashes)
    (made.data / "largest.in").unlink()
    before = made.snapshot(".")
    assert made.generate(check=True).changes == (
        Change("sample-1.ans", "different"),
        Change("largest.in", "missing"),
        Change("manifest.json", "different"),
    )
    assert made.snapshot(".") == before


def test_an_installed_copy_is_never_written_to(made, monkeypatch):
    monkeypatch.setattr(problem_file, "is_installed", lambda root: True)
    assert made.generate().redone == ()
    with pytest.raises(UsageError, match="never written to"):
        save_case(made.engine, made.load(), "found", b"7\n")
    (made.data / "largest.in").unlink()
    before = made.snapshot(".")
    with pytest.raises(UsageError, match="never written to"):
        made.generate()
    with pytest.raises(ProblemError, match="reinstall"):
        made.load()
    assert made.snapshot(".") == before


def test_a_new_reference_does_not_take_over_the_answers(judge, tmp_path):
    files = {
        "problems/p.yaml": "format: 1\ntests: [{name: one, input: 1}]\n",
        "reference/p/accepted/solution.py": "print('right')",
    }
    assert judge("gen", cwd=write_tree(tmp_path, files)).returncode == 0
    write_tree(tmp_path, {"reference/p/accepted/alice.py": "print('wrong')"})
    for options in ([], ["--force"]):
        refusal = judge("gen", *options, cwd=tmp_path).stderr
        assert "accepted/solution.py and accepted/alice.py disagree" in refusal
    assert (tmp_path / "testdata/p/one.ans").read_text() == "right\n"
