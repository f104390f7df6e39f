"""From an edit to its verdict for contestants' C++ templates, against a plain build by g++.

    python benchmarks/cpp_templates.py [--rounds 7]

The two take turns, and the ratio is the median over the rounds. A template is precompiled the
second time that it is seen, so the first two grades are shown apart. Exits 1 if a target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

JUDGE = str(Path(sys.executable).with_name("judge"))
TARGET = 3
TEMPLATES = {
    "pragmas": """#pragma GCC optimize("O3,unroll-loops")
#include <bits/stdc++.h>
""",
    "macros": """// author: somebody
#define _USE_MATH_DEFINES
#define NDEBUG
#define rep(i, n) for (int i = 0; i < (n); i++)
#include <bits/stdc++.h>
""",
    "conditions and pb_ds": """#ifndef LOCAL
#pragma GCC optimize("Ofast")
#else
#define _GLIBCXX_DEBUG
#endif
#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
""",
}
SOLUTION = """using namespace std;
int main() {
    vector<long long> numbers;
    for (long long each; cin >> each;) numbers.push_back(each);
    sort(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), numbers.end(), 0LL) << endl;
}
int edit = %d;
"""


def seconds(*argv):
    start = time.perf_counter()
    subprocess.run(argv, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def times_faster(template, edit):
    Path("sum.cpp").write_text(template + SOLUTION % edit)
    plain_s = seconds("g++", "-O2", "sum.cpp", "-o", "plain")
    return plain_s / seconds(JUDGE, "grade", "tests", "sum.cpp", "--sandbox", "required")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["HARDCASE_CACHE"] = f"{folder}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.mkdir("tests")
        Path("tests/1.in").write_text("1 2\n")
        Path("tests/1.ans").write_text("3\n")
        Path("sum.cpp").write_text('#include <cstdio>\nint main() { puts("3"); }')
        seconds(JUDGE, "grade", "tests", "sum.cpp")  # finds and tries the compiler
        for name, template in TEMPLATES.items():
            first, second, *later = (times_faster(template, edit) for edit in range(rounds + 2))
            ratio = statistics.median(later)
            missed |= ratio < TARGET
            print(
                f"{name:22} {ratio:5.2f} x faster  >= {TARGET} {'MISSED' * (ratio < TARGET):6}"
                f" (first grade {first:.2f} x, second {second:.2f} x)",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
