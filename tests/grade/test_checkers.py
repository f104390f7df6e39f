"""Checkers, interactors and passes: the verdict when either side misbehaves."""

import pytest
from msgspec import structs
from support import engine_on, graded

from hardcase import problem_from_tests
from hardcase._judging.case import CaseJudge
from hardcase._judging.limits import applied_limits
from hardcase._problem.programs import Helper, Source
from hardcase._problem.tasks import task_with


def problem_with(role, code, protocol="icpc", files=None, **changes):
    problem = problem_from_tests([("1 2", "3")], time_limit_s=5)
    helper = Helper(
        Source(f"{role}.py", files or {"a.py": f"import os, sys\n{code}".encode()}), protocol
    )
    limits = structs.replace(problem.judging.limits, helper_time_s=changes.pop("helper_time_s", 5))
    task = task_with(helper if role == "interactor" else None, changes.pop("max_passes", 1))
    checkers = (helper,) if role == "checker" else ()
    return structs.replace(
        problem.with_judging(limits=limits, task=task, checkers=checkers), **changes
    )


@pytest.mark.parametrize(
    ("protocol", "code", "verdict", "words"),
    [
        ("icpc", "exit(42 if input() + '\\n' == open(sys.argv[2]).read() else 43)", "AC", ""),
        ("icpc", "open(sys.argv[3] + 'judgemessage.txt', 'w').write('odd'); exit(43)", "WA", "odd"),
        ("icpc", "exit(0)", "JE", "status 0, not 42"),
        ("icpc", "1 / 0", "JE", "ZeroDivisionError"),
        ("icpc", "os.abort()", "JE", "SIGABRT"),
        ("icpc", "def (", "JE", "SyntaxError"),
        (
            "icpc",
            "open(sys.argv[3] + 'score.txt', 'w').write('nan'); exit(42)",
            "JE",
            "not a number",
        ),
        ("testlib", "exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())", "AC", ""),
        ("testlib", "exit('wrong answer too big')", "WA", "too big"),
        ("testlib", "os.write(2, b'partially correct (0) x')", "WA", "partially"),
        ("testlib", "exit('partially correct (1) x')", "WA", "only 1% of the points"),
        ("testlib", "os.write(2, b'partially correct (100) x'); exit(100)", "AC", "partially"),
        ("testlib", "exit('Error: expected 4')", "WA", "expected 4"),
        ("testlib", "exit(2)", "WA", "rejected"),
        ("testlib", "exit(3)", "JE", "status 3"),
        ("testlib", "1 / 0", "JE", "ZeroDivisionError"),
    ],
)
def test_what_a_checker_says(engine, protocol, code, verdict, words):
    result = graded(engine, "python", "print(3)", problem=problem_with("checker", code, protocol))
    assert result.verdict == verdict
    assert words in result.cases[0].message


def test_a_hanging_checker_is_a_judge_error(engine):
    problem = problem_with("checker", "while True: pass", helper_time_s=0.2)
    assert graded(engine, "python", "print(3)", problem=problem).verdict == "JE"


def test_a_checker_that_does_not_compile_is_a_judge_error(engine):
    problem = problem_with("checker", "", files={"a.c": b"?"})
    result = graded(engine, "python", "print(3)", problem=problem)
    assert result.verdict == "JE"
    assert "checker.py does not compile" in result.message


def test_feedback_that_links_outside_is_not_followed(engine, tmp_path):
    (tmp_path / "private").write_text("SECRET")
    code = f"os.symlink('{tmp_path}/private', 'feedback/judgemessage.txt'); exit(43)"
    result = graded(engine, "python", "print(3)", problem=problem_with("checker", code))
    assert result.verdict != "AC"
    assert "SECRET" not in repr(result)


def test_a_checker_with_build_and_run_scripts(engine):
    files = {
        "build": b"#!/bin/sh\r\ncc -o checker checker.c\r\n",
        "run": b'exec "$(dirname "$0")/checker" "$@"',
        "checker.c": b"int getchar(void); int main(void) { return getchar() == '3' ? 42 : 43; }",
    }
    problem = problem_with("checker", "", files=files)
    verdicts = [graded(engine, "python", f"print({n})", problem=problem).verdict for n in (3, 4)]
    assert verdicts == ["AC", "WA"]


