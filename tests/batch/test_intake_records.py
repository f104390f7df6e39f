import gzip
import json

import pytest
from batch.classroom import RIGHT

from hardcase._errors import UsageError
from hardcase._intake.names import NameDecoder
from hardcase._intake.problem_names import ProblemNames
from hardcase._intake.rules import IntakeRules
from hardcase._intake.submissions import read_submissions

SOURCE = "# é \u2028\n" + RIGHT


def line(**fields):
    record = {"id": "a", "language": "python", "source": SOURCE} | fields
    return json.dumps({k: v for k, v in record.items() if v is not ...}, ensure_ascii=False)


TWO = f"{line(id='José')}\n{line(id=7, problem='sum')}\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "in.jsonl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        rules = IntakeRules(problems=ProblemNames(["sum"]), auto=True, decoder=NameDecoder())
        return list(read_submissions(path, rules))

    return read


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(TWO, id="clean"),
        pytest.param(TWO.replace("\n", "\r\n"), id="crlf"),
        pytest.param(TWO.replace("\n", "\r"), id="cr"),
        pytest.param(TWO.rstrip("\n"), id="no-final-newline"),
        pytest.param("\n" + TWO.replace("\n", "\n \n"), id="blank-lines"),
        pytest.param("\ufeff" + TWO.replace("\n", "\n\ufeff"), id="joined-with-marks"),
        pytest.param(TWO.encode("utf-16"), id="utf-16"),
        pytest.param(TWO.encode("utf-16-be"), id="utf-16-without-mark"),
        pytest.param(gzip.compress(TWO.encode()), id="gzip"),
        pytest.param(f"[\n{TWO.replace(chr(10), ',', 1)}]", id="array"),
        pytest.param(TWO.replace('"id"', '"ID"').replace("python", "Python 3.11"), id="spelling"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert [(h.id, h.problem, h.language, *h.files.values()) for h in read(content)] == [
        ("José", None, "python", SOURCE.encode()),
        ("7", "sum", "python", SOURCE.encode()),
    ]


def test_comments_and_fences_are_listed_and_are_no_submissions(read):
    fence, comment, hand_in, _ = read(f"```json\n# from run 3\n{line()}\n```\n")
    assert (fence.path, comment.path, hand_in.id) == ("in.jsonl:1", "in.jsonl:2", "a")


def test_a_windows_code_page(read):
    (hand_in,) = read(line(id="José", source="# é\n").encode("cp1252"))
    assert (hand_in.id, *hand_in.files.values()) == ("José", b"# \xe9\n")


@pytest.mark.parametrize(
    ("name", "language"),
    [("C++17", "cpp"), ("GNU C11", "c"), ("js", "javascript"), (".rs", "rust")],
)
def test_languages_by_their_usual_names(read, name, language):
    assert read(line(language=name))[0].language == language


@pytest.mark.parametrize(
    ("bad", "name", "reason"),
    [
        (line()[:-9], "a", "line 2: not JSON"),
        ("null", "line 2", "not a JSON object"),
        ("[" * 100_000, "line 2", "nested too deeply"),
        (line(source=...), "a", 'no "source" among its keys (id, language)'),
        (line(source=None), "a", 'no "source" as a string'),
        (line(language="pyhton"), "a", "did you mean python?"),
        (line(language="cobol"), "a", "unknown language"),
        (line(language=...), "a", 'no "language"'),
        (line(id=["a"]), "line 2", '"id" is not a string'),
        (line(source="x" * (17 << 20)), "line 2", "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_one_row_with_its_reason(read, bad, name, reason):
    first, second, third = read(f"{line(id='before')}\n{bad}\n{line(id='after')}\n")
    assert (first.fault, second.id, third.id, third.fault) == ("", name, "after", "")
    assert reason in second.fault


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("id,language,source\n", r"in\.jsonl:1: not JSON"),
        ('{"task": 1, "code": "x"}\n', r'no "source" among its keys \(task, code\)'),
        (gzip.compress(TWO.encode())[:-12], "cannot read"),
    ],
    ids=["csv", "other-keys", "cut-gzip"],
)
def test_a_file_of_another_kind_is_refused(read, content, reason):
    with pytest.raises(UsageError, match=reason):
        read(content)
