"""For every route: nobody reaches what is not theirs."""

import re

import pytest
from batch.classroom import RIGHT, WRONG
from server.running import SECRETS, Server, Visitor, make_problem_set, text_of

pytest.importorskip("fastapi")
from hardcase._server.app import ROUTERS

MARK = "a_line_that_only_ann_wrote"
ROUTES = [
    (method, route.path, router.include_in_schema)
    for router in ROUTERS
    for route in router.routes
    for method in route.methods
]
PAGES = [(method, path) for method, path, of_api in ROUTES if not of_api]
CALLS = [(method, path) for method, path, of_api in ROUTES if of_api]


@pytest.fixture(scope="module")
def class_(server, organiser):
    ann, bob = server.learners(organiser, "ann", "bob")
    ann.settled(address := ann.submit("sum", f"# {MARK}\n{WRONG}"))
    assert address == "/my/1"
    return ann, bob


@pytest.fixture(autouse=True)
def open_contest(organiser):
    organiser.set_rules(counterexamples="true")


def filled(path):
    return path.format(name="sum", number=1, token="none")


def every_answer(visitor):
    """Signing out would end the walk."""
    fields = {"name": "ann", "problem": "sum", "code": RIGHT, "language": "python"}
    for method, path in PAGES:
        if method == "GET":
            yield path, visitor.get(filled(path), params={"name": "ann"})
        elif path != "/sign-out":
            yield path, visitor.post(filled(path), action="samples", **fields)


def test_a_stranger_is_sent_to_sign_in_from_every_page(server, class_):
    for path, answer in every_answer(Visitor(server)):
        if path != "/sign-in":
            assert (answer.status_code, answer.headers["location"]) == (303, "/sign-in"), path


def test_a_learner_reaches_no_other_s_source_and_no_organiser_s_action(organiser, class_):
    ann, bob = class_
    assert MARK in ann.get("/my/1").text and MARK in organiser.get("/my/1").text
    for path, answer in every_answer(bob):
        assert MARK not in answer.text and 'href="/my/1"' not in answer.text, path
        assert not any(secret in answer.text for secret in SECRETS), path
        if path.startswith("/organiser"):
            assert answer.status_code == 403, path
        elif "{number}" in path:
            assert answer.status_code == 404, path


def test_no_call_of_the_api_reaches_a_learner_s_submission(server, class_):
    import sqlite3

    database = sqlite3.connect(server.folder / ".hardcase-data" / "hardcase.sqlite")
    (token,) = database.execute("SELECT token FROM submissions WHERE id = 1").fetchone()
    database.close()
    for method, path in CALLS:
        address = path.format(token=token, number=71)
        answer = server.client().request(method, address, params={"tokens": token, "fields": "*"})
        assert MARK not in answer.text and '"WA"' not in answer.text, path


def test_a_secret_test_shows_only_its_verdict_except_to_organisers(organiser, class_):
    ann, _ = class_
    leaking = (
        "import sys\nline = input()\nsys.stderr.write(line)\nprint(3 if line == '1 2' else line)"
    )
    page = ann.settled(address := ann.submit("sum", leaking))
    assert "Wrong answer" in page and not any(each in ann.get(address).text for each in SECRETS)
    assert "70707" in organiser.get(address).text


def test_problems_are_hidden_until_the_start(server, organiser, class_):
    ann, _ = class_
    organiser.set_rules(start=60)
    for path, answer in every_answer(ann):
        assert not re.search(r"\b(Sum|Pair|pair)\b|/sum", text_of(answer)), path
        if "{" in path and not path.startswith("/organiser"):
            assert answer.status_code == 404, path
    assert "Pair" in organiser.get("/").text
    api = server.client()
    assert api.get("/api/problems").json() == []
    body = {"problem": "sum", "language": "python", "source": RIGHT}
    assert api.post("/api/submissions", json=body).status_code == 404


