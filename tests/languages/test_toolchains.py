"""Finding toolchains, and the user's own languages."""

import os
import shutil
from pathlib import Path

import pytest
from support import needs, write_tree

from hardcase._programs import languages
from hardcase._programs.language import Dialect
from hardcase._programs.language_file import parse_languages

VERSION_1 = Path(__file__).with_name("version-1-languages.yaml")
TESTS = {"t/1.in": "1 2\n", "t/1.ans": "3\n"}
PRINTS_N = '#include <stdio.h>\nint main(void) { printf("%d", N); }'


def script(path, text):
    write_tree(path.parent, {path.name: f"#!/bin/sh\n{text}\n"})
    path.chmod(0o755)


@pytest.fixture
def grade(judge, tmp_path):
    write_tree(tmp_path, TESTS)

    def run(name, code, entries="", **env):
        write_tree(tmp_path, {name: code, "languages.yaml": f"format: 1\nlanguages:\n  {entries}"})
        env["HARDCASE_LANGUAGES"] = tmp_path / "languages.yaml"
        return judge("grade", "t", name, "--json", cwd=tmp_path, env=env)

    return run


def test_a_missing_compiler_says_what_to_install(grade, tmp_path):
    done = grade("a.cpp", "int main() {}", PATH=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "apt install g++" in done.stderr


def test_a_broken_compiler_is_not_the_submissions_fault(grade, tmp_path):
    script(tmp_path / "tools/bin/gcc", "echo 'cc1: not found' >&2; exit 1")
    done = grade("a.c", "int main(void) {}", PATH=tmp_path / "tools/bin")
    assert (done.returncode, done.stdout) == (2, "")
    assert "cc1: not found" in done.stderr


def test_the_tool_behind_a_shim_in_a_private_folder_is_used(grade, tmp_path):
    needs("javascript")
    home = tmp_path / "home"
    script(home / "shims/node", f'echo x >> "{home}/calls"; exec "{shutil.which("node")}" "$@"')
    home.chmod(0o700)
    done = grade("a.js", "console.log(3)", PATH=f"{home}/shims:{os.environ['PATH']}")
    assert done.json["verdict"] == "AC"
    assert (home / "calls").read_text() == "x\n"


def test_a_flag_that_the_compiler_lacks_gives_way_to_the_next(grade):
    entry = "c: {choices: {n: [--no-such-flag, -DN=3]}, build: '{tool} {n} {files} -o main'}"
    assert grade("a.c", PRINTS_N, entry).json["verdict"] == "AC"


def test_a_user_holds_cpp_to_one_standard(grade):
    code = '#include <cstdio>\nauto sum() { return 3; }\nint main() { printf("%d", sum()); }'
    entry = "cpp: {dialects: -std=c++%d}"
    assert [grade("a.cpp", code, entry % n).json["verdict"] for n in (11, 14)] == ["CE", "AC"]


def test_a_dialect_that_the_compiler_lacks_is_not_the_submissions_fault(grade):
    done = grade("a.cpp", "int main() {}", "cpp: {dialects: [-std=c++17, -std=c++99]}")
    assert (done.returncode, done.stdout) == (2, "")
    assert "c++99" in done.stderr


@pytest.mark.slow
def test_changing_a_flag_or_the_compiler_rebuilds(grade, tmp_path):
    entry = "c: {build: '{tool} -DN=%d {files} -o main'}"
    assert [grade("a.c", PRINTS_N, entry % n).json["verdict"] for n in (3, 4)] == ["AC", "WA"]
    real = os.path.realpath(shutil.which("cc"))
    for number, verdict in ((3, "AC"), (4, "WA")):
        script(tmp_path / "tools/bin/gcc", f'exec {real} -DN={number} "$@"')
        assert grade("a.c", PRINTS_N, PATH=tmp_path / "tools/bin").json["verdict"] == verdict


def test_a_user_adds_a_language(grade):
    entry = "shell: {extensions: sh, tool: sh, run: '{tool} {program}/{entry}', time_factor: 3}"
    result = grade("a.sh", "read a b; echo $((a + b))", entry).json
    assert (result["verdict"], result["language"]) == ("AC", "shell")
    assert result["limits"]["time_factor"] == 3


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("c: {time_facter: 2}", "did you mean time_factor"),
        ("shell: {extensions: sh, tool: sh}", "needs `run:`"),
        ("c: {build: '{tool} {file}'}", "did you mean files"),
        ("c: {out_of_memory: '('}", "regular expression"),
        ("c: {time_factor: 0}", "time_factor: Expected `float` >= 0.1"),
        ("c: {retries: {when: x}}", "missing required field `with`"),
        ("c: {starts_from: method}", "starts_from: Invalid enum value"),
    ],
)
def test_a_faulty_entry_is_pointed_at(grade, entry, complaint):
    done = grade("a.c", "int main(void) {}", entry)
    assert done.returncode == 2
    assert "languages.yaml:3" in done.stderr
    assert complaint in done.stderr


