"""What real compilers and interpreters can and cannot see."""

import os
import sysconfig

import pytest
from msgspec import structs
from support import REPO, engine_on, graded, write_tree

from hardcase import problem_from_tests
from hardcase._blob import EMPTY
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
def test_a_compiler_cannot_read_the_answer(walled_engine, tmp_path, language, code):
    answer = write_tree(tmp_path, {"1.ans": "3\n"}) / "1.ans"
    with engine_on("none") as unwalled:
        assert graded(unwalled, language, code.format(answer)).verdict == "AC"
    assert graded(walled_engine, language, code.format(answer)).verdict == "CE"


def test_a_problem_inside_a_toolchain_is_hidden(walled_engine, tmp_path):
    write_tree(tmp_path, {"lib/module.py": "code", "lib/deep/tests/1.ans": "3", "lib/p.yaml": "x"})
    answer, statement = tmp_path / "lib/deep/tests/1.ans", tmp_path / "lib/p.yaml"
    assert read_by_python(walled_engine, answer, [tmp_path]) == "3"
    walled_engine.hide([answer.parent, statement])
    assert read_by_python(walled_engine, answer, [tmp_path]) == "refused"
    assert read_by_python(walled_engine, statement, [tmp_path]) != "x"
    assert read_by_python(walled_engine, tmp_path / "lib/module.py", [tmp_path]) == "code"


def test_our_own_package_is_hidden_wherever_it_lies(walled_engine):
    assert read_by_python(walled_engine, REPO / "src/hardcase/_version.py", [REPO]) == "refused"
    assert "MIT" in read_by_python(walled_engine, REPO / "LICENSE", [REPO])


def test_python_sees_its_standard_library_and_no_installed_package(walled_engine):
    assert "environ" in read_by_python(walled_engine, os.__file__)
    assert read_by_python(walled_engine, pytest.__file__) == "refused"
    packages = os.path.join(sysconfig.get_path("stdlib"), "site-packages", "README.txt")
    assert read_by_python(walled_engine, packages) == "refused"


def test_a_build_has_limits_of_its_own(walled_engine):
    problem = problem_from_tests([("", "")])
    tight = structs.replace(problem, limits=structs.replace(problem.limits, build_memory_mib=48))
    doubling = "".join(f"#define A{n} A{n - 1} A{n - 1}\n" for n in range(1, 23))
    code = f"#define A0 1,\n{doubling}int a[] = {{A22}}; int main() {{}}"
    result = graded(walled_engine, "c", code, problem=tight)
    assert (result.verdict, result.message) == ("CE", "the compiler needed more than 48 MiB")


def test_importing_an_installed_package_fails_alike_everywhere(any_engine):
    code = "try: import pip\nexcept ImportError: print(3)"
    assert graded(any_engine, "python", code).verdict == "AC"


@pytest.mark.skipif(not os.path.exists("/proc/sys/kernel/ns_last_pid"), reason="not in this kernel")
def test_a_run_cannot_count_the_processes_of_the_one_before():
    problem = problem_from_tests([("", "2")] * 3)
    with engine_on("namespaces", jobs=1) as engine:
        result = graded(
            engine, "python", "import os; os.fork() and print(os.getpid())", problem=problem
        )
    assert result.verdict == "AC"
