"""A real `judge serve` on loopback, and its users."""

import html
import importlib.util
import re
import subprocess
from datetime import datetime, timedelta

from batch.classroom import JUDGE, SUM_YAML, require, wait_until
from support import write_tree

SECRETS = ("70707", "81818", "90909000")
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


def make_problem_set(folder):
    return write_tree(folder, {"problems/sum.yaml": SUM_YAML, "problems/pair.yaml": PAIR_YAML})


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

    def client(self, **headers):
        import httpx

        client = httpx.Client(
            base_url=self.url, headers=headers, timeout=100, trust_env=False, verify=False
        )
        self._clients.append(client)
        return client

    def organiser(self):
        return Visitor(self).signed_in("organiser", self.password)

    def learners(self, organiser, *names):
        rows = "".join(f"{name},a-password\n" for name in names)
        made = organiser.post("/organiser/accounts", upload=("a.csv", "username,password\n" + rows))
        assert made.status_code == 200, made.text
        return [Visitor(self).signed_in(name, "a-password") for name in names]


class Visitor:
    """Does what a browser would."""

    def __init__(self, server):
        self.client = server.client(accept="text/html")
        self.get = self.client.get

    def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/sign-in").text)[1]

    def post(self, path, upload=None, **fields):
        files = {"file": upload} if upload else None
        return self.client.post(path, data={"csrf": self.csrf(), **fields}, files=files)

    def signed_in(self, name, password):
        assert self.post("/sign-in", name=name, password=password).status_code == 303
        return self

    def submit(self, problem, code, language="python"):
        """Return the address of the submission's page."""
        answer = self.post(f"/problems/{problem}", code=code, language=language)
        assert answer.status_code == 303, text_of(answer)
        return answer.headers["location"]

    def settled(self, address):
        """The page's text once it no longer waits for anything."""
        return wait_until(
            lambda: "data-live" not in (page := self.get(address)).text and text_of(page), address
        )

    def set_rules(self, start=None, end=None, **fields):
        """The times are minutes from now."""
        for name, minutes in (("start", start), ("end", end)):
            if minutes is not None:
                fields[name] = (datetime.now() + timedelta(minutes=minutes)).isoformat()
        assert self.post("/organiser/rules", **fields).status_code == 303


def text_of(page):
    main = page.text[page.text.index("<main") :]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", main)).split())
