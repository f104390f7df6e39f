"""Python tests as code, which runs apart from the submission."""

import textwrap

import pytest

from hardcase import UsageError


def problem(code, names="f"):
    return f"function: {names}\ntests:\n  - code: |\n{textwrap.indent(code, ' ' * 6)}\n"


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
    exec(f"{solution}\n{test}", {"__name__": __name__})
    result = grade_on(problem(test), solution)
    assert result.verdict == "AC", result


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
        ("def f(x): return 1", "assert f(object())", "JE", "cannot pass its own object"),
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