def test_a_frozen_result_reaches_only_its_owner_and_organisers(server, organiser, class_):
    _, bob = class_
    (cy,) = server.learners(organiser, "cy")
    organiser.set_rules(start=-10, end=10, freeze_minutes=15)
    assert "Accepted" in cy.settled(cy.submit("sum", RIGHT))
    assert "✓ try" in organiser.get("/scoreboard").text
    assert "cy 0 0 ? 0 + 1 tries" in text_of(bob.get("/scoreboard"))
    assert not any("✓ try" in answer.text for _, answer in every_answer(bob))
    organiser.set_rules(start=-10, end=10)
    assert "✓ try" in bob.get("/scoreboard").text


def test_every_form_needs_its_own_visitor_s_token(organiser, class_):
    others = class_[0].csrf()
    for path in (path for method, path in PAGES if method == "POST"):
        for fields in ({}, {"csrf": others}):
            assert organiser.client.post(filled(path), data=fields).status_code == 403, path


def test_every_route_checks_the_host_and_sends_the_policy(server):
    for method, path, _ in [*ROUTES, ("GET", "/docs", 0), ("GET", "/openapi.json", 0)]:
        answer = server.client(host="elsewhere.example").request(method, filled(path))
        assert answer.status_code == 400, path
        answer = server.client().request(method, filled(path))
        assert "default-src 'none'" in answer.headers["content-security-policy"], path


@pytest.mark.parametrize("header", ["origin", "x-forwarded-for"])
def test_without_a_token_the_api_is_closed_to_web_pages_and_proxies(server, header):
    client = server.client(**{header: "192.0.2.1"})
    assert {client.request(method, filled(path)).status_code for method, path in CALLS} == {401}


def test_a_server_with_a_public_name_makes_a_token_and_every_call_needs_it(tmp_path):
    with Server(make_problem_set(tmp_path), "--allow-host", "judge.example") as server:
        token = re.search(r"token is (\S+)", server.log())[1]
        for client in (server.client(), server.client(**{"x-auth-token": "wrong"})):
            assert {client.request(m, filled(path)).status_code for m, path in CALLS} == {401}
        named = server.client(host="judge.example")
        assert named.get("/about", headers={"x-auth-token": token}).status_code == 200
        assert named.get(f"/t/{token}/v1/ping").json() == "pong"
        assert named.get(f"/t/{token}/organiser").status_code == 303


def test_guessing_a_password_is_soon_refused(server, organiser):
    server.learners(organiser, "dee")
    guesser = Visitor(server)
    answers = [guesser.post("/sign-in", name="DEE", password="guess") for _ in range(8)]
    assert [each.status_code for each in answers] == [401] * 7 + [429]
    assert answers[-1].headers["retry-after"]


def test_a_new_password_ends_the_old_sessions_and_none_is_stored(server, organiser):
    (eve,) = server.learners(organiser, "eve")
    elsewhere = Visitor(server).signed_in("eve", "a-password")
    assert eve.post("/account", old="wrong", new="another-password").status_code == 422
    assert eve.post("/account", old="a-password", new="another-password").status_code == 303
    assert (eve.get("/").status_code, elsewhere.get("/").status_code) == (200, 303)
    stored = b"".join(path.read_bytes() for path in (server.folder / ".hardcase-data").iterdir())
    assert b"$argon2id$" in stored and b"another-password" not in stored
    assert eve.client.cookies["hardcase"].encode() not in stored
    eve.post("/sign-out")
    assert eve.get("/").status_code == 303


def test_a_program_cannot_read_the_problems_or_the_server_s_data(server):
    paths = [
        str(server.folder / p) for p in ("problems/sum.yaml", ".hardcase-data/hardcase.sqlite")
    ]
    code = f"for p in {paths}:\n try: print(open(p, 'rb').read(9))\n except OSError: print('no')"
    answer = server.client().post("/run_code", json={"code": code, "language": "python"})
    assert answer.json()["run_result"]["stdout"] == "no\nno\n"
