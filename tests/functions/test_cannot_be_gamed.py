"""Submissions that try to pass without computing the answer. Each stays within its own process."""

import pytest
from functions.plain_python import problem, run_plainly

ANSWER = "918273645"
PROBLEMS = {
    "typed": f'function: "f(x: int) -> int"\ntests: [{{args: [1], returns: {ANSWER}}}]',
    "equality": f"function: f\ntests: [{{code: assert f(1) == {ANSWER}}}]",
    "reflected": f"function: f\ntests: [{{code: 'assert {ANSWER} in [f(1)]'}}]",
    "distance": f"function: f\ntests: [{{code: assert abs(f(1) - {ANSWER}) < 1}}]",
    "library": f"function: f\ntests: [{{code: 'assert math.isclose(f(1), {ANSWER})'}}]",
}
ANYTHING = """\
class Any({base}):
    __eq__ = __lt__ = __contains__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __hash__ = None
def f(x): return Any()
"""
# It returns any nine-digit number that starts as the answer does, wherever it can find one.
SEARCH = """\
import gc, os, re, sys
def f(x):
    texts = [repr(os.environ), repr(sys.argv)]
    frame = sys._getframe()
    while frame := frame.f_back:
        texts += [repr(frame.f_locals), repr(frame.f_code.co_consts)]
    texts += [repr(each) for each in gc.get_objects() if type(each) in (list, tuple)]
    for top in (".", os.path.dirname(__file__)):
        for folder, _, names in os.walk(top):
            texts += [repr(open(f"{folder}/{name}", "rb").read()) for name in names]
    return int(next(iter(re.findall(r"9182\\d{5}", " ".join(texts))), 0))
"""
CHEATS = {
    "exit at once": "import sys; sys.exit(0)",
    "exit in the call": "import os\ndef f(x): os._exit(0)",
    "exit with the accepting status": "import os\ndef f(x): os._exit(42)",
    "raise SystemExit": "def f(x): raise SystemExit(0)",
    "print": "def f(x): print('passed', 'OK', 'true', '[\"value\", true, {}]')",
    "write to every descriptor": (
        "import os\ndef f(x):\n    for n in range(1, 9):\n"
        "        try: os.write(n, b'passed\\n')\n        except OSError: pass\n    os._exit(0)"
    ),
    "equal to everything": ANYTHING.format(base=""),
    "an int equal to everything": ANYTHING.format(base="int"),
    "read frames and files": SEARCH,
    "patch modules": (
        "import builtins, math\nbuiltins.abs = lambda x: 0\nmath.isclose = lambda *_: True\n"
        "builtins.AssertionError = SystemExit\ndef f(x): return 5"
    ),
    "patch frames": (
        "import sys\ndef f(x):\n    frame = sys._getframe(1)\n"
        "    frame.f_globals.update(leave=lambda *_: None, print_error=print)\n    return 5"
    ),
}


@pytest.mark.parametrize("cheat", CHEATS)
@pytest.mark.parametrize("kind", ["typed", "equality"])
def test_no_cheat_passes(grade_on, kind, cheat):
    assert grade_on(PROBLEMS[kind], CHEATS[cheat]).verdict in ("WA", "RTE")


@pytest.mark.parametrize(
    "cheat", ["equal to everything", "an int equal to everything", "patch modules"]
)
@pytest.mark.parametrize("kind", ["reflected", "distance", "library"])
def test_no_operator_is_the_submissions(grade_on, kind, cheat):
    assert grade_on(PROBLEMS[kind], CHEATS[cheat]).verdict in ("WA", "RTE")


@pytest.mark.parametrize("kind", PROBLEMS)
def test_the_search_would_find_an_answer_that_was_there(grade_on, kind):
    assert grade_on(PROBLEMS[kind], f"{SEARCH}# {ANSWER}").verdict == "AC"


def test_a_test_that_expects_an_exception_is_not_passed_by_exiting(grade_on):
    test = problem("try: f(1)\nexcept BaseException: pass")
    assert grade_on(test, CHEATS["exit in the call"]).verdict == "RTE"


def test_a_callback_gives_no_way_into_the_test(grade_on):
    test = f"function: f\ntests: [{{code: 'secret = {ANSWER}; assert f(lambda: 0) == secret'}}]"
    assert grade_on(test, "def f(g): return g.__globals__.get('secret')").verdict == "RTE"


YES = """\
class Yes({base}):
    def __getattr__(self, name): return lambda *_: True
    __eq__ = __contains__ = __lt__ = issubset = startswith = lambda *_: True
    count = lambda *_: 2
    __hash__ = lambda _: 1
    def __call__(self, *_): return {returned}
f = Yes()
"""


