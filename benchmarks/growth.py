"""How near `judge growth` comes to the time that programs really take at the bounds.

    python benchmarks/growth.py [NAME...]

Each program's bound is chosen so that the whole run takes some seconds, several times longer than
any that `growth` makes. The program is then run to its end at the bound, on the shape of input
that `growth` chose. Exits 1 unless 90 % of the predictions are within a factor of two.
"""

import sys
from pathlib import Path

from hardcase import load_problem
from hardcase._inputs.format import InputFormat
from hardcase._judging.build import build_solution
from hardcase._judging.engine import Engine
from hardcase._judging.limits import applied_limits
from hardcase._problem.model import Problem
from hardcase._problem.source import read_source, source_from_text
from hardcase._workflows.growth import GrowthOptions, forecast, size_space

ROOT = Path(__file__).resolve().parent.parent
FRAMES = {
    "cpp": """#include <bits/stdc++.h>
using namespace std;
long s, n, q; vector<long> a;
long fib(long k) { return k < 2 ? k : s = s * 3 + fib(k - 1) + fib(k - 2); }
void arrange(long k, long used) {
    s += k * used;
    for (long i = 0; i < n; i++) if (!(used >> i & 1)) arrange(k + 1, used | 1L << i);
}
int main() { cin >> n >> q; for (long x; cin >> x;) a.push_back(x); %s cout << s; }""",
    "java": """import java.util.*; import java.io.*;
public class Main { static long s, n, q; static long[] a;
static long fib(long k) { return k < 2 ? k : fib(k - 1) ^ (fib(k - 2) + k); }
static void arrange(long k, long used) {
    s += k * used;
    for (long i = 0; i < n; i++) if ((used >> i & 1) == 0) arrange(k + 1, used | 1L << i);
}
public static void main(String[] z) throws IOException {
    String[] w = new String(System.in.readAllBytes()).trim().split("\\\\s+");
    n = Long.parseLong(w[0]); q = Long.parseLong(w[1]); a = new long[w.length - 2];
    for (int i = 2; i < w.length; i++) a[i - 2] = Long.parseLong(w[i]);
    %s System.out.println(s); } }""",
    "python": """import heapq, itertools, math
n, q, *a = map(int, open(0).read().split())
def fib(k): return k if k < 2 else fib(k - 1) + fib(k - 2)
print(%s)""",
}
EACH = "for (int {0} = 0; {0} < {1}; {0}++) ".format
LOOPS = {
    "n": "for (long i = 1; i <= n; i++) s = s * 31 + n % i;",
    "n log n": "for (long i = 1; i <= n; i++) for (long j = i; j <= n; j += i) s = s * s + j;",
    "√n": "for (long i = 1; i * i <= n; i++) s = s * 31 + n % i;",
    "n²": EACH("i", "n") + EACH("j", "i") + "s = s * 31 + (a[i] ^ a[j]);",
    "n q": EACH("i", "q") + EACH("j", "n") + "s = s * 31 + (a[j] ^ i);",
    "n³": EACH("i", "n") + EACH("j", "n") + EACH("k", "n") + "s = s * 31 + (a[i] ^ a[j] ^ a[k]);",
    "insertion sort": EACH("i", "n") + "for (int j = i; j > 0 && a[j - 1] > a[j]; j--)"
    " { long t = a[j]; a[j] = a[j - 1]; a[j - 1] = t; s = s * s + t; }",
    "n 2^n": "for (long m = 0; m < 1L << n; m++) "
    + EACH("i", "n")
    + "s = s * 3 + (m >> i & a[i]);",
    "1.6^n": "s = fib(n);",
    "n!": "arrange(0, 0);",
}
PYTHON = {
    "n": "sum(n % i for i in range(1, n + 1))",
    "n log n": "sum(1 for i in range(1, n + 1) for j in range(i, n + 1, i))",
    "√n": "sum(n % i == 0 for i in range(1, math.isqrt(n) + 1))",
    "n²": "sum(x ^ y for i, x in enumerate(a) for y in a[:i])",
    "n q": "sum(sum(x ^ i for x in a) for i in range(q))",
    "n³": "sum(x ^ y ^ z for x in a for y in a for z in a)",
    "n 2^n": "sum(a[i] & m >> i for m in range(1 << n) for i in range(n))",
    "1.6^n": "fib(n)",
    "n!": "sum(p[0] for p in itertools.permutations(a))",
}
# The bounds of n and q: for compiled programs, and for Python.
BOUNDS = {
    "n": ((3 * 10**9, 1), (2 * 10**8, 1)),
    "n log n": ((4 * 10**8, 1), (12 * 10**6, 1)),
    "√n": ((9 * 10**18, 1), (10**16, 1)),
    "n²": ((150_000, 1), (18_000, 1)),
    "n q": ((100_000, 100_000), (15_000, 10_000)),
    "n³": ((2200, 1), (550, 1)),
    "insertion sort": ((45_000, 1), None),
    "n 2^n": ((28, 1), (22, 1)),
    "1.6^n": ((47, 1), (38, 1)),
    "n!": ((12, 1), (11, 1)),
}
NO_ARRAY = ("n", "n log n", "√n", "1.6^n")


def programs():
    for language, frame in FRAMES.items():
        for name, body in (PYTHON if language == "python" else LOOPS).items():
            n, q = BOUNDS[name][language == "python"]
            text = f"n: int 1..{n}, q: int 1..{q}\n"
            text += "a: array n of int 1..1000000\n" * (name not in NO_ARRAY)
            problem = Problem(id=name).with_authoring(input_format=InputFormat(text))
            yield f"{language} {name}", problem, source_from_text(frame % body, language=language)
    # The others of the shipped ones would take from minutes to years.
    for name in ("blood-donation/time_limit_exceeded/table_per_request.cpp",):
        problem = load_problem(name.partition("/")[0], root=ROOT)
        yield name, problem, read_source(ROOT / "reference" / name)


def main():
    near = total = 0
    with Engine() as engine:
        for name, problem, source in programs():
            if sys.argv[1:] and name not in sys.argv[1:]:
                continue
            program = build_solution(engine, problem, source)
            limits = applied_limits(problem, program.language, time_s=1)
            space = size_space(problem.authoring.input_format.spec)
            found = forecast(engine, problem, program, limits, space, GrowthOptions())
            predicted_s = found.cpu_s(found.bounds)
            real_s = found.survey.measure(found.bounds, found.survey.shape, 120).result.cpu_s
            is_near = found.is_settled and 0.5 <= predicted_s / real_s <= 2
            near, total = near + is_near, total + 1
            figures = f"predicted {predicted_s:.1f} s, took {real_s:.1f} s"
            print(
                f"{name:24} {found.growth or '?':14} {figures}{' OFF' * (not is_near)}", flush=True
            )
    missed = near < 0.9 * total
    print(f"{near} of {total} within a factor of two; target 90 %{' MISSED' * missed}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
