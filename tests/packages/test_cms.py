"""CMS and task-maker tasks, and the kinds of task that come with them."""

import shutil

import pytest
from msgspec.structs import replace
from support import engine_on, needs, write_tree

from hardcase._errors import HardcaseError
from hardcase._formats.load import load_problem
from hardcase._judging.grade import grade
from hardcase._problem.source import source_from_text
from hardcase._programs.imports import read_submission

SETTINGS = "nome_breve: twice\ntimeout: 2\nmemlimit: 256\npublic_testcases: all\n"
STREAMS = SETTINGS + "infile: ''\noutfile:\n"
RIGHT = "print(2 * int(input()), 0)"
FILES = {
    "task.yaml": STREAMS,
    "gen/GEN": "#ST: 0\n#COPY: testo/twice.input0.txt\n#ST: 40\n#STNAME: low\n5 # five\n6\n"
    "# ST: 60\n#STNAME: high\n#STDEP: low\n70\n",
    "gen/generatore.py": "import sys, limiti; print(sys.argv[1])",
    "gen/limiti.py": "MOST = [0, 9, 9, 99]",
    "gen/valida.py": "import sys, limiti\n"
    "assert int(open(sys.argv[1]).read()) <= limiti.MOST[int(sys.argv[2])]",
    "testo/twice.input0.txt": "1\n",
    "sol/soluzione.py": RIGHT,
}
CHECKER = """\
import sys
given, answer, output = (open(path).read().split() for path in sys.argv[1:])
print(1.0 if output == answer else 0.5 if output == answer[:1] else 0.0)
print("translate:partial", file=sys.stderr)
"""
MANAGER = """\
import sys
n = asked = int(input())
for outward, inward in zip(sys.argv[1::2], sys.argv[2::2]):
    with open(inward, "w") as question:
        print(n, file=question)
    n = int(open(outward).read() or 0)
print(float(n == 4 * asked))
"""
STUB = """\
import sys, twice
question, reply = open(sys.argv[1]), open(sys.argv[2], "w")
print(twice.twice(int(question.readline()), int(sys.argv[3])), file=reply)
"""


def task(folder, **changes):
    files = FILES | {
        name.replace("__", "/").replace("_", "."): text for name, text in changes.items()
    }
    return write_tree(folder, {name: text for name, text in files.items() if text is not None})


def graded(engine, folder, code, language="python"):
    needs(language)
    return grade(engine, load_problem(folder), source_from_text(code, language=language))


@pytest.mark.parametrize(
    ("code", "score"),
    [
        ("print(' ', 2 * int(input()), '\\t0 \\r\\n\\n')", 100),
        ("print(2 * int(input())); print(0)", 0),
        ("n = int(input()); print(2 * n, int(n == 70))", 40),
        ("n = int(input()); print(2 * n, int(n == 6))", 0),
    ],
)
def test_lines_are_compared_by_tokens_and_subtasks_earn_their_lowest(engine, tmp_path, code, score):
    result = graded(engine, task(tmp_path), code)
    assert result.score == score
    assert [case.name for case in result.cases if case.public] == ["sample-000"]


def test_files_are_the_default_and_an_export_bridges_them(engine, judge, tmp_path):
    code = "#include <stdio.h>\n#ifdef EVAL\nint _end;\n"
    code += 'int main() { int n; fscanf(fopen("input.txt", "r"), "%d", &n);\n'
    code += 'fprintf(fopen("output.txt", "w"), "%d 0", 2 * n + _end); }\n#endif'
    folder = task(tmp_path / "t", task_yaml=SETTINGS, sol__soluzione_py=None, sol__soluzione_c=code)
    assert (graded(engine, folder, code, "c").score, graded(engine, folder, RIGHT).score) == (
        100,
        0,
    )
    assert "no named files" in judge("export", folder, "--out", tmp_path / "icpc").stderr
    assert "PASS" in judge("check", tmp_path / "icpc", "--runs", 1).stdout


