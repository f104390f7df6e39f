"""A contest as its users see it."""

import csv
import io
import re
import zipfile

import pytest
from batch.classroom import RIGHT, RIGHT_IN_C, SUM_YAML, WRONG
from server.running import Server, Visitor, text_of
from support import write_tree

ONLY_SMALL = "a, b = map(int, input().split())\nprint(a + b if a < 1000 else 0)\n"


@pytest.fixture(scope="module")
def reference(server, organiser, judge):
    write_tree(server.folder, {"reference/pair/accepted/right.py": RIGHT})
    assert judge("gen", "pair", cwd=server.folder).returncode == 0
    organiser.get("/organiser")


def test_a_trial_runs_the_samples_or_one_s_own_input_and_keeps_the_code(server, organiser):
    (ann,) = server.learners(organiser, "ann")
    code = "# </textarea>\nif 0: pass\n" + WRONG
    page = ann.post("/problems/sum", action="samples", code=code, language="python")
    assert "The samples pass" in text_of(page) and "# &lt;/textarea&gt;\nif 0" in page.text
    page = ann.post("/problems/sum", action="input", code=code, language="python", given="4 -9")
    assert "Output 5" in text_of(page)
    page = ann.post("/problems/sum", code="my code", language="cobol")
    assert page.status_code == 422 and "cobol" in page.text and "my code" in page.text
    assert "none yet" in text_of(ann.get("/my"))


def test_an_uploaded_file_is_graded_in_its_own_language(server, organiser):
    (bob,) = server.learners(organiser, "bob")
    upload = ("sum.c", RIGHT_IN_C.replace("\n", "\r\n").encode("utf-16"))
    address = bob.post("/problems/sum", upload=upload, language="python").headers["location"]
    assert "Accepted" in bob.settled(address)
    assert "solved" in text_of(bob.get("/"))


def test_points_are_the_best_for_each_group_and_reach_the_gradebook(server, organiser):
    organiser.post(
        "/organiser/accounts", upload=("a.csv", "username;name;password\ncy;=1+1;a-password")
    )
    cy = Visitor(server).signed_in("cy", "a-password")
    organiser.set_rules(scoreboard="points")
    cy.settled(cy.submit("pair", WRONG))
    assert "=1+1 70" in text_of(cy.get("/scoreboard"))
    cy.settled(cy.submit("pair", ONLY_SMALL))
    assert "=1+1 100" in text_of(cy.get("/scoreboard"))
    book = organiser.get("/organiser/gradebook.csv").content.decode("utf-8-sig")
    (row,) = (row for row in csv.DictReader(io.StringIO(book)) if row["username"] == "cy")
    assert (row["name"], row["pair"], row["sum"]) == ("'=1+1", "100", "0")


def test_a_counterexample_is_small_and_given_only_where_allowed(server, organiser, reference):
    (dee,) = server.learners(organiser, "dee")
    organiser.set_rules()
    dee.settled(address := dee.submit("pair", WRONG))
    assert dee.post(f"{address}/counterexample").status_code == 403
    organiser.set_rules(counterexamples="true")
    assert dee.post(f"{address}/counterexample").status_code == 303
    a, b, expected = re.search(r"Input (\S+) (\S+) Expected (\S+)", dee.settled(address)).groups()
    assert int(a) + int(b) == int(expected) == -1


def test_a_counterexample_is_never_a_secret_test_nor_made_from_one(server, organiser, reference):
    (eve,) = server.learners(organiser, "eve")
    organiser.set_rules(counterexamples="true")
    code = "a, b = map(int, input().split())\nprint(0 if a == -70707 else a + b)"
    address = eve.submit("pair", code)
    assert "Wrong answer" in eve.settled(address)
    eve.post(f"{address}/counterexample")
    assert "No small input was found" in eve.settled(address)


