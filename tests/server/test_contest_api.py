"""The ICPC Contest API: its endpoints, and the feed that must agree with them."""

import base64
import io
import json
import zipfile

import pytest
from batch.classroom import RIGHT, WRONG, wait_until
from server.running import PASSWORD, in_minutes

COLLECTIONS = ("problems", "teams", "submissions", "judgements", "runs", "clarifications", "awards")


@pytest.fixture(scope="module")
def clients(server, organiser):
    server.learners(organiser, "ann", "bob")
    logins = [("organiser", server.password), ("ann", PASSWORD), ("bob", PASSWORD), None]
    return [server.client(login) for login in logins]


def sent_submission(files, **fields):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    data = base64.b64encode(content.getvalue()).decode()
    return {"problem_id": "sum", "language_id": "python3", "files": [{"data": data}]} | fields


def verdict(client, base, created):
    assert created.status_code == 201, created.text
    assert client.get(created.headers["location"]).json() == created.json()
    which = {"submission_id": created.json()["id"]}
    (found,) = wait_until(lambda: client.get(f"{base}/judgements", params=which).json(), "it")
    return found["judgement_type_id"]


class Follower:
    """Keeps what the feed says, and reconnects for each look."""

    def __init__(self, client, base):
        self.client, self.base, self.known, self.token = client, base, {}, None

    def take(self, most=None):
        since = {"since_token": self.token} if self.token else {}
        lines = self.client.get(f"{self.base}/event-feed", params={"stream": "false"} | since).text
        events = list(map(json.loads, lines.splitlines()))[:most]
        for event in events:
            objects, data = self.known.setdefault(event["type"], {}), event["data"]
            if isinstance(data, list):
                self.known[event["type"]] = {each["id"]: each for each in data}
            elif data is None:
                objects.pop(event["id"], None)
            else:
                objects[event["id"]] = data
            self.token = event["token"]
        return events

    def check(self):
        self.take()
        for kind in COLLECTIONS:
            listed = self.client.get(f"{self.base}/{kind}").json()
            assert self.known.get(kind, {}) == {each["id"]: each for each in listed}, kind
        assert self.known["state"][None] == self.client.get(f"{self.base}/state").json()


def test_teams_submit_by_json_or_by_domjudge_s_form(organiser, clients):
    admin, ann, bob, _ = clients
    base = f"/api{organiser.make_contest()}"
    url, team = f"{base}/submissions", bob.get(f"{base}/account").json()["team_id"]
    files = {"go.py": "import lib", "lib.py": RIGHT}
    assert (
        verdict(ann, base, ann.post(url, json=sent_submission(files, entry_point="go.py"))) == "AC"
    )
    form = {
        "data": {"problem": "sum", "language": "python3"},
        "files": [("code[]", ("a.py", WRONG))],
    }
    assert verdict(bob, base, bob.post(url, **form)) == "WA"
    right = {"a.py": RIGHT}
    assert verdict(admin, base, admin.post(url, json=sent_submission(right, team_id=team))) == "AC"
    assert bob.post(url, **form, headers={"origin": "https://a.example"}).status_code == 415
    for fault in (
        *({"team_id": team}, {"time": in_minutes(-9)}, {"problem_id": "none"}),
        *({"language_id": "cobol"}, {"files": [{"data": "no zip"}]}, {"files": []}),
    ):
        answer = ann.post(url, json=sent_submission(right) | fault)
        assert answer.json()["code"] == answer.status_code in (400, 403), fault
    rows = ann.get(f"{base}/scoreboard").json()["rows"]
    assert [row["score"]["total_time"] for row in rows] == ["1:00:00.000", "1:20:00.000"]
    assert rows[1]["problems"][0] == {
        "problem_id": "sum",
        "num_judged": 2,
        "num_pending": 0,
        "solved": True,
        "time": "1:00:00.000",
    }
    assert "shortname" in ann.get(base).json().keys() - ann.get(f"{base}?strict=1").json().keys()


@pytest.mark.slow
def test_every_role_s_feed_agrees_with_its_endpoints_through_a_whole_contest(organiser, clients):
    admin, ann, bob, _ = clients
    contest = organiser.make_contest(start=60, end=99, freeze_minutes=30, audience="public")
    base, manage = f"/api{contest}", f"/organiser{contest}"
    followers = [Follower(client, base) for client in clients]

    def check():
        for follower in followers:
            follower.take(most=9)  # the connection breaks
            follower.check()

    check()
    organiser.change(contest, start=-60, end=60)
    ids = []
    for client, code in ((ann, WRONG), (bob, RIGHT), (ann, RIGHT)):
        verdict(
            client,
            base,
            sent := client.post(f"{base}/submissions", json=sent_submission({"a": code})),
        )
        ids.append(sent.json()["id"])
    question = ann.post(f"{base}/clarifications", json={"text": "Why?", "problem_id": "sum"}).json()
    answer = {
        "text": "So.",
        "reply_to_id": question["id"],
        "to_team_ids": [question["from_team_id"]],
    }
    assert admin.post(f"{base}/clarifications", json=answer).status_code == 201
    check()
    assert [len(each.known.get("clarifications", ())) for each in followers] == [2, 2, 0, 0]
    rejudge = organiser.do(f"{manage}/rejudges", submission=ids[1]).url.path
    organiser.settled(rejudge)
    organiser.do(rejudge, apply="true")
    organiser.do(f"{manage}/submissions/{ids[0]}", ignored="true")
    check()
    organiser.change(contest, end=0)  # which puts them all inside the freeze
    check()
    assert [len(each.known["judgements"]) for each in followers] == [3, 1, 2, 0]
    organiser.do(f"{manage}/people", names="ann bob", team="Both")
    check()
    thaw = {"id": contest.rpartition("/")[2], "scoreboard_thaw_time": in_minutes(0)}
    assert [c.patch(base, json=thaw).status_code for c in reversed(clients)] == [401, 403, 403, 200]
    organiser.do(f"{manage}/final", final="true")
    check()
    assert len(followers[-1].known["judgements"]) == 3
    *earlier, last = Follower(admin, base).take()
    assert last["data"]["end_of_updates"] and not any(
        e["data"].get("end_of_updates") for e in earlier
    )
    assert admin.get(f"{base}/event-feed?since_token=999999-00000000").status_code == 400


def test_an_open_feed_hears_of_a_submission_and_its_verdict(organiser, clients):
    _, ann, *_ = clients
    base = f"/api{organiser.make_contest()}"
    with ann.stream("GET", f"{base}/event-feed") as feed:
        events = map(json.loads, filter(None, feed.iter_lines()))
        assert next(each for each in events if each["type"] == "state")["data"]["started"]
        ann.post(f"{base}/submissions", json=sent_submission({"a.py": RIGHT}))
        live = (each for each in events if each["type"] != "awards")
        assert [next(live)["type"], next(live)["data"]["judgement_type_id"]] == [
            "submissions",
            "AC",
        ]