@pytest.mark.slow
def test_a_checker_scores_on_stdout_and_claims_are_checked(engine, judge, tmp_path):
    half = "print(2 * int(input()))\n# @check-partial-score: low h*\n"
    folder = task(tmp_path / "t", cor__correttore_py=CHECKER, sol__half_py=half)
    assert graded(engine, folder, half).score == 50
    assert judge("check", folder, "--runs", 1).returncode == 0
    judge("export", folder, "--out", tmp_path / "icpc")
    assert graded(engine, tmp_path / "icpc", half).score == 50
    task(folder, sol__half_py=half + "# @check-accepted: low\n")
    task(folder, sol__other_py=RIGHT)
    report = judge("check", folder, "--runs", 1).stdout
    assert "expected a score of 40 on low, got 20" in report
    assert "the problem states no verdict for it" in report


def test_cases_gen_and_a_stated_score_type(engine, tmp_path):
    cases = ":GEN default gen/generatore.py N\n:VAL default gen/valida.py\n:VAL any gen/limiti.py\n"
    cases += ":SUBTASK 10 free\n:VAL any\n500\n:SUBTASK 90\n:CONSTRAINT $N <= 9\n:RUN default '7'\n"
    small = "n = int(input()); print(2 * n, int(n > 9))"
    assert graded(engine, task(tmp_path / "a", gen__cases_gen=cases), small).score == 90
    stated = STREAMS + "n_input: 4\nscore_type: GroupMin\n"
    for parameters in ("[[25, 3], [75, 1]]", "[[25, '00[0-2]'], [75, '003']]"):
        settings = f"{stated}score_type_parameters: {parameters}\n"
        assert graded(engine, task(tmp_path / "b", task_yaml=settings), small).score == 25


def test_a_generator_reads_the_tasks_text_files_and_none_outside_it(engine, tmp_path):
    generator = "import os; assert not os.path.exists('testo/outside.txt')\n"
    generator += "print(open('testo/twice.input0.txt').read().strip())"
    folder = task(
        tmp_path / "t", gen__GEN="any\n", gen__generatore_py=generator, gen__valida_py=None
    )
    (tmp_path / "outside.txt").write_text("private")
    (folder / "testo/outside.txt").symlink_to(tmp_path / "outside.txt")
    assert graded(engine, folder, "print(2, 0)").verdict == "AC"
    (folder / "testo/twice.input0.txt").write_text("21\n")
    assert graded(engine, folder, "print(42, 0)").verdict == "AC"


def test_a_grader_is_built_with_the_submission(engine, tmp_path):
    grader = '#include <stdio.h>\n#include "twice.h"\n'
    grader += 'int main() { int n; scanf("%d", &n); printf("%d", twice(n)); }'
    folder = task(
        tmp_path,
        sol__grader_c=grader,
        sol__twice_h="int twice(int);",
        sol__grader_py="import twice\nprint(twice.twice(int(input())))",
        sol__soluzione_py="def twice(n): return 2 * n",
    )
    code = '#include "twice.h"\nint twice(int n) { return n + n; }'
    assert graded(engine, folder, code, "c").score == 100
    with pytest.raises(HardcaseError, match="does not take JavaScript"):
        graded(engine, folder, "1", "javascript")


@pytest.mark.parametrize("backend", ["namespaces", "landlock"])
def test_a_manager_converses_with_each_process(tmp_path, backend):
    settings = STREAMS + "num_processes: 2\n"
    folder = task(tmp_path / "a", task_yaml=settings, check__manager_py=MANAGER, sol__stub_py=STUB)
    with engine_on(backend) as engine:
        for body, verdict in [
            ("print('this is not judged'); return 2 * n", "AC"),
            ("return 2 * n + index", "WA"),
            ("return 2 * n // (1 - index)", "RTE"),
        ]:
            assert graded(engine, folder, f"def twice(n, index): {body}").verdict == verdict
        folder = task(tmp_path / "b", task_yaml=settings, check__manager_py=MANAGER)
        assert graded(engine, folder, "print(2 * int(input()))").score == 100
        assert graded(engine, folder, "pass").verdict == "WA"