ASKS = "print(1, 2, flush=True)\nexit(42 if sys.stdin.readline().strip() == '3' else 43)"
ANSWERS = "input(); print(3, flush=True)"


@pytest.fixture(scope="module", params=["namespaces", "landlock", "psutil"])
def each_engine(request):
    with engine_on(request.param, jobs=1) as engine:
        yield engine


@pytest.mark.parametrize(
    ("interactor", "solution", "verdict"),
    [
        (ASKS, ANSWERS, "AC"),
        (ASKS, "input(); print(4, flush=True); input()", "WA"),  # dies on end of input
        (ASKS, "input()\nwhile True: print(4, flush=True)", "WA"),  # never notices
        (ASKS, "input(); 1 / 0", "RTE"),
        (ASKS, "import os, time; os.close(1); time.sleep(0.7); os.abort()", "RTE"),
        (ASKS, "input(", "CE"),
        (ASKS, "exit()", "WA"),
        (ASKS, ANSWERS + "; exit(1)", "RTE"),
        ("input()", "1 / 0", "RTE"),  # the interactor trips over the silence
        ("1 / 0", ANSWERS, "JE"),
        ("sys.stdin.read(); print('x' * 10**6, flush=True); exit(43)", "exit()", "WA"),
    ],
)
def test_whichever_side_ends_first(each_engine, interactor, solution, verdict):
    problem = problem_with("interactor", interactor)
    assert graded(each_engine, "python", solution, problem=problem).verdict == verdict


def test_a_solution_that_never_flushes_is_idle(engine):
    code = '#include <stdio.h>\nint main(void) { puts("3"); while (getchar() != EOF); }'
    result = graded(engine, "c", code, problem=problem_with("interactor", ASKS), time_limit_s=0.1)
    assert result.verdict == "TLE"
    assert "flush" in result.cases[0].message


def test_an_interactor_can_close_its_output_and_go_on_reading(engine):
    problem = problem_with("interactor", "os.close(1); os._exit(42 if input() == '3' else 43)")
    assert graded(engine, "python", "open(0).read(); print(3)", problem=problem).verdict == "AC"


@pytest.mark.slow
def test_a_slow_interactor_is_not_the_solutions_fault(engine):
    slow = f"import time\nwhile time.process_time() < 1.3: pass\n{ASKS}"
    code = '#include <stdio.h>\nint main(void) { getchar(); puts("3"); }'
    result = graded(
        engine,
        "c",
        code,
        problem=problem_with("interactor", slow, helper_time_s=60),
        time_limit_s=0.05,
    )
    assert result.verdict == "AC"


@pytest.mark.slow
def test_endless_questions_are_not_the_interactors_fault(engine):
    slow = "while input(): sum(range(10**6)); print(flush=True)"
    code = r'int main(void) { for (char c; write(1, "?\n", 2);) read(0, &c, 1); }'
    problem = problem_with("interactor", slow, helper_time_s=1.6)
    assert graded(engine, "c", code, problem=problem, time_limit_s=0.05).verdict == "TLE"


def test_the_transcript_shows_both_sides(engine):
    result = graded(
        engine, "python", ANSWERS, problem=problem_with("interactor", ASKS), transcript=True
    )
    assert result.cases[0].evidence.transcript == "<1 2\n>3"


TWO_PASSES = """
if os.path.exists('feedback/seen'): exit(42 if input() == 'again' else 43)
open('feedback/seen', 'w'); open('feedback/nextpass.in', 'w').write('again'); exit(42)
"""


@pytest.mark.parametrize(
    ("checker", "passes", "verdict"),
    [
        (TWO_PASSES, 2, "AC"),
        (TWO_PASSES, 1, "JE"),
        ("open('feedback/nextpass.in', 'w'); exit(43)", 2, "JE"),
    ],
)
def test_passes(engine, checker, passes, verdict):
    problem = problem_with("checker", checker, max_passes=passes)
    assert graded(engine, "python", "print(input())", problem=problem).verdict == verdict


def test_a_trusted_solutions_answer_is_that_of_its_last_pass(engine):
    problem = problem_with("checker", TWO_PASSES, max_passes=2)
    program = engine.build(Source("echo", {"echo.py": b"print(input())"}))
    judge = CaseJudge(engine, problem, program, applied_limits(problem, program.language))
    assert judge.answer(problem.judging.cases[0]).read() == b"again\n"
