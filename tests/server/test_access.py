"""For every route: nobody reaches what is not theirs."""

import io
import re
import zipfile

import pytest
from batch.classroom import RIGHT, WRONG
from server.running import PASSWORD, SECRETS, Server, Visitor, make_problem_set, text_of

pytest.importorskip("fastapi")
from hardcase._server.app import ROUTERS

MARK = "a_line_that_only_ann_wrote"
# Who may reach each route. A contest's `entrants` are those who take part in it, a submission's
# `authors` its team, and `callers` whoever the token admits. Organisers reach every page.
WHO_MAY = {
    "anyone": """
        GET /sign-in  POST /sign-in  POST /sign-out  GET /join  POST /join  GET /docs
        GET /assets/{version}/{name:path}  GET /api  GET /api/contests
    """,
    "ticket holders": "POST /drafts",
    "accounts": "GET /  GET /contests  GET /my  GET /account  POST /account",
    "the main contest's entrants": "GET /scoreboard  GET /problems/{name}  POST /problems/{name}",
    "entrants": """
        GET /contests/{slug}  POST /contests/{slug}/start  GET /contests/{slug}/news
        GET /contests/{slug}/scoreboard  GET /contests/{slug}/submissions
        GET /contests/{slug}/clarifications  POST /contests/{slug}/clarifications
        GET /contests/{slug}/problems/{name}  POST /contests/{slug}/problems/{name}
        GET /contests/{slug}/problems/{name}/inputs.zip
    """,
    "authors": "GET /my/{number}  GET /team/submission/{number}  POST /my/{number}/counterexample",
    "organisers": """
        GET /organiser  GET /organiser/gradebook.csv  POST /organiser/passwords
        GET /organiser/accounts  POST /organiser/accounts  GET /organiser/slips/{key}
        GET /organiser/accounts/{number}  POST /organiser/accounts/{number}
        POST /organiser/accounts/{number}/remove
        POST /organiser/imports  GET /organiser/imports/{key}  POST /organiser/imports/{key}
        GET /organiser/contests/new  POST /organiser/contests/new
        GET ~  GET ~/settings  POST ~/settings  POST ~/delete  POST ~/clarifications/{number}
        GET ~/people  POST ~/people  POST ~/code
        GET ~/teams/{number}  POST ~/teams/{number}  POST ~/teams/{number}/leave
        GET ~/rejudges  POST ~/rejudges  GET ~/rejudges/{number}  POST ~/rejudges/{number}
        POST ~/submissions/{number}  GET ~/sources.zip  GET ~/similar
        GET ~/results  POST ~/thaw  POST ~/final  GET ~/reveal  GET ~/gradebook.csv
        POST ~/worksheets  GET ~/worksheets/{key}
    """.replace("~", "/organiser/contests/{slug}"),
    "entrants, by the API": """
        GET ~  PATCH ~  GET ~/access  GET ~/account  GET ~/state  GET ~/scoreboard  GET ~/event-feed
        POST ~/submissions  GET ~/submissions/{number}/files  POST ~/clarifications
        GET ~/{endpoint}  GET ~/{endpoint}/{key}
    """.replace("~", "/api/contests/{slug}"),
    "callers": """
        GET /api/problems  GET /api/languages  POST /api/submissions  GET /api/submissions/{token}
        POST /run_code  GET /v1/ping  POST /submissions  GET /submissions  POST /submissions/batch
        GET /submissions/batch  GET /submissions/{token}  DELETE /submissions/{token}
        POST /authorize  POST /authenticate  GET /languages  GET /languages/all
        GET /languages/{number}  GET /statuses  GET /about  GET /version  GET /system_info
        GET /workers  GET /config_info
    """,
}
ENDPOINTS = "problems teams accounts submissions judgements runs clarifications awards".split()  # noqa: SIM905


def routes(*whose):
    return [pair for who in whose for pair in re.findall(r"(\S+) (/\S*)", WHO_MAY[who])]


PAGES = routes("accounts", "the main contest's entrants", "entrants", "authors", "organisers")
CALLS = routes("callers")


