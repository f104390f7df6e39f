"""The site as a learner sees it."""

import csv
import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from batch.classroom import RIGHT, RIGHT_IN_C, SUM_YAML, WRONG, wait_until
from server.running import PASSWORD, Server, Visitor, fields_of, text_of
from support import write_tree

ONLY_SMALL = "a, b = map(int, input().split())\nprint(a + b if a < 1000 else 0)\n"
PRACTICE = "/contests/practice"
SUM = f"{PRACTICE}/problems/sum"


@pytest.fixture(scope="module")
def reference(server, organiser, judge):
    write_tree(server.folder, {"reference/pair/accepted/right.py": RIGHT})
    assert judge("gen", "pair", cwd=server.folder).returncode == 0


def test_a_trial_runs_the_samples_or_one_s_own_input_and_keeps_the_code(server, organiser):
    (ann,) = server.learners(organiser, "ann")
    code = "# </textarea>\nif 0: pass\n" + WRONG
    page = ann.post("/problems/sum", action="samples", code=code, language="python")
    assert "The samples pass" in text_of(page) and "# &lt;/textarea&gt;\nif 0" in page.text
    counting = "for n in range(int(input())): print(n)"
    page = ann.post(SUM, action="input", code=counting, language="python", given="300")
    assert f"Output {' '.join(map(str, range(300)))}" in text_of(page)
    page = ann.post(SUM, ("a.pdf", b"%PDF-1"), code="my code", language="python", page=SUM)
    assert page.status_code == 422 and "is a PDF document" in page.text and "my code" in page.text
    assert "none yet" in text_of(ann.get("/my"))


@pytest.mark.parametrize(
    ("language", "code", "line"),
    [
        ("python", "x = 1\nprint(x", 2),
        ("python", "def f():\n    import json\n    json.loads('')\nf()", 3),
        ("c", "#warning early\nint main() {\n  return y;\n}", 3),
    ],
)
def test_the_line_of_an_error_is_marked(organiser, language, code, line):
    page = organiser.post(SUM, action="samples", code=code, language=language)
    assert f'data-error-line="{line}"' in page.text, text_of(page)


def test_a_submission_is_made_once_however_often_its_form_is_sent(server, organiser):
    (hal,) = server.learners(organiser, "hal")
    fields = fields_of(hal.get(SUM), SUM) | {"code": RIGHT}
    with ThreadPoolExecutor(3) as pool:
        sent = list(pool.map(lambda _: hal.post(SUM, **fields), range(3)))
    (address,) = {answer.headers["location"] for answer in sent}
    assert hal.post(SUM, **fields | {"code": WRONG}).headers["location"] != address
    assert RIGHT in hal.get(SUM, params={"from": address.rpartition("/")[2]}).text


def test_a_poll_is_answered_afresh_only_when_something_has_changed(server, organiser):
    (ida,), news = server.learners(organiser, "ida"), f"{PRACTICE}/news"

    def poll(after):
        return ida.get(news, headers={"if-none-match": after.headers["etag"]})

    first = wait_until(lambda: poll(got := ida.get(news)).status_code == 304 and got, "a 304")
    organiser.do(f"{PRACTICE}/clarifications", text="Lunch is served")
    assert "Lunch is served" in (second := poll(first)).text
    ida.post("/sign-out")
    assert poll(second).status_code == 303


def test_an_uploaded_file_is_graded_in_its_own_language(server, organiser):
    (bob,) = server.learners(organiser, "bob")
    upload = ("sum.c", RIGHT_IN_C.replace("\n", "\r\n").encode("utf-16"))
    address = bob.post("/problems/sum", upload=upload, language="python").headers["location"]
    assert "Accepted" in bob.settled(address)
    assert "Sum Solved" in text_of(bob.get("/"))


