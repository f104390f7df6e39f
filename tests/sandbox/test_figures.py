"""Limits and measurements, on every back end."""

import contextlib
import os
import subprocess
import sys

import psutil
import pytest
from msgspec import structs
from support import engine_on, graded

from hardcase import problem_from_tests
from hardcase._blob import EMPTY, MemoryBlob
from hardcase._problem.source import source_from_text
from hardcase._sandbox.facts import RunLimits

HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "time", "unistd", "sys/mman")
)


def c(body, top=""):
    return f"{HEADERS}{top}\nint main(void) {{ {body} }}"


def only_case(engine, code, **options):
    result = graded(engine, "c", code, **options)
    assert result.cases, result
    return result.cases[0]


def test_an_empty_program_is_small_however_large_the_judge(any_engine):
    ballast = b"x" * (400 << 20)
    case = only_case(any_engine, c(""), answer="")
    assert case.verdict == "AC"
    assert case.memory_kib < 2048 < len(ballast)


def test_memory_is_what_was_touched_not_what_was_reserved(any_engine):
    code = c(
        "volatile char *p = malloc(1 << 30); for (int i = 0; i < 40 << 20; i += 4096) p[i] = 1;"
        'usleep(30000); puts("3");'
    )
    case = only_case(any_engine, code, memory_limit_mib=64)
    assert case.verdict == "AC"
    assert 39 << 10 < case.memory_kib < 44 << 10


def test_a_brief_overrun_is_mle(any_engine):
    code = c(
        "int n = 66 << 20; munmap(memset(mmap(0, n, 3, MAP_PRIVATE | MAP_ANON, -1, 0), 1, n), n);"
        'puts("3");'
    )
    assert only_case(any_engine, code, memory_limit_mib=64).verdict == "MLE"


def test_growth_is_stopped_long_before_it_ends(any_engine):
    code = c(
        "for (long i = 0; i < sizeof big; i += 4096) big[i] = 1;", "volatile char big[1 << 30];"
    )
    case = only_case(any_engine, code, memory_limit_mib=64)
    assert case.verdict == "MLE"
    assert case.memory_kib < 1 << 20


def test_pages_shared_by_fork_count_once(isolated_engine):
    code = c(
        "for (int i = 0; i < sizeof big; i += 4096) big[i] = 1;"
        "for (int i = 0; i < 3; i++) if (!fork()) return sleep(5);"
        'usleep(60000); puts("3");',
        "volatile char big[40 << 20];",
    )
    assert only_case(isolated_engine, code, memory_limit_mib=64).verdict == "AC"


def test_cpu_time_is_what_the_program_itself_measures(any_engine):
    case = only_case(
        any_engine, c('while (clock() < CLOCKS_PER_SEC / 10); usleep(200000); puts("3");')
    )
    assert case.verdict == "AC"
    assert 0.09 < case.cpu_s < case.wall_s - 0.15


def test_a_spinning_program_meets_the_cpu_clock(any_engine):
    case = only_case(any_engine, c("for (volatile int i = 0;; i = 1);"), time_limit_s=0.05)
    assert (case.verdict, case.message) == ("TLE", "used more than 0.05 s of CPU time")


@pytest.mark.parametrize("wait", ["pause();", "if (!vfork()) pause();"])
@pytest.mark.slow
def test_a_sleeping_program_is_idle(any_engine, wait):
    case = only_case(any_engine, c(wait), time_limit_s=0.05)
    assert case.verdict == "TLE"
    assert case.message.startswith("idle")


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
def test_half_the_limit_is_accepted_on_a_crowded_core(engine):
    spin = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    code = c('while (clock() < CLOCKS_PER_SEC / 10); puts("3");')
    only_case(engine, code)  # build it before the crowd arrives
    cores = os.sched_getaffinity(0)
    with contextlib.ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        crowded = stack.enter_context(engine_on(engine.isolation))
        for _ in range(8):
            rival = stack.enter_context(subprocess.Popen([sys.executable, "-S", "-c", spin]))
            stack.callback(rival.kill)
        case = only_case(crowded, code, time_limit_s=0.2)
    assert case.verdict == "AC"
    assert case.wall_s > 2 * case.cpu_s


def test_large_right_output_is_accepted_and_endless_output_is_not(any_engine):
    lines = c('for (int i = 0; i < 1000000; i++) puts("123456789");')
    assert only_case(any_engine, lines, answer="123456789\n" * 10**6).verdict == "AC"
    assert only_case(any_engine, c('for (;;) puts("123456789123456789");')).verdict == "OLE"


@pytest.mark.parametrize("size", [0, 1, 16384, 32767, 32768, 32769, 65535, 65536, 65537, 200_000])
def test_streams_arrive_whole_at_every_buffer_boundary(any_engine, size):
    code = c(
        "for (int n; (n = read(0, b, 5000)) > 0;) write(1, b, n), write(2, b, n);", "char b[5000];"
    )
    program = any_engine.build(source_from_text(code, language="c"))
    given = os.urandom(size)
    run = any_engine.run(program, MemoryBlob(given), RunLimits(5, 64, size))
    assert run.ok
    assert run.stdout.read() == given
    assert run.stderr.startswith(given[:16384])
    assert run.stderr.endswith(given[-16384:])
    assert size > 32768 or run.stderr == given


def test_stderr_counts_as_output_only_when_asked(any_engine):
    program = any_engine.build(source_from_text(c('fputs("123456", stderr);'), language="c"))
    assert any_engine.run(program, EMPTY, RunLimits(5, 64, 5)).ok
    assert any_engine.run(program, EMPTY, RunLimits(5, 64, 5, True)).stopped == "output"


