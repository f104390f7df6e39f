"""What a Python program may do outside the sandbox, it may do inside."""

import pytest
from support import graded

PROGRAMS = {
    "copy with metadata": """
import os, shutil
os.mkdir("d"); open("d/a", "w").write("3")
shutil.copy2("d/a", "b"); shutil.copytree("d", "e"); shutil.move("e", "f"); shutil.rmtree("d")
print(open("f/a").read())
""",
    "many event loops": """
import asyncio
async def one(): return 1
print(sum(asyncio.run(one()) for _ in range(300)) // 100)
""",
    "a manager": """
import multiprocessing
with multiprocessing.Manager() as manager:
    shared = manager.list()
    with multiprocessing.Pool(2) as pool:
        pool.map(shared.append, [1, 2])
    print(sum(shared))
""",
    "paths": """
import os, pathlib, sys, threading
def look():
    assert os.path.isdir("/") and os.path.isfile(os.path.realpath(sys.executable))
    assert os.fstat(0).st_size == os.stat("/dev/stdin").st_size == 4
    pathlib.Path("/tmp/mine").write_text("abc")
    sizes.append(os.path.getsize("/tmp/mine"))
    assert not os.path.exists("/etc/passwd") and not os.path.isdir(__file__ + "/")
sizes = []
look(); thread = threading.Thread(target=look); thread.start(); thread.join()
print(sizes[1])
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_is_accepted(isolated_engine, name):
    (case,) = graded(isolated_engine, "python", PROGRAMS[name], evidence="all").cases
    assert (case.verdict, case.evidence.stderr) == ("AC", "")
