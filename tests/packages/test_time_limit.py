import pytest
from packages.building import DOUBLE, MODERN, burning, package, unless, write_package
from support import graded, needs

from hardcase._formats.icpc.load import load_package
from hardcase._judging.limits import applied_limits
from hardcase._judging.time_limit.inference import ReferenceTimer
from hardcase._judging.time_limit.stored import StoredLimit, with_time_limit
from hardcase._programs.languages import languages
from hardcase._workflows.check.run import CheckOptions, check

SLOWISH = unless([1], burning(0.21))


@pytest.mark.parametrize(
    ("text", "folder", "seconds"),
    [
        ("", "accepted", 2),
        ("", "wrong_answer", 1),
        (MODERN + "limits: {time_resolution: 0.4}", "wrong_answer", 0.8),
        (MODERN + "limits: {time_resolution: 0.4}", "rejected", 0.4),
    ],
)
def test_each_version_infers_by_its_own_rule(tmp_path, engine, text, folder, seconds):
    files = {"problem.yaml": text, ".timelimit": None, "submissions/accepted/a.py": DOUBLE}
    problem = package(tmp_path, files | {f"submissions/{folder}/b.py": SLOWISH})
    problem = with_time_limit(engine, problem)
    assert problem.judging.limits.time_s == seconds
    assert f"the time limit is {seconds} s (inferred" in problem.warnings[-1]


@pytest.mark.parametrize(("pattern", "seconds"), [("wrong_answer", 0.4), ("wrong_answer/*", 0.8)])
def test_opting_out_is_for_one_pattern(tmp_path, engine, pattern, seconds):
    files = {
        "problem.yaml": MODERN + "limits: {time_resolution: 0.4}",
        ".timelimit": None,
        "submissions/submissions.yaml": f"{pattern}: {{use_for_time_limit: false}}",
        "submissions/accepted/a.py": DOUBLE,
        "submissions/wrong_answer/b.py": SLOWISH,
    }
    problem = with_time_limit(engine, package(tmp_path, files))
    assert (problem.judging.limits.time_s, bool(problem.authoring.remarks)) == (
        seconds,
        seconds > 0.4,
    )


def test_python_is_timed_under_pypy_as_juries_do(tmp_path, engine):
    needs("pypy")
    text = f"import sys\nif not hasattr(sys, 'pypy_version_info'): {burning(0.51)}\n{DOUBLE}"
    files = {"problem.yaml": MODERN, "submissions/accepted/a.py": text}
    problem = with_time_limit(engine, package(tmp_path / "inferred", files | {".timelimit": None}))
    limits = [applied_limits(problem, languages()[name]).time_s for name in ("cpp", "python")]
    assert limits == [1, 2]
    stated = package(tmp_path / "stated", files | {".timelimit": "1"})
    (reference,) = check(engine, stated, CheckOptions(runs=1)).references
    assert (reference.status, reference.language) == ("ok", "pypy")
    assert "under CPython: takes" in reference.notes[0]


@pytest.mark.parametrize(
    ("pypy_s", "language", "verdict", "note"),
    [(0.6, "pypy", "AC", "under CPython: TLE"), (9, "python", "TLE", "under PyPy: TLE")],
)
@pytest.mark.slow
def test_both_pythons_are_reported_if_neither_keeps_the_margin(
    tmp_path, engine, pypy_s, language, verdict, note
):
    needs("pypy")
    seconds = f"({pypy_s} if hasattr(sys, 'pypy_version_info') else 9)"
    text = f"import sys\n{burning(seconds)}\n{DOUBLE}"
    problem = package(tmp_path, {".timelimit": "1", "submissions/accepted/a.py": text})
    (found,) = check(engine, problem, CheckOptions(runs=1)).references
    assert (found.status, found.language, found.verdict) == ("failed", language, verdict)
    assert note in found.notes[0]