def test_scratch_files_work_unless_the_problem_forbids_them(isolated_engine):
    code = c('puts(fopen("file", "w") ? "3" : "refused");')
    problem = problem_from_tests([("", "3")] * 2)
    strict = problem.with_judging(
        limits=structs.replace(problem.judging.limits, file_writing=False)
    )
    for each, verdict in ((problem, "AC"), (strict, "WA"), (problem, "AC")):
        assert graded(isolated_engine, "c", code, problem=each).verdict == verdict


def test_an_unforeseen_system_call_fails_softly(isolated_engine):
    code = c('puts(syscall(999) == -1 && errno == ENOSYS ? "3" : "no");', "#include <errno.h>")
    assert only_case(isolated_engine, code).verdict == "AC"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("*(volatile int *)0 = 1;", "segmentation fault"),
        ("abort();", "aborted (SIGABRT)"),
        ("return 7;", "exited with status 7"),
    ],
)
def test_a_crash_is_put_in_words(any_engine, body, words):
    case = only_case(any_engine, c(body))
    assert case.verdict == "RTE"
    assert words in case.message


def test_the_input_can_be_mapped(any_engine):
    code = c('puts(*(char *)mmap(0, 1, PROT_READ, MAP_SHARED, 0, 0) == 49 ? "3" : "no");')
    assert only_case(any_engine, code).verdict == "AC"


def test_a_source_cannot_claim_that_the_disk_is_full(any_engine):
    assert graded(any_engine, "c", "#error Disk quota exceeded").verdict == "CE"


IGNORES_ITS_CHILDREN = c(
    """signal(SIGCHLD, SIG_IGN);
    int made = 0;
    for (int child; made < 20 && (child = fork()) >= 0; made++) {
        if (!child) { while (clock() < CLOCKS_PER_SEC / 10); _exit(0); }
        if (wait(NULL) >= 0) return 1; /* it was not ignored after all */
    }
    printf("%d", made);""",
    "#include <signal.h>\n#include <sys/wait.h>",
)


def test_with_child_signals_ignored_children_are_few_and_still_counted(isolated_engine):
    program = isolated_engine.build(source_from_text(IGNORES_ITS_CHILDREN, language="c"))
    view = structs.replace(program.view, child_signals=True)
    program = structs.replace(program, view=view, commands={})
    run = isolated_engine.run(program, EMPTY, RunLimits(5, 64, 100))
    assert (run.exit_code, run.stdout.read()) == (0, b"7")
    assert 0.4 < run.cpu_s < 0.9
    assert isolated_engine.run(program, EMPTY, RunLimits(0.25, 64, 100)).stopped == "cpu"


def test_threads_start_under_a_memory_limit_that_exceeds_the_machine(any_engine):
    code = c(
        "pthread_t thread; return pthread_create(&thread, 0, rest, 0);",
        "#include <pthread.h>\nvoid *rest(void *unused) { return unused; }",
    )
    program = any_engine.build(source_from_text(code, language="c"))
    machine_mib = (psutil.virtual_memory().total + psutil.swap_memory().total) >> 20
    assert any_engine.run(program, EMPTY, RunLimits(5, 2 * machine_mib, 100)).ok


@pytest.mark.parametrize(
    ("making", "kib"), [("pipe(ends)", 64), ("socketpair(AF_UNIX, SOCK_STREAM, 0, ends)", 256)]
)
def test_pipes_and_sockets_cost_memory_only_while_they_are_open(isolated_engine, making, kib):
    def memory_kib(count, ending):
        loop = f"for (int i = 0, ends[2]; i < {count}; i++) if ({making} || {ending}) return 1;"
        code = c(loop + ' puts("3");', "#include <sys/socket.h>")
        case = only_case(isolated_engine, code, memory_limit_mib=64)
        assert case.verdict == "AC"
        return case.memory_kib

    assert memory_kib(2000, "close(ends[0]) || close(ends[1])") < 4096
    assert memory_kib(240, "close(ends[1])") >= 224 * kib - 8192


def test_a_program_may_wait_for_its_child_with_a_signal_handler(any_engine):
    code = c(
        """sigset_t child, before;
        sigemptyset(&child), sigaddset(&child, SIGCHLD), sigprocmask(SIG_BLOCK, &child, &before);
        signal(SIGCHLD, note);
        if (fork()) sigsuspend(&before), puts("3");""",
        "#include <signal.h>\nvoid note(int number) {}",
    )
    assert only_case(any_engine, code, time_limit_s=1).verdict == "AC"


@pytest.mark.parametrize(
    ("body", "stopped"),
    [
        ('fwrite(zeros, 1, 900, fopen("new", "w"));', None),
        ('fwrite(zeros, 1, 900, fopen("new", "w")); fwrite(zeros, 1, 200, stdout);', "output"),
        ('fputc(1, fopen("given", "a"));', "output"),
        (
            'for (FILE *file = fopen("new", "w");; usleep(100)) fputc(1, file), fflush(file);',
            "output",
        ),
    ],
    ids=["within", "together with stdout", "a changed file", "endless"],
)
def test_written_files_may_count_as_output(any_engine, body, stopped):
    program = any_engine.build(source_from_text(c(body, "char zeros[900];"), language="c"))
    limits = RunLimits(5, 64, 1000, count_files=True)
    run = any_engine.run(program, EMPTY, limits, files={"given": MemoryBlob(bytes(5000))})
    assert run.stopped == stopped
