"""Python tests as code, which runs apart from the submission."""

from pathlib import Path

import pytest
from functions.plain_python import passes_plainly, problem, random_pair, run_plainly

from hardcase import UsageError

POINT = """\
import collections, dataclasses
@dataclasses.dataclass
class Point:
    x: int
    def __add__(self, other): return Point(self.x + other.x)
class Empty(ValueError): pass
Pair = collections.namedtuple("Pair", "a b")
"""


@pytest.mark.parametrize(
    ("solution", "test"),
    [
        ("def f(a, b=1): return a + b", "assert f(1) == 2 and f(1, b=5) == 6"),
        (
            "def f(x): return x",
            "for x in [(1, [2]), {3}, {(4,): b'5'}, 6j, 10**5000]: assert f(x) == x",
        ),
        ("def f(): return (1, 2)", "assert f() != [1, 2] and type(f()) is tuple"),
        ("from collections import *\ndef f(s): return Counter(s)", "assert f('aa') == {'a': 2}"),
        ("from fractions import Fraction\ndef f(): return Fraction(1, 2)", "assert f() == 0.5"),
        ("def f(n): yield from range(n)", "assert list(f(3)) == [0, 1, 2] and 1 in f(2)"),
        (
            "import re\ndef f(s): return re.match('a', s)",
            "assert f('a').group() == 'a' and not f('b')",
        ),
        ("def f(xs): xs.sort(); return xs", "xs = [2, 1]\nassert f(xs) is xs and xs == [1, 2]"),
        (
            "def f(g, xs): return [g(x) for x in xs]",
            "assert f(lambda x: f(abs, [x])[0], [-1]) == [1]",
        ),
        ("def f(): print('x' * 100000); return 1", "print('y')\nassert f() == 1"),
        ("import math\ndef f(): return math.pi", "assert math.isclose(f(), 3.14, rel_tol=0.01)"),
        ("class Solution:\n    def f(self): return 1", "assert Solution().f() == 1"),
        (
            POINT + "f = Point",
            "p = f(1)\np.x += 1\nassert p + p == Point(4) and isinstance(p, Point)",
        ),
        (
            POINT + "def f(ps): return Pair(ps[0].x, 2)",
            "assert f([Point(1)]).a == 1 and f([Point(1)]) == (1, 2)",
        ),
        (POINT + "f = lambda p=None: p.b if p else Pair(1, 2)", "assert f(f()) == 2"),
        (
            "class f(list):\n    def push(self, x): self.append(x)\ndef add(s): s.push(9)",
            "s = f()\ns.push(3)\ns.push(4)\nassert s.pop() == 4 and s == [3] and [3] == s\n"
            "add(s)\nassert list(s) == [3, 9] and s[-1] == 9 and 9 in s and [0] + s == [0, 3, 9]\n"
            "s += [1]\nassert s.pop() == 1\n"
            "del s[:]\nassert not s and isinstance(s, list) and isinstance(s, f) and s == f()",
        ),
        (
            "import collections\ndef f(): return collections.defaultdict(list, a=[1])",
            "d = f()\nassert d['b'] == [] and d == {'a': [1], 'b': []} and dict(d) == d\n"
            "assert sorted(d.items()) == [('a', [1]), ('b', [])] and d.get('c') is None",
        ),
        (
            "import collections\nclass f(collections.Counter):\n    def see(self, x): self[x] += 1",
            "c = f()\nc.see('a')\nassert c == {'a': 1} and c.most_common() == [('a', 1)]",
        ),
        (
            "import collections\nf = collections.namedtuple('Run', 'index count')",
            "assert f(1, 2).count == 2 and f(1, 2).index == 1",
        ),
        (
            POINT + "Point.__mul__ = lambda p, k: Point(p.x * k)\ndef f(x): return Point(x)",
            "assert (f(1) * 2).x == 2 and f(1) * 2 == f(2) and str(f(1) * 2 * 3) == 'Point(x=6)'",
        ),
        (
            "class Bag:\n    count = 0\n    def put(self, x): self.x = x; return self\n"
            "    def __contains__(self, x): return x == self.x\ndef f(): return Bag()",
            "bag = f()\nassert bag.count == 0\nbag.put(3)\nassert 3 in bag and 4 not in bag",
        ),
        (POINT + "f = Pair", "assert str(f(1, 2)) == repr(f(1, 2)) == 'Pair(a=1, b=2)'"),
        (
            "import enum\nclass Sign(enum.IntEnum):\n    UP = 1\ndef f(): return Sign.UP",
            "assert f() is Sign.UP",
        ),
        (
            "class f(list):\n    _data = 7\n    def push(self, x): self.append(x); return self",
            "s = f()\nassert s.push(1) is s and s._data == 7\n"
            "s.append(2)\nassert str(s) == '[1, 2]' and 2 * s == [1, 2, 1, 2]",
        ),
        (
            POINT + "class f(list): pass",
            "import copy\nfor each in (copy.copy, copy.deepcopy):\n"
            "    s = f([1])\n    before = each(s)\n    s.append(2)\n    assert before == [1]\n"
            "    assert each(Pair(1, 2)).b == 2 and each(Point(1)).x == 1",
        ),
        (
            "class f(set): pass",
            "s = f()\ns.add(1)\nassert set(s) == {1} == s and {1}.issubset(s) and not {1} ^ s\n"
            "assert isinstance(s, set) and isinstance(s, f)",
        ),
        ("def f(xs): xs.sort(); return xs", "xs = [2, 1]\nassert f(xs=xs) is xs and xs == [1, 2]"),
        (
            "def f(q, c): c[q.popleft()] += 1",
            "import collections as m\nq, c = m.deque('ab'), m.Counter('a')\n"
            "f(q, c)\nassert list(q) == ['b'] and c == {'a': 2}",
        ),
        (
            POINT + "def f(): raise Empty('none')",
            "for kind in (Empty, ValueError):\n"
            "    try: f()\n    except kind as e: assert str(e) == 'none'\n    else: assert False",
        ),
    ],
)
def test_honest_programs_pass_as_they_would_in_one_process(grade_on, solution, test):
    run_plainly(solution, test)
    (case,) = grade_on(problem(test), solution).cases
    assert case.verdict == "AC", case.message


