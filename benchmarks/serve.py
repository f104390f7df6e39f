"""`judge serve` on loopback: /run_code against a bare interpreter, pages under load, and memory.

    python benchmarks/serve.py [--only run_code pages memory]

The clients run on the same machine, so their time counts against the server. Every program is
distinct. Exits 1 if a target is missed.
"""

import argparse
import http.client
import itertools
import json
import os
import random
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

sys.path.insert(1, str(Path(__file__).parent.parent / "tests"))
sys.path.remove(str(Path(__file__).parent.resolve()))  # batch.py would hide tests/batch

from batch.classroom import RIGHT, SUM_YAML
from server.running import Server
from support import write_tree

JOBS, USERS, STORED, PROBLEMS = 2, 300, 10_000, 10
BUSY = "import time\nwhile time.process_time() < 0.3: pass\n" + RIGHT
_numbers = itertools.count()


def report(what, figure, *, at_least=None, at_most=None):
    holds = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
    target = f">= {at_least}" if at_least else f"<= {at_most}" if at_most else ""
    print(f"{what:58} {figure:9.2f} {target:8} {'' if holds else 'MISSED'}", flush=True)
    return holds


def small_program():
    return f"v{next(_numbers)} = 0\n{RIGHT}"


def post(connection, path, body):
    connection.request("POST", path, json.dumps(body), {"content-type": "application/json"})
    return json.loads(connection.getresponse().read())


def per_second(lane, lanes, count):
    started = time.perf_counter()
    with ThreadPoolExecutor(lanes) as pool:
        list(pool.map(lane, [count // lanes] * lanes))
    return count / (time.perf_counter() - started)


def served_per_second(server, count):
    def lane(share):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            for _ in range(share):
                body = {"code": small_program(), "language": "python", "stdin": "1 2\n"}
                assert post(connection, "/run_code", body)["run_result"]["stdout"] == "3\n"

    return per_second(lane, 2 * JOBS, count)


def measure_run_code(server):
    """Bare starts the interpreter of an empty virtual environment, and reads no output."""
    venv.create(server.folder / "bare", symlinks=True)
    python = server.folder / "bare/bin/python"
    write_tree(server.folder, {"given": "1 2\n"})
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, server.folder / "given", os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]

    def bare(share):
        for _ in range(share):
            child = os.posix_spawn(
                python, [python, "-c", small_program()], {}, file_actions=streams
            )
            assert os.waitpid(child, 0)[1] == 0

    served_per_second(server, 40)
    rounds = [(per_second(bare, JOBS, 400), served_per_second(server, 400)) for _ in range(5)]
    report("a bare interpreter, runs a second", statistics.median(b for b, _ in rounds))
    report("/run_code, runs a second", statistics.median(s for _, s in rounds))
    return report("  against bare", statistics.median(s / b for b, s in rounds), at_least=2)


def measure_memory(server):
    def megabytes():
        process = psutil.Process(server.process.pid)
        return sum(each.memory_info().rss for each in (process, *process.children(True))) / 1e6

    served_per_second(server, 1000)
    report("memory of the server and its children, MB", before := megabytes())
    served_per_second(server, 10_000)
    return report("  after 10,000 more requests, as a ratio", megabytes() / before, at_most=1.1)


def store_submissions(server):
    """Copies of the first, which was really graded."""
    choose = random.Random(0)
    with closing(sqlite3.connect(server.folder / ".hardcase-data/hardcase.sqlite")) as database:
        for number in range(2, STORED + 1):
            solved = choose.random() < 0.2
            user, problem = choose.randint(2, USERS + 1), f"p{choose.randrange(PROBLEMS)}"
            database.execute(
                "INSERT INTO submissions VALUES (?, ?, ?, ?, 'python', ?, 0, ?, ?, 0, NULL)",
                (number, number, user, problem, time.time(), "AC" if solved else "WA", solved),
            )
            database.execute(
                "INSERT INTO contents SELECT ?, source, result, NULL FROM contents"
                " WHERE submission = 1",
                (number,),
            )
        database.commit()


def measure_pages(server):
    """Each user loads a page every ten seconds on average, while four at a time await a grade."""
    learners = server.learners(server.organiser(), *(f"u{n}" for n in range(USERS)))
    learners[0].settled(learners[0].submit("p0", RIGHT))
    store_submissions(server)
    cookies = [f"hardcase={each.client.cookies['hardcase']}" for each in learners]
    done, choose = threading.Event(), random.Random(0)
    took_ms = {path: [] for path in ("/", "/problems/p3", "/my", "/my/1", "/scoreboard")}

    def keep_grading():
        while not done.is_set():
            learner = choose.choice(learners)
            address = learner.submit("p1", BUSY)
            while "data-live" in (page := learner.get(address).text):
                time.sleep(0.5)
            assert "Accepted" in page

    def load(path, due):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            cookie = cookies[0] if path == "/my/1" else choose.choice(cookies)
            connection.request("GET", path, headers={"cookie": cookie})
            response = connection.getresponse()
            assert response.status == 200 and response.read()
        took_ms[path].append(1000 * (time.perf_counter() - due))

    with ThreadPoolExecutor(64) as pool:
        work = [pool.submit(keep_grading) for _ in range(2 * JOBS)]
        due = time.perf_counter()
        for path in [*took_ms] * 200:
            due += choose.expovariate(USERS / 10)
            time.sleep(max(due - time.perf_counter(), 0))
            work.append(pool.submit(load, path, due))
        done.set()
    for each in work:
        each.result()
    slow = {path: statistics.quantiles(times, n=20)[-1] for path, times in took_ms.items()}
    held = [report(f"{path}: 95th percentile, ms", ms, at_most=200) for path, ms in slow.items()]
    return all(held)


def main():
    parts = {"run_code": measure_run_code, "pages": measure_pages, "memory": measure_memory}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    chosen = parser.parse_args().only
    with tempfile.TemporaryDirectory(prefix="hardcase-serve-") as folder:
        os.environ["HARDCASE_CACHE"] = f"{folder}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        files = {f"problems/p{number}.yaml": SUM_YAML for number in range(PROBLEMS)}
        with Server(write_tree(Path(folder, "set"), files), "--jobs", str(JOBS)) as server:
            held = [parts[name](server) for name in chosen]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