def test_a_new_or_changed_problem_needs_no_restart_and_can_be_rejudged(server, organiser):
    (fay,) = server.learners(organiser, "fay")
    path = server.folder / "problems" / "late.yaml"
    path.write_text(SUM_YAML.replace('"-81818', '"81818'))
    assert "late" in organiser.get("/organiser").text
    address = fay.submit("late", RIGHT)
    assert "Wrong answer" in fay.settled(address)
    path.write_text("format: 1\nlimitz: 3\n")
    assert organiser.post("/organiser/rejudge", problem="late").status_code == 503
    assert "limitz" in organiser.get("/organiser").text
    assert "limitz" not in fay.get("/problems/late").text
    path.write_text(SUM_YAML)
    assert organiser.post("/organiser/rejudge", problem="late").status_code == 303
    assert "Accepted" in fay.settled(address)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffUsername;Full name\r\ng1;Zoë Åberg\r\n".encode(),
        "Class 7\n\nName\tE-mail address\nZoë Åberg\tg2@school.example\n\t\n".encode("utf-16"),
        'name,username\n"Zoë Åberg", g3 \n'.encode("cp1252"),
        "First name|Last name|Login\rZoë|Åberg|g4\r".encode(),
    ],
)
def test_accounts_come_from_a_file_as_spreadsheets_save_it(server, organiser, content):
    page = text_of(organiser.post("/organiser/accounts", upload=("class.csv", content)))
    Visitor(server).signed_in(*re.search(r"(g\d\S*) Zoë Åberg (\S+)", page).groups())


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("username\nhal\nHAL\n", "already an account called HAL"),
        ("username\nhal\nno good\n", "'no good' is no username"),
        ("username,password\nhal,short\n", "8 to 200 characters"),
        ("username,name\nhal,Hal\n,Ivy\n", "Line 3 has no username"),
        ("hal\n", "needs a header row"),
    ],
)
def test_a_faulty_file_makes_no_account(organiser, content, reason):
    assert reason in text_of(organiser.post("/organiser/accounts", upload=("a.csv", content)))
    assert ">hal<" not in organiser.get("/organiser").text


def test_an_empty_set_says_so_and_a_new_problem_lists_the_languages_that_can_answer(tmp_path):
    with Server(tmp_path, "--root", ".") as server:
        organiser = server.organiser()
        assert "There are no problems yet" in text_of(organiser.get("/"))
        function = (
            "format: 1\nfunction: 'f(a: int) -> int'\ntests: [{name: a, args: [1], returns: 1}]"
        )
        write_tree(tmp_path, {"problems/sum.yaml": SUM_YAML, "problems/f.yaml": function})
        organiser.get("/organiser")
        plain, called = (
            set(re.findall(r'<option value="(\w+)"', organiser.get(f"/problems/{name}").text))
            for name in ("sum", "f")
        )
    assert "bash" in plain and "output" not in plain
    assert "python" in called and "bash" not in called


def zip_of(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_an_output_only_problem_takes_a_zip(tmp_path):
    outputs = SUM_YAML + "output_only: true\n"
    write_tree(tmp_path, {"problems/sum.yaml": outputs, "problems/plain.yaml": SUM_YAML})
    right = {"out/sample-1.txt": "3", "out/negative.txt": "-81818", "out/large.txt": "90909001"}
    with Server(tmp_path) as server:
        (ann,) = server.learners(server.organiser(), "ann")

        def post(content, language="python", **fields):
            return ann.post("/problems/sum", ("a.zip", content), language=language, **fields)

        page = ann.settled(post(zip_of(right)).headers["location"])
        assert "Accepted" in page and "out/large.txt" in page
        page = ann.settled(post(zip_of(right | {"out/large.txt": "1"})).headers["location"])
        assert "Wrong answer" in page and "90909001" not in page
        assert "cannot be run" in text_of(post(zip_of(right), action="samples"))
        assert "damaged" in text_of(post(zip_of(right)[:-30]))
        assert "no outputs" in text_of(post(zip_of({})))
        assert "32 MiB" in text_of(post(zip_of({"large": bytes(33 << 20)})))
        assert "hand in a zip" in text_of(post(b"3", "output"))
        assert 'value="python" selected' in ann.get("/problems/plain").text
