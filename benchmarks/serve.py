"""`judge serve` on loopback: /run_code against a bare interpreter, pages under load, and memory.

    python benchmarks/serve.py [--only run_code pages memory]

The clients run on the same machine, so their time counts against the server. Every program is
distinct. Exits 1 if a target is missed.
"""

import argparse
import asyncio
import hashlib
import http.client
import itertools
import json
import os
import random
import re
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
import venv
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

sys.path.insert(1, str(Path(__file__).parent.parent / "tests"))
sys.path.remove(str(Path(__file__).parent.resolve()))  # batch.py would hide tests/batch

from batch.classroom import RIGHT, SUM_YAML
from server.running import Server, Visitor
from support import write_tree

JOBS, CONTESTS, PROBLEMS, USERS, STORED, OPEN_PAGES = 2, 20, 10, 1000, 100_000, 500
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


def fill_site(server):
    """Return the contests' addresses. The submissions are copies of one that was really graded."""
    organiser, choose = server.organiser(), random.Random(0)
    (first,) = server.learners(organiser, "first")
    server.sql(
        "WITH RECURSIVE n (id) AS (SELECT 3 UNION ALL SELECT id + 1 FROM n WHERE id <= ?)"
        " INSERT INTO users SELECT id, 'u' || id, 'u' || id, 'User ' || id, '', 0, 0 FROM n",
        USERS,
    )
    names = [f"p{number}" for number in range(PROBLEMS)]
    contests = [organiser.make_contest(-250, 50, names, freeze_minutes=60) for _ in range(CONTESTS)]
    first.solve(contests[0], "p0", RIGHT)
    for contest in contests:
        organiser.do(f"{contest}/clarifications", text="Welcome.")
    server.kill()
    with closing(sqlite3.connect(server.folder / ".hardcase-data/hardcase.sqlite")) as database:
        now = time.time()
        for user in range(2, USERS + 2):
            digest = hashlib.sha256(str(user).encode()).digest()  # so its cookie is its id
            database.execute("INSERT INTO sessions VALUES (?, ?, ?)", (digest, user, now + 9999))
        for n in range(2, STORED + 1):
            solved, at = choose.random() < 0.3, now - 250 * 60 * (1 - n / STORED)
            contest, user = 2 + choose.randrange(CONTESTS), 2 + n % USERS
            database.execute(
                "INSERT INTO submissions VALUES (?, ?, ?, ?, ?, 'python', NULL, ?, 0)",
                (n, n, contest, user, choose.choice(names), at),
            )
            database.execute(
                "INSERT INTO judgements VALUES (?, ?, NULL, NULL, 1, 1, ?, ?, ?, NULL, 0, ?, ?)",
                (n, n, "AC" if solved else "WA", solved, 100 * solved, at, at),
            )
            database.executemany(
                "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, 0, ?)",
                [(contest, kind, n, user, at) for kind in ("submissions", "judgements")],
            )
        database.executescript(
            "INSERT INTO files SELECT id, name, content FROM submissions, files WHERE id > 1;"
            "INSERT INTO reports SELECT id, document FROM judgements, reports WHERE id > 1;"
        )
    server.start()
    return contests


def measure_pages(server):
    """Open pages poll as site.js does, and every fifth is a scoreboard. Their users load another
    page every 30 s on average, and the cores always have submissions to grade."""
    contests, choose = fill_site(server), random.Random(0)
    took_ms, done, sizes, tags = defaultdict(list), threading.Event(), [], {}

    def keep_grading():
        learner = Visitor(server)
        while not done.is_set():
            learner.client.cookies = {"hardcase": str(choose.randrange(2, USERS + 2))}
            page = learner.submit("p1", BUSY, contest=choose.choice(contests))
            while "Accepted" not in learner.get(page, headers={"x-part": ""}).text:
                time.sleep(0.5)

    async def load(kind, address, user, due):
        """The time runs from when it was due, so that a slow server cannot hold the load back."""
        await asyncio.sleep(due - time.perf_counter())
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        part = f"x-part: {user}\r\n" * kind.startswith("live")
        part += f"if-none-match: {tags[user]}\r\n" if "news" in kind and user in tags else ""
        head = f"host: localhost\r\nconnection: close\r\ncookie: hardcase={user}\r\n{part}"
        writer.write(f"GET {address} HTTP/1.1\r\n{head}\r\n".encode())
        answer = await reader.read()
        assert answer[9:12] in (b"200", b"304"), address
        tags.update((user, tag.decode()) for tag in re.findall(rb"etag: (\S+)", answer[:999]))
        writer.close()
        took_ms[kind].append(1000 * (time.perf_counter() - due))

    async def visit_for(seconds):
        start, loads = time.perf_counter() + 0.5, []

        def every(pause_s, *what):
            first_s = choose.uniform(0, pause_s)
            loads.extend(
                load(*what, start + first_s + t)
                for t in range(0, int(seconds - first_s) + 1, pause_s)
                if first_s + t < seconds
            )

        for user in range(2, OPEN_PAGES + 2):
            contest = contests[user % CONTESTS]
            every(5, "live clock and news", f"{contest}/news", user)
            if user // CONTESTS % 5 == 0:
                every(10, "live scoreboard", f"{contest}/scoreboard", user)
            pages = {"contests": "/", "contest": contest, "submission": f"/my/{user - 2 + USERS}"}
            pages |= {"problem": f"{contest}/problems/p3", "history": "/my"}
            for kind, address in (pages | {"scoreboard": f"{contest}/scoreboard"}).items():
                every(30 * 6, kind, address, user)
        await asyncio.gather(*loads)

    for contest in contests:
        asyncio.run(load("a first scoreboard", f"{contest}/scoreboard", 2, time.perf_counter()))
    report(
        "a scoreboard's first showing after a start, median ms",
        statistics.median(took_ms.pop("a first scoreboard")),
    )
    began, own_s = time.perf_counter(), sum(psutil.Process(server.process.pid).cpu_times()[:2])
    with ThreadPoolExecutor(3 * JOBS) as pool:
        work = [pool.submit(keep_grading) for _ in range(3 * JOBS)]
        try:
            for _ in range(3):
                asyncio.run(visit_for(25))
                sizes.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        finally:
            done.set()
    for each in work:
        each.result()
    own_s = sum(psutil.Process(server.process.pid).cpu_times()[:2]) - own_s
    report("cores that the server itself used", own_s / (time.perf_counter() - began))
    slow = {kind: statistics.quantiles(times, n=20)[-1] for kind, times in sorted(took_ms.items())}
    held = [report(f"{kind}: 95th percentile, ms", ms, at_most=200) for kind, ms in slow.items()]
    report("memory of the server after 25 s of that, MB", sizes[0])
    return report("  after 75 s, as a ratio", sizes[-1] / sizes[0], at_most=1.1) and all(held)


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