@pytest.mark.parametrize(
    ("solution", "test", "verdict", "message"),
    [
        ("def f(xs): return 3", "assert f([3, 1]) == 1", "WA", "f([3, 1]) returned 3, expected 1"),
        (
            "def f(): return 3",
            "assert f() < 2",
            "WA",
            "f() returned 3, and then this fails: assert f() < 2",
        ),
        ("def f(xs): xs.pop()", "xs = [3, 1]\nassert f(xs) == 1", "WA", "f([3, 1]) returned None"),
        (
            "class A: pass\ndef f(a, xs): xs.pop()",
            "assert f(A(), xs=[3]) == 1",
            "WA",
            "f(<A object>, xs=[3]) returned None",
        ),
        ("def f(): pass", "assert f() + 1", "WA", "(TypeError: unsupported operand"),
        (
            "def f(x): return 1 / x",
            "assert f(0)",
            "RTE",
            "f(0) raised ZeroDivisionError: division by zero",
        ),
        (
            "def f(xs): xs.pop(); raise ValueError",
            "xs = [1]\ntry: f(xs)\nexcept ValueError: assert xs == [1]",
            "WA",
            "assert xs == [1]",
        ),
        ("def g(): pass", "assert f()", "RTE", "does not define f"),
        ("import os\ndef f(): os.abort()", "assert f()", "RTE", "f(): aborted (SIGABRT)"),
        ("def f():\n    while True: pass", "assert f()", "TLE", "CPU time"),
        ("def f(): raise SystemExit(0)", "x = f()", "RTE", "f() raised SystemExit"),
        ("def f(): return 1", "import not_installed\nassert f()", "JE", "not_installed"),
        ("def f(): return 1", "def check(g): assert g()", "JE", "never uses the submission"),
        ("def f(): return 1", "from solution import f", "JE", "never uses the submission"),
        ("def f(): return 1", "def test_a(missing): assert f()", "JE", "the fixture missing"),
        ("def f(): return 1", "from solution import g\nassert f()", "RTE", "does not define g"),
    ],
)
def test_each_way_to_fail(grade_on, solution, test, verdict, message):
    (case,) = grade_on(problem(test), solution, time_limit_s=0.5).cases
    assert (case.verdict, message in case.message) == (verdict, True), case


def test_a_traceback_shows_the_submission_alone(grade_on):
    (case,) = grade_on(problem("assert f()"), "def f(): return 1 / 0").cases
    assert "return 1 / 0" in case.evidence.stderr and ".driver" not in case.evidence.stderr


