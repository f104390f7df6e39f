import pytest
from support import write_tree

from hardcase._errors import UsageError
from hardcase._problem.source import read_source, source_from_text
from hardcase._programs.imports import read_program


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (" \n".encode("utf-16"), "is empty"),
        (b"\x7fELF" + b"x" * 4000, "is a compiled program"),
        (b"PK\x03\x04", "is a zip archive"),
        (b"\x01\0\0\0", "is a binary file"),
        (b"x" * 1025, "larger than the 1 KiB"),
    ],
    ids=lambda given: repr(given)[:20],
)
def test_refused(tmp_path, content, message):
    (tmp_path / "a.cpp").write_bytes(content)
    with pytest.raises(UsageError, match=rf"a\.cpp .*{message}"):
        read_source(tmp_path / "a.cpp", limit_kib=1)


def test_missing_file_suggests_the_nearest(tmp_path):
    write_tree(tmp_path, {"solution.cpp": "x"})
    with pytest.raises(UsageError, match=r"no such file \(did you mean solution.cpp"):
        read_source(tmp_path / "solutoin.cpp")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1251"])
def test_bytes_are_kept(tmp_path, encoding):
    content = "print(1)  # один\r\n".encode(encoding)
    (tmp_path / "a b.py").write_bytes(content)
    assert read_source(tmp_path / "a b.py").files == {"a b.py": content}


def test_folder_without_litter_or_binaries(tmp_path):
    write_tree(tmp_path, {"a.c": "1", "lib/b.h": "2", ".git/x": "3", "a.c~": "4", "a.o": "\0\0\0"})
    assert read_source(tmp_path).files == {"a.c": b"1", "lib/b.h": b"2"}


def test_folder_limits_and_links(tmp_path):
    write_tree(tmp_path, {"s/a.c": "x" * 600, "s/b.c": "x" * 600, "1.ans": "42"})
    with pytest.raises(UsageError, match="larger than"):
        read_source(tmp_path / "s", limit_kib=1)
    (tmp_path / "s/answer.h").symlink_to("../1.ans")
    with pytest.raises(UsageError, match="link to a file outside"):
        read_source(tmp_path / "s")


def test_text():
    assert list(source_from_text("print('é')", language="python").files.values()) == [
        "print('é')".encode()
    ]
    with pytest.raises(UsageError, match="mine is empty"):
        source_from_text("\n", language="python", name="mine")


def test_a_submission_never_takes_its_neighbours(tmp_path):
    write_tree(tmp_path, {"a.cpp": '#include "b.cpp"\n', "b.cpp": "int main() {}\n"})
    assert list(read_source(tmp_path / "a.cpp").files) == ["a.cpp"]


@pytest.mark.parametrize(
    ("files", "unused"),
    [
        (
            {
                "g/a.cpp": '#include <testlib.h>\n#include "../lib/x.h"\n#include <vector>\n',
                "g/testlib.h": "//",
                "lib/x.h": '# include "y.h"',
                "lib/y.h": '#include "x.h"',
            },
            {"g/other.h": "//", "g/vector": "//"},
        ),
        (
            {
                "a.py": "import heapq, one as x\nfrom pack import (\n  two,\n)\n",
                "one.py": "def f():\n    from deep import g\n",
                "deep.py": "g = 1",
                "pack/__init__.py": "",
                "pack/two.py": "from . import three",
                "pack/three.py": "",
            },
            {"heapq.py": "x", "other.py": "x"},
        ),
        ({"a.rs": "mod rng;", "rng.rs": "//"}, {"b.rs": "//"}),
        ({"a.js": "require('./rng')", "rng.js": "//"}, {"b.js": "//"}),
        ({"A.java": "new Rng(); // as B", "Rng.java": "//"}, {"B.java": "void main"}),
    ],
)
def test_a_problems_program_takes_just_what_it_uses(tmp_path, files, unused):
    write_tree(tmp_path, files | unused)
    main = next(iter(files))
    source = read_program(tmp_path / main, within=tmp_path)
    assert (sorted(source.files), source.entry) == (sorted(files), main)


def test_it_takes_nothing_from_outside_its_set(tmp_path):
    write_tree(tmp_path, {"set/a.c": '#include "../out.h"\n#include "link.h"\n', "out.h": "//"})
    (tmp_path / "set/link.h").symlink_to("../out.h")
    assert list(read_program(tmp_path / "set/a.c", within=tmp_path / "set").files) == ["a.c"]
