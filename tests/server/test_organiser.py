"""A term as its organiser runs it: accounts, contests, teams, rejudges and marks."""

import csv
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from batch.classroom import RIGHT, SUM_YAML, WRONG
from server.running import PASSWORD, Visitor, fields_of, text_of

DAY = 24 * 60


def table(answer):
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def link(page, text):
    return re.search(rf'href="([^"]+)">{text}<', page.text)[1]


@pytest.fixture(scope="module")
def people(server, organiser):
    return server.learners(organiser, "ann", "bob", "cy")


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffUsername;Full name\r\ng1;Zoë Åberg\r\n".encode(),
        "Class 7\n\nName\tE-mail address\nZoë Åberg\tg2.o'b@school.example\n\t\n".encode("utf-16"),
        'name,username\n"Zoë Åberg", g3 \n'.encode("cp1252"),
        "Name|Surname|Login\rZoë|Åberg|g4\r".encode(),
    ],
)
def test_accounts_come_from_a_file_as_spreadsheets_save_it(server, organiser, content):
    slip = text_of(organiser.import_accounts(content))
    Visitor(server).signed_in(*re.search(r"Zoë Åberg Username (\S+) Password (\S+)", slip).groups())


def test_the_preview_gives_each_row_s_fate_and_makes_nothing(organiser, people):
    rows = "username,name,password\nhal,Hal,\nANN,Other,\nHAL,,\nno good,,\nivy,,short\n,Jo,\n"
    preview = organiser.do("/organiser/imports", ("a.csv", rows))
    assert re.search(
        "hal Hal New 3 ANN Other Exists.* line 2 has the same username .* is no username"
        ".* 8 to 200 characters .* it has no username",
        text_of(preview),
    )
    assert ">hal<" not in organiser.get("/organiser/accounts").text
    assert "1 account made" in text_of(organiser.do(preview.url.path))
    for content, reason in (
        ("hal\n", "needs a header row"),
        ('username\n"a\nb', "line 2: a quote"),
    ):
        assert reason in text_of(organiser.post("/organiser/imports", ("a.csv", content)))


@pytest.mark.parametrize("action", ["/organiser/accounts", "/organiser/passwords"])
def test_a_double_click_and_a_reload_give_one_password_that_works(server, organiser, action):
    fields = fields_of(organiser.get("/organiser/accounts"), action) | {"name": "kim"}
    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(lambda _: organiser.do(action, **fields), range(2)))
    pages += [organiser.do(action, **fields), organiser.get(pages[0].url.path)]
    (password,) = {re.search(r"Password (\S+)", text_of(page))[1] for page in pages}
    Visitor(server).signed_in("kim", password)


def test_an_account_is_corrected_hidden_and_removed(server, organiser):
    (lee,) = server.learners(organiser, "lee")
    contest = organiser.make_contest()
    address, board = link(organiser.get("/organiser/accounts"), "lee"), f"{contest}/scoreboard"
    submission = lee.solve(contest, "sum", RIGHT)
    assert "is saved" in text_of(organiser.do(address, name="lea", full_name="Lea Ek"))
    assert "1 Lea Ek 1 60" in text_of(lee.get(board))
    assert organiser.post(address, name="Organiser").status_code == 422
    organiser.do(address, name="lea", hidden="true")
    assert "lea" not in text_of(organiser.get(board))
    assert organiser.post(f"{address}/remove", confirmation="lee").status_code == 422
    organiser.do(f"{address}/remove", confirmation="lea")
    assert (lee.get("/").status_code, organiser.get(submission).status_code) == (303, 404)
    assert server.sql("PRAGMA foreign_key_check") == []


def test_a_code_lets_a_stranger_join_until_it_is_switched_off(server, organiser):
    contest = organiser.make_contest(for_everyone="false")
    code = re.search(
        r"The code is (\S+)\.", text_of(organiser.do(f"/organiser{contest}/code", on=1))
    )
    max_, fields = Visitor(server), {"name": "max", "password": PASSWORD, "full_name": "Max M"}
    assert max_.post("/join", code="aaaaa-bbbbb", **fields).status_code == 422
    assert "A Sum B Pair" in text_of(max_.do("/join", code=code[1].upper(), **fields))
    organiser.do(f"/organiser{contest}/code")
    assert Visitor(server).post("/join", code=code[1], **fields | {"name": "x"}).status_code == 422


