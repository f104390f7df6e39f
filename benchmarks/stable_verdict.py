"""Whether a verdict near the time limit holds while other programs keep every core busy.

    python benchmarks/stable_verdict.py [--grades 1000] [--cpu 0.05]

Each program does a fixed amount of work, timed on the idle machine. The limit is then set so that
it takes 0.8 or 1.25 of it. Exits 1 if any verdict differs from what that share says.
"""

import argparse
import collections
import contextlib
import os
import subprocess
import sys
from unittest import mock

import hardcase

PROGRAMS = {
    "c": """#include <stdio.h>
static char composite[1 << 16];
int main(void) {
    long rounds, count = 0;
    if (scanf("%ld", &rounds) != 1) return 1;
    while (rounds--)
        for (int i = 2; i < 256; i++)
            for (int j = i * i; j < 1 << 16; j += i) count += composite[j] ^= 1;
    puts(count >= 0 ? "done" : "");
}""",
    "python": """total = 0
for i in range(int(input()) * 2000):
    total += i * i % 7
print("done")""",
}


@contextlib.contextmanager
def busy_cores():
    command = ["timeout", "3600", sys.executable, "-c", "while True: sorted(range(10**5))"]
    others = [subprocess.Popen(command) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for each in others:
            each.terminate()
            each.wait()


def calibrated(judge, language, cpu_s):
    """A submission, a problem on which it takes about `cpu_s`, and the time that it takes."""
    submission, rounds = hardcase.Submission(PROGRAMS[language], language), 50
    for _ in range(3):
        rounds = round(rounds * cpu_s / judge.run(submission, str(rounds)).cpu_s)
    # Noise only adds time, so what the work takes is the least that it was seen to take.
    took_s = min(judge.run(submission, str(rounds)).cpu_s for _ in range(100))
    return submission, hardcase.problem_from_tests([(str(rounds), "done")]), took_s


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--grades", type=int, default=1000)
    parser.add_argument("--cpu", type=float, default=0.05, help="each program's CPU time")
    options = parser.parse_args()
    # A verdict near the limit is a cold run's, so the time that it is measured against must be too.
    with mock.patch.dict(os.environ, HARDCASE_WARM="never"), hardcase.Judge() as judge:
        timed = {language: calibrated(judge, language, options.cpu) for language in PROGRAMS}
    changed = 0
    with busy_cores(), hardcase.Judge() as judge:
        for language, (submission, problem, took_s) in timed.items():
            for share, expected in ((0.8, "AC"), (1.25, "TLE")):
                copies = [submission] * (options.grades // 4)
                results = judge.grade_many(problem, copies, time_limit_s=took_s / share)
                verdicts = collections.Counter(str(result.verdict) for result in results)
                print(f"{language:7} at {share:4} of the limit: {dict(verdicts)}", flush=True)
                changed += len(copies) - verdicts[expected]
    print(f"{changed} of {options.grades} verdicts changed; target 0" + " MISSED" * bool(changed))
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
