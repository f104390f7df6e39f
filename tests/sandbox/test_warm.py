"""A run that is forked from a warm interpreter behaves as a cold one, and reaches nothing more."""

import json
import re
import sys
import textwrap
import venv

import psutil
import pytest
from support import engine_on, graded

from hardcase._blob import MemoryBlob
from hardcase._errors import UsageError
from hardcase._judging.engine import Engine
from hardcase._problem.in_memory import problem_from_tests
from hardcase._problem.programs import Source
from hardcase._sandbox.facts import RunLimits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only the sandbox warms")

LIMITS = RunLimits(5, 256, 1 << 20)
IS_WARM = "import sys; print(sys._getframe().f_back is not None)"
DEPTH = """
    def depth(n):
        try: return depth(n + 1)
        except RecursionError: return n
"""
PROGRAMS = {
    "streams": """
        import os, sys
        for each in sys.stdin, sys.stdout, sys.stderr:
            print(each, each.buffer, each.seekable(), each.isatty(), each.line_buffering,
                  each.errors, each.write_through)
        print(sys.stdin.tell(), repr(input()), repr(sys.stdin.read()), os.fstat(0).st_size)
        print(open("/dev/stdin").read() if os.getppid() == 1 else "")
        print([os.get_inheritable(n) for n in range(3)], os.dup(0), os.dup(0))
    """,
    "main": """
        import __main__, os, sys
        print(list(globals()), __name__, __file__, __doc__, __spec__, __package__, __cached__)
        print(type(__loader__), __builtins__, vars(__main__) is globals() is locals())
        print(sys.argv, sys.orig_argv, sys.path, sys.flags, os.getcwd(), dict(os.environ))
        print(sys.exc_info(), sys.meta_path[:3], __import__, hash("a"), os.listdir())
    """,
    "modules at the start": "import sys; print(sorted(sys.modules))",
    "modules after an import": """
        import sys
        import collections; print(sorted(sys.modules), hasattr(collections, "abc"))
        import random; print(sorted(sys.modules))
        import typing; print(sorted(sys.modules), hasattr(collections, "abc"))
        import json, fractions, traceback, threading; print(sorted(sys.modules))
    """,
    "a module imported twice": """
        import heapq, sys
        heapq.mark = 1
        del sys.modules["heapq"]
        import heapq
        print(hasattr(heapq, "mark"))
    """,
    **{
        f"a {hook} hook left on": f"""
        import atexit, sys
        def leaving(): pass
        def hook(frame, event, argument):
            if event == "call": print(frame.f_code.co_name)
        if {handler}: atexit.register(leaving)
        sys.set{hook}(hook)
        """
        for hook, handler in (("trace", False), ("profile", True))
    },
    "our modules": "import plain_data",
    "a missing module": "import no_such_module",
    "a module written later": """
        import sys
        open("bisect.py", "w").write("mine = True")
        sys.path.insert(0, "")
        import bisect
        print(bisect.mine)
    """,
    "limits and signals": """
        import os, resource, signal
        print([resource.getrlimit(n) for n in range(16)], os.umask(0), os.getpgrp() == os.getpid())
        print([signal.getsignal(n) for n in range(1, 32)], signal.pthread_sigmask(0, []))
    """,
    **{
        f"exit({status})": f"print(1); exit({status})"
        for status in ("", "0", "3", "127", "256", "-1", "True", "'no'", "(1, 2)", "2**70")
    },
    "os._exit": "import os; print('lost'); os._exit(4)",
    "a signal": "import os; print('lost'); os.kill(os.getpid(), 15)",
    "abort": "import os; os.abort()",
    "interrupt": "print(1); raise KeyboardInterrupt",
    "traceback": "def f(): return 1 / 0\ntry: f()\nexcept Exception as e: raise KeyError(1) from e",
    "excepthook": "import sys; sys.excepthook = lambda *e: print(e[2].tb_lineno); print(1); 1 / 0",
    "syntax error": "print(1)\nx = (",
    "syntax warning": "x = 1\nprint(x is 1)",
    "a zero byte": "print(1)\0",
    "atexit": "import atexit; atexit.register(print, 2); atexit.register(print, 1); exit(3)",
    "unflushed file": "out = open(1, 'w'); out.write('kept')",
    "unflushed file and an error": "out = open(1, 'w'); out.write('kept'); 1 / 0",
    "unflushed file that a cache holds": """
        from typing import List
        class A:
            def f(self): pass
        List[A]
        out = open(1, "w", closefd=False); out.write("kept")
    """,
    "replaced stdout": """
        import io, os, sys
        class Fast(io.IOBase):
            def __init__(self): self.parts = []
            def write(self, text): self.parts.append(text)
            def flush(self): os.write(1, "".join(self.parts).encode()); self.parts = []
        sys.stdout = Fast(); print(1)
    """,
    "closed stdout": "import sys; print(1); sys.stdout.close()",
    "closed file 1": "import os; print(1); os.close(1)",
    "__del__": "class A:\n    def __del__(self): print('gone')\na = A()",
    "generator": "def g():\n    try: yield\n    finally: print('closed')\nx = g(); next(x)",
    "C streams": "import ctypes; ctypes.CDLL(None).puts(b'from C')",
    "replaced builtins": "import builtins; print(1); builtins.set = builtins.type = None",
    "thread": """
        import os, threading, time
        print(threading.main_thread().native_id == os.getpid(), threading.active_count())
        threading.Thread(target=lambda: (time.sleep(0.02), print("late"))).start()
        threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
    """,
    "the main thread's id": """
        import signal, threading, time
        signal.signal(signal.SIGUSR1, lambda *_: print("caught"))
        main = threading.get_ident()
        other = threading.Thread(target=signal.pthread_kill, args=(main, signal.SIGUSR1))
        other.start(); other.join()
        print(time.clock_gettime(time.pthread_getcpuclockid(main)) < 1)
    """,
    "a thread's stack": """
        import ctypes
        libc, defaults, size = ctypes.CDLL(None), (ctypes.c_long * 16)(), ctypes.c_size_t()
        libc.pthread_getattr_default_np(defaults)
        libc.pthread_attr_getstacksize(defaults, ctypes.byref(size)); print(size.value)
    """,
    "recursion": DEPTH
    + """
    import sys, threading
    print(sys.getrecursionlimit(), depth(0))
    sys.setrecursionlimit(5000); print(depth(0))
    threading.Thread(target=lambda: print(depth(0))).start()
    """,
    "deep recursion through C": """
        import functools, sys
        sys.setrecursionlimit(10**6)
        f = functools.lru_cache(None)(lambda n: n and 1 + f(n - 1))
        print(f(50_000))
    """,
    "processes": """
        import multiprocessing, os
        def square(x): return x * x
        if not os.fork(): print("child"); exit(5)
        print(os.wait()[1], flush=True)
        with multiprocessing.Pool(1) as pool: print(pool.map(square, [2, 3]))
    """,
    "a seed": "import random; random.seed(1); print(random.random())",
}