def test_a_team_shares_its_row_its_submissions_and_its_answers(organiser, people):
    ann, bob, cy = people
    contest = organiser.make_contest(for_everyone="false")
    rows = "username,team\nann,Owls\nbob,OWLS\ncy,\n"
    organiser.import_accounts(rows, contest=contest.rpartition("/")[2])
    ann.solve(contest, "sum", WRONG)
    address = bob.solve(contest, "sum", RIGHT)
    assert "1 Owls 1 80 60 ★ try 2 2 cy" in text_of(cy.get(f"{contest}/scoreboard"))
    assert (ann.get(address).status_code, cy.get(address).status_code) == (200, 404)

    ann.do(f"{contest}/clarifications", text="May b be zero?", problem="sum")
    assert "May b be zero?" in organiser.get(f"{contest}/news").text
    number = re.search(r"reply=(\d+)", organiser.get(f"{contest}/clarifications").text)[1]
    organiser.do(f"/organiser{contest}/clarifications/{number}", text="Just for you")
    assert [("Just for you" in each.get(f"{contest}/news").text) for each in people] == [1, 1, 0]
    organiser.do(f"/organiser{contest}/clarifications/{number}", text="It may.", to_all="true")
    assert "> May b be zero? It may." in text_of(cy.get(f"{contest}/clarifications"))
    assert "It may." not in cy.get(f"{contest}/news").text

    organiser.do(link(organiser.get(f"/organiser{contest}/people"), "Owls") + "/leave", name="bob")
    assert "1 bob 1 60" in text_of(cy.get(f"{contest}/scoreboard"))
    organiser.do(f"/organiser{contest}/submissions/{address.rpartition('/')[2]}", ignored="true")
    assert "1 bob 0 0" in text_of(cy.get(f"{contest}/scoreboard"))


def test_a_mistaken_form_comes_back_filled_in_and_a_stale_one_is_refused(organiser):
    address = f"/organiser{organiser.make_contest()}/settings"
    stale = fields_of(organiser.get(address), address)
    for fault, reason in (
        ({"ends": "1999-01-01T10:00"}, "The end must come after the start"),
        ({"penalty_minutes": "-1"}, "The penalty minutes should be greater"),
        ({"csrf": "old"}, "out of date"),
    ):
        typed = {"title": ["<Cup> & co"], "problems": ["pair"]}
        many = {f"order:p{number}": "" for number in range(1500)}
        page = organiser.post(address, **stale | many | typed | fault)
        assert reason in text_of(page) and typed.items() <= fields_of(page, address).items()
    organiser.do(address, **stale | {"freeze_minutes": "30"})
    assert organiser.post(address, **stale).status_code == 409
    assert fields_of(organiser.get(address), address)["freeze_minutes"] == ["30"]


def test_a_time_in_autumn_s_repeated_hour_is_kept_or_refused(server, organiser):
    contest = organiser.make_contest()
    address, zone = f"/organiser{contest}/settings", {"zone": "Europe/Berlin"}
    organiser.change(contest, starts="2026-10-25T02:30+01:00", ends="2026-10-25T05:00", **zone)
    page = organiser.change(contest, title="Renamed")
    assert "25 Oct 2026, 02:30 CET, until 05:00 CET" in text_of(page)
    fields = fields_of(organiser.get(address), address)
    for time, reason in (("2026-10-25T02:15", "comes twice"), ("2026-03-29T02:15", "not exist")):
        assert reason in text_of(organiser.post(address, **fields | {"starts": time}))


def test_a_rejudge_changes_nothing_until_it_is_applied(server, organiser, people):
    ann, path = people[0], server.folder / "problems" / "late.yaml"
    path.write_text(SUM_YAML.replace('"-81818', '"81818'))
    contest = organiser.make_contest(problems=["late"])
    submission, base = ann.solve(contest, "late", RIGHT), f"/organiser{contest}"

    def rejudged(**which):
        address = organiser.do(f"{base}/rejudges", **which).url.path
        return address, organiser.settled(address)

    def solved():
        return next(
            r for r in table(organiser.get(f"{base}/gradebook.csv")) if r["username"] == "ann"
        )

    path.write_text(SUM_YAML)
    address, page = rejudged(problem="late")
    assert re.search("1 result would change.* ann.* Wrong answer Accepted", page)
    assert solved()["solved"] == "0" and "Wrong answer" in text_of(ann.get(submission))
    organiser.do(address)
    assert organiser.post(address, apply="true").status_code == 409 and solved()["solved"] == "0"
    organiser.do(rejudged(verdict="WA")[0], apply="true")
    assert solved()["solved"] == "1" and "Accepted" in text_of(ann.get(submission))

    path.write_text("format: 1\nlimitz: 3\n")
    assert "limitz" in organiser.get("/organiser").text
    assert "limitz" not in ann.get(f"{contest}/problems/late").text
    address, page = rejudged()
    assert "the old verdict stands" in page
    organiser.do(address, apply="true")
    assert solved()["solved"] == "1"