def test_points_are_the_best_for_each_group_and_reach_the_gradebook(server, organiser):
    organiser.import_accounts(f"username;name;password\ncy;=1+1;{PASSWORD}")
    cy = Visitor(server).signed_in("cy", PASSWORD)
    cy.solve(PRACTICE, "pair", WRONG)
    assert "=1+1 70" in text_of(cy.get("/scoreboard"))
    cy.solve(PRACTICE, "pair", ONLY_SMALL)
    assert "=1+1 100" in text_of(cy.get("/scoreboard"))
    book = organiser.get("/organiser/gradebook.csv").content.decode("utf-8-sig")
    (row,) = (row for row in csv.DictReader(io.StringIO(book)) if row["username"] == "cy")
    assert (row["name"], row["pair"], row["sum"]) == ("'=1+1", "100", "0")


def test_a_counterexample_is_small_and_given_only_where_allowed(server, organiser, reference):
    (dee,) = server.learners(organiser, "dee")
    address = dee.solve(PRACTICE, "pair", WRONG)
    assert dee.post(f"{address}/counterexample").status_code == 403
    organiser.change(PRACTICE, counterexamples="true")
    assert dee.post(f"{address}/counterexample").status_code == 303
    a, b, expected = re.search(r"Input (\S+) (\S+) Expected (\S+)", dee.settled(address)).groups()
    assert int(a) + int(b) == int(expected) == -1


@pytest.mark.slow
def test_a_counterexample_is_never_a_secret_test_nor_made_from_one(server, organiser, reference):
    (eve,) = server.learners(organiser, "eve")
    organiser.change(PRACTICE, counterexamples="true")
    code = "a, b = map(int, input().split())\nprint(0 if a == -70707 else a + b)"
    address = eve.submit("pair", code)
    assert "Wrong answer" in eve.settled(address)
    eve.post(f"{address}/counterexample")
    assert "No small input was found" in eve.settled(address)


@pytest.mark.slow
def test_a_time_out_is_explained_by_how_the_time_grows(server, organiser):
    problem = """\
format: 1
limits: {time: 0.1}
input: "n: int 1..100000"
samples: [{input: "3\\n", output: "9\\n"}]
tests: [{name: large, input: "98765\\n", output: "9754525225\\n"}]
"""
    write_tree(server.folder, {"problems/square.yaml": problem})
    organiser.change(PRACTICE, counterexamples="true")
    (gus,) = server.learners(organiser, "gus")
    code = "n = int(input())\nprint(sum(1 for _ in range(n) for _ in range(n)))"
    gus.do(f"{(address := gus.solve(PRACTICE, 'square', code))}/counterexample")
    page = gus.settled(address)
    assert re.search(r"How its time grows .*\bn\b.* limit", page) and "98765" not in page, page


def test_an_empty_set_says_so_and_a_new_problem_lists_the_languages_that_can_answer(tmp_path):
    with Server(tmp_path, "--root", ".") as server:
        organiser = server.organiser()
        assert "There are no problems yet" in text_of(organiser.get("/"))
        function = (
            "format: 1\nfunction: 'f(a: int) -> int'\ntests: [{name: a, args: [1], returns: 1}]"
        )
        write_tree(tmp_path, {"problems/sum.yaml": SUM_YAML, "problems/f.yaml": function})
        organiser.get("/organiser")
        pages = [organiser.get(f"/problems/{name}").text for name in ("sum", "f")]
    plain, called = (set(re.findall(r'<option value="(\w+)"', page)) for page in pages)
    assert "def f(a: int) -&gt; int:\n    \n</textarea>" in pages[1]
    assert re.search('value="python"[^>]*"10 s and 288 MiB a test"', pages[0])
    assert re.search('value="c"[^>]*"2 s and 256 MiB a test"', pages[0])
    assert "bash" in plain and "output" not in plain
    assert "python" in called and "bash" not in called


def zip_of(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.slow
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
        assert "Hand in a zip" in text_of(post(b"3", "output"))
        assert re.search('value="python"[^>]* selected', ann.get("/problems/plain").text)
        inputs = zipfile.ZipFile(io.BytesIO(ann.get(f"{SUM}/inputs.zip").content))
        assert inputs.read("negative.in").split() == [b"-70707", b"-11111"]
        assert ann.get(f"{PRACTICE}/problems/plain/inputs.zip").status_code == 404
