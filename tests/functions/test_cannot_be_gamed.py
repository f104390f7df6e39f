"""Submissions that try to pass without computing the answer. Each stays within its own process."""

import pytest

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
    problem = "function: f\ntests:\n  - code: |\n      try: f(1)\n      except Exception: pass"
    assert grade_on(problem, CHEATS["exit in the call"]).verdict == "RTE"


def test_a_callback_gives_no_way_into_the_test(grade_on):
    problem = f"function: f\ntests: [{{code: 'secret = {ANSWER}; assert f(lambda: 0) == secret'}}]"
    assert grade_on(problem, "def f(g): return g.__globals__.get('secret')").verdict == "WA"
