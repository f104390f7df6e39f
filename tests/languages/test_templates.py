"""A C++ template's opening directives are precompiled, and mean what they do in a plain build."""

import os
import subprocess

import pytest
from support import write_tree

from hardcase._blob import EMPTY
from hardcase._problem.programs import Source
from hardcase._programs import precompiled
from hardcase._programs.arrange import Arranged
from hardcase._programs.preamble import preamble_of
from hardcase._sandbox.facts import RunLimits

HEADER = "bits/stdc++.h"
INCLUDE = f"#include <{HEADER}>\n"
LIBRARY = b"#pragma once\nnamespace mine { int answer() { return 42; } }\n"
# Each macro changes the header, or is changed by it.
TEMPLATE = """// a contestant's template
#pragma GCC optimize("O3,unroll-loops")
#define NDEBUG
#define _GLIBCXX_DEBUG
#define min(a, b) \\
    42
#ifndef M_PI
#define HAD_NO_PI 1
#endif
#ifdef LOCAL
#pragma GCC optimize("Ofast")
#include "absent.h"
#else
#include <bits/stdc++.h>
#endif
using namespace std;
#if __has_include(<mine/lib.h>)
#include <mine/lib.h>
using namespace mine;
#endif
#include "mine/lib.h"
int main() {
    cout << answer() << ' ';
    assert(false);
    cout << min(1, 2) << ' ' << HAD_NO_PI << ' ' << sizeof(vector<int>) << ' ' << __LINE__;
    volatile double zero = 0;
    cout << ' ' << isnan(zero / zero) << ' ' << __FILE__;
}
"""


@pytest.mark.slow
def test_a_precompiled_preamble_gives_the_program_of_a_plain_build(engine, tmp_path, monkeypatch):
    write_tree(tmp_path, {"main.cpp": TEMPLATE, "mine/lib.h": LIBRARY})
    tool = engine.build(Source("a", {"a.cpp": b"int main() {}"})).toolchain.tool
    subprocess.run(
        [tool, "-std=gnu++17", "-I.", "./main.cpp", "-o", "plain"], cwd=tmp_path, check=True
    )
    expected = subprocess.run([tmp_path / "plain"], capture_output=True, check=True).stdout

    builds, run = [], engine.sandbox.run
    monkeypatch.setattr(engine.sandbox, "run", lambda c, *a: builds.append(c.argv) or run(c, *a))
    monkeypatch.setattr(precompiled, "_is_first_need", lambda key: False)
    edited = f"{TEMPLATE}// {os.urandom(8).hex()}".encode()
    program = engine.build(Source("a", {"a.cpp": edited, "mine/lib.h": LIBRARY}))
    assert ".pragmas.h" in builds[-1] or "clang" in program.toolchain.version
    assert engine.run(program, EMPTY, RunLimits(5, 256, 1000)).stdout.read() == expected


def preamble(text, *others):
    files = {"main.cpp": text.encode(), **dict.fromkeys(others, b"#pragma pack(1)")}
    return preamble_of(Arranged(files, ("main.cpp",), "main.cpp"), "main.cpp", HEADER)


@pytest.mark.parametrize(
    "before",
    [
        "int early;\n",
        "#pragma pack(1)\n",
        "#pragma GCC push_options\n",
        '#include "own.h"\n',
        "using namespace std; int early;\n",
        "#line 5\n",
        "// goes on \\\n",
        "#define A /*\n",
        "#if 1\n",
        "#include NAMED\n",
    ],
)
def test_what_cannot_be_moved_into_a_header_is_left_alone(before):
    assert preamble(f"{before}{INCLUDE}int main() {{}}\n", "own.h") is None


def test_comments_and_later_macros_do_not_make_another_header():
    first = preamble(f"/* problem A */\n#define F\n{INCLUDE}#define N 5\nint a;")
    second = preamble(f"// problem B\r\n\r\n#define F\n{INCLUDE}#define N 6\nint b;")
    assert first.directives == second.directives
    assert first.rest == b"\n\n\n#define N 5\nint a;"
    assert (first.opens_plainly, preamble(f"#include <set>\n{INCLUDE}").is_plain) == (False, True)


def test_a_library_after_the_header_is_precompiled_with_it():
    found = preamble(f"{INCLUDE}#include <ext/pb_ds/assoc_container.hpp>\nint a;")
    assert (found.opens_plainly, found.is_plain, found.rest) == (True, False, b"\n\nint a;")


def test_the_sources_own_headers_are_part_of_a_preamble_only_if_it_names_one():
    def headers(line):
        files = {"main.cpp": f"{line}\n{INCLUDE}".encode(), "own.h": b"int a;"}
        return preamble_of(Arranged(files, ("main.cpp",), "main.cpp"), "main.cpp", HEADER).headers

    assert headers('#include "own.h"') == {"own.h": b"int a;"}
    assert headers("#define A") == {}