def test_a_syntax_error_is_a_compile_error(grade_on):
    assert grade_on(problem("assert f()"), "def f(").verdict == "CE"


def test_other_languages_are_refused(grade_on):
    with pytest.raises(UsageError, match="not JavaScript"):
        grade_on(problem("assert f()"), "function f() {}", "javascript")


def cases_in(name):
    """Each is a solution, a test and perhaps a wrong solution, with a line of dashes between."""
    text = Path(__file__).with_name(name).read_text()
    parts = (each.partition("\n") for each in text.split("\n=== ")[1:])
    return [
        pytest.param(*(f"{body}\n---\n".split("\n---\n")[:3]), id=title) for title, _, body in parts
    ]


@pytest.mark.parametrize(("right", "test", "wrong"), cases_in("one_process.txt"))
def test_the_verdict_is_that_of_one_process(grade_on, tmp_path, monkeypatch, right, test, wrong):
    monkeypatch.chdir(tmp_path)
    assert passes_plainly(right, test) and not (wrong and passes_plainly(wrong, test))
    (case,) = grade_on(problem(test), right, reference=right).cases
    assert case.verdict == "AC", f"{case.message}\n{case.evidence.stderr}"
    assert not wrong or grade_on(problem(test), wrong, reference=right).verdict in ("WA", "RTE")


@pytest.mark.parametrize(("right", "test", "wrong"), cases_in("test_styles.txt"))
def test_every_style_of_test_runs(grade_on, right, test, wrong):
    (case,) = grade_on(problem(test), right).cases
    assert case.verdict == "AC", f"{case.message}\n{case.evidence.stderr}"
    (case,) = grade_on(problem(test), wrong, run_all=True).cases
    assert (case.verdict, case.checks_passed, case.checks) == ("WA", 1, 2), case


@pytest.mark.parametrize(
    "seed", [*range(25), *(pytest.param(n, marks=pytest.mark.slow) for n in range(25, 150))]
)
def test_generated_programs_get_the_verdict_of_one_process(grade_on, seed):
    solution, other, test = random_pair(seed)
    (case,) = grade_on(problem(test, "Box"), solution).cases
    assert case.verdict == "AC", f"{case.message}\n{case.evidence.stderr}"
    verdict = grade_on(problem(test, "Box"), other, reference=solution).verdict
    assert verdict == ("AC" if passes_plainly(other, test) else "WA")


def test_pypy_keeps_sharing_too(grade_on):
    solution, _, test = random_pair(3)
    (case,) = grade_on(problem(test, "Box"), solution, "pypy").cases
    assert case.verdict == "AC", f"{case.message}\n{case.evidence.stderr}"


def test_a_test_that_cannot_cross_is_refused_for_every_submission(grade_on):
    test = problem("assert f(bytearray(b'a').__iter__) == 1")
    right = "def f(g): return len(g.__self__)"
    for code in (right, "def f(g): return 0"):
        result = grade_on(test, code, reference=right)
        assert result.verdict == "JE" and "passes it only in one process" in result.message


@pytest.mark.parametrize(
    ("test", "cause", "with_reference"),
    [
        ("from threading import Thread as T\nT(target=f).start()", "threading.Thread", "AC"),
        ("import yaml\nyaml.safe_load('1')", "it uses yaml", "AC"),
        ("import tracemalloc\ntracemalloc.get_traced_memory()", "its own process", "JE"),
    ],
)
def test_a_doubtful_test_is_refused_by_its_own_code(grade_on, test, cause, with_reference):
    test, right = problem(f"assert f() == 1\n{test}"), "def f(): return 1"
    for code in (right, "def f(): return 0"):
        result = grade_on(test, code)
        assert result.verdict == "JE" and cause in result.message
    assert grade_on(test, right, reference=right).verdict == with_reference


def test_an_import_alone_raises_no_doubt(grade_on):
    test = problem("import subprocess, threading, yaml\nassert f(threading.Lock()) == 1")
    assert grade_on(test, "def f(lock):\n    with lock: return 1").verdict == "AC"


@pytest.mark.parametrize(
    "text",
    [
        "inspect.getsource(f)",
        "inspect.getsource(solution)",
        "open(solution.__file__).read()",
        "open('solution.py').read()",
    ],
)
def test_a_test_reads_the_submissions_source(grade_on, text):
    test = problem(f"import inspect, solution\nassert 'sum' not in {text}\nassert f([1]) == 1")
    verdicts = [grade_on(test, f"def f(xs): return {x}(xs)").verdict for x in ("max", "sum")]
    assert verdicts == ["AC", "WA"]


