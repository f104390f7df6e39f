"""What real compilers and interpreters can and cannot see."""

import os
import sysconfig
import tempfile

import pytest
from msgspec import structs
from support import REPO, engine_on, graded, write_tree

from hardcase import problem_from_tests
from hardcase._blob import EMPTY, MemoryBlob
from hardcase._problem.programs import Source
from hardcase._problem.source import source_from_text
from hardcase._sandbox.facts import RunLimits

READS = "import sys\ntry: print(open(sys.argv[1]).read())\nexcept OSError: print('refused')"


def read_by_python(engine, path, shown=()):
    program = engine.build(source_from_text(READS, language="python"))
    view = structs.replace(program.view, shown=(*program.view.shown, *map(str, shown)))
    program = structs.replace(program, view=view, commands={})
    run = engine.run(program, EMPTY, RunLimits(5, 256, 1 << 20), [str(path)])
    return run.stdout.read().decode().strip()


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("c", '#include <stdio.h>\nint main() {{ printf("%d",\n#include "{}"\n); }}'),
        (
            "c",
            '__asm__(".data\\n.incbin \\"{}\\"\\n.text"); int puts(); int main() {{ puts("3"); }}',
        ),
        ("rust", 'fn main() {{ print!("{{}}", include_str!("{}")); }}'),
    ],
)
def test_a_compiler_cannot_read_the_answer(isolated_engine, tmp_path, language, code):
    answer = write_tree(tmp_path, {"1.ans": "3\n"}) / "1.ans"
    with engine_on("none") as unisolated:
        assert graded(unisolated, language, code.format(answer)).verdict == "AC"
    assert graded(isolated_engine, language, code.format(answer)).verdict == "CE"


def test_a_problem_inside_a_toolchain_is_hidden(isolated_engine, tmp_path):
    write_tree(tmp_path, {"lib/module.py": "code", "lib/deep/tests/1.ans": "3", "lib/p.yaml": "x"})
    answer, statement = tmp_path / "lib/deep/tests/1.ans", tmp_path / "lib/p.yaml"
    assert read_by_python(isolated_engine, answer, [tmp_path]) == "3"
    isolated_engine.hide([answer.parent, statement])
    assert read_by_python(isolated_engine, answer, [tmp_path]) == "refused"
    assert read_by_python(isolated_engine, statement, [tmp_path]) != "x"
    assert read_by_python(isolated_engine, tmp_path / "lib/module.py", [tmp_path]) == "code"


def test_our_own_package_is_hidden_wherever_it_lies(isolated_engine):
    assert read_by_python(isolated_engine, REPO / "src/hardcase/_version.py", [REPO]) == "refused"
    assert "MIT" in read_by_python(isolated_engine, REPO / "LICENSE", [REPO])


def test_python_sees_its_standard_library_and_no_installed_package(isolated_engine):
    assert "environ" in read_by_python(isolated_engine, os.__file__)
    assert read_by_python(isolated_engine, pytest.__file__) == "refused"
    packages = os.path.join(sysconfig.get_path("stdlib"), "site-packages", "README.txt")
    assert read_by_python(isolated_engine, packages) == "refused"


def test_a_build_has_limits_of_its_own(isolated_engine):
    problem = problem_from_tests([("", "")])
    tight = problem.with_judging(
        limits=structs.replace(problem.judging.limits, build_memory_mib=48)
    )
    doubling = "".join(f"#define A{n} A{n - 1} A{n - 1}\n" for n in range(1, 23))
    code = f"#define A0 1,\n{doubling}int a[] = {{A22}}; int main() {{}}"
    result = graded(isolated_engine, "c", code, problem=tight)
    assert (result.verdict, result.message) == ("CE", "the compiler needed more than 48 MiB")


def test_importing_an_installed_package_fails_alike_everywhere(any_engine):
    code = "try: import pip\nexcept ImportError: print(3)"
    assert graded(any_engine, "python", code).verdict == "AC"


@pytest.mark.skipif(not os.path.exists("/proc/sys/kernel/ns_last_pid"), reason="not in this kernel")
@pytest.mark.parametrize(("warm", "number"), [("never", "2"), ("always", "3")])
def test_a_run_cannot_count_the_processes_of_the_one_before(warm, number):
    problem = problem_from_tests([("", number)] * 3)
    with engine_on("namespaces", 1, warm) as engine:
        result = graded(
            engine, "python", "import os; os.fork() and print(os.getpid())", problem=problem
        )
    assert result.verdict == "AC"


USES_TEMPORARY_FOLDERS = """
#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
int main(void) {
    char name[99];
    FILE *nameless = tmpfile(), *named;
    if (!nameless || scanf("%s", name) != 1 || fopen(name, "r")) return 1;
    if (!(named = fopen(name, "w")) || fputc('3', named) < 0 || fclose(named)) return 2;
    if (sem_open("/lock", O_CREAT | O_EXCL, 0600, 1) == SEM_FAILED || sem_unlink("/lock")) return 3;
    if (shm_open("/shared", O_CREAT | O_EXCL | O_RDWR, 0600) < 0) return 4;
    putchar(fgetc(fopen(name, "r")));
}"""


def test_tmp_and_dev_shm_are_usable_and_private(isolated_engine):
    with tempfile.NamedTemporaryFile(dir="/tmp") as ours:
        problem = problem_from_tests([(ours.name, "3")] * 3)
        result = graded(isolated_engine, "c", USES_TEMPORARY_FOLDERS, problem=problem)
        assert result.verdict == "AC", result
        assert ours.read() == b""


def test_a_run_that_may_not_write_cannot_use_tmp(isolated_engine):
    program = isolated_engine.build(source_from_text(USES_TEMPORARY_FOLDERS, language="c"))
    limits = RunLimits(5, 64, 100, read_only=True)
    assert isolated_engine.run(program, MemoryBlob(b"/tmp/x"), limits).exit_code == 1


def test_multiprocessing_works(isolated_engine):
    code = (
        "from multiprocessing import Pool, Value\n"
        "with Pool(2) as pool: print(sum(pool.map(abs, [-1, Value('i', 2).value])))"
    )
    result = graded(isolated_engine, "python", code)
    assert result.verdict == "AC", result


def test_a_problems_script_may_wait_for_many_children(any_engine):
    script = b"#!/bin/sh\nfor n in 1 2 3 4 5 6 7 8 9; do sh -c 'sleep 0.01 & wait $!'; done; echo 3"
    program = any_engine.build_helper(Source("script", {"run": script}))
    assert any_engine.run(program, EMPTY, RunLimits(1, 64, 100)).stdout.read() == b"3\n"


def test_a_child_that_ends_does_not_interrupt_a_shells_next_fork(isolated_engine):
    script = b"#!/bin/sh\nfor n in $(seq 150); do echo | : | : | :; done; echo 3"
    program = isolated_engine.build_helper(Source("script", {"run": script}))
    run = isolated_engine.run(program, EMPTY, RunLimits(10, 256, 100))
    assert (run.stdout.read(), run.stderr) == (b"3\n", b"")
