"""The cache stays right, and bounded, when judges share it."""

import os
import subprocess
import sys
import threading

import pytest

from hardcase import _cache

SLOW_FILL = """
import sys, time
from hardcase import _cache
def fill(folder):
    (folder / "first").write_text(sys.argv[1])
    print("filling", flush=True)
    time.sleep(float(sys.argv[2]))
    (folder / "second").write_text(sys.argv[1])
entry = _cache.obtain("things", "0" * 32, fill)
print((entry.path / "first").read_text(), (entry.path / "second").read_text())
"""


FINDS_ONE = "from hardcase._cache import *; kept = obtain('things', content_key('5'), None)"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARDCASE_CACHE", str(tmp_path))


def filler(name, seconds):
    argv = [sys.executable, "-c", SLOW_FILL, name, str(seconds)]
    return subprocess.Popen(argv, stdout=subprocess.PIPE, text=True)


def store(number):
    key = _cache.content_key(str(number))
    return _cache.obtain("things", key, lambda folder: (folder / "f").write_bytes(bytes(300 << 10)))


def test_judges_that_race_all_get_one_whole_entry():
    lines = [
        line
        for judge in [filler(n, 0.3) for n in "abc"]
        for line in judge.communicate()[0].splitlines()
    ]
    assert lines.count("filling") == 1
    assert set(lines) - {"filling"} in ({"a a"}, {"b b"}, {"c c"})


def test_a_killed_judge_leaves_no_half_entry():
    with filler("a", 100) as killed:
        killed.stdout.readline()
        killed.kill()
    assert filler("b", 0).communicate()[0] == "filling\nb b\n"


def test_the_oldest_go_first_but_never_one_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("HARDCASE_CACHE_MIB", "1")
    (tmp_path / "things").mkdir()
    (tmp_path / "things/not ours").write_text("kept")
    in_use, paths = store("in use"), []
    os.utime(in_use.path, (0, 0))
    for number in range(1, 7):
        paths.append(store(number).path)
        os.utime(paths[-1], (number, number))
    assert [path.exists() for path in paths] == [False] * 4 + [True] * 2
    assert in_use.path.exists()
    assert (tmp_path / "things/not ours").exists()


def test_parts_of_a_key_cannot_run_together():
    assert _cache.content_key("ab", "c") != _cache.content_key("a", "bc")


def test_a_failed_fill_lets_a_waiter_go_on_while_its_error_is_still_held(monkeypatch):
    waiting, made = threading.Event(), []
    monkeypatch.setattr(_cache.time, "sleep", lambda _: waiting.set())
    waiter = threading.Thread(
        target=lambda: made.append(_cache.obtain("things", "0" * 32, lambda folder: None)),
        daemon=True,
    )

    def fail(folder):
        waiter.start()
        assert waiting.wait(30)
        raise ValueError("no good")

    with pytest.raises(ValueError, match="no good") as held:
        _cache.obtain("things", "0" * 32, fail)
    waiter.join(30)
    assert made, held


def test_the_next_judge_trims_what_was_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("HARDCASE_CACHE_MIB", "1")
    in_use = [store(number) for number in range(6)]
    assert len(list(tmp_path.glob("things/*"))) == 6
    del in_use
    subprocess.run([sys.executable, "-c", FINDS_ONE], check=True)
    assert len(list(tmp_path.glob("things/*"))) == 3