def test_doctor_names_the_sandbox_and_tells_missing_from_broken(judge, tmp_path, engine):
    script(tmp_path / "tools/bin/gcc", "exit 1")
    done = judge("doctor", "--json", env={"PATH": tmp_path / "tools/bin"})
    statuses = {each["id"]: each["status"] for each in done.json["languages"]}
    assert (statuses["python"], statuses["c"], statuses["go"]) == ("ok", "broken", "missing")
    assert (done.returncode, done.json["isolation"]) == (1, engine.isolation)
    text = judge("doctor", env={"PATH": tmp_path, "HARDCASE_BACKEND": "psutil"}).stdout
    assert "sandbox: none" in text
    assert "read the answers" in text


def test_a_build_may_have_several_steps(grade):
    steps = "['{tool} -c {files} -o a.o', '{tool} a.o -o main']"
    entry = f"c: {{build_steps: {steps}}}"
    assert grade("a.c", PRINTS_N.replace("N", "3"), entry).json["verdict"] == "AC"
    assert "absent" in grade("a.c", "int absent(); int main() { absent(); }", entry).stdout


def test_a_languages_file_of_the_first_release_means_the_same():
    files = [Path(languages.__file__).with_name("languages.yaml"), VERSION_1]
    found = parse_languages((str(path), path.read_bytes()) for path in files).languages
    assert found["cpp"].dialects == (Dialect(("-std=c++17",)),)
    assert found["cpp"].precompile is found["go"].library_cache is found["go"].locate is None
    assert found["c"].build_steps == (("{tool}", "{lenient}", "{files}", "-o", "main"),)
    assert found["c"].choices["link"] in ((), ((),))
    assert found["c"].retries[0].changes == {"link": ("-no-pie",)}
    environment = found["python"].environment
    assert (environment["PYTHONPATH"], environment["PYTHONHASHSEED"]) == ("", "0")
    assert (found["python"].utf8, found["kt"].extra_memory) == (False, 1000)
    # Languages that were built in later take nothing from the user's own.
    assert (found["perl"].lookalikes, found["perl"].extra_memory) == ({}, 0)
    assert next(each.id for each in found.values() if each.owns("a.kt")) == "kt"


def test_jvm_in_a_file_of_the_first_release_starts_from_the_class(judge, tmp_path):
    needs("java")
    code = "package p; public class Q { public static void main(String[] a) { %s } }"
    write_tree(tmp_path, TESTS | {"a.java": code % "System.out.print(3);"})
    env = {"HARDCASE_LANGUAGES": VERSION_1}
    done = judge("grade", "t", "a.java", "--language", "ownjava", "--json", cwd=tmp_path, env=env)
    assert (done.json["verdict"], done.json["language"]) == ("AC", "ownjava")
