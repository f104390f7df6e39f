"""A real `judge serve` on loopback, and its users."""

import html
import importlib.util
import itertools
import re
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta

import lxml.html
from batch.classroom import JUDGE, SUM_YAML, require, wait_until
from support import write_tree

SECRETS = ("70707", "81818", "90909000")
PASSWORD = "a-password"
PAIR_YAML = """\
format: 1
title: Pair
limits: {time: 2, memory: 256}
statement: Print the sum of $a$ and $b$.
input: |
  a: int -10^6..10^6, b: int -10^6..10^6
samples:
  - {input: "1 2\\n", output: "3\\n"}
groups:
  - {name: negative, points: 30}
  - {name: large, points: 70}
tests:
  - {name: negative-1, input: "-70707 -11111\\n", output: "-81818\\n"}
  - {name: large-1, input: "909090 1\\n", output: "909091\\n"}
"""
_numbers = itertools.count(1)


def make_problem_set(folder):
    return write_tree(folder, {"problems/sum.yaml": SUM_YAML, "problems/pair.yaml": PAIR_YAML})


def in_minutes(minutes):
    return (datetime.now(UTC) + timedelta(minutes=minutes)).isoformat()


class Server:
    def __init__(self, folder, *options):
        for package in ("fastapi", "httpx"):
            require(importlib.util.find_spec(package), package)
        self.folder, self._options, self.password = folder, options, None
        self._clients = []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.kill()
        assert "Traceback" not in self.log(), self.log()

    def start(self, port=0):
        with open(self.folder / "log", "w") as log:
            command = [JUDGE, "serve", "--port", str(port), *self._options]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)

        def address():
            assert self.process.poll() is None, self.log()
            return re.search(r"Serving at http://\S+:(\d+)/", self.log())

        self.port = int(wait_until(address, "the server")[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.password = self.password or re.search(r"password (\S+)", self.log())[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return (self.folder / "log").read_text()

    def sql(self, statement, *values):
        path = self.folder / ".hardcase-data" / "hardcase.sqlite"
        with closing(sqlite3.connect(path, 30)) as database, database:
            return database.execute(statement, values).fetchall()

    def client(self, auth=None, **headers):
        import httpx

        client = httpx.Client(
            base_url=self.url,
            auth=auth,
            headers=headers,
            timeout=100,
            trust_env=False,
            verify=False,
        )
        self._clients.append(client)
        return client

    def organiser(self):
        return Visitor(self).signed_in("organiser", self.password)

    def learners(self, organiser, *names):
        organiser.import_accounts(
            "username,password\n" + "".join(f"{n},{PASSWORD}\n" for n in names)
        )
        return [Visitor(self).signed_in(name, PASSWORD) for name in names]


class Visitor:
    """Does what a browser without scripts would."""

    def __init__(self, server):
        self.client = server.client(accept="text/html")
        self.get, self._csrf = self.client.get, {}

    def csrf(self):
        if (known := self._csrf.get(self.client.cookies.get("hardcase"))) is None:
            known = re.search(r'name="csrf" value="(\w+)"', self.get("/sign-in").text)[1]
            self._csrf[self.client.cookies["hardcase"]] = known
        return known

    def post(self, path, upload=None, **fields):
        files = {"file": upload} if upload else None
        return self.client.post(path, data={"csrf": self.csrf(), **fields}, files=files)

    def do(self, path, upload=None, **fields):
        """Send a form that must succeed, and return the page that it leads to."""
        answer = self.post(path, upload, **fields)
        assert answer.status_code == 303, text_of(answer)
        return self.get(answer.headers["location"])

    def signed_in(self, name, password):
        assert self.post("/sign-in", name=name, password=password).status_code == 303
        self.name = name
        return self

    def submit(self, problem, code, language="python", contest=""):
        """Return the address of the submission's page."""
        answer = self.post(f"{contest}/problems/{problem}", code=code, language=language)
        assert answer.status_code == 303, text_of(answer)
        return answer.headers["location"]

    def settled(self, address):
        """The page's text once it no longer waits for anything."""
        return wait_until(
            lambda: "data-every" not in main_of(page := self.get(address)) and text_of(page),
            address,
        )

    def solve(self, contest, problem, code):
        self.settled(address := self.submit(problem, code, contest=contest))
        return address

    def import_accounts(self, content, **fields):
        return self.do(self.do("/organiser/imports", ("class.csv", content)).url.path, **fields)

    def make_contest(self, start=-60, end=60, problems=("sum", "pair"), **fields):
        """The times are minutes from now. Returns the contest's address."""
        fields = {"title": f"Round {next(_numbers)}", "for_everyone": "true"} | fields
        times = {"starts": in_minutes(start), "ends": in_minutes(end)}
        page = self.do("/organiser/contests/new", problems=problems, **times, **fields)
        return page.url.path.removeprefix("/organiser")

    def change(self, contest, start=None, end=None, **fields):
        """Save a contest's settings as its page shows them, but for these."""
        address = f"/organiser{contest}/settings"
        times = {"starts": start, "ends": end}
        fields |= {name: in_minutes(at) for name, at in times.items() if at is not None}
        return self.do(address, **fields_of(self.get(address), address) | fields)


def fields_of(page, action):
    """What a browser would send for the page's form with this action."""
    (form,) = lxml.html.fromstring(page.text).xpath("//form[@action=$action]", action=action)
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    return fields


def main_of(page):
    return page.text[page.text.find("<main") :]


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", main_of(page))).split())