@pytest.fixture(scope="module", params=["namespaces", "landlock"])
def warm(request):
    with engine_on(request.param, 1, "always") as engine:
        assert output_of(engine, IS_WARM) == "True\n"
        yield engine


@pytest.fixture(scope="module")
def cold(warm):
    with engine_on(warm.isolation, 1, "never") as engine:
        assert output_of(engine, IS_WARM) == "False\n"
        yield engine


def run_of(engine, code, others=(), limits=LIMITS, environment=None):
    files = {"main.py": textwrap.dedent(code), **dict(others)}
    files = {name: text.encode() for name, text in files.items()}
    program = engine.build(Source("main.py", files, "python", "main.py", environment=environment))
    return engine.run(program, MemoryBlob("1 2\r\né\n".encode()), limits, ("an argument", ""))


def output_of(engine, code, **options):
    run = run_of(engine, code, **options)
    assert run.ok, run.stderr.decode()
    return run.stdout.read().decode()


def behaviour(run):
    texts = (re.sub(rb"work/\w+|0x\w+", b"", text) for text in (run.stdout.read(), run.stderr))
    return run.exit_code, run.signal, run.stopped, *(text.decode().split("\n") for text in texts)


@pytest.mark.parametrize("name", PROGRAMS)
def test_warm_behaves_as_cold(warm, cold, name):
    assert behaviour(run_of(warm, PROGRAMS[name])) == behaviour(run_of(cold, PROGRAMS[name]))


@pytest.mark.parametrize("shadowed", ["heapq", "bisect", "json/__init__", "lib/random", "ctypes"])
def test_a_local_module_shadows_a_loaded_one(warm, cold, shadowed):
    code = """
        import os, sys
        sys.path.insert(0, os.path.dirname(__file__) + "/lib")
        import heapq, json, random, ctypes
    """
    others = {f"{shadowed}.py": "print('mine'); bisect = None"}
    run = run_of(warm, code, others)
    assert run.stdout.read() == b"mine\n"
    assert behaviour(run) == behaviour(run_of(cold, code, others))


