"""Queued runs give what single runs give, and none is made after one that goes wrong."""

import os

import pytest
from support import engine_on, graded

from hardcase._blob import MemoryBlob
from hardcase._problem.in_memory import problem_from_tests
from hardcase._problem.source import source_from_text
from hardcase._sandbox.facts import RunLimits
from hardcase._sandbox.run_queue import run_queue

# Prints its input, unless that says otherwise.
ECHO = r"""
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 9;
    for (int i = 0; i < 9000; i++) fputs("noise", stderr), i += n < 1000 ? 9000 : 0;
    if (n == -1) for (int i = 0; i < 100000; i++) putchar('x');
    if (n == -2) usleep(60000);
    printf(n == -3 ? "%d \n" : "%d\n", n);
    return n == -4;
}
"""


@pytest.fixture(scope="module", params=["namespaces", "landlock", "none"])
def one_job(request):
    with engine_on(request.param, 1) as engine:
        yield engine


def queued(engine, numbers, code=ECHO):
    command = engine.build(source_from_text(code, language="c")).command(64)
    tests = [(MemoryBlob(b"%d\n" % n), b"%d\n" % n) for n in numbers]
    limits = RunLimits(5, 64, 1 << 20)
    return run_queue(engine.sandbox, command, limits, lambda: tests, lambda *each: each)


@pytest.mark.parametrize("stopper", [-1, -2, -3, -4])
def test_a_queue_stops_after_a_run_that_is_wrong_slow_or_failed(one_job, stopper):
    runs = queued(one_job, [stopper, 3, 4])
    assert [index for index, _ in runs] == [0]
    assert runs[0][1].stdout.read().lstrip(b"x").split() == [b"%d" % stopper]
    assert len(runs[0][1].stdout.read()) > 100_000 or stopper != -1


def test_a_queue_goes_on_while_the_output_is_the_answer(one_job):
    # On a busy machine any run may count as slow, so the longest of a few tries is taken.
    tries = [queued(one_job, [1, 2, 3]) for _ in range(10)]
    assert [run.stdout.read() for _, run in max(tries, key=len)] == [b"1\n", b"2\n", b"3\n"]


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_test_gets_its_own_verdict_whether_or_not_it_was_queued(one_job, jobs):
    numbers = [*range(90), -3, *range(1000, 1012), -1, 5, -4, *range(9), -2, 7]
    problem = problem_from_tests([(f"{n}\n", f"{n}\n") for n in numbers], time_limit_s=5)
    with engine_on(one_job.isolation, jobs) as engine:
        result = graded(engine, "c", ECHO, problem=problem, run_all=True)
        stopped = graded(engine, "c", ECHO, problem=problem)
    assert (stopped.verdict, len(stopped.cases)) == ("WA", numbers.index(-1) + 1)
    assert [case.name for case in result.cases] == [case.name for case in problem.judging.cases]
    wrong = {-1: "WA", -4: "RTE"}
    assert [case.verdict for case in result.cases] == [wrong.get(n, "AC") for n in numbers]


def test_a_queued_run_has_all_the_cores(one_job):
    code = """#include <stdio.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(void) {
        unsigned long cores[16] = {0};
        int count = 0;
        syscall(SYS_sched_getaffinity, 0, sizeof cores, cores);
        for (int i = 0; i < 16; i++) count += __builtin_popcountl(cores[i]);
        printf("%d\\n", count);
    }"""
    cores = len(os.sched_getaffinity(0))
    tries = [queued(one_job, [cores] * 3, code) for _ in range(10)]
    assert {run.stdout.read() for runs in tries for _, run in runs} == {b"%d\n" % cores}
    assert max(map(len, tries)) == 3
