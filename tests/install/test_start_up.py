"""A plain grade leaves slow modules unimported, and the libraries work without them."""

import subprocess
import sys

from support import write_tree

SLOW = {"gettext", "inspect", "platform", "socket", "urllib.parse", "yaml", "hashlib", "subprocess"}
START = "from hardcase._cli.main import main; main()"
LIBRARIES = """
from hardcase._cli.quick_imports import import_libraries
import_libraries()
import datetime, pathlib, platform, uuid, click, msgspec
assert pathlib.Path("/a b").as_uri() == "file:///a%20b"
assert pathlib.PureWindowsPath("C:/a/b").parts == ("C:\\\\", "a", "b")
assert msgspec.json.decode(b'"2020-01-02"', type=datetime.date) == datetime.date(2020, 1, 2)
assert click.DateTime().convert("2020-01-02", None, None) == datetime.datetime(2020, 1, 2)
assert msgspec.toml.decode("a = 1") == {"a": 1}
assert platform.python_version() and uuid.uuid4().version == 4
"""


def test_a_grade_that_is_cached_imports_no_slow_module(tmp_path):
    code = '#include <stdio.h>\nint main(void) { puts("1"); }'
    write_tree(tmp_path, {"tests/1.in": "", "tests/1.ans": "1\n", "one.c": code})
    listed = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{listed}; {START}", "grade", "tests", "one.c"]
    for _ in range(2):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("AC")
    assert SLOW.union(["click"]).intersection(done.stderr.split()) == {"click"}


def test_the_libraries_get_each_module_when_they_need_it():
    subprocess.run([sys.executable, "-c", LIBRARIES], check=True)
