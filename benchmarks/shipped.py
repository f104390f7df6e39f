"""`judge check` and `judge audit` on the shipped problems, against their targets.

    python benchmarks/shipped.py

check   All three pass in under a minute with two jobs.
audit   Each takes under three minutes with two jobs, tries every mutant and finds no hole.

Every command starts with an empty cache, so compiling is included. Exits 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hardcase._formats.load import problem_ids

REPO = Path(__file__).resolve().parent.parent
CHECK_S, AUDIT_S = 60, 180


def timed(*args):
    judge = Path(sys.executable).with_name("judge")
    with tempfile.TemporaryDirectory() as cache:
        started = time.monotonic()
        done = subprocess.run(
            [judge, *args, "--root", REPO, "--jobs", "2", "--json"],
            env=os.environ | {"HARDCASE_CACHE": cache},
            stdout=subprocess.PIPE,
        )
        return time.monotonic() - started, json.loads(done.stdout)


def main():
    seconds, document = timed("check")
    met = document["ok"] and seconds < CHECK_S
    print(f"check: {seconds:.0f} s, {'passed' if document['ok'] else 'FAILED'}")
    for problem_id in problem_ids(REPO):
        seconds, document = timed("audit", problem_id)
        (report,) = document["problems"]
        score = report["score"]
        met &= document["ok"] and seconds < AUDIT_S and not score["not_tried"]
        print(
            f"audit {problem_id}: {seconds:.0f} s, {len(report['holes'])} holes; mutants:"
            f" {score['caught']} caught, {score['not_told_apart']} survived,"
            f" {score['not_tried']} not tried"
        )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
