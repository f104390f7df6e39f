"""A feedback page gives nothing of a secret test away, whatever the program does with it."""

import pytest
from batch.classroom import RIGHT, SUM_YAML, make_problem, rows_of, write_records

SECRETS = ("70707", "81818", "90909", "negative", "large", "beware-of-signs", "status 173")
PROGRAMS = {
    "echoes": "print(input())",
    "tells": "import sys; print(input(), file=sys.stderr)",
    "raises": "raise ValueError(input())",
    "exits": "raise SystemExit(173 if len(input()) > 5 else 0)",
    "right": RIGHT,
}
TALKATIVE_CHECKER = """\
import sys
said = sys.stdin.read()
for name in ("teammessage.txt", "judgemessage.txt"):
    open(sys.argv[3] + "/" + name, "w").write("saw " + said + open(sys.argv[1]).read())
if said.startswith("9") and " " in said:
    raise RuntimeError(said)
sys.exit(42 if said == open(sys.argv[2]).read() else 43)
"""


def pages_of(out):
    return {path.stem: path.read_text("utf-8") for path in (out / "feedback").glob("*.html")}


@pytest.mark.parametrize("checker", ["", "checker: check.py\n"])
def test_secret_tests_show_only_when_asked(judge, tmp_path, checker):
    text = SUM_YAML.replace("name: negative,", "name: negative, hint: beware-of-signs,")
    (tmp_path / "check.py").write_text(TALKATIVE_CHECKER)
    records = write_records(tmp_path / "in.jsonl", PROGRAMS)
    out = tmp_path / "out"
    command = ("batch", make_problem(tmp_path, text + checker), records, "--out", out)

    judge(*command, "--feedback", "full")
    full = "".join(pages_of(out).values())
    assert [secret for secret in SECRETS if secret not in full and secret != "81818"] == []

    judge(*command)
    pages = pages_of(out)
    assert set(pages) == set(PROGRAMS)
    assert [(name, s) for name, page in pages.items() for s in SECRETS if s in page] == []
    assert "ValueError: 1 2" in pages["raises"]  # the sample is there in full
    assert "<b>2 right</b>" in pages["right"]  # of the secret tests there is only a count


def test_pages_have_safe_names_and_only_ours_are_removed(judge, tmp_path):
    names = ["../../up", "Ada", "ada", "a/b", "a b", "CON", "...", "é" * 300]
    records = write_records(tmp_path / "in.jsonl", dict.fromkeys(names, RIGHT))
    out = tmp_path / "out"
    command = ("batch", make_problem(tmp_path), records, "--out", out)
    judge(*command, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    pages = [out / row["feedback"] for row in rows_of(out).values()]
    assert {page.parent for page in pages} == {out / "feedback"}
    assert len({page.name.casefold() for page in pages}) == len(names)
    for name, page in zip(names, pages, strict=True):
        assert f"<h1>{name}</h1>" in page.read_text("utf-8")

    (out / "feedback/remarks.html").write_text("mine")
    judge(*command, "--feedback", "none")
    assert pages_of(out) == {"remarks": "mine"}
