"""Every language gets every verdict."""

import os
from pathlib import Path

import pytest
import yaml
from support import engine_on, graded

from hardcase._programs.languages import languages
from hardcase._programs.toolchain import stack_ceiling_mib

PROGRAMS = yaml.safe_load(Path(__file__).with_name("programs.yaml").read_text("utf-8"))


def having(kind):
    return [language for language in PROGRAMS if kind in PROGRAMS[language]]


@pytest.fixture(scope="module", params=["namespaces", "landlock"])
def isolated_engine(request):
    with engine_on(request.param) as engine:
        yield engine


def test_the_table_covers_every_language():
    assert set(PROGRAMS) == set(languages()) - {"output"}


@pytest.mark.parametrize("language", PROGRAMS)
def test_customary_ways_work_on_each_back_end(isolated_engine, language):
    code = PROGRAMS[language]["customs"]
    result = graded(isolated_engine, language, code)
    assert result.verdict == "AC", result


@pytest.mark.parametrize(
    "restart",
    [
        'fork(__filename, ["again"], { execArgv: ["--stack-size=99900"] })',
        'execFileSync(process.execPath, [__filename, "again"], { stdio: "inherit" })',
    ],
)
def test_node_can_start_itself_again(isolated_engine, restart):
    code = f'if (process.argv[2]) console.log(3); else require("child_process").{restart};'
    result = graded(isolated_engine, "javascript", code)
    assert result.verdict == "AC", result


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_small_program_fits_in_exactly_64_mib(engine, language):
    result = graded(engine, language, languages()[language].self_test, memory_limit_mib=64)
    assert result.verdict == "AC", result


@pytest.mark.parametrize("verdict", ["WA", "CE", "RTE", "TLE", "MLE"])
@pytest.mark.parametrize("language", PROGRAMS)
def test_verdict(engine, language, verdict):
    limits = {"TLE": {"time_limit_s": 0.3}, "MLE": {"memory_limit_mib": 64}}.get(verdict, {})
    result = graded(engine, language, PROGRAMS[language][verdict], **limits)
    assert result.verdict == verdict, result
    if verdict == "RTE":
        assert PROGRAMS[language]["words"] in result.cases[0].message
    if verdict == "CE":
        words = [PROGRAMS[language].get("compiler_words", "undeclared"), "SyntaxError"]
        assert any(each in result.compiler_output for each in words), result


@pytest.mark.parametrize("language", having("out of memory"))
def test_the_runtime_running_out_of_memory_is_mle(engine, language):
    assert graded(engine, language, PROGRAMS[language]["out of memory"]).verdict == "MLE"


@pytest.mark.parametrize("language", having("deep"))
def test_the_stack_may_use_the_memory_limit(engine, language):
    result = graded(engine, language, PROGRAMS[language]["deep"])
    assert result.verdict == "AC", result


IN_A_THREAD = {
    "java": "class A { public static void main(String[] a) {"
    " new Thread(() -> { System.out.println(%d); %s; }).start(); } }",
    "python": "import threading\nthreading.Thread(target=lambda: (print(%d), %s)).start()",
}


@pytest.mark.parametrize(
    ("language", "printed", "fault", "verdict"),
    [
        ("java", 0, "a[0].length()", "RTE"),
        ("python", 0, "1 / 0", "RTE"),
        ("python", 0, "bytearray(1 << 60)", "MLE"),
        ("python", 3, "1 / 0", "AC"),
        ("python", 0, "__import__('sys').stderr.write('ValueError: caught')", "WA"),
    ],
)
def test_a_thread_that_dies_explains_wrong_output(engine, language, printed, fault, verdict):
    assert graded(engine, language, IN_A_THREAD[language] % (printed, fault)).verdict == verdict


DEEP_THROUGH_C = """
import functools, sys, threading
sys.setrecursionlimit(10**6)
@functools.lru_cache(None)
def cached(n): return n and cached(n - 1) + 1
def through_max(n): return max(through_max(n - 1) for _ in "x") if n else 3
assert cached(20000) == 20000
threading.stack_size(1 << 27)
threading.Thread(target=lambda: print(through_max(20000))).start()
"""


def test_python_recurses_deeply_through_its_c_functions(engine):
    result = graded(engine, "python", DEEP_THROUGH_C)
    assert result.verdict == "AC", result


@pytest.mark.parametrize("language", ["python", "pypy"])
def test_python_reads_and_prints_long_integers(engine, language):
    digits = "7" * 5000
    assert graded(engine, language, "print(int(input()))", digits, digits).verdict == "AC"


def test_no_runtime_is_promised_more_stack_than_half_the_machine(monkeypatch):
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 1024, "SC_PAGE_SIZE": 4096}.get)
    assert stack_ceiling_mib() == 2