@pytest.mark.parametrize(("asks", "hears"), [(1, 2), (2, 1)])
@pytest.mark.parametrize(("question", "mode"), [("21", "w"), ("", "w"), ("21", "r+b")])
def test_both_sides_may_agree_on_either_direction(engine, tmp_path, asks, hears, question, mode):
    manager = f"""import sys
with open(sys.argv[{asks}], 'w') as pipe: pipe.write({question!r})
print(float(open(sys.argv[{hears}]).read() == {question * 2!r}))"""
    stub = f"""import os, sys
question = open(sys.argv[{hears}]).read()
pipe = open(sys.argv[{asks}], {mode!r} + 'b' * ({mode!r} == 'w'), buffering=0)
pipe.write(question.encode() * 2)"""
    folder = task(tmp_path, check__manager_py=manager, sol__stub_py=stub, gen__GEN="5\n")
    assert graded(engine, folder, "def unused(): pass").score == 100


@pytest.mark.parametrize(
    ("manager", "code", "verdict"),
    [
        ("raise KeyError", "print(2 * int(input()))", "JE"),
        ("import sys; pipe = open(sys.argv[2], 'w'); raise KeyError", "input()", "JE"),
        ("import sys; int(open(sys.argv[1]).read())", "raise KeyError", "RTE"),
    ],
)
def test_of_a_manager_and_a_process_the_first_to_break_is_to_blame(
    engine, tmp_path, manager, code, verdict
):
    assert graded(engine, task(tmp_path, check__manager_py=manager), code).verdict == verdict


@pytest.mark.parametrize(
    ("manager", "verdict"),
    [
        ("import time; time.sleep(99)", "JE"),
        ("while True: pass", "JE"),
        ("import sys; open(sys.argv[1]).read(); print(0)", "TLE"),
        ("import sys; open(sys.argv[1]).read()\nwhile True: pass", "TLE"),
    ],
)
@pytest.mark.slow
def test_a_manager_that_hangs_is_to_blame_unless_it_waited_for_the_process(
    engine, tmp_path, monkeypatch, manager, verdict
):
    monkeypatch.setattr("hardcase._judging.tasks.communication._MANAGER_GRACE_S", 0)
    problem = load_problem(task(tmp_path, check__manager_py=manager, gen__GEN="5\n"))
    limits = replace(problem.judging.limits, time_s=0.1, helper_time_s=1)
    waits = source_from_text("input()", language="python")
    assert grade(engine, problem.with_judging(limits=limits), waits).verdict == verdict


def test_outputs_are_handed_in_as_a_folder_or_a_zip(engine, tmp_path):
    problem = load_problem(task(tmp_path / "t", task_yaml=STREAMS + "output_only: True\n"))
    outputs = {"output_001.txt": "\ufeff10 0\r\n", "output2.txt": "12 0", "notes.txt": "hello"}
    folder = write_tree(tmp_path / "out", outputs)
    for path in (folder, shutil.make_archive(tmp_path / "out", "zip", folder)):
        result = grade(engine, problem, read_submission(path, problem))
        assert (result.score, result.cases[-1].message) == (40, "no output was handed in")
        assert "notes.txt is not named after one test" in result.compiler_output
    write_tree(folder, {"2.out": "13 0"})
    assert (
        "both answer test 002" in grade(engine, problem, read_submission(folder, problem)).message
    )


OWN = "format: 1\ntests: [{name: a, input: '3', output: '6'}]\n"