def test_a_crash_under_cpython_alone_breaks_no_claim(tmp_path, engine):
    needs("pypy")
    problem = package(tmp_path, {"submissions/accepted/a.py": f"import __pypy__\n{DOUBLE}"})
    (found,) = check(engine, problem, CheckOptions(runs=1)).references
    assert (found.status, found.language) == ("ok", "pypy")
    assert "under CPython: RTE" in found.notes[0]


def test_the_limit_is_remembered_until_the_package_changes(tmp_path, engine, monkeypatch):
    calls = []
    infer = ReferenceTimer.infer
    monkeypatch.setattr(
        ReferenceTimer, "infer", lambda *args, **more: calls.append(1) or infer(*args, **more)
    )
    unique = f"{DOUBLE}# {tmp_path}\n"
    folder = write_package(tmp_path, {".timelimit": None, "submissions/accepted/a.py": unique})
    changes = {
        "README": 0,
        "data/secret/a.in": 1,
        "submissions/accepted/a.py": 1,
        "submissions/accepted/b.py": 1,
    }
    with_time_limit(engine, load_package(folder))
    for name, measurements in changes.items():
        calls.clear()
        with (folder / name).open("a") as file:
            file.write("\n# more\n")
        for _ in range(2):
            assert with_time_limit(engine, load_package(folder)).judging.limits.time_s == 1
        assert len(calls) == measurements, name


@pytest.mark.slow
def test_a_grade_times_references_only_when_its_verdict_needs_them(tmp_path, engine, monkeypatch):
    timed = []
    time_s = ReferenceTimer.time_s

    def counting(timer, reference, cases, repeats):
        timed.append(len(cases))
        return time_s(timer, reference, cases, repeats)

    monkeypatch.setattr(ReferenceTimer, "time_s", counting)
    files = {
        "problem.yaml": MODERN + "limits: {time_resolution: 0.2}",
        ".timelimit": None,
        "submissions/accepted/a.py": f"{SLOWISH}\n# {tmp_path}",
    }
    problem = package(tmp_path, files)
    quick = graded(engine, "python", DOUBLE, problem=problem)
    assert (quick.verdict, quick.limits.time_s, timed) == ("AC", 0.2, [])
    assert "at least 0.2 s" in quick.warnings[0]
    slow = graded(engine, "python", SLOWISH, problem=problem)
    assert (slow.verdict, slow.limits.time_s, timed) == ("AC", 0.6, [1])
    assert len(slow.cases) == len(problem.judging.cases)
    endless = graded(engine, "python", "while True: pass", problem=problem)
    assert (endless.verdict, endless.limits.time_s) == ("TLE", 0.6)
    assert "the time limit is 0.6 s (inferred" in endless.warnings[0]


def test_a_compiled_submission_does_not_wait_for_cpython(tmp_path, engine):
    needs("pypy")
    text = f"import sys\nwhile not hasattr(sys, 'pypy_version_info'): pass\n{DOUBLE}# {tmp_path}"
    files = {"problem.yaml": MODERN, ".timelimit": None, "submissions/accepted/a.py": text}
    problem = with_time_limit(engine, package(tmp_path, files), "c")
    limits = problem.judging.limits
    assert (limits.time_s, "under PyPy" in problem.authoring.time_limit_origin) == (1, True)


def test_grade_says_what_limit_it_took(tmp_path, judge):
    files = {".timelimit": None, "submissions/accepted/a.sno": "END", "a.py": DOUBLE}
    done = judge("grade", write_package(tmp_path, files), tmp_path / "a.py", "--json")
    assert (done.returncode, done.json["limits"]["time_s"]) == (0, 10)
    assert "the time limit is 10 s (a default" in done.stderr


@pytest.mark.parametrize("change", [{"defines": ("SLOW",)}, {"submission_stem": "solution"}])
def test_a_stored_limit_is_not_used_for_a_problem_that_is_built_otherwise(engine, tmp_path, change):
    problem = package(tmp_path, {"problem.yaml": MODERN, ".timelimit": None})
    with_time_limit(engine, problem)
    assert StoredLimit(engine, problem).find()
    assert StoredLimit(engine, problem.with_judging(**change)).find() is None