@pytest.mark.parametrize(
    "change",
    [
        "sys.meta_path.append(Finder)",
        "sys.meta_path.insert(0, Finder)",
        "sys.path.append('/')",
        "sys.path[:] = [each for each in sys.path if not each.endswith('.zip')]",
    ],
)
def test_a_harmless_change_to_imports_loads_no_module_twice(warm, change):
    code = f"""
        import sys
        class Finder: find_spec = lambda *_: None
        {change}
        import decimal, fractions
        print(decimal.Decimal(1) < fractions.Fraction(3, 2))
    """
    assert run_of(warm, code).stdout.read() == b"True\n"


def test_each_run_has_fresh_random_numbers(warm):
    assert len({output_of(warm, "import random; print(random.random())") for _ in range(3)}) == 3


def test_random_is_fresh_even_if_the_environment_imports_it_at_start(warm, tmp_path):
    venv.create(tmp_path, symlinks=True)
    next(tmp_path.glob("lib/*/site-packages")).joinpath("a.pth").write_text("import random\n")
    code = f"{IS_WARM}; print(sys.modules['random'].random())"
    first, second = (output_of(warm, code, environment=str(tmp_path)) for _ in range(2))
    assert first.startswith("True") and second.startswith("True") and first != second


@pytest.mark.parametrize(
    ("at_start", "why"),
    [
        ("sys.kept = open(sys.executable, 'rb')", "left a file open"),
        ("import mmap; sys.kept = mmap.mmap(-1, 4096)", "did not start"),
        ("print('a greeting', file=sys.stderr)", "a greeting"),
        ("import atexit; atexit.register(int)", "exit handler"),
    ],
)
def test_an_interpreter_that_runs_could_not_share_stays_cold(warm, tmp_path, at_start, why):
    venv.create(tmp_path, symlinks=True)
    start_up = next(tmp_path.glob("lib/*/site-packages")) / "a.pth"
    start_up.write_text(f"import sys; {at_start}\n")
    assert output_of(warm, IS_WARM, environment=str(tmp_path)).endswith("False\n")
    program = warm.build(Source("a", {"a.py": b""}, environment=str(tmp_path)))
    assert why in warm.sandbox.why_cold(program.command(256))


def test_numpy_is_loaded_where_it_is_allowed(warm):
    pytest.importorskip("numpy")
    code = """
        import sys
        opened = []
        sys.addaudithook(lambda event, _: event == "open" and opened.append(1))
        import numpy
        print(len(opened), numpy.ones((2, 2)).dot([1, 2]).sum(), numpy.random.rand())
    """
    first, second = (output_of(warm, code, environment=sys.prefix).split() for _ in range(2))
    assert first[:2] == second[:2] == ["0", "6.0"]
    assert first[2] != second[2]
    assert b"ModuleNotFoundError" in run_of(warm, "import numpy").stderr


def test_nothing_passes_to_the_next_run(warm):
    look = """
        import builtins, math, os, resource, sys
        print(math.pi, hasattr(builtins, "note"), os.environ.get("NOTE"), os.umask(0), os.listdir(),
              sys.getrecursionlimit(), resource.getrlimit(resource.RLIMIT_NOFILE), os.getcwd(),
              os.get_blocking(1), os.getppid() == 1 and os.getpid())
    """
    change = """
        math.pi = builtins.note = 3; os.environ["NOTE"] = "1"; os.mkdir("note"); os.chdir("note")
        sys.setrecursionlimit(99); resource.setrlimit(resource.RLIMIT_NOFILE, (9, 9))
        os.set_blocking(1, False); os.fork() or os._exit(0)
    """
    assert output_of(warm, look + change) == output_of(warm, look)


def test_a_run_s_memory_holds_nothing_of_an_earlier_one(warm):
    search = """
        import ctypes, sys
        half, found = b"ONLY-IN-THE-", 0
        for line in open("/proc/self/maps").read().splitlines():
            span, mode = line.split()[:2]
            start, end = (int(each, 16) for each in span.split("-"))
            if mode == "rw-p":
                find = ctypes.CDLL(None).memmem
                find.restype = ctypes.c_void_p
                while at := find(ctypes.c_void_p(start), ctypes.c_size_t(end - start), half, 12):
                    start = at + 1
                    found += ctypes.string_at(at + 12, 5) == "first".upper().encode()
        print(found > 0)
    """
    assert output_of(warm, "\n        kept = 'ONLY-IN-THE-FIRST'" + search) == "True\n"
    assert output_of(warm, search) == "False\n"


