"""What plain Python makes of a solution and a test, and generated pairs of them."""

import contextlib
import io
import random
import textwrap


def problem(code, names="f"):
    return f"function: {names}\ntests:\n  - code: |\n{textwrap.indent(code, ' ' * 6)}\n"


def run_plainly(solution, test):
    """Run both as one file, and return its variables. Raises what they raise."""
    names = {"__name__": __name__}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(f"{solution}\n{test}", names)
    return names


def passes_plainly(solution, test):
    try:
        run_plainly(solution, test)
    except Exception:
        return False
    return True


# Each operation has several bodies, which differ in what they share, change or raise.
OPERATIONS = {
    "grid(n=2)": ["return [[0] * n] * n", "return [[0] * n for _ in range(n)]"],
    "clone(x)": ["return x", "return list(x)", "return copy.deepcopy(x)", "return x[:1] + x[1:]"],
    "collect(x, into=[])": ["into.append(x); return into", "return [*into, x]"],
    "keep(x)": ["kept.append(x); return kept", "kept.append(list(x)); return kept[:]"],
    "touch(x=None)": ["for each in kept: each.append(7)", "kept.clear()", "kept.reverse()"],
    "grow(x)": ["x += [[1]]; return x", "x = x + [[1]]; return x", "x.append(x); return [x]"],
    "wrap(x)": [
        "return [(x, x)]",
        "return [{'k': x}]",
        "return [deque([x], 2)]",
        "return [Pair(x, 1)]",
    ],
    "take(x)": [
        "return [x.pop()]",
        "return [x[-1]]",
        "x.clear(); raise Empty(x)",
        "raise KeyError(1)",
    ],
    "steps(x)": [
        "for n in range(2): x.append(n); yield x",
        "for n in range(2): yield [*x, n]",
        "return iter([x, x])",
        "yield x; raise Empty('late')",
    ],
    "apply(g, x)": ["return g(x)", "g(x); return x", "return g(list(x))", "return g(into=x)"],
    "visit(node)": ["node.items.append(3)", "node.items = [3]", "kept.append(node.items)"],
}
METHODS = {
    "__init__(self, items)": ["self.items = items", "self.items = list(items)"],
    "add(self, x)": ["self.items.append(x)", "self.items = [*self.items, x]"],
    "view(self)": ["return self.items", "return self.items[:]"],
    "__iter__(self)": ["return iter(self.items)", "yield from self.items[:]"],
    "__len__(self)": ["return len(self.items)"],
}
SOLUTION_START = """\
import copy
from collections import deque, namedtuple
Pair = namedtuple("Pair", "first second")
class Empty(LookupError): pass
kept = []
"""
TEST_START = """\
class Node:
    def __init__(self, items): self.items = items
def extend(into): into.append(5); return into
def shape(value, seen):
    if isinstance(value, (int, str)) or value is None: return value
    if True in (same := [value is each for each in seen]): return f"#{same.index(True)}"
    seen.append(value)
    inner = value.values() if isinstance(value, dict) else value
    return [type(value).__name__, *(shape(each, seen) for each in inner)]
a, b, c, log = [[1], [2]], [], [[3]], []
box, node = Box(a), Node(c)
"""
STEPS = [
    *("X = grid()", "X = clone(Y)", "X = collect(Y)", "X = keep(Y)", "touch()", "X = grow(Y)"),
    *("X = wrap(Y)", "X = take(Y)", "X = list(steps(Y))", "X = next(steps(Y))"),
    *("X = apply(extend, Y)", "visit(node)", "X = node.items", "node = Node(Y)", "box = Box(Y)"),
    *("box.add(Y)", "X = box.view()", "X = box.items", "box.items = Y", "X = list(box)"),
    *("X.append(9)", "X[0].append(8)", "X[:1] = [Y]", "X = []", "log.append(len(box))"),
]
OBSERVATION = "shape([a, b, c, box.items, node.items, log], [])"


def random_solution(rng):
    def defined(table, indent):
        return "".join(
            f"{indent}def {head}:\n{indent}    {rng.choice(bodies)}\n"
            for head, bodies in table.items()
        )

    return f"{SOLUTION_START}{defined(OPERATIONS, '')}class Box:\n{defined(METHODS, '    ')}"


def random_pair(seed):
    """A solution, another like it, and a test that holds all that can be seen of the first."""
    rng = random.Random(seed)
    solution, other, test = random_solution(rng), random_solution(rng), TEST_START
    for _ in range(rng.randint(2, 14)):
        step = rng.choice(STEPS).replace("X", rng.choice("abc")).replace("Y", rng.choice("abc"))
        test += f"try: {step}\nexcept Exception as e: log.append([type(e).__name__, e.args[:1]])\n"
    seen = run_plainly(solution, f"{test}seen = {OBSERVATION}")["seen"]
    return solution, other, f"{test}assert {OBSERVATION} == {seen!r}"