def test_a_finished_contest_is_open_for_practice_and_its_results_stay(organiser, people):
    ann, bob, _ = people
    contest = organiser.make_contest()
    ann.solve(contest, "sum", RIGHT)
    assert organiser.post(f"/organiser{contest}/final", final="true").status_code == 403
    organiser.change(contest, end=0)
    organiser.do(f"/organiser{contest}/final", final="true")
    assert "does not count" in text_of(bob.get(bob.solve(contest, "sum", RIGHT)))
    assert re.search("1 ann 1 60 .* 2 bob 0 0", text_of(bob.get(f"{contest}/scoreboard")))
    assert "are final" in text_of(organiser.post(f"/organiser{contest}/people", names="cy"))
    assert organiser.post(f"/organiser{contest}/delete").status_code == 409


def test_an_assignment_s_marks_go_back_to_moodle(server, organiser, people):
    ann, bob, cy = people
    contest = organiser.make_contest(
        start=-9 * DAY,
        end=-DAY - 5,
        kind="assignment",
        for_everyone="false",
        late_days=3,
        late_percent_per_day=10,
        **{"weight:sum": "4", "weight:pair": "6"},
    )
    base = f"/organiser{contest}"
    organiser.do(
        link(organiser.do(f"{base}/people", names="ann bob cy"), "bob"), extra_minutes=2 * DAY
    )
    ann.solve(contest, "sum", RIGHT)
    ann.solve(contest, "pair", WRONG)
    bob.solve(contest, "sum", RIGHT)
    assert re.search("3.2 of 4 2 days late: 20% off .* Total 6.56 of 10", text_of(ann.get(contest)))
    assert cy.get(f"{contest}/scoreboard").status_code == 403
    api = server.client(("cy", PASSWORD))
    assert api.get(f"/api{contest}/judgements").json() == []
    assert api.get(f"/api{contest}/scoreboard").json()["rows"] == []
    assert [row["total"] for row in table(organiser.get(f"{base}/gradebook.csv"))] == [
        "6.56",
        "4",
        "",
    ]

    worksheet = "Identifier,Full name,Username,Grade,Maximum Grade\n" + "".join(
        f"Participant {n},Same Name,{name},,20.00\n" for n, name in enumerate(("ann", "bob", "cy"))
    )
    page = organiser.do(f"{base}/worksheets", ("Grades.csv", worksheet))
    assert "2 marks filled in" in text_of(page)
    filled = table(organiser.get(page.url.path, params={"save": "true"}))
    assert [row["Grade"] for row in filled] == ["13.12", "8.00", ""]

    organiser.do(
        account := link(organiser.get("/organiser/accounts"), "ann"), name="ann", full_name="Ann Ås"
    )
    for own, other, marks in (
        ("ann@x", "ann@y", ["13.12", ""]),
        ("aas@x", "other@y", ["13.12", ""]),
        ("aas@x", "ann@y", ["", ""]),
    ):
        worksheet = "Identifier,Full name,Email address,Grade,Maximum Grade\n"
        worksheet += f"Participant 1,Ann Ås,{own},,20.00\nParticipant 2,Ann Other,{other},,20.00\n"
        page = organiser.do(f"{base}/worksheets", ("Grades.csv", worksheet))
        assert [row["Grade"] for row in table(organiser.get(f"{page.url.path}?save=1"))] == marks
    organiser.do(account, name="ann")


def test_sources_are_exported_and_copies_are_found(organiser, people):
    ann, bob, cy = people
    contest = organiser.make_contest()
    program = (
        "import sys\ndef f(v):\n    t = 0\n    for x in v:\n        t += int(x)\n    return t\n"
    )
    program += "print(f(sys.stdin.read().split()))\n"
    addresses = [ann.solve(contest, "sum", program), cy.solve(contest, "sum", RIGHT)]
    bob.solve(contest, "sum", "# mine\n" + re.sub(r"\bt\b", "total", program))
    assert re.findall(
        r"The same Sum : (\w+, \w+)", text_of(organiser.get(f"/organiser{contest}/similar"))
    ) == ["bob, ann"]
    archive = zipfile.ZipFile(io.BytesIO(organiser.get(f"/organiser{contest}/sources.zip").content))
    assert archive.read(f"ann/sum-{addresses[0].rpartition('/')[2]}-AC/main.py").decode() == program
    assert archive.read("submissions.csv").count(b",AC,100") == 3