def test_a_run_s_memory_does_not_hold_the_filter_s_secret(warm):
    """With the secret as its sixth argument, any call gets through; this one only asks."""
    code = """
        import ctypes, os
        call, words = ctypes.CDLL(None).syscall, set()
        call.argtypes = [ctypes.c_ulong] * 7
        personality = {"x86_64": 135, "aarch64": 92}[os.uname().machine]
        for line in open("/proc/self/maps").read().splitlines():
            span, mode = line.split()[:2]
            start, end = (int(each, 16) for each in span.split("-"))
            if mode == "rw-p":
                words.update(memoryview(ctypes.string_at(start, end - start)).cast("Q"))
        answers = {call(personality, 0xFFFFFFFF, 0, 0, 0, 0, word) for word in words if word >> 48}
        print(len(words) > 10_000, answers)
    """
    assert output_of(warm, code) == "True {-1}\n"


def warm_process_of(engine):
    """Its number outside the sandbox, and inside."""
    output_of(engine, "")
    worker = engine.sandbox.pool._idle[-1]
    (process,) = (
        each
        for each in psutil.Process(worker._pid).children(recursive=True)
        if each.name().startswith("python")
    )
    with open(f"/proc/{process.pid}/status") as status:
        return process, int(re.search(r"NSpid:.*\s(\d+)\n", status.read())[1])


def test_a_run_cannot_reach_the_warm_process(warm):
    process, number = warm_process_of(warm)
    code = f"""
        import ctypes, json, os, resource, signal
        libc, worked = ctypes.CDLL(None), []
        def checked(result):
            if result: raise OSError
        attempts = {{
            "own memory map": lambda: open("/proc/self/maps").read(),
            "kill": lambda: os.kill({number}, signal.SIGKILL),
            "stop its group": lambda: os.killpg({number}, signal.SIGSTOP),
            "kill its thread": lambda: checked(libc.tgkill({number}, {number}, 9)),
            "queue a signal": lambda: checked(libc.sigqueue({number}, 9, None)),
            "join its group": lambda: os.setpgid(0, {number}),
            "write its memory": lambda: open("/proc/{number}/mem", "r+b"),
            "read its memory": lambda: open("/proc/{number}/mem", "rb"),
            "read its state": lambda: open("/proc/{number}/stat").read(),
            "list its files": lambda: os.listdir("/proc/{number}/fd"),
            "trace": lambda: checked(libc.ptrace(0x4206, {number}, 0, 0)),
            "limit": lambda: resource.prlimit({number}, resource.RLIMIT_NOFILE, (1, 1)),
            "keep a file": lambda: [os.fstat(3), os.fstat(4)],
            "keep the channel": lambda: os.fstat(3),
            "become undumpable": lambda: checked(libc.prctl(4, 0, 0, 0, 0)),
            "outlive the supervisor": lambda: checked(libc.prctl(1, 0, 0, 0, 0)),
        }}
        if os.getppid() == 1:  # only in its own PID namespace
            attempts["signal all"] = lambda: os.kill(-1, signal.SIGKILL)
        for name, attempt in attempts.items():
            try: attempt(); worked.append(name)
            except OSError: pass
        print(json.dumps(worked))
    """
    assert json.loads(output_of(warm, code)) == ["own memory map"]
    assert warm_process_of(warm)[0] == process
    assert output_of(warm, IS_WARM) == "True\n"


def test_limits_are_each_run_s_own(warm):
    fill = "x = b'1' * (60 << 20)"
    assert run_of(warm, fill, limits=RunLimits(5, 48, 99)).stopped == "memory"
    assert 60 < run_of(warm, fill).memory_kib / 1024 < 90
    assert run_of(warm, "").memory_kib / 1024 < 30
    assert run_of(warm, "while True: pass", limits=RunLimits(0.05, 64, 99)).stopped == "cpu"
    assert run_of(warm, "while True: print(1)", limits=RunLimits(5, 64, 99)).stopped == "output"
    read_only = RunLimits(5, 64, 999, read_only=True)
    assert not run_of(warm, "open('file', 'w')", limits=read_only).ok
    assert run_of(warm, "open('file', 'w')").ok


def test_runs_start_cold_once_the_warm_process_has_died(warm):
    with engine_on(warm.isolation, 1, "always") as engine:
        warm_process_of(engine)[0].kill()
        assert [output_of(engine, IS_WARM) for _ in range(2)] == ["False\n"] * 2


def test_only_a_long_grade_warms():
    for count, warmed in ((10, False), (20, True)):
        with engine_on("namespaces", 1, "auto") as engine:
            problem = problem_from_tests([("", "False\n")] * count, time_limit_s=5)
            result = graded(engine, "python", IS_WARM, problem=problem)
            assert result.verdict == ("WA" if warmed else "AC")


def test_an_unknown_setting_is_refused(monkeypatch):
    monkeypatch.setenv("HARDCASE_WARM", "tepid")
    with pytest.raises(UsageError, match="HARDCASE_WARM must be one of auto, always, never"):
        Engine(1)
