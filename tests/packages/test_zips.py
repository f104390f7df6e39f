import json
import stat
import zipfile

import pytest
from packages.building import DOUBLE, cases, graded
from support import write_tree

from hardcase._errors import ProblemError
from hardcase._files import zips
from hardcase._formats.load import load_problem

FILES = {"problem.yaml": "name: Double\n", ".timelimit": "5\n", **cases(secret__a=3)}


def zipped(path, files, links=()):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, target in dict(links).items():
            link = zipfile.ZipInfo(name)
            link.external_attr = (stat.S_IFLNK | 0o777) << 16
            file.writestr(link, target)
        for name, content in files.items():
            file.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("name", "top", "separator"),
    [("a.zip", "", "/"), ("a.kpp", "a/", "/"), ("a.ZIP", "contest/a/", "\\")],
)
def test_a_zip_is_graded_as_it_is(tmp_path, engine, name, top, separator):
    files = {(top + file).replace("/", separator): text for file, text in FILES.items()}
    problem = load_problem(zipped(tmp_path / name, files | {"__MACOSX/a/._x": "\0"}))
    assert (problem.id, graded(engine, problem, DOUBLE).verdict) == ("a", "AC")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_links_inside_a_zip(tmp_path):
    links = {"data/secret/b.in": "a.in", "data/secret/b.ans": "../secret/a.ans"}
    problem = load_problem(zipped(tmp_path / "a.zip", FILES, links))
    assert [case.answer.read() for case in problem.judging.cases] == [b"6\n", b"6\n"]


def test_a_changed_zip_is_unpacked_again(tmp_path):
    load_problem(zipped(tmp_path / "a.zip", FILES))
    assert (
        load_problem(zipped(tmp_path / "a.zip", FILES | {".timelimit": "7"})).judging.limits.time_s
        == 7
    )


@pytest.mark.parametrize(
    ("files", "links", "cause"),
    [
        ({"../escaped": ""}, {}, "points outside"),
        ({"data\\..\\..\\escaped": ""}, {}, "points outside"),
        ({"{tmp}/escaped": ""}, {}, "points outside"),
        ({}, {"data/secret/b.in": "../../../escaped"}, "points outside"),
        ({}, {"data/secret/b.in": "{tmp}/escaped"}, "points outside"),
        ({}, {"here": ".", "up": "here/.."}, "points outside"),
        ({"door/escaped": ""}, {"door": "{tmp}"}, "below the file or link door"),
        ({"./problem.yaml": ""}, {}, "twice"),
    ],
)
def test_a_zip_that_reaches_outside_is_refused(tmp_path, files, links, cause):
    files = {name.format(tmp=tmp_path): text for name, text in files.items()}
    links = {name: target.format(tmp=tmp_path) for name, target in links.items()}
    with pytest.raises(ProblemError, match=cause):
        load_problem(zipped(tmp_path / "a.zip", FILES | files, links))
    assert not (tmp_path / "escaped").exists()


def test_a_zip_past_the_size_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(zips, "MOST_PACKAGE_MIB", 1)
    with pytest.raises(ProblemError, match="more than 1 MiB"):
        load_problem(zipped(tmp_path / "a.zip", FILES | {"big": "0" * (1 << 20)}))


def test_zips_that_are_no_package(tmp_path):
    (tmp_path / "cut.zip").write_bytes(zipped(tmp_path / "whole.zip", FILES).read_bytes()[:-30])
    zipped(tmp_path / "other.zip", {"notes.txt": ""})
    zipped(tmp_path / "two.zip", {"a/problem.yaml": "", "b/problem.yaml": ""})
    causes = {"cut": "not a zip", "other": "no tests", "two": "a is an ICPC package; b is"}
    for name, cause in causes.items():
        with pytest.raises(ProblemError, match=f"{name}.zip: .*{cause}"):
            load_problem(tmp_path / f"{name}.zip")


def test_batch_takes_a_zip_and_infers_its_limit(tmp_path, judge):
    files = {name: text for name, text in FILES.items() if name != ".timelimit"}
    path = zipped(tmp_path / "a.zip", files | {"submissions/accepted/a.py": DOUBLE})
    write_tree(tmp_path / "class", {"ann.py": DOUBLE, "bob.py": "print(0)"})
    done = judge("batch", path, tmp_path / "class", "--out", tmp_path / "out", "--sandbox", "auto")
    rows = map(json.loads, (tmp_path / "out/results.jsonl").read_text().splitlines())
    assert [row["verdict"] for row in rows] == ["AC", "WA"]
    assert "the time limit is 1 s (inferred" in done.stderr
