"""`judge stress` on the shipped problems, against its targets.

    python benchmarks/stress.py [shrink] [rate] [slowest] [--seed S]

shrink   Every wrong reference is exposed, and shrunk to within one of the least size at which it
         can fail, in a median of under 5 s.
rate     An accepted C++ solution is tried on at least 200 inputs a second.
slowest  The format alone drives grand-line's pruned search past the limit within a minute, though
         it passes uniformly random inputs of the largest size.

Times are those of the whole command with its builds cached. Exits 1 if a target is missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hardcase._formats.load import load_problem

REPO = Path(__file__).resolve().parent.parent
MEDIAN_S, INPUTS_A_SECOND, SLOWEST_S = 5, 200, 60
RATE_BUDGET_S = 10
# The fewest cities, islands or readers on which each wrong reference can fail.
LEAST = {
    "blood-donation": {
        **dict.fromkeys(["always_stops_over", "assumes_symmetry"], 2),
        **dict.fromkeys(["small_infinity", "zero_means_no_road"], 2),
        "skips_city_zero": 3,  # two ends and a stop-over
        # These need two cities to stop in.
        **dict.fromkeys(["all_pairs_shortest_paths", "overwrites_chart"], 4),
        **dict.fromkeys(["first_improvement", "nearest_stop_only"], 4),
    },
    "grand-line": {
        **dict.fromkeys(["assumes_symmetry", "ends_anywhere", "revisits_islands"], 3),
        # These need two routes.
        **dict.fromkeys(["forgets_last_island", "nearest_island_first", "bound_one_too_high"], 4),
        "sixteen_bit_table": 8,  # 7 * 9999 > 65535
        "simulated_annealing": 7,  # the least that is known: there is no argument for it
        "small_infinity": 12,  # 11 * 9999 > 100000
    },
    "book-delivery": {
        "meets_on_free_days": 2,
        # With two readers the answer is 0 or impossible.
        **dict.fromkeys(["always_starts_on_monday", "fewest_hand_overs"], 3),
        **dict.fromkeys(["no_next_week", "one_arrival_per_reader"], 3),
        "floyd_loop_order": 5,  # any order of the loops finds the paths of two edges
        "visits_each_reader_once": 5,  # the least that is known
        # Each reader between the two ends adds at most 6 days.
        "gives_up_after_a_year": 63,
        "small_infinity": 169,
        "meeting_list_one_short": 1000,
    },
}


def judge(*args):
    started = time.monotonic()
    command = [Path(sys.executable).with_name("judge"), *map(str, args), "--json"]
    done = subprocess.run(command, cwd=REPO, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return json.loads(done.stdout), time.monotonic() - started


def row(ok, text):
    print(text + ("" if ok else "  MISSED"), flush=True)
    return ok


def shrink(seed):
    print(f"{'wrong reference':52}{'sizes':>10}{'least':>7}{'time':>9}")
    ok, times = True, []
    for problem, known in LEAST.items():
        folders = [
            REPO / "reference" / problem / kind for kind in ("wrong_answer", "run_time_error")
        ]
        for path in sorted(path for folder in folders for path in folder.glob("*.*")):
            judge("stress", problem, path, "--budget", 0.001)  # builds it
            found, wall_s = judge("stress", problem, path, "--seed", seed)
            sizes, least = list((found["sizes"] or {}).values()), known.get(path.stem)
            times.append(wall_s)
            ok &= row(
                bool(sizes and least) and sizes[0] <= least + 1,
                f"{problem + '/' + path.name:52}{sizes!s:>10}{least or '?':>7}{wall_s:>7.1f} s",
            )
    median = statistics.median(times)
    quick = sum(wall_s < MEDIAN_S for wall_s in times)
    summary = f"median {median:.1f} s; {quick} of {len(times)} under {MEDIAN_S} s"
    return row(median < MEDIAN_S, summary) and ok


def rate(seed):
    ok = True
    for problem in LEAST:
        solution = load_problem(problem, root=REPO).authoring.main_reference.path
        found, _ = judge("stress", problem, solution, "--seed", seed, "--budget", RATE_BUDGET_S)
        speed = found["tried"] / found["search_s"]
        ok &= row(
            found["verdict"] is None and speed >= INPUTS_A_SECOND,
            f"{problem}: {speed:.0f} inputs a second, the large ones among them included",
        )
    return ok


def slowest(seed):
    pruned = REPO / "reference/grand-line/time_limit_exceeded/pruned_search.cpp"
    declared = load_problem("grand-line", root=REPO).authoring.input_format
    with tempfile.TemporaryDirectory() as folder:
        for number in range(20):
            Path(folder, f"{number}.in").write_bytes(declared.draw({"n": "max"}, number))
            Path(folder, f"{number}.ans").write_text("only the time matters\n")
        graded, _ = judge("grade", folder, pruned, "--all", "--time-limit", 1)
    random_s = max(case["cpu_s"] for case in graded["cases"])
    ok = row(random_s < 1, f"pruned search on 20 uniformly random inputs: {random_s:.3f} s at most")
    flags = "--slowest", "--from", "format", "--budget", SLOWEST_S, "--seed", seed
    found, wall_s = judge("stress", "grand-line", pruned, *flags)
    text = f"--slowest: {found['verdict']} after {found['tried']} inputs, in {wall_s:.1f} s"
    return row(found["verdict"] == "TLE" and wall_s < SLOWEST_S, text) and ok


def main():
    parts = {part.__name__: part for part in (shrink, rate, slowest)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    results = [parts[name](args.seed) for name in args.parts or parts]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
