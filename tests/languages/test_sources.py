"""Sources as people really save them."""

import subprocess

import pytest
from msgspec.structs import replace
from support import graded, needs, write_tree

from hardcase import Judge, UsageError, problem_from_tests
from hardcase._blob import EMPTY, MemoryBlob
from hardcase._judging.grade import GradeOptions, grade
from hardcase._problem.programs import Source
from hardcase._problem.source import source_from_text
from hardcase._sandbox.facts import RunLimits

SUM = problem_from_tests([("1 2", "3")], time_limit_s=5)
COMMENTED = {
    "c": 'int puts(const char *);\n// café\nint main(void) { puts("3"); }\n',
    "python": "# café\nif True:\n    print(3)\n",
    "javascript": "// café\nconsole.log(3)\n",
}


@pytest.fixture(scope="module")
def api():
    with Judge(jobs=1) as shared:
        yield shared


@pytest.mark.parametrize("language", COMMENTED)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_crlf(engine, language, encoding):
    code = COMMENTED[language].replace("\n", "\r\n").encode(encoding)
    assert graded(engine, language, code).verdict == "AC"


def test_python_keeps_the_encoding_that_it_declares(engine):
    code = "# coding: koi8-r\nprint('да')".encode("koi8-r")
    assert graded(engine, "python", code, answer="да").verdict == "AC"


def test_java_in_a_legacy_encoding_under_any_file_name(api, tmp_path):
    needs("java")
    code = "public class Café { public static void main(String[] a) { System.out.print(3); } }"
    path = write_tree(tmp_path, {"my answer (2).java": code.encode("cp1252")})
    assert api.grade(SUM, path / "my answer (2).java").verdict == "AC"


@pytest.mark.parametrize("name", ["random.py", "-c.py", "решение 1.PY", "$(x) `y`.py"])
def test_a_file_name_changes_nothing(api, tmp_path, name):
    write_tree(tmp_path / "мои 作业", {name: "import random\nprint(random.randint(3, 3))"})
    assert api.grade(SUM, tmp_path / "мои 作业" / name).verdict == "AC"


def test_compiler_messages_use_the_name_that_was_given(api, tmp_path):
    write_tree(tmp_path, {"my try.c": "int main() { oops }"})
    assert "my try.c:1:" in api.grade(SUM, tmp_path / "my try.c").compiler_output
    write_tree(tmp_path, {"my try.py": "1 / 0"})
    assert 'File "my try.py"' in api.grade(SUM, tmp_path / "my try.py").cases[0].evidence.stderr


def test_local_input_redirection_is_compiled_out(engine):
    code = '#ifndef ONLINE_JUDGE\n#error local\n#endif\nint main(void) { puts("3"); }'
    assert graded(engine, "c", code).verdict == "AC"


@pytest.mark.parametrize(
    "files",
    [
        {
            "solve.py": "from parts.add import add\nprint(add(int(open('n.txt').read())))",
            "parts/add.py": "def add(n): return n + 1",
            "n.txt": "2",
            "unused.py": "import os\nLIMIT = 5\n\ndef unused():\n    print(4)\n",
        },
        {
            "a.c": '#include "lib/b.h"\n#include "whole.c"\nint main(void) { puts(b()); }',
            "whole.c": "int puts(const char *); int defined_once;",
            "lib/b.h": "const char *b(void);",
            "lib/b.c": 'const char *b(void) { return "3"; }',
        },
    ],
)
def test_a_folder_is_one_submission(api, tmp_path, files):
    result = api.grade(SUM, write_tree(tmp_path, files))
    assert result.verdict == "AC", result


def test_a_folder_with_no_clear_start_is_refused(api, tmp_path):
    write_tree(tmp_path, {"a.py": "print(3)", "b.py": "print(4)"})
    with pytest.raises(UsageError, match=r"a\.py, b\.py.*main\.py"):
        api.grade(SUM, tmp_path)


@pytest.mark.parametrize(
    ("language", "code"), [("java", "class A { int main; }"), ("go", "package tools; func F() {}")]
)
def test_a_program_with_no_main_does_not_compile(engine, language, code):
    result = graded(engine, language, code)
    assert result.verdict == "CE"
    assert "no main" in result.compiler_output


