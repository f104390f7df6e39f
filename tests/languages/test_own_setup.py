"""The user's own headers, modules, macros and packages."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner
from support import needs, write_tree

from hardcase import UsageError, load_problem
from hardcase._cli.source_options import source_options
from hardcase._judging.grade import GradeOptions, grade
from hardcase._programs.imports import SourceOptions, read_submission

TESTS = {"1.in": "1 2\n", "1.ans": "3\n"}
PRINTS_N = '\nint printf(const char *, ...);\nint main() { printf("%d", N); }'


@pytest.fixture
def graded(engine, tmp_path):
    """Grade the first of `files`, which lie in the same folder as the tests."""

    def run(files, **options):
        write_tree(tmp_path / "work", TESTS | files)
        problem = load_problem(tmp_path / "work")
        path = tmp_path / "work" / next(iter(files))
        source = read_submission(path, problem, options=SourceOptions(**options))
        return grade(engine, problem, source, GradeOptions(diagnose=True))

    return run


JAVA_MAIN = "class A { public static void main(String[] a) { System.out.print(%s); } }"
WITH_NEIGHBOURS = {
    "c": {
        "a.c": '#include <math.h>\n#include "lib/n.h"' + PRINTS_N,
        "lib/n.h": '#include "../three.c"',
        "three.c": "int N = 3;",
        "math.h": "#error not the standard one",
        "other.c": "int main() {}",
    },
    "python": {
        "a.py": "import heapq\nfrom lib.three import N\nprint(N)",
        "lib/three.py": "N = 3",
        "heapq.py": "raise SystemExit(1)",
    },
    "java": {
        "A.java": JAVA_MAIN % "Three.N + Pair.N" + " class Pair { static int N; }",
        "Three.java": "class Three { static int N = 3; }",
        "Pair.java": "class Pair {}",
    },
    "javascript": {"a.js": "console.log(require('./three'))", "three.js": "module.exports = 3"},
    "typescript": {"a.ts": "import {n} from './t'; console.log(n)", "t.ts": "export const n = 3"},
    "ruby": {"a.rb": "require_relative 'lib/three'\nputs N", "lib/three.rb": "N = 3"},
    "haskell": {"a.hs": "import Lib.T\nmain = print n", "Lib/T.hs": "module Lib.T where\nn = 3"},
    "ocaml": {"a.ml": "let () = print_int Three.n", "three.ml": "let n = 3"},
    "pascal": {
        "a.pas": "uses Three; begin writeln(n) end.",
        "three.pas": "unit three; interface const n = 3; implementation end.",
    },
    "d": {"a.d": "import std.stdio, three; void main() { n.write; }", "three.d": "int n = 3;"},
    "php": {"a.php": "<?php echo require __DIR__ . '/t.php';", "t.php": "<?php return 3;"},
    "lua": {"a.lua": "print((require 'lib.three'))", "lib/three.lua": "return 3"},
    "perl": {"a.pl": "use Three; print Three::n();", "Three.pm": "package Three; sub n { 3 } 1;"},
}


@pytest.mark.parametrize("language", WITH_NEIGHBOURS)
def test_code_beside_the_source_is_picked_up(graded, language):
    needs(language)
    result = graded(WITH_NEIGHBOURS[language])
    assert result.verdict == "AC", result


@pytest.mark.parametrize("name", ["1.ans", "linked.h", "../outside.h"])
def test_neither_an_answer_nor_a_file_from_outside_is_picked_up(graded, tmp_path, name):
    write_tree(tmp_path, {"outside.h": "3", "work/1.ans": "3"})
    (tmp_path / "work/linked.h").symlink_to("1.ans")
    result = graded({"a.c": f'int N =\n#include "{name}"\n;' + PRINTS_N})
    assert result.verdict == "CE"
    assert f"{name} was not found" in result.warnings[0]


def test_an_include_folder_gives_no_test_that_looks_like_a_header(tmp_path):
    files = {"t/input/1": "1 2", "t/output/1": "3", "a.c": "#include <t/output/1>\n"}
    write_tree(tmp_path, files)
    options = SourceOptions(include_folders=(tmp_path,))
    problem = load_problem(tmp_path / "t")
    assert len(read_submission(tmp_path / "a.c", options=options).files) == 2
    assert len(read_submission(tmp_path / "a.c", problem, options=options).files) == 1


def test_a_library_is_found_through_its_include_folder(graded, tmp_path):
    files = {"a.cpp": "#include <atcoder/dsu>\n#include <cstdio>\nint main() { printf(N); }"}
    library = {"atcoder/dsu": '#include "atcoder/dsu.hpp"', "atcoder/dsu.hpp": '#define N "3"'}
    folders = (write_tree(tmp_path / "ac library", library),)
    without = graded(files)
    assert (without.verdict, "AtCoder library" in without.warnings[0]) == ("CE", True)
    assert graded(files, include_folders=folders).verdict == "AC"
    write_tree(folders[0], {"atcoder/dsu.hpp": '#define N "4"'})
    assert graded(files, include_folders=folders).verdict == "WA"


def test_the_first_include_folder_wins_and_a_clash_is_refused(graded, tmp_path):
    one = write_tree(tmp_path / "1", {"n.h": "int N = 3;", "m.h": '#include "own.h"', "own.h": ""})
    two = write_tree(tmp_path / "2", {"n.h": "int N = 4;"})
    assert graded({"a.c": "#include <n.h>" + PRINTS_N}, include_folders=(one, two)).verdict == "AC"
    clashing = {"a.c": '#include "own.h"\n#include <m.h>' + PRINTS_N, "own.h": "int N = 3;"}
    with pytest.raises(UsageError, match=r"two files called own\.h"):
        graded(clashing, include_folders=(one,))


def test_macros_are_part_of_the_build(graded):
    assert [graded({"a.c": PRINTS_N}, defines=(f"N={n}",)).verdict for n in (3, 4)] == ["AC", "WA"]
    assert graded({"a.py": "print(3)"}, defines=("LOCAL",)).verdict == "AC"
    with pytest.raises(UsageError, match="NAME=VALUE"):
        graded({"a.c": PRINTS_N}, defines=("N -o x",))


def test_python_sees_the_packages_of_a_named_environment_only(graded, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (packages,) = tmp_path.glob("env/lib/python*/site-packages")
    write_tree(packages, {"three/__init__.py": "N = 3"})
    files = {"a.py": "import three\nprint(three.N)"}
    for environment in (tmp_path / "env", tmp_path / "env/bin/python"):
        assert graded(files, environment=environment).verdict == "AC"
    without = graded(files)
    assert (without.verdict, "--python-env" in without.warnings[0]) == ("RTE", True)
    with pytest.raises(UsageError, match="has no bin/python3"):
        graded(files, environment=tmp_path)


def test_the_options_reach_a_command_as_one_value(tmp_path):
    seen = []
    command = click.command()(source_options(lambda source_options: seen.append(source_options)))
    arguments = ["-DLOCAL", "-D", "N=3", "--source-encoding", "gbk"]
    CliRunner().invoke(command, arguments, env={"HARDCASE_INCLUDE": f"{tmp_path}:{tmp_path}/b"})
    folders = (tmp_path, tmp_path / "b")
    assert seen == [
        SourceOptions(defines=("LOCAL", "N=3"), include_folders=folders, encoding="gbk")
    ]