@pytest.fixture(scope="module")
def class_(server, organiser):
    """Ann and Bob are in the contest, and Out is not. Submission 1 and question 1 are Ann's."""
    ann, bob, out = server.learners(organiser, "ann", "bob", "out")
    organiser.make_contest(title="Cup", for_everyone="false", counterexamples="true")
    organiser.do("/organiser/contests/cup/people", names="ann bob")
    assert ann.solve("/contests/cup", "sum", f"# {MARK}\n{WRONG}") == "/my/1"
    ann.do("/contests/cup/clarifications", text=MARK)
    return ann, bob, out


def filled(path, slug="cup", endpoint="submissions"):
    values = {"name": "sum", "number": 1, "token": "none", "key": 1, "version": 1}
    return path.replace(":path", "").format(slug=slug, endpoint=endpoint, **values)


def answers(visitor, chosen, slug="cup"):
    fields = {"name": "ann", "problem": "sum", "code": RIGHT, "language": "python"}
    for method, path in chosen:
        if method == "GET":
            yield path, visitor.get(filled(path, slug), params={"name": "ann", "reply": 1})
        else:
            yield path, visitor.post(filled(path, slug), action="samples", **fields)


def api_answers(client, slug="cup"):
    for method, path in routes("entrants, by the API"):
        for endpoint in ENDPOINTS if "{endpoint}" in path else [""]:
            address = filled(path, slug, endpoint) + "?stream=false"
            yield address, client.request(method, address, json={})


def test_every_route_has_an_entry():
    found = [
        (m, route.path) for router in ROUTERS for route in router.routes for m in route.methods
    ]
    assert sorted(found) == sorted(routes(*WHO_MAY))


def test_a_stranger_is_sent_to_sign_in_from_every_page_and_then_back(server, class_):
    stranger = Visitor(server)
    for path, answer in answers(stranger, PAGES):
        assert answer.status_code == 303 and answer.headers["location"][:8] == "/sign-in", path
    assert 'name="next" value="/my/1"' in stranger.get("/my/1", follow_redirects=True).text
    for wanted, given in (("/my/1", "/my/1"), ("//elsewhere.example", "/"), ("/\\x.example", "/")):
        answer = stranger.post("/sign-in", name="ann", password=PASSWORD, next=wanted)
        assert answer.headers["location"] == given


def test_a_learner_reaches_no_other_s_work_and_no_organiser_s_action(server, organiser, class_):
    ann, bob, _ = class_
    assert MARK in ann.get("/my/1").text and MARK in organiser.get("/my/1").text
    for path, answer in [*answers(bob, PAGES), *api_answers(server.client(("bob", PASSWORD)))]:
        assert MARK not in answer.text and 'href="/my/1"' not in answer.text, path
        assert answer.content[:2] != b"PK" and answer.status_code < 500, path
        assert not any(secret in answer.text for secret in SECRETS), path
    assert {answer.status_code for _, answer in answers(bob, routes("organisers"))} == {403}
    assert {answer.status_code for _, answer in answers(bob, routes("authors"))} == {404}
    assert bob.get("/contests/cup/problems/sum?from=1").status_code == 404
    own = server.client(("ann", PASSWORD)).get("/api/contests/cup/submissions/1/files")
    assert MARK.encode() in zipfile.ZipFile(io.BytesIO(own.content)).read("main.py")


def test_a_contest_is_unknown_to_those_who_are_not_in_it(server, class_):
    *_, out = class_
    assert {answer.status_code for _, answer in answers(out, routes("entrants"))} == {404}
    assert "Cup" not in out.get("/contests").text
    for client in (server.client(("out", PASSWORD)), server.client()):
        assert {answer.status_code for _, answer in api_answers(client)} <= {401, 404}
        assert "Cup" not in client.get("/api/contests").text


def test_a_public_scoreboard_opens_nothing_else(server, organiser, class_):
    ann, _, out = class_
    contest = organiser.make_contest(for_everyone="false", audience="public")
    slug = contest.rpartition("/")[2]
    organiser.do(f"/organiser{contest}/people", names="ann")
    organiser.do(f"{contest}/clarifications", text=MARK)
    number = ann.solve(contest, "sum", RIGHT).rpartition("/")[2]
    for visitor, refusal in ((Visitor(server), 303), (out, 403)):
        for path, answer in answers(visitor, routes("entrants"), slug):
            assert answer.status_code == (200 if path.endswith("/scoreboard") else refusal), path
    public = server.client(origin="https://board.example")
    assert not any(MARK in answer.text for _, answer in api_answers(public, slug))
    assert public.get(f"/api{contest}/scoreboard").json()["rows"][0]["score"]["num_solved"] == 1
    assert public.get(f"/api{contest}/submissions/{number}/files").status_code == 404


