import re

import pytest
import yaml

from hardcase._errors import ProblemError, UsageError
from hardcase._problem.yaml_file import MAX_BYTES, parse_yaml, read_yaml


@pytest.fixture(autouse=True, params=["libyaml", "python"])
def parser(request, monkeypatch):
    if request.param == "python":
        monkeypatch.delattr(yaml, "CSafeLoader", raising=False)


def value(text):
    return parse_yaml(f"key: {text}", "x.yaml").required("key")


def test_a_scalar_means_what_its_reader_asks_for():
    assert value("1e-6").number() == 1e-6
    assert (value("no").text(), value("no").flag()) == ("no", False)
    assert (value("007").text(), value("010").integer()) == ("007", 10)
    assert (value("1.10").text(), value("12:30").text()) == ("1.10", "12:30")
    assert (value("2e5").integer(), value("200_000").integer()) == (200_000, 200_000)
    assert value("[no, 007, 1e-6, '1', ~, true, 2025-09-01]").plain() == [
        *("no", 7, 1e-6, "1", None, True, "2025-09-01")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,5", "decimals follow a point"),
        ("2s", "without a unit"),
        (".inf", "must be a number"),
        ("1e999", "must be a number"),
        ("[1]", "not a list"),
        ("-1", "at least 0"),
    ],
)
def test_bad_number(text, message):
    with pytest.raises(ProblemError, match=f"x.yaml:1: key .*{message}"):
        value(text).number(0)


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ("a:\n\tb: 1\n", 2, "indented with a tab"),
        ("a: |\n  x\n\ty\n", 3, "indented with a tab"),
        ("a: 1\nb: 2\na: 3\n", 3, "already on line 1"),
        ("a: 1\ntitle: Part 1: Sums\n", 2, "quote a value that contains"),
        ('a: 1\nb: "open\nc: 3\n', 2, "never closed"),
        ("a: [1, 2\nb: 3\n", 1, "close the bracket"),
        ("a: {g: gen.py {seed}}\n", 1, "quote any value"),
        ('a: "\\d"\n', 1, "single quotes"),
        ("a: 1\nb\nc: 2\n", 2, "key: value"),
        ("a:\n    b: 1\n  c: 2\n", 3, "line this up"),
        ('a: "x" y\n', 1, "in quotes"),
        ("a: `x`\n", 1, "in quotes"),
        ("a: *bold\n", 1, "quote a value"),
        ("a: &self [*self]\n", 1, "no finished value"),
        ("a: !!python/name:os.system x\n", 1, "not supported"),
        ("a: 1\n---\nb: 2\n", 3, "second document"),
        ("a:\n\xa0\xa0b: 1\n", 2, "no-break spaces"),
        ("a: 1\nb:\xa02\n", 2, "no-break spaces"),
        ("```yaml\na: 1\n```\n", 1, "Markdown fence"),
        ("a: 1\nb: \x1b[0m\n", 2, "control character"),
        ("a: " + "[" * 5000, 1, "nested more than 32"),
    ],
    ids=lambda given: repr(given)[:20],
)
def test_broken_yaml_gives_line_and_fix(text, line, fix):
    with pytest.raises(ProblemError, match=f"^x.yaml:{line}: .*{re.escape(fix)}"):
        parse_yaml(text, "x.yaml")


def test_misspelt_key():
    node = parse_yaml("time: 1\nmemroy: 2\n", "x.yaml")
    with pytest.raises(ProblemError, match=r"x.yaml:2: unknown key 'memroy' \(did you mean memory"):
        node.fields(["time", "memory"])


def test_lenient_reading_warns_instead():
    node = parse_yaml("a: 1\na: 2\nb: 3\n", "x.yaml", lenient=True)
    assert {key: each.text() for key, each in node.fields(["a"], lenient=True).items()} == {
        "a": "2"
    }
    assert [warning[:8] for warning in node.document.warnings] == ["x.yaml:2", "x.yaml:3"]


def test_aliases_and_merges():
    node = parse_yaml("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\nc: *x\n", "x.yaml")
    assert node.plain() == {"a": {"p": 1, "q": 2}, "b": {"p": 1, "q": 3}, "c": {"p": 1, "q": 2}}


def test_limits_count_what_aliases_repeat():
    wide = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))
    deep = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(40))
    long = f"a: &a {'x' * 20_000}\nb: [{'*a,' * 500}]\n"
    for text, message in ((wide, "aliases repeat"), (deep, "nested"), (long, "aliases repeat")):
        with pytest.raises(ProblemError, match=message):
            parse_yaml(text, "x.yaml")


@pytest.mark.parametrize("text", ["\n  3\n  1 2 3\n", ">\n  3\n  1 2 3\n", "'3\n  1 2 3'\n"])
def test_lines_that_yaml_would_join_are_refused(text):
    with pytest.raises(ProblemError, match=r"x.yaml:1: .*write `key: \|`"):
        value(text).lines()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(encoding, newline):
    node = parse_yaml("a: |\n  café\n  2\n".replace("\n", newline).encode(encoding), "x.yaml")
    assert node.plain() == {"a": "café\n2\n"}
    assert bool(node.document.warnings) == (encoding == "cp1252")


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(UsageError, match=r"cannot read .*x\.yaml"):
        read_yaml(tmp_path / "x.yaml", error=UsageError)
    (tmp_path / "x.yaml").write_bytes(b"#" * (MAX_BYTES + 1))
    with pytest.raises(ProblemError, match="larger than the 1 MiB"):
        read_yaml(tmp_path / "x.yaml")