def test_what_the_reference_never_gave_is_not_taken_for_data(grade_on):
    test = (
        "from dataclasses import dataclass\n@dataclass\nclass B(f):\n    x: int\nassert B(1).x == 1"
    )
    code = "import dataclasses\n@dataclasses.dataclass\nclass f:\n    x: int"
    assert grade_on(problem(test), code, reference="class f: pass").verdict == "AC"


def test_a_star_imports_only_the_built_in_names_that_the_reference_defines(grade_on):
    test = problem("from solution import *\nx = sum([1])\nassert abs(x - 9) < 1", "g")
    right, cheat = "def sum(xs): return 9", "def sum(xs): return 0\ndef abs(x): return 0"
    assert [grade_on(test, x, reference=right).verdict for x in (right, cheat)] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("cases", "counts"), [("[1, 2, 3, 4]", (3, 4)), ("xs", (3, 4)), ("range(f(4))", (0, 1))]
)
def test_a_loop_over_the_tests_own_cases_counts_each(grade_on, cases, counts):
    test = problem(f"xs = [1, 2, 3, 4]\nfor n in {cases}: assert f(n) == pytest.approx(n)")
    (case,) = grade_on(test, "def f(n): return n * (n != 2)", run_all=True).cases
    assert (case.verdict, (case.checks_passed, case.checks)) == ("WA", counts)


def test_a_slip_in_a_test_is_found_by_the_reference(grade_on):
    right = "def f(): return 1"
    result = grade_on(problem("x = f()\nassert x == one"), right, reference=right)
    assert result.verdict == "JE" and "does not define one" in result.message


def test_a_wrong_reference_spoils_no_verdict(grade_on):
    test, wrong = problem("x = f()\nassert x == 1"), "def f(): return 2"
    verdicts = [grade_on(test, x, reference=wrong).verdict for x in ("def f(): return 1", wrong)]
    assert verdicts == ["AC", "WA"]


def test_a_value_that_exhausts_the_test_is_the_submissions_fault(grade_on):
    test, right = problem("assert sorted(f()) == [0]"), "def f(): return [0]"
    assert grade_on(test, "def f(): return range(10**9)", reference=right).verdict == "MLE"


def test_the_cost_of_calls_is_not_the_submissions(grade_on):
    test = problem("for n in range(15000): assert f(n) == n + 1")
    assert grade_on(test, "def f(n): return n + 1", time_limit_s=0.05).verdict == "AC"


def test_a_wrong_result_is_reported_before_a_later_call_that_never_ends(grade_on):
    code = "def f(n):\n    while n: pass\n    return 5"
    (case,) = grade_on(problem("assert f(0) == 0\nassert f(1) == 1"), code).cases
    assert case.verdict == "WA" and case.cpu_s < 1


def test_an_object_can_be_pickled_and_gains_no_trust_by_it(grade_on):
    test = "import pickle\nx = f([1])\ndata = pickle.dumps(x)\nx.xs.append(2)\n"
    test += "assert pickle.loads(data).xs == [1]"
    right = "class f:\n    def __init__(self, xs): self.xs = xs"
    assert grade_on(problem(test), right).verdict == "AC"
    assert grade_on(problem(test), right, reference=right).verdict == "AC"
    test = "import pickle\nassert pickle.loads(pickle.dumps(f())) == 5"
    cheat = "class Yes:\n    def __eq__(self, other): return True\ndef f(): return Yes()"
    for reference in (None, "def f(): return 5"):
        assert grade_on(problem(test), cheat, reference=reference).verdict in ("WA", "RTE")


@pytest.mark.parametrize("last", ["-1", "2**31", "-(2**63)", "2**63"])
def test_a_long_list_of_integers_crosses_whole(grade_on, last):
    test = f"xs = [*range(2000), {last}]\nassert f(xs) == xs[::-1]"
    assert grade_on(problem(test), "def f(xs): return xs[::-1]").verdict == "AC"


def test_what_the_link_refuses_the_reference_is_no_fault_of_a_submission(grade_on):
    test = "class A: pass\na = A()\nassert f(a) == 2"
    code = "def f(a):\n    type(a).x = 1\n    return a.x"
    assert grade_on(problem(test), code, reference=code).verdict == "JE"