def test_no_call_of_the_grading_apis_reaches_a_learner_s_submission(server, class_):
    ((token,),) = server.sql("SELECT token FROM submissions WHERE id = 1")
    for method, path in CALLS:
        address = path.format(token=token, number=71)
        answer = server.client().request(method, address, params={"tokens": token, "fields": "*"})
        assert MARK not in answer.text and '"WA"' not in answer.text, path


def test_a_secret_test_shows_only_its_verdict_except_to_organisers(server, organiser, class_):
    ann, *_ = class_
    leaking = (
        "import sys\nline = input()\nsys.stderr.write(line)\nprint(3 if line == '1 2' else line)"
    )
    page = ann.get(address := ann.solve("/contests/cup", "sum", leaking))
    assert "Wrong answer" in page.text and not any(each in page.text for each in SECRETS)
    assert "70707" in organiser.get(address).text
    api = server.client(("ann", PASSWORD))
    assert {each["max_run_time"] for each in api.get("/api/contests/cup/judgements").json()} == {
        None
    }
    assert api.get("/api/contests/cup/runs").json() == []


@pytest.mark.parametrize("rules", [{"start": 60, "end": 99}, {"own_minutes": 30}])
def test_problems_are_hidden_until_the_start_or_one_s_own(server, organiser, class_, rules):
    ann, *_ = class_
    contest = organiser.make_contest(audience="public", **rules)
    slug = contest.rpartition("/")[2]
    organiser.do(f"{contest}/clarifications", text="Mind the sign", problem="pair")
    pages = [route for route in routes("entrants") if not route[1].endswith("/start")]
    for path, answer in [
        *answers(ann, pages, slug),
        *api_answers(server.client(("ann", PASSWORD)), slug),
        *api_answers(server.client(), slug),
    ]:
        assert not re.search(r"\b(Sum|Pair|pair|Mind)\b", answer.text), path
        assert "{name}" in path or not re.search(r"\bsum\b", answer.text), path
        assert "{name}" not in path or answer.status_code == 404, path
    assert "Pair" in organiser.get(contest).text
    started = ann.post(f"{contest}/start").status_code == 303
    assert started == ("own_minutes" in rules) == ("Pair" in ann.get(contest).text)


def test_a_frozen_result_reaches_only_its_owner_and_organisers(server, organiser, class_):
    ann, bob, _ = class_
    contest = organiser.make_contest(start=-10, end=10, freeze_minutes=15, audience="public")
    slug, solved = (
        contest.rpartition("/")[2],
        'cell AC|type_id":"AC"|"solved":true,"time|num_solved":1',
    )
    number = ann.solve(contest, "sum", RIGHT).rpartition("/")[2]

    def seen_by(visitor, client):
        texts = [answer.text for _, answer in answers(visitor, routes("entrants"), slug)]
        texts += (answer.text for _, answer in api_answers(client, slug))
        return any(re.search(solved + r'|"team_ids":\["', text) for text in texts)

    assert re.search(solved, organiser.get(f"{contest}/scoreboard").text)
    assert not re.search(solved, organiser.get(f"{contest}/scoreboard?projector=true").text)
    assert "ann 0 0 ? 0 + 1 tries" in text_of(bob.get(f"{contest}/scoreboard"))
    assert not seen_by(bob, server.client(("bob", PASSWORD)))
    assert not seen_by(Visitor(server), server.client())
    (own,) = server.client(("ann", PASSWORD)).get(f"/api{contest}/judgements").json()
    assert (own["submission_id"], own["judgement_type_id"]) == (number, "AC")
    assert server.client().get(f"/api{contest}/judgements/{own['id']}").status_code == 404
    assert organiser.post(f"/organiser{contest}/thaw").status_code == 403
    organiser.change(contest, end=0)
    assert not seen_by(bob, server.client())
    organiser.do(f"/organiser{contest}/thaw")
    assert seen_by(bob, server.client())