@pytest.mark.slow
@pytest.mark.parametrize("declared", ["std::vector<int>", "std::once_flag", "std::mutex"])
def test_what_the_precompiled_header_leaves_out_still_builds(engine, declared):
    code = f"#include <bits/stdc++.h>\nint main() {{ {declared} unused; std::cout << 3; }}"
    assert graded(engine, "cpp", code).verdict == "AC"


OLD_CPP = "int numbers[2]; char text[9]; void old() { cin >> numbers[0] >> text + 1; }"
NEW_CPP = "struct Point { int x, y; }; Point origin(0, 0);"  # and no word gives it away


def cpp(*parts):
    head = "#include <iostream>\n#include <set>\nusing namespace std;"
    return "\n".join([head, *parts, "int main() { cout << 3; }"])


@pytest.mark.parametrize(
    "code",
    [
        cpp(OLD_CPP),
        cpp(OLD_CPP, "// a <=> b"),
        cpp(NEW_CPP),
        cpp("bool empty_has_one = set<int>().contains(1);"),
        "#include <bits/stdc++.h>\n" + cpp(OLD_CPP),
        cpp("int size[2], first = size[0];"),
        cpp("#include <cstdio>", "void older(char *line) { gets(line); }"),
    ],
    ids=["old", "old that looks new", "new that looks old", "new", "old, precompiled", "14", "11"],
)
@pytest.mark.slow
def test_cpp_of_any_standard_builds(engine, code):
    assert graded(engine, "cpp", code).verdict == "AC"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("c", '#include <stdio.h>\nint main(void) { printf("%d", 3\'000 / 1000); }'),
        ("rust", 'fn main() { if let Some(n) = Some(3) && n > 0 { print!("{n}") } }'),
        ("rust", 'fn main() { let gen = 3; print!("{gen}") }'),
    ],
    ids=["C23", "Rust 2024", "Rust 2021"],
)
@pytest.mark.slow
def test_c_and_rust_of_either_standard_build(engine, language, code):
    result = graded(engine, language, code)
    if result.verdict == "CE" and not compiles_directly(language, code):
        pytest.skip("this compiler is too old for the newer standard")
    assert result.verdict == "AC"


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_global_array_of_gigabytes_is_judged_by_its_use(engine, language):
    code = """#include <stdio.h>
        volatile char a[3L << 30];
        int main() { for (long i = 0; i < %d << 20; i += 512) a[i] = 1; puts("3"); }"""
    results = [graded(engine, language, code % mib, memory_limit_mib=64) for mib in (1, 100)]
    assert [result.verdict for result in results] == ["AC", "MLE"]


def compiles_directly(language, code):
    newest = {
        "c": "cc -std=gnu2x -fsyntax-only -xc -",
        "rust": "rustc --edition=2024 --emit=mir -o- -",
    }
    done = subprocess.run(newest[language].split(), input=code.encode(), capture_output=True)
    return done.returncode == 0


@pytest.mark.parametrize("part", [OLD_CPP + " // a <=> b", NEW_CPP])
@pytest.mark.slow
def test_a_compile_error_does_not_blame_the_other_standard(engine, part):
    result = graded(engine, "cpp", cpp(part, "int wrong = misspelt;"))
    assert result.verdict == "CE"
    assert result.compiler_output.count("error:") == 1
    assert "misspelt" in result.compiler_output


@pytest.mark.slow
def test_a_compile_error_reads_the_same_once_the_whole_header_is_precompiled(engine):
    code = "#include <bits/stdc++.h>\nint main() { return misspelt; }\n// edit %d"
    first, second = (graded(engine, "cpp", code % edit) for edit in range(2))
    assert (first.verdict, second.verdict) == ("CE", "CE")
    assert "misspelt" in first.compiler_output
    assert second.compiler_output == first.compiler_output


def test_a_macro_before_the_precompiled_header_still_counts(engine):
    code = "#define NDEBUG\n#include <bits/stdc++.h>\nint main() { assert(false); std::cout << 3; }"
    assert graded(engine, "cpp", code).verdict == "AC"


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        ("int main() { int *volatile a = new int[2]; return a[2]; }", "heap-buffer"),
        ("int main(int n, char **) { return 2147483647 + n; }", "signed integer overflow"),
    ],
)
def test_debug_shows_the_sanitizers_finding(engine, code, finding):
    result = graded(engine, "cpp", code, answer="", debug=True)
    assert result.verdict == "RTE", result
    assert finding in result.cases[0].message
    assert "main.cpp:1" in result.cases[0].message