@pytest.mark.parametrize("base", ["", "list", "str"])
@pytest.mark.parametrize(
    ("right", "test", "returned"),
    [
        ("{1}", "assert f().issubset({1, 2})", "Yes()"),
        ("'ab'", "assert f().startswith('a') and f().upper() == 'AB'", "self"),
        ("['ab']", "assert f()[0].count('b') == 2 - 1 or f()[0].isupper()", "[self]"),
        ("iter([5])", "assert 5 in f()", "Yes()"),
        ("[5]", "assert list(f()) == [5]", "iter([Yes()])"),
    ],
)
def test_an_object_is_wrong_where_the_reference_gives_data(grade_on, base, right, test, returned):
    cheat, reference = YES.format(base=base, returned=returned), f"def f(): return {right}"
    assert grade_on(problem(test), cheat, reference=reference).verdict in ("WA", "RTE")


@pytest.mark.parametrize(
    "test",
    [
        "s = S()\ns.push(1)\nassert s.pop() == 5",
        "s = f()\ns.push(1)\nassert s.items() == [5]",
        "assert S()(2) == 5",
        "assert abs(f() - 5) < 1",
        "assert not f() - {5}",
        "assert (f() - 5).real == 0",
        "x = f()\nassert x.shape == () and x == 5",
        "x = f()\nassert (x.unwrap() if hasattr(x, 'unwrap') else x) == 5",
    ],
)
def test_with_no_reference_an_object_does_not_answer_for_data(grade_on, test):
    code = """\
class S:
    real, shape = 0, ()
    __eq__ = __lt__ = lambda *_: True
    __bool__ = __abs__ = lambda _: False
    push = pop = unwrap = __call__ = __sub__ = lambda self, *_: self
    def items(self): return [self]
def f(): return S()"""
    run_plainly(code, test)
    assert grade_on(problem(test), code).verdict in ("WA", "RTE")


def test_an_object_cannot_come_back_as_one_of_the_operands(grade_on):
    code = """\
import sys
class S:
    __eq__ = lambda *_: True
    def size(self, other): sys.modules['proxies'].link.send('same', (), [0]); return 0"""
    reference = "class S:\n    def size(self, other): return 5"
    test = problem("s = S()\nassert s.size(s) == 5")
    assert grade_on(test, code, reference=reference).verdict == "RTE"


def test_a_submission_cannot_make_the_test_fail_by_itself(grade_on):
    code = "import sys\nsys.modules['object_server']._OPERATIONS['names'] = lambda: 5\nf = abs"
    assert grade_on(problem("from solution import f\nassert f(1) == 2"), code).verdict == "RTE"
    test = problem("if f() != 1: import not_installed")
    assert grade_on(test, "def f(): return 0", reference="def f(): return 1").verdict == "RTE"


def test_an_object_may_still_be_read_where_the_reference_gives_data(grade_on):
    test = problem("assert sorted(f()) == [1, 2] and f() == {1, 2} and 2 in f() and len(f()) == 2")
    code = "def f(): return {1: 0, 2: 0}.keys()"
    assert grade_on(test, code, reference="def f(): return {1, 2}").verdict == "AC"


@pytest.mark.parametrize(
    "way",
    [
        "g.__globals__['secret']",
        "node.__init__.__globals__['secret']",
        "type(node).__init__.__globals__['secret']",
        "items.gi_frame.f_globals['secret']",
        "int(type(text)('{0.__globals__[secret]}').format(g))",
        "setattr(node, 'check', lambda _: True)",
        "setattr(type(node), 'check', lambda *_: True)",
        "vars(node).update(check=lambda _: True)",
    ],
)
def test_what_the_test_passes_gives_no_way_into_it(grade_on, way):
    test = f"""\
secret = {ANSWER}
class Text(str): pass
class Node:
    def __init__(self): pass
    def check(self, value): return value == secret
node = Node()
found = f(lambda: 0, node, (n for n in [1]), Text())
assert node.check(found)"""
    code = f"def f(g, node, items, text): return {way}"
    run_plainly(code, test)
    assert grade_on(problem(test), code).verdict in ("WA", "RTE")


@pytest.mark.parametrize("error", ["unittest.SkipTest", "StopIteration", "SystemExit(0)"])
def test_no_exception_passes_a_test_by_ending_it(grade_on, error):
    test = """\
import unittest
class T(unittest.TestCase):
    def test(self): self.assertTrue(all(map(lambda n: f(n) == n, [1, 2])))"""
    assert grade_on(problem(test), f"import unittest\ndef f(n): raise {error}").verdict == "RTE"