def test_every_form_needs_its_own_visitor_s_token(organiser, class_):
    others = class_[0].csrf()
    for method, path in PAGES + routes("anyone"):
        for fields in ({}, {"csrf": others}) if method == "POST" else ():
            assert organiser.client.post(filled(path), data=fields).status_code == 403, path


def test_a_draft_is_its_owner_s_and_takes_their_ticket_but_no_session(server, class_):
    ann, bob, _ = class_
    address = "/contests/cup/problems/pair"
    ticket = re.search('data-ticket="([^"]+)"', ann.get(address).text)[1]

    def keep(ticket, code, age_s=0):
        draft = {"ticket": ticket, "age_s": age_s, "language": "c", "code": code, "given": "4 5"}
        return server.client().post("/drafts", json=draft).status_code

    assert [keep(ticket, "new draft"), keep(ticket, "old draft", 60)] == [204, 204]
    assert keep(re.sub(r" \d+", " 3", ticket, count=1), "forged") == 403
    page = ann.get(address).text
    assert "new draft" in page and "4 5" in page and re.search('value="c"[^>]* selected', page)
    assert not re.search("new draft|forged", bob.get(address).text)


def test_every_route_checks_the_host_and_sends_the_policy(server):
    foreign, own = server.client(host="elsewhere.example"), server.client()
    for method, path in [*routes(*WHO_MAY), ("GET", "/openapi.json")]:
        assert foreign.request(method, filled(path)).status_code == 400, path
        answer = own.request(method, filled(path, "none"))
        assert "default-src 'none'" in answer.headers["content-security-policy"], path


@pytest.mark.parametrize("header", ["origin", "x-forwarded-for"])
def test_without_a_token_the_api_is_closed_to_web_pages_and_proxies(server, header):
    client = server.client(**{header: "192.0.2.1"})
    assert {client.request(method, filled(path)).status_code for method, path in CALLS} == {401}
    assert client.get("/api/contests/practice").status_code == 404
    assert "access-control-allow-origin" not in client.get("/sign-in").headers


def test_a_server_with_a_public_name_makes_a_token_and_every_call_needs_it(tmp_path):
    with Server(make_problem_set(tmp_path), "--allow-host", "judge.example") as server:
        token = re.search(r"token is (\S+)", server.log())[1]
        for client in (server.client(), server.client(**{"x-auth-token": "wrong"})):
            assert {client.request(m, filled(path)).status_code for m, path in CALLS} == {401}
            assert client.get("/api/contests/practice").status_code in (401, 404)
        named = server.client(host="judge.example")
        assert named.get("/about", headers={"x-auth-token": token}).status_code == 200
        assert named.get(f"/t/{token}/v1/ping").json() == "pong"
        assert named.get(f"/t/{token}/api/contests/practice/account").json()["type"] == "admin"
        assert named.get(f"/t/{token}/organiser").status_code == 303
        asking = {"origin": "https://ide.example", "access-control-request-method": "POST"}
        asking["access-control-request-headers"] = "x-auth-token"
        assert named.options("/submissions", headers=asking).status_code == 200


def test_guessing_a_password_is_soon_refused(server, organiser):
    server.learners(organiser, "dee")
    guesser = Visitor(server)
    guesses = [guesser.post("/sign-in", name="DEE", password="guess") for _ in range(4)]
    guesses += (server.client(("dee", "guess")).get("/api/contests") for _ in range(4))
    assert [each.status_code for each in guesses] == [401] * 7 + [429]
    assert guesses[-1].headers["retry-after"]
    assert server.client(("dee", PASSWORD)).get("/api/contests").status_code == 429


def test_a_new_password_ends_the_other_sessions_and_none_is_stored(server, organiser):
    (eve,) = server.learners(organiser, "eve")
    elsewhere = Visitor(server).signed_in("eve", PASSWORD)
    assert eve.post("/account", old="wrong", new="another-password").status_code == 422
    eve.do("/account", old=PASSWORD, new="another-password")
    assert (eve.get("/").status_code, elsewhere.get("/").status_code) == (200, 303)
    assert server.client(("eve", PASSWORD)).get("/api/contests").status_code == 401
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