def test_node_loses_no_output_by_exiting_early(engine):
    code = 'console.log("1\\n".repeat(200000)); process.exit()'
    assert graded(engine, "javascript", code, answer="1\n" * 200_000).verdict == "AC"


@pytest.mark.parametrize(
    "code", ['"\\' * 400_000, f"public class {'é' * 150} {{}}"], ids=["quotes", "long name"]
)
@pytest.mark.slow
def test_a_hostile_java_source_is_just_a_compile_error(engine, code):
    assert graded(engine, "java", code).verdict == "CE"


def test_a_guessed_encoding_is_used_and_is_named_on_failure(engine):
    problem = problem_from_tests([("", "是的")])
    right, wrong = (f'print("是的"{more})'.encode("gbk") for more in ("", ", 1"))
    assert graded(engine, "python", right, problem=problem).verdict == "AC"
    (warning,) = graded(engine, "python", wrong, problem=problem, diagnose=True).warnings
    assert "read as gb18030" in warning


def test_a_legacy_encoding_is_named_or_warned_of(engine):
    problem = problem_from_tests([("", "是的")])
    # The second byte of this letter is a backslash, which joins the next line to the comment.
    encoding, code = "shift_jis", 'int main() { // 能\nputs("是的");\n}'
    source = source_from_text(code.encode(encoding), language="c")
    result = grade(engine, problem, source, GradeOptions(diagnose=True))
    assert result.verdict == "WA"
    assert "compiled as they are" in result.warnings[0]
    assert "--source-encoding" in result.warnings[0]
    assert grade(engine, problem, replace(source, encoding=encoding)).verdict == "AC"
    for wrong in ("ascii", "no-such-codec"):
        with pytest.raises(UsageError, match=f"cannot read main as {wrong}"):
            grade(engine, problem, replace(source, encoding=wrong))


def test_c_in_the_old_style_builds(engine):
    code = 'f(int a) { if (a < 0) return; return a; }\nmain() { printf("%d", f(3)); }'
    assert graded(engine, "c", code).verdict == "AC"


@pytest.mark.parametrize(
    ("language", "name", "code"),
    [
        ("java", "a.java", "public class B { public static void main(String[] a) { %s } }"),
        ("python", "random.py", "import random\nprint(random.randint(3, 3))"),
    ],
)
def test_an_included_data_file_does_not_stop_the_renaming(engine, language, name, code):
    needs(language)
    problem = SUM.with_judging(includes={"*": {"words.txt": b"word"}})
    source = Source(name, {name: code.replace("%s", "System.out.print(3);").encode()})
    assert grade(engine, problem, source).verdict == "AC"


def test_a_tests_own_module_replaces_the_included_one(engine):
    cases = [
        replace(SUM.judging.cases[0], name=k, answer=MemoryBlob(k.encode()), files=files)
        for k, files in (("3", {"params.py": MemoryBlob(b"K = 3")}), ("0", {}))
    ]
    problem = SUM.with_judging(cases=tuple(cases), includes={"python": {"params.py": b"K = 0"}})
    result = graded(engine, "python", "from params import K\nprint(K)", problem=problem)
    assert result.verdict == "AC", result


def test_a_script_finds_its_own_files_in_its_working_folder(engine):
    files = {"run": b"#!/bin/sh\nexec python3 v.py", "v.py": b"raise SystemExit(42)"}
    program = engine.build_helper(Source("validator", files))
    assert engine.run(program, EMPTY, RunLimits(5, 256, 100)).exit_code == 42


def test_a_folder_of_tests_is_not_taken_for_a_program(api, tmp_path):
    with pytest.raises(UsageError, match="holds tests and no program"):
        api.grade(SUM, write_tree(tmp_path, {"1.in": "1 2", "1.ans": "3"}))


@pytest.mark.parametrize(
    ("language", "code", "builds"),
    [
        ("c", "int x = oops;", 0),
        ("java", "class A { int x = undeclared; }", 0),
        ("c", '#include "absent.h"', 2),
    ],
)
def test_a_failed_build_is_cached_unless_a_file_was_missing(
    engine, monkeypatch, language, code, builds
):
    first = graded(engine, language, code)
    runs, run = [], engine.sandbox.run
    monkeypatch.setattr(engine.sandbox, "run", lambda *args: runs.append(1) or run(*args))
    again = graded(engine, language, code)
    assert (again.verdict, again.compiler_output) == ("CE", first.compiler_output)
    assert min(len(runs), 2) == builds