@pytest.mark.parametrize(
    ("lines", "name", "submission"),
    [
        ("grader: grader.py", "mine.py", "def twice(n): return 2 * n"),
        ("communication: {manager: manager.py, standard_streams: true}", "a.py", "print(12)"),
        ("output_only: true", "a.txt", "6"),
    ],
)
def test_our_own_files_have_these_kinds_too(judge, tmp_path, lines, name, submission):
    grader = "import solution\nprint(solution.twice(int(input())))"
    files = {"p.yaml": OWN + lines, "grader.py": grader, "manager.py": MANAGER}
    write_tree(tmp_path, {**files, f"mine/{name}": submission})
    assert judge("grade", "p.yaml", f"mine/{name}", "--json", cwd=tmp_path).json["verdict"] == "AC"
    if "communication" not in lines:
        assert judge("export", "p.yaml", "--out", "icpc", cwd=tmp_path).returncode == 0
        named = (tmp_path / "mine" / name).rename(tmp_path / name.replace("mine", "solution"))
        assert judge("grade", "./icpc", named, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"check__checker": "a binary"}, "binaries are not run"),
        ({"check__controller_cpp": "int main() {}"}, "controllers are not supported"),
        ({"gen__GEN": "#ST: 100\n#STDEP: none\n1"}, "STDEP names none"),
        ({"gen__GEN": "#ST: many\n1"}, "gen/GEN:1: 'many' is not a number"),
        ({"gen__GEN": "#ST: 100\n10"}, "gen/valida.py rejects"),
        ({"sol__soluzione_py": None}, "no sol/solution"),
        ({"gen__generatore_py": None}, "no generator"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(engine, tmp_path, changes, reason):
    with pytest.raises(HardcaseError, match=reason):
        graded(engine, task(tmp_path, **changes), RIGHT)


def test_a_python_2_generator_is_never_run_as_python_3(judge, tmp_path):
    folder = task(tmp_path / "t", gen__generatore_py="#!/usr/bin/env python2\nprint(7)")
    absent = "format: 1\nlanguages: {python2: {tool: no-such-python}}\n"
    write_tree(tmp_path, {"languages.yaml": absent})
    done = judge("gen", folder, env={"HARDCASE_LANGUAGES": tmp_path / "languages.yaml"})
    assert "the generator gen/generatore.py cannot run" in done.stderr and "Python 2" in done.stderr


def test_a_task_that_no_package_can_hold_is_refused_with_the_way_round(judge, tmp_path):
    result = judge(
        "export", task(tmp_path / "t", check__manager_py=MANAGER), "--out", tmp_path / "p"
    )
    assert "twice cannot be exported" in result.stderr
    assert "name the other problems" in result.stderr


def test_a_generator_runs_in_a_folder_with_the_tasks_name(engine, tmp_path):
    generator = "import os; print(open(f'testo/{os.path.basename(os.getcwd())}.input0.txt').read())"
    assert graded(engine, task(tmp_path, gen__generatore_py=generator), RIGHT).score == 100


def test_generated_tests_must_fit_in_the_cache(tmp_path, judge):
    large = "import sys; print(sys.argv[1], ' ' * 400_000)"
    folder = task(tmp_path / "task", gen__generatore_py=large)
    cache = {"HARDCASE_CACHE": str(tmp_path / "cache"), "HARDCASE_CACHE_MIB": "1"}
    done = judge("grade", folder, folder / "sol/soluzione.py", env=cache)
    assert "more than the cache's 1 MiB" in done.stdout + done.stderr
    assert not list((tmp_path / "cache").glob("test-data/*"))


@pytest.mark.parametrize("content", ["", "# to do\n", "\0\0\0", "nome_bre", "<?xml"])
@pytest.mark.parametrize("name", ["task.yaml", "problem.xml"])
def test_a_broken_settings_file_is_not_passed_over(tmp_path, name, content):
    write_tree(tmp_path, {name: content, "1.in": "1", "1.out": "2"})
    with pytest.raises(HardcaseError, match=name):
        load_problem(tmp_path)
